// What Omni-Path nodes and ports are made with. Whatever a topology cannot tell is as in Linux's
// hfi1 driver, or is the power-on default that opa-ff's headers state.
#pragma once

#include <ibwire/adapters/fake/detail/node/hardware.hpp>
#include <ibwire/fabric/opa_link.hpp>
#include <ibwire/opa/aggregate.hpp>

namespace ibwire::fake::detail::omni_path {

inline constexpr u8 smp_version = class_version(MgmtClass::subn, Dialect::omni_path);
inline constexpr u8 data_lanes = 8;
inline constexpr u8 management_lane = 15;
inline constexpr u8 arbitration_entries = 16;
inline constexpr u8 port_groups = 255;
inline constexpr u32 port_group_lids = 8192;
inline constexpr u8 congestion_log_entries = 96;

inline constexpr opa::PortCapability3 further_capabilities = opa::PortCapability3::shared_space;

/// Of an end port, given those that it has as InfiniBand's.
inline Flags<PortCapability> capabilities(Flags<PortCapability> same) {
    return (same & PortCapability::sm) | PortCapability::vendor_class |
           PortCapability::capability_mask_notice;
}

inline u16 p_key_cap(const Node& node) { return node.is_switch() ? 32 : 16; }

/// In blocks of the congestion control table.
inline u8 control_table_cap(const Node& node) { return node.is_switch() ? 0 : 2; }

using opa::speed_of;
using opa::width_of;

/// An SMP needs 2,048 bytes, so no port has less.
constexpr Mtu mtu_cap(const NodePort& port) { return std::max(port.link.mtu, Mtu::bytes_2048); }

/// As told to a request that came in through `entry`.
inline Value<opa::NodeInfo> identity_of(const Fabric& fabric, const NodePort& entry) {
    using N = opa::NodeInfo;
    const Value<NodeInfo> same = node_info(fabric, entry);
    return Value<N>{}
        .set(&N::base_version, smp_version)
        .set(&N::class_version, smp_version)
        .copy(&N::node_type, same, &NodeInfo::node_type)
        .copy(&N::num_ports, same, &NodeInfo::num_ports)
        .copy(&N::system_image_guid, same, &NodeInfo::system_image_guid)
        .copy(&N::node_guid, same, &NodeInfo::node_guid)
        .copy(&N::port_guid, same, &NodeInfo::port_guid)
        .set(&N::partition_cap, p_key_cap(fabric.node_of(entry)))
        .copy(&N::device_id, same, &NodeInfo::device_id)
        .copy(&N::revision, same, &NodeInfo::revision)
        .copy(&N::local_port_num, same, &NodeInfo::local_port_num)
        .copy(&N::vendor_id, same, &NodeInfo::vendor_id);
}

/// A port trains to its link's width or a lesser one.
inline void describe_modes(Value<opa::PortInfo>& info, const NodePort& port) {
    using P = opa::PortInfo;
    using Widths = Flags<opa::LinkWidth>;
    constexpr u8 omni_path_mode = 4;
    const Widths up_to{static_cast<u16>(2 * static_cast<u16>(width_of(port.link)) - 1)};
    const auto formats = Flags{opa::PacketFormat::format_9b} | opa::PacketFormat::format_16b;
    info.set(&P::link_speed_supported, speed_of(port.link))
        .set(&P::link_speed_enabled, speed_of(port.link))
        .set(&P::link_width_supported, up_to)
        .set(&P::link_width_enabled, up_to)
        .set(&P::link_width_downgrade_supported, up_to)
        .set(&P::link_width_downgrade_enabled, up_to)
        .set(&P::port_link_mode_supported, omni_path_mode)
        .set(&P::port_link_mode_enabled, omni_path_mode)
        .set(&P::port_link_mode_active, omni_path_mode)
        .set(&P::port_packet_formats_supported, formats)
        .set(&P::port_packet_formats_enabled, formats)
        .set(&P::distance_supported, 1)
        .set(&P::distance_enabled, 1);
    const auto checks = Flags{opa::CrcMode::bits_14} | opa::CrcMode::bits_16;
    set_checked(info, &P::port_ltp_crc_mode_supported, checks);
    set_checked(info, &P::port_ltp_crc_mode_enabled, checks);
    set_checked(info, &P::port_ltp_crc_mode_active, opa::CrcMode::bits_14);
}

inline void describe_lanes(Value<opa::PortInfo>& info, const NodePort& port) {
    using P = opa::PortInfo;
    info.set(&P::vl_cap_count, data_lanes)
        .set(&P::operational_vl, data_lanes)
        .set(&P::vl_arbitration_high_cap, arbitration_entries)
        .set(&P::vl_arbitration_low_cap, arbitration_entries)
        .set(&P::overall_buffer_space, 0x880)
        .set(&P::buffer_alloc, 3)
        .set(&P::vl15_init, 0x110)
        .set(&P::buffer_depth, 0x80)
        .set(&P::wire_depth, 12);
    set_checked(info, &P::mtu_cap, mtu_cap(port));
    if (!info.get(&P::neighbor_mtus).try_set(management_lane, Mtu::bytes_2048)) std::abort();
}

/// Without its addresses, its state and its neighbour. Every host may manage the fabric.
inline void switch_on(Value<opa::PortInfo>& info, const Fabric& fabric, const NodePort& port,
                      u32 /*block*/) {
    using P = opa::PortInfo;
    describe_modes(info, port);
    describe_lanes(info, port);
    set_checked(info, &P::port_type,
                port.number == 0 ? opa::PortType::fixed : opa::PortType::standard);
    info.set(&P::port_state, PortState::init)
        .set(&P::link_init_reason, opa::LinkInitReason::link_up)
        .set(&P::mgmt_allowed, true)
        .set(&P::sa_qp, 1);
    if (fabric.node_of(port).is_switch() && port.number != 0) return;
    info.set(&P::capability_mask3, further_capabilities).set(&P::resp_time_value, 3);
    if (port.number != 0) info.set(&P::collective_mask, 1).set(&P::multicast_mask, 4);
}

/// Without what InfiniBand's has too.
inline void switch_on(Value<opa::SwitchInfo>& info, const Fabric& fabric, const NodePort& port0,
                      u32 /*block*/) {
    using S = opa::SwitchInfo;
    constexpr u8 linear = 1;
    info.set(&S::port_group_fdb_cap, port_group_lids)
        .set(&S::port_group_cap, port_groups)
        .set(&S::partition_enforcement_cap, p_key_cap(fabric.node_of(port0)))
        .set(&S::routing_mode_supported, linear)
        .set(&S::routing_mode_enabled, linear)
        .set(&S::collective_mask, 1)
        .set(&S::multicast_mask, 4)
        .set(&S::capability_mask, Flags{opa::SwitchCapability::adaptive_routing} |
                                      opa::SwitchCapability::address_range_config);
}

inline void switch_on(Value<opa::CongestionInfo>& info, const Fabric& fabric, const NodePort& port,
                      u32 /*block*/) {
    info.set(&opa::CongestionInfo::control_table_cap, control_table_cap(fabric.node_of(port)))
        .set(&opa::CongestionInfo::congestion_log_length, congestion_log_entries);
}

template <class R, class... Any>
concept OneOf = (std::same_as<R, Any> || ...);

/// One block of another attribute. Maps start one to one, and most else as zeros.
template <Record R>
void switch_on(Value<R>& record, const Fabric& /*fabric*/, const NodePort& /*port*/,
               u32 /*block*/) {
    if constexpr (OneOf<R, opa::SLtoSCMappingTable, opa::SCtoSLMappingTable,
                        opa::SCtoSCMappingTable, opa::SCtoVLrMappingTable, opa::SCtoVLtMappingTable,
                        opa::SCtoVLntMappingTable>) {
        for (u8 from = 0; from < R::wire_size; ++from) record.get(&R::map).set(from, from);
    } else if constexpr (std::same_as<R, opa::PortGroupForwardingTable>) {
        std::ranges::fill(record.bytes(), std::byte{0xFF});
    } else if constexpr (OneOf<R, opa::SwitchCongestionLog, opa::HFICongestionLog>) {
        record.set(&R::log_type, std::same_as<R, opa::SwitchCongestionLog>
                                     ? CongestionLogType::switch_
                                     : CongestionLogType::channel_adapter);
    }
}

/// The first two pages of a cable's memory. All after them is zeros.
using CableMemory = std::array<std::byte, 256>;

/// A metre of passive copper, QSFP28, as SFF-8636 lays it out. Both ends have one serial number.
inline CableMemory cable_memory(const Fabric& fabric, const NodePort& port) {
    CableMemory memory{};
    const auto put_text = [&](std::size_t at, std::size_t size, std::string text) {
        text.resize(size, ' ');
        std::ranges::copy(std::as_bytes(std::span{text}), &memory[at]);
    };
    const auto put_sum = [&](std::size_t first, std::size_t at) {
        unsigned sum = 0;
        while (first < at) sum += static_cast<u8>(memory[first++]);
        memory[at] = static_cast<std::byte>(sum);
    };
    memory[0] = memory[128] = std::byte{0x11};  // QSFP28
    memory[2] = std::byte{0x04};                // No further pages.
    memory[130] = std::byte{0x23};              // No separable connector.
    memory[146] = std::byte{1};                 // Metres.
    memory[147] = std::byte{0xA0};              // Copper, unequalised.
    put_text(148, 16, "ibwire");
    put_text(168, 16, "fake cable");
    put_text(184, 2, "1");
    put_text(196, 16, std::to_string(std::min(fabric.index_of(port), port.peer)));
    put_text(212, 8, "200101");
    put_sum(128, 191);
    put_sum(192, 223);
    return memory;
}

}  // namespace ibwire::fake::detail::omni_path
