// What a message has beside the fields of its layouts, under the names that its JSON gives them.
#pragma once

#include <ibwire/capture/consumer.hpp>
#include <ibwire/capture/field_options.hpp>
#include <ibwire/capture/node_directory.hpp>
#include <ibwire/capture/transactions.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/fields/detail/value_test.hpp>
#include <ibwire/fields/modifier.hpp>

namespace ibwire::detail {

/// A message, with all that is known of it.
struct Subject {
    const Dissection& seen;
    const Pairing& pairing;
    const FieldOptions& options;
    const ModifierParts* place = nullptr;  ///< Of one record, where the message has several.

    Consumer consumer() const {
        const bool is_cm = seen.mad() && seen.mad()->mgmt_class() == MgmtClass::cm;
        return is_cm ? consumer_of(*seen.mad(), pairing.request.protocol) : Consumer{};
    }
};

struct Fact {
    /// What its kind does not say of how it is typed and shown.
    enum class Sort : u8 { plain, time, duration, mgmt_class, attribute, node_name, place };

    using Number = std::optional<u64>;
    using Bytes = std::optional<std::string_view>;

    std::string_view path;
    FieldInfo shape;                             ///< As if it were a field.
    Number (*number)(const Subject&) = nullptr;  ///< If its shape is a number.
    /// For any other shape. `room` holds what the message does not.
    Bytes (*bytes)(const Subject&, std::string& room) = nullptr;
    Sort sort = Sort::plain;
};

namespace facts {

using Number = Fact::Number;
using Bytes = Fact::Bytes;

constexpr FieldInfo shape(Kind kind, u16 width = 0, Names names = {}, Role role = Role::none) {
    FieldInfo field;
    field.kind = kind;
    field.width = width;
    field.names = names;
    field.role = role;
    return field;
}

inline constexpr FieldInfo count = shape(Kind::number, 64);
inline constexpr FieldInfo text = shape(Kind::text);

/// The facts of the source, or of the destination.
template <Address Message::* End>
struct Side {
    static const Address& of(const Subject& s) { return s.seen.message().*End; }

    static Number lid(const Subject& s) {
        return of(s).lid != Lid{} ? Number{of(s).lid.value()} : std::nullopt;
    }
    static Number qp(const Subject& s) { return of(s).qp; }
    static Number sl(const Subject& s) { return of(s).sl; }
    static Number p_key(const Subject& s) { return of(s).p_key.value(); }

    static Bytes gid(const Subject& s, std::string& room) {
        if (!of(s).gid) return std::nullopt;
        room.resize(16);
        of(s).gid->store(std::as_writable_bytes(std::span{room}).data());
        return room;
    }

    static Bytes name(const Subject& s, std::string& /*room*/) {
        const NamedEnds ends = s.options.names->ends_of(s.seen.message());
        const NamedNode* const node = End == &Message::source ? ends.source : ends.destination;
        return node != nullptr ? Bytes{node->name} : std::nullopt;
    }
};

using From = Side<&Message::source>;
using To = Side<&Message::destination>;

template <auto Member>
Number header(const Subject& s) {
    if (!s.seen.mad()) return std::nullopt;
    return static_cast<u64>(s.seen.mad()->header().get(Member));
}

template <std::optional<u32> ModifierParts::* Part>
Number modifier(const Subject& s) {
    if (!s.seen.mad()) return std::nullopt;
    return modifier_parts(s.seen.attribute(), s.seen.mad()->modifier()).*Part;
}

template <std::optional<u32> ModifierParts::* Part>
Number place(const Subject& s) {
    return s.place != nullptr ? Number{s.place->*Part} : modifier<Part>(s);
}

inline Number frame(const Subject& s) { return s.seen.message().frame; }
inline Number time(const Subject& s) { return s.seen.message().time_ns; }

inline Number status(const Subject& s) {
    return s.seen.mad() ? Number{s.seen.mad()->status().value()} : std::nullopt;
}

inline Bytes status_words(const Subject& s, std::string& room) {
    if (status(s).value_or(0) == 0) return std::nullopt;
    return room = s.seen.mad()->status_text();
}

inline Bytes attribute(const Subject& s, std::string& room) {
    if (!s.seen.mad()) return std::nullopt;
    const std::string_view name = s.seen.attribute_name();
    if (!name.empty()) return name;
    return room = to_hex(s.seen.mad()->attribute_id(), 4);
}

inline Number protocol(const Subject& s) {
    const CmProtocol found = s.consumer().protocol;
    return found != CmProtocol::unknown ? Number{static_cast<u64>(found)} : std::nullopt;
}

inline Bytes data(const Subject& s, std::string& room) {
    const std::string_view all = as_text(s.seen.data());
    const std::size_t hidden = s.options.show_keys ? 0 : s.seen.secret_size();
    if (all.size() <= hidden) return std::nullopt;
    if (hidden == 0) return all;
    return room.assign(hidden, '\0').append(all.substr(hidden));
}

inline Bytes error(const Subject& s, std::string& /*room*/) {
    return s.seen.error().empty() ? std::nullopt : Bytes{s.seen.error()};
}

inline Number retry_of(const Subject& s) {
    return s.pairing.role == Pairing::Role::retry ? Number{s.pairing.request.frame} : std::nullopt;
}

inline Number request_frame(const Subject& s) {
    return s.pairing.refers_back() && !retry_of(s) ? Number{s.pairing.request.frame} : std::nullopt;
}

inline Number latency(const Subject& s) {
    return request_frame(s) ? Number{s.pairing.latency_ns} : std::nullopt;
}

using Sort = Fact::Sort;

// clang-format off
inline constexpr Fact all[] = {
    {"frame", count, frame},
    {"time", count, time, nullptr, Sort::time},
    {"source.lid", shape(Kind::number, 32, {}, Role::lid), From::lid},
    {"source.gid", shape(Kind::gid, 128), nullptr, From::gid},
    {"source.qp", shape(Kind::number, 24, {}, Role::qpn), From::qp},
    {"source.sl", shape(Kind::number, 5), From::sl},
    {"source.p_key", shape(Kind::hex, 16), From::p_key},
    {"source.name", text, nullptr, From::name, Sort::node_name},
    {"destination.lid", shape(Kind::number, 32, {}, Role::lid), To::lid},
    {"destination.gid", shape(Kind::gid, 128), nullptr, To::gid},
    {"destination.qp", shape(Kind::number, 24, {}, Role::qpn), To::qp},
    {"destination.sl", shape(Kind::number, 5), To::sl},
    {"destination.p_key", shape(Kind::hex, 16), To::p_key},
    {"destination.name", text, nullptr, To::name, Sort::node_name},
    {"class", shape(Kind::enumeration, 8, names_of(MgmtClass{})), header<&MadHeader::mgmt_class>, nullptr, Sort::mgmt_class},
    {"method", shape(Kind::enumeration, 8, method_names), header<&MadHeader::method>},
    {"attribute", text, nullptr, attribute, Sort::attribute},
    {"header.base_version", shape(Kind::number, 8), header<&MadHeader::base_version>},
    {"header.class_version", shape(Kind::number, 8), header<&MadHeader::class_version>},
    {"header.status", shape(Kind::number, 16), status},
    {"header.status_text", text, nullptr, status_words},
    {"header.tid", shape(Kind::hex, 64), header<&MadHeader::tid>},
    {"header.attribute_id", shape(Kind::hex, 16), header<&MadHeader::attribute_id>},
    {"header.attribute_modifier", shape(Kind::number, 32), header<&MadHeader::attribute_modifier>},
    {"modifier.port", shape(Kind::number, 16), place<&ModifierParts::port>, nullptr, Sort::place},
    {"modifier.input_port", shape(Kind::number, 8), place<&ModifierParts::input_port>, nullptr, Sort::place},
    {"modifier.block", shape(Kind::number, 20), place<&ModifierParts::block>, nullptr, Sort::place},
    {"modifier.position", shape(Kind::number, 2), place<&ModifierParts::position>, nullptr, Sort::place},
    {"modifier.address", shape(Kind::number, 12), place<&ModifierParts::address>, nullptr, Sort::place},
    {"modifier.length", shape(Kind::number, 8), place<&ModifierParts::length>, nullptr, Sort::place},
    {"modifier.count", shape(Kind::number, 8), modifier<&ModifierParts::count>},
    {"consumer.protocol", shape(Kind::enumeration, 8, names_of(CmProtocol{})), protocol},
    {"data", shape(Kind::bytes), nullptr, data},
    {"error", text, nullptr, error},
    {"request_frame", count, request_frame},
    {"latency", count, latency, nullptr, Sort::duration},
    {"latency_ns", count, latency},
    {"retry_of", count, retry_of},
};
// clang-format on

}  // namespace facts
}  // namespace ibwire::detail
