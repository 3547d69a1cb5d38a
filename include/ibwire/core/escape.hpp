// Text from the wire stays text: it cannot steer a terminal, or break out of a JSON string.
#pragma once

#include <ibwire/core/detail/join.hpp>
#include <ibwire/core/digits.hpp>

#include <boost/locale/utf.hpp>

namespace ibwire {
namespace detail {

/// Controls, line separators, and the marks that reorder text on a screen.
constexpr bool is_control(u32 code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/// Calls `put(string_view)` with each piece of the escaped text.
void escape(std::string_view text, bool json, auto put) {
    namespace utf = boost::locale::utf;
    const auto put_code = [&](std::string_view prefix, u32 code, unsigned digits) {
        put(prefix);
        while (digits-- > 0) put({&"0123456789abcdef"[code >> 4 * digits & 15], 1});
    };
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at != end;) {
        const char* special = at;
        while (special != end && *special >= ' ' && *special <= '~' && *special != '"' &&
               *special != '\\')
            ++special;
        put({at, special});
        if (special == end) break;

        at = special;
        const utf::code_point code = utf::utf_traits<char>::decode(at, end);
        const bool valid = code != utf::illegal && code != utf::incomplete;
        if (!valid) at = special + 1;
        const std::string_view raw{special, at};
        if (valid && !is_control(code)) {
            if (code == '"' || code == '\\') put("\\");
            put(raw);
        } else if (json) {
            put_code("\\u", valid ? code : 0xFFFD, 4);
        } else {
            for (const char byte : raw) put_code("\\x", static_cast<u8>(byte), 2);
        }
    }
}

}  // namespace detail

/// `text`, fit to show. Controls, and bytes that are not UTF-8, become `\xNN`.
inline std::string printable(std::string_view text) {
    std::string shown;
    detail::escape(text, false, [&](std::string_view piece) { shown += piece; });
    return shown;
}

/// A name, or what someone typed, fit for a message.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 80;
    return detail::join("\"", printable(text.substr(0, longest)),
                        text.size() > longest ? "...\"" : "\"");
}

}  // namespace ibwire
