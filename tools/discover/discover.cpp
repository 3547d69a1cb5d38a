#include "discover/discover.hpp"

#include "common/adapters.hpp"
#include "common/standard_output.hpp"
#include "query/link.hpp"

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/topology_file.hpp>
#include <ibwire/core/escape.hpp>
#include <ibwire/fabric/capture.hpp>
#include <ibwire/fabric/compare.hpp>
#include <ibwire/fabric/discover.hpp>
#include <ibwire/fabric/print.hpp>

namespace ibwire::tool {
namespace {

/// Prints a discovery in the form that the options choose.
class DiscoveryPrinter {
public:
    explicit DiscoveryPrinter(const DiscoverOptions& options) : options_{options} {}

    /// Comes before the sweep, so that a wrong path costs no traffic.
    Result<> load_files() {
        for (const auto* input : {&options_.node_name_map, &options_.old}) {
            if (Result<> spared = spare_input(options_.link.record, *input); !spared) return spared;
        }
        if (options_.node_name_map) {
            Result<NodeNames> names = load_node_names(*options_.node_name_map);
            if (!names) return names.error();
            names_ = *std::move(names);
        }
        if (!options_.old) return success();
        Result<Topology> old = load_topology(*options_.old);
        if (!old) return old.error();
        for (const std::string& warning : old->warnings())
            warn(printable(*options_.old) + ": " + warning);
        names_.apply(old_.emplace(*std::move(old)));
        return success();
    }

    int present(Result<Discovery> found) {
        if (!found) return fail(exit_failed, found.error().message);
        if (const Result<> narrowed = narrow_old(found->topology); !narrowed)
            return fail(exit_failed, narrowed.error().message);
        names_.apply(found->topology);
        StandardOutput out;
        print(out, *found);
        const int status = out.close(found->unreached.empty() ? exit_done : exit_failed);
        remark_on(*found);
        return status;
    }

private:
    /// What lies beyond `--hops` was not looked for, and so has not gone.
    Result<> narrow_old(const Topology& found) {
        if (!old_ || !options_.hops) return success();
        const NodePort* start = old_->port(found.home().guid);
        if (start == nullptr) {
            return Error::malformed("--hops counts from " + found.label(found.home()) + ", which " +
                                    printable(*options_.old) + " lacks");
        }
        Result<Topology> near = neighbourhood(*old_, *start, *options_.hops);
        if (!near) return near.error();
        old_ = *std::move(near);
        return success();
    }

    void print(Output& out, const Discovery& found) const {
        if (old_) (options_.json ? print_changes_json : print_changes)(out, *old_, found.topology);
        else if (options_.json) print_topology_json(out, found.topology, found.unreached);
        else if (options_.dot) print_topology_dot(out, found.topology);
        else print_topology(out, found.topology);
    }

    static void remark_on(const Discovery& found) {
        const Topology& topology = found.topology;
        for (const NodePort& port : topology.ports()) {
            const NodePort* owner = topology.port(port.whole_lid());
            if (owner == nullptr || owner == &port) continue;
            warn("both " + topology.label(*owner) + " and " + topology.label(port) + " have LID " +
                 to_string(port.whole_lid()));
        }
        for (const NodePort* end : topology.cables()) {
            const auto best = could_be(topology, *end);
            if (!best) continue;
            warn(topology.label(*end) + " - " + topology.label(*topology.peer_of(*end)) +
                 " runs at " + to_string(end->link) + ", and could be " + to_string(*best));
        }
        for (const Unreached& each : found.unreached) warn(each.message(topology));
    }

    const DiscoverOptions& options_;
    NodeNames names_;
    std::optional<Topology> old_;
};

int discover_in_capture(const DiscoverOptions& options, DiscoveryPrinter& printer) {
    CapturedSweep sweep;
    const Result<> read =
        read_capture(*options.capture, [&](const Message& each) { sweep.add(each); });
    if (!read && read.error().kind == Error::Kind::transport)
        return fail(exit_usage, read.error().message);
    Result<Discovery> found = sweep.finish(options.hops);
    if (read) return printer.present(std::move(found));
    const std::string damage = printable(*options.capture) + ": " + read.error().message;
    if (!found) return fail(exit_usage, damage);
    printer.present(std::move(found));
    return fail(exit_failed, damage);
}

}  // namespace

int run_discover(const DiscoverOptions& options) {
    DiscoveryOptions how{.max_hops = options.hops};
    if (!options.by.empty()) how.by = options.by == "sa" ? DiscoverBy::sa : DiscoverBy::route;
    DiscoveryPrinter printer{options};
    if (const Result<> loaded = printer.load_files(); !loaded)
        return fail(exit_usage, loaded.error().message);
    if (options.capture) return discover_in_capture(options, printer);
    const bool needs_sm = how.by == DiscoverBy::sa || options.lid;
    tool::Link link{options, Dialect::infiniband, needs_sm};
    if (options.lid) {
        const bool opa = link.dialect() == Dialect::omni_path;
        how.from = AnyLid::parse(*options.lid);
        if (!how.from || !how.from->is_unicast() || (how.from->is_long() && !opa))
            return fail(exit_usage, in_quotes(*options.lid) + " is no unicast LID");
    }
    return link.run([&](Client& client) { return printer.present(discover(client, how)); });
}

}  // namespace ibwire::tool
