// A directed route to a port of a topology, for a fabric that has no LIDs.
#pragma once

#include <ibwire/fabric/topology.hpp>

namespace ibwire {

/// A shortest route from the topology's home that ends at `end_port`, or anywhere on its switch.
/// Nothing if there is none that an SMP can take.
inline std::optional<Route> route_to(const Topology& topology, const NodePort& end_port) {
    struct Reached {
        const NodePort* end_port;
        Route route;
    };
    std::vector<Reached> queue{{&topology.home(), Route{}}};
    std::vector<bool> seen(topology.ports().size());
    seen[topology.index_of(topology.home())] = true;
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const Reached here = queue[next];
        if (here.end_port == &end_port) return here.route;
        const Node& node = topology.node_of(*here.end_port);
        // Only a switch forwards, and a host sends only through the port that it was given.
        if (!node.is_switch() && next != 0) continue;
        for (const NodePort& exit :
             node.is_switch() ? topology.ports_of(node) : std::span{here.end_port, 1}) {
            const NodePort* const peer = topology.peer_of(exit);
            const std::optional<Route> longer = here.route.then(exit.number);
            if (peer == nullptr || !longer) continue;
            const NodePort& beyond = topology.end_port_of(*peer);
            if (!seen[topology.index_of(beyond)]) queue.push_back({&beyond, *longer});
            seen[topology.index_of(beyond)] = true;
        }
    }
    return std::nullopt;
}

}  // namespace ibwire
