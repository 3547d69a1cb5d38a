#include "query/askable.hpp"

#include "query/query.hpp"

#include <ibwire/fields/lookup.hpp>
#include <ibwire/fields/record_names.hpp>

#include <algorithm>

namespace ibwire::tool {
namespace {

std::vector<AttributeInfo> entries_where(auto wanted) {
    std::vector<AttributeInfo> found = registry.entries();
    std::erase_if(found, [&](const AttributeInfo& each) { return !wanted(each); });
    return found;
}

std::vector<AttributeInfo> taken_by(std::string_view command, bool opa) {
    const Dialect dialect = opa ? Dialect::omni_path : Dialect::infiniband;
    if (command == "sa") return sa_records(dialect);
    return command == "get" ? node_attributes(dialect) : registry.entries();
}

/// The dialect's own, and then InfiniBand's that Omni-Path serves too.
std::vector<AttributeInfo> in_dialect(const std::vector<AttributeInfo>& all, Dialect dialect) {
    std::vector<AttributeInfo> own;
    std::vector<AttributeInfo> shared;
    for (const AttributeInfo& each : all) {
        if (each.attribute.dialect == dialect) own.push_back(each);
        else if (each.usage.on_omni_path) shared.push_back(each);
    }
    own.insert(own.end(), shared.begin(), shared.end());
    return own;
}

}  // namespace

bool is_sa_record(const AttributeInfo& entry) {
    // This also finds an attribute that every class has, unless the SA has its own form of it.
    const Attribute& attribute = entry.attribute;
    const AttributeInfo* const own =
        registry.find(MgmtClass::subn_adm, attribute.id, attribute.dialect);
    return own != nullptr && own->attribute == attribute && entry.read_method() &&
           entry.answered_by == nullptr;
}

std::vector<AttributeInfo> sa_records(Dialect dialect) {
    return in_dialect(entries_where(is_sa_record), dialect);
}

std::vector<AttributeInfo> node_attributes(Dialect dialect) {
    const auto is_of_a_node = [](const AttributeInfo& each) {
        return !each.attribute.facts().has(ClassInfo::tables) && each.takes(Method::get);
    };
    return in_dialect(entries_where(is_of_a_node), dialect);
}

std::vector<std::string> record_names_for(std::string_view command, bool opa) {
    std::vector<std::string> names;
    for (const AttributeInfo& each : taken_by(command, opa)) names.emplace_back(each.record->name);
    return names;
}

std::vector<std::string> field_names_for(std::string_view command, bool opa,
                                         std::string_view record) {
    const Result<AttributeInfo> entry = find_record(taken_by(command, opa), record);
    if (!entry) return {};
    std::vector<std::string> names;
    for (const NamedField& each : named_fields(*entry->query().record)) {
        const bool is_unique = find_field(*entry->query().record, each.field.name).has_value();
        names.emplace_back(is_unique ? each.field.name : each.path);
    }
    return names;
}

}  // namespace ibwire::tool
