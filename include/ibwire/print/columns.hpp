// Chosen fields of messages, a row for each record, as `ibwire decode -f` prints them.
#pragma once

#include <ibwire/capture/field_options.hpp>
#include <ibwire/print/message.hpp>

namespace ibwire {

/// How rows are printed.
enum class RowFormat : u8 {
    table,  ///< Aligned under headings.
    csv,    ///< After a line of headings.
    json,   ///< One object to a line, without the fields that a row lacks.
};

/// Which fields to print. They are named as in a `MessageCondition`, and looked up once. It never
/// changes, so copies are cheap and threads may share it.
class Columns {
public:
    /// The most that may be named.
    static constexpr std::size_t most = 256;

    /// A field that no message has is an error with a suggestion. `bytes` names a record's bytes,
    /// or a message's where no column is a record's field.
    static Result<Columns> parse(std::span<const std::string> names,
                                 const FieldOptions& options = {});

private:
    friend class RowPrinter;
    struct Compiled;

    explicit Columns(std::shared_ptr<const Compiled> compiled) : compiled_{std::move(compiled)} {}

    std::shared_ptr<const Compiled> compiled_;
};

/// Prints a row for each record that has a field among the columns. If none of those is a record's
/// field, it prints a row for each message.
class RowPrinter {
public:
    /// Without `headings` it prints just rows, to follow those of another printer.
    RowPrinter(Output& out IBWIRE_LIFETIMEBOUND, Columns columns, RowFormat format,
               bool headings = true);
    RowPrinter(RowPrinter&& other) noexcept;
    RowPrinter& operator=(RowPrinter&& other) noexcept;
    ~RowPrinter();

    /// Prints the rows of a message, or of those of its records that are `chosen`. False if it has
    /// none.
    bool print(const Dissection& seen, const Pairing& pairing = {}, ChosenRecords chosen = {});

    /// Prints one row of what the message has apart from its records.
    void print_bare(const Dissection& seen, const Pairing& pairing = {});

    /// Prints the rows that a table holds back to learn its widths. Call it at the end.
    void flush();

private:
    class Rows;
    std::unique_ptr<Rows> rows_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/columns.ipp>
#endif
