// One column's value in one row.
#pragma once

#include <ibwire/capture/detail/vocabulary.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/print/columns.hpp>
#include <ibwire/print/csv.hpp>
#include <ibwire/print/node_labels.hpp>
#include <ibwire/print/table.hpp>

namespace ibwire::detail {

struct ColumnPlan {
    enum class Shows : u8 { value, node, bytes };

    std::string heading;
    Shows shows = Shows::value;  ///< `node` is the name of the node that the value stands for.
    const Fact* fact = nullptr;
    ByLayout<FieldPath> in_records = {}, in_consumers = {}, in_headers = {};
};

/// One row: a message, and one of its records or none.
class CellPrinter {
public:
    CellPrinter(const Subject& subject, const RecordView* record, RowFormat format,
                TimePrinter& time)
        : subject_{subject}, record_{record}, format_{format}, time_{time} {}

    /// Whether the record, or the protocol above it, has the column's field.
    bool is_in_record(const ColumnPlan& column) const {
        return find_in_record(column).path != nullptr;
    }

    /// Calls `start()` and prints the value, if the row has one.
    void print(Output& out, const ColumnPlan& column, auto start) const {
        if (column.shows == ColumnPlan::Shows::bytes) return start(), bytes(out);
        if (column.fact != nullptr) return fact(out, column, start);
        Found found = find_in_record(column);
        if (found.path == nullptr && !column.in_headers.empty())
            found = find(column.in_headers, class_header_of(subject_.seen), nullptr);
        if (found.path == nullptr) return;
        if (column.shows == ColumnPlan::Shows::node) {
            const NamedNode* const node = node_in(*found.owner, found.path->leaf());
            if (node != nullptr && !found.path->forks()) start(), text(out, node->name);
            return;
        }
        start();
        if (found.path->forks()) values(out, found);
        else value(out, *found.owner, found.path->leaf());
    }

private:
    /// The first path that leads to a value.
    struct Found {
        const FieldPath* path = nullptr;
        std::optional<RecordView> whole, owner;
    };

    static Found find(const ByLayout<FieldPath>& paths, std::optional<RecordView> whole,
                      const u64* mask) {
        Found found{nullptr, whole, std::nullopt};
        for (const FieldPath& path : paths[whole ? &whole->layout() : nullptr]) {
            const auto keep = [&](RecordView owner) { return found.owner = owner, true; };
            if (path.any(*whole, mask, keep)) return found.path = &path, found;
        }
        return found;
    }

    Found find_in_record(const ColumnPlan& column) const {
        if (record_ == nullptr) return {};
        const Found found = find(column.in_records, *record_, subject_.seen.mask());
        if (found.path != nullptr || column.in_consumers.empty()) return found;
        return find(column.in_consumers, subject_.consumer().record, nullptr);
    }

    const NamedNode* node_in(RecordView owner, const FieldInfo& field) const {
        return subject_.options.names != nullptr ? subject_.options.names->node_in(owner, field)
                                                 : nullptr;
    }

    void text(Output& out, std::string_view words) const {
        if (format_ == RowFormat::csv) print_csv_text(out, words);
        else if (format_ == RowFormat::json) print_json_string(out, words);
        else out << printable(words);
    }

    /// What needs no escaping, and is a string in JSON.
    void word(Output& out, auto content) const {
        if (format_ == RowFormat::json) print_string<Style::json>(out, content);
        else out << content;
    }

    void value(Output& out, RecordView owner, const FieldInfo& field) const {
        const PlacedField own{field, &owner.layout()};
        const bool keys = subject_.options.show_keys;
        if (format_ == RowFormat::csv) return print_csv_value(out, owner, own, keys);
        if (format_ == RowFormat::json) return print_value(out, owner, own, Style::json, keys);
        out << cell_text(owner, own, keys);
        print_node_name(out, node_in(owner, field));
    }

    /// The field of each record in an array.
    void values(Output& out, const Found& found) const {
        const bool json = format_ == RowFormat::json;
        Output all;
        found.path->any(*found.whole, nullptr, [&](RecordView owner) {
            if (!all.text().empty()) all << ',';
            print_value(all, owner, {found.path->leaf(), &owner.layout()},
                        json ? Style::json : Style::summary, subject_.options.show_keys);
            return false;
        });
        if (json) out << '[' << all.text() << ']';
        else if (format_ == RowFormat::csv) print_csv_text(out, all.text());
        else out << all.text();
    }

    void bytes(Output& out) const {
        ByteSpan own = record_ != nullptr ? record_->bytes() : subject_.seen.message().bytes;
        // A lone record is followed by the rest of its MAD.
        if (record_ != nullptr && !subject_.seen.mad()->is_table() &&
            !record_->layout().fields.back().is_trailing())
            own = own.first(record_->layout().size);
        std::vector<std::byte> shown{own.begin(), own.end()};
        if (!subject_.options.show_keys && record_ != nullptr) hide_keys(record_->layout(), shown);
        else if (!subject_.options.show_keys) hide_keys(shown, *subject_.options.known);
        word(out, ByteSpan{shown});
    }

    void fact(Output& out, const ColumnPlan& column, auto start) const {
        const Fact& fact = *column.fact;
        if (fact.number != nullptr) {
            const Fact::Number value = fact.number(subject_);
            if (value) start(), number(out, fact, *value);
            return;
        }
        std::string room;
        const Fact::Bytes value = fact.bytes(subject_, room);
        if (!value) return;
        start();
        const ByteSpan raw = std::as_bytes(std::span{*value});
        if (fact.shape.kind == Kind::text) text(out, *value);
        else if (fact.shape.kind == Kind::gid) word(out, Gid::load(raw.data()));
        else word(out, raw);
    }

    /// The number alone cannot tell: on Omni-Path, 0xC000 may be a unicast LID.
    bool is_multicast_lid(const Fact& fact) const {
        const Message& message = subject_.seen.message();
        return fact.shape.role == Role::lid &&
               (fact.number == facts::From::lid ? message.source : message.destination)
                   .lid.is_multicast();
    }

    void number(Output& out, const Fact& fact, u64 value) const {
        const bool json = format_ == RowFormat::json;
        if (fact.sort == Fact::Sort::time) {
            if (json) out << '"';
            time_.iso_8601(out, value);
            if (json) out << '"';
        } else if (json) {
            print_number<Style::json>(out, fact.shape, value);
        } else if (format_ == RowFormat::csv) {
            print_csv_number(out, fact.shape, value);
        } else if (fact.sort == Fact::Sort::duration) {
            print_duration(out, value);
        } else if (is_multicast_lid(fact)) {
            out << HexDigits{value, 4};
        } else {
            print_number<Style::listing>(out, fact.shape, value);
        }
    }

    const Subject& subject_;
    const RecordView* record_;
    RowFormat format_;
    TimePrinter& time_;
};

}  // namespace ibwire::detail
