// A starting corpus and a dictionary, for every record of a registry.
#pragma once

#include <ibwire/fuzz/generate.hpp>

#include <set>

namespace ibwire::fuzz {

/// One input of a starting corpus.
struct Seed {
    std::string name;  ///< Fit to name a file, and unlike any other's.
    Input bytes;
};

/// A MAD of each record, a table where its class has those, and a request or a variant where that
/// has its own layout.
inline std::vector<Seed> seeds(const Registry& known = registry) {
    std::vector<Seed> all;
    for (const Registry::Entry& entry : known.entries()) {
        const std::string name = std::to_string(all.size()) + '-' + std::string{entry.record->name};
        all.push_back({name, generate(entry, all.size(), known)});
        if (entry.asked_by != nullptr)
            all.push_back({name + "-request", generate_request(entry, all.size())});
        if (entry.variant != nullptr)
            all.push_back({name + "-variant", generate(*entry.variant, all.size(), known)});
        if (entry.attribute.facts().has(ClassInfo::tables))
            all.push_back({name + "-table", generate_table(entry, 3, all.size())});
    }
    return all;
}

/// In the form that libFuzzer and AFL++ read: the start of each class's MADs with each method, each
/// attribute id, and each table's AttributeOffset.
inline std::string dictionary(const Registry& known = registry) {
    std::set<std::string> words;
    const auto add = [&](u64 number, unsigned size) {
        std::string word = "\"";
        while (size-- > 0) word.append("\\x").append(to_hex(number >> 8 * size & 0xFF, 2), 2);
        words.insert(word + "\"\n");
    };
    for (const AttributeInfo& entry : known.entries()) {
        const Attribute attribute = entry.attribute;
        add(attribute.id, 2);
        if (attribute.mgmt_class == MgmtClass::any) continue;
        if (attribute.facts().has(ClassInfo::tables)) add(table_stride(entry.record->size) / 8, 2);
        const u64 start = u64{static_cast<u8>(attribute.dialect)} << 24 |
                          u64{static_cast<u8>(attribute.mgmt_class)} << 16 |
                          u64{attribute.version_in(attribute.mgmt_class)} << 8;
        for (const Name& method : method_names) add(start | method.code, 4);
    }
    std::string text;
    for (const std::string& word : words) text += word;
    return text;
}

}  // namespace ibwire::fuzz
