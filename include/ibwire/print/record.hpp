// Any record as one line, as a listing or as JSON, from its field table.
#pragma once

#include <ibwire/print/detail/record_printer.hpp>

namespace ibwire {

/// What to print of a record.
struct PrintOptions {
    bool show_keys = false;
    /// Print just the fields that this SA component mask selects, key fields or not.
    std::optional<u64> mask = std::nullopt;
    unsigned indent = 0;  ///< Of a listing.
};

/// Prints a record whose layout is known only at run time.
void print(Output& out, RecordView record, Style style, PrintOptions options = {});

/// The members of a record's JSON object, without its braces, to put beside others. `first` says
/// that no comma is needed before them.
void print_json_members(Output& out, RecordView record, bool first, bool show_keys = false);

/// Prints one field's value, on one line. A walk or a look-up in the record's layout gave `field`.
void print_value(Output& out, RecordView record, const PlacedField& field,
                 Style style = Style::listing, bool show_keys = false);

/// What `print` prints.
std::string to_string(RecordView record, Style style = Style::listing, PrintOptions options = {});

/// Prints a `View` or a `Value`.
template <RecordHolder T>
void print(Output& out, const T& record, Style style, PrintOptions options = {}) {
    print(out, RecordView{record}, style, options);
}

/// With the style fixed, the printer is compiled for this one record: faster to run, slower to
/// build.
template <Style S = Style::listing, RecordHolder T>
void print(Output& out, const T& record, bool show_keys = false) {
    if (S == Style::json) out << '{';
    detail::RecordPrinter<S>::unrolled_fields(out, typename T::ConstView{record}, show_keys);
    if (S == Style::json) out << '}';
}

/// What `print` prints.
template <RecordHolder T>
std::string to_string(const T& record, Style style = Style::listing, PrintOptions options = {}) {
    return to_string(RecordView{record}, style, options);
}

/// Prints every field, with its meaning.
template <class Traits, RecordHolder T>
    requires true  // More constrained than the deleted one of core/value.hpp.
auto& operator<<(std::basic_ostream<char, Traits>& out, const T& record) {
    return out << to_string(record);
}

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/record.ipp>
#endif
