// The parts of a reply that every agent builds alike.
#pragma once

#include <ibwire/fabric/node.hpp>
#include <ibwire/mad/message.hpp>
#include <ibwire/mad/reply.hpp>

#include <algorithm>
#include <vector>

namespace ibwire::fake::detail {

using Buffer = std::vector<std::byte>;

/// A request on its way to an agent.
struct Delivery {
    Mad mad;
    const NodePort& sender;
    Address from;
};

/// Appends `size` bytes: those of `bytes` that fit, and then zeros.
inline void append(Buffer& buffer, ByteSpan bytes, std::size_t size) {
    const std::size_t end = buffer.size();
    buffer.resize(end + size);
    std::copy_n(bytes.data(), std::min(size, bytes.size()), buffer.data() + end);
}

/// For a node's agent. An SMP keeps its route, which lies after the record.
inline void answer_with(Buffer& reply, Mad request, ByteSpan record) {
    write_echo(reply, request);
    const MutableByteSpan payload =
        MutableByteSpan{reply}.subspan(request.headers_size(), Mad::over(reply)->payload().size());
    std::fill(std::copy(record.begin(), record.end(), payload.begin()), payload.end(), std::byte{});
}

}  // namespace ibwire::fake::detail
