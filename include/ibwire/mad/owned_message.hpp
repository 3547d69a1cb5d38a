// A message that is kept: in a queue, a log or a recording.
#pragma once

#include <ibwire/mad/mad.hpp>
#include <ibwire/mad/message.hpp>

#include <vector>

namespace ibwire {

/// A whole MAD that owns its bytes, with the address of its other end.
struct OwnedMessage {
    Address peer;  ///< Who sent it, or where it is going.
    std::vector<std::byte> bytes;
    bool timed_out = false;  ///< It is a request that the transport gave up on.

    /// Copies a message, into the room that this one already has.
    void assign(const Address& other_end, ByteSpan mad, bool gave_up = false) {
        peer = other_end;
        bytes.assign(mad.begin(), mad.end());
        timed_out = gave_up;
    }

    /// That `bytes` are too few for their headers is the caller's bug, and aborts.
    Mad mad() const& { return *Mad::parse(bytes); }
    void mad() const&& = delete;
};

}  // namespace ibwire
