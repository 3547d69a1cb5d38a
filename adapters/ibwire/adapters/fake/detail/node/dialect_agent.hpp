// What the network asks of nodes that speak another dialect than InfiniBand.
#pragma once

#include <ibwire/adapters/fake/detail/node/links.hpp>
#include <ibwire/adapters/fake/detail/sm/subnet.hpp>

namespace ibwire::fake::detail {

/// Pointers, so that a program that names no dialect has none of that code.
struct DialectAgent {
    /// For a Get or a Set that came in through `entry`. False if it is for a program to answer.
    bool (*answer)(Subnet& subnet, Links& links, const NodePort& entry, Mad smp, bool shows_m_key,
                   Buffer& reply);
    Links::Training train;
    /// The port's link has gone down or come up.
    void (*link_changed)(Subnet& subnet, const NodePort& port);
    /// Puts a trap that is InfiniBand's into the dialect.
    void (*translate_trap)(Mad trap, Buffer& translated);
    /// The counters that its ports have.
    std::vector<CounterSlot> (*counter_slots)();
    /// For a Get or a Set of performance management.
    void (*answer_perf)(Counters& counters, const Cabling& cabling, const NodePort& entry,
                        Mad request, Buffer& reply);
};

}  // namespace ibwire::fake::detail
