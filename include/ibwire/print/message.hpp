// A whole message as one line, as a listing or as JSON.
#pragma once

#include <ibwire/capture/transactions.hpp>
#include <ibwire/core/function_ref.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/print/message_labels.hpp>
#include <ibwire/print/record.hpp>

namespace ibwire {

/// Shares out the printing of a large table's records: see `TableThreads`.
class TableSharing {
public:
    /// A message of fewer bytes is printed without it.
    static constexpr std::size_t least_size = std::size_t{1} << 20;

    /// Prints the records from `from` up to `to`. Several threads may call it at once.
    using PrintRun = FunctionRef<void(Output& out, std::size_t from, std::size_t to)>;

    virtual ~TableSharing() = default;

    /// Appends to `out` what `print_run(out, 0, count)` would.
    virtual void print(Output& out, std::size_t count, PrintRun print_run) const = 0;
};

/// Which of a message's records to print.
class ChosenRecords {
public:
    /// All of them.
    ChosenRecords() = default;

    /// Those at these places, which must outlive it.
    explicit ChosenRecords(std::span<const std::size_t> places)
        : places_{places}, is_choice_{true} {}

    /// Whether they were chosen, even if that took in all of them.
    bool is_choice() const { return is_choice_; }

    /// How many there are.
    std::size_t size_in(const Dissection& seen) const {
        return is_choice_ ? places_.size() : seen.records().size();
    }

    /// The place of one of them among the message's records.
    std::size_t operator[](std::size_t index) const { return is_choice_ ? places_[index] : index; }

private:
    std::span<const std::size_t> places_;
    bool is_choice_ = false;
};

/// What more or less to print of one message.
struct MessageExtras {
    ChosenRecords records = {};  ///< A summary gives each chosen record of a table a line.
    ByteSpan bytes = {};         ///< Printed as they are, so `hide_keys` comes first.
};

/// How a `MessagePrinter` prints.
struct MessageOptions {
    Style style = Style::summary;
    bool show_keys = false;
    bool colour = false;                    ///< Terminal colours, outside JSON.
    const MessageLabels* labels = nullptr;  ///< It must outlive the printer.
    const TableSharing* sharing = nullptr;  ///< So must this.
};

/// Prints messages as `ibwire decode` does.
class MessagePrinter {
public:
    /// Prints a line for each message. Only that style is then compiled.
    explicit MessagePrinter(Output& out IBWIRE_LIFETIMEBOUND) : out_{out}, print_{summary} {}

    /// Prints in any style.
    MessagePrinter(Output& out IBWIRE_LIFETIMEBOUND, MessageOptions options)
        : out_{out}, options_{options}, print_{options.style == Style::summary ? summary
                                               : options.style == Style::json  ? json
                                                                               : listing} {}

    /// Ends with a newline. `pairing` adds the request's frame and the latency.
    void print(const Dissection& seen, const Pairing& pairing = {}) {
        print_(*this, seen, pairing, no_extras);
    }

    /// The same, with just some records, or with bytes.
    void print(const Dissection& seen, const Pairing& pairing, const MessageExtras& extras) {
        print_(*this, seen, pairing, extras);
    }

    /// The same, for a message of the built-in attributes.
    void print(const Message& message) { print(Dissection{message}); }

private:
    using Print = void(MessagePrinter& self, const Dissection& seen, const Pairing& pairing,
                       const MessageExtras& extras);
    static Print summary, listing, json;
    static constexpr MessageExtras no_extras{};

    Output& out_;
    MessageOptions options_;
    Print* print_;
    TimePrinter time_;
    detail::Phrasebook phrases_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/message.ipp>
#endif
