// What `--fake` and `--record` do alike in every command that takes them.
#pragma once

#include "common/command.hpp"

#include <ibwire/adapters/fake_sa.hpp>

#include <filesystem>

namespace ibwire::tool {

/// Prints the topology's warnings. Without a `node`, the port is the fabric's home.
inline Result<FakePort> open_fake(const std::string& topology,
                                  const std::optional<std::string>& node,
                                  Dialect dialect = Dialect::infiniband) {
    const Result<FakeSa> sa = FakeSa::load(topology, {.dialect = dialect});
    if (!sa) return sa.error();
    for (const std::string& warning : sa->fabric().warnings()) warn(warning);
    return node ? sa->connect(*node) : sa->connect();
}

/// Gives what `create()` makes of the file that `options.record` names. Not even `--force` lets
/// that be the command's own input.
auto create_trace(const auto& options, auto create) -> decltype(create()) {
    const std::string input = options.replay.value_or(options.fake.value_or(""));
    std::error_code absent;
    if (std::filesystem::equivalent(*options.record, input, absent)) {
        return Error::malformed(printable(input) + " cannot be both the input and the trace");
    }
    auto trace = create();
    if (!trace && trace.error().cause == std::errc::file_exists) {
        trace.error().message += "; --force replaces it";
    }
    return trace;
}

}  // namespace ibwire::tool
