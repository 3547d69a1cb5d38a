// The one walk over a record's fields: into nested records, arrays, overlays and tails.
#pragma once

#include <ibwire/core/entries.hpp>
#include <ibwire/fields/record_view.hpp>

namespace ibwire {

/// A field, or one entry of an array, as a walk comes upon it.
struct FieldStep : PlacedField {
    const FieldStep* outer = nullptr;                 ///< The field that holds it, if any.
    std::optional<std::size_t> entry = std::nullopt;  ///< Its index, if `outer` is an array.

    /// Such as "node_info.node_guid" or "service_data8[3]".
    std::string path() const {
        if (entry) return detail::join(outer->path(), "[", *entry, "]");
        if (outer == nullptr) return std::string{field.name};
        return detail::join(outer->path(), ".", field.name);
    }
};

namespace detail {

/// Without a `whole` record it knows only the layout, so that overlays and tails stay shut.
template <class Visit>
struct Walker {
    Visit& visit;
    const RecordView* whole;

    constexpr void fields_of(const RecordInfo& layout, const FieldStep* outer) const {
        for (const FieldInfo& field : layout.fields) {
            FieldStep step{{field, &layout}, outer};
            if (outer != nullptr) place(step, outer->field);
            take(step);
        }
    }

    static constexpr void place(FieldStep& step, const FieldInfo& holder) {
        FieldInfo& field = step.field;
        step.owner_at = holder.offset / 8;
        if (holder.kind == Kind::record) step.owner_tail = holder.width / 8U - step.owner->size;
        field.offset += holder.offset;
        field.secret = field.secret || holder.secret;
        if (holder.summary == Summary::never) field.summary = Summary::never;
        // The mask has a bit for each field of a nested record, but one for all of anything else.
        if (holder.kind == Kind::record &&
            (holder.mask_bits > 1 || (holder.mask_bits == 1 && holder.record->mask_bits() == 1))) {
            field.mask_bit = static_cast<u16>(field.mask_bit + holder.mask_bit);
        } else {
            field.mask_bit = holder.mask_bit;
            field.mask_bits = holder.mask_bits;
        }
    }

    constexpr void entries_of(const FieldStep& step) const {
        FieldInfo array = step.field;
        std::size_t count = array.width / array.entry_width;
        if (whole != nullptr) {
            const RecordView owner = whole->owner_of(step);
            count = owner.entries(declared(step));
            array = owner.shaped(array);
        }
        for (std::size_t i = 0; i < count; ++i)
            take({{entry_of(array, i), step.owner, step.owner_at, step.owner_tail}, &step, i});
    }

    constexpr void take(const FieldStep& step) const {
        if (!visit(step)) return;
        const FieldInfo& field = step.field;
        if (field.is_array()) {
            entries_of(step);
        } else if (field.kind == Kind::record) {
            fields_of(*field.record, &step);
        } else if (field.kind == Kind::overlay && whole != nullptr) {
            const auto held = whole->owner_of(step).inner(declared(step));
            if (held) fields_of(held->layout(), &step);
        }
    }
};

}  // namespace detail

/// Calls `visit(const FieldStep&)` for each field in wire order, reserved and derived ones
/// included. Where that returns true, the walk goes on into what the field holds: a nested record,
/// the layout of an overlay, or the entries of an array that are in use.
template <class Visit>
constexpr void walk(RecordView record, Visit&& visit) {
    detail::Walker<Visit>{visit, &record}.fields_of(record.layout(), nullptr);
}

/// The same over a layout alone. Every entry of an array counts, and overlays and tails, which
/// depend on the bytes, hold nothing.
template <class Visit>
constexpr void walk(const RecordInfo& layout, Visit&& visit) {
    detail::Walker<Visit>{visit, nullptr}.fields_of(layout, nullptr);
}

/// Calls `visit(FieldInfo)` for each field that has bits in `layout`, reserved ones included, as a
/// walk places it. Nested records are flattened; arrays and overlays stay whole.
template <class Visit>
constexpr void for_each_leaf(const RecordInfo& layout, Visit&& visit) {
    walk(layout, [&](const FieldStep& step) {
        if (step.field.is_nested()) return true;
        if (step.field.width != 0) visit(step.field);
        return false;
    });
}

}  // namespace ibwire
