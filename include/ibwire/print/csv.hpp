// Text from the wire as a cell of CSV.
#pragma once

#include <ibwire/core/escape.hpp>
#include <ibwire/print/output.hpp>

namespace ibwire {

/// As `printable` shows it, in the quotes of RFC 4180. What a spreadsheet would take for a formula
/// gets an apostrophe in front.
inline void print_csv_text(Output& out, std::string_view text) {
    const std::string shown = printable(text);
    out << '"';
    if (shown.find_first_of("=+-@") == shown.find_first_not_of(' ') && !shown.empty()) out << '\'';
    for (const char each : shown) {
        if (each == '"') out << '"';
        out << each;
    }
    out << '"';
}

}  // namespace ibwire
