// Text in aligned columns.
#pragma once

#include <ibwire/fields/projection.hpp>
#include <ibwire/print/record.hpp>

namespace ibwire {

/// The cells of one line of a table.
using Cells = std::vector<std::string>;

/// A field's value, as a cell of a table shows it.
std::string cell_text(RecordView record, const PlacedField& column, bool show_keys = false);

/// Prints `headings`, then `cells_of(row)` for each of `rows`, with as many cells. Each row is
/// asked for twice, which spares holding the text of a table of millions.
void print_table(Output& out, const Cells& headings, std::size_t rows,
                 const std::function<Cells(std::size_t row)>& cells_of);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/table.ipp>
#endif
