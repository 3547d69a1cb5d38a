// The counters of every linked port of a fabric, and how they grow from sweep to sweep.
#pragma once

#include <ibwire/client/calls/counters.hpp>
#include <ibwire/fabric/topology.hpp>

#include <map>

namespace ibwire {

/// The counters of one port of a topology, or why they could not be had.
struct PortReading : perf::Reading {
    const NodePort* port = nullptr;  ///< In the topology that was swept.
};

/// How `sweep_counters` works.
struct SweepOptions {
    /// Asks afterwards who has each LID, and fails the ports whose LID has moved to another. It
    /// costs one SMP for each LID, and can be spared on a topology that was only just discovered.
    bool confirm_lids = true;
};

/// Reads every port that has a cable, pipelined, in the order of `Topology::ports`. A switch's port
/// without one is among them if it has counted anything, as it has if its link has failed. It
/// clears nothing, and a dead node fails only its own ports.
IBWIRE_INLINE std::vector<PortReading> sweep_counters(Client& client,
                                                      const Topology& topology IBWIRE_LIFETIMEBOUND,
                                                      SweepOptions options = {});

/// Where a port of `topology` is asked for its counters.
inline perf::PortAt port_at(const Topology& topology, const NodePort& port) {
    return {topology.end_port_of(port).whole_lid(), port.number};
}

/// How much the counters of a port grew, and in what time.
struct Increase {
    Counters counters;
    Duration time{};

    /// The rate of one of `counters`; of a data counter, in words or flits. Nothing if it is not
    /// known.
    std::optional<double> per_second(const Count& count) const {
        if (!count.value || count.saturated || time <= Duration::zero()) return std::nullopt;
        return static_cast<double>(*count.value) / std::chrono::duration<double>{time}.count();
    }
};

/// The last good reading of each port. It knows a port by its node's GUID and its number, and so
/// follows it through new topologies and new LIDs.
class CounterHistory {
public:
    /// Takes a reading of `topology`. Nothing if it failed, or is the port's first.
    std::optional<Increase> update(const Topology& topology, const PortReading& reading);

private:
    struct Earlier {
        Counters counters;
        Duration time;
    };

    std::map<std::pair<Guid, u8>, Earlier> last_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/counters.ipp>
#endif
