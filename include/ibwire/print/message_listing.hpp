// Every field of a message, a line each, to follow its summary.
#pragma once

#include <ibwire/print/message_parts.hpp>

namespace ibwire::detail {

struct MessageListing : Printing {
    [[gnu::flatten, gnu::noinline]] void print(Output& out) const {
        Pen pen{out};
        if (message().time_ns != 0) {
            time.iso_8601(pen.label(2, "time", listing_value_column), message().time_ns);
            pen << '\n';
        }
        address(pen, "source", message().source);
        address(pen, "destination", message().destination);
        if (seen.mad()) header(pen);

        for (std::size_t i = 0; i < seen.records().size(); ++i) {
            pen << "  " << seen.layout()->name;
            if (mad().is_table()) pen << ' ' << i + 1;
            record_fields<Style::listing>(pen << '\n', seen.records()[i]);
        }
        if (shows_data()) data(pen, seen.data());
        pen << '\n';
    }

private:
    static void address(Pen& pen, std::string_view name, const Address& end) {
        if (end.lid == Lid{} && !end.gid) return;
        pen.label(2, name, listing_value_column);
        if (end.lid != Lid{}) pen << "LID " << end.lid.value() << ", ";
        if (end.gid) pen << "GID " << *end.gid << ", ";
        pen << "QP " << end.qp << ", SL " << end.sl << ", P_Key " << HexDigits{end.p_key.value(), 4}
            << '\n';
    }

    void header(Pen& pen) const {
        const Mad own = mad();
        const auto line = [&](std::string_view name) -> Pen& {
            return pen.label(4, name, listing_value_column);
        };
        pen << "  header\n";
        line("base_version") << own.header().get(&MadHeader::base_version) << '\n';
        line("class_version") << own.header().get(&MadHeader::class_version) << '\n';
        line("status") << HexDigits{own.status().value(), 4} << " (";
        if (own.status().is_ok()) pen << "success";
        else status_words(pen);
        pen << ")\n";
        line("tid") << HexDigits{own.tid(), 16} << '\n';
        line("attribute_id") << HexDigits{own.attribute_id(), 4} << '\n';
        line("attribute_modifier") << own.modifier() << '\n';
        class_header_fields<Style::listing>(pen);
    }

    static void data(Pen& pen, ByteSpan bytes) {
        constexpr std::size_t per_line = 32;
        for (std::size_t at = 0; at < bytes.size(); at += per_line) {
            pen.indexed_label(2, "data", at, listing_value_column)
                << bytes.subspan(at, std::min(per_line, bytes.size() - at)) << '\n';
        }
    }
};

}  // namespace ibwire::detail
