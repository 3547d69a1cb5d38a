#include "query/names.hpp"

#include <ibwire/print/spelling.hpp>

namespace ibwire::tool {
namespace {

/// The short names of saquery and smpquery that are not the beginning of a long one.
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

std::vector<Registry::Entry> entries_where(auto wanted) {
    std::vector<Registry::Entry> found;
    for (const Registry::Entry& entry : registry.entries()) {
        if (wanted(entry.attribute)) found.push_back(entry);
    }
    return found;
}

}  // namespace

std::vector<Registry::Entry> sa_records(Dialect dialect) {
    return entries_where([dialect](Attribute each) {
        if (each == PathRecord::attribute || each == ServiceRecord::attribute ||
            each == MCMemberRecord::attribute)
            return true;
        // One is only ever reported, and the other only ever sent.
        if (each == SaNotice::attribute || each == MultiPathRecord::attribute) return false;
        return each.dialect == dialect &&
               (each.mgmt_class == MgmtClass::subn_adm || each.id == ClassPortInfo::attribute.id);
    });
}

std::vector<Registry::Entry> node_attributes() {
    return entries_where([](Attribute each) {
        return each.mgmt_class == MgmtClass::subn || each.mgmt_class == MgmtClass::perf ||
               each == ClassPortInfo::attribute;
    });
}

Result<Registry::Entry> find_record(std::span<const Registry::Entry> among,
                                    std::string_view typed) {
    std::string word = folded(typed);
    for (const auto& [alias, meaning] : aliases) {
        if (word == alias) word = meaning;
    }
    std::vector<std::string> all;
    std::vector<std::string> full;
    std::vector<std::string> begun;
    Registry::Entry found;
    for (const Registry::Entry& entry : among) {
        std::string_view name = entry.record->name;
        if (folded(name) == word || folded(name) == word + "record") return entry;
        full.emplace_back(name);
        if (name.ends_with("Record")) name.remove_suffix(6);
        all.emplace_back(name);
        if (!word.empty() && folded(name).starts_with(word)) {
            begun.emplace_back(name);
            found = entry;
        }
    }
    if (begun.size() == 1) return found;
    if (!begun.empty())
        return Error::malformed(in_quotes(typed) + " could be " + comma_separated(begun));
    // A short name that is misspelt is far from every full one, and the reverse.
    const bool in_full = nearest_name(word, all) == nullptr && nearest_name(word, full) != nullptr;
    return Error::malformed("no record here is named " + in_quotes(typed) + ": " +
                            suggestion(word, in_full ? full : all));
}

}  // namespace ibwire::tool
