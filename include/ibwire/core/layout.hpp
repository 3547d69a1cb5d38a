// Declaring a record: a struct whose members describe themselves.
#pragma once

#include <ibwire/core/coding.hpp>

namespace ibwire {

template <Record R, ByteLike Byte = const std::byte>
class View;

/// How many component-mask bits a field takes, where that is not one.
struct MaskBits {
    u16 count;
};

namespace detail {

enum class Fault : u8 { none, overlap, gap, width };

/// The compiler prints these arguments, which locate the field at fault.
template <class R, Fault Found, unsigned AtBitOffset>
struct Check {
    static_assert(Found != Fault::overlap, "this field overlaps the one before it");
    static_assert(Found != Fault::gap, "there is a gap before this field: declare it Reserved");
    static_assert(Found != Fault::width, "this field's width or alignment does not suit its type");
};

inline constexpr std::size_t most_fields = 128;

/// Exists only during constant evaluation: each member signs in as it is constructed.
struct Roster {
    // Plain arrays and pointers, here and below: a compiler is slow to evaluate library calls.
    FieldInfo signed_in[most_fields];
    std::size_t signed_in_count = 0;
    unsigned next_offset = 0;
    unsigned next_mask_bit = 0;
    Fault first_fault = Fault::none;
    unsigned first_fault_offset = 0;

    // A fault is noted for later: failing here makes g++ blame the record's first field.
    constexpr void sign_in(FieldInfo field, bool suits_type) {
        if (first_fault == Fault::none) {
            first_fault_offset = field.offset;
            if (field.offset < next_offset) first_fault = Fault::overlap;
            else if (field.offset > next_offset) first_fault = Fault::gap;
            else if (!suits_type) first_fault = Fault::width;
        }
        field.mask_bit = static_cast<u16>(next_mask_bit);
        next_offset += field.width;
        next_mask_bit += field.mask_bits;
        signed_in[signed_in_count++] = field;
    }
};

template <class T>
inline constexpr bool is_derived = false;
template <class T>
inline constexpr bool is_derived<Derived<T>> = true;

template <class T>
constexpr bool suits(const FieldInfo& field) {
    const unsigned width = field.value_width();
    const bool whole_bytes = field.offset % 8 == 0 && width % 8 == 0 && width > 0;
    if constexpr (is_derived<T>) {
        return width == 0;
    } else if constexpr (requires { typename Coding<T>::Entry; }) {
        return field.offset % 8 == 0 && field.width % width == 0 &&
               suits<typename Coding<T>::Entry>(field);
    } else if constexpr (requires { Coding<T>::swapped_size; }) {
        return whole_bytes && width == Coding<T>::swapped_size * 8;
    } else if constexpr (NumberCoded<T>) {
        const unsigned most = field.kind == Kind::boolean ? 1 : sizeof(Coding<T>::decode(0)) * 8;
        return width > 0 && width <= most && field.offset % 8 + width <= 64;
    } else if constexpr (Record<T>) {
        return whole_bytes && width == T::wire_size * 8;
    } else {
        return field.is_filler() || (whole_bytes && (field.kind != Kind::gid || width == 128));
    }
}

/// What may follow a field's name, in any order.
struct Remark {
    std::optional<MaskBits> mask_bits;
    Summary summary = Summary::never;
    Role role = Role::none;

    constexpr Remark(MaskBits given) : mask_bits{given} {}
    constexpr Remark(Summary given) : summary{given} {}
    constexpr Remark(Role given) : role{given} {}

    constexpr void apply(FieldInfo& field) const {
        if (mask_bits) field.mask_bits = mask_bits->count;
        if (summary != Summary::never) field.summary = summary;
        if (role != Role::none) field.role = role;
    }
};

/// Outside `Field`, so that it is compiled once for each type and not once for each field.
template <class T>
constexpr void declare(Roster* record, u32 offset, u16 width, std::string_view name,
                       std::initializer_list<Remark> remarks) {
    FieldInfo field = Coding<T>::describe();
    field.name = name;
    field.offset = offset;
    field.width = width;
    for (const Remark& remark : remarks) remark.apply(field);
    record->sign_in(field, suits<T>(field));
}

template <Kind K>
struct Filler;

/// Without this key `PathRecord path;` would compile, and look like a value.
struct UseValueOrView {};

template <class R>
inline constexpr R roster{{UseValueOrView{}}};

}  // namespace detail

template <>
struct Coding<detail::Filler<Kind::reserved>> : detail::Described<Kind::reserved> {};
template <>
struct Coding<detail::Filler<Kind::elsewhere>> : detail::Described<Kind::elsewhere> {};

/// `Width` bits at bit `Offset`. The offset is redundant on purpose: it catches a miscopied table.
template <class T, unsigned Offset, unsigned Width>
struct Field {
    /// After the name come any of a `Summary`, a `Role` and `MaskBits`.
    template <class... Remarks>
    constexpr Field(detail::Roster* record, std::string_view name = {}, Remarks... remarks) {
        detail::declare<T>(record, Offset, Width, name, {remarks...});
    }
};

template <unsigned Offset, unsigned Width>
using Reserved = Field<detail::Filler<Kind::reserved>, Offset, Width>;

/// Bits that another layout describes.
template <unsigned Offset, unsigned Width>
using Elsewhere = Field<detail::Filler<Kind::elsewhere>, Offset, Width>;

/// The base of a record `R` of `Size` bytes. `R` declares `static constexpr About about`, then its
/// fields in wire order, which is also the order of their component-mask bits. It may add:
///
///     static constexpr const RecordInfo* overlay(auto self);   // its Overlay's layout, or null
///     static constexpr std::size_t entries_in_use(auto self);  // of each of its arrays
///     static constexpr T derive(auto self);                    // its Derived<T> field
///     static constexpr std::size_t whole_size(auto self, u32 modifier);   // with its tail
///     static constexpr Tail tail(auto self);                   // its trailing array's entries
///     static constexpr std::optional<E> refusal(auto self);    // why it says no, if it does
///
/// `self` is a view. Being templates, these cost nothing to compile until the record is used.
///
/// With `tail`, `whole_size` follows by itself unless it is declared. A `tail` that chooses among
/// layouts lists them in `static constexpr std::array holds`. It may take the bytes that follow the
/// record as a second argument, and must then come with `whole_size`.
template <class R, std::size_t Size>
struct Layout : detail::Roster {
    static constexpr std::size_t wire_size = Size;

    constexpr Layout(detail::UseValueOrView /*key*/) {}
};

namespace detail {

template <Record R>
constexpr auto checked_fields() {
    constexpr const Roster& found = roster<R>;
    [[maybe_unused]] constexpr Check<R, found.first_fault, found.first_fault_offset> check;
    static_assert(found.first_fault != Fault::none || found.next_offset == R::wire_size * 8,
                  "the fields do not add up to the record's size");
    std::array<FieldInfo, found.signed_in_count> fields{};
    const FieldInfo* next = found.signed_in;
    for (FieldInfo& field : fields) field = *next++;
    return fields;
}

template <Record R>
inline constexpr auto fields = checked_fields<R>();

constexpr std::size_t count_key_fields(const Roster& all) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < all.signed_in_count; ++i)
        count += all.signed_in[i].summary != Summary::never ? 1 : 0;
    return count;
}

template <std::size_t Count>
constexpr std::array<FieldInfo, Count> pick_key_fields(const Roster& all) {
    std::array<FieldInfo, Count> picked{};
    FieldInfo* next = picked.data();
    for (std::size_t i = 0; i < all.signed_in_count; ++i) {
        if (all.signed_in[i].summary != Summary::never) *next++ = all.signed_in[i];
    }
    return picked;
}

template <Record R>
inline constexpr auto key_fields = pick_key_fields<count_key_fields(roster<R>)>(roster<R>);

template <Record R>
constexpr View<R> view_at(const std::byte* bytes) {
    return View<R>{std::span<const std::byte, R::wire_size>{bytes, R::wire_size}};
}

template <Record R>
constexpr std::size_t size_with_tail(const std::byte* bytes, u32 /*modifier*/) {
    const Tail tail = R::tail(view_at<R>(bytes));
    const std::size_t width =
        tail.entry_size != 0 ? tail.entry_size * 8 : fields<R>.back().entry_width;
    return R::wire_size + (tail.count * width + 7) / 8;
}

template <Record R>
constexpr void describe_tail(RecordInfo& record) {
    static_assert(fields<R>.back().is_trailing(), "a tail is an Array of width 0, and comes last");
    if constexpr (requires(View<R> self) { R::tail(self); }) {
        record.tail = [](ByteSpan bytes) { return R::tail(view_at<R>(bytes.data())); };
        record.whole_size = size_with_tail<R>;
    } else {
        record.tail = [](ByteSpan bytes) {
            return R::tail(view_at<R>(bytes.data()), bytes.subspan(R::wire_size));
        };
    }
    if constexpr (requires { R::holds; }) record.holds = R::holds;
}

/// A layout that declares `tail`.
template <class R>
concept HasTail = requires(View<R> self) { R::tail(self); } ||
                  requires(View<R> self) { R::tail(self, ByteSpan{}); };

template <Record R>
constexpr RecordInfo describe() {
    RecordInfo record{R::about, R::wire_size, fields<R>, key_fields<R>};
    if constexpr (requires(View<R> self) { R::overlay(self); }) {
        record.overlay = [](const std::byte* bytes) { return R::overlay(view_at<R>(bytes)); };
    }
    if constexpr (requires(View<R> self) { R::entries_in_use(self); }) {
        record.entries_in_use = [](const std::byte* bytes) {
            return R::entries_in_use(view_at<R>(bytes));
        };
    }
    if constexpr (requires(View<R> self) { R::derive(self); }) {
        record.derive = [](const std::byte* bytes) {
            const auto value = R::derive(view_at<R>(bytes));
            return Coding<std::remove_const_t<decltype(value)>>::encode(value);
        };
    }
    if constexpr (requires(View<R> self) { R::refusal(self); }) {
        record.refusal = [](const std::byte* bytes) {
            const auto reason = R::refusal(view_at<R>(bytes));
            return reason ? std::optional{Name{*reason, name_of(*reason)}} : std::nullopt;
        };
    }
    if constexpr (HasTail<R>) describe_tail<R>(record);
    if constexpr (requires(View<R> self) { R::whole_size(self, u32{}); }) {
        record.whole_size = [](const std::byte* bytes, u32 modifier) {
            return R::whole_size(view_at<R>(bytes), modifier);
        };
    }
    return record;
}

template <Record R>
constexpr FieldInfo field_at(unsigned offset, unsigned width) {
    for (const FieldInfo& field : fields<R>) {
        if (field.offset == offset && field.width == width) return field;
    }
    return {};
}

}  // namespace detail

/// The field table of `R`.
template <Record R>
inline constexpr RecordInfo info = detail::describe<R>();

template <Record R>
constexpr const RecordInfo* info_of() {
    return &info<R>;
}

/// The row of a field. With further arguments, of a field of a nested record, as a walk
/// places it.
template <class R, class T, unsigned Offset, unsigned Width, class... Inner>
constexpr FieldInfo field_info(Field<T, Offset, Width> R::* /*field*/, Inner... inner) {
    constexpr FieldInfo outer = detail::field_at<R>(Offset, Width);
    if constexpr (sizeof...(Inner) == 0) {
        return outer;
    } else {
        FieldInfo field = field_info<T>(inner...);
        field.offset += outer.offset;
        field.mask_bit = static_cast<u16>(field.mask_bit + outer.mask_bit);
        return field;
    }
}

/// The SA component mask of a field: `mask(&NodeRecord::node_info, &NodeInfo::node_guid)`.
template <class... Path>
constexpr u64 mask(Path... path) {
    return field_info(path...).mask();
}

}  // namespace ibwire
