#pragma once

#include <ibwire/core/detail/join.hpp>
#include <ibwire/core/escape.hpp>
#include <ibwire/fabric/builder.hpp>

namespace ibwire {

IBWIRE_INLINE TopologyBuilder::Socket TopologyBuilder::add(Node node) {
    check(node);
    if (error_) return {};
    if (node.guid == Guid{}) {
        node.guid = node.system_image_guid = Guid{next_guid_};
        next_guid_ += node.is_switch() ? 1U : node.port_count + 1U;
    }
    const auto index = static_cast<Index>(topology_.nodes_.size());
    if (!topology_.by_node_guid_.insert(node.guid, index)) {
        return refuse(detail::join("two nodes have GUID ", to_string(node.guid))), Socket{};
    }
    node.first_port = static_cast<Index>(topology_.ports_.size());
    for (unsigned number = node.first_port_number(); number <= node.port_count; ++number) {
        NodePort& port = topology_.ports_.emplace_back();
        port.guid = Guid{node.guid.value() + (node.is_switch() ? 0 : number)};
        port.node = index;
        port.number = static_cast<u8>(number);
    }
    topology_.nodes_.push_back(std::move(node));
    return {index};
}

IBWIRE_INLINE void TopologyBuilder::link(Socket a, Socket b, Link link) {
    if ((link.width != LinkWidth{} && lanes(link.width) == 0) || link.speed > LinkSpeed::gbps_25 ||
        link.mtu > Mtu::bytes_10240) {
        return refuse("a link has an unknown width, speed or MTU");
    }
    NodePort* one = free_port(a, nullptr);
    NodePort* other = free_port(b, one);
    if (one == nullptr || other == nullptr) return;
    one->peer = topology_.index_of(*other);
    other->peer = topology_.index_of(*one);
    one->link = other->link = link;
}

IBWIRE_INLINE void TopologyBuilder::identify(Socket socket, Identity identity) {
    if (identity.lmc > max_lmc) return refuse("an LMC is at most 7");
    NodePort* port = end_port(socket);
    if (port == nullptr) return;
    if (identity.guid != Guid{}) port->guid = identity.guid;
    port->set_lid(identity.lid);
    port->lmc = identity.lmc;
}

IBWIRE_INLINE void TopologyBuilder::enable(Socket socket, LinkModes modes) {
    if (NodePort* port = numbered(socket)) port->enabled = modes;
}

IBWIRE_INLINE void TopologyBuilder::set_home(Socket socket) {
    if (const NodePort* port = end_port(socket)) topology_.home_ = topology_.index_of(*port);
}

IBWIRE_INLINE Result<Topology> TopologyBuilder::build() && {
    if (topology_.nodes_.empty()) refuse("the fabric has no nodes");
    for (const Node& node : topology_.nodes_) mark_end_ports(node);
    if (error_) return *error_;
    choose_home();
    topology_.index_lids();
    return std::move(topology_);
}

[[gnu::cold]] IBWIRE_INLINE void TopologyBuilder::refuse(std::string_view message) {
    if (!error_) error_.emplace().message = message;
}

IBWIRE_INLINE void TopologyBuilder::check(const Node& node) {
    const auto blame = [&](const char* what) { refuse(detail::join(in_quotes(node.name), what)); };
    if (name_of(node.type).empty() || node.vendor_id > all_ones(24)) {
        blame(" has an invalid type or vendor id");
    } else if (node.name.size() > NodeDescription::wire_size) {
        blame(" is longer than 64 bytes");
    } else if (node.port_count == 0 || node.port_count > max_ports_per_node) {
        blame(" must have 1 to 254 ports");
    } else if (topology_.nodes_.size() == Topology::max_nodes ||
               topology_.ports_.size() >= Topology::max_ports) {
        refuse("a fabric has at most 49151 nodes and 2000000 ports");
    }
}

IBWIRE_INLINE NodePort* TopologyBuilder::numbered(Socket socket) {
    if (socket.node >= topology_.nodes_.size()) return refuse("a socket is of no node"), nullptr;
    const Node& node = topology_.nodes_[socket.node];
    const NodePort* port = topology_.port(node, socket.number.value_or(node.first_port_number()));
    if (port != nullptr) return &topology_.edit(*port);
    refuse(detail::join(in_quotes(node.name), " has no port ", *socket.number));
    return nullptr;
}

IBWIRE_INLINE NodePort* TopologyBuilder::end_port(Socket socket) {
    const NodePort* port = numbered(socket);
    return port != nullptr ? &topology_.edit(topology_.end_port_of(*port)) : nullptr;
}

IBWIRE_INLINE NodePort* TopologyBuilder::free_port(Socket socket, const NodePort* taken) {
    NodePort* port = numbered(socket);
    if (port == nullptr) return nullptr;
    const Node& node = topology_.node_of(*port);
    for (; port->number == 0 || port->peer != nowhere || port == taken; ++port) {
        if (socket.number) {
            return refuse(detail::join(topology_.label(*port), " is not free for a link")), nullptr;
        }
        if (port->number == node.port_count) {
            return refuse(detail::join(in_quotes(node.name), " has no free port")), nullptr;
        }
    }
    return port;
}

/// A host's uncabled ports are not on the fabric, unless it would be left with none.
IBWIRE_INLINE void TopologyBuilder::mark_end_ports(const Node& node) {
    const auto mark = [&](const NodePort& port) {
        topology_.edit(port).is_end = true;
        if (!topology_.by_port_guid_.insert(port.guid, topology_.index_of(port))) {
            refuse(detail::join("two ports have GUID ", to_string(port.guid)));
        }
    };
    const NodePort& first = topology_.ports_[node.first_port];
    bool has_one = false;
    for (const NodePort& port : topology_.ports_of(node)) {
        if (node.is_switch()) topology_.edit(port).guid = first.guid;
        else if (port.peer != nowhere || port.whole_lid() != Lid{}) mark(port), has_one = true;
    }
    if (has_one) return;
    const NodePort* home = topology_.at(topology_.home_);
    mark(home != nullptr && home->node == first.node ? *home : first);
}

IBWIRE_INLINE void TopologyBuilder::choose_home() {
    const NodePort* stated = topology_.at(topology_.home_);
    if (stated != nullptr && stated->is_end_port()) return;
    topology_.home_ = 0;
    for (const NodePort& port : topology_.ports_) {
        if (!port.is_end_port() || port.number == 0) continue;
        topology_.home_ = topology_.index_of(port);
        return;
    }
}

}  // namespace ibwire
