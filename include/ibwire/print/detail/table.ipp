#pragma once

#include <ibwire/print/table.hpp>

namespace ibwire {
namespace detail {

inline std::size_t columns_taken(std::string_view text) {
    const auto starts_character = [](char c) { return (static_cast<u8>(c) & 0xC0) != 0x80; };
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

inline void widen(std::vector<std::size_t>& widths, const Cells& cells) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i)
        widths[i] = std::max(widths[i], columns_taken(cells[i]));
}

/// `widths` have been widened for `cells`.
inline void print_cells(Output& out, std::span<const std::size_t> widths, const Cells& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
        out << cells[i];
        if (i + 1 < cells.size()) out.spaces(widths[i] - columns_taken(cells[i]) + 2);
    }
    out << '\n';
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
    if (field.role == Role::trap)
        detail::explain_trap(out, record.owner_of(column), declared(column));
    return std::string{out.text()};
}

IBWIRE_INLINE void print_table(Output& out, const Cells& headings, std::size_t rows,
                               const std::function<Cells(std::size_t row)>& cells_of) {
    std::vector<std::size_t> widths;
    detail::widen(widths, headings);
    for (std::size_t row = 0; row < rows; ++row) detail::widen(widths, cells_of(row));
    detail::print_cells(out, widths, headings);
    for (std::size_t row = 0; row < rows; ++row) {
        const Cells cells = cells_of(row);
        detail::widen(widths, cells);
        detail::print_cells(out, widths, cells);
    }
}

IBWIRE_INLINE void TableWriter::add(const Cells& cells) {
    detail::widen(widths_, cells);
    if (has_begun_) return detail::print_cells(out_, widths_, cells);
    held_.push_back(cells);
    if (held_.size() == rows_held) flush();
}

IBWIRE_INLINE void TableWriter::flush() {
    if (held_.empty()) return;
    has_begun_ = true;
    detail::widen(widths_, headings_);
    if (!headings_.empty()) detail::print_cells(out_, widths_, headings_);
    for (const Cells& cells : std::exchange(held_, {})) detail::print_cells(out_, widths_, cells);
}

}  // namespace ibwire
