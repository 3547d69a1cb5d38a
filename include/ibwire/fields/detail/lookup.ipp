#pragma once

#include <ibwire/fields/lookup.hpp>

namespace ibwire {
namespace detail {

/// `index` is "[3]".
inline Result<NamedField> find_entry(NamedField array, std::string_view index) {
    if (array.field.is_trailing())
        return Error::malformed(join(array.path, " varies in length, so name it whole"));
    if (!array.field.is_array()) return Error::malformed(join(array.path, " is not an array"));
    const std::size_t count = array.field.width / array.field.entry_width;
    const auto entry = parse_number(index.substr(1, index.size() - 2));
    if (!index.ends_with(']') || !entry || *entry >= count) {
        return Error::malformed(join(array.path, " has the entries [0] to [", count - 1, "]"));
    }
    array.field = entry_of(array.field, *entry);
    array.path = join(array.path, "[", *entry, "]");
    return array;
}

}  // namespace detail

IBWIRE_INLINE std::vector<NamedField> named_fields(const RecordInfo& layout, Fields which) {
    std::vector<NamedField> all;
    walk(layout, [&](const FieldStep& step) {
        const FieldInfo& field = step.field;
        if (field.is_nested()) return true;
        const Fields needed = field.is_filler() || field.is_trailing() ? Fields::all
                              : field.is_derived()                     ? Fields::stored_and_derived
                                                                       : Fields::stored;
        if (which >= needed) all.push_back({step, field.is_filler() ? "" : step.path()});
        return false;
    });
    return all;
}

IBWIRE_INLINE Result<NamedField> find_field(const RecordInfo& layout, std::string_view typed,
                                            Fields which) {
    const std::string_view name = typed.substr(0, typed.find('['));
    const std::string_view index = typed.substr(name.size());
    std::vector<NamedField> found;
    std::vector<std::string> names;
    for (const NamedField& each : named_fields(layout, which)) {
        if (each.field.is_filler()) continue;
        names.emplace_back(each.field.name);
        if (same_name(each.path, name)) {
            found = {each};
            break;
        }
        if (same_name(each.field.name, name)) found.push_back(each);
    }
    if (found.empty()) {
        return Error::malformed(detail::join(layout.name, " has no field ", in_quotes(name), ": ",
                                             suggestion(name, names)));
    }
    if (found.size() > 1) {
        return Error::malformed(
            detail::join(in_quotes(name), " could be ", found[0].path, " or ", found[1].path));
    }
    return index.empty() ? found[0] : detail::find_entry(found[0], index);
}

}  // namespace ibwire
