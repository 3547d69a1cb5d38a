// The nodes, ports and cables of a fabric. Discovery, topology files and `TopologyBuilder` make
// one.
#pragma once

#include <ibwire/core/detail/config.hpp>
#include <ibwire/core/error.hpp>
#include <ibwire/fabric/detail/guid_index.hpp>
#include <ibwire/fabric/node.hpp>
#include <ibwire/mad/route.hpp>

namespace ibwire {

/// A longer topology file is refused.
inline constexpr std::size_t max_topology_bytes = std::size_t{256} << 20;

/// Names a port: `"node7 HCA-1"`, `Lid{7}` or a port or node GUID, and so a node's first end port;
/// or, with a number, any port of that node: `{"leaf0", 3}`.
struct Where {
    std::string name;
    AnyLid lid;
    Guid guid;
    std::optional<u8> number;

    template <std::convertible_to<std::string_view> Name>
    Where(const Name& node, std::optional<u8> port = {}) : name{node}, number{port} {}
    template <std::convertible_to<AnyLid> SomeLid>
    Where(SomeLid end_port, std::optional<u8> port = {}) : lid{end_port}, number{port} {}
    Where(Guid port_or_node, std::optional<u8> port = {}) : guid{port_or_node}, number{port} {}
};

/// Nodes and the cables between their ports, with or without LIDs. It has at least one node, and no
/// GUID names two nodes or two end ports. What it gives out lasts as long as it does.
class Topology {
public:
    static constexpr std::size_t max_nodes = Lid::last_unicast.value();
    static constexpr std::size_t max_ports = 2'000'000;
    static constexpr std::size_t max_warnings = 100;

    /// In the order in which they were found or added.
    std::span<const Node> nodes() const IBWIRE_LIFETIMEBOUND { return nodes_; }

    /// Every port of every node, cabled or not, node by node.
    std::span<const NodePort> ports() const IBWIRE_LIFETIMEBOUND { return ports_; }

    /// Each cable once, as the end that comes first in `ports()`.
    std::vector<const NodePort*> cables() const IBWIRE_LIFETIMEBOUND;

    /// What was odd in the description of the fabric, and what was made of it.
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// The end port from which the fabric was discovered, and from which routes count.
    const NodePort& home() const { return ports_[home_]; }

    /// Zero if no port has a LID. Long LIDs do not count.
    Lid highest_lid() const { return Lid{static_cast<u16>(by_lid_.size() - 1)}; }

    /// The node that `port` is part of.
    const Node& node_of(const NodePort& port) const { return nodes_[port.node]; }

    /// The other end of the port's cable, or null.
    const NodePort* peer_of(const NodePort& port) const { return at(port.peer); }

    /// The place in `ports()`, by which a table of your own can follow the ports.
    Index index_of(const NodePort& port) const { return static_cast<Index>(&port - ports_.data()); }

    /// By their numbers: from 0 on a switch, and from 1 on any other node.
    std::span<const NodePort> ports_of(const Node& node) const {
        return ports().subspan(node.first_port, node.port_count + 1U - node.first_port_number());
    }

    /// The port whose LID, GUID and P_Keys stand for `port`: itself, or port 0 of its switch.
    const NodePort& end_port_of(const NodePort& port) const {
        return node_of(port).is_switch() ? ports_[node_of(port).first_port] : port;
    }

    /// The node's port of this number, or null.
    const NodePort* port(const Node& node, unsigned number) const {
        const unsigned place = number - node.first_port_number();
        return place < ports_of(node).size() ? &ports_of(node)[place] : nullptr;
    }

    /// The end port that has `lid` among its LIDs, or null. If several claim it, the first.
    const NodePort* port(AnyLid lid) const {
        if (lid.is_long()) return port_with_long_lid(lid.value());
        return lid.value() < by_lid_.size() ? at(by_lid_[lid.value()]) : nullptr;
    }

    /// The end port with this port GUID, or null.
    const NodePort* port(Guid guid) const { return at(by_port_guid_.find(guid)); }

    /// The node with this node GUID, or null.
    const Node* node(Guid guid) const {
        const Index index = by_node_guid_.find(guid);
        return index != nowhere ? &nodes_[index] : nullptr;
    }

    /// A name is a node's description, or its first word if no other node's starts so, or a GUID.
    Result<const NodePort*> find(const Where& where) const;

    /// The port by which an SMP from the home enters the last node of `route`, or null if the route
    /// leads nowhere.
    const NodePort* port(const Route& route) const;

    /// The node's name in quotes, or its GUID if it has no name: fit for a message.
    static std::string label(const Node& node);

    /// `port 3 of "leaf0"`, fit for a message.
    std::string label(const NodePort& port) const;

    /// Gives a node another name, of any length.
    void rename(const Node& node, std::string name) {
        nodes_[ports_[node.first_port].node].name = std::move(name);
    }

    // Out of line, since each would otherwise be compiled wherever a topology is passed on.
    Topology(const Topology& other);
    Topology(Topology&& other) noexcept;
    Topology& operator=(const Topology& other);
    Topology& operator=(Topology&& other) noexcept;
    ~Topology();

protected:
    Topology();

    Node& edit(const Node& node) { return nodes_[ports_[node.first_port].node]; }
    NodePort& edit(const NodePort& port) { return ports_[index_of(port)]; }
    void warn(std::string message);

    /// Must follow any change of a LID.
    void index_lids();

    /// Must follow any change of a GUID. False if two nodes, or two end ports, now have the same.
    bool index_guids();

private:
    friend class TopologyBuilder;

    const NodePort* at(Index index) const { return index != nowhere ? &ports_[index] : nullptr; }
    const NodePort* port_with_long_lid(u32 lid) const;
    const NodePort* first_end_port(const Node& node) const;
    Result<const NodePort*> find_end_port(const Where& where) const;
    Result<const NodePort*> find_named(const std::string& name) const;

    std::vector<Node> nodes_;
    std::vector<NodePort> ports_;
    std::vector<Index> by_lid_;
    std::vector<Index> by_long_lid_;  // Sorted, since such LIDs may lie far apart.
    detail::GuidIndex by_port_guid_;
    detail::GuidIndex by_node_guid_;
    std::vector<std::string> warnings_;
    Index home_ = nowhere;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/topology.ipp>
#endif
