// Finding a record by the name that someone typed.
#pragma once

#include <ibwire/registry.hpp>

#include <vector>

namespace ibwire::tool {

/// What `ibwire sa` can ask for. Omni-Path has InfiniBand's paths, services and groups.
std::vector<Registry::Entry> sa_records(Dialect dialect);

/// What `ibwire get` can read.
std::vector<Registry::Entry> node_attributes();

/// In any case, with or without "Record", and by any beginning that only one has.
Result<Registry::Entry> find_record(std::span<const Registry::Entry> among, std::string_view typed);

}  // namespace ibwire::tool
