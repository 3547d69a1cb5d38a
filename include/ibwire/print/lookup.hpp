// Finding things by the names that people type, and suggesting one when they miss.
#pragma once

#include <ibwire/print/spelling.hpp>
#include <ibwire/registry.hpp>

namespace ibwire {

/// "unknown `what` "`typed`"", and the nearest of `known` if one is near.
inline Error unknown_name(std::string_view what, std::string_view typed,
                          std::span<const std::string> known) {
    const std::string* nearest = nearest_name(typed, known);
    const std::string hint = nearest == nullptr ? "" : ": did you mean " + *nearest + "?";
    return Error::malformed("unknown " + std::string{what} + ' ' + in_quotes(typed) + hint);
}

/// A value of `E` by its name or its number.
template <NamedEnum E>
Result<E> parse_code(std::string_view what, std::string_view typed) {
    if (const auto number = parse_number<std::underlying_type_t<E>>(typed)) return E{*number};
    std::vector<std::string> known;
    for (const Name& name : names_of(E{})) {
        if (folded(name.text) == folded(typed)) return static_cast<E>(name.code);
        known.emplace_back(name.text);
    }
    return unknown_name(what, typed, known);
}

/// The attributes of that name, InfiniBand's first; several classes have a Notice. Failing that,
/// those that it is short for: `path` for PathRecord, `cm_req` for REQ. `opa::` keeps to Omni-Path.
inline Result<std::vector<Registry::Entry>> find_attributes(std::string_view typed,
                                                            const Registry& known = registry) {
    const std::string name = folded(typed);
    const std::string message = name.starts_with("cm") ? name.substr(2) : name;
    std::vector<Registry::Entry> found;
    std::vector<std::string> names;
    for (const std::string& guess : {name, name + "record", message}) {
        for (const Registry::Entry& entry : known.entries()) {
            const std::string own = folded(entry.record->name);
            const bool opa = entry.attribute.dialect == Dialect::omni_path;
            if (own == guess || (opa && "opa" + own == guess)) found.push_back(entry);
            names.emplace_back(entry.record->name);
        }
        if (!found.empty()) return found;
    }
    return unknown_name("attribute", typed, names);
}

}  // namespace ibwire
