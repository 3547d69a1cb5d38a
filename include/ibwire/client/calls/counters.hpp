// All the counters of a port in one call, whatever its dialect is and its node supports.
#pragma once

#include <ibwire/client/calls/perf.hpp>
#include <ibwire/client/calls/smp.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/ib/counter_set.hpp>
#include <ibwire/ib/node.hpp>

namespace ibwire::perf {

/// A port, and the LID at which its node answers for it.
struct PortAt {
    AnyLid lid;
    u8 number = 0;
};

/// The counters of a port, and when they were read.
struct Reading {
    Result<Counters> counters;
    Duration time{};  ///< When its data counters came, on the clock of `Client::now`.
};

/// What the agent at `node` says that it counts.
IBWIRE_INLINE Call<ClassPortInfo, PerfCapabilities> capabilities(Lid node);

/// The counters of the port that owns `lid`, which on a switch is port 0.
IBWIRE_INLINE Result<Counters> counters(Client& client, AnyLid lid);

/// The counters of one port of a node. It asks what the node supports, then reads PortCounters,
/// PortCountersExtended or both. On an Omni-Path port it reads PortStatus.
IBWIRE_INLINE Result<Counters> counters(Client& client, AnyLid node, u64 port);

/// The same for many ports, pipelined, in their order. A node is asked what it supports once for
/// each run of ports that share a LID.
IBWIRE_INLINE std::vector<Reading> counters(Client& client, std::span<const PortAt> ports);

/// Clears every counter that `counters` reads, pipelined.
IBWIRE_INLINE std::vector<Result<>> clear_counters(Client& client, std::span<const PortAt> ports);

/// The NodeInfo of each of `nodes`, pipelined. Where an SMP to a LID fails, as on a virtual
/// function or without the M_Key, it comes from the SA. Omni-Path's is put into InfiniBand's form.
IBWIRE_INLINE std::vector<Result<Value<NodeInfo>>> identify(Client& client,
                                                            std::span<const smp::Target> nodes);

/// The port that owns the LID at which `node` was read.
IBWIRE_INLINE u8 owning_port(ViewArgument<NodeInfo> node);

}  // namespace ibwire::perf

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/counters.ipp>
#endif
