// Finding things by the names that people type, and suggesting one when they miss.
#pragma once

#include <ibwire/print/text.hpp>
#include <ibwire/registry.hpp>

#include <numeric>
#include <vector>

namespace ibwire {

/// Just the letters and digits, in lower case, so that `port_info` is `PortInfo`.
inline std::string simplified(std::string_view name) {
    std::string simple;
    for (const char c : name) {
        if (c >= 'A' && c <= 'Z') simple += static_cast<char>(c - 'A' + 'a');
        else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) simple += c;
    }
    return simple;
}

namespace detail {

inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace detail

/// "unknown `what` "`typed`": did you mean ...?", naming the nearest of `known` if one is near.
inline Error unknown_name(std::string_view what, std::string_view typed,
                          std::span<const std::string_view> known) {
    const std::string wanted = simplified(typed);
    std::string_view nearest;
    std::size_t least = 2 + wanted.size() / 3 + 1;
    for (const std::string_view name : known) {
        const std::string simple = simplified(name);
        const std::size_t distance =
            std::min(detail::edit_distance(wanted, simple),
                     detail::edit_distance(wanted, simple.substr(0, wanted.size())) + 1);
        if (distance < least) least = distance, nearest = name;
    }
    const std::string hint = nearest.empty() ? "" : ": did you mean " + std::string{nearest} + "?";
    return Error::malformed("unknown " + std::string{what} + " \"" + printable(typed) + '"' + hint);
}

/// A value of `E` by its name or its number.
template <NamedEnum E>
Result<E> parse_code(std::string_view what, std::string_view typed) {
    if (const auto number = parse_number<std::underlying_type_t<E>>(typed)) return E{*number};
    std::vector<std::string_view> known;
    for (const Name& name : names_of(E{})) {
        if (simplified(name.text) == simplified(typed)) return static_cast<E>(name.code);
        known.push_back(name.text);
    }
    return unknown_name(what, typed, known);
}

/// The attributes of that name, InfiniBand's first; several classes have a Notice. Failing that,
/// those that it is short for: `path` for PathRecord, `cm_req` for REQ. `opa::` keeps to Omni-Path.
inline Result<std::vector<Registry::Entry>> find_attributes(std::string_view typed,
                                                            const Registry& known = registry) {
    const std::string name = simplified(typed);
    const std::string message = name.starts_with("cm") ? name.substr(2) : name;
    std::vector<Registry::Entry> found;
    std::vector<std::string_view> names;
    for (const std::string& guess : {name, name + "record", message}) {
        for (const Registry::Entry& entry : known.entries()) {
            const std::string own = simplified(entry.record->name);
            const bool opa = entry.attribute.dialect == Dialect::omni_path;
            if (own == guess || (opa && "opa" + own == guess)) found.push_back(entry);
            names.push_back(entry.record->name);
        }
        if (!found.empty()) return found;
    }
    return unknown_name("attribute", typed, names);
}

}  // namespace ibwire
