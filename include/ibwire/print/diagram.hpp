// A layout as a picture of its bits, and as a table of its fields.
#pragma once

#include <ibwire/fields/lookup.hpp>
#include <ibwire/print/output.hpp>

#include <vector>

namespace ibwire {

/// "12" for the start of byte 12, and "12.3" for three bits into it.
inline std::string offset_text(const FieldInfo& field) {
    if (field.is_derived()) return {};
    const std::string byte = std::to_string(field.offset / 8);
    return field.offset % 8 == 0 ? byte : byte + '.' + std::to_string(field.offset % 8);
}

/// In bits: "16", or "32 x 16" for an array.
inline std::string width_text(const FieldInfo& field) {
    if (field.is_derived()) return {};
    if (!field.is_array()) return std::to_string(field.width);
    const unsigned count = field.width / field.entry_width;
    return (count == 0 ? "n" : std::to_string(count)) + " x " + std::to_string(field.entry_width);
}

/// "4", "7-22", or nothing if no query can select the field.
inline std::string mask_text(const FieldInfo& field) {
    if (field.mask() == 0) return {};
    std::string first = std::to_string(field.mask_bit);
    if (field.mask_bits == 1) return first;
    return first + '-' + std::to_string(field.mask_bit + field.mask_bits - 1);
}

/// The kind of a field's value, or the name of its layout.
constexpr std::string_view kind_text(const FieldInfo& field) {
    switch (field.kind) {
    case Kind::number: return "number";
    case Kind::hex: return "hex";
    case Kind::boolean: return "bool";
    case Kind::enumeration: return "enum";
    case Kind::flags: return "flags";
    case Kind::ipv4: return "IPv4";
    case Kind::timeout: return "timeout";
    case Kind::gid: return "GID";
    case Kind::text: return "text";
    case Kind::bytes: return "bytes";
    case Kind::record: return field.record->name;
    case Kind::overlay: return "overlay";
    case Kind::reserved: return "reserved";
    case Kind::elsewhere: return "elsewhere";
    }
    return {};
}

/// The kind, and whatever is unusual about the field.
inline std::string type_text(const FieldInfo& field) {
    std::string text{kind_text(field)};
    if (field.is_derived()) text += ", derived";
    if (field.secret) text += ", secret";
    if (field.little_endian) text += ", little-endian";
    if (field.scramble != 0) text += ", XOR " + to_hex(field.scramble);
    return text;
}

namespace detail {

/// Rows of 32 bits, two columns to a bit. A field whose name does not fit shows a letter instead.
class Diagram {
    static constexpr unsigned row_bits = 32;
    static constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    struct Row {
        unsigned offset;
        std::string cells = "|";
    };

public:
    /// Returns the field's letter, or a space if it needs none.
    char add(const FieldInfo& field) {
        char letter = ' ';
        for (unsigned at = field.offset, end = at + field.width; at < end;) {
            if (at % row_bits == 0) rows_.push_back({at / 8});
            const unsigned bits = std::min(end - at, row_bits - at % row_bits);
            // Whole rows of one field are drawn as one.
            const unsigned covered = bits == row_bits ? (end - at) / row_bits * row_bits : bits;
            std::string label{field.name};
            if (covered > row_bits) label += " (" + std::to_string(covered / 8) + " bytes)";
            std::string cell(2 * bits - 1, field.is_filler() ? '.' : ' ');
            if (label.size() > cell.size()) {
                if (letter == ' ' && !field.is_filler()) letter = next_letter();
                label.assign(field.is_filler() ? 0 : 1, letter);
            }
            cell.replace((cell.size() - label.size()) / 2, label.size(), label);
            rows_.back().cells += cell + '|';
            at += covered;
        }
        return letter;
    }

    void print(Output& out) const {
        if (rows_.empty()) return;
        out << "byte  0               8               16              24           31\n";
        std::string_view above;
        for (const Row& row : rows_) {
            rule(out, above, row.cells);
            out.right_aligned(row.offset, 4) << ' ' << row.cells << '\n';
            above = row.cells;
        }
        rule(out, above, {});
    }

private:
    char next_letter() { return letters[letters_used_++ % letters.size()]; }

    static void rule(Output& out, std::string_view above, std::string_view below) {
        const auto wall = [](std::string_view row, std::size_t i) {
            return i < row.size() && row[i] == '|';
        };
        out.spaces(5);
        for (std::size_t i = 0; i < std::max(above.size(), below.size()); ++i) {
            out << (wall(above, i) || wall(below, i) ? '+' : '-');
        }
        out << '\n';
    }

    std::vector<Row> rows_;
    std::size_t letters_used_ = 0;
};

}  // namespace detail

/// Draws `record`, then lists its fields. `with_mask` adds their bits in the SA component mask.
inline void print_diagram(Output& out, const RecordInfo& record, bool with_mask = false) {
    const std::vector<NamedField> fields = named_fields(record, Fields::all);
    if (fields.empty()) return;
    std::size_t path_column = 8;
    for (const NamedField& each : fields) path_column = std::max(path_column, each.path.size());

    Output table;
    const auto row = [&](char letter, std::string_view path, std::string_view offset,
                         std::string_view width, std::string_view mask, std::string_view type) {
        (table << letter).label(1, path, path_column + 3).label(0, offset, 7).label(0, width, 10);
        if (with_mask) table.label(0, mask, 10);
        table << type << '\n';
    };
    row(' ', "field", "byte", "bits", "mask bit", "type");
    detail::Diagram diagram;
    for (const NamedField& each : fields) {
        const FieldInfo& field = each.field;
        const char letter = diagram.add(field);
        if (field.is_filler()) continue;
        row(letter, each.path, offset_text(field), width_text(field), mask_text(field),
            type_text(field));
    }
    diagram.print(out);
    out << '\n' << table.text();
}

}  // namespace ibwire
