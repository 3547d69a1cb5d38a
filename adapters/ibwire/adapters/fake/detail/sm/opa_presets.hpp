// What the built-in manager sets in Omni-Path's nodes, beside addresses and routes. It follows
// opa-fm with its default configuration.
#pragma once

#include <ibwire/adapters/fake/detail/opa/hardware.hpp>

namespace ibwire::fake::detail::omni_path {

/// `record` is as the port was switched on. An attribute without an overload stays so.
template <Record R>
void preset(Value<R>& /*record*/, const Fabric& /*fabric*/, const NodePort& /*port*/,
            u32 /*block*/) {}

inline void preset(Value<opa::PortInfo>& info, const Fabric& fabric, const NodePort& port,
                   u32 /*block*/) {
    using P = opa::PortInfo;
    info.set(&P::port_state, PortState::active).set(&P::is_sm_configuration_started, true);
    if (!info.get(&P::neighbor_mtus).try_set(0, mtu_cap(port))) std::abort();
    // A switch checks the source LIDs of the host that it faces.
    const NodePort* peer = fabric.peer_of(port);
    if (port.is_end_port() || peer == nullptr || !peer->is_end_port()) return;
    set_checked(info.set(&P::lid, opa::Lid{peer->lid}), &P::lmc, peer->lmc);
}

}  // namespace ibwire::fake::detail::omni_path
