// Where requests go: to the SA, or where a redirection points.
#pragma once

#include <ibwire/client/request.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/opa/fabric.hpp>
#include <ibwire/opa/lid.hpp>

namespace ibwire {

/// The SA as `port` sees it. A host is often only a limited member of the default partition.
inline Address sa_address(const Port& port) {
    PKey p_key = port.p_keys.empty() ? PKey::default_full : port.p_keys.front();
    for (const PKey held : port.p_keys) {
        if (held.as_full() == PKey::default_full && p_key != PKey::default_full) p_key = held;
    }
    return {.lid = port.sm_lid, .sl = port.sm_sl, .p_key = p_key, .gid = port.sm_gid};
}

namespace detail {

/// Whether opa-fm drops this SA request, without a word, unless it comes with P_Key 0xFFFF
/// (`sa_filter_validate_mad`).
inline bool needs_management_node(Mad request) {
    // ClassPortInfo, Notice, InformInfo, and the Node, Service, Path, MCMember, MultiPath, VFInfo
    // and InformInfo records.
    for (const int open_to_all : {0x01, 0x02, 0x03, 0x11, 0x31, 0x35, 0x38, 0x3A, 0x89, 0xF3}) {
        if (request.attribute_id() == open_to_all) return false;
    }
    constexpr u16 port_info_record = 0x12;
    return request.attribute_id() != port_info_record || request.dialect() != Dialect::infiniband;
}

template <class Info>
std::optional<Address> redirection(ByteSpan payload, const Address& before) {
    const auto info = view<Info>(payload);
    if (!info || !info->get(&Info::redirect_lid).is_unicast()) return std::nullopt;
    Address to = opa::address_of(opa::Lid{info->get(&Info::redirect_lid)}, opa::Lid{});
    const u32 qp = info->get(&Info::redirect_qp);
    const PKey p_key = info->get(&Info::redirect_p_key);
    to.qp = qp != 0 ? qp : before.qp;
    to.sl = info->get(&Info::redirect_sl);
    to.p_key = p_key.is_valid() ? p_key : before.p_key;
    if (const Gid gid = info->get(&Info::redirect_gid); !gid.is_zero()) to.gid = gid;
    return to;
}

}  // namespace detail

/// Where the ClassPortInfo in a reply with the redirect status points (IBA 13.5.2). A QP or P_Key
/// that it leaves zero stays as in `before`. Nothing if it names no LID.
inline std::optional<Address> redirection(Mad reply, const Address& before) {
    return reply.dialect() == Dialect::omni_path
               ? detail::redirection<opa::ClassPortInfo>(reply.payload(), before)
               : detail::redirection<ClassPortInfo>(reply.payload(), before);
}

}  // namespace ibwire
