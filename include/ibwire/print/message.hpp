// A whole message as one line, as a listing or as JSON.
#pragma once

#include <ibwire/capture/transactions.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/print/record.hpp>

namespace ibwire {

struct MessageOptions {
    Style style = Style::summary;
    bool show_keys = false;
    bool colour = false;  ///< Terminal colours, outside JSON.
};

/// The layout of what a MAD's class adds to the common header, or null.
inline const RecordInfo* class_header(Mad mad) {
    if (mad.route()) return &info<DirectedRouteHeader>;
    const RecordInfo* header = nullptr;
    switch (mad.mgmt_class()) {
    case MgmtClass::subn: header = &info<SmpHeader>; break;
    case MgmtClass::subn_adm: header = &info<SaHeader>; break;
    case MgmtClass::baseboard: header = &info<BaseboardHeader>; break;
    case MgmtClass::congestion: header = &info<CongestionHeader>; break;
    default: header = is_oui_vendor(mad.mgmt_class()) ? &info<VendorHeader> : nullptr;
    }
    return header != nullptr && header->size <= mad.headers_size() ? header : nullptr;
}

class MessagePrinter {
public:
    explicit MessagePrinter(Output& out, MessageOptions options = {})
        : out_{out}, options_{options} {}

    /// Ends with a newline. `pairing` adds the request's frame and the latency.
    void print(const Dissection& seen, const Pairing& pairing = {}) {
        if (options_.style == Style::json) return json(seen, pairing);
        summary(seen, pairing);
        if (options_.style == Style::listing) listing(seen);
    }

    void print(const Message& message) { print(Dissection{message}); }

private:
    using Role = Pairing::Role;

    static constexpr std::string_view plain = "\x1B[0m", bold = "\x1B[1m", dim = "\x1B[2m",
                                      red = "\x1B[31m";
    static constexpr std::size_t value_column = detail::listing_value_column;

    void paint(std::string_view colour) {
        if (options_.colour) [[unlikely]]
            out_ << colour;
    }

    template <NamedEnum E>
    void code(E value) {
        const std::string_view name = name_of(value);
        if (name.empty()) out_ << HexDigits{static_cast<u8>(value), 2};
        else out_ << name;
    }

    void attribute(const Dissection& seen) {
        if (seen.attribute_name().empty()) out_ << HexDigits{seen.mad()->attribute_id(), 4};
        else out_ << seen.attribute_name();
    }

    bool shows_data(const Dissection& seen) const {
        return !seen.data().empty() && (options_.show_keys || !seen.data_is_secret());
    }

    // One line.

    void summary(const Dissection& seen, const Pairing& pairing) {
        const Message& message = seen.message();
        paint(dim);
        out_.right_aligned(message.frame, 6) << ' ';
        if (message.time_ns != 0) time_.time_of_day(out_, message.time_ns), out_ << ' ';
        paint(plain);
        ends(seen);
        if (seen.mad()) what(seen);
        if (seen.failed()) [[unlikely]]
            failure(seen);
        if (pairing.refers_back()) reference(pairing, message);
        out_ << '\n';
    }

    void ends(const Dissection& seen) {
        const Message& message = seen.message();
        if (const auto route = seen.mad() ? seen.mad()->route() : std::nullopt) {
            const ByteSpan path = route->get(&DirectedRouteHeader::initial_path).bytes();
            const std::size_t entries =
                std::min(DirectedRouteHeader::entries_in_use(*route), path.size());
            if (route->get(&DirectedRouteHeader::direction)) out_ << "DR < 0";
            else out_ << "DR > 0";
            for (const std::byte port : path.subspan(1, entries - 1))
                out_ << ',' << static_cast<u8>(port);
            out_ << ' ';
        } else if (message.source.lid != Lid{} || message.source.gid) {
            end(message.source) << " > ";
            end(message.destination) << ' ';
        }
    }

    Output& end(const Address& address) {
        if (address.lid != Lid{} || !address.gid) return out_ << address.lid.value();
        if (!address.gid->is_ipv4()) return out_ << *address.gid;
        return out_ << DottedQuad{static_cast<u32>(address.gid->guid.value())};
    }

    void what(const Dissection& seen) {
        const Mad mad = *seen.mad();
        code(mad.mgmt_class());
        out_ << ' ';
        code(mad.method());
        out_ << ' ';
        paint(bold);
        attribute(seen);
        paint(plain);
        out_ << " tid=" << HexDigits{mad.tid(), 16};
        if (mad.modifier() != 0) out_ << " modifier=" << mad.modifier();
        if (options_.style == Style::summary && seen.records().size() == 1) {
            record<Style::summary>(seen, seen.records()[0]);
        } else if (mad.is_table() && seen.layout() != nullptr) {
            out_ << ' ' << seen.records().size()
                 << (seen.records().size() == 1 ? " record" : std::string_view{" records"});
        }
    }

    void failure(const Dissection& seen) {
        paint(red);
        if (const auto& mad = seen.mad(); mad && !mad->status().is_ok()) {
            out_ << " ERROR: " << status_text(mad->status(), mad->mgmt_class());
        }
        if (!seen.error().empty()) out_ << " DAMAGED: " << seen.error();
        paint(plain);
    }

    void reference(const Pairing& pairing, const Message& message) {
        paint(dim);
        if (pairing.role == Role::retry) out_ << " (retry of ";
        else out_ << " (reply to ";
        out_ << pairing.request.frame;
        if (message.time_ns != 0) print_duration(out_ << ", ", pairing.latency_ns);
        out_ << ')';
        paint(plain);
    }

    template <Style S>
    void record(const Dissection& seen, ByteSpan bytes) {
        detail::RecordPrinter<S>{out_, options_.show_keys}.fields(*seen.layout(), bytes,
                                                                  seen.mask(), 4);
    }

    // Every field.

    void listing(const Dissection& seen) {
        const Message& message = seen.message();
        if (message.time_ns != 0) {
            time_.iso_8601(out_.label(2, "time", value_column), message.time_ns);
            out_ << '\n';
        }
        address_line("source", message.source);
        address_line("destination", message.destination);
        if (seen.mad()) header_listing(*seen.mad());

        std::size_t number = 0;
        for (const ByteSpan bytes : seen.records()) {
            out_ << "  " << seen.layout()->name;
            if (seen.mad()->is_table()) out_ << ' ' << ++number;
            out_ << '\n';
            record<Style::listing>(seen, bytes);
        }
        if (shows_data(seen)) data_listing(seen.data());
        out_ << '\n';
    }

    void address_line(std::string_view name, const Address& address) {
        if (address.lid == Lid{} && !address.gid) return;
        out_.label(2, name, value_column);
        if (address.lid != Lid{}) out_ << "LID " << address.lid.value() << ", ";
        if (address.gid) out_ << "GID " << *address.gid << ", ";
        out_ << "QP " << address.qp << ", SL " << address.sl << ", P_Key "
             << HexDigits{address.p_key.value(), 4} << '\n';
    }

    void header_listing(Mad mad) {
        const View<MadHeader> header = mad.header();
        const auto line = [&](std::string_view name) -> Output& {
            return out_.label(4, name, value_column);
        };
        out_ << "  header\n";
        line("base_version") << header.get(&MadHeader::base_version) << '\n';
        line("class_version") << header.get(&MadHeader::class_version) << '\n';
        line("status") << HexDigits{mad.status().value(), 4};
        if (mad.status().is_ok()) out_ << " (success)\n";
        else out_ << " (" << status_text(mad.status(), mad.mgmt_class()) << ")\n";
        line("tid") << HexDigits{mad.tid(), 16} << '\n';
        line("attribute_id") << HexDigits{mad.attribute_id(), 4} << '\n';
        line("attribute_modifier") << mad.modifier() << '\n';
        if (const RecordInfo* own = class_header(mad)) {
            detail::RecordPrinter<Style::listing>{out_, options_.show_keys}.fields(
                *own, mad.bytes(), {}, 4);
        }
    }

    void data_listing(ByteSpan data) {
        constexpr std::size_t per_line = 32;
        for (std::size_t at = 0; at < data.size(); at += per_line) {
            out_.indexed_label(2, "data", at, value_column)
                << data.subspan(at, std::min(per_line, data.size() - at)) << '\n';
        }
    }

    // JSON.

    void json(const Dissection& seen, const Pairing& pairing) {
        const Message& message = seen.message();
        time_.iso_8601(out_ << R"({"frame":)" << message.frame << R"(,"time":")", message.time_ns);
        json_address(out_ << R"(","source":)", message.source);
        json_address(out_ << R"(,"destination":)", message.destination);
        if (seen.mad()) json_header(seen);

        out_ << R"(,"records":[)";
        for (std::size_t i = 0; i < seen.records().size(); ++i) {
            if (i > 0) out_ << ',';
            out_ << '{';
            record<Style::json>(seen, seen.records()[i]);
            out_ << '}';
        }
        out_ << ']';
        if (shows_data(seen)) out_ << R"(,"data":")" << seen.data() << '"';
        if (!seen.error().empty()) print_json_string(out_ << R"(,"error":)", seen.error());
        if (pairing.role == Role::retry) {
            out_ << R"(,"retry_of":)" << pairing.request.frame;
        } else if (pairing.refers_back()) {
            out_ << R"(,"request_frame":)" << pairing.request.frame << R"(,"latency_ns":)"
                 << pairing.latency_ns;
        }
        out_ << "}\n";
    }

    static void json_address(Output& out, const Address& address) {
        out << R"({"qp":)" << address.qp;
        if (address.lid != Lid{}) out << R"(,"lid":)" << address.lid.value();
        if (address.gid) out << R"(,"gid":")" << *address.gid << '"';
        out << R"(,"sl":)" << address.sl << R"(,"p_key":")" << HexDigits{address.p_key.value(), 4}
            << "\"}";
    }

    void json_header(const Dissection& seen) {
        const Mad mad = *seen.mad();
        out_ << R"(,"class":")";
        code(mad.mgmt_class());
        out_ << R"(","method":")";
        code(mad.method());
        out_ << R"(","attribute":")";
        attribute(seen);
        out_ << R"(","header":{"base_version":)" << mad.header().get(&MadHeader::base_version)
             << R"(,"class_version":)" << mad.header().get(&MadHeader::class_version)
             << R"(,"status":)" << mad.status().value();
        if (!mad.status().is_ok()) {
            out_ << R"(,"status_text":")" << status_text(mad.status(), mad.mgmt_class()) << '"';
        }
        out_ << R"(,"tid":")" << HexDigits{mad.tid(), 16} << R"(","attribute_id":")"
             << HexDigits{mad.attribute_id(), 4} << R"(","attribute_modifier":)" << mad.modifier();
        if (const RecordInfo* own = class_header(mad)) {
            detail::RecordPrinter<Style::json>{out_, options_.show_keys}.fields(*own, mad.bytes(),
                                                                                {}, 0, false);
        }
        out_ << '}';
    }

    Output& out_;
    MessageOptions options_;
    TimePrinter time_;
};

}  // namespace ibwire
