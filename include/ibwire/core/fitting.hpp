// The rule that a value too wide for its field is never truncated.
#pragma once

#include <ibwire/core/coding.hpp>

#include <limits>

namespace ibwire::detail {

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <class T>
inline constexpr Kind kind_of = Coding<T>::describe().kind;

/// Whether `V` is the right sort of thing for a field of type `T`, whatever its size.
template <class V, class T, unsigned Width>
constexpr bool accepts() {
    if constexpr (NumberCoded<T>) {
        using Value = typename Coding<T>::Value;
        if constexpr (Integer<Value>) return Integer<V>;
        else if constexpr (std::same_as<Value, bool>) return std::same_as<V, bool>;
        else return std::convertible_to<V, Value>;
    } else if constexpr (kind_of<T> == Kind::text) {
        return std::convertible_to<const V&, std::string_view>;
    } else if constexpr (std::same_as<T, Gid>) {
        return std::same_as<V, Gid>;
    } else if constexpr (Record<T>) {
        return requires { requires std::same_as<typename V::record_type, T>; };
    } else {
        return std::convertible_to<const V&, std::span<const std::byte, Width / 8>>;
    }
}

template <class V, class T, unsigned Width>
concept Accepted = accepts<V, T, Width>();

template <class V, class T, unsigned Width>
constexpr bool always_fits() {
    if constexpr (!NumberCoded<T>) return kind_of<T> != Kind::text;
    else if constexpr (!std::integral<V>) return sizeof(typename Coding<T>::Value) * 8 <= Width;
    else return std::is_unsigned_v<V> && unsigned{std::numeric_limits<V>::digits} <= Width;
}

/// A value as it goes on the wire, and whether the field has room for it.
template <class Wire>
struct Encoded {
    Wire wire;
    bool fits = true;
};

template <class T, unsigned Width, Accepted<T, Width> V>
constexpr auto encode(const V& value) {
    if constexpr (NumberCoded<T>) {
        const u64 wire = Coding<T>::encode(static_cast<typename Coding<T>::Value>(value));
        if constexpr (std::is_signed_v<V>) {
            return Encoded<u64>{wire, value >= 0 && static_cast<u64>(value) <= all_ones(Width)};
        } else if constexpr (Integer<V>) {
            return Encoded<u64>{wire, value <= all_ones(Width)};
        } else if constexpr (requires { value.is_long(); }) {
            return Encoded<u64>{wire, !value.is_long() && wire <= all_ones(Width)};  // An `AnyLid`.
        } else {
            return Encoded<u64>{wire, wire <= all_ones(Width)};
        }
    } else if constexpr (kind_of<T> == Kind::text) {
        const std::string_view text = value;
        return Encoded<std::string_view>{text, text.size() <= Width / 8};
    } else if constexpr (std::same_as<T, Gid>) {
        return Encoded<Gid>{value};
    } else if constexpr (Record<T>) {
        return Encoded<ByteSpan>{typename V::ConstView{value}.bytes()};
    } else {
        return Encoded<ByteSpan>{value};
    }
}

template <class T>
using WireOf =
    std::conditional_t<NumberCoded<T>, u64,
                       std::conditional_t<kind_of<T> == Kind::text, std::string_view,
                                          std::conditional_t<std::same_as<T, Gid>, Gid, ByteSpan>>>;

/// Not constexpr, so reaching it stops compilation, and its name is the message.
void value_is_too_wide_for_the_field();

/// The compiler's complaint that a value is not a constant names this type, and so the remedy.
template <class T, unsigned Width>
struct constant_or_use_try_set {
    WireOf<T> wire;

    template <Accepted<T, Width> V>
        requires(always_fits<V, T, Width>())
    constexpr constant_or_use_try_set(const V& value) : wire{encode<T, Width>(value).wire} {}

    template <Accepted<T, Width> V>
        requires(!always_fits<V, T, Width>())
    consteval constant_or_use_try_set(const V& constant) : wire{encode<T, Width>(constant).wire} {
        if (!encode<T, Width>(constant).fits) value_is_too_wide_for_the_field();
    }

    template <Accepted<T, Width> V>
        requires(!always_fits<V, T, Width>() && !std::is_const_v<V>)
    constexpr constant_or_use_try_set(V& /*variable*/) : wire{} {
        static_assert(std::is_const_v<V>, "this value may be too wide for the field: use try_set");
    }
};

}  // namespace ibwire::detail

namespace ibwire {

/// The argument of `set`: a value that the compiler can show to fit, by its type or because it is
/// a constant. Any other value goes through `try_set`.
template <class T, unsigned Width>
using Fitting = detail::constant_or_use_try_set<T, Width>;

}  // namespace ibwire
