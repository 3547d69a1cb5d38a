// Reading a topology from text.
#pragma once

#include <ibwire/fabric/topology.hpp>

namespace ibwire {

/// Reads the output of `ibnetdiscover`, with or without `-p`, or the short form that ibsim takes.
/// An error names its line, and has that line's first byte for its offset.
IBWIRE_INLINE Result<Topology> topology_from_text(std::string_view text);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/parse.ipp>
#endif
