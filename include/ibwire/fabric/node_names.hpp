// The node name map of infiniband-diags and OpenSM.
#pragma once

#include <ibwire/fabric/topology.hpp>

#include <unordered_map>

namespace ibwire {

/// Names for nodes whose own descriptions say little, as those of unmanaged switches do.
class NodeNames {
public:
    /// Reads lines such as `0x0002c903007b78b0 "leaf 7"`. `#` starts a comment, the quotes may be
    /// left out, and the first name for a GUID stands. An error names its line.
    static Result<NodeNames> parse(std::string_view text);

    /// The name for a node GUID, or null. It is text from a file, so escape it.
    const std::string* find(Guid node) const IBWIRE_LIFETIMEBOUND;

    /// Every node GUID, with its name.
    const std::unordered_map<Guid, std::string>& all() const IBWIRE_LIFETIMEBOUND { return names_; }

    /// Renames those nodes of `topology` that have a name here.
    void apply(Topology& topology) const;

private:
    std::unordered_map<Guid, std::string> names_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/node_names.ipp>
#endif
