#pragma once

#include <ibwire/fields/keys.hpp>
#include <ibwire/fields/walk.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

inline constexpr std::size_t key_size = 8;

/// Zeroes as much of `size` bytes from `start` as there is.
inline void wipe(MutableByteSpan bytes, std::size_t start = 0, std::size_t size = ~0U) {
    for (std::size_t at = start; at < bytes.size() && at - start < size; ++at) bytes[at] = {};
}

inline void wipe(MutableByteSpan bytes, const FieldInfo& field) {
    if (field.is_trailing()) wipe(bytes, field.offset / 8);
    else if (field.is_array() || !field.is_number())
        wipe(bytes, field.offset / 8, field.width / 8U);
    else if (field.width != 0) write_bits(bytes, field.offset, field.width, 0);
}

inline bool may_hold_key(const PlacedField& placed) {
    const FieldInfo& field = placed.field;
    if (field.kind == Kind::overlay) return field.secret || placed.owner->overlay != no_overlay;
    return field.secret || (field.kind == Kind::record && ibwire::may_hold_key(*field.record));
}

/// Zeroes in `bytes` what a walk over `record`, which is a copy of them, finds secret. If the
/// record `is_cut`, what chooses an overlay may be missing.
inline void wipe_secrets(RecordView record, MutableByteSpan bytes, bool is_cut) {
    walk(record, [&](const FieldStep& step) {
        const FieldInfo& field = step.field;
        if (!may_hold_key(step)) return false;
        if (field.secret || (is_cut && field.kind == Kind::overlay)) {
            wipe(bytes, field);
            return false;
        }
        if (field.is_array()) {
            // Entries that are not in use are not walked, and may hold what was there before.
            const std::size_t used = record.owner_of(step).entries(declared(step));
            const std::size_t start = (field.offset + used * field.entry_width) / 8;
            const std::size_t end = (field.offset + field.width) / 8;
            wipe(bytes, start, field.is_trailing() ? bytes.size() : end - start);
        }
        return true;
    });
}

inline void hide_record_keys(Mad mad, const AttributeInfo& entry, MutableByteSpan payload) {
    const RecordInfo& layout = *entry.record;
    const bool table = mad.is_table() && mad.status().is_ok();
    const std::size_t stride =
        table ? mad.sa()->get(&SaHeader::attribute_offset) * 8U : payload.size();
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

IBWIRE_INLINE bool may_hold_key(const RecordInfo& layout) {
    for (const FieldInfo& field : layout.fields) {
        if (detail::may_hold_key({field, &layout})) return true;
    }
    return false;
}

IBWIRE_INLINE std::size_t secret_size(Mad mad, const Registry& known) {
    const std::size_t all = mad.payload().size();
    const auto* relative = known.find(mad.mgmt_class(), mad.attribute_id(), mad.dialect());
    if (relative == nullptr) relative = known.find(mad.mgmt_class(), mad.attribute_id());
    if (relative != nullptr && may_hold_key(*relative->record)) return all;
    const bool keyed = mad.facts().key_offset == mad.headers_size();
    return !keyed ? 0 : all < detail::key_size ? all : detail::key_size;
}

IBWIRE_INLINE void hide_keys(const RecordInfo& layout, MutableByteSpan bytes) {
    if (const auto whole = RecordView::over(layout, bytes)) {
        return detail::wipe_secrets(*whole, bytes, false);
    }
    std::vector<std::byte> padded(layout.size);
    std::copy(bytes.begin(), bytes.end(), padded.begin());
    detail::wipe_secrets(*RecordView::over(layout, padded), padded, true);
    std::copy_n(padded.begin(), bytes.size(), bytes.begin());
}

IBWIRE_INLINE void hide_keys(MutableByteSpan message, const Registry& known) {
    const auto header = view<MadHeader>(message);
    if (!header) return;
    const std::optional<Mad> mad = Mad::over(message);
    const ClassInfo facts = class_info(header->get(&MadHeader::mgmt_class),
                                       Dialect{header->get(&MadHeader::base_version)});
    const AttributeInfo* const entry = mad ? known.find(*mad) : nullptr;
    const std::size_t start =
        entry != nullptr ? entry->attribute.offset_in(mad->mgmt_class()) : message.size();
    // A layout that covers a vendor's first bytes knows best what they are.
    if (facts.key_offset != 0 && facts.key_offset < start) {
        detail::wipe(message, facts.key_offset, detail::key_size);
    }
    if (!mad) return;

    const MutableByteSpan payload = message.subspan(mad->headers_size(), mad->payload().size());
    if (is_smp(mad->mgmt_class()) && mad->method() == Method::get) {
        detail::wipe(payload);  // libibmad sends what its buffer held, which may be a PortInfo.
    } else if (entry == nullptr) {
        detail::wipe(payload, 0, secret_size(*mad, known));
    } else if (may_hold_key(*entry->record) && start < message.size()) {
        const bool moved = entry->attribute.starts_at != 0;
        detail::hide_record_keys(*mad, *entry, moved ? message.subspan(start) : payload);
    }
}

}  // namespace ibwire
