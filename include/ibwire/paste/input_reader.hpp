// Whatever people have in, messages out.
#pragma once

#include <ibwire/capture/reader.hpp>
#include <ibwire/paste/reader.hpp>

namespace ibwire {

/// Reads a capture as `CaptureReader` does, and anything else as `PasteReader` does. The first
/// bytes decide which.
class InputReader {
public:
    /// `refuse` hears of each pasted block that is odd or ambiguous. Reading goes on after it.
    explicit InputReader(std::function<void(const Error&)> refuse)
        : refuse_{std::move(refuse)}, paste_{refuse_} {}

    /// Calls `deliver(const Message&)` for each message that `chunk` completes.
    Result<> feed(ByteSpan chunk, MessageSink deliver) {
        if (form_ == Form::capture) return capture_.feed(chunk, deliver);
        if (form_ == Form::paste) return paste_.feed(chunk, deliver);
        start_.insert(start_.end(), chunk.begin(), chunk.end());
        return start_.size() < capture_magic_size ? success() : decide(deliver);
    }

    /// Delivers what is still unfinished, and says whether the input was whole.
    Result<> finish(MessageSink deliver) {
        Result<> whole = end_file(deliver);
        static_cast<void>(capture_.finish(deliver));  // Its next file is empty.
        return whole;
    }

    /// As `CaptureReader::end_file`. Captures and pastes may be mixed.
    Result<> end_file(MessageSink deliver) {
        // An error of this comes again below.
        if (form_ == Form::unknown && !start_.empty()) static_cast<void>(decide(deliver));
        if (std::exchange(form_, Form::unknown) != Form::paste) return capture_.end_file(deliver);
        Result<> whole = paste_.finish(deliver);
        capture_.pass_over(paste_.counts());
        paste_ = PasteReader{refuse_};
        if (watch_) paste_.watch_data(*watch_);
        return whole;
    }

    /// As `CaptureReader::watch_mads`. A paste has no frames to watch.
    void watch_mads(auto& watch) { capture_.watch_mads(watch); }

    /// As `CaptureReader::watch_data`.
    void watch_data(auto& watch) {
        capture_.watch_data(watch);
        paste_.watch_data(watch);
        watch_.emplace(watch);
    }

    /// What the frames so far have held.
    TrafficCounts counts() const { return TrafficCounts{capture_.counts()} += paste_.counts(); }

private:
    enum class Form : u8 { unknown, capture, paste };

    Result<> decide(MessageSink deliver) {
        form_ = is_capture(start_) ? Form::capture : Form::paste;
        paste_.start_after(capture_.counts().total());
        return feed(std::exchange(start_, {}), deliver);
    }

    std::function<void(const Error&)> refuse_;
    std::optional<MessageSink> watch_;
    Form form_ = Form::unknown;
    std::vector<std::byte> start_;
    CaptureReader capture_;
    PasteReader paste_;
};

}  // namespace ibwire
