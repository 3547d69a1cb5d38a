// A message as one line of JSON.
#pragma once

#include <ibwire/print/message_parts.hpp>

namespace ibwire::detail {

struct MessageJson : Printing {
    [[gnu::flatten, gnu::noinline]] void print(Output& out) const {
        Pen pen{out};
        time.iso_8601(pen << R"({"frame":)" << message().frame << R"(,"time":")",
                      message().time_ns);
        address(pen << R"(","source":)", message().source);
        address(pen << R"(,"destination":)", message().destination);
        if (seen.mad()) header(pen);

        pen << R"(,"records":[)";
        for (std::size_t i = 0; i < seen.records().size(); ++i) {
            if (i > 0) pen << ',';
            record_fields<Style::json>(pen << '{', seen.records()[i]);
            pen << '}';
        }
        pen << ']';
        if (shows_data()) pen << R"(,"data":")" << seen.data() << '"';
        if (!seen.error().empty()) [[unlikely]]
            pen.lend([this](Output& lent) { error(lent); });
        if (pairing.role == Pairing::Role::retry) {
            pen << R"(,"retry_of":)" << pairing.request.frame;
        } else if (pairing.refers_back()) {
            pen << R"(,"request_frame":)" << pairing.request.frame << R"(,"latency_ns":)"
                << pairing.latency_ns;
        }
        pen << "}\n";
    }

private:
    [[gnu::noinline]] void error(Output& out) const {
        print_json_string(out << R"(,"error":)", seen.error());
    }

    static void address(Pen& pen, const Address& end) {
        pen << '{';
        if (end.lid != Lid{}) pen << R"("lid":)" << end.lid.value() << ',';
        if (end.gid) pen << R"("gid":")" << *end.gid << "\",";
        pen << R"("qp":)" << end.qp << R"(,"sl":)" << end.sl << R"(,"p_key":")"
            << HexDigits{end.p_key.value(), 4} << "\"}";
    }

    void header(Pen& pen) const {
        const Mad own = mad();
        code(pen << R"(,"class":")", own.mgmt_class());
        code(pen << R"(","method":")", own.method());
        attribute(pen << R"(","attribute":")");
        pen << R"(","header":{"base_version":)" << own.header().get(&MadHeader::base_version)
            << R"(,"class_version":)" << own.header().get(&MadHeader::class_version)
            << R"(,"status":)" << own.status().value();
        if (!own.status().is_ok()) {
            status_words(pen << R"(,"status_text":")");
            pen << '"';
        }
        pen << R"(,"tid":")" << HexDigits{own.tid(), 16} << R"(","attribute_id":")"
            << HexDigits{own.attribute_id(), 4} << R"(","attribute_modifier":)" << own.modifier();
        class_header_fields<Style::json>(pen);
        pen << '}';
    }
};

}  // namespace ibwire::detail
