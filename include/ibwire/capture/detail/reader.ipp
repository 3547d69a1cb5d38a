#pragma once

#include <ibwire/capture/detail/unwrapping.hpp>
#include <ibwire/capture/reader.hpp>

namespace ibwire {

// As one function, the path from a frame to `deliver` keeps its state in registers.
IBWIRE_HOT_LOOP IBWIRE_INLINE Result<> CaptureReader::feed(ByteSpan chunk, MessageSink deliver) {
    Message datagram;
    const detail::Copies::Within within{copies_, chunk};
    return frames_.feed(chunk, [&](const Frame& frame) {
        detail::Unwrapping packet{frame, datagram, error_};
        const Traffic kind = packet.unwrap(frame.link);
        if (kind != Traffic::mad) {
            ++counts_[kind];
            if (!watch_ || !packet.is_connected()) return;
            datagram.bytes = {};
            (*watch_)(datagram);
        } else if (copies_.is_copy(datagram, packet.psn(), frame)) {
            ++counts_[Traffic::copy];
        } else {
            ++counts_[Traffic::mad];
            if (mad_watch_) [[unlikely]]
                (*mad_watch_)(
                    {frame, datagram, frames_.interface_description(), frames_.comment()});
            reassembler_.push(datagram, deliver);
        }
    });
}

IBWIRE_INLINE Result<> CaptureReader::finish(MessageSink deliver) {
    reassembler_.finish(deliver);
    return frames_.finish();
}

IBWIRE_INLINE Result<> CaptureReader::end_file(MessageSink /*deliver*/) {
    Result<> whole = frames_.finish();
    frames_.start_file(frames_.frames());
    return whole;
}

}  // namespace ibwire
