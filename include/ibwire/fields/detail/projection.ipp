#pragma once

#include <ibwire/fields/projection.hpp>

#include <algorithm>

namespace ibwire {

IBWIRE_INLINE Result<std::vector<NamedField>> find_columns(const RecordInfo& layout,
                                                           std::span<const std::string> names) {
    std::vector<NamedField> columns;
    for (const std::string& name : names) {
        const Result<NamedField> field = find_field(layout, name, Fields::all);
        if (!field) return field.error();
        columns.push_back(*field);
    }
    return columns;
}

IBWIRE_INLINE std::vector<NamedField>
usual_columns(const RecordInfo& layout, std::span<const RecordView> records, AlsoShow also) {
    const std::vector<NamedField> all = named_fields(layout, Fields::stored_and_derived);
    std::vector<NamedField> shown;
    for (const NamedField& each : all) {
        const FieldInfo& field = each.field;
        const auto has_value = [&](RecordView record) {
            return !record.owner_of(each).is_zero(declared(each));
        };
        // An array is what its record is about, though too long for a one-line summary.
        const bool if_nonzero =
            field.summary == Summary::if_nonzero || field.is_array() || also.nonzero;
        if (field.summary == Summary::always || (field.mask() & also.component_mask) != 0 ||
            (if_nonzero && std::ranges::any_of(records, has_value))) {
            shown.push_back(each);
        }
    }
    return shown.empty() ? all : shown;
}

IBWIRE_INLINE std::string heading(const NamedField& column, std::span<const NamedField> all) {
    const auto own = [](const NamedField& each) {
        return each.path.substr(each.path.rfind('.') + 1);
    };
    return std::ranges::count(all, own(column), own) > 1 ? column.path : own(column);
}

}  // namespace ibwire
