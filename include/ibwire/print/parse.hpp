// The reverse of printing: "field=value", for any record.
#pragma once

#include <ibwire/fields/values.hpp>

namespace ibwire {

/// Applies "field=value" to the record at the start of `bytes`, and gives the component mask that
/// selects the field: zero if none does.
inline Result<u64> assign(const RecordInfo& record, MutableByteSpan bytes,
                          std::string_view assignment) {
    if (const Result<RecordView> whole = RecordView::parse(record, bytes); !whole)
        return whole.error();
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        return Error::malformed("expected field=value, not " + in_quotes(assignment));
    }
    const Result<NamedField> named = find_field(record, assignment.substr(0, equals));
    if (!named) return named.error();
    return parse_value(*named, assignment.substr(equals + 1), bytes);
}

}  // namespace ibwire
