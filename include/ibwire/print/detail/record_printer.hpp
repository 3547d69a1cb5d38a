// The printer behind print/record.hpp. A listing and JSON nest as the record does.
#pragma once

#include <ibwire/fields/record_view.hpp>
#include <ibwire/print/detail/number.hpp>
#include <ibwire/print/detail/phrasebook.hpp>
#include <ibwire/print/message_labels.hpp>
#include <ibwire/print/text.hpp>

#include <utility>

namespace ibwire::detail {

inline constexpr std::size_t listing_value_column = 40;

/// A `mask` is null if all fields are wanted.
template <Style S>
class RecordPrinter {
    static constexpr bool json = S == Style::json;
    static constexpr bool listing = S == Style::listing;
    static constexpr std::size_t entries_per_line = 16;

public:
    RecordPrinter(Output& out, bool show_keys) : out_{out}, show_keys_{show_keys} {}

    /// Faster where many records are printed, with the same `show_keys`.
    RecordPrinter(Output& out, bool show_keys, Phrasebook& phrases,
                  const MessageLabels* labels = nullptr)
        : out_{out}, show_keys_{show_keys}, phrases_{&phrases}, labels_{labels} {}

    /// The fields, without braces. In JSON, `first` says that no comma is needed before them.
    void fields(const RecordView& record, const u64* mask, unsigned indent,
                bool first = true) const {
        if (S == Style::summary && shown_of(record.layout(), mask).empty()) return;
        const bool has_phrases = phrases_ != nullptr && mask == nullptr &&
                                 record.layout().size >= Phrase::least_record_size;
        if (has_phrases) phrased_fields(record, indent, first);
        else spelt_fields(out_, record, mask, indent, first);
    }

    /// The same, unrolled for a record that is known at compile time, so that its table folds away.
    template <Record R>
    [[gnu::flatten, gnu::noinline]] static void unrolled_fields(Output& __restrict out,
                                                                View<R> record, bool show_keys) {
        const RecordPrinter local{out, show_keys};
        bool first = true;
        const auto unrolled = [&]<std::size_t... I>(std::index_sequence<I...>) {
            (local.one_field(record, shown_of(info<R>, nullptr)[I], nullptr, 0, first), ...);
        };
        unrolled(std::make_index_sequence<shown_of(info<R>, nullptr).size()>{});
    }

    /// A field's value alone, on one line.
    void value(RecordView record, const FieldInfo& field) const {
        if (!field.is_shown(show_keys_)) out_ << (json ? "null" : std::string_view{"hidden"});
        else if (field.is_array()) array(record, field);
        else if (field.is_number()) print_number<S>(out_, field, record.number(field));
        else entry(record, field, 0);
    }

private:
    RecordPrinter(Output& out, const RecordPrinter& like)
        : out_{out}, show_keys_{like.show_keys_}, phrases_{like.phrases_}, labels_{like.labels_} {}

    static constexpr std::span<const FieldInfo> shown_of(const RecordInfo& layout,
                                                         const u64* mask) {
        return S == Style::summary && mask == nullptr ? layout.key_fields : layout.fields;
    }

    /// As no character can alias `out`, its cursor stays in a register, which halves the time.
    /// Each record is one call, and what is not a plain number is another: both keep the loop
    /// small.
    IBWIRE_HOT_LOOP [[gnu::noinline]] void spelt_fields(Output& __restrict out, RecordView record,
                                                        const u64* mask, unsigned indent,
                                                        bool first) const {
        const RecordPrinter local{out, *this};
        for (const FieldInfo& field : shown_of(record.layout(), mask)) {
            local.one_field(record, field, mask, indent, first);
        }
    }

    IBWIRE_HOT_LOOP [[gnu::noinline]] void phrased_fields(const RecordView& record, unsigned indent,
                                                          bool first) const {
        const RecordInfo& layout = record.layout();
        const u64 place =
            u64{indent} << 8 | static_cast<u64>(S) << 2 | u64{labels_ != nullptr} << 1 | u64{first};
        const std::span<Phrase> phrases =
            phrases_->find(layout, place, [&layout, keys = show_keys_](auto& made) {
                for (const FieldInfo& field : shown_of(layout, nullptr)) {
                    if (!field.is_filler() && (listing || field.is_shown(keys)))
                        made.emplace_back(layout, field);
                }
            });
        Output& out = out_;
        for (Phrase& phrase : phrases) {
            phrase.print(out, record, [&](const FieldInfo& field) {
                bool is_first = first && &phrase == phrases.data();
                one_field(record, field, nullptr, indent, is_first);
            });
        }
    }

    /// `record` is a reference here and around: a copy for each field would stall the processor.
    void one_field(const RecordView& record, const FieldInfo& field, const u64* mask,
                   unsigned indent, bool& first) const {
        if (field.is_filler() || (mask != nullptr && !is_selected(field, *mask))) return;
        const bool optional =
            S == Style::summary && mask == nullptr && field.summary == Summary::if_nonzero;
        if (field.is_number() && !field.is_array() && !field.secret) [[likely]] {
            const u64 number = record.number(field);
            if (optional && number == 0) return;
            if (json && !std::exchange(first, false)) out_ << ',';
            name(field, indent);
            print_number<S>(out_, field, number);
            if (!json && field.role == Role::trap) [[unlikely]]
                explain_trap(out_, record, field);
            label(record, field);
            if constexpr (listing) out_ << '\n';
        } else if ((listing || field.is_shown(show_keys_)) &&
                   !(optional && record.is_zero(field))) {
            if (json && !std::exchange(first, false)) out_ << ',';
            other_field(RecordPrinter{*this}, record, field, mask, indent);
        }
    }

    static bool is_selected(const FieldInfo& field, u64 mask) {
        return (field.mask() & mask) != 0 || field.is_trailing();
    }

    void label(const RecordView& record, const FieldInfo& field) const {
        if (labels_ != nullptr) [[unlikely]]
            labels_->print_field(out_, record, field, S);
    }

    void name(const FieldInfo& field, unsigned indent) const {
        if constexpr (listing) out_.label(indent, field.name, listing_value_column);
        else if constexpr (json) out_.json_key(field.name);
        else out_ << ' ' << field.name << '=';
    }

    [[gnu::noinline]] static void other_field(const RecordPrinter& self, RecordView record,
                                              const FieldInfo& field, const u64* mask,
                                              unsigned indent) {
        const bool shown = field.is_shown(self.show_keys_);
        if (const auto inner = shown && !field.is_array() ? record.inner(field) : std::nullopt) {
            const bool masked = mask != nullptr && field.kind == Kind::record;
            const u64 inner_mask = masked ? *mask >> field.mask_bit : 0;
            if constexpr (listing) self.out_.spaces(indent) << field.name << '\n';
            if constexpr (json) self.name(field, indent);
            return self.nested(*inner, masked ? &inner_mask : nullptr, indent + 2);
        }
        if (S == Style::summary && field.kind == Kind::overlay) return;
        if (shown && field.is_trailing() && field.kind == Kind::record &&
            self.tail_records(record, field, indent))
            return;
        if (listing && field.is_array() && shown) return self.array_lines(record, field, indent);
        self.name(field, indent);
        self.value(record, field);
        if (shown) self.label(record, field);
        if constexpr (listing) self.out_ << '\n';
    }

    /// The records of a tail, if they are too large for the form of an array's entries. A listing
    /// then gives each a block, and a summary gives their key fields as if they were the record's.
    bool tail_records(RecordView record, const FieldInfo& field, unsigned indent) const {
        constexpr std::size_t most_fields_in_line = 4;
        if constexpr (json) return false;
        const FieldInfo array = record.shaped(field);
        const RecordInfo& layout = *array.record;
        const bool is_small =
            &layout == field.record && layout.fields.size() <= most_fields_in_line;
        if (!is_small && shown_of(layout, nullptr).empty()) return true;
        const std::size_t count = record.entries(field);
        if (is_small && count != 0) return false;
        for (std::size_t i = 0; i < count; ++i) {
            if constexpr (listing) out_.spaces(indent) << field.name << '[' << i << "]\n";
            fields(*RecordView::over(layout, array.slice(record.bytes(), i)), nullptr, indent + 2);
        }
        return true;
    }

    void nested(RecordView record, const u64* mask, unsigned indent) const {
        if constexpr (json) out_ << '{';
        fields(record, mask, indent);
        if constexpr (json) out_ << '}';
    }

    void array(RecordView record, const FieldInfo& field) const {
        std::size_t count = record.entries(field);
        // A summary leaves out the unused end of a table.
        while (S == Style::summary && count > 1 && field.is_number() && field.width != 0 &&
               field.read(record.bytes(), count - 1) == 0) {
            --count;
        }
        if constexpr (json) out_ << '[';
        entries(record, field, 0, count);
        if constexpr (json) out_ << ']';
    }

    /// Lines that start `name[16]`, with the index of their first entry.
    void array_lines(RecordView record, const FieldInfo& field, unsigned indent) const {
        const std::size_t count = record.entries(field);
        if (field.kind == Kind::record && count > 1) return record_lines(record, field, indent);
        const std::size_t per_line =
            field.is_number() ? std::min<std::size_t>(entries_per_line, 256 / field.entry_width)
                              : 1;
        for (std::size_t at = 0; at < count; at += per_line) {
            if (count <= per_line) out_.label(indent, field.name, listing_value_column);
            else out_.indexed_label(indent, field.name, at, listing_value_column);
            entries(record, field, at, std::min(count, at + per_line));
            out_ << '\n';
        }
    }

    IBWIRE_HOT_LOOP [[gnu::noinline]] void record_lines(RecordView record, const FieldInfo& field,
                                                        unsigned indent) const {
        Output& out = out_;
        const FieldInfo array = record.shaped(field);
        Refrain refrain;
        for (std::size_t i = 0, count = record.entries(field); i < count; ++i) {
            out.indexed_label(indent, array.name, i, listing_value_column);
            record_entry(refrain, *array.record, array.slice(record.bytes(), i));
            out << '\n';
        }
    }

    void record_entry(Refrain& refrain, const RecordInfo& layout, ByteSpan bytes) const {
        refrain.print(out_, bytes, [&] { spelt_entry(layout, bytes); });
    }

    [[gnu::noinline]] void spelt_entry(const RecordInfo& layout, ByteSpan bytes) const {
        inline_record(*RecordView::over(layout, bytes));
    }

    IBWIRE_HOT_LOOP void entries(RecordView record, const FieldInfo& array, std::size_t from,
                                 std::size_t to) const {
        Output& out = out_;
        const FieldInfo field = record.shaped(array);
        constexpr char separator = listing ? ' ' : ',';
        if (from == to) return;
        if (field.kind == Kind::record) {
            Refrain refrain;
            record_entry(refrain, *field.record, field.slice(record.bytes(), from));
            while (++from < to) {
                out << separator;
                record_entry(refrain, *field.record, field.slice(record.bytes(), from));
            }
        } else if (!field.is_number()) {
            entry(record, array, from);
            while (++from < to) out << separator, entry(record, array, from);
        } else if (are_plain_bytes(field)) {
            const ByteSpan bytes = record.bytes().subspan(field.offset / 8 + from, to - from);
            (out << static_cast<u8>(bytes[0])).separated(separator, bytes.subspan(1));
        } else {
            print_number<S>(out, field, field.read(record.bytes(), from));
            while (++from < to)
                print_number<S>(out << separator, field, field.read(record.bytes(), from));
        }
    }

    /// Routes and forwarding tables are such arrays.
    static bool are_plain_bytes(const FieldInfo& array) {
        return array.kind == Kind::number && array.entry_width == 8 && array.offset % 8 == 0 &&
               array.scramble == 0;
    }

    void entry(RecordView record, const FieldInfo& field, std::size_t index) const {
        if (const auto inner = record.inner(field, index)) return inline_record(*inner);
        const ByteSpan own = field.slice(record.bytes(), index);
        switch (field.kind) {
        case Kind::gid: return print_string<S>(out_, Gid::load(own.data()));
        case Kind::text:
            return (json ? print_json_string : print_quoted)(out_, TextView<std::byte>{own});
        case Kind::overlay:
            // An object even when its layout is unknown, so that the key keeps its type.
            if constexpr (json) return void(out_ << R"({"data":")" << own << "\"}");
            [[fallthrough]];
        default: return print_string<S>(out_, own);
        }
    }

    void inline_record(RecordView record) const {
        if constexpr (json) {
            nested(record, nullptr, 0);
        } else {
            char before = '{';
            for (const FieldInfo& field : record.layout().fields) {
                if (field.is_filler()) continue;
                out_ << std::exchange(before, ' ') << field.name << '=';
                value(record, field);
            }
            out_ << '}';
        }
    }

    Output& out_;
    bool show_keys_;
    Phrasebook* phrases_ = nullptr;
    const MessageLabels* labels_ = nullptr;
};

}  // namespace ibwire::detail
