#pragma once

#include <ibwire/print/table.hpp>

namespace ibwire {
namespace detail {

inline std::size_t columns_taken(std::string_view text) {
    const auto starts_character = [](char c) { return (static_cast<u8>(c) & 0xC0) != 0x80; };
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace detail

IBWIRE_INLINE std::string cell_text(RecordView record, const PlacedField& column, bool show_keys) {
    const FieldInfo& field = column.field;
    if (field.kind == Kind::text && !field.is_array() && field.is_shown(show_keys)) {
        return printable(TextView<std::byte>{field.slice(record.bytes())});
    }
    Output out;
    // The one leaves out the unused end of an array, and the other explains a code.
    const bool brief = field.is_array() || (field.kind == Kind::flags && field.width > 8);
    print_value(out, record, column, brief ? Style::summary : Style::listing, show_keys);
    return std::string{out.text()};
}

IBWIRE_INLINE void print_table(Output& out, const Cells& headings, std::size_t rows,
                               const std::function<Cells(std::size_t row)>& cells_of) {
    std::vector<std::size_t> widths(headings.size());
    const auto measure = [&](const Cells& cells) {
        for (std::size_t i = 0; i < std::min(cells.size(), widths.size()); ++i) {
            widths[i] = std::max(widths[i], detail::columns_taken(cells[i]));
        }
    };
    const auto line = [&](const Cells& cells) {
        const std::size_t count = std::min(cells.size(), widths.size());
        for (std::size_t i = 0; i < count; ++i) {
            out << cells[i];
            if (i + 1 < count) out.spaces(widths[i] - detail::columns_taken(cells[i]) + 2);
        }
        out << '\n';
    };
    measure(headings);
    for (std::size_t row = 0; row < rows; ++row) measure(cells_of(row));
    line(headings);
    for (std::size_t row = 0; row < rows; ++row) line(cells_of(row));
}

}  // namespace ibwire
