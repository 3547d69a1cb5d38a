// Turning a request into its reply. Each function replaces what `reply` held, and reuses its room.
#pragma once

#include <ibwire/mad/mad.hpp>

#include <vector>

namespace ibwire {

namespace detail {

/// `reply` starts with the headers of `request`.
inline void turn_around(MutableByteSpan reply, Mad request, Status status) {
    const MutableView<MadHeader> header = *view<MadHeader>(reply);
    const bool directed = request.mgmt_class() == MgmtClass::subn_directed;
    const auto direction = static_cast<u16>(directed ? ~smp_status_mask : 0);
    header.set(&MadHeader::method, response_to(request.method()));
    header.set(&MadHeader::status, Status{static_cast<u16>(status.value() | direction)});
    if (request.facts().has(ClassInfo::rmpp)) {
        for (std::size_t at = MadHeader::wire_size; at < RmppHeader::wire_size; ++at)
            reply[at] = {};
    }
    if (request.sa()) view<SaHeader>(reply)->set(&SaHeader::sm_key, 0);
}

}  // namespace detail

/// Makes `reply` the headers of the answer to `request`, for the caller to add records to. They are
/// the request's own, with its whole TID, but without its SM_Key and RMPP header.
inline void begin_reply(std::vector<std::byte>& reply, Mad request, Status status = {}) {
    reply.assign(request.headers().begin(), request.headers().end());
    detail::turn_around(reply, request, status);
}

/// Makes `reply` one whole MAD that gives `request` its own payload back. That is the form of a
/// refusal, of a ReportResp and of a TrapRepress.
inline void write_echo(std::vector<std::byte>& reply, Mad request, Status status = {}) {
    const std::size_t longest = mad_size(request.dialect());
    const ByteSpan kept = request.bytes().first(std::min(request.bytes().size(), longest));
    reply.assign(kept.begin(), kept.end());
    if (request.dialect() == Dialect::infiniband) reply.resize(ib_mad_size);
    detail::turn_around(reply, request, status);
}

/// What Linux does with a request that no program has claimed: it refuses a Get or a Set, and
/// ignores the rest. Returns whether there is a reply.
inline bool write_unclaimed(std::vector<std::byte>& reply, Mad request) {
    if (request.method() != Method::get && request.method() != Method::set) return false;
    write_echo(reply, request, Status::unsupported_attribute);
    return true;
}

}  // namespace ibwire
