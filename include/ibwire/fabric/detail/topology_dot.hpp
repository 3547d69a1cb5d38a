// A drawing of a topology that stays legible with hundreds of hosts.
#pragma once

#include <ibwire/fabric/compare.hpp>
#include <ibwire/fabric/detail/name_ranges.hpp>
#include <ibwire/fabric/detail/topology_text.hpp>

#include <map>

namespace ibwire::detail {

/// Switches stand in columns by their distance from the hosts, which are on the right.
class TopologyDot {
public:
    TopologyDot(Output& out, const Topology& topology)
        : out_{out}, topology_{topology}, box_of_(topology.nodes().size()) {
        fill_boxes();
        bundle_cables();
        rank_boxes();
    }

    void print() {
        out_ << "graph fabric {\n"
                "  graph [rankdir=LR, ranksep=2.5, nodesep=0.15, splines=line, labelloc=t, "
                "outputorder=edgesfirst, fontname=Helvetica, label="
             << quoted({title()}) << "]\n"
             << "  node [shape=box, style=filled, fontname=Helvetica, fontsize=11, height=0.3]\n"
                "  edge [color=gray65, penwidth=0.7, fontname=Helvetica, fontsize=10]\n";
        for (Index box = 0; box < boxes_.size(); ++box) print_box(box);
        for (const auto& [bundle, count] : bundles_) print_bundle(bundle, count);
        out_ << "}\n";
    }

private:
    struct Box {
        std::vector<const Node*> nodes;
        Index rank = nowhere;

        bool is_switch() const { return nodes.front()->is_switch(); }
    };

    /// Cables between two boxes that run alike.
    struct Bundle {
        Index near;
        Index far;
        std::string rate;
        std::string could_be;

        friend auto operator<=>(const Bundle&, const Bundle&) = default;
    };

    Bundle bundle_of(const NodePort& end, Index near, Index far) const {
        const std::optional<Link> best = could_be(topology_, end);
        return {near, far, to_string(end.link), best ? to_string(*best) : ""};
    }

    /// Hosts share a box if their cables go to the same nodes at the same rates.
    void fill_boxes() {
        std::map<std::pair<NodeType, std::vector<Bundle>>, Index> alike;
        for (Index index = 0; index < box_of_.size(); ++index) {
            const Node& node = topology_.nodes()[index];
            auto box = static_cast<Index>(boxes_.size());
            if (!node.is_switch())
                box = alike.try_emplace({node.type, cabling_of(node)}, box).first->second;
            if (box == boxes_.size()) boxes_.emplace_back();
            boxes_[box].nodes.push_back(&node);
            box_of_[index] = box;
        }
    }

    std::vector<Bundle> cabling_of(const Node& host) const {
        std::vector<Bundle> cables;
        for (const NodePort& port : topology_.ports_of(host)) {
            if (const NodePort* peer = topology_.peer_of(port))
                cables.push_back(bundle_of(port, 0, peer->node));
        }
        std::sort(cables.begin(), cables.end());
        return cables;
    }

    void bundle_cables() {
        std::map<std::string, std::size_t> rates;
        for (const NodePort* end : topology_.cables()) {
            const auto [near, far] =
                std::minmax(box_of_[end->node], box_of_[topology_.peer_of(*end)->node]);
            ++bundles_[bundle_of(*end, near, far)];
            ++rates[to_string(end->link)];
            ++cables_;
        }
        std::size_t most = 0;
        for (const auto& [rate, count] : rates) {
            if (count > most) most = count, usual_rate_ = rate;
        }
    }

    /// A spine may have a host too, such as its own aggregation node, so the leaves are taken to be
    /// the switches with at least a quarter as many hosts as the fullest has.
    void rank_boxes() {
        std::vector<std::vector<Index>> neighbours(boxes_.size());
        std::vector<std::size_t> hosts(boxes_.size());
        for (const auto& [bundle, count] : bundles_) {
            for (const auto& [own, other] :
                 {std::pair{bundle.near, bundle.far}, {bundle.far, bundle.near}}) {
                neighbours[own].push_back(other);
                if (boxes_[own].is_switch() && !boxes_[other].is_switch()) hosts[own] += count;
            }
        }
        const std::size_t fullest = *std::max_element(hosts.begin(), hosts.end());
        std::vector<Index> reached;
        for (Index box = 0; box < boxes_.size(); ++box) {
            if (!boxes_[box].is_switch()) boxes_[box].rank = 0;
            else if (hosts[box] * 4 >= fullest) boxes_[box].rank = 1, reached.push_back(box);
        }
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const Index box : neighbours[reached[next]]) {
                if (boxes_[box].rank != nowhere) continue;
                boxes_[box].rank = boxes_[reached[next]].rank + 1;
                reached.push_back(box);
            }
        }
    }

    std::string title() const {
        const auto switches = static_cast<std::size_t>(std::count_if(
            boxes_.begin(), boxes_.end(), [](const Box& box) { return box.is_switch(); }));
        return "Switches: " + std::to_string(switches) +
               ", other nodes: " + std::to_string(box_of_.size() - switches) +
               ", cables: " + std::to_string(cables_) +
               (cables_ == 0
                    ? ""
                    : ", at " + usual_rate_ + " unless marked. Dark lines are parallel cables.");
    }

    /// Graphviz gives a meaning to backslashes, and to `&name;`.
    static std::string quoted(const std::vector<std::string>& lines) {
        std::string text = "\"";
        for (const std::string& line : lines) {
            if (&line != lines.data()) text += "\\n";
            for (const char c : blanked(line)) {
                if (c == '"' || c == '\\') text += '\\';
                text += c;
                if (c == '&') text += "amp;";
            }
        }
        return text + '"';
    }

    void print_box(Index index) {
        constexpr std::size_t most_lines = 4;
        const Box& box = boxes_[index];
        std::vector<std::string> names;
        names.reserve(box.nodes.size());
        for (const Node* node : box.nodes)
            names.push_back(node->name.empty() ? to_string(node->guid) : node->name);
        std::vector<std::string> lines = name_ranges(names);
        if (lines.size() > most_lines) lines.resize(most_lines), lines.back() = "...";
        const bool are_routers = box.nodes.front()->type == NodeType::router;
        if (names.size() > 1)
            lines.insert(lines.begin(),
                         std::to_string(names.size()) + (are_routers ? " routers" : " hosts"));
        const std::string_view colour = box.is_switch() ? "lightblue"
                                        : are_routers   ? "khaki"
                                                        : "whitesmoke";
        out_ << "  n" << u64{index} << " [label=" << quoted(lines) << ", fillcolor=" << colour
             << "]\n";
    }

    void print_bundle(const Bundle& bundle, std::size_t count) {
        auto [left, right] = std::pair{bundle.near, bundle.far};
        if (boxes_[left].rank < boxes_[right].rank) std::swap(left, right);
        const bool is_unusual = bundle.rate != usual_rate_ || !bundle.could_be.empty();
        std::string label = is_unusual ? std::to_string(count) + " x " + bundle.rate : "";
        if (!bundle.could_be.empty()) label += ", not " + bundle.could_be;
        out_ << "  n" << u64{left} << " -- n" << u64{right} << " [tooltip=\"" << u64{count} << " x "
             << bundle.rate << '"';
        // A heavy edge is drawn short and level, which puts the hosts beside their leaf.
        if (boxes_[left].rank == 1 && boxes_[right].rank == 0) out_ << ", weight=100";
        if (boxes_[right].is_switch() && count > 1) out_ << ", color=gray35";
        if (!label.empty()) out_ << ", label=" << quoted({label});
        if (!bundle.could_be.empty()) out_ << ", color=red, fontcolor=red, penwidth=2";
        out_ << ", tailport=e, headport=w]\n";
    }

    Output& out_;
    const Topology& topology_;
    std::vector<Index> box_of_;  ///< For each node.
    std::vector<Box> boxes_;
    std::map<Bundle, std::size_t> bundles_;
    std::size_t cables_ = 0;
    std::string usual_rate_;
};

}  // namespace ibwire::detail
