#pragma once

#include <ibwire/fabric/directory.hpp>
#include <ibwire/fields/spelling.hpp>

#include <algorithm>

namespace ibwire {

IBWIRE_INLINE FabricDirectory::FabricDirectory(std::optional<Topology> topology,
                                               const NodeNames& map)
    : topology_{std::move(topology)} {
    const auto add = [this](Guid guid, const std::string& name) {
        if (!by_node_guid_.insert(guid, static_cast<Index>(nodes_.size()))) return;
        nodes_.push_back({guid, name.empty() ? to_string(guid) : name});
    };
    if (topology_) {
        map.apply(*topology_);
        for (const Node& node : topology_->nodes()) add(node.guid, node.name);
        start_ = topology_->index_of(topology_->home());
    }
    for (const auto& [guid, name] : map.all()) add(guid, name);
}

IBWIRE_INLINE const NamedNode* FabricDirectory::at(AnyLid lid) const {
    return topology_ && lid.is_unicast() ? node_of(topology_->port(lid)) : nullptr;
}

IBWIRE_INLINE const NamedNode* FabricDirectory::at(Guid guid) const {
    if (guid == Guid{}) return nullptr;
    if (const NamedNode* by_port = topology_ ? node_of(topology_->port(guid)) : nullptr)
        return by_port;
    const Index found = by_node_guid_.find(guid);
    return found != nowhere ? &nodes_[found] : nullptr;
}

IBWIRE_INLINE const NamedNode* FabricDirectory::follow(AnyLid start, ByteSpan ports) const {
    if (!topology_) return nullptr;
    const NodePort* here = !start.is_permissive() ? topology_->port(start)
                           : knows_routes()       ? &topology_->ports()[start_]
                                                  : nullptr;
    for (std::size_t hop = 0; hop < ports.size() && here != nullptr; ++hop) {
        const Node& node = topology_->node_of(*here);
        const bool forwards = hop == 0 || node.is_switch();
        const NodePort* const exit = topology_->port(node, static_cast<u8>(ports[hop]));
        here = forwards && exit != nullptr ? topology_->peer_of(*exit) : nullptr;
    }
    return node_of(here);
}

IBWIRE_INLINE Result<std::vector<Guid>> FabricDirectory::find(std::string_view typed) const {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    const auto is_typed = [&](std::string_view name) {
        return std::ranges::equal(name, typed, {}, lower, lower);
    };
    std::vector<Guid> whole, begun;
    for (const NamedNode& node : nodes_) {
        if (is_typed(node.name)) whole.push_back(node.guid);
        else if (is_typed(split(node.name, " ").front())) begun.push_back(node.guid);
    }
    if (!whole.empty() || !begun.empty()) return whole.empty() ? begun : whole;
    if (const NamedNode* node = at(Guid::parse(typed).value_or(Guid{})))
        return std::vector{node->guid};
    std::vector<std::string> names;
    names.reserve(nodes_.size());
    for (const NamedNode& node : nodes_) names.push_back(node.name.substr(0, 100));
    const std::string* const near = nearest_name(typed, names);
    return Error::malformed("no node is called " + in_quotes(typed) +
                            (near != nullptr ? ": did you mean " + in_quotes(*near) + "?" : ""));
}

IBWIRE_INLINE bool FabricDirectory::learn_start(const Message& message) {
    const auto mad = Mad::over(message.bytes);
    const auto route = mad ? captured_way_of(*mad) : std::nullopt;
    if (!topology_ || !route || !mad->is_response() || !mad->carries(NodeInfo::attribute))
        return false;
    const Result<View<NodeInfo>> said = mad->record<NodeInfo>();
    if (!said || !route->dr_slid.is_permissive() || route->is_cut()) return false;
    const NodePort* const port = topology_->port(said->get(&NodeInfo::port_guid));
    if (route->hops == 0) {
        start_ = port != nullptr ? topology_->index_of(*port) : nowhere;
        return true;
    }
    if (port != nullptr && ends_of(message).source != node_of(port)) start_ = nowhere;
    return false;
}

}  // namespace ibwire
