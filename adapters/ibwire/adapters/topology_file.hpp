// Reading a topology, or names for its nodes, from a file.
#pragma once

#include <ibwire/fabric/node_names.hpp>
#include <ibwire/fabric/parse.hpp>

namespace ibwire {

/// Reads a file as `topology_from_text` reads text. The path "-" is standard input. An error's
/// message has the path.
IBWIRE_INLINE Result<Topology> load_topology(const std::string& path);

/// Reads a node name map in the same way: see `NodeNames::parse`.
IBWIRE_INLINE Result<NodeNames> load_node_names(const std::string& path);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/detail/topology_file.ipp>
#endif
