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

/// A table whose rows come one by one. It holds the first ones back to learn the columns' widths,
/// and after that widens a column when it must.
class TableWriter {
public:
    /// How many rows it holds back.
    static constexpr std::size_t rows_held = 1000;

    /// Prints nothing yet. A table without rows has no headings.
    explicit TableWriter(Output& out IBWIRE_LIFETIMEBOUND) : out_{out} {}

    /// Comes before the first row.
    void set_headings(Cells headings) { headings_ = std::move(headings); }

    /// Prints a row, or holds it back.
    void add(const Cells& cells);

    /// Prints what is held back. Later rows are printed as they come.
    void flush();

private:
    Output& out_;
    Cells headings_;
    std::vector<Cells> held_;
    std::vector<std::size_t> widths_;
    bool has_begun_ = false;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/table.ipp>
#endif
