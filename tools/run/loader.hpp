// What the dynamic loader will do. It only warns of a preload that it cannot use, or says nothing.
#pragma once

#include <ibwire/core/error.hpp>

namespace ibwire::tool {

/// The file that a shell would run for `name`.
Result<std::string> find_program(const std::string& name);

/// Fails, saying why, if the program at `path` would ignore a preload.
Result<> check_takes_preloads(const std::string& path);

/// Puts our library `name` first in LD_PRELOAD, once it is known to load.
Result<> preload(const std::string& name);

}  // namespace ibwire::tool
