// A message as one line: who, what, the key fields, and how it went.
#pragma once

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
        if (const auto route = seen.mad() ? mad().route() : std::nullopt) directed(out, *route);
        else addressed(out);
        if (seen.mad()) what(out);
        if (seen.failed()) [[unlikely]]
            failure(out);
        if (pairing.refers_back()) reference(out);
        out << '\n';
    }

private:
    void paint(Output& out, const auto& escape) const {
        if (options.colour) [[unlikely]]
            out << escape;
    }
    void unpaint(Output& out) const { paint(out, "\x1B[0m"); }

    static void directed(Output& out, View<DirectedRouteHeader> route) {
        const ByteSpan path = route.get(&DirectedRouteHeader::initial_path).bytes();
        const std::size_t entries =
            std::min(DirectedRouteHeader::entries_in_use(route), path.size());
        out << "DR " << (route.get(&DirectedRouteHeader::direction) ? '<' : '>') << " 0";
        for (const std::byte port : path.subspan(1, entries - 1))
            out << ',' << static_cast<u8>(port);
        out << ' ';
    }

    void addressed(Output& out) const {
        if (message().source.lid == Lid{} && !message().source.gid) return;
        end(out, message().source) << " > ";
        end(out, message().destination) << ' ';
    }

    static Output& end(Output& out, const Address& address) {
        if (address.lid != Lid{} || !address.gid) return out << address.lid.value();
        if (!address.gid->is_ipv4()) return out << *address.gid;
        return out << DottedQuad{static_cast<u32>(address.gid->guid.value())};
    }

    void what(Output& out) const {
        const Mad own = mad();
        code(out, own.mgmt_class());
        code(out << ' ', own.method());
        paint(out << ' ', "\x1B[1m");
        attribute(out);
        unpaint(out);
        out << " tid=" << HexDigits{own.tid(), 16};
        if (own.modifier() != 0) out << " modifier=" << own.modifier();
        const std::size_t count = seen.records().size();
        if (count == 1 && options.style == Style::summary) {
            record_fields<Style::summary>(out, 0);
            consumer<Style::summary>(out);
        } else if (own.is_table() && seen.layout() != nullptr) {
            out << ' ' << count << " record";
            if (count != 1) out << 's';
        }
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
