// The types that a field can have, and how each is coded on the wire.
#pragma once

#include <ibwire/core/gid.hpp>
#include <ibwire/core/record_info.hpp>
#include <ibwire/core/status.hpp>

namespace ibwire {

// A field is an unsigned integer, a bool, a named enumeration, `Flags`, a strong number, a `Gid`,
// another record, or one of these:

/// An integer that is shown in hexadecimal.
template <std::unsigned_integral T> struct Hex;
/// A `u32` that is shown as a dotted IPv4 address.
struct Ipv4;
/// An exponent that stands for 4.096 us * 2^n.
struct Timeout;
/// Characters up to a NUL or the field's end.
struct Text;
/// Opaque bytes.
struct Bytes;
/// Bytes whose layout the record's `overlay` function picks.
struct Overlay;
/// Packed entries. With a width of 0, as the last field, they follow the record: see `whole`.
template <class T, unsigned EntryWidth> struct Array;
/// A value with no bits of its own, computed by the record's `derive` function.
template <class T> struct Derived;
/// A key that is neither printed nor recorded unless the user asks.
template <class T> struct Secret;
/// A number whose bytes are in the reverse of the usual order. `Size` counts them, if they are
/// fewer than an integer `T` has.
template <class T, unsigned Size = 0> struct LittleEndian;
/// A number that is XORed with `Key` on the wire.
template <class T, u32 Key> struct Scrambled;

/// A type that derives from `Layout`.
template <class R>
concept Record = requires { R::wire_size; };

template <Record R>
constexpr const RecordInfo* info_of();

/// `describe()` gives the field table's row for `T`, less its name and place. A type that is read
/// as one number also has `Value`, `encode` and `decode`.
template <class T>
struct Coding;

template <class T>
concept NumberCoded = requires { Coding<T>::decode(u64{}); };

namespace detail {

template <Kind K>
struct Described {
    static constexpr FieldInfo describe() {
        FieldInfo field;
        field.kind = K;
        return field;
    }
};

template <class T, Kind K>
struct NumberCoding : Described<K> {
    using Value = T;

    static constexpr u64 encode(T value) {
        if constexpr (StrongNumber<T>) return value.value();
        else return static_cast<u64>(value);
    }
    static constexpr T decode(u64 wire) {
        if constexpr (StrongNumber<T>) return T{static_cast<typename T::Rep>(wire)};
        else return static_cast<T>(wire);
    }
};

/// `Base`, with one member of its row changed.
template <class Base, auto Member, auto Setting>
struct With : Base {
    static constexpr FieldInfo describe() {
        FieldInfo field = Base::describe();
        field.*Member = Setting;
        return field;
    }
};

template <class T, class E, Kind K>
struct NamedCoding : NumberCoding<T, K> {
    static constexpr FieldInfo describe() {
        FieldInfo field = Described<K>::describe();
        field.names = names_of(E{});
        return field;
    }
};

}  // namespace detail

// clang-format off
template <std::unsigned_integral T> struct Coding<T> : detail::NumberCoding<T, Kind::number> {};
template <StrongNumber T> struct Coding<T> : detail::NumberCoding<T, Kind::number> {};
template <NamedEnum E> struct Coding<E> : detail::NamedCoding<E, E, Kind::enumeration> {};
template <NamedEnum E> struct Coding<Flags<E>> : detail::NamedCoding<Flags<E>, E, Kind::flags> {};
template <class T> struct Coding<Hex<T>> : detail::NumberCoding<T, Kind::hex> {};
template <> struct Coding<bool>    : detail::NumberCoding<bool, Kind::boolean> {};
template <> struct Coding<Lid>     : detail::With<detail::NumberCoding<Lid, Kind::number>, &FieldInfo::role, Role::lid> {};
template <> struct Coding<PKey>    : detail::With<detail::NumberCoding<PKey, Kind::hex>, &FieldInfo::role, Role::p_key> {};
template <> struct Coding<Guid>    : detail::With<detail::NumberCoding<Guid, Kind::hex>, &FieldInfo::role, Role::guid> {};
template <> struct Coding<Ipv4>    : detail::NumberCoding<u32, Kind::ipv4> {};
template <> struct Coding<Timeout> : detail::NumberCoding<u8, Kind::timeout> {};
template <> struct Coding<Gid>     : detail::Described<Kind::gid> {};
template <> struct Coding<Text>    : detail::Described<Kind::text> {};
template <> struct Coding<Bytes>   : detail::Described<Kind::bytes> {};
template <> struct Coding<Overlay> : detail::Described<Kind::overlay> {};
// clang-format on

template <Record R>
struct Coding<R> {
    static constexpr FieldInfo describe() {
        FieldInfo field = detail::Described<Kind::record>::describe();
        field.record = info_of<R>();
        field.mask_bits = info_of<R>()->mask_bits();
        return field;
    }
};

template <class T, unsigned EntryWidth>
struct Coding<Array<T, EntryWidth>> {
    using Entry = T;

    static constexpr FieldInfo describe() {
        FieldInfo field = Coding<T>::describe();
        field.entry_width = EntryWidth;
        field.mask_bits = 1;
        return field;
    }
};

template <class T>
struct Coding<Derived<T>> : detail::With<Coding<T>, &FieldInfo::mask_bits, u16{0}> {};

template <class T>
struct Coding<Secret<T>> : detail::With<Coding<T>, &FieldInfo::secret, true> {};

template <NumberCoded T, unsigned Size>
struct Coding<LittleEndian<T, Size>> : detail::With<Coding<T>, &FieldInfo::little_endian, true> {
    using Value = typename Coding<T>::Value;

    static constexpr unsigned value_size = sizeof(Value);
    static constexpr unsigned swapped_size = Size != 0 ? Size : value_size;
    static_assert(Size == 0 || (std::integral<Value> && Size <= value_size));

    static constexpr u64 encode(Value value) {
        return swap_bytes(Coding<T>::encode(value), swapped_size);
    }
    static constexpr Value decode(u64 wire) {
        return Coding<T>::decode(swap_bytes(wire, swapped_size));
    }
};

/// Goes inside `LittleEndian` where a number is both.
template <NumberCoded T, u32 Key>
struct Coding<Scrambled<T, Key>> : detail::With<Coding<T>, &FieldInfo::scramble, Key> {
    using Value = typename Coding<T>::Value;

    static constexpr u64 encode(Value value) { return Coding<T>::encode(value) ^ Key; }
    static constexpr Value decode(u64 wire) { return Coding<T>::decode(wire ^ Key); }
};

}  // namespace ibwire
