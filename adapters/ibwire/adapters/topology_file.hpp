// Reading a topology from a file.
#pragma once

#include <ibwire/fabric/parse.hpp>

namespace ibwire {

/// Reads a file as `topology_from_text` reads text. The path "-" is standard input. An error's
/// message has the path.
IBWIRE_INLINE Result<Topology> load_topology(const std::string& path);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/detail/topology_file.ipp>
#endif
