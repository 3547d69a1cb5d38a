// What the three forms of a message share.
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

namespace detail {

/// One message, and how to print it.
struct Printing {
    const Dissection& seen;
    const Pairing& pairing;
    const MessageOptions& options;
    TimePrinter& time;

    const Message& message() const { return seen.message(); }
    Mad mad() const { return *seen.mad(); }
    bool shows_data() const {
        return !seen.data().empty() && (options.show_keys || !seen.data_is_secret());
    }

    template <NamedEnum E>
    static void code(Pen& pen, E value) {
        const std::string_view name = name_of(value);
        if (name.empty()) pen << HexDigits{static_cast<u8>(value), 2};
        else pen << name;
    }

    void attribute(Pen& pen) const {
        if (seen.attribute_name().empty()) pen << HexDigits{mad().attribute_id(), 4};
        else pen << seen.attribute_name();
    }

    void status_words(Pen& pen) const {
        pen.lend([this](Output& out) { status_words(out); });
    }

    [[gnu::noinline]] void status_words(Output& out) const {
        out << status_text(mad().status(), mad().mgmt_class());
    }

    template <Style S>
    void record_fields(Pen& pen, ByteSpan bytes) const {
        pen.lend([&](Output& out) {
            RecordPrinter<S>{out, options.show_keys}.fields(*seen.layout(), bytes, seen.mask(), 4);
        });
    }

    template <Style S>
    void class_header_fields(Pen& pen) const {
        const RecordInfo* header = class_header(mad());
        if (header == nullptr) return;
        pen.lend([&](Output& out) {
            RecordPrinter<S>{out, options.show_keys}.fields(*header, mad().bytes(), nullptr, 4,
                                                            false);
        });
    }
};

}  // namespace detail
}  // namespace ibwire
