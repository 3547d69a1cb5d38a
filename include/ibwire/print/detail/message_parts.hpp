// What the three forms of a message share.
#pragma once

#include <ibwire/capture/consumer.hpp>
#include <ibwire/fields/modifier.hpp>
#include <ibwire/print/hex_dump.hpp>
#include <ibwire/print/message.hpp>

namespace ibwire::detail {

inline constexpr unsigned record_indent = 4;  // In a listing.

/// "port=3 block=1", with a space before it if it `follows` something.
inline void print_modifier(Output& out, const ModifierParts& parts, bool follows) {
    for_each_part(parts, {}, [&](const auto& name, const auto& number, auto... /*wire*/) {
        if (!number) return;
        if (std::exchange(follows, true)) out << ' ';
        out << name << '=' << *number;
    });
}

/// The names of an enumeration of one byte, which `name_of` would search for.
template <NamedEnum E>
inline constexpr auto names_by_code = [] {
    std::array<std::string_view, 256> names{};
    for (const Name& each : names_of(E{})) {
        if (names[each.code].empty()) names[each.code] = each.text;
    }
    return names;
}();

/// One message, and how to print it.
struct Printing {
    const Dissection& seen;
    const Pairing& pairing;
    const MessageExtras& extras;
    const MessageOptions& options;
    TimePrinter& time;
    Phrasebook& phrases;

    const Message& message() const { return seen.message(); }
    Mad mad() const { return *seen.mad(); }
    std::size_t hidden_size() const { return options.show_keys ? 0 : seen.secret_size(); }
    std::size_t record_count() const { return extras.records.size_in(seen); }
    bool shows_data() const { return seen.data().size() > hidden_size(); }

    /// Some of an unknown attribute's payload, with zeros for a key.
    void data_bytes(Output& out, std::size_t from, std::size_t to) const {
        for (; from < hidden_size(); ++from) out << "00";
        out << seen.data().subspan(from, to - from);
    }

    template <NamedEnum E>
    static void code(Output& out, E value) {
        const std::string_view name = names_by_code<E>[static_cast<u8>(value)];
        if (name.empty()) out << HexDigits{static_cast<u8>(value), 2};
        else out << name;
    }

    void attribute(Output& out) const {
        if (seen.attribute_name().empty()) out << HexDigits{mad().attribute_id(), 4};
        else out << seen.attribute_name();
    }

    void status_words(Output& out) const { out << mad().status_text(); }

    template <Style S>
    void record_fields(Output& out, std::size_t index) const {
        const RecordView record = seen.record(extras.records[index]);
        RecordPrinter<S>{out, options.show_keys, phrases, options.labels}.fields(
            record, seen.mask(), record_indent);
    }

    /// The name of the node at one end.
    void label(Output& out, const Address& end, Style style) const {
        if (options.labels != nullptr) [[unlikely]]
            options.labels->print_end(out, message(), &end == &message().source, style);
    }

    /// What the protocol above CM says in a message.
    template <Style S>
    void consumer(Output& out) const {
        if (!seen.mad() || mad().mgmt_class() != MgmtClass::cm) [[likely]]
            return;
        const Consumer found = consumer_of(mad(), pairing.request.protocol);
        const std::string_view protocol = name_of(found.protocol);
        if (protocol.empty()) return;
        if constexpr (S == Style::json) out << R"(,"consumer":{"protocol":")" << protocol << '"';
        else if constexpr (S == Style::summary) out << " protocol=" << protocol;
        else (out << "  consumer\n").label(4, "protocol", listing_value_column) << protocol << '\n';
        if (found.record)
            RecordPrinter<S>{out, options.show_keys, phrases}.fields(*found.record, nullptr, 4,
                                                                     false);
        if constexpr (S == Style::json) out << '}';
    }

    template <Style S>
    void class_header_fields(Output& out) const {
        if (const RecordInfo* const header = class_header(mad())) {
            const RecordView record = *RecordView::over(*header, mad().bytes());
            RecordPrinter<S>{out, options.show_keys, phrases}.fields(record, nullptr, 4, false);
        }
    }
};

}  // namespace ibwire::detail
