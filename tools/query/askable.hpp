// The records that each command can ask for.
#pragma once

#include <ibwire/registry.hpp>

#include <vector>

namespace ibwire::tool {

/// What `ibwire sa` can ask for. Omni-Path has InfiniBand's paths, services and groups.
std::vector<Registry::Entry> sa_records(Dialect dialect);

/// What `ibwire get` can read.
std::vector<Registry::Entry> node_attributes();

}  // namespace ibwire::tool
