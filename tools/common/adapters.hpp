// What `--fake` and `--record` do alike in every command that takes them.
#pragma once

#include "common/command.hpp"

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/core/escape.hpp>

#include <filesystem>

namespace ibwire::tool {

/// Prints the topology's warnings.
inline Result<FakeSa> load_fake(const std::string& topology, const fake::Settings& settings) {
    Result<FakeSa> sa = FakeSa::load(topology, settings);
    if (!sa) return sa;
    for (const NodePort& port : sa->fabric().ports()) {
        if (!port.link.is_omni_path() || settings.dialect == Dialect::omni_path) continue;
        return Error::malformed(printable(topology) + " has a link of " + to_string(port.link) +
                                ", which is Omni-Path's: add --opa");
    }
    for (const std::string& warning : sa->fabric().warnings()) warn(warning);
    return sa;
}

/// Without a `node`, the port is the fabric's home.
inline Result<FakePort> open_fake(const std::string& topology,
                                  const std::optional<std::string>& node,
                                  Dialect dialect = Dialect::infiniband) {
    const Result<FakeSa> sa = load_fake(topology, {.dialect = dialect});
    if (!sa) return sa.error();
    return node ? sa->connect(*node) : sa->connect();
}

/// Not even `--force` lets a trace replace one of the command's own inputs.
inline Result<> spare_input(const std::optional<std::string>& trace,
                            const std::optional<std::string>& input) {
    std::error_code absent;
    if (!trace || !input || !std::filesystem::equivalent(*trace, *input, absent)) return success();
    return Error::malformed(printable(*input) + " cannot be both the input and the trace");
}

/// Gives what `create()` makes of the file that `options.record` names.
auto create_trace(const auto& options, auto create) -> decltype(create()) {
    if (options.record == "-")
        return Error::malformed(
            "--record takes a file, not standard output; ./- names one called -");
    const Result<> spared =
        spare_input(options.record, options.replay ? options.replay : options.fake);
    if (!spared) return spared.error();
    auto trace = create();
    if (!trace && trace.error().cause == std::errc::file_exists) {
        trace.error().message += "; --force replaces it";
    }
    return trace;
}

}  // namespace ibwire::tool
