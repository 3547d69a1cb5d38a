// Reading a capture into a recording: its port, its marks of keys, and the limit on memory.
#pragma once

#include <ibwire/adapters/trace/detail/key_marks.hpp>
#include <ibwire/adapters/trace/detail/port_guess.hpp>
#include <ibwire/adapters/trace/detail/port_text.hpp>
#include <ibwire/adapters/trace/detail/transcriber.hpp>
#include <ibwire/capture/reader.hpp>

namespace ibwire::detail {

class ReplayLoader {
public:
    ReplayLoader(Recording& recording, u64 most_memory)
        : recording_{recording}, transcriber_{recording}, most_memory_{most_memory} {}

    /// Gives what `read(reader, deliver, go_on)` gives.
    Result<> run(auto read) {
        const auto take = [this](const Message& message, Mad mad, bool keyed) {
            transcriber_.add(message, mad, keyed);
        };
        const auto deliver = [&](const Message& message) { add(message, take); };
        Result<> whole = read(reader_, deliver, [this](const auto& /*file*/) { return !refusal_; });
        keys_.finish(take);
        transcriber_.finish();
        return whole;
    }

    const std::optional<Error>& refusal() const { return refusal_; }
    bool is_empty() const { return empty_; }
    bool is_own_trace() const { return described_.has_value(); }
    Port port() const { return described_ ? guess_.completed(*described_) : guess_.port(); }

private:
    void add(const Message& message, auto& take) {
        if (std::exchange(empty_, false)) {
            described_ = parse_port_text(reader_.interface_description());
            if (described_) transcriber_.serve_at(described_->lid);
            first_format_ = is_first_format(reader_.interface_description());
        }
        const std::optional<Mad> mad = Mad::over(message.bytes);
        if (!mad || refusal_) return;
        if (!described_ || described_->sm_lid == Lid{}) guess_.add(message, *mad);
        if (first_format_) keys_.add(message, *mad, take);
        else take(message, *mad, is_keyed_request(*mad) || reader_.comment() == hidden_key_comment);
        if (recording_.memory() + transcriber_.memory() > most_memory_) refuse(message.frame);
    }

    void refuse(u64 frame) {
        refusal_ = Error::transport("the capture passes replay's memory limit of " +
                                        std::to_string(most_memory_ >> 20) + " MiB at frame " +
                                        std::to_string(frame) + ": cut out a part with editcap",
                                    std::errc::not_enough_memory);
    }

    Recording& recording_;
    Transcriber transcriber_;
    u64 most_memory_;
    CaptureReader reader_;
    KeyGuess keys_;
    PortGuess guess_;
    std::optional<Port> described_;
    std::optional<Error> refusal_;
    bool empty_ = true;
    bool first_format_ = false;
};

}  // namespace ibwire::detail
