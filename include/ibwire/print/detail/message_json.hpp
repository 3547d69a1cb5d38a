// A message as one line of JSON.
#pragma once

#include <ibwire/print/detail/all_records.hpp>

namespace ibwire::detail {

struct MessageJson : Printing {
    void print(Output& out) const {
        time.iso_8601(out << R"({"frame":)" << message().frame << R"(,"time":")",
                      message().time_ns);
        address(out << R"(","source":)", message().source);
        address(out << R"(,"destination":)", message().destination);
        if (seen.mad()) header(out);

        print_all_records(*this, out << R"(,"records":[)");
        out << ']';
        consumer<Style::json>(out);
        if (shows_data()) {
            data_bytes(out << R"(,"data":")", 0, seen.data().size());
            out << '"';
        }
        if (!seen.error().empty()) [[unlikely]]
            error(out);
        if (pairing.role == Pairing::Role::retry) {
            out << R"(,"retry_of":)" << pairing.request.frame;
        } else if (pairing.refers_back()) {
            out << R"(,"request_frame":)" << pairing.request.frame << R"(,"latency_ns":)"
                << pairing.latency_ns;
        }
        if (!extras.bytes.empty()) [[unlikely]]
            bytes(out);
        out << "}\n";
    }

    void records(Output& out, std::size_t from, std::size_t to) const {
        for (std::size_t i = from; i < to; ++i) {
            if (i > 0) out << ',';
            record_fields<Style::json>(out << '{', i);
            out << '}';
        }
    }

private:
    void error(Output& out) const { print_json_string(out << R"(,"error":)", seen.error()); }

    /// In parts, or `out` would grow to twice the size of a large table.
    [[gnu::noinline]] void bytes(Output& out) const {
        constexpr std::size_t part = 4096;
        out << R"(,"bytes":")";
        for (std::size_t at = 0; at < extras.bytes.size(); at += part)
            out << extras.bytes.subspan(at, std::min(part, extras.bytes.size() - at));
        out << '"';
    }

    void address(Output& out, const Address& end) const {
        out << '{';
        if (end.lid != Lid{}) out << R"("lid":)" << end.lid.value() << ',';
        if (end.gid) out << R"("gid":")" << *end.gid << "\",";
        out << R"("qp":)" << end.qp << R"(,"sl":)" << end.sl << R"(,"p_key":")"
            << HexDigits{end.p_key.value(), 4} << '"';
        label(out, end, Style::json);
        out << '}';
    }

    void header(Output& out) const {
        const Mad own = mad();
        code(out << R"(,"class":")", own.mgmt_class());
        code(out << R"(","method":")", own.method());
        attribute(out << R"(","attribute":")");
        out << R"(","header":{"base_version":)" << own.header().get(&MadHeader::base_version)
            << R"(,"class_version":)" << own.header().get(&MadHeader::class_version)
            << R"(,"status":)" << own.status().value();
        if (!own.status().is_ok()) {
            status_words(out << R"(,"status_text":")");
            out << '"';
        }
        out << R"(,"tid":")" << HexDigits{own.tid(), 16} << R"(","attribute_id":")"
            << HexDigits{own.attribute_id(), 4} << R"(","attribute_modifier":)" << own.modifier();
        class_header_fields<Style::json>(out);
        out << '}';
    }
};

}  // namespace ibwire::detail
