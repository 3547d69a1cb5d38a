// Omni-Path's records of the nodes, ports and links of a topology.
#pragma once

#include <ibwire/adapters/fake/detail/sa/topology_records.hpp>
#include <ibwire/opa/records.hpp>

namespace ibwire::fake::detail::omni_path {

inline constexpr u8 version = class_version(MgmtClass::subn_adm, Dialect::omni_path);

/// Every lane runs at 25 Gb/s, and a link has at most four, whatever the topology says.
constexpr unsigned lanes_of(const Link& link) { return std::min(lanes(link.width), 4U); }

inline bool is_active(const Subnet& subnet, const NodePort& port) {
    return !subnet.cabling().is_down(port) && (port.peer != nowhere || port.is_end_port());
}

template <class R = opa::NodeRecord, class N = opa::NodeInfo>
void node_records(Inquiry& inquiry) {
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        const Node& node = inquiry.fabric.node_of(port);
        Value<N> info;
        info.set(&N::base_version, version)
            .set(&N::class_version, version)
            .set(&N::node_type, node.type)
            .set(&N::num_ports, node.port_count)
            .set(&N::system_image_guid, node.system_image_guid)
            .set(&N::node_guid, node.guid)
            .set(&N::port_guid, port.guid)
            .set(&N::partition_cap, partition_cap(port))
            .set(&N::device_id, node.device_id)
            .set(&N::local_port_num, port.number);
        set_checked(info, &N::vendor_id, node.vendor_id);
        Value<R> record;
        record.set(&R::lid, opa::Lid{port.lid}).set(&R::node_info, info);
        set_checked(record, &R::node_description, description_of(node));
        inquiry.offer(record);
    });
}

template <class P = opa::PortInfo>
void describe_link(Value<P>& info, const Link& link) {
    const auto width = static_cast<opa::LinkWidth>(1U << (lanes_of(link) - 1));
    info.set(&P::port_state, PortState::active)
        .set(&P::port_physical_state, opa::PhysicalState::link_up)
        .set(&P::is_sm_configuration_started, true)
        .set(&P::link_speed_supported, opa::LinkSpeed::gbps_25)
        .set(&P::link_speed_enabled, opa::LinkSpeed::gbps_25)
        .set(&P::link_speed_active, opa::LinkSpeed::gbps_25)
        .set(&P::link_width_supported, Flags<opa::LinkWidth>{0xF})
        .set(&P::link_width_enabled, width)
        .set(&P::link_width_active, width)
        .set(&P::link_width_downgrade_tx_active, width)
        .set(&P::link_width_downgrade_rx_active, width)
        .set(&P::port_packet_formats_supported, opa::PacketFormat::format_9b)
        .set(&P::port_packet_formats_enabled, opa::PacketFormat::format_9b)
        .set(&P::vl_cap_count, 8)
        .set(&P::operational_vl, 1);
    set_checked(info, &P::mtu_cap, link.mtu);
    if (!info.get(&P::neighbor_mtus).try_set(0, link.mtu)) std::abort();
}

template <class P = opa::PortInfo>
Value<P> port_info(const Subnet& subnet, const NodePort& port) {
    Value<P> info;
    info.set(&P::local_port_num, port.number)
        .set(&P::port_state, PortState::down)
        .set(&P::port_physical_state, opa::PhysicalState::polling);
    if (is_active(subnet, port)) describe_link(info, port.link);
    if (const NodePort* peer = subnet.cabling().across(port)) {
        const Node& neighbor = subnet.fabric().node_of(*peer);
        info.set(&P::neighbor_node_guid, neighbor.guid)
            .set(&P::neighbor_port_num, peer->number)
            .set(&P::neighbor_normal, true);
        if (neighbor.is_switch()) info.set(&P::neighbor_node_type, opa::NeighborType::switch_);
    }
    if (port.is_end_port()) {
        info.set(&P::lid, opa::Lid{port.lid})
            .set(&P::master_sm_lid, opa::Lid{subnet.sm().lid})
            .set(&P::subnet_prefix, subnet.settings().prefix)
            .set(&P::subnet_timeout, subnet_timeout)
            .set(&P::sa_qp, 1);
        set_checked(info, &P::lmc, port.lmc);
        if (&port == &subnet.sm()) info.set(&P::capability_mask, PortCapability::sm);
    }
    return info;
}

template <class R = opa::PortInfoRecord>
void port_info_records(Inquiry& inquiry) {
    inquiry.for_each_port(&R::endport_lid, [&](const NodePort& end_port, const NodePort& port) {
        inquiry.offer(Value<R>{}
                          .set(&R::endport_lid, opa::Lid{end_port.lid})
                          .set(&R::port_num, port.number)
                          .set(&R::port_info, port_info(subnet_of(inquiry), port)));
    });
}

template <class R = opa::LinkRecord>
void link_records(Inquiry& inquiry) {
    const auto from = inquiry.selected(&R::from_lid);
    if (from && !from->narrow()) return;
    inquiry.ignore(mask(&R::from_lid));
    const auto offer = [&](auto& near_owner, auto& near, auto& far_owner, auto& far) {
        inquiry.offer(Value<R>{}
                          .set(&R::from_lid, opa::Lid{near_owner.lid})
                          .set(&R::from_port, near.number)
                          .set(&R::to_port, far.number)
                          .set(&R::to_lid, opa::Lid{far_owner.lid}));
    };
    for_each_link(inquiry, from ? from->narrow() : std::nullopt, std::nullopt, offer);
}

template <class R = opa::PKeyTableRecord>
void p_key_records(Inquiry& inquiry) {
    inquiry.for_each_port(&R::lid, [&](const NodePort& end_port, const NodePort& port) {
        Value<R> record;
        record.set(&R::lid, opa::Lid{end_port.lid}).set(&R::port_num, port.number);
        for (u16 block = 0; block * p_keys_per_block < partition_cap(port); ++block) {
            inquiry.offer(
                record.set(&R::block_num, block)
                    .set(&R::p_key_block,
                         subnet_of(inquiry).nodes().read<PKeyTable>(port, block).bytes()));
        }
    });
}

template <class R = opa::DeviceTreeMemberRecord>
void device_tree_records(Inquiry& inquiry) {
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& end_port) {
        const Node& node = inquiry.fabric.node_of(end_port);
        Value<R> record;
        record.set(&R::lid, opa::Lid{end_port.lid})
            .set(&R::num_ports, node.port_count)
            .set(&R::node_type, node.type)
            .set(&R::guid, node.guid)
            .set(&R::system_image_guid, node.system_image_guid);
        set_checked(record, &R::node_description, description_of(node));
        const auto words = record.get(&R::port_mask_active);
        for (const NodePort& port : inquiry.fabric.ports_of(node)) {
            const std::size_t word = words.size() - 1 - port.number / 64U;
            if (is_active(subnet_of(inquiry), port))
                words.set(word, words[word] | u64{1} << port.number % 64U);
        }
        inquiry.offer(record);
    });
}

}  // namespace ibwire::fake::detail::omni_path
