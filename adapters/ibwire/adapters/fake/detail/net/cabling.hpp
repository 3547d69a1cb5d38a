// Which switches are alive, and which links are up.
#pragma once

#include <ibwire/fabric/topology.hpp>

namespace ibwire::fake::detail {

/// A link is up while nobody has cut it and no switch at its ends is dead. The two are kept apart,
/// so that undoing one leaves the other.
class Cabling {
public:
    explicit Cabling(const Topology& topology)
        : topology_{&topology}, failed_(topology.ports().size()), down_(failed_) {}

    const Topology& topology() const { return *topology_; }

    /// For a switch's port 0, whether the switch is dead.
    bool is_down(const NodePort& port) const { return down_[topology_->index_of(port)]; }

    /// The other end of the link, if there is one and it is up.
    const NodePort* across(const NodePort& port) const {
        return is_down(port) ? nullptr : topology_->peer_of(port);
    }

    /// Cuts or mends a link; for a switch's port 0, kills or revives the switch. Returns the ports
    /// that went down or came up.
    std::vector<const NodePort*> set_failed(const NodePort& port, bool failed) {
        failed_[topology_->index_of(port)] = failed;
        if (port.peer != nowhere) failed_[port.peer] = failed;

        std::vector<const NodePort*> changed;
        for (const NodePort& each : port.number == 0 ? topology_->ports_of(topology_->node_of(port))
                                                     : std::span{&port, 1}) {
            const NodePort* peer = topology_->peer_of(each);
            const bool down = has_failed(each) || (peer != nullptr && has_failed(*peer));
            for (const NodePort* end : {&each, peer}) {
                if (end == nullptr || is_down(*end) == down) continue;
                down_[topology_->index_of(*end)] = down;
                changed.push_back(end);
            }
        }
        return changed;
    }

private:
    bool has_failed(const NodePort& port) const {
        return failed_[topology_->index_of(port)] ||
               failed_[topology_->index_of(topology_->end_port_of(port))];
    }

    const Topology* topology_;
    std::vector<bool> failed_;
    std::vector<bool> down_;
};

}  // namespace ibwire::fake::detail
