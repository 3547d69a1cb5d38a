// Cells of CSV (RFC 4180) that a spreadsheet takes for what they are.
#pragma once

#include <ibwire/print/record.hpp>

namespace ibwire {

/// Prints any text as one cell, in quotes if it needs them. Text that a spreadsheet would take for
/// a formula gets a `'` before it. Controls, and bytes that are not UTF-8, become hex escapes.
void print_csv_text(Output& out, std::string_view text);

/// Prints each of `texts` as a cell, and ends the line.
void print_csv_line(Output& out, std::span<const std::string> texts);

/// Prints a number as one cell, in the form that JSON gives to `field`.
void print_csv_number(Output& out, const FieldInfo& field, u64 number);

/// Prints a field's value as one cell: as JSON has it, but an array with commas between its
/// entries. A walk or a look-up in the record's layout gave `column`.
void print_csv_value(Output& out, RecordView record, const PlacedField& column,
                     bool show_keys = false);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/csv.ipp>
#endif
