// Text from the wire stays text: it cannot steer a terminal, or break out of a JSON string.
#pragma once

#include <ibwire/print/output.hpp>

#include <boost/locale/utf.hpp>

namespace ibwire {
namespace detail {

/// Controls, line separators, and the marks that reorder text on a screen.
constexpr bool is_control(u32 code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

inline void print_escaped(Output& out, std::string_view text, bool json) {
    namespace utf = boost::locale::utf;
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at != end;) {
        const char* const special = std::find_if_not(at, end, is_plain);
        out << std::string_view{at, special};
        if (special == end) break;

        at = special;
        const utf::code_point code = utf::utf_traits<char>::decode(at, end);
        const bool valid = code != utf::illegal && code != utf::incomplete;
        if (!valid) at = special + 1;
        const std::string_view raw{special, at};
        if (valid && !is_control(code)) {
            if (code == '"' || code == '\\') out << '\\';
            out << raw;
        } else if (json) {
            std::array<std::byte, 2> unit{};
            store_big<2>(unit.data(), valid ? code : 0xFFFD);
            out << "\\u" << ByteSpan{unit};
        } else {
            for (const char& c : raw) out << "\\x" << ByteSpan{std::as_bytes(std::span{&c, 1})};
        }
    }
}

}  // namespace detail

/// In quotes. Controls, and bytes that are not UTF-8, become `\xNN`.
inline void print_quoted(Output& out, std::string_view text) {
    detail::print_escaped(out << '"', text, false);
    out << '"';
}

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
inline void print_json_string(Output& out, std::string_view text) {
    detail::print_escaped(out << '"', text, true);
    out << '"';
}

/// `text` as `print_quoted` shows it, without the quotes: for messages and table cells.
inline std::string printable(std::string_view text) {
    Output out;
    detail::print_escaped(out, text, false);
    return std::string{out.text()};
}

}  // namespace ibwire
