// The nodes, ports and links of an imagined fabric. `Builder` and `parse_topology` make one.
#pragma once

#include <ibwire/adapters/fake/capacity.hpp>
#include <ibwire/adapters/fake/guid_index.hpp>
#include <ibwire/core/error.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/print/text.hpp>

namespace ibwire::fake {

struct Node {
    NodeType type = NodeType::channel_adapter;
    std::string name = {};  ///< Its NodeDescription.
    u8 port_count = 1;      ///< Without a switch's port 0.
    Guid guid = {};
    Guid system_image_guid = {};
    u32 vendor_id = 0;
    u16 device_id = 0;
    bool enhanced_port0 = false;
    Index first_port = nowhere;

    bool is_switch() const { return type == NodeType::switch_; }
    u8 first_port_number() const { return is_switch() ? 0 : 1; }
};

struct NodePort {
    Guid guid;
    Index node = nowhere;
    Index peer = nowhere;
    Index hub =
        nowhere;  ///< In `switches()`: its own switch, or else the one that it is cabled to.
    Lid lid;      ///< Only end ports have one: a switch's port 0, and a host's cabled ports.
    u16 key_table = 0;
    u8 number = 0;
    u8 lmc = 0;
    Link link;
    Capacity capacity;
    bool down = false;       ///< A test took its link down, and so its peer too.
    bool in_service = true;  ///< The subnet manager can reach it.

    bool is_end_port() const { return lid != Lid{}; }

    /// What it is set to send. A switch's port 0 has no neighbour, and so keeps the least MTU.
    Capacity active_capacity() const {
        return {number == 0 ? rank_of(Mtu::bytes_256) : capacity.mtu_rank, capacity.rate_rank};
    }

    unsigned lid_count() const { return 1U << lmc; }
};

/// Names a port: `"node7 HCA-1"`, `Lid{7}` or a port or node GUID, and so a node's first end port;
/// or, with a number, any port of that node: `{"leaf0", 3}`.
struct Where {
    std::string name;
    Lid lid;
    Guid guid;
    std::optional<u8> number;

    template <std::convertible_to<std::string_view> Name>
    Where(const Name& node, std::optional<u8> port = {}) : name{node}, number{port} {}
    Where(Lid end_port, std::optional<u8> port = {}) : lid{end_port}, number{port} {}
    Where(Guid port_or_node, std::optional<u8> port = {}) : guid{port_or_node}, number{port} {}
};

class Fabric {
public:
    static constexpr std::size_t max_p_keys = 64;

    /// In the order in which they were added.
    std::span<const Node> nodes() const { return nodes_; }
    std::span<const NodePort> ports() const { return ports_; }
    std::span<const Index> switches() const { return switches_; }

    /// In the order of OpenSM's tables, which is that of GUIDs read from their last byte.
    std::span<const Index> listed_nodes() const { return listed_nodes_; }
    std::span<const Index> listed_end_ports() const { return listed_end_ports_; }

    /// What was odd in the description of the fabric, and what was made of it.
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// Where the subnet manager starts, and where clients connect unless told otherwise.
    const NodePort& home() const { return ports_[home_]; }
    Lid highest_lid() const { return Lid{static_cast<u16>(by_lid_.size() - 1)}; }

    const Node& node_of(const NodePort& port) const { return nodes_[port.node]; }
    const NodePort* peer_of(const NodePort& port) const { return at(port.peer); }
    Index index_of(const NodePort& port) const { return static_cast<Index>(&port - ports_.data()); }

    std::span<const NodePort> ports_of(const Node& node) const {
        return ports().subspan(node.first_port, node.port_count + 1U - node.first_port_number());
    }

    const NodePort* port(const Node& node, unsigned number) const {
        const unsigned place = number - node.first_port_number();
        return place < ports_of(node).size() ? &ports_of(node)[place] : nullptr;
    }

    /// The port whose LID, GUID and P_Keys stand for `port`: itself, or port 0 of its switch.
    const NodePort& end_port_of(const NodePort& port) const {
        return node_of(port).is_switch() ? ports_[node_of(port).first_port] : port;
    }

    /// The other end of the link, if there is one and it is up.
    const NodePort* across(const NodePort& port) const {
        return port.down ? nullptr : peer_of(port);
    }

    /// The end port that has `lid` among its LIDs, or null.
    const NodePort* port(Lid lid) const {
        return lid.value() < by_lid_.size() ? at(by_lid_[lid.value()]) : nullptr;
    }

    const NodePort* port(Guid guid) const { return at(by_port_guid_.find(guid)); }

    const Node* node(Guid guid) const {
        const Index index = by_node_guid_.find(guid);
        return index != nowhere ? &nodes_[index] : nullptr;
    }

    /// A name is a node's description, or its first word if no other node's starts so, or a GUID.
    Result<const NodePort*> find(const Where& where) const {
        Result<const NodePort*> found = find_end_port(where);
        if (!found || !where.number) return found;
        const Node& owner = node_of(**found);
        if (const NodePort* numbered = port(owner, *where.number)) return numbered;
        return Error::malformed(in_quotes(owner.name) + " has no port " +
                                std::to_string(*where.number));
    }

    std::span<const PKey> p_keys(const NodePort& port) const { return key_tables_[port.key_table]; }

    /// Replaces a port's table, which starts as `{0xffff}`. An empty one is blind to partitions.
    Result<> set_p_keys(const Where& where, const std::vector<PKey>& keys) {
        const Result<const NodePort*> found = find(where);
        if (!found) return found.error();
        const auto place = static_cast<std::size_t>(
            std::find(key_tables_.begin(), key_tables_.end(), keys) - key_tables_.begin());
        if (keys.size() > max_p_keys || place > all_ones(16)) {
            return Error::malformed("a port holds at most 64 P_Keys, and a fabric 65536 tables");
        }
        if (place == key_tables_.size()) key_tables_.push_back(keys);
        const NodePort& end_port = end_port_of(**found);
        ports_[index_of(end_port)].key_table = static_cast<u16>(place);
        // A switch enforces the table of the host that it faces.
        const NodePort* peer = peer_of(end_port);
        if (peer != nullptr && !peer->is_end_port()) {
            ports_[end_port.peer].key_table = end_port.key_table;
        }
        return success();
    }

    /// Gives every link one MTU, which topology files do not state.
    Result<> set_mtu(Mtu mtu) {
        if (rank_of(mtu) == 0) return Error::malformed(to_string(mtu) + " is no MTU");
        for (NodePort& each : ports_) {
            if (each.number == 0) continue;
            each.link.mtu = mtu;
            each.capacity.mtu_rank = rank_of(mtu);
        }
        return success();
    }

private:
    friend class Builder;
    friend class Subnet;

    Fabric() = default;

    const NodePort* at(Index index) const { return index != nowhere ? &ports_[index] : nullptr; }

    const NodePort* first_end_port(const Node& node) const {
        const auto all = ports_of(node);
        return &*std::find_if(all.begin(), all.end(), [](auto& p) { return p.is_end_port(); });
    }

    Result<const NodePort*> find_end_port(const Where& where) const {
        if (where.lid != Lid{}) {
            if (const NodePort* found = port(where.lid)) return found;
            return Error::malformed("no port has LID " + to_string(where.lid));
        }
        if (where.guid != Guid{}) {
            if (const NodePort* found = port(where.guid)) return found;
            if (const Node* found = node(where.guid)) return first_end_port(*found);
            return Error::malformed("no port or node has GUID " + to_string(where.guid));
        }
        std::vector<const Node*> whole;
        std::vector<const Node*> by_first_word;
        for (const Node& each : nodes_) {
            const std::string_view name = each.name;
            if (!name.starts_with(where.name)) continue;
            const std::size_t next = name.find_first_not_of(' ', where.name.size());
            if (next == std::string_view::npos) whole.push_back(&each);
            else if (next > where.name.size()) by_first_word.push_back(&each);
        }
        const auto& named = whole.empty() ? by_first_word : whole;
        if (named.size() == 1) return first_end_port(*named[0]);
        if (named.size() > 1) {
            return Error::malformed(
                std::to_string(named.size()) + " nodes are called " + in_quotes(where.name) +
                "; one is " + in_quotes(named[0]->name) + ", GUID " + to_string(named[0]->guid));
        }
        const Guid guid = Guid::parse(where.name).value_or(Guid{});
        if (guid != Guid{}) return find_end_port(guid);
        return Error::malformed("no node is called " + in_quotes(where.name));
    }

    std::vector<Node> nodes_;
    std::vector<NodePort> ports_;
    std::vector<Index> switches_;
    std::vector<Index> listed_nodes_;
    std::vector<Index> listed_end_ports_;
    std::vector<Index> by_lid_;
    GuidIndex by_port_guid_;
    GuidIndex by_node_guid_;
    std::vector<std::vector<PKey>> key_tables_{{PKey::default_full}};
    std::vector<std::string> warnings_;
    Index home_ = nowhere;
};

}  // namespace ibwire::fake
