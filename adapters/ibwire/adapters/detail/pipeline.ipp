#pragma once

#include <ibwire/adapters/detail/cores.hpp>
#include <ibwire/adapters/detail/worker.hpp>
#include <ibwire/adapters/pipeline.hpp>

#include <future>

namespace ibwire {
namespace detail {

/// The caller's thread, and the helpers that it starts as the work proves large.
class Crew {
public:
    /// `place` points to it while it lasts.
    Crew(Job& job, Crew*& place) : job_{job}, place_{place} { place = this; }
    Crew(const Crew&) = delete;
    ~Crew() {
        job_.abandoned = true;
        helpers_.clear();  // Waits for each.
        place_ = nullptr;
    }

    Worker& feeder() const { return *job_.feeder; }

    void run() {
        Worker own{job_};
        // Two chunks show that the input is not small, but it takes more to judge the waiting.
        for (std::size_t chunks = 2; job_.wants_input(); chunks = 4) {
            const std::size_t round = chunks * job_.options.chunk_size;
            const auto start = TurnClock::now();
            own.waited = {};
            for (std::size_t done = 0; done < round && job_.wants_input();) done += own.carry();
            if (job_.wants_input()) grow(own.waited < (TurnClock::now() - start) / 8);
        }
        for (std::future<void>& helper : helpers_) helper.get();
    }

private:
    /// Where one stage that needs order is the limit, more threads would only queue for it.
    void grow(bool all_busy) {
        std::size_t wanted = std::min(job_.options.threads, PipelineOptions::most_threads);
        if (wanted == 0 && all_busy) {
            if (cores_ == 0) cores_ = std::min(usable_cores(), most_by_default);
            wanted = std::min<std::size_t>(helpers_.size() + 2, cores_);
        }
        if (helpers_.empty() && wanted > 1) job_.file.unpack_ahead();
        // Where the system refuses a thread, `async` defers the helper, which then finds no work.
        while (helpers_.size() + 1 < wanted) helpers_.push_back(std::async([this] { help(); }));
    }

    void help() {
        // A worker that could not be made has no chunk to leave half done.
        const auto give_up = [](Job* job) {
            if (job->wants_input()) job->abandoned = true;
        };
        const std::unique_ptr<Job, decltype(give_up)> at_exit{&job_, give_up};
        Worker worker{job_};
        while (job_.wants_input()) worker.carry();
    }

    static constexpr unsigned most_by_default = 12;  // They then need less than 32 MB.

    Job& job_;
    Crew*& place_;
    unsigned cores_ = 0;
    std::vector<std::future<void>> helpers_;
};

}  // namespace detail

IBWIRE_INLINE Result<> Pipeline::run(const std::string& path, Feed feed) {
    if (options_.chunk_size == 0) detail::caller_bug("a pipeline's chunk size is zero");
    Result<ChunkedFile> file = ChunkedFile::open(path);
    if (!file) return file.error();
    detail::Job job{stages_, options_, feed, *std::move(file)};
    detail::Crew crew{job, watch_.crew};
    crew.run();
    return job.abandoned ? success() : job.whole;
}

IBWIRE_INLINE void Pipeline::catch_up() {
    if (watch_.crew != nullptr) watch_.crew->feeder().catch_up();
}

IBWIRE_INLINE void Pipeline::DataWatch::operator()(const Message& packet) const {
    if (crew != nullptr) crew->feeder().add_data(packet);
}

}  // namespace ibwire
