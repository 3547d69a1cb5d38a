#pragma once

#include <ibwire/core/detail/join.hpp>
#include <ibwire/core/escape.hpp>
#include <ibwire/fabric/topology.hpp>

#include <algorithm>

namespace ibwire {

IBWIRE_INLINE Topology::Topology() = default;
IBWIRE_INLINE Topology::Topology(const Topology& other) = default;
IBWIRE_INLINE Topology::Topology(Topology&& other) noexcept = default;
IBWIRE_INLINE Topology& Topology::operator=(const Topology& other) = default;
IBWIRE_INLINE Topology& Topology::operator=(Topology&& other) noexcept = default;
IBWIRE_INLINE Topology::~Topology() = default;

IBWIRE_INLINE std::vector<const NodePort*> Topology::cables() const {
    std::vector<const NodePort*> ends;
    for (const NodePort& each : ports_) {
        if (each.peer != nowhere && each.peer > index_of(each)) ends.push_back(&each);
    }
    return ends;
}

IBWIRE_INLINE Result<const NodePort*> Topology::find(const Where& where) const {
    Result<const NodePort*> found = find_end_port(where);
    if (!found || !where.number) return found;
    const Node& owner = node_of(**found);
    if (const NodePort* numbered = port(owner, *where.number)) return numbered;
    return Error::malformed(detail::join(label(owner), " has no port ", *where.number));
}

IBWIRE_INLINE const NodePort* Topology::port(const Route& route) const {
    const NodePort* here = &home();
    bool has_left = false;
    for (const u8 number : route.ports()) {
        // Only a switch forwards, and a host sends only through the port that it was given.
        const NodePort* exit = port(node_of(*here), number);
        if (exit == nullptr || (!node_of(*here).is_switch() && (has_left || exit != here)))
            return nullptr;
        here = peer_of(*exit);
        if (here == nullptr) return nullptr;
        has_left = true;
    }
    return here;
}

IBWIRE_INLINE std::string Topology::label(const Node& node) {
    return node.name.empty() ? detail::join("node ", to_string(node.guid)) : in_quotes(node.name);
}

IBWIRE_INLINE std::string Topology::label(const NodePort& port) const {
    return detail::join("port ", port.number, " of ", label(node_of(port)));
}

IBWIRE_INLINE void Topology::warn(std::string message) {
    if (warnings_.size() > max_warnings) return;
    if (warnings_.size() == max_warnings) message = "more warnings follow";
    warnings_.push_back(std::move(message));
}

IBWIRE_INLINE bool Topology::index_guids() {
    by_node_guid_ = by_port_guid_ = {};
    for (const NodePort& each : ports_) {
        const Node& node = node_of(each);
        if (index_of(each) == node.first_port && !by_node_guid_.insert(node.guid, each.node))
            return false;
        if (each.is_end_port() && !by_port_guid_.insert(each.guid, index_of(each))) return false;
    }
    return true;
}

IBWIRE_INLINE void Topology::index_lids() {
    by_lid_.assign(1, nowhere);
    by_long_lid_.clear();
    for (const NodePort& each : ports_) {
        if (each.long_lid != 0) by_long_lid_.push_back(index_of(each));
        const unsigned end = each.lid.value() + each.lid_count();
        if (each.lid == Lid{} || end > Lid::first_multicast.value()) continue;
        while (by_lid_.size() < end) by_lid_.push_back(nowhere);
        for (unsigned lid = each.lid.value(); lid < end; ++lid) {
            if (by_lid_[lid] == nowhere) by_lid_[lid] = index_of(each);
        }
    }
    // Downwards, and of several that claim one LID the first stays first.
    std::ranges::sort(by_long_lid_, std::greater{},
                      [this](Index index) { return std::pair{ports_[index].long_lid, ~index}; });
}

IBWIRE_INLINE const NodePort* Topology::port_with_long_lid(u32 lid) const {
    const auto found = std::ranges::partition_point(
        by_long_lid_, [&](Index index) { return ports_[index].long_lid > lid; });
    if (found == by_long_lid_.end()) return nullptr;
    const NodePort& below = ports_[*found];
    return lid - below.long_lid < below.lid_count() ? &below : nullptr;
}

IBWIRE_INLINE const NodePort* Topology::first_end_port(const Node& node) const {
    const NodePort* first = &ports_[node.first_port];
    while (!first->is_end_port()) ++first;
    return first;
}

IBWIRE_INLINE Result<const NodePort*> Topology::find_end_port(const Where& where) const {
    if (where.lid != Lid{}) {
        if (const NodePort* found = port(where.lid)) return found;
        return Error::malformed(detail::join("no port has LID ", where.lid.value()));
    }
    if (where.guid != Guid{}) {
        if (const NodePort* found = port(where.guid)) return found;
        if (const Node* found = node(where.guid)) return first_end_port(*found);
        return Error::malformed(detail::join("no port or node has GUID ", to_string(where.guid)));
    }
    return find_named(where.name);
}

IBWIRE_INLINE Result<const NodePort*> Topology::find_named(const std::string& name) const {
    std::vector<const Node*> whole;
    std::vector<const Node*> by_first_word;
    for (const Node& each : nodes_) {
        if (!each.name.starts_with(name)) continue;
        const std::size_t next = each.name.find_first_not_of(' ', name.size());
        if (next == std::string::npos) whole.push_back(&each);
        else if (next > name.size()) by_first_word.push_back(&each);
    }
    const auto& named = whole.empty() ? by_first_word : whole;
    if (named.size() == 1) return first_end_port(*named[0]);
    if (named.size() > 1) {
        return Error::malformed(detail::join(named.size(), " nodes are called ", in_quotes(name),
                                             "; one is ", in_quotes(named[0]->name), ", GUID ",
                                             to_string(named[0]->guid)));
    }
    const Guid guid = Guid::parse(name).value_or(Guid{});
    if (guid != Guid{}) return find_end_port(guid);
    return Error::malformed(detail::join("no node is called ", in_quotes(name)));
}

}  // namespace ibwire
