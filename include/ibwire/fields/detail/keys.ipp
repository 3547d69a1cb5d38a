#pragma once

#include <ibwire/fields/detail/wipe.hpp>
#include <ibwire/fields/keys.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

inline constexpr std::size_t key_size = 8;

/// For records that each say how long they are. What follows the last whole one is of no known
/// layout, and so is zeroed, but for the head of one that is cut short.
inline void hide_in_parts(Mad mad, const AttributeInfo& entry, MutableByteSpan payload) {
    const RecordInfo& layout = *entry.record;
    for (std::size_t left = entry.count_in(mad.modifier());
         left > 0 && payload.size() >= layout.size; --left) {
        const std::size_t size =
            std::min(entry.extent(payload.data(), mad.modifier()), payload.size());
        if (!layout.fields.back().is_trailing()) wipe(payload.first(size), layout.size);
        hide_keys(layout, payload.first(size));
        payload = payload.subspan(size);
    }
    wipe(payload);
}

inline void hide_record_keys(Mad mad, const AttributeInfo& entry, MutableByteSpan payload) {
    const RecordInfo& layout = *entry.record;
    if (entry.repeats() && layout.whole_size != nullptr) return hide_in_parts(mad, entry, payload);
    const bool table = mad.is_table() && mad.status().is_ok();
    // Whatever the modifier counts, all that could be a further record is taken for one.
    const std::size_t stride = table             ? mad.stride()
                               : entry.repeats() ? entry.extent(nullptr, 0)
                                                 : payload.size();
    const bool continued = mad.rmpp() && !mad.rmpp()->get(&RmppHeader::first) &&
                           mad.rmpp()->get(&RmppHeader::segment_number) > 1;
    // There are keys, but no telling where.
    if (continued || (table && stride < layout.size)) return wipe(payload);
    for (std::size_t at = 0; at < payload.size(); at += stride) {
        const MutableByteSpan rest = payload.subspan(at);
        hide_keys(layout, rest.size() > stride ? rest.first(stride) : rest);
    }
}

}  // namespace detail

IBWIRE_INLINE std::size_t secret_size(Mad mad, const Registry& known) {
    const std::size_t all = mad.payload().size();
    const auto* relative = known.find(mad.mgmt_class(), mad.attribute_id(), mad.dialect());
    if (relative == nullptr) relative = known.find(mad.mgmt_class(), mad.attribute_id());
    if (relative != nullptr) {
        for (const AttributeInfo* form : {relative, relative->asked_by, relative->variant}) {
            if (form != nullptr && may_hold_key(*form->record)) return all;
        }
    }
    if (!mad.facts().has_key_in_data()) return 0;
    return all < detail::key_size ? all : detail::key_size;
}

IBWIRE_INLINE void hide_keys(MutableByteSpan message, const Registry& known) {
    const auto header = view<MadHeader>(message);
    if (!header) return;
    const u8 version = header->get(&MadHeader::base_version);
    if (Dialect{version} != Dialect::infiniband && Dialect{version} != Dialect::omni_path) {
        // The version may be all that is wrong with it, so its keys may lie where either has them.
        for (const Dialect dialect : {Dialect::infiniband, Dialect::omni_path}) {
            header->set(&MadHeader::base_version, static_cast<u8>(dialect));
            hide_keys(message, known);
        }
        return void(header->set(&MadHeader::base_version, version));
    }
    const std::optional<Mad> mad = Mad::over(message);
    const ClassInfo facts = class_info(header->get(&MadHeader::mgmt_class), Dialect{version});
    const AttributeInfo* const named = mad ? known.find(*mad) : nullptr;
    const AttributeInfo* const entry = mad ? detail::safe_payload_of(*mad, named) : nullptr;
    const std::size_t start =
        entry != nullptr ? entry->attribute.offset_in(mad->mgmt_class()) : message.size();
    // A layout that covers a vendor's first bytes knows best what they are.
    if (facts.key_offset != 0 && facts.key_offset < start) {
        detail::wipe(message, facts.key_offset, detail::key_size);
    }
    if (!mad) return;

    const MutableByteSpan payload = message.subspan(mad->headers_size(), mad->payload().size());
    if (detail::lists_parts(*mad, named)) {
        detail::hide_in_parts(*mad, *entry, payload);
    } else if (is_smp(mad->mgmt_class()) && mad->method() == Method::get) {
        detail::wipe(payload);  // libibmad sends what its buffer held, which may be a PortInfo.
    } else if (entry == nullptr) {
        detail::wipe(payload, 0, secret_size(*mad, known));
    } else if (may_hold_key(*entry->record) && start < message.size()) {
        const bool moved = entry->attribute.starts_at != 0;
        detail::hide_record_keys(*mad, *entry, moved ? message.subspan(start) : payload);
    }
}

}  // namespace ibwire
