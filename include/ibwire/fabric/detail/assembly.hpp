// From findings to a topology, and to a list of what it lacks.
#pragma once

#include <ibwire/fabric/detail/findings.hpp>
#include <ibwire/fabric/discovery.hpp>

namespace ibwire::detail {

/// The part of the findings that is wanted.
struct Extent {
    Place home;
    std::optional<unsigned> max_hops;
    /// An SA vouches for nodes to which no cable leads; in a sweep they are gone. And opa-fm's has
    /// no record of a port that is down.
    bool is_from_sa = false;
};

/// Walks out from the home along the cables on which both ends agree.
class Assembly {
public:
    Assembly(const FoundFabric& findings, const Extent& extent)
        : findings_{findings}, extent_{extent}, failures_{findings.failures()},
          peers_(findings.port_count()), placed_(findings.nodes().size(), nowhere) {}

    Result<Discovery> finish() && {
        join_ends();
        visit(extent_.home.node, 0);
        spread();
        for (Index node = 0; extent_.is_from_sa && !extent_.max_hops && node < placed_.size();
             ++node) {
            visit(node, 0);
            spread();
        }
        builder_.set_home(socket(extent_.home));
        Result<Topology> topology = std::move(builder_).build();
        if (!topology) return topology.error();
        return Discovery{std::move(*topology), std::move(unreached_)};
    }

private:
    struct Visit {
        Index node;
        unsigned hops;
    };

    void for_each_port(Index node, auto&& act) const {
        for (unsigned number = 1; number <= findings_.node({node}).port_count; ++number) {
            act(Place{node, static_cast<u8>(number)});
        }
    }

    Place& peer(Place place) { return peers_[findings_.index_of(place)]; }
    TopologyBuilder::Socket socket(Place place) const {
        return {placed_[place.node], place.number};
    }

    /// Two nodes with one GUID look like one node whose port leads to two places.
    void join_ends() {
        for (Index node = 0; node < placed_.size(); ++node) {
            for_each_port(node, [&](Place near) {
                const FoundFabric::FoundPort& own = findings_.port(near);
                const Place far = own.leads_to;
                if (!far || peer(near)) return;
                const FoundFabric::FoundPort& other = findings_.port(far);
                const bool agrees = other.leads_to == near || other.sweep < own.sweep;
                if (agrees && far != near && !peer(far)) {
                    peer(near) = far;
                    peer(far) = near;
                } else if (other.sweep <= own.sweep) {
                    failures_.try_emplace(near, FoundFabric::duplicate(findings_.node(far).guid));
                }
            });
        }
    }

    void visit(Index node, unsigned hops) {
        if (placed_[node] != nowhere) return;
        placed_[node] = builder_.add(findings_.node({node})).node;
        visits_.push_back({node, hops});
        if (findings_.node({node}).is_switch()) describe({node, 0});
    }

    void spread() {
        for (; spread_ < visits_.size() && !builder_.error(); ++spread_) {
            const Visit at = visits_[spread_];
            report_unread(at.node);
            const bool is_switch = findings_.node({at.node}).is_switch();
            for_each_port(at.node, [&](Place near) {
                const bool forwards = is_switch || near == extent_.home;
                const bool is_wanted = extent_.max_hops ? forwards && at.hops < *extent_.max_hops
                                                        : forwards || extent_.is_from_sa;
                if (is_wanted || near == extent_.home) describe(near);
                if (is_wanted) follow(near, at.hops + 1);
            });
        }
    }

    void follow(Place near, unsigned hops) {
        const Place far = peer(near);
        if (!far) return report_unknown_peer(near);
        if (laid_[findings_.index_of(near)]) return;
        laid_[findings_.index_of(far)] = true;
        visit(far.node, hops);
        describe(far);
        builder_.link(socket(near), socket(far),
                      lower_of(findings_.link_at(near), findings_.link_at(far)));
    }

    void describe(Place place) {
        if (place.number != 0) builder_.enable(socket(place), findings_.enabled_at(place));
        if (findings_.end_port_of(place) == place)
            builder_.identify(socket(place), findings_.port(place).identity());
    }

    void report(Place place, const char* by_default) {
        const auto failure = failures_.find(place);
        if (failure == failures_.end() && by_default == nullptr) return;
        unreached_.push_back(
            {findings_.node(place).guid, place.number,
             failure != failures_.end() ? failure->second : Error::malformed(by_default)});
    }

    void report_unread(Index node) {
        const bool is_switch = findings_.node({node}).is_switch();
        bool lacks_port = is_switch && !findings_.port({node}).is_read();
        const bool omits_down_ports = extent_.is_from_sa && findings_.port({node}).on_omni_path;
        for_each_port(node, [&](Place place) {
            const bool counts =
                (is_switch && !omits_down_ports) || peer(place) || place == extent_.home;
            lacks_port = lacks_port || (counts && !findings_.port(place).is_read());
        });
        const char* lack = !findings_.nodes()[node].is_named ? "its name is not known"
                           : lacks_port                      ? "the state of a port is not known"
                                                             : nullptr;
        report({node}, lack);
    }

    void report_unknown_peer(Place place) {
        if (!findings_.port(place).is_up()) return;
        report(place, "the link is up, but its other end is not known");
    }

    const FoundFabric& findings_;
    Extent extent_;
    std::map<Place, Error> failures_;
    std::vector<Place> peers_;
    std::vector<bool> laid_ = std::vector<bool>(peers_.size());
    std::vector<Index> placed_;  ///< In the builder, for each node of the findings.
    std::vector<Visit> visits_;
    std::size_t spread_ = 0;
    TopologyBuilder builder_;
    std::vector<Unreached> unreached_;
};

}  // namespace ibwire::detail
