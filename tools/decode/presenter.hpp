// Prints the messages that `decode` selects, in the form that its options choose.
#pragma once

#include "common/standard_output.hpp"
#include "decode/selection.hpp"

#include <ibwire/adapters/table_threads.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/print/columns.hpp>
#include <ibwire/print/node_labels.hpp>

namespace ibwire::tool {

class MessagePresenter {
public:
    /// `columns` are those of --fields, if it is given. Only one presenter prints their `headings`.
    MessagePresenter(Output& out, const DecodeOptions& options, const MessageSelection& selection,
                     const std::optional<Columns>& columns, bool headings = true)
        : options_{options}, condition_{selection.condition()},
          labels_{selection.names() != nullptr ? std::make_unique<NodeLabels>(*selection.names())
                                               : nullptr},
          threads_{options.threads},
          printer_{out, {style(), options.show_keys, has_colour(), labels_.get(), &threads_}},
          is_plain_{!columns && !condition_ && !options.bytes} {
        if (columns) rows_.emplace(out, *columns, format(), headings);
    }

    void print(const Dissection& seen, const Pairing& pairing) {
        if (is_plain_) printer_.print(seen, pairing);
        else print_in_part(seen, pairing);
    }

    bool is_table() const { return rows_ && format() == RowFormat::table; }

    void flush() {
        if (rows_) rows_->flush();
    }

private:
    static bool has_colour() {
        return is_terminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr;
    }

    Style style() const {
        return options_.json ? Style::json : options_.verbose ? Style::listing : Style::summary;
    }
    RowFormat format() const {
        return options_.json ? RowFormat::json : options_.csv ? RowFormat::csv : RowFormat::table;
    }

    [[gnu::noinline]] void print_in_part(const Dissection& seen, const Pairing& pairing) {
        const ChosenRecords chosen = matching(seen, pairing);
        if (!rows_) return printer_.print(seen, pairing, {chosen, shown_bytes(seen)});
        // Most errors and requests have no record, and whoever asks for those wants to see them.
        const bool wants_all = options_.filter.errors || options_.filter.unanswered;
        if (!rows_->print(seen, pairing, chosen) && wants_all) rows_->print_bare(seen, pairing);
    }

    ChosenRecords matching(const Dissection& seen, const Pairing& pairing) {
        if (seen.records().size() < 2 || !condition_ || !condition_->tells_records_apart(seen))
            return {};
        places_.clear();
        for (std::size_t index = 0; index < seen.records().size(); ++index) {
            if (condition_->holds(seen, pairing, index)) places_.push_back(index);
        }
        return ChosenRecords{places_};
    }

    ByteSpan shown_bytes(const Dissection& seen) {
        const ByteSpan all = seen.message().bytes;
        if (!options_.bytes || options_.show_keys) return options_.bytes ? all : ByteSpan{};
        bytes_.assign(all.begin(), all.end());
        hide_keys(bytes_);
        return bytes_;
    }

    const DecodeOptions& options_;
    const std::optional<MessageCondition>& condition_;
    std::unique_ptr<NodeLabels> labels_;
    TableThreads threads_;
    MessagePrinter printer_;
    std::optional<RowPrinter> rows_;
    bool is_plain_;
    std::vector<std::size_t> places_;
    std::vector<std::byte> bytes_;
};

}  // namespace ibwire::tool
