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

/// Parses numbers between separators into big-endian bytes, `sizeof(T)` for each.
template <class T>
bool parse_groups(std::string_view text, char separator, int base, std::string& bytes) {
    while (true) {
        const std::string_view group = text.substr(0, text.find(separator));
        const bool last = group.size() == text.size();
        if constexpr (sizeof(T) == 2) {
            if (last && group.find('.') != std::string_view::npos) {
                const std::size_t before = bytes.size();
                return parse_groups<u8>(group, '.', 10, bytes) && bytes.size() == before + 4;
            }
        }
        const auto number = parse_digits<T>(group, base);
        if (!number || group.size() > 4) return false;
        if constexpr (sizeof(T) == 2) bytes += static_cast<char>(*number >> 8);
        bytes += static_cast<char>(*number);
        if (last) return true;
        text.remove_prefix(group.size() + 1);
    }
}

}  // namespace detail

inline std::optional<Gid> Gid::parse(std::string_view text) {
    constexpr auto none = std::string_view::npos;
    const auto groups = [](std::string_view part, std::string& bytes) {
        return part.empty() || detail::parse_groups<u16>(part, ':', 16, bytes);
    };
    const std::size_t gap = text.find("::");
    std::string head;
    std::string tail;
    if (text.find(':') == none) head = std::string(10, '\0') + "\xFF\xFF";
    if (!groups(text.substr(0, gap), head)) return std::nullopt;
    if (gap != none) {
        if (text.find('.') < gap || !groups(text.substr(gap + 2), tail)) return std::nullopt;
        if (head.size() + tail.size() >= 16) return std::nullopt;
        head.resize(16 - tail.size());
        head += tail;
    }
    if (head.size() != 16) return std::nullopt;
    return load(reinterpret_cast<const u8*>(head.data()));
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
