// Where requests go: to the SA, or where a redirection points.
#pragma once

#include <ibwire/client/request.hpp>
#include <ibwire/ib/class_port_info.hpp>

namespace ibwire {

/// The SA as `port` sees it. A host is often only a limited member of the default partition.
inline Address sa_address(const Port& port) {
    PKey p_key = port.p_keys.empty() ? PKey::default_full : port.p_keys.front();
    for (const PKey held : port.p_keys) {
        if (held.as_full() == PKey::default_full && p_key != PKey::default_full) p_key = held;
    }
    return {.lid = port.sm_lid, .sl = port.sm_sl, .p_key = p_key, .gid = port.sm_gid};
}

/// Where the ClassPortInfo in a reply with the redirect status points (IBA 13.5.2). What it leaves
/// zero stays as in `before`. Nothing if it names no LID.
inline std::optional<Address> redirection(Mad reply, Address before) {
    const auto info = view<ClassPortInfo>(reply.payload());
    if (!info || reply.dialect() != Dialect::infiniband) return std::nullopt;
    Address to = before;
    to.lid = info->get(&ClassPortInfo::redirect_lid);
    to.sl = info->get(&ClassPortInfo::redirect_sl);
    if (const u32 qp = info->get(&ClassPortInfo::redirect_qp); qp != 0) to.qp = qp;
    if (const PKey key = info->get(&ClassPortInfo::redirect_p_key); key.is_valid()) to.p_key = key;
    const Gid gid = info->get(&ClassPortInfo::redirect_gid);
    to.gid = gid.is_zero() ? std::nullopt : std::optional{gid};
    return to.lid.is_unicast() ? std::optional{to} : std::nullopt;
}

}  // namespace ibwire
