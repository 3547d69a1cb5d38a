#pragma once

#include <ibwire/client/calls/sa.hpp>
#include <ibwire/fabric/detail/route_sweep.hpp>
#include <ibwire/fabric/detail/route_to.hpp>
#include <ibwire/fabric/detail/sa_findings.hpp>
#include <ibwire/fabric/discover.hpp>

#include <tuple>

namespace ibwire {
namespace detail {

/// Starts again, a few times, if a switch dies on the way.
template <class R>
Result<Discovery> discover_by_route(Client& client, const DiscoveryOptions& options,
                                    const Port& own) {
    constexpr int most_sweeps = 3;
    const Result<Route> start = options.from ? route_to<R>(client, own, *options.from) : Route{};
    if (!start) return start.error();
    for (int sweeps = 1;; ++sweeps) {
        RouteSweep<R> sweep{client, options.max_hops};
        if (const Result<> started = sweep.run(*start); !started) return started.error();
        if (sweeps < most_sweeps && sweep.has_lost_a_switch()) continue;
        Result<Discovery> found = sweep.finish();
        if (!found || !options.from) return found;
        const NodePort& home = found->topology.home();
        if (options.from->base(home.lmc) == home.whole_lid()) return found;
        return Error::transport("the forwarding tables lead LID " + to_string(*options.from) +
                                    " to " + found->topology.label(home) +
                                    ", which does not have it",
                                std::errc::host_unreachable);
    }
}

/// Asks for the tables at once, so that they are of nearly one instant, and reads them in order.
template <class... R>
Result<> add_sa_tables(Client& client, SaFindings& found, RecordList<R...> /*tables*/) {
    std::tuple<std::optional<Result<Records<R>>>...> tables;
    const auto ask = [&]<class T>(std::optional<Result<Records<T>>>& table) {
        client.submit(sa::get_table<T>(),
                      [&table](Result<Records<T>> got) { table.emplace(std::move(got)); });
    };
    Result<> whole = success();
    const auto read = [&](auto& table) {
        // A failure of the transport reaches the requests that it ends.
        while (!table) static_cast<void>(client.process(Duration::max()));
        if (!*table) whole = table->error();
        if (!whole) return;
        for (const auto record : **table) found.add(record);
    };
    std::apply([&](auto&... each) { (ask(each), ...), (read(each), ...); }, tables);
    return whole;
}

/// The SA has no record of FDR10, so the ports that show QDR are asked themselves.
inline void ask_for_fdr10(Client& client, FoundFabric& findings) {
    using R = MlnxExtendedPortInfo;
    std::vector<Call<R, Value<R>>> calls;
    std::vector<Place> places;
    for (Index node = 0; node < findings.nodes().size(); ++node) {
        for (unsigned number = 1; number <= findings.node({node}).port_count; ++number) {
            const Place place{node, static_cast<u8>(number)};
            if (!findings.may_hide_fdr10(place)) continue;
            calls.push_back(
                smp::get<R>(findings.port(findings.end_port_of(place)).identity().lid, number));
            places.push_back(place);
        }
    }
    auto place = places.begin();
    for (const Result<Value<R>>& info : client.call_all(calls)) {
        if (info) findings.note(*place, View<R>{*info});
        else if (info.error().kind != Error::Kind::remote)
            findings.fail({place->node}, info.error());
        ++place;
    }
}

template <class R>
Result<Discovery> discover_by_sa(Client& client, const DiscoveryOptions& options, AnyLid own) {
    SaFindings found;
    const Result<> added = add_sa_tables(client, found, typename R::SaTables{});
    if (!added) return added.error();
    ask_for_fdr10(client, found.findings);
    return found.finish(options.from.value_or(own), options.max_hops);
}

template <class R>
Result<Discovery> discover_with(Client& client, const DiscoveryOptions& options, const Port& own) {
    if (options.by == DiscoverBy::sa) return discover_by_sa<R>(client, options, own.lid);
    // A small question first: a dead SA would keep a table waiting four times as long.
    if (options.by == DiscoverBy::route || options.max_hops || own.sm_lid == Lid{} ||
        !client.call(sa::get<typename R::ClassPortInfo>())) {
        return discover_by_route<R>(client, options, own);
    }
    Result<Discovery> by_sa = discover_by_sa<R>(client, options, own.lid);
    if (by_sa && by_sa->unreached.empty()) return by_sa;
    Result<Discovery> by_route = discover_by_route<R>(client, options, own);
    return by_route || !by_sa ? std::move(by_route) : std::move(by_sa);
}

}  // namespace detail

IBWIRE_INLINE Result<Discovery> discover(Client& client, const DiscoveryOptions& options) {
    const Result<Port> own = client.port();
    if (!own) return own.error();
    const bool opa = own->dialect == Dialect::omni_path;
    if (options.from && (!options.from->is_unicast() || (options.from->is_long() && !opa))) {
        return Error::malformed(to_string(*options.from) + " is no unicast LID");
    }
    return opa ? detail::discover_with<OmniPathRecords>(client, options, *own)
               : detail::discover_with<InfiniBandRecords>(client, options, *own);
}

}  // namespace ibwire
