// The nodes' own agents, which answer SMPs.
#pragma once

#include <ibwire/adapters/fake/detail/node/attributes.hpp>
#include <ibwire/adapters/fake/detail/node/reply.hpp>

namespace ibwire::fake::detail {

inline void answer_with(Buffer& reply, Mad request, ByteSpan record) {
    const std::size_t offset = data_offset(request.mgmt_class());
    echo(reply, request, Status::success, offset);
    append(reply, record, ib_mad_size - offset);
}

/// The port that `number` means to an agent that was reached through `entry`, or null.
inline const NodePort* numbered_port(const Fabric& fabric, const NodePort& entry, unsigned number) {
    const Node& node = fabric.node_of(entry);
    return number == 0 && !node.is_switch() ? &entry : fabric.port(node, number);
}

/// Answers an SMP that came into its node through `entry`. The fabric cannot be Set.
inline void answer_smp(Subnet& subnet, const NodePort& entry, Mad request, Buffer& reply) {
    const Fabric& fabric = subnet.fabric();
    const Node& node = fabric.node_of(entry);
    const NodePort& end_port = fabric.end_port_of(entry);
    const auto block = static_cast<u16>(request.modifier());
    const auto with = [&](const auto& record) { answer_with(reply, request, record.bytes()); };
    const auto with_port = [&](unsigned number, auto&& describe) {
        const NodePort* port = numbered_port(fabric, entry, number);
        if (port != nullptr) with(describe(*port));
        else refuse(reply, request, Status::invalid_field);
    };
    if (request.method() != Method::get) {
        return refuse(reply, request, Status::unsupported_attribute);
    }

    if (request.carries(NodeInfo::attribute)) {
        with(node_info(fabric, entry));
    } else if (request.carries(NodeDescription::attribute)) {
        Value<NodeDescription> description;
        set_checked(description, &NodeDescription::node_string, description_of(node));
        with(description);
    } else if (request.carries(PortInfo::attribute)) {
        // The top bit only says that the requester knows of extended speeds.
        with_port(request.modifier() & 0xFFFF,
                  [&](const NodePort& port) { return port_info(subnet, port, entry.number); });
    } else if (request.carries(MlnxExtendedPortInfo::attribute)) {
        with_port(request.modifier(), mlnx_port_info);
    } else if (request.carries(PKeyTable::attribute)) {
        with_port(node.is_switch() ? request.modifier() >> 16 : 0,
                  [&](const NodePort& port) { return p_key_table(fabric, port, block); });
    } else if (request.carries(GUIDInfo::attribute)) {
        with(guid_info(end_port, block));
    } else if (request.carries(SMInfo::attribute) && &end_port == &subnet.sm()) {
        with(sm_info(subnet));
    } else if (request.carries(SwitchInfo::attribute) && node.is_switch()) {
        with(switch_info(subnet, node));
    } else if (request.carries(LinearForwardingTable::attribute) && node.is_switch()) {
        if (request.modifier() * u64{lids_per_block} > Lid::last_unicast.value()) {
            refuse(reply, request, Status::invalid_field);
        } else with(forwarding_table(subnet, end_port, block));
    } else {
        refuse(reply, request, Status::unsupported_attribute);
    }
}

/// Follows a directed route from the node of `start`, and answers there. False if it leads nowhere.
inline bool answer_directed(Subnet& subnet, const NodePort& start, Mad request, Buffer& reply) {
    const Fabric& fabric = subnet.fabric();
    const auto route = request.route();
    if (!route) return false;
    const auto exits = route->get(&DirectedRouteHeader::initial_path);
    const std::size_t hops = route->get(&DirectedRouteHeader::hop_count);
    if (hops >= exits.size()) return false;

    std::array<u8, 64> entries{};
    const NodePort* at = &start;
    for (std::size_t hop = 1; hop <= hops; ++hop) {
        // Only a switch forwards, and a host sends only through the port that it was given.
        const NodePort* exit = fabric.port(fabric.node_of(*at), exits[hop]);
        if (exit == nullptr || (!fabric.node_of(*at).is_switch() && (hop > 1 || exit != at))) {
            return false;
        }
        at = subnet.cabling().across(*exit);
        if (at == nullptr) return false;
        entries[hop] = at->number;
    }
    answer_smp(subnet, *at, request, reply);
    const MutableView<DirectedRouteHeader> back = *view<DirectedRouteHeader>(reply);
    back.set(&DirectedRouteHeader::direction, true);
    for (std::size_t hop = 1; hop <= hops; ++hop) {
        back.get(&DirectedRouteHeader::initial_path).set(hop, exits[hop]);
        back.get(&DirectedRouteHeader::return_path).set(hop, entries[hop]);
    }
    return true;
}

}  // namespace ibwire::fake::detail
