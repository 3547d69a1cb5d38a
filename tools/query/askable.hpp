// The records that each command can ask for.
#pragma once

#include <ibwire/registry.hpp>

#include <vector>

namespace ibwire::tool {

/// Whether an SA can be asked for this attribute's own records.
bool is_sa_record(const AttributeInfo& entry);

/// What `ibwire sa` can ask for. On Omni-Path, its own records come before those of InfiniBand's
/// that it serves too.
std::vector<AttributeInfo> sa_records(Dialect dialect);

/// What `ibwire get` can read from a node.
std::vector<AttributeInfo> node_attributes(Dialect dialect);

}  // namespace ibwire::tool
