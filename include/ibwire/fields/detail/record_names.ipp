#pragma once

#include <ibwire/fields/record_names.hpp>
#include <ibwire/fields/spelling.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

using Attributes = std::vector<Registry::Entry>;

/// The whole name, folded, of the first that has `word` as a short name; or else `word`.
inline std::string spelt_out(std::span<const Registry::Entry> among, const std::string& word) {
    for (const Registry::Entry& entry : among) {
        for (const std::string_view name : split(entry.usage.short_names, " ")) {
            if (!name.empty() && folded(name) == word) return folded(entry.record->name);
        }
    }
    return word;
}

inline Attributes records_named(std::span<const Registry::Entry> among, const std::string& word) {
    const std::string message = word.starts_with("cm") ? word.substr(2) : word;
    Attributes found;
    for (const std::string& guess : {word, word + "record", message}) {
        std::ranges::copy_if(among, std::back_inserter(found), [&](const auto& entry) {
            return folded(entry.record->name) == guess;
        });
        if (!found.empty()) break;
    }
    return found;
}

/// Each name once, with or without its "Record".
inline std::vector<std::string> record_names(std::span<const Registry::Entry> among, bool in_full) {
    constexpr std::string_view suffix = "Record";
    std::vector<std::string> names;
    for (const Registry::Entry& entry : among) {
        std::string_view name = entry.record->name;
        if (!in_full && name.ends_with(suffix)) name.remove_suffix(suffix.size());
        if (std::ranges::count(names, name) == 0) names.emplace_back(name);
    }
    return names;
}

inline Error unknown_record(std::span<const Registry::Entry> among, std::string_view typed) {
    constexpr std::size_t most_to_list = 50;
    // A short name that is misspelt is far from every full one, and the reverse.
    std::vector<std::string> names = record_names(among, false);
    if (nearest_name(typed, names) == nullptr) names = record_names(among, true);
    const bool helps = names.size() <= most_to_list || nearest_name(typed, names) != nullptr;
    return Error::malformed("unknown record " + in_quotes(typed) + ": " +
                            (helps ? suggestion(typed, names) : "`ibwire layout` lists them"));
}

}  // namespace detail

IBWIRE_INLINE Result<std::vector<Registry::Entry>>
find_records(std::span<const Registry::Entry> among, std::string_view typed) {
    using namespace detail;
    Attributes candidates{among.begin(), among.end()};
    std::string word = folded(typed);
    if (word.starts_with("opa")) {
        word.erase(0, 3);
        std::erase_if(candidates, [](const Registry::Entry& entry) {
            return entry.attribute.dialect != Dialect::omni_path;
        });
    }
    word = spelt_out(candidates, word);
    if (Attributes found = records_named(candidates, word); !found.empty()) return found;

    std::vector<std::string> begun = record_names(candidates, false);
    std::erase_if(begun, [&](const std::string& name) { return !folded(name).starts_with(word); });
    if (word.empty() || begun.empty()) return unknown_record(among, typed);
    if (begun.size() == 1) return records_named(candidates, folded(begun.front()));
    return Error::malformed(in_quotes(typed) + " could be " + comma_separated(begun));
}

IBWIRE_INLINE Result<Registry::Entry> find_record(std::span<const Registry::Entry> among,
                                                  std::string_view typed) {
    const auto found = find_records(among, typed);
    if (!found) return found.error();
    return found->front();
}

}  // namespace ibwire
