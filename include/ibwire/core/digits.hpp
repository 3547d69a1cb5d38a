// Numbers as people type and read them.
#pragma once

#include <ibwire/core/bits.hpp>

#include <bit>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace ibwire {

/// Parses the whole of `text` as digits in `base`. A number too large for `T` is refused.
template <std::unsigned_integral T>
std::optional<T> parse_digits(std::string_view text, int base) {
    T number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// Parses decimal, or hexadecimal after `0x`. A leading zero never means octal.
template <std::unsigned_integral T = u64>
std::optional<T> parse_number(std::string_view text) {
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    return hex ? parse_digits<T>(text.substr(2), 16) : parse_digits<T>(text, 10);
}

namespace detail {

/// Removes a number of up to four digits from the start of `text`.
template <class T>
std::optional<T> take_group(std::string_view& text, int base) {
    T number = 0;
    const std::string_view group = text.substr(0, 4);
    const auto [end, error] =
        std::from_chars(group.data(), group.data() + group.size(), number, base);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc{} ? std::optional{number} : std::nullopt;
}

constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
}

/// Whether all of `text` is decimal bytes between separators. Calls `take(u8)` for each.
bool parse_byte_list(std::string_view text, std::string_view separator, auto take) {
    do {
        const auto number = take_group<u8>(text, 10);
        if (!number) return false;
        take(*number);
    } while (take_prefix(text, separator));
    return text.empty();
}

}  // namespace detail

/// `0x` and at least `digits` hexadecimal digits.
[[gnu::noinline]] inline std::string to_hex(u64 number, unsigned digits = 1) {
    const auto needed = static_cast<unsigned>(std::bit_width(number) + 3) / 4;
    std::string text(2 + (needed > digits ? needed : digits), '0');
    text[1] = 'x';
    for (auto at = text.end(); number != 0; number >>= 4) *--at = "0123456789abcdef"[number & 15];
    return text;
}

}  // namespace ibwire
