// Global identifiers, which are written like IPv6 addresses.
#pragma once

#include <ibwire/core/ids.hpp>

#include <array>
#include <bit>

namespace ibwire {

/// A subnet prefix and a GUID (IBA 4.1.1). On RoCE v2 it is the IP address.
struct Gid {
    u64 prefix = 0;
    Guid guid;

    static constexpr u64 link_local_prefix = 0xFE80'0000'0000'0000;
    static constexpr std::size_t max_text_size = 39;

    static constexpr Gid from_ipv4(u32 address) { return {0, Guid{u64{0xFFFF} << 32 | address}}; }

    template <ByteLike Byte>
    static constexpr Gid load(const Byte* bytes) {
        return {load_big<8>(bytes), Guid{load_big<8>(bytes + 8)}};
    }

    template <ByteLike Byte>
    constexpr void store(Byte* bytes) const {
        store_big<8>(bytes, prefix);
        store_big<8>(bytes + 8, guid.value());
    }

    constexpr bool is_zero() const { return *this == Gid{}; }
    constexpr bool is_multicast() const { return prefix >> 56 == 0xFF; }
    constexpr bool is_link_local() const { return prefix == link_local_prefix; }
    constexpr bool is_ipv4() const { return prefix == 0 && guid.value() >> 32 == 0xFFFF; }

    /// Any IPv6 text form, or a dotted IPv4 address.
    static std::optional<Gid> parse(std::string_view text);

    /// Writes the RFC 5952 form, at most `max_text_size` characters, and returns its end.
    char* write(char* out) const;

    friend constexpr bool operator==(const Gid&, const Gid&) = default;
    friend constexpr std::strong_ordering operator<=>(const Gid&, const Gid&) = default;

    friend std::string to_string(Gid gid) {
        std::array<char, max_text_size> text{};
        return {text.data(), gid.write(text.data())};
    }

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, Gid gid) {
        return out << to_string(gid);
    }
};

namespace detail {

inline std::optional<u32> parse_dotted_quad(std::string_view text) {
    u32 address = 0;
    std::size_t parts = 0;
    const auto take = [&](u8 part) { address = address << 8 | part, ++parts; };
    return parse_byte_list(text, ".", take) && parts == 4 ? std::optional{address} : std::nullopt;
}

}  // namespace detail

inline std::optional<Gid> Gid::parse(std::string_view text) {
    if (const auto address = detail::parse_dotted_quad(text)) return from_ipv4(*address);

    std::array<u8, 16> head{};  // What stands before any "::".
    Gid tail;                   // What follows it, shifted in from the right.
    std::size_t size = 0;
    bool has_gap = detail::take_prefix(text, "::");
    const auto add = [&](u64 group) {
        if (has_gap)
            tail = {tail.prefix << 16 | tail.guid.value() >> 48,
                    Guid{tail.guid.value() << 16 | group}};
        else if (size < head.size()) store_big<2>(&head[size], group);
        size += 2;
    };
    while (!text.empty()) {
        const std::string_view rest = text;
        const auto group = detail::take_group<u16>(text, 16);
        if (!group) return std::nullopt;
        if (text.starts_with('.')) {
            const auto address = detail::parse_dotted_quad(rest);
            if (!address) return std::nullopt;
            add(*address >> 16);
            add(*address & 0xFFFF);
            break;
        }
        add(*group);
        if (!has_gap && detail::take_prefix(text, "::")) has_gap = true;
        else if (!text.empty() && (!detail::take_prefix(text, ":") || text.empty()))
            return std::nullopt;
    }
    if (has_gap ? size >= head.size() : size != head.size()) return std::nullopt;
    const Gid start = load(head.data());
    return Gid{start.prefix | tail.prefix, Guid{start.guid.value() | tail.guid.value()}};
}

[[gnu::noinline]] inline char* Gid::write(char* out) const {
    if (is_ipv4()) {
        for (const char c : std::string_view{"::ffff"}) *out++ = c;
        for (int shift = 24; shift >= 0; shift -= 8) {
            *out++ = shift == 24 ? ':' : '.';
            out = std::to_chars(out, out + 3, guid.value() >> shift & 0xFF).ptr;
        }
        return out;
    }
    const auto group = [this](int i) {
        return static_cast<u16>((i < 4 ? prefix : guid.value()) >> (48 - i % 4 * 16));
    };
    int gap = 8;  // The first longest run of two or more zero groups becomes "::".
    int gap_size = 1;
    for (int i = 0, run = 0; i < 8; ++i) {
        run = group(i) == 0 ? run + 1 : 0;
        if (run > gap_size) gap = i + 1 - (gap_size = run);
    }
    for (int i = 0; i < 8; ++i) {
        if (i == gap) {
            *out++ = ':';
            i += gap_size - 1;
            if (i == 7) *out++ = ':';
            continue;
        }
        if (i > 0) *out++ = ':';
        const unsigned number = group(i);
        for (int shift = (31 - std::countl_zero(number | 1)) / 4 * 4; shift >= 0; shift -= 4) {
            *out++ = "0123456789abcdef"[number >> shift & 15];
        }
    }
    return out;
}

}  // namespace ibwire

template <>
struct std::hash<ibwire::Gid> {
    std::size_t operator()(ibwire::Gid gid) const noexcept {
        return std::hash<ibwire::u64>{}(gid.prefix * 0x9E37'79B9'7F4A'7C15 ^ gid.guid.value());
    }
};
