// What the built-in manager sets in Omni-Path's nodes, beside addresses and routes. It follows
// opa-fm with its default configuration.
#pragma once

#include <ibwire/adapters/fake/detail/opa/hardware.hpp>

namespace ibwire::fake::detail::omni_path {

/// `record` is as the port was switched on. An attribute without an overload stays so.
template <Record R>
void preset(Value<R>& /*record*/, const Fabric& /*fabric*/, const NodePort& /*port*/,
            u32 /*block*/) {}

inline bool faces_host(const Fabric& fabric, const NodePort& port) {
    const NodePort* peer = fabric.peer_of(port);
    return !port.is_end_port() && peer != nullptr && peer->is_end_port();
}

/// A base port 0 takes only management packets.
inline bool is_base_port0(const Fabric& fabric, const NodePort& port) {
    return port.number == 0 && !fabric.node_of(port).enhanced_port0;
}

/// How long a switch holds on to a packet that cannot leave.
inline void preset_queues(Value<opa::PortInfo>& info) {
    const auto queues = info.get(&opa::PortInfo::xmit_q);
    for (u8 lane = 0; lane <= management_lane; ++lane) {
        if (lane < data_lanes || lane == management_lane)
            queues[lane].set(&opa::TransmitQueue::vl_stall_count, 7);
        if (lane == 0 || lane == management_lane)
            queues[lane].set(&opa::TransmitQueue::hoq_life, 11);
    }
    info.set(&opa::PortInfo::flow_control_mask, 1U << management_lane);
}

inline void preset(Value<opa::PortInfo>& info, const Fabric& fabric, const NodePort& port,
                   u32 /*block*/) {
    using P = opa::PortInfo;
    info.set(&P::port_state, PortState::active).set(&P::is_sm_configuration_started, true);
    if (fabric.node_of(port).is_switch()) info.set(&P::port_mode, opa::PortMode::active_optimize);
    if (is_base_port0(fabric, port)) return;

    if (!info.get(&P::neighbor_mtus).try_set(0, mtu_cap(port))) std::abort();
    // A link may lose one lane, and stay up.
    const auto width = static_cast<u16>(width_of(port.link));
    info.set(&P::link_width_downgrade_enabled,
             Flags<opa::LinkWidth>{static_cast<u16>(width | width >> 1)});
    if (port.number != 0) info.set(&P::port_error_action, Flags<opa::ErrorAction>{0x17'2000});
    if (!port.is_end_port()) preset_queues(info);
    if (!faces_host(fabric, port)) return;

    // A switch checks the source LIDs and the P_Keys of the host that it faces.
    const NodePort& host = *fabric.peer_of(port);
    set_checked(info.set(&P::lid, opa::Lid{host.lid}), &P::lmc, host.lmc);
    info.set(&P::partition_enforcement_inbound, true).set(&P::partition_enforcement_outbound, true);
}

/// Where a switch checks a manager's packets, it has the full management key alone.
inline void preset(Value<opa::PKeyTable>& table, const Fabric& fabric, const NodePort& port,
                   u32 /*block*/) {
    const auto keys = table.get(&opa::PKeyTable::p_key_block);
    if ((faces_host(fabric, port) || is_base_port0(fabric, port)) &&
        keys[1] == PKey::default_limited && keys[2] == PKey::default_full)
        keys.set(1, PKey{});
}

/// Only SL 0 is in use. The others lead to channel 15, which drops them.
template <Record R>
    requires OneOf<R, opa::SLtoSCMappingTable, opa::SCtoSLMappingTable>
void preset(Value<R>& table, const Fabric& /*fabric*/, const NodePort& /*port*/, u32 /*block*/) {
    std::ranges::fill(table.bytes().subspan(1), std::byte{management_lane});
}

template <Record R>
    requires OneOf<R, opa::SCtoVLtMappingTable, opa::SCtoVLntMappingTable>
void preset(Value<R>& table, const Fabric& /*fabric*/, const NodePort& /*port*/, u32 /*block*/) {
    for (u8 channel = 0; channel < R::wire_size; ++channel)
        table.get(&R::map).set(
            channel, channel == management_lane ? channel : static_cast<u8>(channel % data_lanes));
}

/// Lane 0 has all the bandwidth, at low priority.
inline void preset(Value<opa::VLArbitrationTable>& table, const Fabric& /*fabric*/,
                   const NodePort& /*port*/, u32 block) {
    if (block == 0)
        table.get(&opa::VLArbitrationTable::elements)[0].set(&opa::VLWeight::weight, 32);
}

/// The two lanes in use share what neither has to itself. The figures are for an MTU of 2,048.
inline void preset(Value<opa::BufferControlTable>& table, const Fabric& /*fabric*/,
                   const NodePort& /*port*/, u32 /*block*/) {
    using B = opa::BufferControlTable;
    constexpr u16 shared = 1954;
    table.set(&B::tx_overall_shared_limit, shared);
    for (const auto& [lane, own] : {std::pair<u8, u16>{0, 94}, {management_lane, 128}}) {
        table.get(&B::vl_limits)[lane].set(&opa::BufferLimits::tx_dedicated_limit, own);
        table.get(&B::vl_limits)[lane].set(&opa::BufferLimits::tx_shared_limit, shared);
    }
}

}  // namespace ibwire::fake::detail::omni_path
