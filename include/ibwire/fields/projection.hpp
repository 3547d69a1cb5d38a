// Choosing which fields of a record become the columns of a table.
#pragma once

#include <ibwire/fields/lookup.hpp>

namespace ibwire {

/// The fields that someone has named, as `find_field` finds them. Derived ones count.
Result<std::vector<NamedField>> find_columns(const RecordInfo& layout,
                                             std::span<const std::string> names);

/// What `usual_columns` shows beside a layout's key fields.
struct AlsoShow {
    u64 component_mask = 0;  ///< The fields that this selects.
    bool nonzero = false;    ///< Every field that is not zero in some record, as suits counters.
};

/// The columns that say most about `records`, which all have `layout`.
std::vector<NamedField> usual_columns(const RecordInfo& layout, std::span<const RecordView> records,
                                      AlsoShow also = {});

/// A column's own name, or its path where another of `all` has that name too.
std::string heading(const NamedField& column, std::span<const NamedField> all);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/projection.ipp>
#endif
