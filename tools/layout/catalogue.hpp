// Every layout that ibwire declares: the registry's attributes, the headers, and their parts.
#pragma once

#include <ibwire/registry.hpp>

#include <algorithm>
#include <vector>

namespace ibwire::tool {

using Headers = RecordList<MadHeader, SmpHeader, DirectedRouteHeader, RmppHeader, SaHeader,
                           PerfHeader, BaseboardHeader, CongestionHeader, VendorHeader>;

struct Listed {
    const RecordInfo* record;
    Dialect dialect;
    std::optional<Attribute> attribute;

    bool is_opa() const { return dialect == Dialect::omni_path; }
    std::string name() const { return (is_opa() ? "opa::" : "") + std::string{record->name}; }

    /// Whether queries select its fields with a component mask.
    bool has_mask() const {
        return attribute && attribute->mgmt_class == MgmtClass::subn_adm &&
               record->name.ends_with("Record");
    }

    /// Empty for a header or a part.
    std::string mgmt_class() const {
        if (!attribute) return {};
        return attribute->mgmt_class == MgmtClass::any ? "any" : to_string(attribute->mgmt_class);
    }

    /// Such as "SubnAdm attribute 0x0035, 64 bytes, IBA 15.2.5.16".
    std::string description() const {
        std::string text;
        if (attribute) {
            text = attribute->mgmt_class == MgmtClass::any ? "Common" : mgmt_class();
            text += " attribute " + to_hex(attribute->id, 4) + ", ";
        }
        text += std::to_string(record->size) + (record->size == 1 ? " byte" : " bytes");
        if (!record->section.empty()) text.append(", IBA ").append(record->section);
        return text;
    }
};

/// The headers, then the attributes, then the layouts that occur only inside others.
inline std::vector<Listed> all_layouts() {
    std::vector<Listed> all;
    const auto add = [&all](const RecordInfo* record, Dialect dialect) {
        const auto same = [record](const Listed& listed) { return listed.record == record; };
        if (std::none_of(all.begin(), all.end(), same)) all.push_back({record, dialect, {}});
    };
    const auto add_each = [&add]<class... R>(RecordList<R...> /*list*/, Dialect dialect) {
        (add(&info<R>, dialect), ...);
    };
    add_each(Headers{}, Dialect::infiniband);
    for (const Registry::Entry& entry : registry.entries()) {
        all.push_back({entry.record, entry.attribute.dialect, entry.attribute});
    }
    add_each(IbOverlays{}, Dialect::infiniband);
    add_each(opa::Overlays{}, Dialect::omni_path);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
    for (std::size_t i = 0; i < all.size(); ++i) {
        for (const FieldInfo& field : all[i].record->fields) {
            if (field.record != nullptr) add(field.record, all[i].dialect);
        }
    }
    return all;
}

}  // namespace ibwire::tool
