#include "query/results.hpp"

#include "common/standard_output.hpp"

namespace ibwire::tool {

Result<Results> Results::of(const RecordInfo& layout, const QueryOptions& options) {
    Result<std::vector<NamedField>> chosen = find_columns(layout, options.fields);
    if (!chosen) return chosen.error();
    Results results{layout, options};
    results.chosen_ = *std::move(chosen);
    return results;
}

int Results::print(std::span<const Row> rows, int status) const {
    StandardOutput out;
    if (options_->json) {
        for (const Row& row : rows) json(out, row);
    } else if (options_->verbose) {
        for (const Row& row : rows) listing(&row == rows.data() ? out : out << '\n', row);
    } else if (!rows.empty()) {
        table(out, rows);
    }
    return out.close(status);
}

void Results::table(Output& out, std::span<const Row> rows) const {
    std::vector<RecordView> records;
    for (const Row& row : rows) records.push_back(record_of(row));
    const std::vector<NamedField> shown =
        chosen_.empty() ? usual_columns(*layout_, records, also_) : chosen_;
    Cells headings = label_names_;
    for (const NamedField& column : shown) headings.push_back(heading(column, shown));
    print_table(out, headings, rows.size(), [&](std::size_t row) {
        Cells cells = rows[row].labels;
        for (const NamedField& column : shown)
            cells.push_back(cell_text(records[row], column, options_->show_keys));
        return cells;
    });
}

void Results::listing(Output& out, const Row& row) const {
    out << layout_->name;
    for (std::size_t i = 0; i < row.labels.size(); ++i) {
        out << (i == 0 ? " of " : std::string_view{", "}) << std::string_view{label_names_[i]}
            << ' ' << std::string_view{row.labels[i]};
    }
    ibwire::print(out << '\n', record_of(row), Style::listing,
                  {.show_keys = options_->show_keys, .indent = 2});
}

void Results::json(Output& out, const Row& row) const {
    out << '{' << std::string_view{row.json_members};
    bool first = row.json_members.empty();
    if (chosen_.empty()) print_json_members(out, record_of(row), first, options_->show_keys);
    for (const NamedField& column : chosen_) {
        if (!std::exchange(first, false)) out << ',';
        print_value(out.json_key(heading(column, chosen_)), record_of(row), column, Style::json,
                    options_->show_keys);
    }
    out << "}\n";
}

}  // namespace ibwire::tool
