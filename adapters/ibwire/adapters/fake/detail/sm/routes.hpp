// Routes of fewest hops, worked out for one switch at a time.
#pragma once

#include <ibwire/adapters/fake/detail/net/cabling.hpp>
#include <ibwire/adapters/fake/detail/sm/capacity.hpp>

namespace ibwire::fake::detail {

/// Routes are forgotten, and worked out again as needed, once they take this much memory.
inline constexpr std::size_t max_route_cache_bytes = std::size_t{96} << 20;

/// A node on a route. The first has no `entry` and the last no `exit`.
struct Hop {
    const NodePort* entry = nullptr;
    const NodePort* exit = nullptr;
};

/// Over the links that were up when it was made. All ends are end ports.
///
/// Among routes of equal hops the lightest wins, by weights that look random. That makes the way
/// back the same as the way there, so one search from a switch gives all routes to and from it.
/// Those are the routes to switches. Hosts take turns among all exits that are as short and as
/// wide.
class Routes {
public:
    explicit Routes(const Cabling& cabling) : topology_{&cabling.topology()} {
        attach_ports(cabling);
        for (const NodePort& port : topology_->ports()) {
            if (port.number == 0) first_trunk_.push_back(static_cast<Index>(trunks_.size()));
            const NodePort* peer = cabling.across(port);
            if (peer == nullptr || port.is_end_port() || peer->is_end_port()) continue;
            trunks_.push_back({weight_of(std::min(port.peer, peer->peer)),
                               at(*peer).hub,
                               {peer->number, port.number, at(port).capacity}});
        }
        trees_.resize(first_trunk_.size());
        first_trunk_.push_back(static_cast<Index>(trunks_.size()));
    }

    /// The least that any port on the way can carry, or nothing if there is no way.
    std::optional<Capacity> capacity(const NodePort& from, const NodePort& to) {
        const Attachment near = at(from);
        const Attachment far = at(to);
        const Capacity ends = near.capacity & far.capacity;
        if (&from == &to) return ends;
        if (near.hub == nowhere || far.hub == nowhere) {
            return near.is_up && topology_->peer_of(from) == &to ? std::optional{ends}
                                                                 : std::nullopt;
        }
        const Way way = between(near.hub, far.hub);
        return way.exit != no_exit ? std::optional{ends & way.capacity} : std::nullopt;
    }

    /// The port by which the switch of `port` forwards to `to`.
    std::optional<u8> exit(const NodePort& port, const NodePort& to) {
        const u8 number = exit_to(at(port).hub, goal_of(to));
        return number != no_exit ? std::optional{number} : std::nullopt;
    }

    /// A stretch of the forwarding table of the switch of `port`.
    void exits(const NodePort& port, Lid first, MutableByteSpan entries) {
        if (goals_.empty()) list_goals();
        const Index near = at(port).hub;
        if (near == choosing_ && entries.size() > 1) choose_all(near);
        std::size_t lid = first.value();
        for (std::byte& entry : entries) {
            entry = std::byte{lid < goals_.size() ? exit_to(near, goals_[lid]) : no_exit};
            ++lid;
        }
    }

    /// The port by which a MAD enters the node of `to`. There must be a way.
    const NodePort* entry(const NodePort& from, const NodePort& to) {
        if (to.number != 0 || &from == &to) return &to;
        const Index near = at(from).hub;
        const u8 number =
            near != at(to).hub ? between(near, at(to).hub).entry : topology_->peer_of(from)->number;
        return topology_->port(topology_->node_of(to), number);
    }

    /// Every node on the way, both ends included. Empty if there is no way.
    std::vector<Hop> hops(const NodePort& from, const NodePort& to) {
        if (!capacity(from, to)) return {};
        if (to.number != 0 || from.number != 0 || at(to).hub == nowhere ||
            !trees_[at(to).hub].empty())
            return walk(from, to);
        std::vector<Hop> back = walk(to, from);
        std::reverse(back.begin(), back.end());
        for (Hop& hop : back) std::swap(hop.entry, hop.exit);
        return back;
    }

private:
    static constexpr u8 no_exit = 0xFF;

    struct Attachment {
        Index hub = nowhere;  ///< Its own switch, or else the one that it has a link to.
        Capacity capacity;
        bool is_up = false;
        u16 turn = 0;  ///< Of a host: hosts are counted switch by switch.
    };

    /// From one switch to another.
    struct Way {
        u8 exit = no_exit;
        u8 entry = no_exit;
        Capacity capacity;
        u16 hops = 0;
    };

    /// What a forwarding table needs to know of a LID.
    struct Goal {
        Index hub = nowhere;
        u16 turn = 0;
        u8 offset = 0;     ///< Among the LIDs of its port.
        u8 last_exit = 0;  ///< From `hub`. Zero if that is the goal.
    };

    /// The exits of one switch that are equally good for another.
    struct Choice {
        Index first = nowhere;  ///< In `equal_exits_`, once they are known.
        u16 hops = 0;
        u8 count = 0;
    };

    struct Trunk {
        u64 weight;
        Index far_hub;
        Way back;
    };

    /// A hop outweighs the tie-breaking parts of any route, and no route overflows.
    static constexpr u64 hop_weight = u64{1} << 47;

    static u64 weight_of(Index cable) {
        u64 mixed = (cable + u64{1}) * 0x9E37'79B9'7F4A'7C15;
        mixed = (mixed ^ mixed >> 32) * 0xD6E8'FEB8'6659'FD93;
        return hop_weight + (mixed >> 33);
    }

    const Attachment& at(const NodePort& port) const { return ports_[topology_->index_of(port)]; }

    void attach_ports(const Cabling& cabling) {
        ports_.resize(topology_->ports().size());
        Index hubs = 0;
        u16 hosts = 0;
        Link previous;
        Capacity capacity = capacity_of(previous);  // Slow to work out, and mostly the same.
        for (const NodePort& port : topology_->ports()) {
            const Link& link = cabling.link(port);
            if (std::exchange(previous, link) != link) capacity = capacity_of(link);
            Attachment& own = ports_[topology_->index_of(port)];
            own.capacity = capacity;
            own.is_up = !cabling.is_down(port);
            hubs += port.number == 0 ? 1 : 0;
            if (!own.is_up || !topology_->node_of(port).is_switch()) continue;
            own.hub = hubs - 1;
            const NodePort* peer = topology_->peer_of(port);
            if (peer == nullptr || !peer->is_end_port()) continue;
            ports_[port.peer].hub = own.hub;
            ports_[port.peer].turn = hosts++;
        }
    }

    Goal goal_of(const NodePort& to) const {
        const bool is_host = to.number != 0 && at(to).hub != nowhere;
        return {at(to).hub, at(to).turn, 0, is_host ? topology_->peer_of(to)->number : u8{0}};
    }

    void list_goals() {
        has_hosts_.resize(trees_.size());
        goals_.resize(topology_->highest_lid().value() + std::size_t{1});
        for (std::size_t lid = 0; lid < goals_.size(); ++lid) {
            const NodePort* to = topology_->port(Lid{static_cast<u16>(lid)});
            if (to == nullptr) continue;
            goals_[lid] = goal_of(*to);
            goals_[lid].offset = static_cast<u8>(lid - to->lid.value());
            if (goals_[lid].last_exit != 0) has_hosts_[goals_[lid].hub] = true;
        }
    }

    u8 exit_to(Index near, Goal goal) {
        if (near == nowhere || goal.hub == nowhere) return no_exit;
        if (near == goal.hub) return goal.last_exit;
        if (goal.last_exit == 0) return between(near, goal.hub).exit;
        if (near != choosing_ || choices_[goal.hub].first == nowhere) choose(near, goal.hub);
        const auto [first, hops, count] = choices_[goal.hub];
        if (count == 0) return no_exit;
        // The second term differs from level to level of a tree. Without it, the hosts that share
        // an exit at one level would all share one at the next.
        const u32 turn = goal.turn;
        return equal_exits_[first + (turn + turn / count * hops + goal.offset) % count];
    }

    std::vector<Hop> walk(const NodePort& from, const NodePort& to) {
        std::vector<Hop> all{{}};
        for (const NodePort* port = &from; &topology_->end_port_of(*port) != &to;) {
            const Node& node = topology_->node_of(*port);
            all.back().exit = node.is_switch() ? topology_->port(node, *exit(*port, to)) : port;
            port = topology_->peer_of(*all.back().exit);
            all.push_back({port, nullptr});
        }
        return all;
    }

    /// The tree of `near` comes first, so that a forwarding table stays in the processor's cache.
    Way between(Index near, Index far) {
        if (trees_[near].empty()) {
            if (!trees_[far].empty()) return trees_[far][near];
            grow({near, far});
        }
        const Way back = trees_[near][far];
        return {back.entry, back.exit, back.capacity, back.hops};
    }

    /// A forwarding table needs this for each host of a far switch, so the answers of one switch
    /// are kept.
    void choose(Index near, Index far) {
        if (std::exchange(choosing_, near) != near) {
            has_chosen_all_ = false;
            equal_exits_.clear();
            choices_.assign(trees_.size(), {});
        }
        const Way way = between(near, far);
        std::array<u8, no_exit> equal{};
        u8 count = 0;
        for (const Trunk& trunk : trunks_of(near)) {
            // Hops and capacity are the same both ways, so it need not be turned round.
            const std::vector<Way>& tree = trees_[trunk.far_hub];
            if (tree.empty() && trees_[far].empty()) grow({trunk.far_hub, far});
            const Way& rest = !tree.empty() ? tree[far] : trees_[far][trunk.far_hub];
            equal[count] = trunk.back.entry;
            if (rest.hops + 1 == way.hops && (rest.capacity & trunk.back.capacity) == way.capacity)
                ++count;
        }
        choices_[far] = {static_cast<Index>(equal_exits_.size()), way.hops, count};
        equal_exits_.insert(equal_exits_.end(), equal.begin(), equal.begin() + count);
    }

    /// Whoever reads a second block of a table will read the rest. In the order of its LIDs, each
    /// step of each choice would miss the processor's cache.
    void choose_all(Index near) {
        if (near == nowhere || std::exchange(has_chosen_all_, true)) return;
        for (const Trunk& trunk : trunks_of(near)) {
            if (trees_[trunk.far_hub].empty()) grow({trunk.far_hub});
        }
        for (Index far = 0; far < trees_.size(); ++far) {
            if (has_hosts_[far] && far != near) choose(near, far);
        }
    }

    std::span<const Trunk> trunks_of(Index hub) const {
        return {trunks_.data() + first_trunk_[hub], trunks_.data() + first_trunk_[hub + 1]};
    }

    /// For one way, both ends are grown: the next question will mostly share one of them.
    void grow(std::initializer_list<Index> roots) {
        grown_ += roots.size();
        if (grown_ * trees_.size() * sizeof(Way) > max_route_cache_bytes) {
            for (std::vector<Way>& tree : trees_) tree = std::vector<Way>{};
            grown_ = roots.size();
        }
        for (const Index root : roots) trees_[root] = ways_to(root);
    }

    /// Breadth first, so that a switch's way is final before the search goes on from it.
    std::vector<Way> ways_to(Index root) const {
        std::vector<Way> ways(trees_.size());
        std::vector<u64> weights(trees_.size(), ~u64{0});
        ways[root] = {0, 0, {}};
        weights[root] = 0;
        std::vector<Index> reached{root};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const Index hub = reached[next];
            // No way goes through the furthest switches, which in a tree are a third of all.
            if (reached.size() == ways.size() && ways[hub].hops == ways[reached.back()].hops) break;
            const u64 so_far = weights[hub];
            for (const auto& [weight, far, back] : trunks_of(hub)) {
                if (so_far + weight >= weights[far]) continue;
                if (ways[far].exit == no_exit) reached.push_back(far);
                weights[far] = so_far + weight;
                ways[far] = {back.exit, hub == root ? back.entry : ways[hub].entry,
                             back.capacity & ways[hub].capacity,
                             static_cast<u16>(ways[hub].hops + 1)};
            }
        }
        return ways;
    }

    const Topology* topology_;
    std::vector<Attachment> ports_;
    std::vector<Trunk> trunks_;
    std::vector<Index> first_trunk_;
    std::vector<std::vector<Way>> trees_;  ///< The ways from all switches to one, or none yet.
    std::size_t grown_ = 0;
    std::vector<Goal> goals_;      ///< By LID. Empty until a forwarding table is read.
    std::vector<bool> has_hosts_;  ///< For each switch, as long as `goals_` is known.
    Index choosing_ = nowhere;     ///< The switch that the next three are of.
    bool has_chosen_all_ = false;
    std::vector<Choice> choices_;  ///< For each far switch.
    std::vector<u8> equal_exits_;
};

}  // namespace ibwire::fake::detail
