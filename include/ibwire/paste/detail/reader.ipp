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
    const auto take_mad = [&](Message message, bool reassembled) {
        ++counts_[Traffic::mad];
        message.frame = last_frame();
        if (reassembled) deliver(message);
        else reassembler_.push(message, deliver);
    };
    if (!block.problem.empty()) return refuse_(Error::malformed(block.problem));
    if (const auto framed = detail::as_frame(block.bytes)) {
        if (copies_.is_copy(framed->datagram, framed->psn, framed->frame)) ++counts_[Traffic::copy];
        else take_mad(framed->datagram, false);
    } else if (const auto other = detail::other_traffic(block.bytes, block.has_offsets)) {
        ++counts_[*other];
        if (watch_ && *other == Traffic::rdma) tell_of_data(block.bytes);
    } else if (const Result<> read = pasted_mads(block, take_mad); !read) {
        refuse_(read.error());
    }
}

IBWIRE_INLINE void PasteReader::tell_of_data(ByteSpan frame) const {
    for (const LinkType link : detail::pasted_links) {
        if (detail::stated_size(frame, link) == 0) continue;
        Message packet;
        std::string unused;
        detail::Unwrapping headers{{last_frame(), 0, link, frame, frame.size()}, packet, unused};
        if (headers.unwrap(link) == Traffic::rdma && headers.is_connected()) (*watch_)(packet);
    }
}

}  // namespace ibwire
