// Names for a capture's LIDs, GUIDs and routes, from a topology or a node name map.
#pragma once

#include <ibwire/capture/node_directory.hpp>
#include <ibwire/fabric/node_names.hpp>

namespace ibwire {

/// The nodes of a topology. One that has no description goes by its GUID.
class FabricDirectory final : public NodeDirectory {
public:
    /// A name in `map` stands for the node's description. Without a topology only the GUIDs in
    /// `map` have names.
    explicit FabricDirectory(std::optional<Topology> topology, const NodeNames& map = {});

    const NamedNode* at(AnyLid lid) const override;
    const NamedNode* at(Guid guid) const override;
    const NamedNode* follow(AnyLid start, ByteSpan ports) const override;

    /// The nodes that `typed` means: a GUID, a whole name, or the first word of several, as a host
    /// with several adapters has. Letter case does not matter. The error suggests a name.
    Result<std::vector<Guid>> find(std::string_view typed) const;

    /// Routes count from the topology's home, but a capture may have been made at another port.
    /// Give this its messages, before any look-up, until it returns true: a node has then said
    /// where routes start. If one contradicts the topology first, routes have no names till then.
    bool learn_start(const Message& message);

    /// Whether directed routes can be followed.
    bool knows_routes() const { return start_ != nowhere; }

private:
    const NamedNode* node_of(const NodePort* port) const {
        return port != nullptr ? &nodes_[port->node] : nullptr;
    }

    std::optional<Topology> topology_;
    std::vector<NamedNode> nodes_;  // The topology's, and then those that only the map has.
    detail::GuidIndex by_node_guid_;
    Index start_ = nowhere;  // In the topology's ports.
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/directory.ipp>
#endif
