#pragma once

#include <ibwire/client/addressing.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/opa/fabric.hpp>
#include <ibwire/opa/lid.hpp>

namespace ibwire {
namespace detail {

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

IBWIRE_INLINE Address sa_address(const Port& port) {
    PKey p_key = port.p_keys.empty() ? PKey::default_full : port.p_keys.front();
    for (const PKey held : port.p_keys) {
        if (held.as_full() == PKey::default_full && p_key != PKey::default_full) p_key = held;
    }
    return {.lid = port.sm_lid, .sl = port.sm_sl, .p_key = p_key, .gid = port.sm_gid};
}

IBWIRE_INLINE std::optional<Address> redirection(Mad reply, const Address& before) {
    return reply.dialect() == Dialect::omni_path
               ? detail::redirection<opa::ClassPortInfo>(reply.payload(), before)
               : detail::redirection<ClassPortInfo>(reply.payload(), before);
}

}  // namespace ibwire
