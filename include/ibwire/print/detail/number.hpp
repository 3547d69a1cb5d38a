// The value of a field that is read as one number, in each style.
#pragma once

#include <ibwire/fields/record_view.hpp>
#include <ibwire/print/count.hpp>
#include <ibwire/print/style.hpp>
#include <ibwire/print/time.hpp>

#include <utility>

namespace ibwire::detail {

/// Something that JSON holds as a string, and that needs no escaping.
template <Style S>
void print_string(Output& out, auto content) {
    if constexpr (S == Style::json) out << '"' << content << '"';
    else out << content;
}

/// A summary is split at spaces, so there a name that has one goes in quotes.
template <Style S>
void print_name(Output& out, std::string_view name) {
    const bool quoted =
        S == Style::summary && std::find(name.begin(), name.end(), ' ') != name.end();
    if (quoted) print_string<Style::json>(out, name);
    else print_string<S>(out, name);
}

inline void print_flag_names(Output& out, Names names, u64 bits) {
    bool any = false;
    for (const Name& flag : names) {
        if ((bits & flag.code) == 0) continue;
        if (std::exchange(any, true)) out << ", ";
        else out << " (";
        out << flag.text;
    }
    if (any) out << ')';
}

/// What a counter's number does not say: that it has stopped, and how many bytes it counts.
[[gnu::noinline]] inline void explain_count(Output& out, const FieldInfo& field, u64 count) {
    const bool saturated = count == all_ones(field.value_width());
    if (const unsigned size = bytes_per_count(field.role)) {
        out << " (" << words_as_bytes(count, size)
            << std::string_view{saturated ? " bytes, saturated)" : " bytes)"};
    } else if (saturated) {
        out << " (saturated)";
    }
}

/// QPNs and multicast LIDs are read in hexadecimal. Omni-Path's start at 0xF0000000.
constexpr bool reads_better_in_hex(const FieldInfo& field, u64 number) {
    if (field.role != Role::lid) return field.role == Role::qpn;
    const unsigned width = field.value_width();
    return number >= (width == 16 ? 0xC000 : 0xF000'0000) && number != all_ones(width);
}

/// Follows a notice's trap number. Only where the layout of its details is known is that a trap's.
[[gnu::noinline]] inline void explain_trap(Output& out, RecordView notice, const FieldInfo& field) {
    const std::string_view name = find_name(field.names, notice.number(field));
    if (!name.empty() && notice.layout().overlay(notice.bytes().data()) != nullptr)
        out << " (\"" << name << "\")";
}

template <Style S>
void print_number(Output& out, const FieldInfo& field, u64 number) {
    const Kind kind = field.kind;
    if (kind == Kind::number || kind == Kind::timeout) {
        if (S != Style::json && reads_better_in_hex(field, number)) [[unlikely]]
            return void(out << HexDigits{number, field.value_width() / 4});
        out << number;
        if (S == Style::listing && is_counter(field.role) && number != 0) {
            explain_count(out, field, number);
        }
        if (S == Style::listing && kind == Kind::timeout && number < 32) {
            print_duration(out << " (", u64{4096} << number);
            out << ')';
        }
        return;
    }
    if (kind == Kind::boolean) return void(number != 0 ? out << "true" : out << "false");
    if (kind == Kind::ipv4) return print_string<S>(out, DottedQuad{static_cast<u32>(number)});
    if (kind == Kind::enumeration) {
        const std::string_view name = find_name(field.names, number);
        if (!name.empty()) return print_name<S>(out, name);
    }
    print_string<S>(out, HexDigits{number, field.is_derived() ? 8 : (field.value_width() + 3) / 4});
    if (S == Style::listing && kind == Kind::flags && number != 0)
        print_flag_names(out, field.names, number);
}

}  // namespace ibwire::detail
