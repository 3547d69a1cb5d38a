// The nodes' own agents, which answer SMPs and requests for counters.
#pragma once

#include <ibwire/adapters/fake/attributes.hpp>
#include <ibwire/adapters/fake/reply.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/ib/counters.hpp>

namespace ibwire::fake {

template <Record R>
void answer_with(Buffer& reply, Mad request, const Value<R>& record) {
    const std::size_t offset = data_offset(request.mgmt_class());
    echo(reply, request, Status::success, offset);
    reply.insert(reply.end(), record.bytes().begin(), record.bytes().end());
    reply.resize(ib_mad_size);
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
    const auto with = [&](const auto& record) { answer_with(reply, request, record); };
    const auto with_port = [&](unsigned number, auto&& describe) {
        const NodePort* port = numbered_port(fabric, entry, number);
        if (port != nullptr) with(describe(*port));
        else refuse(reply, request, Status::invalid_field);
    };
    if (request.method() != Method::get)
        return refuse(reply, request, Status::unsupported_attribute);

    if (request.carries(NodeInfo::attribute)) {
        with(node_info(fabric, entry));
    } else if (request.carries(NodeDescription::attribute)) {
        Value<NodeDescription> description;
        set_checked(description, &NodeDescription::node_string, node.name);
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
        if (request.modifier() * u64{lids_per_block} > Lid::last_unicast.value())
            refuse(reply, request, Status::invalid_field);
        else with(forwarding_table(subnet, end_port, block));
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
        if (exit == nullptr || (!fabric.node_of(*at).is_switch() && (hop > 1 || exit != at)))
            return false;
        at = fabric.across(*exit);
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

/// The counters of every port. They change only when a test sets them.
class Counters {
    using Wide = PortCountersExtended;

public:
    void set(const NodePort& port, View<Wide> counters) {
        counters_[&port] = Value<Wide>{counters};
    }

    void answer(const Fabric& fabric, const NodePort& entry, Mad request, Buffer& reply) const {
        if (request.method() != Method::get) {
            refuse(reply, request, Status::unsupported_attribute);
        } else if (request.carries(ClassPortInfo::attribute)) {
            answer_with(reply, request, capabilities());
        } else if (request.carries(PortCounters::attribute)) {
            answer_as<PortCounters>(fabric, entry, request, reply);
        } else if (request.carries(Wide::attribute)) {
            answer_as<Wide>(fabric, entry, request, reply);
        } else {
            refuse(reply, request, Status::unsupported_attribute);
        }
    }

private:
    static Value<ClassPortInfo> capabilities() {
        constexpr auto can = Flags{PerfCapability::all_port_select} |
                             PerfCapability::extended_width | PerfCapability::port_xmit_wait |
                             PerfCapability::qp1_dropped;
        return Value<ClassPortInfo>{}
            .set(&ClassPortInfo::base_version, 1)
            .set(&ClassPortInfo::class_version, 1)
            .set(&ClassPortInfo::capability_mask,
                 can.value() | static_cast<u16>(ClassCapability::capability_mask2))
            .set(&ClassPortInfo::capability_mask2,
                 static_cast<u32>(PerfCapability2::additional_port_counters_extended))
            .set(&ClassPortInfo::resp_time_value, 18);
    }

    template <Record R>
    void answer_as(const Fabric& fabric, const NodePort& entry, Mad request, Buffer& reply) const {
        const auto asked = view<R>(request.payload());
        const u8 number = asked ? asked->get(&R::port_select) : u8{0};
        const NodePort* port = numbered_port(fabric, entry, number);
        if (port == nullptr && number != all_ports)
            return refuse(reply, request, Status::invalid_field);
        Value<R> sum;
        for (const NodePort& each :
             port != nullptr ? std::span{port, 1} : fabric.ports_of(fabric.node_of(entry))) {
            const auto found = counters_.find(&each);
            if (found != counters_.end()) add(info<R>, sum.bytes(), found->second.bytes());
        }
        answer_with(reply, request, sum.set(&R::port_select, number));
    }

    /// Adds each wide counter to its namesake in `sum`, which stops at its largest value.
    static void add(const RecordInfo& layout, MutableByteSpan sum, ByteSpan wide) {
        for (const FieldInfo& from : info<Wide>.fields) {
            for (const FieldInfo& to : layout.fields) {
                if (from.width != 64 || from.name != to.name) continue;
                const u64 held = to.read(sum);
                if (!to.write(sum, held + std::min(from.read(wide), all_ones(to.width) - held)))
                    std::abort();
            }
        }
    }

    std::unordered_map<const NodePort*, Value<Wide>> counters_;
};

}  // namespace ibwire::fake
