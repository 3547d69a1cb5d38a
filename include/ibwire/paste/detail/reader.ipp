#pragma once

#include <ibwire/paste/pasted.hpp>
#include <ibwire/paste/reader.hpp>

namespace ibwire {

IBWIRE_INLINE PasteReader::PasteReader(std::function<void(const Error&)> refuse)
    : refuse_{std::move(refuse)}, blocks_{ends_pasted_mad} {}

IBWIRE_INLINE Result<> PasteReader::feed(ByteSpan chunk, MessageSink deliver) {
    return blocks_.feed(chunk, [&](const HexBlock& block) { take(block, deliver); });
}

IBWIRE_INLINE Result<> PasteReader::finish(MessageSink deliver) {
    Result<> whole = blocks_.finish([&](const HexBlock& block) { take(block, deliver); });
    reassembler_.finish(deliver);
    return whole;
}

IBWIRE_INLINE void PasteReader::take(const HexBlock& block, MessageSink deliver) {
    // tshark may show several parts of one frame. libibmad shows one, and without offsets.
    const bool repeats =
        std::exchange(may_repeat_, !block.is_payload || (may_repeat_ && block.has_offsets));
    if (block.is_payload) {
        if (repeats) return;
        return refuse_(detail::wrong_block(
            block, "are the data of a MAD, without its headers: name the record with --as, or "
                   "give the program one -d more"));
    }
    const bool may_be_other = block.problem.empty() && !detail::as_frame(block.bytes);
    const auto other =
        may_be_other ? detail::other_traffic(block.bytes, block.has_offsets) : std::nullopt;
    if (other) return void(++counts_[*other]);
    const Result<> read = pasted_mads(block, [&](Message message, bool reassembled) {
        ++counts_[Traffic::mad];
        message.frame = counts_.total();
        if (reassembled) deliver(message);
        else reassembler_.push(message, deliver);
    });
    if (!read) refuse_(read.error());
}

}  // namespace ibwire
