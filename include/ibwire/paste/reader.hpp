// MADs as people paste or save them in, messages out.
#pragma once

#include <ibwire/capture/detail/copies.hpp>
#include <ibwire/capture/traffic.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>
#include <ibwire/paste/block_reader.hpp>

namespace ibwire {

/// Used like `CaptureReader`. Frames and MADs are numbered from 1, and have no time; only those
/// that were pasted as whole frames have addresses. A frame without a MAD, or a copy, is counted.
class PasteReader {
public:
    /// `refuse` hears of each block that is odd or ambiguous. Reading goes on after it.
    explicit PasteReader(std::function<void(const Error&)> refuse);

    /// Calls `deliver(const Message&)` for each message that `chunk` completes.
    Result<> feed(ByteSpan chunk, MessageSink deliver);

    /// Delivers what is still unfinished, and says whether the input could be read.
    Result<> finish(MessageSink deliver);

    /// Numbers the frames on after `last_frame`, as if they followed another file's.
    void start_after(u64 last_frame) { frames_before_ = last_frame; }

    /// As `CaptureReader::watch_data`.
    void watch_data(auto& watch) { watch_.emplace(watch); }

    /// What the blocks so far have held, but for those that were refused.
    const TrafficCounts& counts() const { return counts_; }

private:
    void take(const HexBlock& block, MessageSink deliver);
    void tell_of_data(ByteSpan frame) const;
    u64 last_frame() const { return frames_before_ + counts_.total(); }

    std::function<void(const Error&)> refuse_;
    BlockReader blocks_;
    detail::Copies copies_;
    RmppReassembler reassembler_;
    std::optional<MessageSink> watch_;
    TrafficCounts counts_;
    u64 frames_before_ = 0;
    bool may_repeat_ = false;  // A payload that comes now is part of the block before it.
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/paste/detail/reader.ipp>
#endif
