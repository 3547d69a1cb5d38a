// What discovery finds, on a fabric or in a capture.
#pragma once

#include <ibwire/fabric/topology.hpp>

namespace ibwire {

/// A place where the fabric goes on, but discovery could not.
struct Unreached {
    Guid node;    ///< The last node that is known there.
    u8 port = 0;  ///< Its port towards what is missing. Zero if the node itself was not read whole.
    Error cause;

    /// The place, by the names in the topology that was discovered with it, and the cause.
    std::string message(const Topology& topology) const {
        const Node& owner = *topology.node(node);
        return (port == 0 ? Topology::label(owner) + " was not read whole"
                          : "beyond " + topology.label(*topology.port(owner, port))) +
               ": " + cause.message;
    }
};

/// All that was found, and what was not.
struct Discovery {
    /// Nearest nodes first, so that every method lists one fabric alike.
    Topology topology;
    /// Empty if the topology is whole.
    std::vector<Unreached> unreached;
};

}  // namespace ibwire
