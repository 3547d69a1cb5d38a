#pragma once

#include <ibwire/print/csv.hpp>

namespace ibwire {

IBWIRE_INLINE void print_csv_text(Output& out, std::string_view text) {
    constexpr auto none = std::string_view::npos;
    const auto starts_formula = [text](std::size_t from) {
        const std::size_t first = text.find_first_not_of(" \"", from);
        return first != none && std::string_view{"=+-@"}.find(text[first]) != none;
    };
    const bool quoted =
        text.find_first_of(",;\"") != none || text.starts_with(' ') || text.ends_with(' ');
    if (quoted) out << '"';
    // A spreadsheet that expects semicolons starts a cell after each, whatever the quotes say.
    for (std::size_t from = 0; from < text.size();) {
        const std::size_t end = std::min(text.find(';', from), text.size() - 1) + 1;
        if (starts_formula(from)) out << '\'';
        bool escaped = false;  // A quote or a backslash comes after a backslash, which CSV lacks.
        detail::escape(text.substr(from, end - from), false, [&](std::string_view piece) {
            escaped = !escaped && piece == "\\";
            if (!escaped) out << (piece == "\"" ? "\"\"" : piece);
        });
        from = end;
    }
    if (quoted) out << '"';
}

IBWIRE_INLINE void print_csv_line(Output& out, std::span<const std::string> texts) {
    for (const std::string& text : texts)
        print_csv_text(&text == texts.data() ? out : out << ',', text);
    out << '\n';
}

// No name of a code has a quote in it, or starts a formula.
IBWIRE_INLINE void print_csv_number(Output& out, const FieldInfo& field, u64 number) {
    if (field.kind == Kind::number || field.kind == Kind::timeout) out << number;
    else detail::print_number<Style::summary>(out, field, number);
}

IBWIRE_INLINE void print_csv_value(Output& out, RecordView record, const PlacedField& column,
                                   bool show_keys) {
    const RecordView owner = record.owner_of(column);
    const FieldInfo field = declared(column);
    if (field.is_shown(show_keys) && !field.is_array()) {
        if (field.is_number()) return print_csv_number(out, field, owner.number(field));
        const ByteSpan bytes = field.slice(owner.bytes());
        if (field.kind == Kind::text) return print_csv_text(out, TextView<std::byte>{bytes});
        if (field.kind == Kind::gid) return void(out << Gid::load(bytes.data()));
    }
    Output cell;
    print_value(cell, record, column, Style::summary, show_keys);
    print_csv_text(out, cell.text());
}

}  // namespace ibwire
