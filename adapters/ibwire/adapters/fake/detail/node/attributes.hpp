// What nodes and ports say of themselves, to an SMP and in the SA's records alike. Whatever a
// topology cannot tell is as on ibsim.
#pragma once

#include <ibwire/adapters/fake/detail/sm/subnet.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/ib/port_tables.hpp>
#include <ibwire/ib/sm.hpp>
#include <ibwire/ib/switch.hpp>

namespace ibwire::fake::detail {

inline constexpr unsigned p_keys_per_block = PKeyTable::wire_size / sizeof(u16);
inline constexpr unsigned guids_per_block = GUIDInfo::wire_size / sizeof(u64);
inline constexpr unsigned lids_per_block = LinearForwardingTable::wire_size;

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

/// A speed in PortInfo's three fields. Faster links still show QDR in the oldest.
struct SpeedCodes {
    BaseSpeed base = BaseSpeed::qdr;
    ExtendedSpeed extended = ExtendedSpeed::none;
    ExtendedSpeed2 extended2 = ExtendedSpeed2::none;
};

constexpr SpeedCodes codes_of(LinkSpeed speed) {
    switch (speed) {
    case LinkSpeed::sdr: return {BaseSpeed::sdr};
    case LinkSpeed::ddr: return {BaseSpeed::ddr};
    case LinkSpeed::fdr: return {BaseSpeed::qdr, ExtendedSpeed::fdr};
    case LinkSpeed::edr: return {BaseSpeed::qdr, ExtendedSpeed::edr};
    case LinkSpeed::hdr: return {BaseSpeed::qdr, ExtendedSpeed::hdr};
    case LinkSpeed::ndr: return {BaseSpeed::qdr, ExtendedSpeed::ndr};
    case LinkSpeed::xdr: return {BaseSpeed::qdr, ExtendedSpeed::none, ExtendedSpeed2::xdr};
    default: return {};
    }
}

/// What the topology says that the port enables, or else its link's width and every speed up to its
/// link's.
inline LinkModes modes_of(const NodePort& port) {
    LinkModes modes = port.enabled.with(port.link.speed);
    modes.widths = modes.widths | port.link.width;
    if (port.enabled.speeds != 0) return modes;
    for (u8 code = 1; LinkSpeed{code} < port.link.speed; ++code) {
        if (LinkSpeed{code} != LinkSpeed::fdr10) modes = modes.with(LinkSpeed{code});
    }
    return modes;
}

/// The speeds of `modes` as the masks of PortInfo's three fields.
struct SpeedMasks {
    Flags<BaseSpeed> base;
    Flags<ExtendedSpeed> extended;
    Flags<ExtendedSpeed2> extended2;

    explicit SpeedMasks(LinkModes modes) {
        for (u8 code = 1; LinkSpeed{code} <= LinkSpeed::xdr; ++code) {
            if (!modes.has(LinkSpeed{code})) continue;
            const SpeedCodes codes = codes_of(LinkSpeed{code});
            base = base | codes.base;
            extended = extended | codes.extended;
            extended2 = extended2 | codes.extended2;
        }
    }
};

inline void describe_link(Value<PortInfo>& info, const NodePort& port, bool is_up) {
    using P = PortInfo;
    const Link& link = port.link;
    const SpeedCodes speed = codes_of(link.speed);
    const LinkModes modes = modes_of(port);
    const SpeedMasks enabled{modes};
    if (is_up) {
        info.set(&P::port_state, PortState::active)
            .set(&P::port_physical_state, PhysicalState::link_up);
    }
    info.set(&P::link_down_default_state, PhysicalState::polling)
        .set(&P::link_width_enabled, modes.widths)
        .set(&P::link_width_supported, Flags<LinkWidth>{0x1F})
        .set(&P::link_width_active, link.width)
        .set(&P::link_speed_supported, Flags{BaseSpeed::sdr} | BaseSpeed::ddr | BaseSpeed::qdr)
        .set(&P::vl_cap, VirtualLanes::vl0_to_7)
        .set(&P::operational_vls, VirtualLanes::vl0_to_7)
        .set(&P::vl_arbitration_high_cap, 8)
        .set(&P::vl_arbitration_low_cap, 8);
    set_checked(info, &P::link_speed_active, speed.base);
    set_checked(info, &P::link_speed_enabled, enabled.base);
    set_checked(info, &P::link_speed_ext_active, speed.extended);
    set_checked(info, &P::link_speed_ext_supported, enabled.extended);
    set_checked(info, &P::link_speed_ext_enabled, enabled.extended);
    set_checked(info, &P::link_speed_ext_active2, speed.extended2);
    set_checked(info, &P::link_speed_ext_supported2, enabled.extended2);
    set_checked(info, &P::link_speed_ext_enabled2, enabled.extended2);
    set_checked(info, &P::mtu_cap, link.mtu);
    set_checked(info, &P::neighbor_mtu, active_mtu(port));
}

inline void describe_end_port(Value<PortInfo>& info, const Subnet& subnet, const NodePort& port) {
    using C = PortCapability;
    using C2 = PortCapability2;
    auto can = Flags{C::trap} | C::sl_mapping | C::extended_speeds | C::capability_mask2;
    if (port.number != 0) can = can | C::vendor_class | C::capability_mask_notice;
    if (&port == &subnet.sm()) can = can | C::sm;
    auto can2 = Flags{C2::link_width_2x} | C2::link_speed_hdr;
    for (const NodePort& each : subnet.fabric().ports_of(subnet.fabric().node_of(port))) {
        const bool has_xdr = each.link.speed == LinkSpeed::xdr || each.enabled.has(LinkSpeed::xdr);
        if (has_xdr || each.link.speed == LinkSpeed::ndr || each.enabled.has(LinkSpeed::ndr))
            can2 = can2 | C2::link_speed_ndr;
        if (has_xdr) {
            can2 = can2 | C2::extended_speeds2 | C2::link_speed_xdr;
        }
    }
    info.set(&PortInfo::gid_prefix, subnet.settings().prefix)
        .set(&PortInfo::lid, port.lid)
        .set(&PortInfo::master_sm_lid, subnet.sm().lid)
        .set(&PortInfo::capability_mask, can)
        .set(&PortInfo::capability_mask2, can2)
        .set(&PortInfo::guid_cap, guid_cap(port))
        .set(&PortInfo::subnet_timeout, subnet_timeout);
    set_checked(info, &PortInfo::lmc, port.lmc);
}

inline Value<PortInfo> port_info(const Subnet& subnet, const NodePort& port, u8 entry_number) {
    Value<PortInfo> info;
    info.set(&PortInfo::local_port_num, entry_number)
        .set(&PortInfo::port_state, PortState::down)
        .set(&PortInfo::port_physical_state, PhysicalState::polling);
    if (port.peer != nowhere || port.is_end_port())
        describe_link(info, port, !subnet.cabling().is_down(port));
    if (port.is_end_port()) describe_end_port(info, subnet, port);
    return info;
}

/// The only place where FDR10 differs from QDR.
inline Value<MlnxExtendedPortInfo> mlnx_port_info(const NodePort& port) {
    using R = MlnxExtendedPortInfo;
    const auto code = [](bool is_fdr10) { return is_fdr10 ? MlnxSpeed::fdr10 : MlnxSpeed::none; };
    const MlnxSpeed enabled = code(modes_of(port).has(LinkSpeed::fdr10));
    return Value<R>{}
        .set(&R::link_speed_supported, enabled)
        .set(&R::link_speed_enabled, enabled)
        .set(&R::link_speed_active, code(port.link.speed == LinkSpeed::fdr10));
}

inline Value<SwitchInfo> switch_info(const Subnet& subnet, const Node& node) {
    return Value<SwitchInfo>{}
        .set(&SwitchInfo::linear_fdb_cap, Lid::first_multicast.value())
        .set(&SwitchInfo::multicast_fdb_cap, subnet.settings().multicast_lids)
        .set(&SwitchInfo::linear_fdb_top, subnet.fabric().highest_lid())
        .set(&SwitchInfo::life_time_value, 18)
        .set(&SwitchInfo::partition_enforcement_cap, Fabric::max_p_keys)
        .set(&SwitchInfo::filter_raw_inbound_cap, true)
        .set(&SwitchInfo::filter_raw_outbound_cap, true)
        .set(&SwitchInfo::enhanced_port0, node.enhanced_port0);
}

inline Value<SMInfo> sm_info(const Subnet& subnet) {
    // The count is a heartbeat, so it must move with time.
    const auto beats = std::chrono::duration_cast<std::chrono::seconds>(subnet.now()).count() + 1;
    return Value<SMInfo>{}
        .set(&SMInfo::guid, subnet.sm().guid)
        .set(&SMInfo::act_count, static_cast<u32>(beats))
        .set(&SMInfo::sm_state, SmState::master);
}

inline Value<PKeyTable> p_key_table(const Fabric& fabric, const NodePort& port, std::size_t block) {
    const auto keys = fabric.p_keys(port);
    Value<PKeyTable> table;
    for (std::size_t i = 0; i < p_keys_per_block && block * p_keys_per_block + i < keys.size();
         ++i) {
        table.get(&PKeyTable::p_key_block).set(i, keys[block * p_keys_per_block + i]);
    }
    return table;
}

inline Value<GUIDInfo> guid_info(const NodePort& end_port, std::size_t block) {
    Value<GUIDInfo> info;
    if (block == 0) info.get(&GUIDInfo::guid_block).set(0, end_port.guid);
    return info;
}

inline Value<LinearForwardingTable> forwarding_table(Subnet& subnet, const NodePort& port0,
                                                     u16 block) {
    Value<LinearForwardingTable> table;
    for (unsigned i = 0; i < lids_per_block; ++i) {
        const NodePort* to = subnet.port(Lid{static_cast<u16>(block * lids_per_block + i)});
        const auto exit = to != nullptr ? subnet.routes().exit(port0, *to) : std::nullopt;
        table.get(&LinearForwardingTable::port_block)
            .set(i, exit.value_or(LinearForwardingTable::no_port));
    }
    return table;
}

}  // namespace ibwire::fake::detail
