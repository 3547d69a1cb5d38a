// The messages of whatever `decode` and `stats` are given, and what to say about it afterwards.
#pragma once

#include "decode/progress.hpp"

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/pipeline.hpp>
#include <ibwire/paste/input_reader.hpp>
#include <ibwire/print/text.hpp>

#include <malloc.h>

namespace ibwire::tool {

/// What is wrong with the input at `path`, and the exit status for that.
struct Complaint {
    Exit status;
    std::string text;

    static Complaint about(const std::string& path, const Error& error) {
        if (error.kind == Error::Kind::transport) return {exit_usage, error.message};
        return {exit_failed, (path == "-" ? "standard input" : path) + ": " + error.message};
    }
};

inline int complain(const std::string& path, const Error& error) {
    const auto [status, text] = Complaint::about(path, error);
    return fail(status, text);
}

/// Else the buffer of each large table goes back to the kernel, and the next must fault it in
/// again. With one heap, what a thread frees serves the others too.
inline void keep_freed_memory() {
#ifdef __GLIBC__
    constexpr int most = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, most);
    mallopt(M_TRIM_THRESHOLD, most);
    mallopt(M_ARENA_MAX, 1);
#endif
}

inline int report_damaged(u64 messages) {
    if (messages == 0) return exit_done;
    return fail(exit_failed, std::to_string(messages) +
                                 (messages == 1 ? " message is" : " messages are") +
                                 " damaged or incomplete");
}

class Source {
public:
    /// `paths` are read as one capture.
    Source(std::span<const std::string> paths, StandardOutput& out, bool show_progress)
        : paths_{paths}, out_{out}, progress_{show_progress},
          reader_{[this](const Error& error) { report(error); }} {}

    /// Runs `stages`, whose text goes to standard output, and returns the exit status.
    int read(Stages stages, unsigned threads) {
        widen_pipe(STDOUT_FILENO);
        out_.flush();
        stages.write = [this](std::string_view text) { return out_.pass_on(text); };
        stages.progress = [this](double done) { show(done); };
        stages.goes_on = [this] { return wants_more(); };
        Pipeline& pipeline = pipeline_.emplace(std::move(stages), PipelineOptions{threads});
        return read_each([&](const std::string& path, bool is_last) {
            return is_last ? pipeline.read(path, reader_) : pipeline.read_part(path, reader_);
        });
    }

    /// The same for `deliver(const Message&)`, which is called as soon as each message is read.
    int read(MessageSink deliver) {
        const auto go_on = [this](const ChunkedFile& file) {
            if (const auto done = file.progress()) show(*done);
            else flush();
            return wants_more();
        };
        return read_each([&](const std::string& path, bool is_last) {
            return is_last ? read_capture(path, deliver, reader_, go_on)
                           : read_capture_part(path, deliver, reader_, go_on);
        });
    }

    InputReader& reader() { return reader_; }

    /// Whether damage ended the reading of a file.
    bool is_cut_off() const { return is_cut_off_; }

    void tell_complaints() {
        for (const std::string& text : std::exchange(complaints_, {})) warn(text);
    }

    /// For output that comes at the end: complaints wait for `tell_complaints`, unless they pile
    /// up.
    bool keeps_complaints = false;

    /// Prints what is held back, when a pipe pauses or something is to be said.
    std::function<void()> before_flush = [] {};

    /// Says whether more input is of any use.
    std::function<bool()> goes_on = [this] { return out_.is_read(); };

private:
    int read_each(FunctionRef<Result<>(const std::string& path, bool is_last)> read_one) {
        keep_freed_memory();
        for (index_ = 0; index_ < paths_.size() && wants_more(); ++index_) {
            const Result<> whole = read_one(paths_[index_], index_ + 1 == paths_.size());
            is_cut_off_ = is_cut_off_ || !whole;
            if (!whole && is_wanted()) report(whole.error());
        }
        progress_.clear();
        if (is_wanted()) explain_passed_over();
        return status_;
    }

    void show(double done) {
        progress_.show((static_cast<double>(index_) + done) / static_cast<double>(paths_.size()));
    }

    bool wants_more() { return goes_on_ = goes_on() && out_.is_open(); }
    bool is_wanted() const { return goes_on_ && out_.is_open(); }

    void flush() {
        before_flush();
        out_.flush();
    }

    void report(const Error& error) {
        if (pipeline_) pipeline_->catch_up();
        say(Complaint::about(paths_[index_], error));
    }

    void say(Complaint complaint) {
        constexpr std::size_t most_kept = 1000;
        status_ = std::max<int>(status_, complaint.status);
        complaints_.push_back(std::move(complaint.text));
        if (keeps_complaints && complaints_.size() < most_kept) return;
        flush();
        progress_.clear();
        tell_complaints();
    }

    void explain_passed_over() {
        const TrafficCounts counts = reader_.counts();
        const u64 notable = counts.lost() + counts[Traffic::opa_16b] + counts[Traffic::copy];
        if (counts.total() == 0 && status_ != exit_done) return;
        if (counts[Traffic::mad] != 0 && notable == 0) return;
        say({counts.lost() != 0 ? exit_failed : exit_done,
             (counts[Traffic::mad] == 0 ? "no MADs in " : "some were passed over among ") +
                 to_string(counts)});
    }

    std::span<const std::string> paths_;
    std::size_t index_ = 0;  // Of the one that is being read.
    StandardOutput& out_;
    ProgressBar progress_;
    InputReader reader_;
    std::optional<Pipeline> pipeline_;
    std::vector<std::string> complaints_;
    bool goes_on_ = true;  // As last asked.
    bool is_cut_off_ = false;
    int status_ = exit_done;
};

}  // namespace ibwire::tool
