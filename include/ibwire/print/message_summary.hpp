// A message as one line: who, what, the key fields, and how it went.
#pragma once

#include <ibwire/print/message_parts.hpp>

namespace ibwire::detail {

struct MessageSummary : Printing {
    [[gnu::flatten, gnu::noinline]] void print(Output& out) const {
        Pen pen{out};
        paint(pen, "\x1B[2m");
        pen.right_aligned(message().frame, 6) << ' ';
        if (message().time_ns != 0) {
            time.time_of_day(pen, message().time_ns);
            pen << ' ';
        }
        unpaint(pen);
        if (const auto route = seen.mad() ? mad().route() : std::nullopt) directed(pen, *route);
        else addressed(pen);
        if (seen.mad()) what(pen);
        if (seen.failed()) [[unlikely]]
            failure(pen);
        if (pairing.refers_back()) reference(pen);
        pen << '\n';
    }

private:
    void paint(Pen& pen, const auto& escape) const {
        if (options.colour) [[unlikely]]
            pen << escape;
    }
    void unpaint(Pen& pen) const { paint(pen, "\x1B[0m"); }

    static void directed(Pen& pen, View<DirectedRouteHeader> route) {
        const ByteSpan path = route.get(&DirectedRouteHeader::initial_path).bytes();
        const std::size_t entries =
            std::min(DirectedRouteHeader::entries_in_use(route), path.size());
        pen << "DR " << (route.get(&DirectedRouteHeader::direction) ? '<' : '>') << " 0";
        for (const std::byte port : path.subspan(1, entries - 1))
            pen << ',' << static_cast<u8>(port);
        pen << ' ';
    }

    void addressed(Pen& pen) const {
        if (message().source.lid == Lid{} && !message().source.gid) return;
        end(pen, message().source) << " > ";
        end(pen, message().destination) << ' ';
    }

    static Pen& end(Pen& pen, const Address& address) {
        if (address.lid != Lid{} || !address.gid) return pen << address.lid.value();
        if (!address.gid->is_ipv4()) return pen << *address.gid;
        return pen << DottedQuad{static_cast<u32>(address.gid->guid.value())};
    }

    void what(Pen& pen) const {
        const Mad own = mad();
        code(pen, own.mgmt_class());
        code(pen << ' ', own.method());
        paint(pen << ' ', "\x1B[1m");
        attribute(pen);
        unpaint(pen);
        pen << " tid=" << HexDigits{own.tid(), 16};
        if (own.modifier() != 0) pen << " modifier=" << own.modifier();
        const std::size_t count = seen.records().size();
        if (count == 1 && options.style == Style::summary) {
            record_fields<Style::summary>(pen, seen.records()[0]);
        } else if (own.is_table() && seen.layout() != nullptr) {
            pen << ' ' << count << " record";
            if (count != 1) pen << 's';
        }
    }

    void failure(Pen& pen) const {
        paint(pen, "\x1B[31m");
        if (seen.mad() && !mad().status().is_ok()) status_words(pen << " ERROR: ");
        if (!seen.error().empty()) pen << " DAMAGED: " << seen.error();
        unpaint(pen);
    }

    void reference(Pen& pen) const {
        paint(pen, "\x1B[2m");
        if (pairing.role == Pairing::Role::retry) pen << " (retry of ";
        else pen << " (reply to ";
        pen << pairing.request.frame;
        if (message().time_ns != 0) print_duration(pen << ", ", pairing.latency_ns);
        unpaint(pen << ')');
    }
};

}  // namespace ibwire::detail
