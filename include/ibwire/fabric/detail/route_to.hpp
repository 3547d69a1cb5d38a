// A directed route to a LID. SMPs that go part of their way by LID would spare it, but ibsim drops
// them, and no host passes one on.
#pragma once

#include <ibwire/client/calls/smp.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/fabric/records.hpp>

namespace ibwire::detail {

/// Follows the forwarding tables from the local port.
template <class Records>
Result<Route> route_to(Client& client, const Port& own, AnyLid goal) {
    using NodeInfo = typename Records::NodeInfo;
    using Table = typename Records::LinearForwardingTable;
    constexpr unsigned per_block = Table::wire_size;
    Route route;
    if (goal.base(own.lmc) == own.lid) return route;
    while (true) {
        const Result<Value<NodeInfo>> node = client.call(smp::get<NodeInfo>(route));
        if (!node) return node.error();
        u8 exit = node->get(&NodeInfo::local_port_num);
        if (node->get(&NodeInfo::node_type) == NodeType::switch_) {
            const auto table =
                client.call(smp::get<Table>(route, {.block = goal.value() / per_block}));
            if (!table) return table.error();
            exit = table->get(&Table::port_block)[goal.value() % per_block];
        } else if (route.hops() != 0) {
            return route;
        }
        if (exit == 0) return route;
        const std::optional<Route> longer = route.then(exit);
        if (exit == Table::no_port || !longer) {
            return Error::transport("the forwarding tables do not lead to LID " + to_string(goal),
                                    std::errc::host_unreachable);
        }
        route = *longer;
    }
}

}  // namespace ibwire::detail
