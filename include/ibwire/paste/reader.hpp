// MADs as people paste or save them in, messages out.
#pragma once

#include <ibwire/mad/rmpp_reassembler.hpp>
#include <ibwire/paste/block_reader.hpp>
#include <ibwire/paste/pasted.hpp>

namespace ibwire {

/// Used like `CaptureReader`. Messages are numbered from 1, and have no time; only those that were
/// pasted as whole frames have addresses.
class PasteReader {
public:
    /// `refuse` hears of each block that is odd or ambiguous. Reading goes on after it.
    explicit PasteReader(std::function<void(const Error&)> refuse) : refuse_{std::move(refuse)} {}

    Result<> feed(ByteSpan chunk, MessageSink deliver) {
        return blocks_.feed(chunk, [&](const HexBlock& block) { take(block, deliver); });
    }

    Result<> finish(MessageSink deliver) {
        Result<> whole = blocks_.finish([&](const HexBlock& block) { take(block, deliver); });
        reassembler_.finish(deliver);
        return whole;
    }

private:
    void take(const HexBlock& block, MessageSink deliver) {
        if (block.is_payload) return;
        const Result<> read = pasted_mads(block, [&](Message message, bool reassembled) {
            message.frame = ++frames_;
            if (reassembled) deliver(message);
            else reassembler_.push(message, deliver);
        });
        if (!read) refuse_(read.error());
    }

    std::function<void(const Error&)> refuse_;
    BlockReader blocks_{ends_pasted_mad};
    RmppReassembler reassembler_;
    u64 frames_ = 0;
};

}  // namespace ibwire
