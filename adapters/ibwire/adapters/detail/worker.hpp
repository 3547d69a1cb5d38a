// One thread's share of a pipeline.
#pragma once

#include <ibwire/adapters/detail/held_messages.hpp>
#include <ibwire/adapters/detail/turns.hpp>
#include <ibwire/adapters/pipeline.hpp>

namespace ibwire::detail {

class Worker;

/// What the workers share. A member that is not constant or atomic belongs to one turn.
struct Job {
    const Stages& stages;
    const PipelineOptions& options;
    FunctionRef<Result<>(ByteSpan chunk, MessageSink deliver)> feed;  // An empty chunk finishes.
    ChunkedFile file;

    Worker* feeder = nullptr;
    Result<> whole = success();
    std::atomic<bool> all_fed = false;    // The chunks that were fed still go on to be written.
    std::atomic<bool> abandoned = false;  // Nothing more is done.
    std::atomic<unsigned> workers = 0;
    Gates gates = {};

    bool wants_input() const { return !all_fed && !abandoned; }
};

/// Carries chunks through every stage, so that each stays in one core's cache.
class Worker {
public:
    explicit Worker(Job& job)
        : job_{job}, held_{job.options.chunk_size}, chunk_size_{least_chunk_size()},
          out_{[this](std::string_view text) { write(text); }, output_size},
          print_{job.stages.printer ? job.stages.printer(out_) : nullptr} {
        ++job.workers;
    }

    /// Carries the next chunk, and returns its size.
    std::size_t carry() {
        ticket_.emplace(job_.gates, waited);
        const Chunk chunk = read();
        feed(chunk);
        ticket_->leave(Turn::feed);
        observe();
        ticket_->leave(Turn::observe);
        print();
        ticket_->reach(Turn::write);
        if (chunk.progress && job_.stages.progress) job_.stages.progress(*chunk.progress);
        ask_to_go_on();
        ticket_.reset();
        fit_chunk_to_output();
        return chunk.bytes ? chunk.bytes->size() : 0;
    }

    /// During this worker's turn to feed.
    void add(const Message& message) {
        if (!held_.add_in_place(message)) add_copy(message);
    }

    /// During this worker's turn to feed.
    void add_data(const Message& packet) { data_.emplace_back(held_.all().size(), packet); }

    /// During this worker's turn to feed. It keeps that turn, and the later ones.
    void catch_up() {
        observe();
        print();
        ticket_->reach(Turn::write);
    }

    /// Only an exception leaves a chunk half done.
    ~Worker() {
        if (ticket_) job_.abandoned = true;
    }

    TurnClock::duration waited{};

private:
    static constexpr std::size_t output_size = std::size_t{1} << 20;
    static constexpr std::size_t shared_size = std::size_t{3} << 20;  // For chunks, and for text.

    struct Chunk {
        Result<ByteSpan> bytes = ByteSpan{};
        std::optional<double> progress = std::nullopt;
        bool is_last = false;
    };

    Chunk read() {
        ticket_->reach(Turn::read);
        if (!job_.wants_input()) return {};
        const MutableByteSpan buffer = held_.chunk().first(chunk_size_);
        Chunk chunk;
        const std::optional<u64> offset = job_.file.set_aside(buffer.size());
        if (!offset) chunk.bytes = job_.file.read(buffer, [this] { return may_wait(); });
        chunk.progress = job_.file.progress();
        ticket_->leave(Turn::read);
        if (offset) chunk.bytes = job_.file.read_at(*offset, buffer);
        chunk.is_last = !chunk.bytes || chunk.bytes->size() < (offset ? buffer.size() : 1);
        return chunk;
    }

    /// A pipe may stay silent for ever, so first see whether an earlier chunk ends the run.
    bool may_wait() {
        ticket_->stall(Turn::read);
        ticket_->reach(Turn::write);
        ask_to_go_on();
        return job_.wants_input();
    }

    void ask_to_go_on() {
        if (job_.stages.goes_on && job_.wants_input() && !job_.stages.goes_on())
            job_.abandoned = true;
    }

    void feed(const Chunk& chunk) {
        ticket_->reach(Turn::feed);
        if (!job_.wants_input()) return;
        job_.feeder = this;
        const auto deliver = [this](const Message& message) { add(message); };
        const bool damaged =
            chunk.bytes && !chunk.bytes->empty() && !job_.feed(*chunk.bytes, deliver);
        if (!damaged && !chunk.is_last) return;
        job_.whole = job_.feed({}, deliver);
        if (!chunk.bytes) job_.whole = chunk.bytes.error();
        job_.all_fed = true;
    }

    [[gnu::noinline]] void add_copy(const Message& message) {
        if (held_.add(message)) return;
        ticket_->stall(Turn::feed);  // A large table's printing may need the others' cores.
        catch_up();
    }

    IBWIRE_HOT_LOOP void dissect() {
        batch_.clear();
        for (const Message& message : held_.all()) batch_.emplace_back(message, cache_);
    }

    void observe() {
        dissect();
        ticket_->reach(Turn::observe);
        if (job_.abandoned) return;
        std::size_t done = 0;
        const auto observe_up_to = [&](std::size_t end) {
            if (end > done && job_.stages.observe)
                job_.stages.observe(Batch{batch_}.subspan(done, end - done));
            done = end;
        };
        for (const auto& [place, packet] : data_) {
            observe_up_to(place);
            job_.stages.observe_data(packet);
        }
        observe_up_to(batch_.size());
    }

    void print() {
        if (print_ && !job_.abandoned) print_(batch_);
        out_.flush();
        held_.clear();
        data_.clear();
    }

    void write(std::string_view text) {
        printed_ += text.size();
        ticket_->reach(Turn::write);
        if (job_.stages.write && !job_.abandoned && !job_.stages.write(text)) job_.abandoned = true;
    }

    /// With each turn the ordered state moves to another core, so chunks are best large. But a
    /// full buffer must wait for its turn, and a listing is many times the size of its input.
    void fit_chunk_to_output() {
        const std::size_t share = shared_size / job_.workers;
        const std::size_t most_printed = std::min(output_size / 2, share);
        const std::size_t printed = std::exchange(printed_, 0);
        if (printed > most_printed) chunk_size_ = std::max(chunk_size_ / 2, least_chunk_size());
        else if (printed < most_printed / 2)
            chunk_size_ = std::min({2 * chunk_size_, job_.options.chunk_size, share});
    }

    std::size_t least_chunk_size() const { return (job_.options.chunk_size + 15) / 16; }

    Job& job_;
    HeldMessages held_;
    std::vector<std::pair<std::size_t, Message>>
        data_;  // Each with the count of messages before it.
    DissectionCache cache_{job_.options.known};
    std::vector<Decoded> batch_;
    std::size_t chunk_size_;
    std::size_t printed_ = 0;
    Output out_;
    Stages::Print print_;
    std::optional<TurnTicket> ticket_;
};

}  // namespace ibwire::detail
