// Every field of a message, a line each, to follow its summary.
#pragma once

#include <ibwire/capture/detail/places.hpp>
#include <ibwire/print/detail/all_records.hpp>

namespace ibwire::detail {

struct MessageListing : Printing {
    void print(Output& out) const {
        if (message().time_ns != 0) {
            time.iso_8601(out.label(2, "time", listing_value_column), message().time_ns);
            out << '\n';
        }
        address(out, "source", message().source);
        address(out, "destination", message().destination);
        if (seen.mad()) header(out);

        print_all_records(*this, out);
        consumer<Style::listing>(out);
        if (shows_data()) data(out);
        if (!extras.bytes.empty()) print_hex_dump(out << "  bytes\n", extras.bytes, record_indent);
        out << '\n';
    }

    void records(Output& out, std::size_t from, std::size_t to) const {
        for (std::size_t i = from; i < to; ++i) {
            out << "  " << seen.layout()->name;
            if (mad().is_table() || seen.records().size() > 1) out << ' ' << extras.records[i] + 1;
            if (has_places(seen)) [[unlikely]]
                place(out, extras.records[i]);
            record_fields<Style::listing>(out << '\n', i);
        }
    }

private:
    /// A part of an Aggregate has several, from this one on.
    [[gnu::noinline]] void place(Output& out, std::size_t index) const {
        ModifierParts parts = place_of(seen, index);
        if (!parts.port && !parts.block) return;
        if (attribute_in_part(seen.record(index)) == nullptr) parts.count.reset();
        print_modifier(out << " (", parts, false);
        out << ')';
    }

    void address(Output& out, std::string_view name, const Address& end) const {
        if (end.lid == Lid{} && !end.gid) return;
        out.label(2, name, listing_value_column);
        if (end.lid != Lid{}) out << "LID " << end.lid.value() << ", ";
        if (end.gid) out << "GID " << *end.gid << ", ";
        out << "QP " << end.qp << ", SL " << end.sl << ", P_Key "
            << HexDigits{end.p_key.value(), 4};
        label(out, end, Style::listing);
        out << '\n';
    }

    void header(Output& out) const {
        const Mad own = mad();
        const auto line = [&](std::string_view name) -> Output& {
            return out.label(4, name, listing_value_column);
        };
        out << "  header\n";
        line("base_version") << own.header().get(&MadHeader::base_version) << '\n';
        line("class_version") << own.header().get(&MadHeader::class_version) << '\n';
        line("status") << HexDigits{own.status().value(), 4} << " (";
        if (own.status().is_ok()) out << "success";
        else status_words(out);
        out << ")\n";
        line("tid") << HexDigits{own.tid(), 16} << '\n';
        line("attribute_id") << HexDigits{own.attribute_id(), 4} << '\n';
        line("attribute_modifier") << own.modifier();
        if (const ModifierParts parts = modifier_parts(seen.attribute(), own.modifier());
            parts.port || parts.block || parts.count) {
            print_modifier(out << " (", parts, false);
            out << ')';
        }
        out << '\n';
        class_header_fields<Style::listing>(out);
    }

    void data(Output& out) const {
        constexpr std::size_t per_line = 32;
        const std::size_t size = seen.data().size();
        for (std::size_t at = 0; at < size; at += per_line) {
            out.indexed_label(2, "data", at, listing_value_column);
            data_bytes(out, at, std::min(at + per_line, size));
            out << '\n';
        }
    }
};

}  // namespace ibwire::detail
