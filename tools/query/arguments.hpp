#pragma once

#include "common/command.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline void add_query_commands(CLI::App& /*app*/, Command& /*chosen*/) {}

}  // namespace ibwire::tool
