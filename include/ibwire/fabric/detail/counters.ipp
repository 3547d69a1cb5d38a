#pragma once

#include <ibwire/fabric/counters.hpp>

namespace ibwire {
namespace detail {

/// Success if a request to the port's LID is for this port's node.
inline Result<> check_lid(const Topology& topology, const NodePort& port) {
    const NodePort& end_port = topology.end_port_of(port);
    if (!end_port.whole_lid().is_unicast()) {
        return Error::transport("it has no LID: counters need a subnet manager",
                                std::errc::host_unreachable);
    }
    if (topology.port(end_port.whole_lid()) == &end_port) return success();
    return Error::transport(join("another port has its LID, ", end_port.whole_lid().value()),
                            std::errc::address_in_use);
}

/// Fails each reading that came from a LID which another port has by now, or may have.
inline void confirm_lids(Client& client, const Topology& topology,
                         std::span<PortReading> readings) {
    std::vector<smp::Target> lids;
    std::vector<std::pair<PortReading*, std::size_t>> checks;
    for (PortReading& reading : readings) {
        if (!reading.counters) continue;
        const AnyLid lid = port_at(topology, *reading.port).lid;
        if (lids.empty() || lids.back().address->lid != lid) lids.emplace_back(lid);
        checks.emplace_back(&reading, lids.size() - 1);
    }
    const auto owners = perf::identify(client, lids);
    for (const auto& [reading, index] : checks) {
        const Result<Value<NodeInfo>>& owner = owners[index];
        if (!owner) {
            reading->counters = owner.error();
        } else if (owner->get(&NodeInfo::port_guid) != reading->port->guid) {
            reading->counters = Error::transport(
                join("LID ", lids[index].address->lid.value(), " has moved to another port"),
                std::errc::address_in_use);
        }
    }
}

/// Takes out the ports without a cable that have nothing to tell. A switch may refuse to answer for
/// such a port, and a dead one is reported by its cables.
inline void drop_unused_ports(const Topology& topology, std::vector<PortReading>& readings) {
    std::vector<bool> answers(topology.nodes().size());
    for (const PortReading& reading : readings) {
        if (reading.counters) answers[reading.port->node] = true;
    }
    std::erase_if(readings, [&](const PortReading& reading) {
        if (topology.peer_of(*reading.port) != nullptr) return false;
        if (!reading.counters) {
            return reading.counters.error().cause != std::errc::timed_out ||
                   !answers[reading.port->node];
        }
        for (const Count count : *reading.counters) {
            if (count.value.value_or(0) != 0) return false;
        }
        return true;
    });
}

}  // namespace detail

IBWIRE_INLINE std::vector<PortReading> sweep_counters(Client& client, const Topology& topology,
                                                      SweepOptions options) {
    std::vector<PortReading> readings;
    readings.reserve(topology.ports().size());
    std::vector<perf::PortAt> asked;
    for (const NodePort& port : topology.ports()) {
        const bool of_switch = port.number != 0 && topology.node_of(port).is_switch();
        if (!of_switch && topology.peer_of(port) == nullptr) continue;
        readings.push_back({{Counters{}}, &port});
        if (const Result<> own = detail::check_lid(topology, port); !own) {
            readings.back().counters = own.error();
            // The other port with this LID may not be the one that answers either.
            if (own.error().cause == std::errc::address_in_use) options.confirm_lids = true;
        } else {
            asked.push_back(port_at(topology, port));
        }
    }
    std::vector<perf::Reading> answers = perf::counters(client, asked);
    auto answer = answers.begin();
    for (perf::Reading& reading : readings) {
        if (reading.counters) reading = std::move(*answer++);
    }
    detail::drop_unused_ports(topology, readings);
    if (options.confirm_lids) detail::confirm_lids(client, topology, readings);
    return readings;
}

IBWIRE_INLINE std::optional<Increase> CounterHistory::update(const Topology& topology,
                                                             const PortReading& reading) {
    if (!reading.counters) return std::nullopt;
    const Earlier now{*reading.counters, reading.time};
    const auto [place, is_new] =
        last_.try_emplace({topology.node_of(*reading.port).guid, reading.port->number}, now);
    if (is_new) return std::nullopt;
    const Earlier before = std::exchange(place->second, now);
    return Increase{now.counters.since(before.counters), now.time - before.time};
}

}  // namespace ibwire
