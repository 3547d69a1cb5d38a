// The forms in which `ibwire counters` prints a sweep.
#pragma once

#include <ibwire/fabric/counters.hpp>
#include <ibwire/print/output.hpp>

namespace ibwire::tool {

/// What there is to print of one sweep.
struct CounterReport {
    struct Row {
        const NodePort* port;
        Increase counts;  ///< The counters themselves, unless the report is of increases.
    };

    const Topology& topology;
    Counters kinds{};  ///< Those that the fabric's dialect has, without values.
    std::vector<Row> rows{};
    std::vector<const NodePort*> failed{};
    bool of_increases = false;
    std::optional<u64> time_ns{};  ///< Since 1970. Only increases have it, and not replayed ones.
};

void print_counter_table(Output& out, const CounterReport& report);
void print_counter_json(Output& out, const CounterReport& report);
void print_counter_csv_heading(Output& out, const Counters& kinds, bool of_increases);
void print_counter_csv(Output& out, const CounterReport& report);
void print_counter_metrics(Output& out, const CounterReport& report);

}  // namespace ibwire::tool
