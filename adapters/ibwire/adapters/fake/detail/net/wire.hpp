// Where a MAD arrives: by the switches' forwarding tables, or along a directed route.
#pragma once

#include <ibwire/adapters/fake/detail/sm/subnet.hpp>
#include <ibwire/mad/way.hpp>

namespace ibwire::fake::detail {

/// Each function gives the port by which the MAD enters its last node, or null if it is lost.
class Wire {
public:
    /// The ports by which a directed route entered its nodes, from 1 on.
    using ReturnPath = std::array<u8, 64>;

    /// The directed part of a route, which a reply retraces. Its ends are end ports.
    struct Trail {
        const NodePort* first = nullptr;
        const NodePort* last = nullptr;
        ReturnPath back{};
    };

    explicit Wire(Subnet& subnet)
        : subnet_{subnet}, nodes_{subnet.nodes()}, fabric_{subnet.fabric()} {}

    /// A directed route may start at a LID, and may go on to one.
    const NodePort* carry(const NodePort& sender, const Address& to, Mad mad, Trail& trail) {
        const bool smp = is_smp(mad.mgmt_class());
        if (to.qp != (smp ? 0U : 1U) || subnet_.cabling().has(sender, Cabling::dead))
            return nullptr;
        const auto route = way_of(mad);
        const bool starts_here =
            mad.mgmt_class() == MgmtClass::subn_directed && to.lid.is_permissive();
        const NodePort* at = starts_here ? &sender : by_lid(sender, to.lid, smp);
        if (at == nullptr || !route) return at;
        trail.first = &fabric_.end_port_of(*at);
        at = along(*at, *route, mad.is_response(), trail.back);
        if (at == nullptr) return nullptr;
        trail.last = &fabric_.end_port_of(*at);
        const AnyLid onward = mad.is_response() ? route->dr_slid : route->dr_dlid;
        return onward.is_unicast() ? by_lid(*trail.last, onward, true) : at;
    }

    /// An SMP passes links that are only up. Any other MAD needs them active.
    const NodePort* by_lid(const NodePort& sender, Lid lid, bool smp) {
        if (!nodes_.is_as_managed()) return by_tables(sender, lid, smp);
        const NodePort* target = fabric_.port(lid);
        if (target == nullptr || !subnet_.routes().capacity(sender, *target)) return nullptr;
        return subnet_.routes().entry(sender, *target);
    }

private:
    const NodePort* by_tables(const NodePort& sender, Lid lid, bool smp) {
        if (nodes_.owns(sender, lid)) return &sender;
        const NodePort* at = sender.number == 0 ? &sender : cross(&sender, smp);
        // A route that visits more nodes than there are goes round in a circle.
        for (std::size_t left = fabric_.nodes().size(); at != nullptr && left != 0; --left) {
            const NodePort& end_port = fabric_.end_port_of(*at);
            const u8 exit = end_port.number == 0 ? nodes_.exit(end_port, lid) : u8{0};
            if (exit == 0) return nodes_.owns(end_port, lid) ? at : nullptr;
            at = cross(fabric_.port(fabric_.node_of(*at), exit), smp);
        }
        return nullptr;
    }

    const NodePort* cross(const NodePort* exit, bool smp) {
        const NodePort* entry = exit != nullptr ? subnet_.cabling().across(*exit) : nullptr;
        if (entry == nullptr || smp) return entry;
        return nodes_.state(*exit) == PortState::active && nodes_.state(*entry) >= PortState::armed
                   ? entry
                   : nullptr;
    }

    /// Only a switch forwards, and a host sends only through the port that it was given.
    const NodePort* along(const NodePort& start, const Way& route, bool returns, ReturnPath& back) {
        const ByteSpan exits = returns ? route.back : route.path;
        const std::size_t hops = route.hops;
        const NodePort* at = hops < exits.size() ? &start : nullptr;
        for (std::size_t hop = 1; at != nullptr && hop <= hops; ++hop) {
            const Node& node = fabric_.node_of(*at);
            const NodePort* exit =
                fabric_.port(node, static_cast<u8>(exits[returns ? hops + 1 - hop : hop]));
            at = node.is_switch() || (hop == 1 && exit == at) ? cross(exit, true) : nullptr;
            if (at != nullptr) back[hop] = at->number;
        }
        return at;
    }

    Subnet& subnet_;
    Nodes& nodes_;
    const Fabric& fabric_;
};

}  // namespace ibwire::fake::detail
