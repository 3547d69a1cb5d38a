// A layout as plain data. Printing, matching and fuzzing loop over this, and so are not templates.
#pragma once

#include <ibwire/core/names.hpp>
#include <ibwire/core/role.hpp>

namespace ibwire {

/// How a field is coded, and so how it is shown.
enum class Kind : u8 {
    // These seven are read as one number.
    number,
    hex,
    boolean,
    enumeration,
    flags,
    ipv4,
    timeout,  ///< An exponent: 4.096 us * 2^n.

    gid,
    text,
    bytes,
    record,
    overlay,  ///< Bytes whose layout depends on other fields.
    reserved,
    elsewhere,  ///< Bits that another layout describes, such as an earlier header.
};

/// Whether a field is in the one-line summary of its record.
enum class Summary : u8 { never, always, if_nonzero };

struct RecordInfo;

/// One row of a field table: where a field lies, and how it is coded. `field_info(&R::name)` gives
/// it, and `info<R>.fields` has them all.
struct FieldInfo {
    std::string_view name;
    Names names;                         ///< For an enumeration or flags.
    const RecordInfo* record = nullptr;  ///< For a nested record.
    u32 scramble = 0;                    ///< XORed into a number on the wire.
    u32 offset = 0;                      ///< In bits, like the widths.
    u16 width = 0;                       ///< Zero for a derived field and for a trailing array.
    u16 entry_width = 0;                 ///< Nonzero for an array; `kind` is then its entries'.
    u16 mask_bit = 0;                    ///< The first of its bits in the SA component mask.
    u16 mask_bits = 1;
    Kind kind = Kind::reserved;
    Summary summary = Summary::never;
    Role role = Role::none;
    bool secret = false;
    bool little_endian = false;

    /// Whether it, or each of its entries, is read as one number.
    constexpr bool is_number() const { return kind <= Kind::timeout; }
    /// Whether its bits are reserved, or another layout's.
    constexpr bool is_filler() const { return kind >= Kind::reserved; }
    /// Whether it has entries.
    constexpr bool is_array() const { return entry_width != 0; }
    /// Whether it is one record inside another.
    constexpr bool is_nested() const { return kind == Kind::record && !is_array(); }
    /// Whether it is computed from other fields.
    constexpr bool is_derived() const { return width == 0 && !is_array(); }
    /// Whether it is an array that follows the record.
    constexpr bool is_trailing() const { return width == 0 && is_array(); }

    /// Whether its value may be printed or compared: a key may not, unless the user asks.
    constexpr bool is_shown(bool show_keys) const { return show_keys || !secret; }

    /// The width of one value: the field's, or an entry's.
    constexpr unsigned value_width() const { return is_array() ? entry_width : width; }

    /// The bits of the component mask that select the field. Those past the 64th do not exist.
    constexpr u64 mask() const {
        if (mask_bits == 0 || mask_bit >= 64) return 0;
        return all_ones(mask_bits < 64 ? mask_bits : 64) << mask_bit;
    }

    /// The number in this field, or in one entry of it. `bytes` holds the whole record.
    constexpr u64 read(ByteSpan bytes, std::size_t entry = 0) const {
        const u64 wire = read_bits(bytes, offset + entry * entry_width, value_width());
        if (little_endian) [[unlikely]]
            return swap_bytes(wire, value_width() / 8) ^ scramble;
        return wire ^ scramble;
    }

    /// The reverse of `read`. Writes nothing and returns false if `number` is too wide.
    [[nodiscard]] constexpr bool write(MutableByteSpan bytes, u64 number,
                                       std::size_t entry = 0) const {
        if (number > all_ones(value_width())) return false;
        number ^= scramble;
        if (little_endian) number = swap_bytes(number, value_width() / 8);
        write_bits(bytes, offset + entry * entry_width, value_width(), number);
        return true;
    }

    /// The bytes of a value that is not a number.
    template <ByteLike Byte>
    constexpr std::span<Byte> slice(std::span<Byte> bytes, std::size_t entry = 0) const {
        return bytes.subspan((offset + entry * entry_width) / 8, value_width() / 8);
    }
};

/// What a layout says of itself in words.
struct About {
    std::string_view name;
    std::string_view section;  ///< Of the InfiniBand Architecture specification, volume 1.
    std::string_view note;     ///< For the record reference: a lone source, an oddity.

    // Not an aggregate: g++ 16 crashes on its default members inside a class template.
    constexpr About(std::string_view its_name = {}, std::string_view its_section = {},
                    std::string_view its_note = {})
        : name{its_name}, section{its_section}, note{its_note} {}
};

/// The entries of the array that follows a record, as its layout's `tail` function gives them.
struct Tail {
    /// The most bytes that an entry can have.
    static constexpr std::size_t largest_entry = 0xFFFF / 8;

    std::size_t count = 0;
    /// In bytes, or zero for the declared width. An entry's own tail fills what its fields leave.
    std::size_t entry_size = 0;
    const RecordInfo* layout = nullptr;  ///< One of `holds`, or null for the declared type.
};

/// The `overlay` of a layout that has none.
constexpr const RecordInfo* no_overlay(const std::byte* /*record*/) { return nullptr; }

/// A layout as data, for code that serves any record. `info<R>` is that of `R`.
struct RecordInfo : About {
    std::size_t size = 0;  ///< In bytes, without a trailing array.
    std::span<const FieldInfo> fields;
    std::span<const FieldInfo> key_fields;  ///< Those of them that a summary may show.

    // The optional functions of a layout (see `Layout`), given the record's first byte.
    const RecordInfo* (*overlay)(const std::byte*) = no_overlay;
    std::size_t (*entries_in_use)(const std::byte*) = nullptr;
    u64 (*derive)(const std::byte*) = nullptr;
    std::size_t (*whole_size)(const std::byte*, u32 modifier) = nullptr;
    std::optional<Name> (*refusal)(const std::byte*) = nullptr;
    Tail (*tail)(ByteSpan record) = nullptr;  ///< This one is given all of its bytes.

    /// The layouts that `tail` may choose for the entries.
    std::span<const RecordInfo* const> holds = {};

    /// How many bits of a component mask its fields take, from the first to the last.
    constexpr u16 mask_bits() const {
        unsigned end = 0;
        for (const FieldInfo& field : fields) {
            const unsigned own_end = field.mask_bit + unsigned{field.mask_bits};
            if (own_end > end) end = own_end;
        }
        return static_cast<u16>(end);
    }

    /// The first of its own fields that has `role`, or null.
    constexpr const FieldInfo* field_with(Role role) const {
        for (const FieldInfo& field : fields) {
            if (field.role == role) return &field;
        }
        return nullptr;
    }

    /// `field` as it is in the record `bytes`. That differs only for a trailing array whose
    /// entries have a size or a layout that `tail` works out.
    constexpr FieldInfo shaped(const FieldInfo& field, ByteSpan bytes) const {
        return tail != nullptr && field.is_trailing() ? shaped(field, tail(bytes)) : field;
    }

    /// How many entries of the array `field` mean something and lie inside `bytes`.
    constexpr std::size_t entries(const FieldInfo& field, ByteSpan bytes) const {
        if (tail != nullptr && field.is_trailing()) [[unlikely]]
            return entries(field, tail(bytes), bytes.size() - size);
        const std::size_t bits = field.is_trailing() ? (bytes.size() - size) * 8 : field.width;
        const std::size_t room = bits / field.entry_width;
        const std::size_t used = entries_in_use != nullptr ? entries_in_use(bytes.data()) : room;
        return used < room ? used : room;
    }

    /// Whether `bytes` have room for every entry that the record's `tail` asks for.
    constexpr bool has_whole_tail(ByteSpan bytes) const {
        if (tail == nullptr) return true;
        const Tail asked = tail(bytes);
        return entries(fields.back(), asked, bytes.size() - size) == asked.count;
    }

private:
    static constexpr FieldInfo shaped(FieldInfo array, const Tail& asked) {
        if (asked.layout != nullptr) array.record = asked.layout;
        if (asked.entry_size != 0 && asked.entry_size <= Tail::largest_entry)
            array.entry_width = static_cast<u16>(asked.entry_size * 8);
        return array;
    }

    static constexpr std::size_t entries(const FieldInfo& declared, const Tail& asked,
                                         std::size_t bytes) {
        const FieldInfo array = shaped(declared, asked);
        if (asked.entry_size > Tail::largest_entry) return 0;
        if (array.record != nullptr && array.record->size * 8 > array.entry_width) return 0;
        const std::size_t room = bytes * 8 / array.entry_width;
        return asked.count < room ? asked.count : room;
    }
};

}  // namespace ibwire
