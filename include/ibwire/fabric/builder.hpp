// Making a topology node by node.
#pragma once

#include <ibwire/fabric/topology.hpp>

namespace ibwire {

/// Keeps the first mistake for `build` to return, so that the calls before it need no checks.
class TopologyBuilder {
public:
    static constexpr unsigned max_ports_per_node = 254;
    static constexpr unsigned max_lmc = 7;

    /// A node that has been added, or with `[]` one of its ports.
    struct Socket {
        Index node = nowhere;
        std::optional<unsigned> number = {};

        Socket operator[](unsigned port) const { return {node, port}; }
    };

    /// How an end port is addressed. A zero GUID stands for one that follows from the node's.
    struct Identity {
        Guid guid = {};
        AnyLid lid = {};
        u8 lmc = 0;
    };

    /// Adds a channel adapter.
    Socket add_host(std::string name, u8 ports = 1) {
        return add({NodeType::channel_adapter, std::move(name), ports});
    }

    /// Adds a switch. `ports` does not count its port 0.
    Socket add_switch(std::string name, u8 ports = 36) {
        return add({NodeType::switch_, std::move(name), ports});
    }

    /// Adds any node. One without a GUID is given one.
    Socket add(Node node);

    /// Lays a cable. A socket without a number is its node's first free port.
    void link(Socket a, Socket b, Link link = {});

    /// Addresses an end port. From here on, a socket without a number is its node's first port.
    void identify(Socket socket, Identity identity);

    /// States the widths and speeds at which a port could run.
    void enable(Socket socket, LinkModes modes);

    /// The home is otherwise the first host, or failing that the first switch.
    void set_home(Socket socket);

    /// Adds a line to the topology's `warnings()`.
    void warn(std::string message) { topology_.warn(std::move(message)); }

    /// The first mistake so far.
    const std::optional<Error>& error() const { return error_; }

    /// The topology, or the first mistake.
    Result<Topology> build() const& { return TopologyBuilder{*this}.build(); }
    Result<Topology> build() &&;

private:
    void refuse(std::string_view message);
    void check(const Node& node);
    NodePort* numbered(Socket socket);
    NodePort* end_port(Socket socket);
    NodePort* free_port(Socket socket, const NodePort* taken);
    void mark_end_ports(const Node& node);
    void choose_home();

    Topology topology_;
    u64 next_guid_ = 0x0200'0000'0000'0001;  // Locally administered.
    std::optional<Error> error_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/builder.ipp>
#endif
