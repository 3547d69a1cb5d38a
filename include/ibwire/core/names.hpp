// Words for codes and flags. An enumeration `E` offers them through `names_of(E)`, found by ADL.
#pragma once

#include <ibwire/core/ids.hpp>

namespace ibwire {

/// One code, or one flag, and the words for it.
struct Name {
    u64 code;
    std::string_view text;

    template <class E>
    constexpr Name(E value, std::string_view words) : code{static_cast<u64>(value)}, text{words} {}
};

using Names = std::span<const Name>;

/// An enumeration that has a `names_of`, and so prints and parses by name.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires(E value) { Names{names_of(value)}; };

/// Empty for a code that has no name.
constexpr std::string_view find_name(Names names, u64 code) {
    // Most tables count up from 0 or 1.
    if (!names.empty() && code - names[0].code < names.size() &&
        names[code - names[0].code].code == code) {
        return names[code - names[0].code].text;
    }
    for (const Name& name : names) {
        if (name.code == code) return name.text;
    }
    return {};
}

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
    return find_name(names_of(value), static_cast<u64>(value));
}

/// The name, or the code in hexadecimal.
template <NamedEnum E>
std::string to_string(E value) {
    const std::string_view name = name_of(value);
    return name.empty() ? to_hex(static_cast<u64>(value), 2) : std::string{name};
}

template <class Traits, NamedEnum E>
auto& operator<<(std::basic_ostream<char, Traits>& out, E value) {
    return out << to_string(value);
}

namespace detail {

/// For a layout's `refusal`: `code`, or nothing if that is the one for success.
template <NamedEnum E>
constexpr std::optional<E> unless(E good, E code) {
    return code == good ? std::nullopt : std::optional{code};
}

}  // namespace detail

/// A set of the single-bit values of `E`. Bits without a name are kept.
template <NamedEnum E>
struct Flags : Strong<Flags<E>, std::underlying_type_t<E>> {
    using Rep = std::underlying_type_t<E>;
    using Strong<Flags, Rep>::Strong;

    constexpr Flags() = default;
    constexpr Flags(E flag) : Flags{static_cast<Rep>(flag)} {}

    /// Whether every one of `flags` is set.
    constexpr bool has(Flags flags) const { return (*this & flags) == flags; }
    constexpr bool any() const { return this->value() != 0; }
    constexpr Flags without(Flags flags) const { return of(this->value() & ~u64{flags.value()}); }

    friend constexpr Flags operator|(Flags a, Flags b) { return of(a.value() | b.value()); }
    friend constexpr Flags operator&(Flags a, Flags b) { return of(a.value() & b.value()); }
    friend std::string to_string(Flags flags) { return to_hex(flags.value()); }

private:
    static constexpr Flags of(u64 bits) { return Flags{static_cast<Rep>(bits)}; }
};

}  // namespace ibwire
