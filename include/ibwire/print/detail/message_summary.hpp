// A message as one line: who, what, the key fields, and how it went.
#pragma once

#include <ibwire/mad/way.hpp>
#include <ibwire/print/detail/message_parts.hpp>

namespace ibwire::detail {

struct MessageSummary : Printing {
    void print(Output& out) const {
        paint(out, "\x1B[2m");
        out.right_aligned(message().frame, 6) << ' ';
        if (message().time_ns != 0) {
            time.time_of_day(out, message().time_ns);
            out << ' ';
        }
        unpaint(out);
        if (seen.mad() && mad().mgmt_class() == MgmtClass::subn_directed) directed(out);
        else addressed(out);
        if (seen.mad()) what(out);
        if (seen.failed()) [[unlikely]]
            failure(out);
        if (pairing.refers_back()) reference(out);
        out << '\n';
        const bool has_more = extras.records.is_choice() || !extras.bytes.empty();
        if (has_more && options.style == Style::summary) [[unlikely]]
            further_lines(out);
    }

private:
    [[gnu::noinline]] void further_lines(Output& out) const {
        constexpr unsigned indent = 7;  // Past the frame's number.
        const bool has_lines = extras.records.is_choice() && seen.records().size() > 1;
        for (std::size_t i = 0; has_lines && i < record_count(); ++i) {
            record_fields<Style::summary>(out.spaces(indent) << '[' << extras.records[i] + 1 << ']',
                                          i);
            out << '\n';
        }
        print_hex_dump(out, extras.bytes, indent);
    }

    void paint(Output& out, const auto& escape) const {
        if (options.colour) [[unlikely]]
            out << escape;
    }
    void unpaint(Output& out) const { paint(out, "\x1B[0m"); }

    /// The rare case is kept apart, so that a whole SMP's way stays in registers.
    void directed(Output& out) const {
        if (const auto way = way_of(mad())) along(out, *way);
        else shortened(out);
    }

    [[gnu::cold, gnu::noinline]] void shortened(Output& out) const {
        along(out, *captured_way_of(mad()));
    }

    void along(Output& out, const Way& way) const {
        out << "DR " << (way.returning ? '<' : '>') << " 0";
        out.separated(',', way.ports());
        if (way.is_cut()) [[unlikely]]
            out << ",?";
        label(out, way.returning ? message().source : message().destination, Style::summary);
        out << ' ';
    }

    void addressed(Output& out) const {
        const auto is_known = [](const Address& end) { return end.lid != Lid{} || end.gid; };
        if (!is_known(message().source) && !is_known(message().destination)) return;
        label(end(out, message().source), message().source, Style::summary);
        label(end(out << " > ", message().destination), message().destination, Style::summary);
        out << ' ';
    }

    static Output& end(Output& out, const Address& address) {
        if (address.lid.is_multicast()) [[unlikely]]
            return out << HexDigits{address.lid.value(), 4};
        if (address.lid != Lid{} || !address.gid) return out << address.lid.value();
        if (!address.gid->is_ipv4()) return out << *address.gid;
        return out << DottedQuad{static_cast<u32>(address.gid->guid.value())};
    }

    [[gnu::noinline]] void heading(Output& out) const {
        code(out, mad().mgmt_class());
        code(out << ' ', mad().method());
        paint(out << ' ', "\x1B[1m");
        attribute(out);
        unpaint(out);
        out << " tid=";
    }

    void what(Output& out) const {
        const Mad own = mad();
        const u64 codes =
            u64{static_cast<u8>(own.mgmt_class())} << 8 | static_cast<u8>(own.method());
        if (seen.attribute() == nullptr) heading(out);
        else phrases.heading(out, *seen.attribute()->record, codes, [&] { heading(out); });
        out << HexDigits{own.tid(), 16};
        if (own.modifier() != 0) modifier(out);
        const std::size_t count = seen.records().size();
        if (count == 1 && record_count() == 1 && options.style == Style::summary) {
            record_fields<Style::summary>(out, 0);
            consumer<Style::summary>(out);
        } else if (own.is_table() && seen.layout() != nullptr) {
            if (record_count() != count) out << ' ' << record_count() << " of";
            out << ' ' << count << " record";
            if (count != 1) out << 's';
        } else if (count > 1 && options.style == Style::summary && !extras.records.is_choice()) {
            repeated(out);
        }
    }

    /// The ports or parts of an SMP, each in braces.
    [[gnu::noinline]] void repeated(Output& out) const {
        if (seen.layout()->key_fields.empty()) return;
        for (std::size_t i = 0; i < record_count(); ++i) {
            record_fields<Style::summary>(out << " {", i);
            out << " }";
        }
    }

    void modifier(Output& out) const {
        const ModifierParts parts = modifier_parts(seen.attribute(), mad().modifier());
        print_modifier(out, parts, true);
        if (parts.rest == 0) return;
        if (parts.rest != mad().modifier() || parts.port || parts.block)
            out << " modifier=" << HexDigits{mad().modifier(), 8};
        else out << " modifier=" << parts.rest;
    }

    void failure(Output& out) const {
        paint(out, "\x1B[31m");
        if (seen.mad() && !mad().status().is_ok()) status_words(out << " ERROR: ");
        if (!seen.error().empty()) out << " DAMAGED: " << seen.error();
        unpaint(out);
    }

    void reference(Output& out) const {
        paint(out, "\x1B[2m");
        if (pairing.role == Pairing::Role::retry) out << " (retry of ";
        else out << " (reply to ";
        out << pairing.request.frame;
        if (message().time_ns != 0) print_duration(out << ", ", pairing.latency_ns);
        unpaint(out << ')');
    }
};

}  // namespace ibwire::detail
