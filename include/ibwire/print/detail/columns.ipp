#pragma once

#include <ibwire/capture/detail/places.hpp>
#include <ibwire/print/columns.hpp>
#include <ibwire/print/detail/cell.hpp>

namespace ibwire {

struct Columns::Compiled {
    FieldOptions options;
    std::vector<detail::ColumnPlan> all = {};
    bool of_records = false;  ///< Whether some column is a field of records, and of no header.
    bool of_places = false;

    void add(const std::string& name, detail::NameMeaning meaning) {
        using namespace detail;
        ColumnPlan column{name, ColumnPlan::Shows::value, meaning.fact};
        bool names_nodes = false;
        const auto index = [&](FoundPaths& found, ByLayout<FieldPath>& by_layout) {
            for (auto& [layout, paths] : found) {
                names_nodes = names_nodes || may_name_node(paths.front().leaf());
                by_layout.add(*layout, std::move(paths));
            }
        };
        index(meaning.in_records, column.in_records);
        index(meaning.in_consumers, column.in_consumers);
        index(meaning.in_headers, column.in_headers);
        of_records = of_records || (meaning.fact == nullptr && meaning.in_headers.empty());
        of_places =
            of_places || (meaning.fact != nullptr && meaning.fact->sort == Fact::Sort::place);
        all.push_back(column);
        if (!names_nodes || options.names == nullptr) return;
        column.heading += node_name_suffix;
        column.shows = ColumnPlan::Shows::node;
        all.push_back(std::move(column));
    }
};

IBWIRE_INLINE Result<Columns> Columns::parse(std::span<const std::string> names,
                                             const FieldOptions& options) {
    if (names.empty() || names.size() > most)
        return Error::malformed(detail::join("name from 1 to ", most, " columns"));
    const auto compiled = std::make_shared<Compiled>(Compiled{options});
    detail::Vocabulary vocabulary{options};
    std::vector<std::string> plain{names.begin(), names.end()};
    for (std::string& name : plain) {
        name.erase(name.find_last_not_of(" \t\r") + 1).erase(0, name.find_first_not_of(" \t"));
    }
    for (const std::string& name : plain) {
        if (std::ranges::count(plain, name) > 1)
            return Error::malformed(in_quotes(name) + " is named twice");
        if (name == "bytes") {
            compiled->all.push_back({name, detail::ColumnPlan::Shows::bytes});
            continue;
        }
        Result<detail::NameMeaning> meaning = vocabulary.find(name);
        if (!meaning) return meaning.error();
        compiled->add(name, *std::move(meaning));
    }
    return Columns{compiled};
}

class RowPrinter::Rows {
public:
    Rows(Output& out, Columns columns, RowFormat format, bool headings)
        : out_{out}, columns_{std::move(columns.compiled_)}, format_{format}, table_{out} {
        Cells words;
        for (const detail::ColumnPlan& column : columns_->all) {
            // A table has a node's name in the cell of its LID or GUID.
            if (format == RowFormat::table && column.shows == detail::ColumnPlan::Shows::node)
                continue;
            shown_.push_back(&column);
            words.push_back(column.heading);
        }
        if (headings && format == RowFormat::table) table_.set_headings(std::move(words));
        else if (headings && format == RowFormat::csv) print_csv_line(out, words);
    }

    bool print(const Dissection& seen, const Pairing& pairing, ChosenRecords chosen) {
        if (columns_->of_places && detail::has_places(seen))
            return print_places(seen, pairing, chosen);
        const detail::Subject subject{seen, pairing, columns_->options};
        const std::size_t count = chosen.size_in(seen);
        bool any = false;
        for (std::size_t i = 0; i < count; ++i) {
            const RecordView record = seen.record(chosen[i]);
            const detail::CellPrinter cells{subject, &record, format_, time_};
            if (!shows_record(cells)) {
                if (!columns_->of_records) break;
                continue;
            }
            row(cells);
            any = true;
        }
        if (any || columns_->of_records) return any;
        return print_bare(seen, pairing), true;
    }

    void print_bare(const Dissection& seen, const Pairing& pairing) {
        row({{seen, pairing, columns_->options}, nullptr, format_, time_});
    }

    void flush() { table_.flush(); }

private:
    bool shows_record(const detail::CellPrinter& cells) const {
        return std::ranges::any_of(shown_,
                                   [&](const auto* column) { return cells.is_in_record(*column); });
    }

    /// A row for each port or block.
    [[gnu::noinline]] bool print_places(const Dissection& seen, const Pairing& pairing,
                                        ChosenRecords chosen) {
        bool any = false;
        const auto print_row = [&](RecordView record, const ModifierParts& place) {
            const detail::Subject subject{seen, pairing, columns_->options, &place};
            const detail::CellPrinter cells{subject, &record, format_, time_};
            if (!columns_->of_records || shows_record(cells)) row(cells), any = true;
            return false;
        };
        for (std::size_t i = 0; i < chosen.size_in(seen); ++i)
            detail::any_place(seen, chosen[i], print_row);
        return any;
    }

    void row(const detail::CellPrinter& cells) {
        if (format_ == RowFormat::table) return table_row(cells);
        const bool json = format_ == RowFormat::json;
        bool first = true;
        const auto separate = [&] {
            if (!std::exchange(first, false)) out_ << ',';
        };
        if (json) out_ << '{';
        for (const detail::ColumnPlan* column : shown_) {
            if (!json) separate();
            cells.print(out_, *column, [&] {
                if (json) separate(), out_.json_key(column->heading);
            });
        }
        if (json) out_ << '}';
        out_ << '\n';
    }

    void table_row(const detail::CellPrinter& cells) {
        line_.resize(shown_.size());
        for (std::size_t i = 0; i < shown_.size(); ++i) {
            cell_.clear();
            cells.print(cell_, *shown_[i], [] {});
            line_[i] = cell_.text().empty() ? "-" : cell_.text();
        }
        table_.add(line_);
    }

    Output& out_;
    std::shared_ptr<const Columns::Compiled> columns_;
    std::vector<const detail::ColumnPlan*> shown_;
    RowFormat format_;
    TimePrinter time_;
    TableWriter table_;
    Output cell_;
    Cells line_;
};

IBWIRE_INLINE RowPrinter::RowPrinter(Output& out, Columns columns, RowFormat format, bool headings)
    : rows_{std::make_unique<Rows>(out, std::move(columns), format, headings)} {}
IBWIRE_INLINE RowPrinter::RowPrinter(RowPrinter&& other) noexcept = default;
IBWIRE_INLINE RowPrinter& RowPrinter::operator=(RowPrinter&& other) noexcept = default;
IBWIRE_INLINE RowPrinter::~RowPrinter() = default;

IBWIRE_INLINE bool RowPrinter::print(const Dissection& seen, const Pairing& pairing,
                                     ChosenRecords chosen) {
    return rows_->print(seen, pairing, chosen);
}

IBWIRE_INLINE void RowPrinter::print_bare(const Dissection& seen, const Pairing& pairing) {
    rows_->print_bare(seen, pairing);
}

IBWIRE_INLINE void RowPrinter::flush() { rows_->flush(); }

}  // namespace ibwire
