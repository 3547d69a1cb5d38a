// Omni-Path's records of the switches' forwarding tables, and of what the ways between them cost.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_paths.hpp>
#include <ibwire/adapters/fake/detail/sa/opa_tables.hpp>

namespace ibwire::fake::detail::omni_path {

/// Calls `visit(port0, switch_info)` for each switch that the request may mean.
void for_each_switch(Inquiry& inquiry, auto key, auto&& visit) {
    inquiry.for_each_end_port(key, [&](const NodePort& port) {
        if (port.number != 0) return;
        const Value<opa::SwitchInfo> info = state_of(inquiry).read<opa::SwitchInfo>(port);
        visit(port, info);
    });
}

template <Record R, Record Table>
void offer_blocks(Inquiry& inquiry, const NodePort& port0, u32 blocks, bool has_positions = false) {
    const auto only = inquiry.selected(&R::block_num);
    for (u32 block = only.value_or(0); block < blocks && block <= only.value_or(block); ++block) {
        Value<R> record =
            record_of<R, Table>(inquiry, port0, has_positions ? block_at(block, 0) : block);
        set_checked(record, &R::block_num, block);
        inquiry.offer(record);
    }
}

inline u32 lid_blocks(View<opa::SwitchInfo> info) {
    return info.get(&opa::SwitchInfo::linear_fdb_top).value() / lids_per_block + 1;
}

template <class R = opa::LinearForwardingTableRecord>
void forwarding_records(Inquiry& inquiry) {
    for_each_switch(inquiry, &R::lid, [&](const NodePort& port0, View<opa::SwitchInfo> info) {
        offer_blocks<R, opa::LinearForwardingTable>(inquiry, port0, lid_blocks(info));
    });
}

/// The blocks up to that of the highest group.
template <class R = opa::MulticastForwardingTableRecord>
void multicast_forwarding_records(Inquiry& inquiry) {
    u32 blocks = 0;
    for (const auto& [mgid, group] : registered(inquiry).groups.all()) {
        const u32 slot =
            group.record.get(&MCMemberRecord::mlid).value() - Lid::first_multicast.value() + 0U;
        blocks = std::max(blocks, slot / masks_per_block + 1);
    }
    for_each_switch(inquiry, &R::lid, [&](const NodePort& port0, auto& /*info*/) {
        const u32 positions = inquiry.fabric.node_of(port0).port_count / 64U + 1;
        for (u32 i = 0; i < blocks * positions; ++i) {
            Value<R> record = record_of<R, opa::MulticastForwardingTable>(
                inquiry, port0, block_at(i / positions, i % positions));
            set_checked(record, &R::block_num, i / positions);
            set_checked(record, &R::position, i % positions);
            inquiry.offer(record);
        }
    });
}

/// Only a switch that routes adaptively has port groups. A block must be one that it has.
template <Record R, Record Table>
void port_group_records(Inquiry& inquiry) {
    using S = opa::SwitchInfo;
    constexpr bool has_masks = std::same_as<Table, opa::PortGroupTable>;
    const auto only = inquiry.selected(&R::block_num);
    if (only && !inquiry.selects(&R::lid)) return inquiry.refuse(sa_status::invalid_request);
    if constexpr (has_masks) {
        if (inquiry.selected(&R::position) > 0) return inquiry.refuse(sa_status::invalid_request);
    }
    for_each_switch(inquiry, &R::lid, [&](const NodePort& port0, View<S> info) {
        const u32 groups = info.get(&S::port_group_top);
        if (!info.get(&S::adaptive_routing_enable) || (has_masks && groups == 0)) return;
        const u32 blocks = has_masks ? (groups - 1) / masks_per_block + 1
                                     : std::min(lid_blocks(info), port_group_lids / lids_per_block);
        if (only >= blocks) return inquiry.refuse(sa_status::invalid_request);
        offer_blocks<R, Table>(inquiry, port0, blocks, has_masks);
    });
}

/// opa-fm charges 1200 for a link, divided by its Gb/s.
constexpr unsigned cost_of(const Link& link) { return (is_fast(link) ? 48 : 96) / lanes_of(link); }

inline constexpr u32 no_way = ~u32{0};

/// For each node that is a switch, the cost of the cheapest way there. That need not be the route.
inline std::vector<u32> costs_from(const Subnet& subnet, const NodePort& port0) {
    const Fabric& fabric = subnet.fabric();
    std::vector<u32> costs(fabric.nodes().size(), no_way);
    costs[port0.node] = 0;
    for (std::set<std::pair<u32, Index>> open{{0, port0.node}}; !open.empty();) {
        const auto [so_far, node] = open.extract(open.begin()).value();
        if (so_far > costs[node]) continue;
        for (const NodePort& port : fabric.ports_of(fabric.nodes()[node])) {
            const NodePort* peer = subnet.cabling().across(port);
            if (peer == nullptr || peer->is_end_port()) continue;
            const u32 cost = so_far + cost_of(subnet.cabling().link(port));
            if (cost < costs[peer->node]) open.emplace(costs[peer->node] = cost, peer->node);
        }
    }
    return costs;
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
        const std::vector<u32> costs = costs_from(subnet_of(inquiry), from);
        for (const NodePort* to : switches) {
            if (to == &from && !inquiry.selects(&R::slid)) break;
            const u64 cost = costs[to->node];
            if (cost == no_way) continue;
            if (used == record.get(&R::cost).size()) {
                inquiry.offer(std::exchange(record, empty));
                used = 0;
            }
            const auto slot = record.get(&R::cost)[used++];
            slot.set(&opa::SwitchCost::dlid, opa::Lid{to->lid});
            slot.set(&opa::SwitchCost::value, static_cast<u16>(std::min(cost, all_ones(16))));
        }
        inquiry.offer(record);
    });
}

}  // namespace ibwire::fake::detail::omni_path
