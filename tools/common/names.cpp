#include "common/names.hpp"

#include <ibwire/print/spelling.hpp>

namespace ibwire::tool {
namespace {

using Entries = std::vector<Registry::Entry>;

/// The short names of saquery and smpquery that are not the beginning of just one long name.
constexpr std::pair<std::string_view, std::string_view> aliases[] = {
    {"lft", "linearforwardingtable"},
    {"mft", "multicastforwardingtable"},
    {"sl2vl", "sltovlmappingtable"},
    {"pkeys", "pkeytable"},
    {"guids", "guidinfo"},
    {"port", "portinfo"},
    {"switch", "switchinfo"},
    {"counters", "portcounters"},
};

Entries named(std::span<const Registry::Entry> among, const std::string& word) {
    const std::string message = word.starts_with("cm") ? word.substr(2) : word;
    Entries found;
    for (const std::string& guess : {word, word + "record", message}) {
        std::ranges::copy_if(among, std::back_inserter(found), [&](const auto& entry) {
            return folded(entry.record->name) == guess;
        });
        if (!found.empty()) break;
    }
    return found;
}

/// Each name once, with or without its "Record".
std::vector<std::string> names_in(std::span<const Registry::Entry> among, bool in_full) {
    constexpr std::string_view suffix = "Record";
    std::vector<std::string> names;
    for (const Registry::Entry& entry : among) {
        std::string_view name = entry.record->name;
        if (!in_full && name.ends_with(suffix)) name.remove_suffix(suffix.size());
        if (std::ranges::count(names, name) == 0) names.emplace_back(name);
    }
    return names;
}

Error unknown(std::span<const Registry::Entry> among, std::string_view typed) {
    constexpr std::size_t most_to_list = 50;
    // A short name that is misspelt is far from every full one, and the reverse.
    std::vector<std::string> names = names_in(among, false);
    if (nearest_name(typed, names) == nullptr) names = names_in(among, true);
    const bool helps = names.size() <= most_to_list || nearest_name(typed, names) != nullptr;
    return Error::malformed("unknown record " + in_quotes(typed) + ": " +
                            (helps ? suggestion(typed, names) : "`ibwire layout` lists them"));
}

}  // namespace

Result<Entries> find_records(std::span<const Registry::Entry> among, std::string_view typed) {
    Entries candidates{among.begin(), among.end()};
    std::string word = folded(typed);
    if (word.starts_with("opa")) {
        word.erase(0, 3);
        std::erase_if(candidates, [](const Registry::Entry& entry) {
            return entry.attribute.dialect != Dialect::omni_path;
        });
    }
    for (const auto& [alias, meaning] : aliases) {
        if (word == alias) word = meaning;
    }
    if (Entries found = named(candidates, word); !found.empty()) return found;

    std::vector<std::string> begun = names_in(candidates, false);
    std::erase_if(begun, [&](const std::string& name) { return !folded(name).starts_with(word); });
    if (word.empty() || begun.empty()) return unknown(among, typed);
    if (begun.size() == 1) return named(candidates, folded(begun.front()));
    return Error::malformed(in_quotes(typed) + " could be " + comma_separated(begun));
}

Result<Registry::Entry> find_record(std::span<const Registry::Entry> among,
                                    std::string_view typed) {
    const Result<Entries> found = find_records(among, typed);
    if (!found) return found.error();
    return found->front();
}

}  // namespace ibwire::tool
