// Which nodes are alive, which links are up, and how they run.
#pragma once

#include <ibwire/fabric/topology.hpp>

namespace ibwire::fake::detail {

/// A link is up while nothing stops either of its ends. The reasons are kept apart, so that undoing
/// one leaves the others.
class Cabling {
public:
    enum Stop : u8 {
        cut = 1,        ///< A test took the link down.
        dead = 2,       ///< A test took the node down.
        disabled = 4,   ///< A manager did.
        untrained = 8,  ///< Its ends enable no common width or speed, or are still agreeing.
    };

    explicit Cabling(const Topology& topology)
        : topology_{&topology}, stops_(topology.ports().size()), down_(stops_.size()) {}

    const Topology& topology() const { return *topology_; }

    /// For a switch's port 0, whether the switch is dead.
    bool is_down(const NodePort& port) const { return down_[topology_->index_of(port)]; }
    bool has(const NodePort& port, Stop stop) const {
        return (stops_[topology_->index_of(port)] & stop) != 0;
    }

    /// The other end of the link, if there is one and it is up.
    const NodePort* across(const NodePort& port) const {
        return is_down(port) ? nullptr : topology_->peer_of(port);
    }

    /// As it runs now.
    const Link& link(const NodePort& port) const {
        return links_.empty() ? port.link : links_[topology_->index_of(port)];
    }

    void set_link(const NodePort& port, Link link) {
        if (link == this->link(port)) return;
        while (links_.size() < stops_.size())
            links_.push_back(topology_->ports()[links_.size()].link);
        links_[topology_->index_of(port)] = links_[port.peer] = link;
    }

    /// Returns whether the port, and so its peer, went down or came up.
    bool set(const NodePort& port, Stop stop, bool holds) {
        const Index own = topology_->index_of(port);
        const Index other = port.peer != nowhere ? port.peer : own;
        const bool is_of_the_cable = stop == cut || stop == untrained;
        for (const Index end : {own, is_of_the_cable ? other : own}) {
            stops_[end] = static_cast<u8>(holds ? stops_[end] | stop : stops_[end] & ~stop);
        }
        const bool down = (stops_[own] | stops_[other]) != 0;
        if (down_[own] == down) return false;
        down_[own] = down;
        down_[other] = down;
        return true;
    }

private:
    const Topology* topology_;
    std::vector<u8> stops_;
    std::vector<bool> down_;
    std::vector<Link> links_;  ///< For each port. Empty while all run as the topology says.
};

}  // namespace ibwire::fake::detail
