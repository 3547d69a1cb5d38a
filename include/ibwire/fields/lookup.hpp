// A record's fields by their names, with nested records flattened.
#pragma once

#include <ibwire/fields/spelling.hpp>
#include <ibwire/fields/walk.hpp>

namespace ibwire {

/// A field of a record, or of one nested in it, with its path.
struct NamedField : PlacedField {
    std::string path;  ///< Such as "node_info.node_guid".
};

/// Which fields count. Each takes in the one before it.
enum class Fields : u8 {
    stored,              ///< Those that can be set.
    stored_and_derived,  ///< Those that can be shown in a column.
    all,                 ///< Reserved bits and a trailing array too.
};

/// In wire order. Arrays and overlays stay whole.
std::vector<NamedField> named_fields(const RecordInfo& layout, Fields which = Fields::stored);

/// By its path or, where only one field has it, by its own name. `name[3]` is an array's entry.
/// The error suggests a name that is near.
Result<NamedField> find_field(const RecordInfo& layout, std::string_view typed,
                              Fields which = Fields::stored);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/lookup.ipp>
#endif
