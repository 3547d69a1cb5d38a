#include "query/results.hpp"

#include "common/standard_output.hpp"

#include <ibwire/print/record.hpp>

namespace ibwire::tool {
namespace {

bool is_zero(const NamedField& column, ByteSpan record) {
    const FieldInfo& field = column.field;
    if (field.is_derived()) return column.owner->derive(&record[column.owner_at]) == 0;
    if (field.is_number() && !field.is_array()) return field.read(record) == 0;
    return std::ranges::all_of(record.subspan(field.offset / 8U, field.width / 8U),
                               [](std::byte each) { return each == std::byte{}; });
}

/// A column's own name, or its path where another has that name too.
std::string heading(const NamedField& column, std::span<const NamedField> all) {
    const auto own = [](const NamedField& each) {
        return each.path.substr(each.path.rfind('.') + 1);
    };
    const auto twins = std::ranges::count(all, own(column), own);
    return twins > 1 ? column.path : own(column);
}

std::size_t columns_taken(std::string_view text) {
    const auto starts_character = [](char c) { return (static_cast<u8>(c) & 0xC0) != 0x80; };
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace

Result<Results> Results::of(const RecordInfo& layout, const QueryOptions& options) {
    Results results{layout, options};
    for (const std::string& name : options.fields) {
        const Result<NamedField> field = find_field(layout, name, Fields::stored_and_derived);
        if (!field) return field.error();
        results.chosen_.push_back(*field);
    }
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

std::vector<NamedField> Results::columns(std::span<const Row> rows) const {
    if (!chosen_.empty()) return chosen_;
    const std::vector<NamedField> all = named_fields(*layout_, Fields::stored_and_derived);
    std::vector<NamedField> shown;
    for (const NamedField& each : all) {
        const Summary summary = each.field.summary;
        const auto has_value = [&](const Row& row) { return !is_zero(each, row.record); };
        // An array is what its record is about, though too long for a one-line summary.
        const bool if_nonzero = summary == Summary::if_nonzero || each.field.is_array() || nonzero_;
        if (summary == Summary::always || (each.field.mask() & extra_) != 0 ||
            (if_nonzero && std::ranges::any_of(rows, has_value))) {
            shown.push_back(each);
        }
    }
    return shown.empty() ? all : shown;
}

void Results::value(Output& out, const NamedField& column, ByteSpan record, Style style) const {
    const bool derived = column.field.is_derived();
    print_value(out, derived ? *column.owner : *layout_, column.field,
                record.subspan(derived ? column.owner_at : 0), style, options_->show_keys);
}

std::string Results::cell(const NamedField& column, ByteSpan record) const {
    const FieldInfo& field = column.field;
    if (field.kind == Kind::text && !field.is_array())
        return printable(TextView<std::byte>{field.slice(record)});
    Output out;
    // The one leaves out the unused end of an array, and the other explains a code.
    const bool brief = field.is_array() || (field.kind == Kind::flags && field.width > 8);
    value(out, column, record, brief ? Style::summary : Style::listing);
    return std::string{out.text()};
}

void Results::table(Output& out, std::span<const Row> rows) const {
    const std::vector<NamedField> shown = columns(rows);
    std::vector<std::string> headings = label_names_;
    for (const NamedField& column : shown) headings.push_back(heading(column, shown));
    const auto cells_of = [&](const Row& row) {
        std::vector<std::string> cells = row.labels;
        for (const NamedField& column : shown) cells.push_back(cell(column, row.record));
        return cells;
    };

    // Cells are made twice, which spares holding the text of a table of millions.
    std::vector<std::size_t> widths(headings.size());
    const auto measure = [&](const std::vector<std::string>& cells) {
        for (std::size_t i = 0; i < cells.size(); ++i)
            widths[i] = std::max(widths[i], columns_taken(cells[i]));
    };
    const auto line = [&](const std::vector<std::string>& cells) {
        for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
            (out << std::string_view{cells[i]}).spaces(widths[i] - columns_taken(cells[i]) + 2);
        }
        out << std::string_view{cells.back()} << '\n';
    };
    measure(headings);
    for (const Row& row : rows) measure(cells_of(row));
    line(headings);
    for (const Row& row : rows) line(cells_of(row));
}

void Results::listing(Output& out, const Row& row) const {
    out << layout_->name;
    for (std::size_t i = 0; i < row.labels.size(); ++i) {
        out << (i == 0 ? " of " : std::string_view{", "}) << std::string_view{label_names_[i]}
            << ' ' << std::string_view{row.labels[i]};
    }
    ibwire::print(out << '\n', *layout_, row.record, Style::listing,
                  {.show_keys = options_->show_keys, .indent = 2});
}

void Results::json(Output& out, const Row& row) const {
    out << '{' << std::string_view{row.json_members};
    bool first = row.json_members.empty();
    if (chosen_.empty()) print_json_members(out, *layout_, row.record, first, options_->show_keys);
    for (const NamedField& column : chosen_) {
        if (!std::exchange(first, false)) out << ',';
        value(out.json_key(heading(column, chosen_)), column, row.record, Style::json);
    }
    out << "}\n";
}

}  // namespace ibwire::tool
