// The messages of whatever `decode` and `stats` are given, and what to say about it afterwards.
#pragma once

#include "common/input.hpp"
#include "decode/progress.hpp"

#include <ibwire/paste/reader.hpp>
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
          paste_{[this](const Error& error) { report(error); }} {}

    /// Calls `deliver(const Message&)` for each message, and returns the exit status.
    int read(auto&& deliver) {
        keep_freed_memory();
        const Result<> read = read_chunks(path_, [&](const Chunk& chunk) {
            const bool more = feed(chunk.bytes, deliver);
            if (chunk.progress) progress_.show(*chunk.progress);
            else out_.flush();
            return more && out_.is_open();
        });
        progress_.clear();
        if (!out_.is_open()) return status_;

        if (form_ == Form::unknown && !start_.empty()) decide(deliver);
        const Result<> whole =
            form_ == Form::paste ? paste_.finish(deliver) : capture_.finish(deliver);
        if (!read) report(read.error());
        else if (!whole) report(whole.error());
        if (form_ == Form::capture) explain_passed_over();
        return status_;
    }

private:
    enum class Form : u8 { unknown, capture, paste };

    bool feed(ByteSpan chunk, auto& deliver) {
        if (form_ == Form::capture) return feed_capture(chunk, deliver);
        if (form_ == Form::paste) return bool{paste_.feed(chunk, deliver)};
        start_.insert(start_.end(), chunk.begin(), chunk.end());
        return start_.size() < capture_magic_size || decide(deliver);
    }

    // As one function, the path from a frame to `deliver` keeps the message in registers.
    [[gnu::flatten, gnu::noinline]] bool feed_capture(ByteSpan chunk, auto& deliver) {
        return bool{capture_.feed(chunk, deliver)};
    }

    bool decide(auto& deliver) {
        form_ = is_capture(start_) ? Form::capture : Form::paste;
        return feed(std::exchange(start_, {}), deliver);
    }

    void report(const Error& error) {
        out_.flush();
        progress_.clear();
        status_ = std::max(status_, complain(path_, error));
    }

    void explain_passed_over() {
        const TrafficCounts& counts = capture_.counts();
        const bool lost = counts[Traffic::snapped] != 0;
        if (counts[Traffic::mad] != 0 && counts[Traffic::opa_16b] == 0 && !lost) return;
        out_.flush();
        warn((counts[Traffic::mad] == 0 ? "no MADs in " : "some were passed over among ") +
             to_string(counts));
        if (lost) status_ = std::max<int>(status_, exit_failed);
    }

    std::string path_;
    StandardOutput& out_;
    ProgressBar progress_;
    Form form_ = Form::unknown;
    std::vector<std::byte> start_;
    CaptureReader capture_;
    PasteReader paste_;
    int status_ = exit_done;
};

}  // namespace ibwire::tool
