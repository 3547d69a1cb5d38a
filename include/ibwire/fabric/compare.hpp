// How a fabric differs from what it was, and from what it could be.
#pragma once

#include <ibwire/fabric/topology.hpp>

namespace ibwire {

/// The best at which the port's cable could run, if both ends enable more than it has. Topology
/// files do not say what is enabled, so only a discovered topology has such cables.
IBWIRE_INLINE std::optional<Link> could_be(const Topology& topology, const NodePort& port);

/// One difference between two topologies. It points into both.
struct TopologyChange {
    enum class Kind : u8 {
        node_came,
        node_went,
        cable_came,
        cable_went,
        cable_moved,
        cable_slowed
    };

    Kind kind;
    /// In the older topology: the first port of the node, or an end of the cable. Null for what
    /// came. For a cable that moved, it is the end that stayed.
    const NodePort* before = nullptr;
    /// The same in the newer topology. Null for what went.
    const NodePort* after = nullptr;
};

/// The changes in the order of their kinds. Nodes are known by their GUIDs, so a new name or LID is
/// no change. A host that moved shows as its cable.
IBWIRE_INLINE std::vector<TopologyChange> changes(const Topology& before IBWIRE_LIFETIMEBOUND,
                                                  const Topology& after IBWIRE_LIFETIMEBOUND);

/// The part of `topology` that a discovery from its end port `start` would find with `max_hops`,
/// so that the two can be compared.
IBWIRE_INLINE Result<Topology> neighbourhood(const Topology& topology, const NodePort& start,
                                             unsigned max_hops);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/compare.ipp>
#endif
