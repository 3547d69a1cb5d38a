// Identifiers that cannot be mixed up with each other or with plain numbers.
#pragma once

#include <ibwire/core/digits.hpp>

#include <compare>
#include <iosfwd>

namespace ibwire {

/// What every strong number shares. `Self` adds its rules and a `to_string`.
template <class Self, std::unsigned_integral Number>
class Strong {
public:
    using Rep = Number;

    constexpr Strong() = default;
    constexpr explicit Strong(Rep value) : value_{value} {}

    constexpr Rep value() const { return value_; }

    /// Decimal, or hexadecimal after `0x`.
    static std::optional<Self> parse(std::string_view text) {
        const auto number = parse_number<Rep>(text);
        return number ? std::optional{Self{*number}} : std::nullopt;
    }

    friend constexpr bool operator==(const Strong&, const Strong&) = default;
    friend constexpr std::strong_ordering operator<=>(const Strong&, const Strong&) = default;

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, const Self& self) {
        return out << to_string(self);
    }

private:
    Rep value_ = 0;
};

/// A `Lid`, `PKey`, `Guid`, `Status` or `Flags`: anything that derives from `Strong`.
template <class T>
concept StrongNumber = std::derived_from<T, Strong<T, typename T::Rep>>;

/// A local identifier (IBA 4.1.3). Zero is reserved and means "none".
struct Lid : Strong<Lid, u16> {
    using Strong::Strong;

    static const Lid first_unicast, last_unicast, first_multicast, last_multicast, permissive;

    constexpr bool is_unicast() const { return *this >= first_unicast && *this <= last_unicast; }
    constexpr bool is_multicast() const { return *this >= first_multicast && !is_permissive(); }
    constexpr bool is_permissive() const { return *this == permissive; }

    /// The first of the 2^`lmc` LIDs of the port that has this one.
    constexpr Lid base(unsigned lmc) const { return Lid{static_cast<u16>(value() >> lmc << lmc)}; }

    friend std::string to_string(Lid lid) { return std::to_string(lid.value()); }
};

inline constexpr Lid Lid::first_unicast{0x0001};
inline constexpr Lid Lid::last_unicast{0xBFFF};
inline constexpr Lid Lid::first_multicast{0xC000};
inline constexpr Lid Lid::last_multicast{0xFFFE};
inline constexpr Lid Lid::permissive{0xFFFF};

/// A partition key (IBA 10.9.1): a 15-bit partition and a membership bit.
struct PKey : Strong<PKey, u16> {
    using Strong::Strong;

    static constexpr u16 base_mask = 0x7FFF;
    static constexpr u16 membership_mask = 0x8000;
    static const PKey default_full, default_limited;

    constexpr u16 base() const { return value() & base_mask; }
    constexpr bool is_valid() const { return base() != 0; }
    constexpr bool is_full_member() const { return (value() & membership_mask) != 0; }
    constexpr PKey as_full() const { return PKey{static_cast<u16>(value() | membership_mask)}; }
    constexpr PKey as_limited() const { return PKey{base()}; }

    /// Whether holders of the two keys may talk: one partition, and not both limited.
    constexpr bool admits(PKey other) const {
        return is_valid() && base() == other.base() && (is_full_member() || other.is_full_member());
    }

    friend std::string to_string(PKey key) { return to_hex(key.value(), 4); }
};

inline constexpr PKey PKey::default_full{0xFFFF};
inline constexpr PKey PKey::default_limited{0x7FFF};

/// An EUI-64 that names a node, a port or a system.
struct Guid : Strong<Guid, u64> {
    using Strong::Strong;

    constexpr u32 oui() const { return static_cast<u32>(value() >> 40); }

    /// A number, or 16 hexadecimal digits as sysfs and `ibv_devices` write them, colons or not.
    static std::optional<Guid> parse(std::string_view text) {
        std::string digits{text};
        std::erase(digits, ':');
        const bool bare_hex = digits.size() == 16 && digits[1] != 'x' && digits[1] != 'X';
        return bare_hex ? Strong::parse("0x" + digits) : Strong::parse(text);
    }

    friend std::string to_string(Guid guid) { return to_hex(guid.value(), 16); }
};

}  // namespace ibwire

template <ibwire::StrongNumber T>
struct std::hash<T> {
    std::size_t operator()(T id) const noexcept { return std::hash<typename T::Rep>{}(id.value()); }
};
