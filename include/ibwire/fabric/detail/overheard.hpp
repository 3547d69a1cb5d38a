// Findings from the replies to someone else's sweep. Each reply says what it answers.
#pragma once

#include <ibwire/fabric/detail/sa_findings.hpp>
#include <ibwire/mad/owned_message.hpp>

#include <unordered_map>

namespace ibwire::detail {

template <AttributeRecord R>
MaybeView<R> carried(Mad mad) {
    return mad.carries(R::attribute) ? view<R>(mad.payload()) : std::nullopt;
}

/// The port that an SMP's modifier names. Its upper bits are flags.
inline u8 port_asked(Mad mad) { return static_cast<u8>(mad.modifier()); }

class OverheardRoutes {
public:
    void add(Mad mad) {
        const std::optional<Way> way = way_of(mad);
        if (!way) return;
        if (const auto info = carried<NodeInfo>(mad)) return meet(*way, *info);
        const auto found = reached_.find(*way);
        if (found == reached_.end()) return;
        const Place entry = found->second;
        const bool is_switch = findings_.node(entry).is_switch();
        const Place asked =
            is_switch || port_asked(mad) != 0 ? Place{entry.node, port_asked(mad)} : entry;
        if (const auto name = carried<NodeDescription>(mad)) findings_.note(entry, *name);
        if (const auto info = carried<SwitchInfo>(mad)) findings_.note(entry, *info);
        if (!findings_.has(asked)) return;
        if (const auto info = carried<PortInfo>(mad)) findings_.note(asked, *info);
        if (const auto info = carried<MlnxExtendedPortInfo>(mad)) findings_.note(asked, *info);
    }

    Result<Discovery> finish(std::optional<unsigned> max_hops) const {
        if (home_) return Assembly{findings_, {home_, max_hops}}.finish();
        return Error::malformed("the capture holds no sweep: neither NodeInfo by directed route, "
                                "nor the SA's table of nodes");
    }

private:
    /// The ports of a route.
    using Way = std::string;

    /// Nothing unless the SMP was directed from end to end.
    static std::optional<Way> way_of(Mad mad) {
        const auto route = mad.route();
        if (!route || !route->get(&DirectedRouteHeader::dr_slid).is_permissive() ||
            !route->get(&DirectedRouteHeader::dr_dlid).is_permissive()) {
            return std::nullopt;
        }
        const auto ports = route->get(&DirectedRouteHeader::initial_path);
        const std::size_t hops = route->get(&DirectedRouteHeader::hop_count);
        if (hops >= ports.size()) return std::nullopt;
        Way way;
        for (std::size_t hop = 1; hop <= hops; ++hop) way += static_cast<char>(ports[hop]);
        return way;
    }

    /// Every sweep starts by asking the local node who it is.
    void meet(const Way& way, View<NodeInfo> info) {
        if (way.empty()) findings_.begin_sweep();
        const Result<Place> far = findings_.meet(info);
        const Place near = last_exit(way);
        if (!far) {
            reached_.erase(way);
            if (near) findings_.fail(near, far.error());
            return;
        }
        reached_[way] = *far;
        if (way.empty()) home_ = findings_.end_port_of(*far);
        met_in_.resize(findings_.nodes().size());
        const bool is_first =
            std::exchange(met_in_[far->node], findings_.sweep()) != findings_.sweep();
        if (near && far->number != 0) findings_.link(near, *far, is_first);
    }

    Place last_exit(const Way& way) const {
        const auto before =
            way.empty() ? reached_.end() : reached_.find(way.substr(0, way.size() - 1));
        if (before == reached_.end()) return {};
        const Place exit{before->second.node, static_cast<u8>(way.back())};
        return exit.number != 0 && findings_.has(exit) ? exit : Place{};
    }

    FoundFabric findings_;
    std::unordered_map<Way, Place> reached_;
    std::vector<u32> met_in_;  ///< The latest sweep that met each node.
    Place home_;
};

class OverheardSa {
public:
    void add(const Message& message, Mad mad) {
        if (mad.mgmt_class() == MgmtClass::subn) {
            const auto info = carried<MlnxExtendedPortInfo>(mad);
            if (info)
                fdr10_[{message.source.lid, port_asked(mad)}] = Value<MlnxExtendedPortInfo>{*info};
        }
        if (!mad.sa() || !mad.is_table() || mad.sa()->get(&SaHeader::component_mask) != 0) return;
        const auto keep = [&](OwnedMessage& latest, Attribute attribute) {
            if (mad.carries(attribute)) latest.assign(message.destination, mad.bytes());
        };
        keep(nodes_, NodeRecord::attribute);
        keep(ports_, PortInfoRecord::attribute);
        keep(switches_, SwitchInfoRecord::attribute);
        keep(links_, LinkRecord::attribute);
    }

    Result<Discovery> finish(std::optional<unsigned> max_hops) const {
        SaFindings found;
        add_table<NodeRecord>(found, nodes_);
        add_table<PortInfoRecord>(found, ports_);
        add_table<SwitchInfoRecord>(found, switches_);
        add_table<LinkRecord>(found, links_);
        for (const auto& [port, info] : fdr10_) {
            const Place place = found.place(port.first, port.second);
            if (place) found.findings.note(place, View<MlnxExtendedPortInfo>{info});
        }
        return found.finish(nodes_.peer.lid, max_hops);
    }

private:
    template <class R>
    static void add_table(SaFindings& found, const OwnedMessage& reply) {
        if (reply.bytes.empty()) return;
        const Result<Table<R>> table = reply.mad().table<R>();
        if (!table) return;
        for (const View<R> record : *table) found.add(record);
    }

    OwnedMessage nodes_;
    OwnedMessage ports_;
    OwnedMessage switches_;
    OwnedMessage links_;
    std::map<std::pair<Lid, u8>, Value<MlnxExtendedPortInfo>> fdr10_;
};

}  // namespace ibwire::detail
