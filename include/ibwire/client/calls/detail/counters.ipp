#pragma once

#include <ibwire/client/calls/counters.hpp>
#include <ibwire/client/calls/detail/errands.hpp>
#include <ibwire/client/calls/opa_pma.hpp>
#include <ibwire/client/calls/sa.hpp>
#include <ibwire/opa/node.hpp>

namespace ibwire::detail {

/// Calls `each(index, Result<PerfCapabilities>)` for every port, as soon as its node has answered,
/// and waits for all that this submits. So a node that is dead holds up only its own ports.
void with_capabilities(Errands& errands, std::span<const perf::PortAt> ports, const auto& each) {
    for (std::size_t first = 0, end = 0; first < ports.size(); first = end) {
        while (end < ports.size() && ports[end].lid == ports[first].lid) ++end;
        errands.wait_until(Client::backlog);
        errands.submit(perf::capabilities(ports[first].lid),
                       [&each, first, end](const Result<PerfCapabilities>& node) {
                           // An agent that will not say still has what every agent has.
                           const bool refused = !node && node.error().kind == Error::Kind::remote;
                           for (std::size_t index = first; index < end; ++index) {
                               each(index, refused ? PerfCapabilities{} : node);
                           }
                       });
    }
    errands.wait_until(0);
}

/// A record whose Set clears the counters that are given, and the optional ones that the node has.
template <Record R>
Value<R> clearing(PerfCapabilities node, u8 port, u16 select, u32 select2) {
    if (node.has(R::attribute, field_info(&R::port_xmit_wait)))
        select2 |= R::Select2::port_xmit_wait;
    if (node.has(R::attribute, field_info(&R::qp1_dropped))) select2 |= R::Select2::qp1_dropped;
    Value<R> record = Value<R>{}.set(&R::port_select, port).set(&R::counter_select, select);
    if (!record.try_set(&R::counter_select2, select2)) caller_bug("no such counter");
    return record;
}

inline Value<PortCountersExtended> clearing_wide(PerfCapabilities node, u8 port) {
    using R = PortCountersExtended;
    constexpr u16 without_ietf = R::Select::port_unicast_xmit_pkts - 1;
    const bool ietf = node.has(R::attribute, field_info(&R::port_unicast_xmit_pkts));
    const bool errors = node.has(R::attribute, field_info(&R::symbol_error_counter));
    return clearing<R>(node, port, ietf ? R::Select::all : without_ietf,
                       errors ? R::Select2::errors : 0);
}

inline std::vector<perf::Reading> read_port_statuses(Client& client,
                                                     std::span<const perf::PortAt> ports) {
    std::vector<perf::Reading> readings(ports.size(), {Counters{}});
    Errands errands{client};
    auto next = readings.begin();
    for (const perf::PortAt& port : ports) {
        errands.wait_until(Client::backlog);
        errands.submit(
            opa::pma::port_status(port.lid, port.number),
            [&client, &reading = *next++](const Result<WholeValue<opa::PortStatus>>& status) {
                if (status) reading.counters = Counters::in<opa::PortStatus>(status->view());
                else reading.counters = status.error();
                reading.time = client.now();
            });
    }
    errands.wait_until(0);
    return readings;
}

inline std::vector<Result<>> clear_port_statuses(Client& client,
                                                 std::span<const perf::PortAt> ports) {
    std::vector<Result<>> outcomes(ports.size(), success());
    Errands errands{client};
    auto next = outcomes.begin();
    for (const perf::PortAt& port : ports) {
        errands.wait_until(Client::backlog);
        errands.submit(opa::pma::clear_port_status(port.lid, {port.number}),
                       [&outcome = *next++](const auto& cleared) {
                           if (!cleared) outcome = cleared.error();
                       });
    }
    errands.wait_until(0);
    return outcomes;
}

/// Both dialects have the same fields, in another order.
inline Value<NodeInfo> common_form(const RecordInfo& layout, ByteSpan told) {
    Value<NodeInfo> node;
    for (const FieldInfo& field : info<NodeInfo>.fields) {
        const auto same = std::ranges::find(layout.fields, field.name, &FieldInfo::name);
        if (same == layout.fields.end() || !field.write(node.bytes(), same->read(told)))
            caller_bug("this is no NodeInfo");
    }
    return node;
}

/// `Info` and `Listed` are a dialect's NodeInfo and NodeRecord, and `ItsLid` is its LID.
template <Record Info, Record Listed, class ItsLid>
std::vector<Result<Value<NodeInfo>>> identify_by(Client& client,
                                                 std::span<const smp::Target> nodes) {
    std::vector<Result<Value<NodeInfo>>> found(nodes.size(), Value<NodeInfo>{});
    Errands errands{client};
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const auto from_sa = [&found, index](const Result<Value<Listed>>& record) {
            if (record)
                found[index] = common_form(info<Info>, record->get(&Listed::node_info).bytes());
        };
        const auto from_node = [&, index, from_sa](const Result<Value<Info>>& node) {
            if (node) return void(found[index] = common_form(info<Info>, node->bytes()));
            found[index] = node.error();
            if (nodes[index].route) return;
            const auto query = Query<Listed>{}.set(&Listed::lid, ItsLid{nodes[index].address->lid});
            errands.submit(sa::request(Method::get, query, read_record<Listed>), from_sa);
        };
        errands.wait_until(Client::backlog);
        errands.submit(smp::get<Info>(nodes[index]), from_node);
    }
    errands.wait_until(0);
    return found;
}

}  // namespace ibwire::detail

namespace ibwire::perf {

IBWIRE_INLINE Call<ClassPortInfo, PerfCapabilities> capabilities(Lid node) {
    constexpr auto read = [](const Reply& reply) -> Result<PerfCapabilities> {
        const Result<View<ClassPortInfo>> agent = reply.mad.record<ClassPortInfo>();
        if (!agent) return agent.error();
        return PerfCapabilities::of(*agent);
    };
    return make_call<ClassPortInfo>(Recipient::at(node, MgmtClass::perf), {}, +read);
}

IBWIRE_INLINE Result<Counters> counters(Client& client, AnyLid lid) {
    const auto nodes = identify(client, std::array{smp::Target{lid}});
    if (!nodes[0]) return nodes[0].error();
    return counters(client, lid, owning_port(*nodes[0]));
}

IBWIRE_INLINE Result<Counters> counters(Client& client, AnyLid node, u64 port) {
    if (port > all_ones(8)) return Error::malformed(std::string{detail::no_such_port});
    const PortAt where{node, static_cast<u8>(port)};
    return counters(client, {&where, 1})[0].counters;
}

IBWIRE_INLINE std::vector<Reading> counters(Client& client, std::span<const PortAt> ports) {
    if (client.dialect() == Dialect::omni_path) return detail::read_port_statuses(client, ports);
    std::vector<Reading> readings(ports.size(), {Counters{}});
    detail::Errands errands{client};
    const auto read = [&](std::size_t index, const Result<PerfCapabilities>& node) {
        Reading& reading = readings[index];
        if (!node) return void(reading = {node.error(), client.now()});
        const Counters blank{*node};
        reading.counters = blank;
        // Rates are mostly of data, so the time is that of the attribute which has it.
        const bool data_is_wide = blank.needs(PortCountersExtended::attribute);
        const auto take = [&client, &reading,
                           data_is_wide]<class R>(const Result<Value<R>>& record) {
            if (std::same_as<R, PortCountersExtended> == data_is_wide) reading.time = client.now();
            if (!record) reading.counters = record.error();
            else if (reading.counters) reading.counters->add(*record);
        };
        const auto [lid, number] = ports[index];
        if (blank.needs(PortCounters::attribute))
            errands.submit(get<PortCounters>(lid, number), take);
        if (data_is_wide) errands.submit(get<PortCountersExtended>(lid, number), take);
    };
    detail::with_capabilities(errands, ports, read);
    return readings;
}

IBWIRE_INLINE std::vector<Result<>> clear_counters(Client& client, std::span<const PortAt> ports) {
    if (client.dialect() == Dialect::omni_path) return detail::clear_port_statuses(client, ports);
    std::vector<Result<>> outcomes(ports.size(), success());
    detail::Errands errands{client};
    const auto clear = [&](std::size_t index, const Result<PerfCapabilities>& node) {
        Result<>& outcome = outcomes[index];
        if (!node) return void(outcome = node.error());
        const auto note = [&outcome](const auto& record) {
            if (!record) outcome = record.error();
        };
        const auto [lid, number] = ports[index];
        errands.submit(
            set(lid, detail::clearing<PortCounters>(*node, number, PortCounters::Select::all, 0)),
            note);
        if (Counters{*node}.needs(PortCountersExtended::attribute)) {
            errands.submit(set(lid, detail::clearing_wide(*node, number)), note);
        }
    };
    detail::with_capabilities(errands, ports, clear);
    return outcomes;
}

IBWIRE_INLINE std::vector<Result<Value<NodeInfo>>> identify(Client& client,
                                                            std::span<const smp::Target> nodes) {
    if (client.dialect() == Dialect::omni_path)
        return detail::identify_by<opa::NodeInfo, opa::NodeRecord, opa::Lid>(client, nodes);
    return detail::identify_by<NodeInfo, NodeRecord, Lid>(client, nodes);
}

IBWIRE_INLINE u8 owning_port(ViewArgument<NodeInfo> node) {
    const bool is_switch = node.get(&NodeInfo::node_type) == NodeType::switch_;
    return is_switch ? 0 : node.get(&NodeInfo::local_port_num);
}

}  // namespace ibwire::perf
