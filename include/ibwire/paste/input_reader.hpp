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
    explicit InputReader(std::function<void(const Error&)> refuse) : paste_{std::move(refuse)} {}

    /// Calls `deliver(const Message&)` for each message that `chunk` completes.
    Result<> feed(ByteSpan chunk, MessageSink deliver) {
        if (form_ == Form::capture) return capture_.feed(chunk, deliver);
        if (form_ == Form::paste) return paste_.feed(chunk, deliver);
        start_.insert(start_.end(), chunk.begin(), chunk.end());
        return start_.size() < capture_magic_size ? success() : decide(deliver);
    }

    /// Delivers what is still unfinished, and says whether the input was whole.
    Result<> finish(MessageSink deliver) {
        // An error of this comes again from `finish`.
        if (form_ == Form::unknown && !start_.empty()) static_cast<void>(decide(deliver));
        return form_ == Form::paste ? paste_.finish(deliver) : capture_.finish(deliver);
    }

    /// As `CaptureReader::watch_data`.
    void watch_data(auto& watch) { capture_.watch_data(watch); }

    /// What the frames so far have held.
    const TrafficCounts& counts() const {
        return form_ == Form::paste ? paste_.counts() : capture_.counts();
    }

private:
    enum class Form : u8 { unknown, capture, paste };

    Result<> decide(MessageSink deliver) {
        form_ = is_capture(start_) ? Form::capture : Form::paste;
        return feed(std::exchange(start_, {}), deliver);
    }

    Form form_ = Form::unknown;
    std::vector<std::byte> start_;
    CaptureReader capture_;
    PasteReader paste_;
};

}  // namespace ibwire
