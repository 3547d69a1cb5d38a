// Finding records by the names that people type.
#pragma once

#include <ibwire/registry.hpp>

#include <vector>

namespace ibwire {

/// Those of `among` that `typed` names, in their order: several classes have a Notice, and both
/// fabrics a NodeRecord. It may be in any case, lack "Record", be a short name or a beginning that
/// only one name has, and start with `cm` for a CM message or `opa::` to keep to Omni-Path.
Result<std::vector<Registry::Entry>> find_records(std::span<const Registry::Entry> among,
                                                  std::string_view typed);

/// The first of `find_records`.
Result<Registry::Entry> find_record(std::span<const Registry::Entry> among, std::string_view typed);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/record_names.ipp>
#endif
