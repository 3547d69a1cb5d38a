#pragma once

#include <ibwire/nvidia/records.hpp>
#include <ibwire/opa/aggregate.hpp>
#include <ibwire/opa/pa.hpp>
#include <ibwire/opa/pma.hpp>
#include <ibwire/registry.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

template <class... All>
constexpr AttributeIndex index_of(RecordList<All...> /*list*/) {
    return Indexed<All...>::index;
}

IBWIRE_INLINE constexpr AttributeIndex built_in_attributes =
    index_of(IbRecords{} + opa::AllRecords{} + nvidia::AllRecords{} + opa::SmaRecords{} +
             opa::PmaRecords{} + opa::PaRecords{});

}  // namespace detail

IBWIRE_INLINE std::vector<Registry::Entry> Registry::entries() const {
    std::vector<Entry> all;
    for (const Index* list : std::span{lists_}.first(count_)) {
        for (const Entry& entry : list->entries) {
            const auto same = [&](Attribute other) {
                const MgmtClass own = other.mgmt_class;
                return other.version_in(own) == entry.attribute.version_in(own) &&
                       other.oui == entry.attribute.oui;
            };
            if (find(Index::key_of(entry.attribute), same) == &entry) all.push_back(entry);
        }
    }
    return all;
}

IBWIRE_INLINE std::vector<Registry::Entry> Registry::payloads() const {
    std::vector<Entry> all = entries();
    for (const Entry& entry : entries()) {
        for (const Entry* form : {entry.asked_by, entry.variant}) {
            const auto same = [form](const Entry& listed) { return listed.record == form->record; };
            if (form != nullptr && std::none_of(all.begin(), all.end(), same)) all.push_back(*form);
        }
    }
    return all;
}

}  // namespace ibwire
