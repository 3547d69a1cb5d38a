// The parts of a reply that every agent builds alike.
#pragma once

#include <ibwire/fabric/node.hpp>
#include <ibwire/mad/mad.hpp>
#include <ibwire/mad/message.hpp>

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

/// Makes `reply` the answer to `request` in its first `size` bytes, and no longer than that.
inline void echo(Buffer& reply, Mad request, Status status, std::size_t size) {
    reply.clear();
    append(reply, request.bytes(), size);
    const MutableView<MadHeader> header = *view<MadHeader>(reply);
    header.set(&MadHeader::method, response_to(request.method()));
    header.set(&MadHeader::status, status);
}

/// A refusal carries the request's own payload.
inline void refuse(Buffer& reply, Mad request, Status status) {
    const bool padded = request.dialect() == Dialect::infiniband;
    echo(reply, request, status,
         padded ? ib_mad_size : std::min(request.bytes().size(), opa_mad_size));
    if (request.sa()) view<SaHeader>(reply)->set(&SaHeader::sm_key, 0);
}

/// What Linux does with a request for which no agent has registered. False is silence.
inline bool refuse_unclaimed(Buffer& reply, Mad request) {
    if (request.method() != Method::get && request.method() != Method::set) return false;
    refuse(reply, request, Status::unsupported_attribute);
    return true;
}

}  // namespace ibwire::fake::detail
