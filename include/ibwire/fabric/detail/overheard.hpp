// Findings from the replies to someone else's sweep. Each reply says what it answers.
#pragma once

#include <ibwire/core/whole.hpp>
#include <ibwire/fabric/detail/sa_findings.hpp>
#include <ibwire/mad/owned_message.hpp>
#include <ibwire/mad/way.hpp>
#include <ibwire/opa/aggregate.hpp>

#include <unordered_map>

namespace ibwire::detail {

/// Calls `visit(View<R>, port)` for each `R` in an SMP, which on Omni-Path may have several, and
/// have them in an Aggregate. The port is the one that a modifier names, whose upper bits are
/// flags.
template <AttributeRecord R>
void for_each_carried(Mad mad, auto visit) {
    const auto visit_all = [&](const auto& records, u32 modifier) {
        for (const View<R> record : records) visit(record, static_cast<u8>(modifier++));
    };
    if (mad.carries(R::attribute)) {
        if (const Result<Table<R>> table = mad.table<R>()) visit_all(*table, mad.modifier());
    } else if constexpr (R::attribute.dialect == Dialect::omni_path) {
        using opa::Aggregate;
        if (!mad.carries(Aggregate::attribute)) return;
        const Result<Table<Aggregate>> parts = mad.table<Aggregate>();
        for (const ByteSpan bytes : parts ? parts->raw() : RawTable{}) {
            if (const auto part = whole<Aggregate>(bytes))
                visit_all(part->template tail_of<R>(), part->get(&Aggregate::part_modifier));
        }
    }
}

class OverheardRoutes {
public:
    void add(const Message& message, Mad mad) {
        const std::optional<Ports> route =
            is_smp(mad.mgmt_class()) ? route_of(message, mad) : std::nullopt;
        if (!route) return;
        if (mad.dialect() == Dialect::omni_path) add<OmniPathRecords>(*route, mad);
        else add<InfiniBandRecords>(*route, mad);
    }

    Result<Discovery> finish(std::optional<unsigned> max_hops) const {
        // opa-fm sends nothing over a cable whose far end it knows already.
        if (home_ && findings_.port(home_).on_omni_path) {
            FoundFabric linked = findings_;
            linked.link_neighbors();
            return Assembly{linked, {home_, max_hops}}.finish();
        }
        if (home_) return Assembly{findings_, {home_, max_hops}}.finish();
        return Error::malformed("the capture holds no sweep: neither NodeInfo by directed route, "
                                "nor the SA's table of nodes");
    }

private:
    /// Those by which a route leaves each node.
    using Ports = std::string;

    /// From the home to the sender. opa-fm goes by LID as far as it can, and by ports from there.
    std::optional<Ports> route_of(const Message& message, Mad mad) const {
        const std::optional<Way> way = way_of(mad);
        if (way && (!way->dr_dlid.is_permissive() || way->hops > Route::most_hops))
            return std::nullopt;
        Ports route;
        if (!way || !way->dr_slid.is_permissive()) {
            const auto start = by_lid_.find(message.source.lid);
            if (start == by_lid_.end()) return std::nullopt;
            route = start->second;
        }
        for (const std::byte port : way ? way->ports() : ByteSpan{})
            route += static_cast<char>(port);
        return route.size() <= Route::most_hops ? std::optional{route} : std::nullopt;
    }

    template <class R>
    void add(const Ports& route, Mad mad) {
        // Only a route that was taken port by port shows by which cable it ends.
        const std::optional<Way> way = way_of(mad);
        if (way && (way->hops != 0 || way->dr_slid.is_permissive()))
            for_each_carried<typename R::NodeInfo>(mad, [&](auto info, u8) { meet(route, info); });
        const Place entry = entry_at(route);
        if (!entry) return;
        const auto of_node = [&](auto record, u8 /*port*/) { findings_.note(entry, record); };
        const auto of_port = [&](auto record, u8 port) {
            const bool is_switch = findings_.node(entry).is_switch();
            const Place asked = is_switch || port != 0 ? Place{entry.node, port} : entry;
            if (!findings_.has(asked)) return;
            findings_.note(asked, record);
            const auto& opa = findings_.port(asked).on_omni_path;
            if (opa && opa->lid.is_unicast() && asked == findings_.end_port_of(entry))
                by_lid_[opa->lid] = route;
        };
        for_each_carried<typename R::NodeDescription>(mad, of_node);
        for_each_carried<typename R::SwitchInfo>(mad, of_node);
        for_each_carried<typename R::PortInfo>(mad, of_port);
        for_each_carried<MlnxExtendedPortInfo>(mad, of_port);
        for_each_carried<opa::PortStateInfo>(mad, of_port);
    }

    Place entry_at(const Ports& route) const {
        const auto found = reached_.find(route);
        if (found != reached_.end()) return found->second;
        const Place exit = last_exit(route);
        return exit ? findings_.neighbor_of(exit) : Place{};
    }

    /// Every sweep starts by asking the local node who it is.
    void meet(const Ports& way, auto info) {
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

    Place last_exit(const Ports& way) const {
        const auto before =
            way.empty() ? reached_.end() : reached_.find(way.substr(0, way.size() - 1));
        if (before == reached_.end()) return {};
        const Place exit{before->second.node, static_cast<u8>(way.back())};
        return exit.number != 0 && findings_.has(exit) ? exit : Place{};
    }

    FoundFabric findings_;
    std::unordered_map<Ports, Place> reached_;
    std::unordered_map<AnyLid, Ports> by_lid_;
    std::vector<u32> met_in_;  ///< The latest sweep that met each node.
    Place home_;
};

template <class Records>
class OverheardSa {
public:
    void add(const Message& message, Mad mad) {
        if (mad.mgmt_class() == MgmtClass::subn) {
            for_each_carried<MlnxExtendedPortInfo>(mad, [&](auto info, u8 port) {
                fdr10_[{message.source.lid, port}] = Value<MlnxExtendedPortInfo>{info};
            });
        }
        if (!mad.sa() || !mad.is_table() || mad.sa()->get(&SaHeader::component_mask) != 0) return;
        for_each_table(Tables{}, [&]<class R>(std::size_t index, RecordList<R> /*record*/) {
            if (mad.carries(R::attribute)) latest_[index].assign(message.destination, mad.bytes());
        });
    }

    Result<Discovery> finish(std::optional<unsigned> max_hops) const {
        SaFindings found;
        for_each_table(Tables{}, [&]<class R>(std::size_t index, RecordList<R> /*record*/) {
            add_table<R>(found, latest_[index]);
        });
        for (const auto& [port, info] : fdr10_) {
            const Place place = found.place(port.first, port.second);
            if (place) found.findings.note(place, View<MlnxExtendedPortInfo>{info});
        }
        return found.finish(latest_[0].peer.lid, max_hops);
    }

private:
    using Tables = typename Records::SaTables;

    template <class... R>
    static void for_each_table(RecordList<R...> /*tables*/, auto visit) {
        std::size_t index = 0;
        (visit(index++, RecordList<R>{}), ...);
    }

    template <class R>
    static void add_table(SaFindings& found, const OwnedMessage& reply) {
        if (reply.bytes.empty()) return;
        const Result<Table<R>> table = reply.mad().table<R>();
        if (!table) return;
        for (const View<R> record : *table) found.add(record);
    }

    std::array<OwnedMessage, 4> latest_;  // The nodes' comes first.
    std::map<std::pair<Lid, u8>, Value<MlnxExtendedPortInfo>> fdr10_;
};

}  // namespace ibwire::detail
