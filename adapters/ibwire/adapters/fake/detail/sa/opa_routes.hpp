// Omni-Path's records of the switches of a topology, and of the routes through them.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_ports.hpp>
#include <ibwire/adapters/fake/detail/sa/paths.hpp>

namespace ibwire::fake::detail::omni_path {

template <class R = opa::SwitchInfoRecord, class S = opa::SwitchInfo>
void switch_info_records(Inquiry& inquiry) {
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        const Node& node = inquiry.fabric.node_of(port);
        if (!node.is_switch()) return;
        const Value<SwitchInfo> same = subnet_of(inquiry).nodes().read<SwitchInfo>(port);
        Value<R> record = Value<R>{}.set(&R::lid, opa::Lid{port.lid});
        const auto info = record.get(&R::switch_info);
        info.set(&S::linear_fdb_cap, same.get(&SwitchInfo::linear_fdb_cap));
        info.set(&S::multicast_fdb_cap, same.get(&SwitchInfo::multicast_fdb_cap));
        info.set(&S::linear_fdb_top, opa::Lid{same.get(&SwitchInfo::linear_fdb_top)});
        info.copy(&S::life_time_value, same, &SwitchInfo::life_time_value);
        info.copy(&S::partition_enforcement_cap, same, &SwitchInfo::partition_enforcement_cap);
        info.copy(&S::enhanced_port0, same, &SwitchInfo::enhanced_port0);
        inquiry.offer(record);
    });
}

template <class R = opa::LinearForwardingTableRecord>
void forwarding_records(Inquiry& inquiry) {
    const auto only = inquiry.selected(&R::block_num);
    const unsigned top = inquiry.fabric.highest_lid().value() / lids_per_block;
    if (only > top) return;
    const auto first = static_cast<u16>(only.value_or(0));
    const auto last = static_cast<u16>(only.value_or(top));
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        if (port.number != 0) return;
        for (u16 block = first; block <= last; ++block) {
            inquiry.offer(Value<R>{}
                              .set(&R::lid, opa::Lid{port.lid})
                              .set(&R::block_num, block)
                              .set(&R::port_block, subnet_of(inquiry)
                                                       .nodes()
                                                       .read<LinearForwardingTable>(port, block)
                                                       .bytes()));
        }
    });
}

/// As in the real SA, a host has only its port's GUID, and a switch only its two port numbers.
template <class R = opa::TraceRecord>
Value<R> trace_record(const Fabric& fabric, const NodePort& port, Hop hop) {
    const Node& node = fabric.node_of(port);
    const auto number = [](const NodePort* each) { return each != nullptr ? each->number : u8{0}; };
    return Value<R>{}
        .set(&R::id_generation, 0xFF)
        .set(&R::node_type, node.type)
        .set(&R::node_id, node.guid.value())
        .set(&R::chassis_id, node.system_image_guid.value())
        .set(&R::entry_port_id, node.is_switch() ? 0 : port.guid.value())
        .set(&R::exit_port_id, 0)
        .set(&R::entry_port, number(node.is_switch() ? hop.entry : nullptr))
        .set(&R::exit_port, number(node.is_switch() ? hop.exit : nullptr));
}

template <class P = PathRecord>
void trace_records(Inquiry& inquiry) {
    if (inquiry.mad.method() != Method::get_trace_table)
        return inquiry.refuse(Status::unsupported_attribute);
    for (const u64 end : {masks(&P::sgid, &P::slid), masks(&P::dgid, &P::dlid)}) {
        if ((inquiry.component_mask() & end) == 0)
            return inquiry.refuse(sa_status::insufficient_components);
    }
    for_each_path(inquiry, [&](const NodePort& from, const NodePort& to, const auto& /*path*/) {
        if (inquiry.count() != 0) return;  // Every pair of their LIDs has the same route.
        for (const Hop hop : subnet_of(inquiry).routes().hops(from, to)) {
            const NodePort& port = hop.entry != nullptr ? *hop.entry : from;
            inquiry.put(trace_record(inquiry.fabric, port, hop).bytes());
        }
    });
}

/// The real fabric manager charges 1200 for a link, divided by its Gb/s.
inline std::optional<u16> cost_between(Routes& routes, const NodePort& from, const NodePort& to) {
    const std::vector<Hop> hops = routes.hops(from, to);
    if (hops.empty()) return std::nullopt;
    u64 cost = 0;
    for (const Hop hop : hops)
        cost += hop.exit != nullptr ? 1200 / (25 * lanes_of(hop.exit->link)) : 0;
    return static_cast<u16>(std::min(cost, all_ones(16)));
}

/// Unless the request names a source, each switch lists only those with lower LIDs.
template <class R = opa::SwitchCostRecord>
void switch_cost_records(Inquiry& inquiry) {
    std::vector<const NodePort*> switches;
    for (const NodePort& port : inquiry.fabric.ports()) {
        if (port.number == 0 && subnet_of(inquiry).in_service(port)) switches.push_back(&port);
    }
    std::sort(switches.begin(), switches.end(), [](auto* a, auto* b) { return a->lid < b->lid; });

    inquiry.for_each_end_port(&R::slid, [&](const NodePort& from) {
        if (from.number != 0) return;
        const Value<R> empty = Value<R>{}.set(&R::slid, opa::Lid{from.lid});
        Value<R> record = empty;
        std::size_t used = 0;
        for (const NodePort* to : switches) {
            if (to == &from && !inquiry.selects(&R::slid)) break;
            const auto cost = cost_between(subnet_of(inquiry).routes(), from, *to);
            if (!cost) continue;
            if (used == record.get(&R::cost).size()) {
                inquiry.offer(std::exchange(record, empty));
                used = 0;
            }
            const auto slot = record.get(&R::cost)[used++];
            slot.set(&opa::SwitchCost::dlid, opa::Lid{to->lid});
            slot.set(&opa::SwitchCost::value, *cost);
        }
        inquiry.offer(record);
    });
}

}  // namespace ibwire::fake::detail::omni_path
