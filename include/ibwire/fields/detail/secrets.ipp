#pragma once

#include <ibwire/fields/detail/wipe.hpp>
#include <ibwire/fields/secrets.hpp>
#include <ibwire/fields/walk.hpp>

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

inline bool may_hold_key(const PlacedField& placed) {
    const FieldInfo& field = placed.field;
    if (field.kind == Kind::overlay) return field.secret || placed.owner->overlay != no_overlay;
    const auto keyed = [](const RecordInfo* held) { return ibwire::may_hold_key(*held); };
    if (field.is_trailing() && std::ranges::any_of(placed.owner->holds, keyed)) return true;
    return field.secret || (field.kind == Kind::record && ibwire::may_hold_key(*field.record));
}

/// Zeroes in `bytes` what a walk over `record`, which is a copy of them, finds secret. If the
/// record `is_cut`, what chooses an overlay may be missing.
inline void wipe_secrets(RecordView record, MutableByteSpan bytes, bool is_cut) {
    walk(record, [&](const FieldStep& step) {
        const FieldInfo& field = step.field;
        if (!may_hold_key(step)) return false;
        const RecordView owner = record.owner_of(step);
        const MutableByteSpan own = bytes.first(step.owner_at + owner.bytes().size());
        if (field.secret || (is_cut && field.kind == Kind::overlay)) {
            wipe(own, field);
            return false;
        }
        if (field.is_array()) {
            // Entries that are not in use are not walked, and may hold what was there before.
            const FieldInfo array = declared(step);
            const std::size_t used = owner.entries(array) * owner.shaped(array).entry_width;
            const std::size_t start = (field.offset + used) / 8;
            const std::size_t end = (field.offset + field.width) / 8;
            wipe(own, start, field.is_trailing() ? own.size() : end - start);
        }
        return true;
    });
}

}  // namespace detail

IBWIRE_INLINE bool may_hold_key(const RecordInfo& layout) {
    for (const FieldInfo& field : layout.fields) {
        if (detail::may_hold_key({field, &layout})) return true;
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
