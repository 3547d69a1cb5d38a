// Classes, methods and attributes, as people type them.
#pragma once

#include <ibwire/nvidia/attributes.hpp>
#include <ibwire/registry.hpp>

namespace ibwire {

/// A name such as `SubnAdm`, a short one such as `sa`, `smp`, `dr` or `perf`, or a number.
Result<MgmtClass> parse_class(std::string_view typed);

/// A name such as `GetResp`, or a number.
Result<Method> parse_method(std::string_view typed);

/// The attributes that `find_records` finds in `known`, and those that have only a name. There is
/// at least one.
Result<std::vector<nvidia::NamedAttribute>> find_attributes(std::string_view typed,
                                                            const Registry& known = registry);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/mad_names.ipp>
#endif
