// A record whose layout is known only at run time.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/core/whole.hpp>

namespace ibwire {

/// A field of a record, or of one inside it. Its offset and mask bit count from the start of the
/// outermost record, and it is in the summary only if the fields that hold it are too.
struct PlacedField {
    FieldInfo field;
    const RecordInfo* owner = nullptr;  ///< The innermost record, which declares it.
    std::size_t owner_at = 0;           ///< Where that starts, in bytes.
    std::size_t owner_tail = 0;         ///< The bytes that follow it, if it is an array's entry.
};

/// A layout, and bytes that were checked to be enough for it. It is to `RecordInfo` what `View`
/// is to a layout's type. A field that is given to it must be one of its own layout's.
class RecordView {
public:
    /// Nothing if `bytes` are too few. What follows the record is room for its trailing array.
    static constexpr std::optional<RecordView> over(const RecordInfo& layout, ByteSpan bytes) {
        if (bytes.size() < layout.size) return std::nullopt;
        return RecordView{layout, bytes};
    }

    /// As `over`, with the reason.
    static Result<RecordView> parse(const RecordInfo& layout, ByteSpan bytes) {
        if (const auto record = over(layout, bytes)) return *record;
        return Error::malformed(
            detail::join(layout.name, " has ", layout.size, " bytes, not ", bytes.size()),
            bytes.size());
    }

    /// From a record with its tail.
    template <Record R, ByteLike Byte>
    constexpr RecordView(const WholeView<R, Byte>& record)
        : RecordView{info<R>, std::as_bytes(record.whole_bytes())} {}

    /// From any `View`, or a `Value` that is not a temporary.
    template <RecordHolder T>
    constexpr RecordView(const T& record IBWIRE_LIFETIMEBOUND)
        : RecordView{info<typename T::record_type>, typename T::ConstView{record}.bytes()} {}

    template <Record R>
    RecordView(const Value<R>&& temporary) = delete;

    constexpr const RecordInfo& layout() const { return *layout_; }
    constexpr ByteSpan bytes() const { return bytes_; }

    /// The value of a field that `is_number`, stored or derived.
    constexpr u64 number(const FieldInfo& field) const {
        return field.width == 0 ? layout_->derive(bytes_.data()) : field.read(bytes_);
    }

    /// How many entries of an array mean something and lie inside the bytes.
    constexpr std::size_t entries(const FieldInfo& array) const {
        return layout_->entries(array, bytes_);
    }

    /// A trailing array with the size and layout that its entries have here. Any other field stays.
    constexpr FieldInfo shaped(const FieldInfo& field) const {
        return layout_->shaped(field, bytes_);
    }

    /// What a nested record or an overlay holds. Nothing for an overlay of unknown layout.
    constexpr std::optional<RecordView> inner(const FieldInfo& field, std::size_t entry = 0) const {
        const bool overlaid = field.kind == Kind::overlay;
        if (!overlaid && field.kind != Kind::record) return std::nullopt;
        if (field.is_trailing()) [[unlikely]] {
            const FieldInfo array = shaped(field);
            return overlaid ? std::nullopt : over(*array.record, array.slice(bytes_, entry));
        }
        const RecordInfo* const held = overlaid ? layout_->overlay(bytes_.data()) : field.record;
        return held != nullptr ? over(*held, field.slice(bytes_, entry)) : std::nullopt;
    }

    /// The record that declares `placed`. `declared(placed)` is the field as one of its own.
    constexpr RecordView owner_of(const PlacedField& placed) const {
        const ByteSpan rest = bytes_.subspan(placed.owner_at);
        if (placed.owner == layout_) return {*layout_, rest};
        return {*placed.owner, rest.first(placed.owner->size + placed.owner_tail)};
    }

    /// Whether a field has no bit set.
    constexpr bool is_zero(const FieldInfo& field) const {
        if (field.is_number() && !field.is_array()) return number(field) == 0;
        const std::size_t bits =
            field.is_trailing() ? entries(field) * shaped(field).entry_width : field.width;
        std::byte seen{};
        for (const std::byte each : bytes_.subspan(field.offset / 8, bits / 8)) seen |= each;
        return seen == std::byte{};
    }

private:
    friend class Dissection;  // It has checked its records' sizes.

    constexpr RecordView(const RecordInfo& layout, ByteSpan bytes)
        : layout_{&layout}, bytes_{bytes} {}

    const RecordInfo* layout_;
    ByteSpan bytes_;
};

/// A placed field, with its offset counted from the start of the record that declares it.
constexpr FieldInfo declared(const PlacedField& placed) {
    FieldInfo field = placed.field;
    field.offset -= static_cast<u32>(placed.owner_at * 8);
    return field;
}

}  // namespace ibwire
