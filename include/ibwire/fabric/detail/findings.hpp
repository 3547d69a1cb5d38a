// What discovery has heard so far, by whichever method. None of it is trusted to agree.
#pragma once

#include <ibwire/fabric/builder.hpp>
#include <ibwire/fabric/detail/port_facts.hpp>
#include <ibwire/fabric/records.hpp>

#include <map>

namespace ibwire::detail {

/// A port of a node that has been found.
struct Place {
    Index node = nowhere;
    u8 number = 0;

    explicit operator bool() const { return node != nowhere; }
    friend auto operator<=>(Place, Place) = default;
};

class FoundFabric {
public:
    struct FoundNode {
        Node node;  ///< Its `first_port` is that of port 0 here, which hosts are given too.
        bool is_named = false;
    };

    struct FoundPort {
        Guid guid;
        Place leads_to;  ///< As seen from this end.
        u32 sweep = 0;   ///< In which it was seen to lead there, or to be down. Zero if never.
        bool runs_fdr10 = false;
        bool enables_fdr10 = false;
        std::optional<Value<PortInfo>> info;
        std::optional<OpaPortFacts> on_omni_path;  ///< In place of `info`.

        bool is_read() const { return info || on_omni_path; }

        bool is_up() const {
            if (on_omni_path) return on_omni_path->is_up;
            return info && info->get(&PortInfo::port_state) != PortState::down;
        }

        TopologyBuilder::Identity identity() const {
            if (on_omni_path) return {guid, on_omni_path->lid, on_omni_path->lmc};
            if (info) return {guid, info->get(&PortInfo::lid), info->get(&PortInfo::lmc)};
            return {guid};
        }
    };

    const std::vector<FoundNode>& nodes() const { return nodes_; }
    std::size_t port_count() const { return ports_.size(); }
    const Node& node(Place place) const { return nodes_[place.node].node; }
    Index index_of(Place place) const { return node(place).first_port + place.number; }
    bool has(Place place) const { return place && place.number <= node(place).port_count; }
    const FoundPort& port(Place place) const { return ports_[index_of(place)]; }
    Place end_port_of(Place place) const {
        return node(place).is_switch() ? Place{place.node} : place;
    }

    /// What is heard from now on replaces what contradicts it.
    void begin_sweep() { ++sweep_; }
    u32 sweep() const { return sweep_; }

    /// Adds the node unless it is known, and gives the port by which it was reached.
    template <class Info>
    Result<Place> meet(View<Info> info) {
        return meet(node_in(info), info.get(&Info::port_guid), info.get(&Info::local_port_num));
    }

    Result<Place> meet(const Node& told, Guid port_guid, u8 entry) {
        Place place{by_guid_.find(told.guid), entry};
        if (name_of(told.type).empty() || told.guid == Guid{} || told.port_count == 0 ||
            told.port_count > TopologyBuilder::max_ports_per_node ||
            place.number < told.first_port_number() || place.number > told.port_count) {
            return Error::malformed("the NodeInfo of GUID " + to_string(told.guid) + " is invalid");
        }
        if (place && (node(place).type != told.type || node(place).port_count != told.port_count)) {
            return duplicate(told.guid);
        }
        const Index owner = by_port_guid_.find(port_guid);
        if (place && port(end_port_of(place)).guid != Guid{}) {
            if (port(end_port_of(place)).guid == port_guid) return place;
            return duplicate(told.guid);
        }
        if (owner != nowhere) return duplicate(port_guid);
        if (!place) {
            if (nodes_.size() == Topology::max_nodes || ports_.size() >= Topology::max_ports) {
                return Error::malformed("the fabric has more than 49151 nodes or 2000000 ports");
            }
            place.node = add(told);
        }
        edit(end_port_of(place)).guid = port_guid;
        if (port_guid != Guid{}) by_port_guid_.insert(port_guid, place.node);
        return place;
    }

    /// A cable, as seen from `near`. A switch can confirm it from the far end; a host cannot, and
    /// nobody asks a switch where it was first entered.
    void link(Place near, Place far, bool is_first_entry) {
        lead(near, far);
        if (port(far).sweep != sweep_ && (is_first_entry || !node(far).is_switch()))
            lead(far, near);
    }

    void name(Place place, std::string text) {
        nodes_[place.node].node.name = std::move(text);
        nodes_[place.node].is_named = true;
    }

    void note(Place place, View<NodeDescription> description) {
        name(place, description.get(&NodeDescription::node_string).str());
    }

    void note(Place place, View<opa::NodeDescription> description) {
        name(place, description.get(&opa::NodeDescription::node_string).str());
    }

    void note(Place place, View<opa::SwitchInfo> info) {
        nodes_[place.node].node.enhanced_port0 = info.get(&opa::SwitchInfo::enhanced_port0);
    }

    void note(Place place, View<SwitchInfo> info) {
        nodes_[place.node].node.enhanced_port0 = info.get(&SwitchInfo::enhanced_port0);
    }

    void note(Place place, View<PortInfo> info) {
        edit(place).info.emplace(info);
        note_state(place);
    }

    void note(Place place, View<opa::PortInfo> info) {
        edit(place).on_omni_path.emplace(info);
        note_state(place);
    }

    /// Of a port that is down, this is all that opa-fm reads.
    void note(Place place, View<opa::PortStateInfo> info) {
        if (place.number == 0 || info.get(&opa::PortStateInfo::port_state) != PortState::down)
            return;
        edit(place).on_omni_path.emplace();
        note_state(place);
    }

    /// The port that an Omni-Path port names as its neighbour, if its node has been found.
    Place neighbor_of(Place place) const {
        const std::optional<OpaPortFacts>& own = port(place).on_omni_path;
        if (!own || !own->is_up || place.number == 0 || own->neighbor_port == 0) return {};
        const Place far{by_guid_.find(own->neighbor), own->neighbor_port};
        return has(far) ? far : Place{};
    }

    /// Adds the cables of which both ends tell, though no SMP was seen to cross them.
    void link_neighbors() {
        for (Index index = 0; index < nodes_.size(); ++index) {
            for (Place near{index, 1}; near.number <= node(near).port_count; ++near.number) {
                const Place far = neighbor_of(near);
                if (far && neighbor_of(far) == near) lead(near, far);
            }
        }
    }

    void note(Place place, View<MlnxExtendedPortInfo> info) {
        using R = MlnxExtendedPortInfo;
        edit(place).runs_fdr10 = info.get(&R::link_speed_active) == MlnxSpeed::fdr10;
        edit(place).enables_fdr10 = info.get(&R::link_speed_enabled).has(MlnxSpeed::fdr10);
    }

    /// Why nothing is known beyond a port or, for number 0, why its node was not read whole.
    void fail(Place place, const Error& cause) { failures_.try_emplace(place, cause); }

    const std::map<Place, Error>& failures() const { return failures_; }

    /// As this end tells it.
    Link link_at(Place place) const {
        if (const auto& opa = port(place).on_omni_path) return opa->link;
        return port(place).info ? facts(place).link() : Link::unknown();
    }

    LinkModes enabled_at(Place place) const {
        if (const auto& opa = port(place).on_omni_path) return opa->enabled;
        return port(place).info ? facts(place).enabled() : LinkModes{};
    }

    /// Whether the port shows QDR, which is also how FDR10 looks.
    bool may_hide_fdr10(Place place) const {
        return place.number != 0 && port(place).info && port(place).is_up() &&
               may_run_fdr10(node(place).vendor_id) && link_at(place).speed == LinkSpeed::qdr;
    }

    static Error duplicate(Guid guid) {
        return Error::malformed("a second node has GUID " + to_string(guid));
    }

private:
    template <class Info>
    static Node node_in(View<Info> info) {
        return {info.get(&Info::node_type),         {},
                info.get(&Info::num_ports),         info.get(&Info::node_guid),
                info.get(&Info::system_image_guid), info.get(&Info::vendor_id),
                info.get(&Info::device_id)};
    }

    FoundPort& edit(Place place) { return ports_[index_of(place)]; }

    /// The port has its `info`.
    PortFacts facts(Place place) const {
        const FoundPort& own = port(place);
        const FoundPort& owner = port(end_port_of(place));
        return {*own.info, owner.info ? *owner.info : *own.info, own.runs_fdr10, own.enables_fdr10};
    }

    void note_state(Place place) {
        if (!port(place).is_up()) lead(place, {});
        else if (!port(place).leads_to) edit(place).sweep = 0;
    }

    void lead(Place from, Place to) {
        edit(from).leads_to = to;
        edit(from).sweep = sweep_;
    }

    Index add(Node node) {
        const auto index = static_cast<Index>(nodes_.size());
        by_guid_.insert(node.guid, index);
        node.first_port = static_cast<Index>(ports_.size());
        ports_.resize(ports_.size() + node.port_count + 1);
        nodes_.push_back({std::move(node)});
        return index;
    }

    std::vector<FoundNode> nodes_;
    std::vector<FoundPort> ports_;
    GuidIndex by_guid_;
    GuidIndex by_port_guid_;
    std::map<Place, Error> failures_;
    u32 sweep_ = 1;
};

}  // namespace ibwire::detail
