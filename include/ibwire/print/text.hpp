// Text from the wire, escaped and in quotes.
#pragma once

#include <ibwire/core/escape.hpp>
#include <ibwire/print/output.hpp>

namespace ibwire {
namespace detail {

inline void print_escaped(Output& out, std::string_view text, bool json) {
    out << '"';
    escape(text, json, [&](std::string_view piece) { out << piece; });
    out << '"';
}

}  // namespace detail

/// As `printable` shows it.
inline void print_quoted(Output& out, std::string_view text) {
    detail::print_escaped(out, text, false);
}

/// Bytes that are not UTF-8 become U+FFFD.
inline void print_json_string(Output& out, std::string_view text) {
    detail::print_escaped(out, text, true);
}

}  // namespace ibwire
