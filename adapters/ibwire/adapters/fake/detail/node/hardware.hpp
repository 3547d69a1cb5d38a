// What nodes and ports are made with, and so say when they are switched on. Whatever a topology
// cannot tell is as on ibsim.
#pragma once

#include <ibwire/adapters/fake/detail/node/modes.hpp>
#include <ibwire/adapters/fake/detail/node/reply.hpp>
#include <ibwire/adapters/fake/fabric.hpp>
#include <ibwire/core/detail/join.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/ib/port_tables.hpp>
#include <ibwire/ib/sm.hpp>
#include <ibwire/ib/switch.hpp>

namespace ibwire::fake::detail {

inline constexpr unsigned p_keys_per_block = PKeyTable::wire_size / sizeof(u16);
inline constexpr unsigned guids_per_block = GUIDInfo::wire_size / sizeof(u64);
inline constexpr unsigned lids_per_block = LinearForwardingTable::wire_size;
inline constexpr unsigned mlids_per_block = MulticastForwardingTable::wire_size / sizeof(u16);
inline constexpr u8 arbitration_cap = 8;
inline constexpr u32 low_priority_block = 1;
inline constexpr u32 high_priority_block = 3;

/// The modifier of a MulticastForwardingTable.
struct MulticastBlock {
    u32 modifier;

    static MulticastBlock of(unsigned position, unsigned number) {
        return {position << 28 | number};
    }

    unsigned position() const { return modifier >> 28; }
    u16 number() const { return modifier & 0x1FF; }
};

/// For a value that has been checked already, where `set` cannot know so.
constexpr void set_checked(auto&& record, auto field, const auto& value) {
    if (!record.try_set(field, value))
        ibwire::detail::caller_bug("the fake has a value that is too wide");
}

/// Adds one to a count of violations, which stops at its largest value.
void count(MutableView<PortInfo> info, auto field) {
    if (info.get(field) != all_ones(16)) info.set(field, static_cast<u16>(info.get(field) + 1));
}

/// The port that `number` means to an agent that was reached through `entry`, or null.
inline const NodePort* numbered_port(const Fabric& fabric, const NodePort& entry, unsigned number) {
    const Node& node = fabric.node_of(entry);
    return number == 0 && !node.is_switch() ? &entry : fabric.port(node, number);
}

/// What a port is set to send. A switch's port 0 has no neighbour, and so keeps the least MTU.
constexpr Mtu active_mtu(const NodePort& port) {
    return port.number == 0 ? Mtu::bytes_256 : port.link.mtu;
}

inline u16 partition_cap(const NodePort& port) { return port.number == 0 ? 8 : Fabric::max_p_keys; }
inline u8 guid_cap(const NodePort& end_port) { return end_port.number == 0 ? 1 : 32; }

/// A node that was renamed may have a longer name than the wire has room for.
inline std::string_view description_of(const Node& node) {
    return std::string_view{node.name}.substr(0, NodeDescription::wire_size);
}

/// As told to a request that came in through `entry`.
inline Value<NodeInfo> node_info(const Fabric& fabric, const NodePort& entry) {
    const Node& node = fabric.node_of(entry);
    const NodePort& end_port = fabric.end_port_of(entry);
    Value<NodeInfo> info;
    info.set(&NodeInfo::base_version, 1)
        .set(&NodeInfo::class_version, 1)
        .set(&NodeInfo::node_type, node.type)
        .set(&NodeInfo::num_ports, node.port_count)
        .set(&NodeInfo::system_image_guid, node.system_image_guid)
        .set(&NodeInfo::node_guid, node.guid)
        .set(&NodeInfo::port_guid, end_port.guid)
        .set(&NodeInfo::partition_cap, partition_cap(end_port))
        .set(&NodeInfo::device_id, node.device_id)
        .set(&NodeInfo::revision, 0xA1)
        .set(&NodeInfo::local_port_num, entry.number);
    set_checked(info, &NodeInfo::vendor_id, node.vendor_id);
    return info;
}

inline Value<NodeDescription> node_description(const Node& node) {
    Value<NodeDescription> description;
    set_checked(description, &NodeDescription::node_string, description_of(node));
    return description;
}

inline void show_active(Value<PortInfo>& info, const Link& link) {
    const SpeedCodes speed = codes_of(link.speed);
    info.set(&PortInfo::link_width_active, link.width);
    set_checked(info, &PortInfo::link_speed_active, speed.base);
    set_checked(info, &PortInfo::link_speed_ext_active, speed.extended);
    set_checked(info, &PortInfo::link_speed_ext_active2, speed.extended2);
}

inline void describe_link(Value<PortInfo>& info, const NodePort& port) {
    using P = PortInfo;
    const LinkModes modes = modes_of(port, port.link);
    const SpeedMasks speeds{modes};
    show_active(info, port.link);
    info.set(&P::port_physical_state, PhysicalState::link_up)
        .set(&P::link_down_default_state, PhysicalState::polling)
        .set(&P::link_width_enabled, modes.widths)
        .set(&P::link_width_supported, modes.widths)
        .set(&P::vl_cap, VirtualLanes::vl0_to_7)
        .set(&P::operational_vls, VirtualLanes::vl0_to_7)
        .set(&P::vl_arbitration_high_cap, arbitration_cap)
        .set(&P::vl_arbitration_low_cap, arbitration_cap);
    set_checked(info, &P::link_speed_supported, speeds.base);
    set_checked(info, &P::link_speed_enabled, speeds.base);
    set_checked(info, &P::link_speed_ext_supported, speeds.extended);
    set_checked(info, &P::link_speed_ext_enabled, speeds.extended);
    set_checked(info, &P::link_speed_ext_supported2, speeds.extended2);
    set_checked(info, &P::link_speed_ext_enabled2, speeds.extended2);
    set_checked(info, &P::mtu_cap, port.link.mtu);
    set_checked(info, &P::neighbor_mtu, active_mtu(port));
}

/// Only a node that is faster than any of ibsim's has more capabilities than those.
inline void describe_capabilities(Value<PortInfo>& info, const Fabric& fabric,
                                  const NodePort& port) {
    using C = PortCapability;
    using C2 = PortCapability2;
    auto can = Flags{C::trap} | C::sl_mapping | C::extended_speeds | C::capability_mask2;
    if (port.number != 0) can = can | C::vendor_class | C::capability_mask_notice;
    LinkModes all;
    for (const NodePort& each : fabric.ports_of(fabric.node_of(port)))
        all.speeds |= each.enabled.with(each.link.speed).speeds;
    auto can2 = Flags{C2::link_width_2x} | C2::link_speed_hdr;
    if (all.has(LinkSpeed::ndr) || all.has(LinkSpeed::xdr))
        can2 = can2 | C2::link_speed_ndr | C2::port_info_extended;
    if (all.has(LinkSpeed::xdr)) can2 = can2 | C2::extended_speeds2 | C2::link_speed_xdr;
    info.set(&PortInfo::capability_mask, can)
        .set(&PortInfo::capability_mask2, can2)
        .set(&PortInfo::guid_cap, guid_cap(port));
}

/// With its link up. It keeps a LID that the topology states, as if an earlier manager had set it.
inline Value<PortInfo> switched_on(const Fabric& fabric, const NodePort& port) {
    Value<PortInfo> info;
    set_checked(info, &PortInfo::port_state,
                port.number == 0 ? PortState::active : PortState::init);
    describe_link(info, port);
    if (!port.is_end_port()) return info;
    describe_capabilities(info, fabric, port);
    info.set(&PortInfo::gid_prefix, Gid::link_local_prefix);
    if (fabric.has_stated_lid(port))
        set_checked(info.set(&PortInfo::lid, port.lid), &PortInfo::lmc, port.lmc);
    return info;
}

inline Value<SwitchInfo> switched_on(const Node& node, u16 multicast_lids) {
    return Value<SwitchInfo>{}
        .set(&SwitchInfo::linear_fdb_cap, Lid::first_multicast.value())
        .set(&SwitchInfo::multicast_fdb_cap, multicast_lids)
        .set(&SwitchInfo::port_state_change, true)
        .set(&SwitchInfo::partition_enforcement_cap, Fabric::max_p_keys)
        .set(&SwitchInfo::filter_raw_inbound_cap, true)
        .set(&SwitchInfo::filter_raw_outbound_cap, true)
        .set(&SwitchInfo::enhanced_port0, node.enhanced_port0);
}

/// One block of a port's other attributes.
template <Record R>
Value<R> switched_on([[maybe_unused]] const Fabric& fabric, [[maybe_unused]] const NodePort& port,
                     [[maybe_unused]] u32 block, std::type_identity<R> /*tag*/) {
    Value<R> record;
    if constexpr (std::same_as<R, PKeyTable>) {
        const auto keys = fabric.p_keys(port);
        for (std::size_t i = 0, at = std::size_t{block} * p_keys_per_block;
             i < p_keys_per_block && at < keys.size(); ++i, ++at) {
            record.get(&R::p_key_block).set(i, keys[at]);
        }
    } else if constexpr (std::same_as<R, GUIDInfo>) {
        if (block == 0) record.get(&R::guid_block).set(0, port.guid);
    } else if constexpr (std::same_as<R, SLtoVLMappingTable>) {
        store_big<8>(record.bytes().data(), 0x0123'4567'89AB'CDE7);
    } else if constexpr (std::same_as<R, VLArbitrationTable>) {
        // Lane 0 alone has high priority.
        for (u8 lane = 0; lane < arbitration_cap; ++lane) {
            const bool has_turn = (lane == 0) == (block == high_priority_block);
            store_big<2>(record.bytes().data() + lane * VLWeight::wire_size,
                         u64{lane} << 8 | (has_turn ? 4U : 0U));
        }
    } else if constexpr (std::same_as<R, MlnxExtendedPortInfo>) {
        if (modes_of(port, port.link).has(LinkSpeed::fdr10)) {
            record.set(&R::link_speed_supported, MlnxSpeed::fdr10)
                .set(&R::link_speed_enabled, MlnxSpeed::fdr10);
        }
    } else if constexpr (std::same_as<R, PortInfoExtended>) {
        // FEC modes can be set, and for each speed the first three are supported and enabled.
        record.set(&R::capability_mask, 1);
        if (port.link.speed >= LinkSpeed::edr)
            record.set(&R::fec_mode_active, FecMode::reed_solomon);
        for (std::size_t at = field_info(&R::fdr_fec_mode_supported).offset / 8; at < R::wire_size;
             at += 2) {
            store_big<2>(record.bytes().data() + at, 0x7);
        }
    }
    return record;
}

}  // namespace ibwire::fake::detail
