#pragma once

#include <ibwire/fields/catalogue.hpp>
#include <ibwire/ib/private_data.hpp>
#include <ibwire/nvidia/records.hpp>
#include <ibwire/opa/traps.hpp>

#include <algorithm>

namespace ibwire {

IBWIRE_INLINE std::string CatalogueEntry::name() const {
    return detail::join(dialect == Dialect::omni_path ? "opa::" : "", record->name);
}

IBWIRE_INLINE std::string CatalogueEntry::mgmt_class() const {
    if (!attribute) return {};
    return attribute->mgmt_class == MgmtClass::any ? "any" : to_string(attribute->mgmt_class);
}

IBWIRE_INLINE std::string CatalogueEntry::description() const {
    std::string text;
    if (attribute) {
        text = attribute->mgmt_class == MgmtClass::any ? "Common" : mgmt_class();
        text += " attribute " + to_hex(attribute->id, 4) + ", ";
    }
    text += std::to_string(record->size) + (record->size == 1 ? " byte" : " bytes");
    if (!record->section.empty()) text.append(", IBA ").append(record->section);
    return text;
}

IBWIRE_INLINE std::vector<CatalogueEntry> catalogue(const Registry& known) {
    std::vector<CatalogueEntry> all;
    const auto add = [&all](const RecordInfo* record, Dialect dialect) {
        const auto same = [record](const CatalogueEntry& listed) {
            return listed.record == record;
        };
        if (std::none_of(all.begin(), all.end(), same)) all.push_back({record, dialect});
    };
    const auto add_each = [&add]<class... R>(RecordList<R...> /*list*/, Dialect dialect) {
        (add(&info<R>, dialect), ...);
    };
    add_each(Headers{}, Dialect::infiniband);
    add_each(RecordList<opa::SmpHeader, opa::DirectedRouteHeader, opa::PaHeader>{},
             Dialect::omni_path);
    for (CatalogueEntry& header : all) header.is_header = true;
    for (const Registry::Entry& entry : known.entries()) {
        all.push_back({entry.record, entry.attribute.dialect, entry.attribute, entry.has_mask()});
    }
    for (const Registry::Entry& form : known.payloads()) add(form.record, form.attribute.dialect);
    add_each(IbOverlays{}, Dialect::infiniband);
    add_each(PrivateDataRecords{}, Dialect::infiniband);
    add_each(nvidia::Overlays{}, Dialect::infiniband);
    add_each(opa::Overlays{} + opa::TrapDetails{}, Dialect::omni_path);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
    for (std::size_t i = 0; i < all.size(); ++i) {
        for (const FieldInfo& field : all[i].record->fields) {
            if (field.record != nullptr) add(field.record, all[i].dialect);
        }
    }
    return all;
}

IBWIRE_INLINE std::vector<const RecordInfo*> inner_layouts() {
    std::vector<const RecordInfo*> all;
    const auto add = [&all]<class... R>(RecordList<R...> /*list*/) {
        (all.push_back(&info<R>), ...);
    };
    add(IbOverlays{}), add(IbOverlayVariants{}), add(nvidia::Overlays{}), add(opa::Overlays{});
    add(opa::TrapDetails{}), add(PrivateDataRecords{}), add(PrivateDataVariants{});
    return all;
}

}  // namespace ibwire
