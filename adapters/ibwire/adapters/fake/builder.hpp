// Making a fabric node by node, and giving it LIDs as a subnet manager would.
#pragma once

#include <ibwire/adapters/fake/fabric.hpp>

namespace ibwire::fake {

inline constexpr unsigned max_ports_per_node = 254;
inline constexpr std::size_t max_ports = 2'000'000;
inline constexpr std::size_t max_warnings = 100;
inline constexpr unsigned max_lmc = 7;

/// A node of a `Builder`, or with `[]` one of its ports.
struct Socket {
    Index node = nowhere;
    std::optional<unsigned> number = {};

    Socket operator[](unsigned port) const { return {node, port}; }
};

/// How an end port is addressed. What is left zero is chosen.
struct Identity {
    Guid guid = {};
    Lid lid = {};
    u8 lmc = 0;
};

/// Keeps the first mistake for `build` to return, so that the calls before it need no checks.
class Builder {
public:
    Socket add_host(std::string name, u8 ports = 1) {
        return add({NodeType::channel_adapter, std::move(name), ports});
    }

    Socket add_switch(std::string name, u8 ports = 36) {
        return add({NodeType::switch_, std::move(name), ports});
    }

    /// A node without a GUID is given one.
    Socket add(Node node) {
        check(node);
        if (error_) return {};
        if (node.guid == Guid{}) {
            node.guid = node.system_image_guid = Guid{next_guid_};
            next_guid_ += node.is_switch() ? 1U : node.port_count + 1U;
        }
        const auto index = static_cast<Index>(nodes().size());
        if (!fabric_.by_node_guid_.insert(node.guid, index)) {
            return refuse("two nodes have GUID " + to_string(node.guid)), Socket{};
        }
        node.first_port = static_cast<Index>(ports().size());
        for (unsigned number = node.first_port_number(); number <= node.port_count; ++number) {
            NodePort& port = ports().emplace_back();
            port.guid = Guid{node.guid.value() + (node.is_switch() ? 0 : number)};
            port.node = index;
            port.number = static_cast<u8>(number);
            if (node.is_switch()) port.hub = static_cast<Index>(fabric_.switches_.size());
        }
        if (node.is_switch()) {
            fabric_.switches_.push_back(index);
            ports()[node.first_port].link = management_link;
        }
        nodes().push_back(std::move(node));
        return {index};
    }

    /// A socket without a number is its node's first free port.
    void link(Socket a, Socket b, Link link = {}) {
        if (!link.is_valid()) return refuse("a link has an unknown width, speed or MTU");
        NodePort* one = free_port(a, nullptr);
        NodePort* other = free_port(b, one);
        if (one == nullptr || other == nullptr) return;
        one->peer = fabric_.index_of(*other);
        other->peer = fabric_.index_of(*one);
        one->link = other->link = link;
    }

    /// A socket without a number is its node's first port. So it is in `set_home`.
    void identify(Socket socket, Identity identity) {
        if (identity.lmc > max_lmc) return refuse("an LMC is at most 7");
        NodePort* port = end_port(socket);
        if (port == nullptr) return;
        if (identity.guid != Guid{}) port->guid = identity.guid;
        port->lid = identity.lid;
        port->lmc = identity.lmc;
    }

    /// The home is otherwise the first host, or failing that the first switch.
    void set_home(Socket socket) {
        if (const NodePort* port = end_port(socket)) fabric_.home_ = fabric_.index_of(*port);
    }

    void warn(std::string message) {
        auto& warnings = fabric_.warnings_;
        if (warnings.size() < max_warnings) warnings.push_back(std::move(message));
        else if (warnings.size() == max_warnings) warnings.emplace_back("more warnings follow");
    }

    const std::optional<Error>& error() const { return error_; }

    Result<Fabric> build() const& { return Builder{*this}.build(); }

    Result<Fabric> build() && {
        if (nodes().empty()) refuse("the fabric has no nodes");
        if (!error_) list_end_ports();
        if (!error_) assign_lids();
        if (error_) return *error_;
        return std::move(fabric_);
    }

private:
    static constexpr Link management_link{LinkWidth::x4, LinkSpeed::sdr, Mtu::bytes_1024};

    std::vector<Node>& nodes() { return fabric_.nodes_; }
    std::vector<NodePort>& ports() { return fabric_.ports_; }

    void refuse(std::string message) {
        if (!error_) error_ = Error::malformed(std::move(message));
    }

    std::string label(const NodePort& port) {
        return "port " + std::to_string(port.number) + " of " + in_quotes(nodes()[port.node].name);
    }

    void check(const Node& node) {
        if (name_of(node.type).empty() || node.vendor_id > all_ones(24)) {
            refuse(in_quotes(node.name) + " has an invalid type or vendor id");
        } else if (node.name.size() > NodeDescription::wire_size) {
            refuse(in_quotes(node.name) + " is longer than 64 bytes");
        } else if (node.port_count == 0 || node.port_count > max_ports_per_node) {
            refuse(in_quotes(node.name) + " must have 1 to 254 ports");
        } else if (nodes().size() == Lid::last_unicast.value() || ports().size() >= max_ports) {
            refuse("a fabric has at most 49151 nodes and " + std::to_string(max_ports) + " ports");
        }
    }

    NodePort* numbered(Socket socket) {
        if (socket.node >= nodes().size()) return refuse("a socket is of no node"), nullptr;
        const Node& node = nodes()[socket.node];
        const NodePort* port = fabric_.port(node, socket.number.value_or(node.first_port_number()));
        if (port != nullptr) return &ports()[fabric_.index_of(*port)];
        refuse(in_quotes(node.name) + " has no port " + std::to_string(*socket.number));
        return nullptr;
    }

    NodePort* end_port(Socket socket) {
        const NodePort* port = numbered(socket);
        return port != nullptr ? &ports()[fabric_.index_of(fabric_.end_port_of(*port))] : nullptr;
    }

    NodePort* free_port(Socket socket, const NodePort* taken) {
        NodePort* port = numbered(socket);
        if (port == nullptr) return nullptr;
        const Node& node = nodes()[socket.node];
        for (; port->number == 0 || port->peer != nowhere || port == taken; ++port) {
            if (socket.number) return refuse(label(*port) + " is not free for a link"), nullptr;
            if (port->number == node.port_count) {
                return refuse(in_quotes(node.name) + " has no free port"), nullptr;
            }
        }
        return port;
    }

    static u64 listing_key(Guid guid) { return swap_bytes(guid.value(), 8); }

    /// A host's uncabled ports are not on the fabric, unless it would be left with none.
    void list_end_ports() {
        auto& listed = fabric_.listed_end_ports_;
        for (const Node& node : nodes()) {
            const std::size_t before = listed.size();
            for (const NodePort& port : fabric_.ports_of(node)) {
                const bool is_end = node.is_switch() ? port.number == 0 : port.peer != nowhere;
                if (is_end || port.is_end_port()) listed.push_back(fabric_.index_of(port));
            }
            if (listed.size() == before) listed.push_back(node.first_port);
            fabric_.listed_nodes_.push_back(static_cast<Index>(&node - nodes().data()));
        }
        Link previous;
        Capacity capacity = previous.capacity();  // Slow to work out, and mostly the same.
        for (NodePort& port : ports()) {
            if (port.link != previous) capacity = (previous = port.link).capacity();
            port.capacity = capacity;
            if (port.hub == nowhere && port.peer != nowhere) {
                const NodePort& peer = ports()[port.peer];
                if (nodes()[peer.node].is_switch()) port.hub = peer.hub;
            }
        }
        for (const Index index : listed) {
            if (!fabric_.by_port_guid_.insert(ports()[index].guid, index)) {
                refuse("two ports have GUID " + to_string(ports()[index].guid));
            }
        }
        if (std::find(listed.begin(), listed.end(), fabric_.home_) == listed.end()) {
            const auto host = std::find_if(listed.begin(), listed.end(),
                                           [&](Index i) { return ports()[i].number != 0; });
            fabric_.home_ = host != listed.end() ? *host : listed.front();
        }
        const auto sort_by_guid = [](std::vector<Index>& list, const auto& items) {
            std::sort(list.begin(), list.end(), [&](Index a, Index b) {
                return listing_key(items[a].guid) < listing_key(items[b].guid);
            });
        };
        sort_by_guid(listed, ports());
        sort_by_guid(fabric_.listed_nodes_, nodes());
    }

    bool claim(NodePort& port, unsigned lid) {
        auto& owners = fabric_.by_lid_;
        const unsigned end = lid + port.lid_count();
        if (lid == 0 || lid % port.lid_count() != 0 || end > Lid::first_multicast.value()) {
            return false;
        }
        if (owners.size() < end) owners.resize(end, nowhere);
        const std::span<Index> range{owners.data() + lid, port.lid_count()};
        if (*std::min_element(range.begin(), range.end()) != nowhere) return false;
        std::fill(range.begin(), range.end(), fabric_.index_of(port));
        port.lid = Lid{static_cast<u16>(lid)};
        return true;
    }

    /// Stated LIDs stand where they can. Then the home is served, and the rest in listed order.
    void assign_lids() {
        std::vector<Index> waiting;
        for (const Index index : fabric_.listed_end_ports_) {
            if (claim(ports()[index], ports()[index].lid.value())) continue;
            waiting.insert(index == fabric_.home_ ? waiting.begin() : waiting.end(), index);
        }
        std::array<unsigned, max_lmc + 1> tried{};
        for (const Index index : waiting) {
            NodePort& port = ports()[index];
            const Lid stated = port.lid;
            while (!claim(port, tried[port.lmc] += port.lid_count())) {
                if (tried[port.lmc] > Lid::last_unicast.value()) {
                    return refuse("the fabric needs more than the 49151 unicast LIDs");
                }
            }
            if (stated == Lid{}) continue;
            warn("LID " + to_string(stated) + " of " + label(port) +
                 " is invalid or taken; it gets " + to_string(port.lid));
        }
    }

    Fabric fabric_;
    u64 next_guid_ = 0x0200'0000'0000'0001;  // Locally administered.
    std::optional<Error> error_;
};

}  // namespace ibwire::fake
