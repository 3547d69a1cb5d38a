// Ports that go down, links below what they enable, and ports that turn to another SM.
#pragma once

#include <ibwire/ib/node.hpp>
#include <ibwire/ib/sm.hpp>
#include <ibwire/stats/detail/ledger.hpp>
#include <ibwire/stats/detail/mode_bits.hpp>

#include <bitset>

namespace ibwire::detail {

/// A node is known by its GUID once a NodeInfo has come from its route or LID, and else by that.
class PortWatch {
public:
    explicit PortWatch(std::ptrdiff_t& room)
        : downs_{FindingKind::port_down, room}, slow_{FindingKind::slow_link, room},
          new_masters_{FindingKind::sm_change, room} {}

    [[gnu::noinline]] void see(const Sighting& now, View<NodeInfo> node) {
        const Arrival arrival{{node.get(&NodeInfo::node_guid).value()},
                              node.get(&NodeInfo::local_port_num),
                              node.get(&NodeInfo::node_type)};
        const std::optional<Party> sender = sender_of(now);
        if (arrival.node == Id{} || !sender) return;
        Arrival& known = arrivals_[Id::of(*sender)];
        if (known != arrival) known = arrival;
        latest_.reset();
        if (slow_.empty()) return;
        const PortId near = port_before(now), far{arrival.node, arrival.port};
        if (auto* const line = slow_.find(near.id())) line->peer = far;
        if (auto* const line = slow_.find(far.id())) line->peer = near;
    }

    void see(const Sighting& now, View<PortInfo> port) {
        if (const auto sender = sender_of(now))
            see(now, *sender, static_cast<u8>(now.mad.modifier()), port);
    }

    void see(const Sighting& now, View<PortInfoRecord> record) {
        const Lid lid = record.get(&PortInfoRecord::endport_lid);
        see(now, Party::service({lid}), record.get(&PortInfoRecord::port_num),
            record.get(&PortInfoRecord::port_info), lid);
    }

    [[gnu::noinline]] void see(const Sighting& now, View<SMInfo> sm, AnyLid lid) {
        const Guid guid = sm.get(&SMInfo::guid);
        if (sm.get(&SMInfo::sm_state) != SmState::master || guid == Guid{}) return;
        const Guid before = std::exchange(master_, guid);
        if (before == Guid{} || before == guid) return;
        auto* const line =
            new_masters_.add({guid.value()}, now, {lid.is_permissive() ? AnyLid{} : lid, guid});
        if (line != nullptr && line->seen.count == 1) line->guid_before = before;
    }

    /// Fills in the GUID for a LID, or the LID for a GUID.
    void complete(Site& site) {
        const Arrival* const arrival =
            site.lid != Lid{} ? arrivals_.find(Id::of(site.lid)) : nullptr;
        if (arrival != nullptr && site.guid == Guid{}) site.guid = Guid{arrival->node.value};
        const Node* const node = nodes_.find({site.guid.value()});
        if (node != nullptr && site.lid == Lid{}) site.lid = node->lid;
    }

    void report(std::vector<Finding>& all) {
        downs_.report(all, [](const auto& line, Site&) -> std::string {
            if (line.seen.count == 1 && !line.is_back) return "went Down";
            return join("flapped: went Down ", times(line.seen.count),
                        line.is_back ? ", and came back" : ", and is still Down");
        });
        slow_.report(all,
                     [this](const auto& line, Site&) { return slowness(line, line.seen.frame); });
        new_masters_.report(all, [this](const auto& line, Site&) -> std::string {
            if (line.lid_before != Lid{})
                return join("became the master SM, in place of LID ", line.lid_before.value());
            return ports_turned_ ? ""
                                 : join("became the master SM, in place of GUID ",
                                        to_string(line.guid_before));
        });
    }

private:
    /// What a route or a LID leads to.
    struct Arrival {
        Id node;
        u8 port = 0;
        NodeType type{};  // Zero until a NodeInfo says.

        bool operator==(const Arrival&) const = default;
    };

    struct Node {
        std::bitset<256> up, active;  // As each port was last seen.
        Lid lid, master;
    };

    struct PortId {
        Id node;
        u8 number = 0;

        Id id() const { return {hash_words(node.value, number)}; }
    };

    struct Down {
        bool is_back = false;
    };

    struct Slow {
        ModeBits active, enabled;
        PortId peer;  // No node if it is unknown.
    };

    struct NewMaster {
        Lid lid_before;
        Guid guid_before;
    };

    /// A sweep asks for the ports of a node in turn, so most look-ups are this one.
    struct Latest {
        Party party;
        Arrival arrival;
        Node* node;
    };

    /// Nothing if a snap length has cut off the route, which alone tells one node from another.
    static std::optional<Party> sender_of(const Sighting& now) {
        const Party sender = Ends::of(now.message, now.mad, true).target;
        const bool is_lost = sender == Party{} && now.mad.mgmt_class() == MgmtClass::subn_directed;
        return is_lost ? std::nullopt : std::optional{sender};
    }

    /// `lid` is given for a record of the SA.
    void see(const Sighting& now, const Party& party, u8 number, View<PortInfo> port,
             Lid lid = {}) {
        if (!latest_ || latest_->party != party) look_up(party);
        const Arrival& arrival = latest_->arrival;
        const bool is_switch = arrival.type == NodeType::switch_;
        if (number == 0 && !is_switch && arrival.type != NodeType{})
            number = port.get(&PortInfo::local_port_num);
        Node& node = *latest_->node;
        const bool has_lid =
            number == 0 || (!is_switch && port.get(&PortInfo::capability_mask).any());
        if (has_lid) see_addresses(now, port, node);

        const PortState state = port.get(&PortInfo::port_state);
        if (number == 0 || state == PortState::no_change) return;
        const bool up = state != PortState::down;
        const bool active = state >= PortState::armed;
        if (node.up[number] != up || node.active[number] != active)
            see_change(now, number, port, lid);
        if (up && ModeBits::active_on(port).is_below(ModeBits::enabled_on(port))) [[unlikely]] {
            see_slow(now, number, port, lid);
        }
    }

    [[gnu::noinline]] void look_up(const Party& party) {
        const Id id = Id::of(party);
        const Arrival* const known = arrivals_.find(id);
        const Arrival arrival = known != nullptr ? *known : Arrival{id};
        latest_ = {party, arrival, &nodes_[arrival.node]};
    }

    [[gnu::noinline]] void see_addresses(const Sighting& now, View<PortInfo> port, Node& node) {
        const Lid lid = port.get(&PortInfo::lid);
        const Lid master = port.get(&PortInfo::master_sm_lid);
        if (lid == Lid{} || master == Lid{}) return;
        if (std::exchange(node.lid, lid) != lid && latest_->arrival.type != NodeType{})
            arrivals_[Id::of(lid)] = latest_->arrival;
        const Lid before = std::exchange(node.master, master);
        if (before == master || before == Lid{}) return;
        // Every port says so, and that is one event.
        if (std::exchange(master_lid_, master) == master) return;
        auto* const line = new_masters_.add(Id::of(master), now, {master});
        if (line != nullptr && line->seen.count == 1) line->lid_before = before;
        ports_turned_ = ports_turned_ || line != nullptr;
    }

    [[gnu::noinline]] void see_change(const Sighting& now, u8 number, View<PortInfo> port,
                                      Lid lid) {
        Node& node = *latest_->node;
        const PortState state = port.get(&PortInfo::port_state);
        const bool up = state != PortState::down;
        const Id id = PortId{latest_->arrival.node, number}.id();
        auto* line = downs_.find(id);
        // An SM itself takes a new port from Init to Down, to change its MTU or its lanes.
        const bool lost_again = line != nullptr && node.up[number] && !up &&
                                port.get(&PortInfo::port_physical_state) != PhysicalState::link_up;
        if ((node.active[number] && state < PortState::armed) || lost_again)
            line = downs_.add(id, now, site_of(now, number, port, lid));
        if (line != nullptr) line->is_back = up;
        node.up[number] = up;
        node.active[number] = state >= PortState::armed;
    }

    [[gnu::noinline]] void see_slow(const Sighting& now, u8 number, View<PortInfo> port, Lid lid) {
        auto* const line = slow_.add(PortId{latest_->arrival.node, number}.id(), now,
                                     site_of(now, number, port, lid));
        if (line == nullptr) return;
        line->active = ModeBits::active_on(port);
        line->enabled = ModeBits::enabled_on(port);
        if (number == latest_->arrival.port && captured_way_of(now.mad))
            line->peer = port_before(now);
    }

    /// The port at which a directed route makes its last hop.
    PortId port_before(const Sighting& now) {
        const auto way = captured_way_of(now.mad);
        const unsigned hops = way ? way->hops : 0;
        if (hops == 0 || hops > Route::most_hops) return {};
        const Arrival* const before = arrivals_.find(Id::of(Party::end_of(*way, hops - 1)));
        return before != nullptr ? PortId{before->node, static_cast<u8>(way->path[hops])}
                                 : PortId{};
    }

    [[gnu::noinline]] Site site_of(const Sighting& now, u8 number, View<PortInfo> port,
                                   AnyLid lid) const {
        const Arrival& arrival = latest_->arrival;
        const auto way = captured_way_of(now.mad);
        if (lid == Lid{} && !way) lid = now.message.source.lid;
        if (lid == Lid{} && arrival.type != NodeType::switch_) lid = port.get(&PortInfo::lid);
        Site site{lid, Guid{arrival.type != NodeType{} ? arrival.node.value : 0},
                  way ? std::optional{Route{}} : std::nullopt, number};
        for (const std::byte exit : way ? way->ports() : ByteSpan{}) {
            if (site.route) site.route = site.route->then(static_cast<u8>(exit));
        }
        return site;
    }

    /// A link is only as good as its weaker end, so both count where the capture has both.
    std::string slowness(const Slow& own, u64 frame) {
        const std::string runs = join("runs at ", to_string(own.active));
        if (const auto* const other = slow_.find(own.peer.id())) {
            const ModeBits common = own.enabled & other->enabled;
            const bool is_told_there = other->seen.frame < frame && other->peer.node != Id{};
            if (is_told_there || !own.active.is_below(common)) return {};
            return join(runs, ", though both ends enable ", to_string(common));
        }
        const Node* const peer = own.peer.node != Id{} ? nodes_.find(own.peer.node) : nullptr;
        if (peer != nullptr && peer->up[own.peer.number]) return {};
        return join(runs, ", though it enables ", to_string(own.enabled),
                    "; its other end is not in the capture");
    }

    Memory<Arrival> arrivals_;
    Memory<Node> nodes_;
    std::optional<Latest> latest_;
    Ledger<Down> downs_;
    Ledger<Slow> slow_;
    Ledger<NewMaster> new_masters_;
    Guid master_;
    Lid master_lid_;
    bool ports_turned_ = false;  // So that SMInfo need not tell of the same change.
};

}  // namespace ibwire::detail
