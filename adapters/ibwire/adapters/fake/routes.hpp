// Routes of fewest hops, worked out for one destination switch at a time.
#pragma once

#include <ibwire/adapters/fake/fabric.hpp>

namespace ibwire::fake {

/// Routes are forgotten, and worked out again as needed, once they take this much memory.
inline constexpr std::size_t max_route_cache_bytes = std::size_t{96} << 20;

/// A node on a route. The first has no `entry` and the last no `exit`.
struct Hop {
    const NodePort* entry = nullptr;
    const NodePort* exit = nullptr;
};

/// Over the links that were up when it was made. All ends are end ports.
class Routes {
public:
    /// With `ignore_faults`, over every cable.
    explicit Routes(const Fabric& fabric, bool ignore_faults = false)
        : fabric_{&fabric}, trees_(fabric.switches().size()), ignore_faults_{ignore_faults} {
        for (const Index index : fabric.switches()) {
            first_trunk_.push_back(trunks_.size());
            for (const NodePort& port : fabric.ports_of(fabric.nodes()[index])) {
                const NodePort* peer = across(port);
                if (peer == nullptr || !fabric.node_of(*peer).is_switch()) continue;
                trunks_.push_back({peer->hub, peer->number, port.capacity});
            }
        }
        first_trunk_.push_back(trunks_.size());
    }

    /// The least that any port on the way can carry, or nothing if there is no way.
    std::optional<Capacity> capacity(const NodePort& from, const NodePort& to) {
        const Capacity ends = from.capacity & to.capacity;
        if (&from == &to) return ends;
        if (!is_attached(from) || !is_attached(to)) {
            return across(from) == &to ? std::optional{ends} : std::nullopt;
        }
        const Step step = tree_to(to.hub)[from.hub];
        return step.exit != no_exit ? std::optional{ends & step.capacity} : std::nullopt;
    }

    /// The port by which the switch of `at` forwards to `to`.
    std::optional<u8> exit(const NodePort& at, const NodePort& to) {
        if (!is_attached(to)) return std::nullopt;
        if (at.hub == to.hub) return to.number == 0 ? u8{0} : across(to)->number;
        const u8 number = tree_to(to.hub)[at.hub].exit;
        return number != no_exit ? std::optional{number} : std::nullopt;
    }

    /// Every node on the way, both ends included. Empty if there is no way.
    std::vector<Hop> hops(const NodePort& from, const NodePort& to) {
        if (!capacity(from, to)) return {};
        std::vector<Hop> all{{}};
        for (const NodePort* at = &from; &fabric_->end_port_of(*at) != &to;) {
            const Node& node = fabric_->node_of(*at);
            all.back().exit = node.is_switch() ? fabric_->port(node, *exit(*at, to)) : at;
            at = across(*all.back().exit);
            all.push_back({at, nullptr});
        }
        return all;
    }

private:
    static constexpr u8 no_exit = 0xFF;

    struct Trunk {
        Index far_hub;
        u8 far_number;
        Capacity capacity;
    };

    /// From one switch to the root of a tree.
    struct Step {
        u8 exit = no_exit;
        Capacity capacity;
    };

    const NodePort* across(const NodePort& port) const {
        return ignore_faults_ ? fabric_->peer_of(port) : fabric_->across(port);
    }

    bool is_attached(const NodePort& port) const {
        return port.hub != nowhere && (ignore_faults_ || !port.down);
    }

    const std::vector<Step>& tree_to(Index root) {
        if (trees_[root].empty()) [[unlikely]]
            grow(root);
        return trees_[root];
    }

    void grow(Index root) {
        if (++grown_ * trees_.size() * sizeof(Step) > max_route_cache_bytes) {
            trees_ = std::vector<std::vector<Step>>(trees_.size());
            grown_ = 1;
        }
        std::vector<Step>& tree = trees_[root];
        tree.resize(trees_.size());
        tree[root].exit = 0;
        std::vector<Index> reached{root};
        for (std::size_t next = 0; next < reached.size() && reached.size() < tree.size(); ++next) {
            const Index hub = reached[next];
            const std::span<const Trunk> all{trunks_.data() + first_trunk_[hub],
                                             trunks_.data() + first_trunk_[hub + 1]};
            // Each root starts at another trunk, which spreads the routes over equal choices.
            const std::size_t start = all.empty() ? 0 : root % all.size();
            for (const auto part : {all.subspan(start), all.first(start)}) {
                for (const Trunk& trunk : part) {
                    if (tree[trunk.far_hub].exit != no_exit) continue;
                    tree[trunk.far_hub] = {trunk.far_number, tree[hub].capacity & trunk.capacity};
                    reached.push_back(trunk.far_hub);
                }
            }
        }
    }

    const Fabric* fabric_;
    std::vector<Trunk> trunks_;
    std::vector<std::size_t> first_trunk_;
    std::vector<std::vector<Step>> trees_;
    std::size_t grown_ = 0;
    bool ignore_faults_;
};

}  // namespace ibwire::fake
