// A fabric as the built-in manager sees it now: what is up, who may see whom, and what has
// happened.
#pragma once

#include <ibwire/adapters/fake/detail/node/nodes.hpp>
#include <ibwire/adapters/fake/detail/sm/routes.hpp>
#include <ibwire/adapters/fake/fabric.hpp>
#include <ibwire/adapters/fake/settings.hpp>
#include <ibwire/client/transport.hpp>
#include <ibwire/ib/traps.hpp>

namespace ibwire::fake::detail {

/// Every path's PacketLifeTime but a loopback's.
inline constexpr u8 subnet_timeout = 18;

/// Something to report to subscribers.
struct Event {
    u16 trap = 0;
    Gid gid;
    const NodePort* port = nullptr;  ///< Reported to those who may see this port or, without one,
    PKey p_key = {};                 ///< to the members of this partition.
};

class Subnet {
public:
    Subnet(Nodes& nodes, const Cabling& cabling, const Settings& settings, const Duration& now)
        : nodes_{nodes}, fabric_{nodes.fabric()}, settings_{settings}, cabling_{cabling}, now_{now},
          routes_{cabling}, sm_{&fabric_.home()}, in_service_(fabric_.ports().size(), true) {}

    Subnet(const Subnet&) = delete;
    Subnet& operator=(const Subnet&) = delete;

    const Fabric& fabric() const { return fabric_; }
    const Settings& settings() const { return settings_; }
    bool is_omni_path() const { return settings_.dialect == Dialect::omni_path; }
    const Cabling& cabling() const { return cabling_; }
    Nodes& nodes() { return nodes_; }
    Routes& routes() { return routes_; }
    const NodePort& sm() const { return *sm_; }
    Duration now() const { return now_; }
    Gid gid_of(const NodePort& port) const { return {settings_.prefix, port.guid}; }
    bool is_local(Gid gid) const { return gid.is_link_local() || gid.prefix == settings_.prefix; }

    /// Whether the subnet manager can reach an end port.
    bool in_service(const NodePort& port) const { return in_service_[fabric_.index_of(port)]; }

    /// The end port in service with this LID or GUID, or null.
    const NodePort* port(auto lid_or_guid) const {
        const NodePort* found = fabric_.port(lid_or_guid);
        return found != nullptr && in_service(*found) ? found : nullptr;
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

    void move_sm(const NodePort& port) {
        sm_ = &port;
        sweep();
    }

    /// After links of the `changed` ports went down or came up.
    void sweep(std::span<const NodePort* const> changed) {
        sweep();
        for (const NodePort* each : changed) {
            const NodePort* owner = &fabric_.end_port_of(*each);
            // A switch that has died, or has just come back, has no change to tell of.
            if (owner->number != 0 || !in_service(*owner) ||
                std::ranges::count(changed, owner) != 0)
                continue;
            announce({trap::link_state_changed, gid_of(*owner), owner});
        }
    }

private:
    bool is_blind(const NodePort& port) const { return fabric_.p_keys(port).empty(); }

    /// A part of the fabric that was never cabled to the manager's stays listed: the topology has
    /// it, so some manager saw it.
    void sweep() {
        routes_ = Routes{cabling_};
        Routes cables{Cabling{fabric_}};
        for (const Index index : fabric_.listed_end_ports()) {
            const NodePort& each = fabric_.ports()[index];
            const bool serves = routes_.capacity(each, *sm_) ||
                                (!cabling_.is_down(each) && !cables.capacity(each, *sm_));
            if (in_service_[index] == serves) continue;
            in_service_[index] = serves;
            announce(
                {serves ? trap::gid_in_service : trap::gid_out_of_service, gid_of(each), &each});
        }
    }

    Nodes& nodes_;
    const Fabric& fabric_;
    const Settings& settings_;
    const Cabling& cabling_;
    const Duration& now_;
    Routes routes_;
    const NodePort* sm_;
    std::vector<bool> in_service_;
    std::vector<Event> events_;
};

inline Value<SMInfo> sm_info(const Subnet& subnet) {
    // The count is a heartbeat, so it must move with time.
    const auto beats = std::chrono::duration_cast<std::chrono::seconds>(subnet.now()).count() + 1;
    return Value<SMInfo>{}
        .set(&SMInfo::guid, subnet.sm().guid)
        .set(&SMInfo::act_count, static_cast<u32>(beats))
        .set(&SMInfo::sm_state, SmState::master);
}

}  // namespace ibwire::fake::detail
