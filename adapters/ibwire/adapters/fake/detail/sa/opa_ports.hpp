// Omni-Path's records of the nodes, ports and links, from the nodes' state. Like opa-fm, they leave
// out every port whose link is down.
#pragma once

#include <ibwire/adapters/fake/detail/opa/state.hpp>
#include <ibwire/adapters/fake/detail/sa/stock.hpp>
#include <ibwire/opa/records.hpp>

namespace ibwire::fake::detail::omni_path {

inline State state_of(const Inquiry& inquiry) {
    return {subnet_of(inquiry).nodes(), subnet_of(inquiry).cabling()};
}

inline bool is_active(const Subnet& subnet, const NodePort& port) {
    return !subnet.cabling().is_down(port) && (port.peer != nowhere || port.is_end_port());
}

/// As `Inquiry::for_each_port`, for those that are up.
void for_each_active_port(Inquiry& inquiry, auto key, auto&& visit) {
    inquiry.for_each_port(key, [&](const NodePort& end_port, const NodePort& port) {
        if (is_active(subnet_of(inquiry), port)) visit(end_port, port);
    });
}

/// The port through which the manager reaches the node of `end_port`.
inline const NodePort& entry_of(Subnet& subnet, const NodePort& end_port) {
    const bool is_reached = end_port.number == 0 && subnet.routes().capacity(subnet.sm(), end_port);
    return is_reached ? *subnet.routes().entry(subnet.sm(), end_port) : end_port;
}

template <class R = opa::NodeRecord>
void node_records(Inquiry& inquiry) {
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        Value<R> record;
        record.set(&R::lid, opa::Lid{port.lid})
            .set(&R::node_info, identity_of(inquiry.fabric, entry_of(subnet_of(inquiry), port)));
        set_checked(record, &R::node_description, description_of(inquiry.fabric.node_of(port)));
        inquiry.offer(record);
    });
}

/// For programs that know only InfiniBand. It has the SA's class version, and not the SMA's.
template <class R = NodeRecord, class N = NodeInfo>
void infiniband_node_records(Inquiry& inquiry) {
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        const Node& node = inquiry.fabric.node_of(port);
        Value<N> info = node_info(inquiry.fabric, entry_of(subnet_of(inquiry), port));
        info.set(&N::class_version, class_version(MgmtClass::subn_adm))
            .set(&N::partition_cap, p_key_cap(node));
        Value<R> record = Value<R>{}.set(&R::lid, port.lid).set(&R::node_info, info);
        set_checked(record, &R::node_description, description_of(node));
        inquiry.offer(record);
    });
}

/// With the top bit of the modifier, a port must have the capabilities asked for, and may have
/// more.
template <class R = opa::PortInfoRecord, class P = opa::PortInfo>
void port_info_records(Inquiry& inquiry) {
    Flags<PortCapability> needed;
    if (inquiry.mad.modifier() >> 31 != 0 && inquiry.selects(&R::port_info, &P::capability_mask)) {
        needed = inquiry.wanted<R>().get(&R::port_info, &P::capability_mask);
        inquiry.ignore(mask(&R::port_info, &P::capability_mask));
    }
    for_each_active_port(inquiry, &R::endport_lid, [&](auto& end_port, const NodePort& port) {
        const Value<P> info =
            state_of(inquiry).port_info(port, entry_of(subnet_of(inquiry), end_port).number);
        if (!info.get(&P::capability_mask).has(needed)) return;
        inquiry.offer(Value<R>{}
                          .set(&R::endport_lid, opa::Lid{end_port.lid})
                          .set(&R::port_num, port.number)
                          .set(&R::port_info, info));
    });
}

/// InfiniBand's form tells little but the addresses, which a switch's ports take from port 0.
template <class R = PortInfoRecord, class P = PortInfo>
void infiniband_port_info_records(Inquiry& inquiry) {
    Subnet& subnet = subnet_of(inquiry);
    for_each_active_port(inquiry, &R::endport_lid, [&](auto& end_port, const NodePort& port) {
        Value<P> info;
        info.set(&P::gid_prefix, subnet.settings().prefix)
            .set(&P::lid, end_port.lid)
            .set(&P::local_port_num, entry_of(subnet, end_port).number)
            .set(&P::port_state, PortState::active)
            .set(&P::port_physical_state, PhysicalState::link_up)
            .set(&P::neighbor_mtu, Mtu::bytes_2048)
            .set(&P::mtu_cap, Mtu::bytes_2048);
        set_checked(info, &P::lmc, end_port.lmc);
        inquiry.offer(Value<R>{}
                          .set(&R::endport_lid, end_port.lid)
                          .set(&R::port_num, end_port.number == 0 ? port.number : u8{0})
                          .set(&R::port_info, info));
    });
}

/// Only the first of a port's LIDs finds its links.
template <class R = opa::LinkRecord>
void link_records(Inquiry& inquiry) {
    const auto from = inquiry.selected(&R::from_lid);
    if (from && !from->narrow()) return;
    const auto offer = [&](auto& near_owner, auto& near, auto& far_owner, auto& far) {
        inquiry.offer(Value<R>{}
                          .set(&R::from_lid, opa::Lid{near_owner.lid})
                          .set(&R::from_port, near.number)
                          .set(&R::to_port, far.number)
                          .set(&R::to_lid, opa::Lid{far_owner.lid}));
    };
    for_each_link(inquiry, from ? from->narrow() : std::nullopt, std::nullopt, offer);
}

template <class R = opa::DeviceTreeMemberRecord>
void device_tree_records(Inquiry& inquiry) {
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& end_port) {
        const Node& node = inquiry.fabric.node_of(end_port);
        Value<R> record;
        record.set(&R::lid, opa::Lid{end_port.lid})
            .set(&R::num_ports, node.port_count)
            .set(&R::node_type, node.type)
            .set(&R::guid, end_port.guid)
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
