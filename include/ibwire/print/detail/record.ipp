#pragma once

#include <ibwire/print/record.hpp>

namespace ibwire {
namespace detail {

template <class Print>
void with_printer(Output& out, Style style, bool show_keys, Print print) {
    switch (style) {
    case Style::summary: return print(RecordPrinter<Style::summary>{out, show_keys});
    case Style::listing: return print(RecordPrinter<Style::listing>{out, show_keys});
    case Style::json: return print(RecordPrinter<Style::json>{out, show_keys});
    }
}

}  // namespace detail

IBWIRE_INLINE void print(Output& out, RecordView record, Style style, PrintOptions options) {
    if (style == Style::json) out << '{';
    detail::with_printer(out, style, options.show_keys, [&](auto printer) {
        printer.fields(record, options.mask ? &*options.mask : nullptr, options.indent);
    });
    if (style == Style::json) out << '}';
}

IBWIRE_INLINE void print_json_members(Output& out, RecordView record, bool first, bool show_keys) {
    detail::RecordPrinter<Style::json>{out, show_keys}.fields(record, nullptr, 0, first);
}

IBWIRE_INLINE void print_value(Output& out, RecordView record, const PlacedField& field,
                               Style style, bool show_keys) {
    detail::with_printer(out, style, show_keys, [&](auto printer) {
        printer.value(record.owner_of(field), declared(field));
    });
}

IBWIRE_INLINE std::string to_string(RecordView record, Style style, PrintOptions options) {
    Output out;
    print(out, record, style, options);
    const bool leading_space = style == Style::summary && !out.text().empty();
    return std::string{out.text().substr(leading_space ? 1 : 0)};
}

}  // namespace ibwire
