#pragma once

#include <ibwire/fabric/detail/topology_dot.hpp>
#include <ibwire/fabric/detail/topology_json.hpp>
#include <ibwire/fabric/detail/topology_text.hpp>
#include <ibwire/fabric/print.hpp>

namespace ibwire {
namespace detail {

inline std::string_view change_name(TopologyChange::Kind kind) {
    constexpr std::string_view names[] = {"node came",  "node went",   "cable came",
                                          "cable went", "cable moved", "cable slowed"};
    return names[static_cast<u8>(kind)];
}

inline bool is_of_node(const TopologyChange& change) {
    return change.kind <= TopologyChange::Kind::node_went;
}

/// A JSON array with a line for each object.
void print_objects(Output& out, const auto& items, auto&& print_members) {
    std::string_view separator = "\n";
    out << '[';
    for (const auto& item : items) {
        out << std::exchange(separator, ",\n") << '{';
        print_members(item);
        out << '}';
    }
    out << ']';
}

}  // namespace detail

IBWIRE_INLINE void print_topology(Output& out, const Topology& topology) {
    detail::TopologyText{out, topology}.print();
}

IBWIRE_INLINE void print_topology_json(Output& out, const Topology& topology,
                                       std::span<const Unreached> unreached) {
    detail::TopologyJson json{out, topology};
    out << "{\"home\":{";
    json.port(topology.home());
    out << "},\n\"nodes\":";
    detail::print_objects(out, topology.nodes(), [&](const Node& node) { json.node(node); });
    out << ",\n\"cables\":";
    detail::print_objects(out, topology.cables(), [&](const NodePort* end) { json.cable(*end); });
    out << ",\n\"unreached\":";
    detail::print_objects(out, unreached, [&](const Unreached& each) {
        out << "\"node_guid\":\"" << to_string(each.node) << "\",\"port_num\":" << u64{each.port};
        print_json_string(out << ",\"error\":", each.message(topology));
    });
    out << "}\n";
}

IBWIRE_INLINE void print_topology_dot(Output& out, const Topology& topology) {
    detail::TopologyDot{out, topology}.print();
}

IBWIRE_INLINE void print_changes(Output& out, const Topology& before, const Topology& after) {
    for (const TopologyChange& change : changes(before, after)) {
        const Topology& topology = change.after != nullptr ? after : before;
        const NodePort& port = change.after != nullptr ? *change.after : *change.before;
        const Node& node = topology.node_of(port);
        out << detail::change_name(change.kind) << ": ";
        if (detail::is_of_node(change)) {
            out << name_of(node.type) << ' ' << Topology::label(node) << ' '
                << to_string(node.guid);
        } else {
            out << topology.label(port) << " - " << topology.label(*topology.peer_of(port)) << ", "
                << to_string(port.link);
        }
        if (change.kind == TopologyChange::Kind::cable_moved) {
            out << "; was on " << before.label(*before.peer_of(*change.before));
        } else if (change.kind == TopologyChange::Kind::cable_slowed) {
            out << "; was " << to_string(change.before->link);
        }
        out << '\n';
    }
}

IBWIRE_INLINE void print_changes_json(Output& out, const Topology& before, const Topology& after) {
    for (const TopologyChange& change : changes(before, after)) {
        const auto side = [&](std::string_view key, const Topology& topology,
                              const NodePort* port) {
            if (port == nullptr) return;
            detail::TopologyJson json{out << ",\"" << key << "\":{", topology};
            if (detail::is_of_node(change)) json.node(topology.node_of(*port));
            else json.cable(*port);
            out << '}';
        };
        out << "{\"change\":\"" << detail::change_name(change.kind) << '"';
        side("before", before, change.before);
        side("after", after, change.after);
        out << "}\n";
    }
}

}  // namespace ibwire
