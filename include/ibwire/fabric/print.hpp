// A topology as text, as JSON and as a drawing. A node's name stays text in all of them.
#pragma once

#include <ibwire/fabric/compare.hpp>
#include <ibwire/fabric/discovery.hpp>
#include <ibwire/print/output.hpp>

namespace ibwire {

/// Prints what `ibnetdiscover` would, which ibsim and `topology_from_text` read. What cannot be
/// shown of a name becomes spaces, as it does there.
IBWIRE_INLINE void print_topology(Output& out, const Topology& topology);

/// Prints one JSON object with `home`, `nodes`, `cables` and `unreached`.
IBWIRE_INLINE void print_topology_json(Output& out, const Topology& topology,
                                       std::span<const Unreached> unreached = {});

/// Prints a graph for Graphviz's `dot`. Hosts that are cabled alike share a box, and parallel
/// cables a line. A cable that `could_be` faster is red.
IBWIRE_INLINE void print_topology_dot(Output& out, const Topology& topology);

/// Prints a line for each of the `changes` from `before` to `after`.
IBWIRE_INLINE void print_changes(Output& out, const Topology& before, const Topology& after);

/// The same, with each line a JSON object.
IBWIRE_INLINE void print_changes_json(Output& out, const Topology& before, const Topology& after);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/print.ipp>
#endif
