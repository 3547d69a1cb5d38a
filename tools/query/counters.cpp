#include "common/adapters.hpp"
#include "common/standard_output.hpp"
#include "query/counter_formats.hpp"
#include "query/link.hpp"

#include <ibwire/adapters/topology_file.hpp>
#include <ibwire/fabric/discover.hpp>
#include <ibwire/opa/pma_counters.hpp>

#include <algorithm>
#include <thread>

namespace ibwire::tool {
namespace {

using std::chrono::steady_clock;

u64 wall_time_ns() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return static_cast<u64>(std::chrono::duration_cast<Duration>(now).count());
}

Counters kinds_of_counters(Client& client) {
    const bool opa = client.dialect() == Dialect::omni_path;
    return opa ? Counters::lacking(info<opa::PortStatus>) : Counters{};
}

/// Discovers the fabric, reads its counters and prints them, once or again and again.
class Sweeper {
public:
    Sweeper(Client& client, const CountersOptions& options, const NodeNames& names)
        : client_{client}, options_{options}, names_{names} {}

    int run() {
        if (options_.csv) print_counter_csv_heading(out_, kinds_, options_.every.has_value());
        if (options_.every) watch(*options_.every);
        else sweep();
        return out_.close(status_);
    }

private:
    /// The first sweep prints nothing: it is what the second is measured from.
    void watch(double seconds) {
        const auto period =
            std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
        for (u64 reports = 0; out_.is_open(); ++reports) {
            const steady_clock::time_point due = steady_clock::now() + period;
            const Duration started = client_.now();
            const bool swept = sweep(reports != 0);
            out_.flush();
            if (reports == options_.count || (reports == 0 && !swept)) return;
            // The first passes the time of a fake or a trace, whose clock is their own.
            const Duration left = std::max(started + period - client_.now(), Duration::zero());
            if (const Result<> waited = client_.process(left); !waited)
                complain(waited.error().message);
            std::this_thread::sleep_until(due);
        }
    }

    /// Cables and LIDs may change, so each sweep begins with a discovery. False if that fails.
    bool sweep(bool prints = true) {
        Result<Discovery> found = discover(client_);
        if (!found) return complain(found.error().message), false;
        Topology& topology = found->topology;
        names_.apply(topology);
        for (const Unreached& each : found->unreached) complain(each.message(topology));
        if (std::ranges::none_of(topology.ports(), &AnyLid::is_unicast, &NodePort::whole_lid)) {
            return complain("no port has a LID: counters need a subnet manager"), false;
        }
        const CounterReport report = read(topology);
        if (prints) print(report);
        // What could not be printed is not cleared.
        out_.flush();
        if (options_.clear && out_.is_open()) clear(report);
        return true;
    }

    CounterReport read(const Topology& topology) {
        CounterReport report{topology, kinds_};
        const bool repeats = options_.every.has_value();
        const auto readings = sweep_counters(client_, topology, {.confirm_lids = repeats});
        report.rows.reserve(readings.size());
        for (const PortReading& reading : readings) {
            if (!reading.counters) {
                complain(topology.label(*reading.port) + ": " + reading.counters.error().message);
                report.failed.push_back(reading.port);
                continue;
            }
            const std::optional<Increase> counts =
                repeats ? history_.update(topology, reading) : Increase{*reading.counters};
            if (counts && (!options_.errors || counts->counters.has_errors()))
                report.rows.push_back({reading.port, *counts});
        }
        report.of_increases = repeats;
        if (repeats) stamp(report);
        return report;
    }

    /// A replay's clock follows `--every`, not the recording, so rates from it would be made up.
    void stamp(CounterReport& report) const {
        if (!options_.link.replay) return void(report.time_ns = wall_time_ns());
        for (CounterReport::Row& row : report.rows) row.counts.time = {};
    }

    void print(const CounterReport& report) {
        if (options_.json) return print_counter_json(out_, report);
        if (options_.csv) return print_counter_csv(out_, report);
        if (options_.prometheus) return print_counter_metrics(out_, report);
        print_counter_table(out_, report);
        if (options_.every) out_ << (report.rows.empty() ? "none\n\n" : std::string_view{"\n"});
        else if (report.rows.empty() && options_.errors) warn("no port that was read has errors");
    }

    void clear(const CounterReport& report) {
        std::vector<perf::PortAt> ports;
        ports.reserve(report.rows.size());
        for (const CounterReport::Row& row : report.rows)
            ports.push_back(port_at(report.topology, *row.port));
        const std::vector<Result<>> cleared = perf::clear_counters(client_, ports);
        for (std::size_t i = 0; i < cleared.size(); ++i) {
            if (cleared[i]) continue;
            complain("cannot clear " + report.topology.label(*report.rows[i].port) + ": " +
                     cleared[i].error().message);
        }
    }

    void complain(const std::string& message) { status_ = fail(exit_failed, message); }

    Client& client_;
    const CountersOptions& options_;
    const NodeNames& names_;
    const Counters kinds_ = kinds_of_counters(client_);
    CounterHistory history_;
    StandardOutput out_;
    int status_ = exit_done;
};

}  // namespace

int run_counters(const CountersOptions& options) {
    if (const Result<> spared = spare_input(options.link.record, options.node_name_map); !spared)
        return fail(exit_usage, spared.error().message);
    const Result<NodeNames> names =
        options.node_name_map ? load_node_names(*options.node_name_map) : NodeNames{};
    if (!names) return fail(exit_usage, names.error().message);
    return tool::Link{options, Dialect::infiniband, true}.run(
        [&](Client& client) { return Sweeper{client, options, *names}.run(); });
}

}  // namespace ibwire::tool
