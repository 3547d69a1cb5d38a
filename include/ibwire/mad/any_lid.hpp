// A LID of either fabric.
#pragma once

#include <ibwire/core/ids.hpp>

namespace ibwire {

/// `opa::Lid`, which a later layer defines.
template <class T>
concept WideLid = requires(T lid) {
    { lid.narrow() } -> std::same_as<std::optional<Lid>>;
};

/// The LID of an `Address` or a `Port`: InfiniBand's 16 bits, or Omni-Path's 32.
///
/// A LID that 16 bits can express is that `Lid`, whichever type it was made from. Any other is
/// *long*. Its `value`, its text and its comparisons have all 32 bits. Passed on as a plain `Lid`
/// it is zero, which means "none", and never another port's LID. `try_set` refuses it for one.
class AnyLid : public Lid {
public:
    constexpr AnyLid() = default;
    constexpr AnyLid(Lid lid) : Lid{lid}, value_{lid.value()} {}
    constexpr AnyLid(WideLid auto lid) : AnyLid{lid.narrow().value_or(Lid{})} {
        if (value_ == 0) value_ = lid.value();
    }

    /// The LID whose `value` is `number`. From 0xC000 to 0xFFFE that is a multicast LID on
    /// InfiniBand, and a long unicast one on Omni-Path.
    static constexpr AnyLid numbered(u32 number, bool on_omni_path = true) {
        AnyLid lid{Lid{static_cast<u16>(number)}};
        if (number > permissive.value() || (on_omni_path && lid.is_multicast())) lid = {};
        lid.value_ = number;
        return lid;
    }

    /// Decimal, or hexadecimal after `0x`. See `numbered`.
    static std::optional<AnyLid> parse(std::string_view text, bool on_omni_path = true) {
        const auto number = parse_number<u32>(text);
        return number ? std::optional{numbered(*number, on_omni_path)} : std::nullopt;
    }

    constexpr u32 value() const { return value_; }

    /// Whether it needs more than InfiniBand's 16 bits.
    constexpr bool is_long() const { return value_ != Lid::value(); }

    constexpr bool is_unicast() const {
        return is_long() ? value_ <= last_long_unicast : Lid::is_unicast();
    }

    /// The first of the 2^`lmc` LIDs of the port that has this one.
    constexpr AnyLid base(unsigned lmc) const {
        if (!is_long()) return Lid::base(lmc);
        AnyLid first = *this;
        first.value_ = value_ >> lmc << lmc;
        return first;
    }

    friend constexpr bool operator==(const AnyLid& a, const AnyLid& b) {
        return a.value_ == b.value_ && a.Lid::value() == b.Lid::value();
    }
    friend constexpr bool operator==(const AnyLid& a, const Lid& b) { return a == AnyLid{b}; }
    friend constexpr std::strong_ordering operator<=>(const AnyLid& a, const AnyLid& b) {
        return a.value_ != b.value_ ? a.value_ <=> b.value_ : a.is_long() <=> b.is_long();
    }
    friend constexpr auto operator<=>(const AnyLid& a, const Lid& b) { return a <=> AnyLid{b}; }

    friend std::string to_string(AnyLid lid) { return std::to_string(lid.value_); }

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, const AnyLid& lid) {
        return out << to_string(lid);
    }

private:
    static constexpr u32 last_long_unicast = 0xBFFF'FFFF;

    u32 value_ = 0;
};

}  // namespace ibwire

template <>
struct std::hash<ibwire::AnyLid> {
    std::size_t operator()(ibwire::AnyLid lid) const noexcept { return lid.value(); }
};
