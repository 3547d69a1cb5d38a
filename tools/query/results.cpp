#include "query/results.hpp"

#include "common/standard_output.hpp"

#include <ibwire/fields/keys.hpp>
#include <ibwire/print/count.hpp>
#include <ibwire/print/csv.hpp>
#include <ibwire/print/hex_dump.hpp>

#include <algorithm>

namespace ibwire::tool {
namespace {

bool lacks(const Results::Row& row, const FieldInfo& field) {
    return (field.mask() & row.unsupported) != 0;
}

bool counts(const NamedField& column) { return is_counter(column.field.role); }

/// A counter's one number, or those of its array.
std::vector<u64> numbers_in(RecordView record, const FieldInfo& field) {
    std::vector<u64> numbers(field.is_array() ? record.entries(field) : 1);
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = field.read(record.bytes(), i);
    return numbers;
}

/// An array of records is too wide for a cell. So each entry that is not all zero gets a line.
class Spread {
public:
    struct Line {
        std::size_t row;
        std::optional<std::size_t> entry;  ///< None if its record has none in use.
    };

    Spread() = default;

    /// Takes the first such array out of `columns`.
    explicit Spread(std::vector<NamedField>& columns) {
        const auto found = std::ranges::find_if(columns, [](const NamedField& each) {
            const FieldInfo& field = each.field;
            return field.is_array() && field.kind == Kind::record && !field.is_trailing();
        });
        if (found == columns.end()) return;
        array_ = found->field;
        inner_ = named_fields(*array_.record, Fields::stored_and_derived);
        columns.erase(found);
    }

    std::vector<Line> lines_of(std::span<const RecordView> records) const {
        std::vector<Line> lines;
        for (std::size_t row = 0; row < records.size(); ++row) {
            const std::size_t entries = inner_.empty() ? 0 : records[row].entries(array_);
            for (std::size_t i = 0; i < entries; ++i) {
                const ByteSpan entry = array_.slice(records[row].bytes(), i);
                if (std::ranges::any_of(entry, [](std::byte each) { return each != std::byte{}; }))
                    lines.push_back({row, i});
            }
            if (lines.empty() || lines.back().row != row) lines.push_back({row, std::nullopt});
        }
        return lines;
    }

    void add_headings(Cells& headings) const {
        if (!inner_.empty()) headings.emplace_back("entry");
        for (const NamedField& column : inner_) headings.push_back(heading(column, inner_));
    }

    void add_cells(Cells& cells, RecordView record, std::optional<std::size_t> index) const {
        if (inner_.empty()) return;
        if (!index) return cells.resize(cells.size() + 1 + inner_.size(), "-");
        cells.push_back(std::to_string(*index));
        const auto entry = *RecordView::over(*array_.record, array_.slice(record.bytes(), *index));
        for (const NamedField& column : inner_) cells.push_back(cell_text(entry, column));
    }

private:
    FieldInfo array_{};
    std::vector<NamedField> inner_;
};

}  // namespace

Result<Results> Results::of(const RecordInfo& layout, const QueryOptions& options) {
    Result<std::vector<NamedField>> chosen = find_columns(layout, options.fields);
    if (!chosen) return chosen.error();
    Results results{layout, options};
    results.chosen_ = *std::move(chosen);
    results.all_ = named_fields(layout, Fields::stored_and_derived);
    for (const NamedField& each : named_fields(layout, Fields::all)) {
        if (each.field.is_trailing()) results.all_.push_back(each);
    }
    results.has_counters_ = std::ranges::any_of(results.all_, counts);
    return results;
}

int Results::print(std::span<const Row> rows, int status) const {
    StandardOutput out;
    if (options_->json) {
        for (const Row& row : rows) json(out, row);
    } else if (options_->csv) {
        csv(out, rows);
    } else if (options_->verbose || in_full_) {
        for (const Row& row : rows) listing(&row == rows.data() ? out : out << '\n', row);
    } else if (!rows.empty()) {
        table(out, rows);
    }
    return out.close(status);
}

std::vector<std::byte> Results::bytes_of(const Row& row) const {
    std::vector<std::byte> shown{row.record.begin(), row.record.end()};
    if (!options_->show_keys) hide_keys(*layout_, shown);
    return shown;
}

/// A table whose entries are all zero still has its column.
std::vector<NamedField> Results::columns(std::span<const RecordView> records) const {
    if (!chosen_.empty()) return chosen_;
    std::vector<NamedField> shown = usual_columns(*layout_, records, also_);
    const auto is_array = [](const NamedField& each) { return each.field.is_array(); };
    constexpr std::size_t most_beside_a_table = 64;
    if (all_.size() > most_beside_a_table && !also_.nonzero) {
        // Among so many fields, as in Omni-Path's PortInfo, an array is not what the record is
        // about.
        std::erase_if(shown, is_array);
    } else if (std::ranges::none_of(shown, is_array) && !has_counters_ && !all_.empty() &&
               is_array(all_.back())) {
        shown.push_back(all_.back());
    }
    for (const std::string& name : also_named_) {
        const Result<NamedField> field = find_field(*layout_, name, Fields::stored_and_derived);
        if (field && std::ranges::count(shown, field->path, &NamedField::path) == 0)
            shown.push_back(*field);
    }
    // A label names the port already.
    std::erase_if(shown, [](const NamedField& each) { return each.field.role == Role::port; });
    return shown;
}

void Results::table(Output& out, std::span<const Row> rows) const {
    std::vector<RecordView> records;
    for (const Row& row : rows) records.push_back(record_of(row));
    std::vector<NamedField> shown = columns(records);
    const Spread spread = chosen_.empty() ? Spread{shown} : Spread{};
    const std::vector<Spread::Line> lines = spread.lines_of(records);
    Cells headings = label_names_;
    for (const NamedField& column : shown) headings.push_back(heading(column, shown));
    spread.add_headings(headings);
    const bool all_zero = chosen_.empty() && has_counters_ && std::ranges::none_of(shown, counts);
    if (all_zero) headings.emplace_back("counters");
    if (options_->bytes) headings.emplace_back("bytes");
    print_table(out, headings, lines.size(), [&](std::size_t line) {
        const std::size_t row = lines[line].row;
        Cells cells = rows[row].labels;
        for (const NamedField& column : shown) {
            cells.push_back(lacks(rows[row], column.field)
                                ? "not supported"
                                : cell_text(records[row], column, options_->show_keys));
        }
        spread.add_cells(cells, records[row], lines[line].entry);
        if (all_zero) {
            const auto is_there = [&](const NamedField& each) {
                return counts(each) && !lacks(rows[row], each.field);
            };
            cells.emplace_back(std::ranges::any_of(all_, is_there) ? "all zero" : "not supported");
        }
        if (options_->bytes) {
            Output digits;
            cells.emplace_back((digits << ByteSpan{bytes_of(rows[row])}).text());
        }
        return cells;
    });
}

/// As in JSON, every field unless some are chosen, so that the columns never depend on the data.
void Results::csv(Output& out, std::span<const Row> rows) const {
    std::vector<NamedField> shown = chosen_.empty() ? all_ : chosen_;
    std::erase_if(shown, [this](const NamedField& each) {
        return chosen_.empty() && !each.field.is_shown(options_->show_keys);
    });
    Cells headings = label_names_;
    for (const NamedField& column : shown) headings.push_back(heading(column, shown));
    if (options_->bytes) headings.emplace_back("bytes");
    print_csv_line(out, headings);
    for (const Row& row : rows) {
        bool first = true;
        const auto cell = [&]() -> Output& {
            return std::exchange(first, false) ? out : out << ',';
        };
        for (const std::string& label : row.labels) print_csv_text(cell(), label);
        for (const NamedField& column : shown) {
            cell();
            if (!lacks(row, column.field))
                print_csv_value(out, record_of(row), column, options_->show_keys);
        }
        if (options_->bytes) cell() << ByteSpan{bytes_of(row)};
        out << '\n';
    }
}

void Results::listing(Output& out, const Row& row) const {
    out << layout_->name;
    for (std::size_t i = 0; i < row.labels.size(); ++i) {
        out << (i == 0 ? " of " : std::string_view{", "}) << std::string_view{label_names_[i]}
            << ' ' << std::string_view{row.labels[i]};
    }
    PrintOptions how{.show_keys = options_->show_keys, .indent = 2};
    if (row.unsupported != 0) how.mask = ~row.unsupported;
    ibwire::print(out << '\n', record_of(row), Style::listing, how);
    std::vector<std::string> lacking;
    for (const NamedField& each : all_) {
        if (lacks(row, each.field)) lacking.push_back(each.path);
    }
    if (!lacking.empty()) out << "  not supported: " << comma_separated(lacking) << '\n';
    if (options_->bytes) print_hex_dump(out << "  bytes\n", bytes_of(row), 4);
}

void Results::json(Output& out, const Row& row) const {
    out << '{' << std::string_view{row.json_members};
    bool first = row.json_members.empty();
    if (chosen_.empty() && !has_counters_) {
        print_json_members(out, record_of(row), first, options_->show_keys);
    } else {
        const std::vector<NamedField>& shown = chosen_.empty() ? all_ : chosen_;
        for (const NamedField& column : shown) {
            if (!std::exchange(first, false)) out << ',';
            out.json_key(heading(column, shown));
            if (lacks(row, column.field)) out << "null";
            else print_value(out, record_of(row), column, Style::json, options_->show_keys);
        }
        if (std::ranges::any_of(shown, counts)) json_counts(out, row, shown);
    }
    if (options_->bytes) out << R"(,"bytes":")" << ByteSpan{bytes_of(row)} << '"';
    out << "}\n";
}

/// Each data counter again in bytes, and the names of the counters that have stopped.
void Results::json_counts(Output& out, const Row& row, std::span<const NamedField> shown) const {
    std::string saturated;
    for (const NamedField& column : shown) {
        const FieldInfo& field = column.field;
        if (!counts(column)) continue;
        const std::vector<u64> numbers =
            lacks(row, field) ? std::vector<u64>{} : numbers_in(record_of(row), field);
        const unsigned size = bytes_per_count(field.role);
        std::string bytes;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (size != 0) bytes += (i == 0 ? "" : ",") + words_as_bytes(numbers[i], size);
            if (numbers[i] != all_ones(field.value_width())) continue;
            const std::string entry = field.is_array() ? '[' + std::to_string(i) + ']' : "";
            saturated += (saturated.empty() ? "\"" : ",\"") + column.path + entry + '"';
        }
        if (size == 0) continue;
        out << ",\"" << column.path << R"(_bytes":)";
        out << (numbers.empty() ? "null" : field.is_array() ? '[' + bytes + ']' : bytes);
    }
    out << R"(,"saturated":[)" << saturated << ']';
}

}  // namespace ibwire::tool
