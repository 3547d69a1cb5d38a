#pragma once

#include <ibwire/fabric/builder.hpp>
#include <ibwire/fabric/compare.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace ibwire {
namespace detail {

/// FDR10 and QDR have one nominal rate, but QDR spends more of it on encoding.
inline bool is_slower(const Link& link, const Link& than) {
    const double own = gbps(link.width, link.speed);
    const double other = gbps(than.width, than.speed);
    return own != 0 && (own < other || (link.width == than.width && link.speed < than.speed));
}

/// Finds the nodes and ports of one topology in another. Port GUIDs count first, since the `-p`
/// form of a file has no node GUIDs.
class Counterparts {
public:
    Counterparts(const Topology& own, const Topology& other) : own_{own}, other_{other} {}

    const Node* node(const Node& node) const {
        for (const NodePort& each : own_.ports_of(node)) {
            const NodePort* same = each.is_end_port() ? other_.port(each.guid) : nullptr;
            if (same != nullptr) return &other_.node_of(*same);
            if (node.is_switch()) break;
        }
        return other_.node(node.guid);
    }

    const NodePort* port(const NodePort& port) const {
        const Node* owner = node(own_.node_of(port));
        return owner != nullptr ? other_.port(*owner, port.number) : nullptr;
    }

    /// The port's counterpart, if the same cable is there.
    const NodePort* cable(const NodePort& end) const {
        const NodePort* same = port(end);
        const NodePort* peer = same != nullptr ? other_.peer_of(*same) : nullptr;
        return peer != nullptr && peer == port(*own_.peer_of(end)) ? same : nullptr;
    }

private:
    const Topology& own_;
    const Topology& other_;
};

class Comparison {
    using Kind = TopologyChange::Kind;

public:
    Comparison(const Topology& before, const Topology& after)
        : before_{before}, after_{after}, accounted_(after.ports().size()) {}

    std::vector<TopologyChange> list() && {
        for (const Node& node : after_.nodes()) {
            if (back_.node(node) == nullptr)
                add(Kind::node_came, nullptr, after_.ports_of(node).data());
        }
        for (const Node& node : before_.nodes()) {
            if (forth_.node(node) == nullptr)
                add(Kind::node_went, before_.ports_of(node).data(), nullptr);
        }
        for (const NodePort* end : before_.cables()) trace(host_first(before_, *end));
        for (const NodePort* end : after_.cables()) {
            if (!accounted_[after_.index_of(*end)])
                add(Kind::cable_came, nullptr, &host_first(after_, *end));
        }
        std::vector<TopologyChange> all;
        for (const auto& [kind, change] : changes_) all.push_back(change);
        return all;
    }

private:
    static const NodePort& host_first(const Topology& topology, const NodePort& end) {
        const NodePort& peer = *topology.peer_of(end);
        return !end.is_end_port() && peer.is_end_port() ? peer : end;
    }

    void add(Kind kind, const NodePort* before, const NodePort* after) {
        changes_.insert({kind, {kind, before, after}});
    }

    void trace(const NodePort& end) {
        if (const NodePort* same = forth_.cable(end)) return account(end, *same);
        for (const NodePort* stayed : {&end, before_.peer_of(end)}) {
            const NodePort* now = forth_.port(*stayed);
            if (now == nullptr || !has_moved(*stayed, *now)) continue;
            add(Kind::cable_moved, stayed, now);
            return account(*stayed, *now);
        }
        add(Kind::cable_went, &end, nullptr);
    }

    /// A host's cable moves with the host. A switch's port that leads to another host, or to a
    /// switch that came or went, has been given another use.
    bool has_moved(const NodePort& then, const NodePort& now) const {
        if (now.peer == nowhere || accounted_[now.peer]) return false;
        const NodePort& old_peer = *before_.peer_of(then);
        const NodePort& new_peer = *after_.peer_of(now);
        return then.is_end_port() ||
               forth_.node(before_.node_of(old_peer)) == &after_.node_of(new_peer) ||
               (!old_peer.is_end_port() && !new_peer.is_end_port() &&
                forth_.node(before_.node_of(old_peer)) != nullptr &&
                back_.node(after_.node_of(new_peer)) != nullptr);
    }

    void account(const NodePort& then, const NodePort& now) {
        accounted_[after_.index_of(now)] = accounted_[now.peer] = true;
        if (is_slower(now.link, then.link)) add(Kind::cable_slowed, &then, &now);
    }

    const Topology& before_;
    const Topology& after_;
    Counterparts forth_{before_, after_};
    Counterparts back_{after_, before_};
    std::vector<bool> accounted_;  ///< The newer topology's ports whose cable is an old one.
    std::multimap<Kind, TopologyChange> changes_;
};

/// Copies a topology outwards from one port. Only switches lead further.
class Neighbourhood {
public:
    explicit Neighbourhood(const Topology& whole)
        : whole_{whole}, copies_(whole.nodes().size(), nowhere), laid_(whole.ports().size()) {}

    Result<Topology> around(const NodePort& start, unsigned max_hops) && {
        builder_.set_home(copy(start));
        if (!whole_.node_of(start).is_switch()) edge_.push_back(&start);
        for (unsigned hops = 0; hops < max_hops && !edge_.empty(); ++hops) {
            for (const NodePort* port : std::exchange(edge_, {})) follow(*port);
        }
        return std::move(builder_).build();
    }

private:
    void follow(const NodePort& near) {
        const NodePort* far = whole_.peer_of(near);
        if (far == nullptr || laid_[whole_.index_of(near)]) return;
        laid_[whole_.index_of(*far)] = true;
        builder_.link(copy(near), copy(*far), near.link);
    }

    TopologyBuilder::Socket copy(const NodePort& port) {
        const Node& node = whole_.node_of(port);
        Index& index = copies_[port.node];
        if (index == nowhere) {
            index = builder_.add(node).node;
            for (const NodePort& each : whole_.ports_of(node)) {
                if (node.is_switch()) edge_.push_back(&each);
            }
        }
        const NodePort& end = whole_.end_port_of(port);
        builder_.identify({index, end.number}, {end.guid, end.whole_lid(), end.lmc});
        builder_.enable({index, port.number}, port.enabled);
        return {index, port.number};
    }

    const Topology& whole_;
    TopologyBuilder builder_;
    std::vector<Index> copies_;          ///< In the builder, for each node of the whole.
    std::vector<bool> laid_;             ///< The ports whose cable was laid from its other end.
    std::vector<const NodePort*> edge_;  ///< The ports by which the next hop leaves.
};

}  // namespace detail

IBWIRE_INLINE std::optional<Link> could_be(const Topology& topology, const NodePort& port) {
    const NodePort* peer = topology.peer_of(port);
    if (peer == nullptr) return std::nullopt;
    Link best = port.link;
    for (const LinkWidth width : link_widths) {
        const bool is_shared = (port.enabled.widths & peer->enabled.widths).has(width);
        if (is_shared && lanes(width) > lanes(best.width)) best.width = width;
    }
    const unsigned speeds = port.enabled.speeds & peer->enabled.speeds;
    best.speed = std::max(best.speed, static_cast<LinkSpeed>(std::bit_width(speeds >> 1)));
    return detail::is_slower(port.link, best) ? std::optional{best} : std::nullopt;
}

IBWIRE_INLINE std::vector<TopologyChange> changes(const Topology& before, const Topology& after) {
    return detail::Comparison{before, after}.list();
}

IBWIRE_INLINE Result<Topology> neighbourhood(const Topology& topology, const NodePort& start,
                                             unsigned max_hops) {
    return detail::Neighbourhood{topology}.around(start, max_hops);
}

}  // namespace ibwire
