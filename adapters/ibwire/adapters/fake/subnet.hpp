// A fabric as its subnet manager sees it now: what is up, who may see whom, and what has happened.
#pragma once

#include <ibwire/adapters/fake/routes.hpp>
#include <ibwire/client/transport.hpp>
#include <ibwire/ib/traps.hpp>

namespace ibwire::fake {

/// The defaults are those of OpenSM on ibsim.
struct Settings {
    Dialect dialect = Dialect::infiniband;
    u64 prefix = Gid::link_local_prefix;
    u64 sa_key =
        1;  ///< Requests that carry it are trusted; those with another nonzero key, dropped.
    u16 multicast_lids = 1024;
    std::size_t max_table_bytes = std::size_t{64} << 20;  ///< A longer reply is NO_RESOURCES.
    std::size_t logged_requests = 10'000;                 ///< How many of the latest are kept.
};

/// Every path's PacketLifeTime but a loopback's.
inline constexpr u8 subnet_timeout = 18;

/// Something to report to subscribers.
struct Event {
    u16 trap = 0;
    Gid gid;
    const NodePort* port = nullptr;  ///< Reported to those who may see this port or, without one,
    PKey p_key = {};                 ///< to the members of this partition.
};

/// For a value that has been checked already, where `set` cannot know so.
constexpr void set_checked(auto&& record, auto field, const auto& value) {
    if (!record.try_set(field, value)) std::abort();
}

class Subnet {
public:
    Subnet(Fabric fabric, const Settings& settings)
        : fabric_{std::move(fabric)}, settings_{settings}, routes_{fabric_}, sm_{&fabric_.home()} {}

    Subnet(const Subnet&) = delete;
    Subnet& operator=(const Subnet&) = delete;

    const Fabric& fabric() const { return fabric_; }
    const Settings& settings() const { return settings_; }
    Routes& routes() { return routes_; }
    const NodePort& sm() const { return *sm_; }
    Duration now() const { return now_; }
    Gid gid_of(const NodePort& port) const { return {settings_.prefix, port.guid}; }
    bool is_local(Gid gid) const { return gid.is_link_local() || gid.prefix == settings_.prefix; }

    /// The end port in service with this LID or GUID, or null.
    const NodePort* port(auto lid_or_guid) const {
        const NodePort* found = fabric_.port(lid_or_guid);
        return found != nullptr && found->in_service ? found : nullptr;
    }

    /// The key of `a` for a partition in which it may talk to `b`: `wanted`'s, or else the one
    /// that OpenSM finds first, which compares keys from their low byte.
    std::optional<PKey> shared_key(const NodePort& a, const NodePort& b,
                                   std::optional<PKey> wanted = {}) const {
        if (is_blind(a) || is_blind(b)) return wanted.value_or(PKey::default_full);
        const auto order = [](PKey key) { return swap_bytes(key.base(), 2); };
        std::optional<PKey> first;
        for (const PKey own : fabric_.p_keys(a)) {
            if ((wanted && wanted->base() != own.base()) ||
                (first && order(*first) <= order(own))) {
                continue;
            }
            for (const PKey other : fabric_.p_keys(b)) {
                if (own.admits(other)) first = own;
            }
        }
        return first;
    }

    bool sees(const NodePort& a, const NodePort& b) const { return &a == &b || shared_key(a, b); }

    /// Whether `port` is a member, full or limited. Everyone is in the invalid partition.
    bool is_in(const NodePort& port, PKey partition) const {
        const auto keys = fabric_.p_keys(port);
        return !partition.is_valid() || is_blind(port) ||
               std::any_of(keys.begin(), keys.end(),
                           [&](PKey key) { return key.base() == partition.base(); });
    }

    void announce(const Event& event) { events_.push_back(event); }
    bool has_events() const { return !events_.empty(); }
    std::vector<Event> take_events() { return std::exchange(events_, {}); }

    void advance(Duration time) { now_ += std::min(time, Duration::max() / 2 - now_); }

    void move_sm(const NodePort& port) {
        sm_ = &fabric_.end_port_of(port);
        sweep();
    }

    /// Both ends of a link go together. A switch's port 0 takes all of its links with it.
    void set_down(const NodePort& port, bool down) {
        const auto affected =
            port.number == 0 ? fabric_.ports_of(fabric_.node_of(port)) : std::span{&port, 1};
        std::vector<const NodePort*> changed;
        for (const NodePort& each : affected) {
            for (const NodePort* end : {&each, fabric_.peer_of(each)}) {
                if (end != nullptr && std::exchange(edit(*end).down, down) != down) {
                    changed.push_back(&fabric_.end_port_of(*end));
                }
            }
        }
        routes_ = Routes{fabric_};
        sweep();
        for (const NodePort* owner : changed) {
            if (owner->number != 0 || !owner->in_service || owner == &port) continue;
            announce({trap::link_state_changed, gid_of(*owner), owner});
        }
    }

private:
    bool is_blind(const NodePort& port) const { return fabric_.p_keys(port).empty(); }
    NodePort& edit(const NodePort& port) { return fabric_.ports_[fabric_.index_of(port)]; }

    /// A part of the fabric that was never cabled to the manager's stays listed: the topology has
    /// it, so some manager saw it.
    void sweep() {
        Routes cables{fabric_, true};
        for (const Index index : fabric_.listed_end_ports()) {
            NodePort& each = fabric_.ports_[index];
            const bool in_service =
                routes_.capacity(each, *sm_) || (!each.down && !cables.capacity(each, *sm_));
            if (std::exchange(each.in_service, in_service) == in_service) continue;
            announce({in_service ? trap::gid_in_service : trap::gid_out_of_service, gid_of(each),
                      &each});
        }
    }

    Fabric fabric_;
    Settings settings_;
    Routes routes_;
    const NodePort* sm_;
    Duration now_{};
    std::vector<Event> events_;
};

}  // namespace ibwire::fake
