// A line of source code that is a string literal: of hex digits, or of bytes with escapes.
#pragma once

#include <ibwire/core/digits.hpp>

#include <algorithm>

namespace ibwire::detail {

enum class Literal : u8 { none, bytes, garbled };

inline bool is_hex_digit(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

/// Removes what follows a backslash from `text`, and gives its value, as C, Go and Python do.
inline std::optional<u8> take_escape(std::string_view& text) {
    const auto number = [&](int base, std::size_t most) {
        std::size_t size = 0;
        while (size < std::min(most, text.size()) && parse_digits<u8>(text.substr(size, 1), base))
            ++size;
        const std::optional<u8> value = parse_digits<u8>(text.substr(0, size), base);
        text.remove_prefix(size);
        return value;
    };
    if (text.starts_with('x') || text.starts_with('X')) return text.remove_prefix(1), number(16, 2);
    constexpr std::string_view letters = "abfnrtv\\'\"", values = "\a\b\f\n\r\t\v\\'\"";
    const std::size_t which = text.empty() ? letters.npos : letters.find(text.front());
    if (which == letters.npos) return number(8, 3);
    text.remove_prefix(1);
    return static_cast<u8>(values[which]);
}

inline Literal unescape(std::string_view text, std::string& digits) {
    while (!text.empty()) {
        const char first = text.front();
        text.remove_prefix(1);
        const std::optional<u8> byte = first == '\\' ? take_escape(text) : static_cast<u8>(first);
        if (!byte || first < ' ' || first > '~') return Literal::garbled;
        for (const int digit : {*byte >> 4, *byte & 15}) digits += "0123456789abcdef"[digit];
    }
    return Literal::bytes;
}

/// Where the literal that opens at `open` ends, or `npos`.
inline std::size_t closing_quote(std::string_view line, std::size_t open) {
    for (std::size_t at = open + 1; at < line.size(); at += line[at] == '\\' ? 2U : 1U) {
        if (line[at] == line[open]) return at;
    }
    return std::string_view::npos;
}

/// Appends the bytes of a line such as `"0107" +` or `pkt = b'\x01E'` to `digits`, in lower case.
inline Literal read_literal(std::string_view line, std::string& digits) {
    const std::size_t open = std::min({line.find('"'), line.find('\''), line.find('`')});
    const std::size_t close = open != line.npos ? closing_quote(line, open) : line.npos;
    if (close == line.npos) return Literal::none;
    const std::string_view text = line.substr(open + 1, close - open - 1);
    std::string_view before = line.substr(0, open);
    std::string_view after = line.substr(close + 1);
    after = after.substr(0, std::min({after.find("//"), after.find("/*"), after.find('#')}));

    const auto is_word = [](char c) {
        return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
    };
    const bool of_bytes =
        (before.ends_with('b') || before.ends_with('B')) && (open == 1 || !is_word(line[open - 2]));
    if (of_bytes) before.remove_suffix(1);
    if (std::ranges::any_of(after, is_word)) return Literal::none;
    const bool escaped = text.find("\\x") != text.npos || text.find("\\X") != text.npos;

    // A log has quotes too: around a GUID, a GID or a name.
    constexpr std::size_t longest_in_a_log = 40;
    const bool is_code = std::ranges::none_of(before, is_word) || before.ends_with('(') ||
                         after.find_first_of("+\\") != after.npos;
    if (!is_code && text.size() <= longest_in_a_log) return Literal::none;
    const auto is_hex = [](char c) { return is_hex_digit(c) || c == ' ' || c == ':'; };
    if (escaped || !std::ranges::all_of(text, is_hex)) {
        return escaped || of_bytes ? unescape(text, digits) : Literal::none;
    }
    for (const char c : text) {
        if (is_hex_digit(c)) digits += static_cast<char>(c | 32);
    }
    return digits.empty() ? Literal::none : Literal::bytes;
}

}  // namespace ibwire::detail
