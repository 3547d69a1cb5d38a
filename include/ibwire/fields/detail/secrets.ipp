#pragma once

#include <ibwire/core/entries.hpp>
#include <ibwire/fields/detail/wipe.hpp>
#include <ibwire/fields/record_view.hpp>
#include <ibwire/fields/secrets.hpp>

#include <algorithm>
#include <vector>

namespace ibwire {
namespace detail {

/// `bytes` end where the record that declares `field` does.
inline void wipe(MutableByteSpan bytes, const FieldInfo& field) {
    if (field.is_trailing()) wipe(bytes, field.offset / 8);
    else if (field.is_array() || !field.is_number())
        wipe(bytes, field.offset / 8, field.width / 8U);
    else if (field.width != 0) write_bits(bytes, field.offset, field.width, 0);
}

/// Of one of the fields of `layout`. Most are plain values, which the first line settles.
inline bool may_hold_key(const RecordInfo& layout, const FieldInfo& field) {
    if (field.secret || (field.kind < Kind::record && field.width != 0)) return field.secret;
    if (field.kind == Kind::overlay) return layout.overlay != no_overlay;
    const auto keyed = [](const RecordInfo* held) { return ibwire::may_hold_key(*held); };
    if (field.is_trailing() && std::ranges::any_of(layout.holds, keyed)) return true;
    return field.kind == Kind::record && keyed(field.record);
}

/// Zeroes the secrets in `bytes`, which `record` is over. If the record `is_cut`, what chooses an
/// overlay may be missing. This runs for every MAD that is recorded, and a `walk`, which places
/// every field, would take several times as long.
inline void wipe_secrets(RecordView record, MutableByteSpan bytes, bool is_cut) {
    const auto wipe_inside = [&](const FieldInfo& holder) {
        if (const auto inner = record.inner(holder))
            wipe_secrets(*inner, holder.slice(bytes), is_cut);
    };
    for (const FieldInfo& field : record.layout().fields) {
        if (!may_hold_key(record.layout(), field)) [[likely]]
            continue;
        if (field.secret || (is_cut && field.kind == Kind::overlay)) {
            wipe(bytes, field);
        } else if (field.is_array()) {
            const FieldInfo array = record.shaped(field);
            const std::size_t used = record.entries(field);
            // Entries that are not in use may hold what was there before.
            const std::size_t start = (field.offset + used * array.entry_width) / 8;
            const std::size_t end = (field.offset + field.width) / 8;
            wipe(bytes, start, field.is_trailing() ? bytes.size() : end - start);
            for (std::size_t i = 0; i < used; ++i) wipe_inside(entry_of(array, i));
        } else {
            wipe_inside(field);
        }
    }
}

}  // namespace detail

IBWIRE_INLINE bool may_hold_key(const RecordInfo& layout) {
    for (const FieldInfo& field : layout.fields) {
        if (detail::may_hold_key(layout, field)) return true;
    }
    return false;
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

}  // namespace ibwire
