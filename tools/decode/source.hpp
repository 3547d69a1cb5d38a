// The messages of whatever `decode` and `stats` are given, and what to say about it afterwards.
#pragma once

#include "decode/progress.hpp"

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/paste/input_reader.hpp>
#include <ibwire/print/text.hpp>

#include <malloc.h>

namespace ibwire::tool {

/// Says what is wrong with the input at `path`, and returns the exit status for that.
inline int complain(const std::string& path, const Error& error) {
    if (error.kind == Error::Kind::transport) return fail(exit_usage, error.message);
    return fail(exit_failed, (path == "-" ? "standard input" : path) + ": " + error.message);
}

/// Else the buffer of each large table goes back to the kernel, and the next must fault it in
/// again.
inline void keep_freed_memory() {
#ifdef __GLIBC__
    constexpr int most = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, most);
    mallopt(M_TRIM_THRESHOLD, most);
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
    Source(std::string path, StandardOutput& out, bool show_progress)
        : path_{std::move(path)}, out_{out}, progress_{show_progress},
          reader_{[this](const Error& error) { report(error); }} {}

    /// Calls `deliver(const Message&)` for each message, and returns the exit status.
    int read(MessageSink deliver) {
        keep_freed_memory();
        const Result<> whole = read_capture(path_, deliver, reader_, [&](const ChunkedFile& file) {
            if (const auto progress = file.progress()) progress_.show(*progress);
            else out_.flush();
            return out_.is_open();
        });
        progress_.clear();
        if (!out_.is_open()) return status_;
        if (!whole) report(whole.error());
        explain_passed_over();
        return status_;
    }

    InputReader& reader() { return reader_; }

private:
    void report(const Error& error) {
        out_.flush();
        progress_.clear();
        status_ = std::max(status_, complain(path_, error));
    }

    void explain_passed_over() {
        const TrafficCounts& counts = reader_.counts();
        const u64 notable = counts.lost() + counts[Traffic::opa_16b] + counts[Traffic::copy];
        if (counts.total() == 0 && status_ != exit_done) return;
        if (counts[Traffic::mad] != 0 && notable == 0) return;
        out_.flush();
        warn((counts[Traffic::mad] == 0 ? "no MADs in " : "some were passed over among ") +
             to_string(counts));
        if (counts.lost() != 0) status_ = std::max<int>(status_, exit_failed);
    }

    std::string path_;
    StandardOutput& out_;
    ProgressBar progress_;
    InputReader reader_;
    int status_ = exit_done;
};

}  // namespace ibwire::tool
