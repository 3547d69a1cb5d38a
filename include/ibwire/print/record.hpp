// Any record as one line, as a listing or as JSON, from its field table.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/print/number.hpp>
#include <ibwire/print/text.hpp>

#include <utility>

namespace ibwire {

struct PrintOptions {
    bool show_keys = false;
    /// Print just the fields that this SA component mask selects, key fields or not.
    std::optional<u64> mask = std::nullopt;
    unsigned indent = 0;  ///< Of a listing.
};

namespace detail {

inline constexpr std::size_t listing_value_column = 40;

/// Each function takes the bytes of a record, and perhaps more: its caller has checked the length.
/// A `mask` is null if all fields are wanted.
template <Style S>
class RecordPrinter {
    static constexpr bool json = S == Style::json;
    static constexpr bool listing = S == Style::listing;
    static constexpr std::size_t entries_per_line = 16;

public:
    RecordPrinter(Output& out, bool show_keys) : out_{out}, show_keys_{show_keys} {}

    /// The fields, without braces. In JSON, `first` says that no comma is needed before them.
    [[gnu::flatten, gnu::noinline]] void fields(const RecordInfo& record, ByteSpan bytes,
                                                const u64* mask, unsigned indent,
                                                bool first = true) {
        Pen pen{out_};
        for (const FieldInfo& field : shown_of(record, mask))
            one_field(pen, record, field, bytes, mask, indent, first);
    }

    /// The same, unrolled for a record that is known at compile time, so that its table folds away.
    template <Record R>
    [[gnu::flatten]] void fields(ByteSpan bytes) {
        Pen pen{out_};
        bool first = true;
        const auto unrolled = [&]<std::size_t... I>(std::index_sequence<I...>) {
            const ByteSpan own = bytes.first(R::wire_size);
            (one_field(pen, info<R>, shown_of(info<R>, nullptr)[I], own, nullptr, 0, first), ...);
        };
        unrolled(std::make_index_sequence<shown_of(info<R>, nullptr).size()>{});
    }

    /// A field's value alone, on one line.
    void value(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes) {
        if (field.secret && !show_keys_) out_ << (json ? "null" : std::string_view{"hidden"});
        else if (field.is_array()) array(field, bytes, record.entries(field, bytes));
        else if (field.is_number()) print_number<S>(out_, field, number_in(record, field, bytes));
        else entry(field, bytes, 0);
    }

private:
    static u64 number_in(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes) {
        return field.width == 0 ? record.derive(bytes.data()) : field.read(bytes);
    }

    static constexpr std::span<const FieldInfo> shown_of(const RecordInfo& record,
                                                         const u64* mask) {
        return S == Style::summary && mask == nullptr ? record.key_fields : record.fields;
    }

    void one_field(Pen& pen, const RecordInfo& record, const FieldInfo& field, ByteSpan bytes,
                   const u64* mask, unsigned indent, bool& first) {
        if (field.is_filler() || (mask != nullptr && !is_selected(field, *mask))) return;
        const bool optional =
            S == Style::summary && mask == nullptr && field.summary == Summary::if_nonzero;
        if (field.is_number() && !field.is_array() && !field.secret) [[likely]] {
            const u64 number = number_in(record, field, bytes);
            if (optional && number == 0) return;
            if (json && !std::exchange(first, false)) pen << ',';
            name(pen, field, indent);
            print_number<S>(pen, field, number);
            if constexpr (listing) pen << '\n';
        } else if ((listing || show_keys_ || !field.secret) &&
                   !(optional && is_zero(field, bytes))) {
            if (json && !std::exchange(first, false)) pen << ',';
            pen.lend([&](Output&) { other_field(record, field, bytes, mask, indent); });
        }
    }

    static bool is_selected(const FieldInfo& field, u64 mask) {
        return (field.mask() & mask) != 0 || field.is_trailing();
    }

    static bool is_zero(const FieldInfo& field, ByteSpan bytes) {
        const ByteSpan own = bytes.subspan(field.offset / 8U, field.width / 8U);
        return std::all_of(own.begin(), own.end(), [](std::byte b) { return b == std::byte{}; });
    }

    static void name(Writer auto& out, const FieldInfo& field, unsigned indent) {
        if constexpr (listing) out.label(indent, field.name, listing_value_column);
        else if constexpr (json) out.json_key(field.name);
        else out << ' ' << field.name << '=';
    }

    [[gnu::noinline]] void other_field(const RecordInfo& record, const FieldInfo& field,
                                       ByteSpan bytes, const u64* mask, unsigned indent) {
        const RecordInfo* inner =
            field.kind == Kind::overlay ? record.overlay(bytes.data()) : field.record;
        if (inner != nullptr && !field.is_array()) {
            const bool masked = mask != nullptr && field.kind == Kind::record;
            const u64 inner_mask = masked ? *mask >> field.mask_bit : 0;
            if constexpr (listing) out_.spaces(indent) << field.name << '\n';
            if constexpr (json) name(out_, field, indent);
            return nested(*inner, bytes.subspan(field.offset / 8U), masked ? &inner_mask : nullptr,
                          indent + 2);
        }
        if (S == Style::summary && field.kind == Kind::overlay) return;
        if (listing && field.is_array() && (show_keys_ || !field.secret)) {
            return array_lines(field, bytes, record.entries(field, bytes), indent);
        }
        name(out_, field, indent);
        value(record, field, bytes);
        if constexpr (listing) out_ << '\n';
    }

    void nested(const RecordInfo& record, ByteSpan bytes, const u64* mask, unsigned indent) {
        if constexpr (json) out_ << '{';
        fields(record, bytes, mask, indent);
        if constexpr (json) out_ << '}';
    }

    void array(const FieldInfo& field, ByteSpan bytes, std::size_t count) {
        // A summary leaves out the unused end of a table.
        while (S == Style::summary && count > 1 && field.is_number() && field.width != 0 &&
               field.read(bytes, count - 1) == 0) {
            --count;
        }
        if constexpr (json) out_ << '[';
        entries(field, bytes, 0, count);
        if constexpr (json) out_ << ']';
    }

    /// Lines that start `name[16]`, with the index of their first entry.
    void array_lines(const FieldInfo& field, ByteSpan bytes, std::size_t count, unsigned indent) {
        const std::size_t per_line =
            field.is_number() ? std::min<std::size_t>(entries_per_line, 256 / field.entry_width)
                              : 1;
        for (std::size_t at = 0; at < count; at += per_line) {
            if (count <= per_line) out_.label(indent, field.name, listing_value_column);
            else out_.indexed_label(indent, field.name, at, listing_value_column);
            entries(field, bytes, at, std::min(count, at + per_line));
            out_ << '\n';
        }
    }

    [[gnu::flatten, gnu::noinline]] void entries(const FieldInfo& field, ByteSpan bytes,
                                                 std::size_t from, std::size_t to) {
        Pen pen{out_};
        for (std::size_t index = from; index < to; ++index) {
            if (index > from) pen << (listing ? ' ' : ',');
            if (field.is_number()) print_number<S>(pen, field, field.read(bytes, index));
            else pen.lend([&](Output&) { entry(field, bytes, index); });
        }
    }

    [[gnu::noinline]] void entry(const FieldInfo& field, ByteSpan bytes, std::size_t index) {
        const ByteSpan own = field.slice(bytes, index);
        switch (field.kind) {
        case Kind::gid: return print_string<S>(out_, Gid::load(own.data()));
        case Kind::text:
            return (json ? print_json_string : print_quoted)(out_, TextView<std::byte>{own});
        case Kind::record: return inline_record(*field.record, own);
        case Kind::overlay:
            // An object even when its layout is unknown, so that the key keeps its type.
            if constexpr (json) return void(out_ << R"({"data":")" << own << "\"}");
            [[fallthrough]];
        default: return print_string<S>(out_, own);
        }
    }

    void inline_record(const RecordInfo& record, ByteSpan bytes) {
        if constexpr (json) {
            nested(record, bytes, nullptr, 0);
        } else {
            char before = '{';
            for (const FieldInfo& field : record.fields) {
                if (field.is_filler()) continue;
                out_ << std::exchange(before, ' ') << field.name << '=';
                value(record, field, bytes);
            }
            out_ << '}';
        }
    }

    Output& out_;
    bool show_keys_;
};

template <class Print>
void with_printer(Output& out, Style style, bool show_keys, Print print) {
    switch (style) {
    case Style::summary: return print(RecordPrinter<Style::summary>{out, show_keys});
    case Style::listing: return print(RecordPrinter<Style::listing>{out, show_keys});
    case Style::json: return print(RecordPrinter<Style::json>{out, show_keys});
    }
}

}  // namespace detail

/// Prints the record at the start of `bytes`. That they are too few is the caller's bug, and
/// aborts.
inline void print(Output& out, const RecordInfo& record, ByteSpan bytes, Style style,
                  PrintOptions options = {}) {
    if (bytes.size() < record.size) std::abort();
    if (style == Style::json) out << '{';
    detail::with_printer(out, style, options.show_keys, [&](auto printer) {
        printer.fields(record, bytes, options.mask ? &*options.mask : nullptr, options.indent);
    });
    if (style == Style::json) out << '}';
}

/// The members of a record's JSON object, without its braces, to put beside others. `first` says
/// that no comma is needed before them.
inline void print_json_members(Output& out, const RecordInfo& record, ByteSpan bytes, bool first,
                               bool show_keys = false) {
    if (bytes.size() < record.size) std::abort();
    detail::RecordPrinter<Style::json>{out, show_keys}.fields(record, bytes, nullptr, 0, first);
}

/// Prints one field's value, on one line. `field` is one of `record.fields`, or a leaf of `record`.
inline void print_value(Output& out, const RecordInfo& record, const FieldInfo& field,
                        ByteSpan bytes, Style style = Style::listing, bool show_keys = false) {
    if (bytes.size() < record.size) std::abort();
    detail::with_printer(out, style, show_keys,
                         [&](auto printer) { printer.value(record, field, bytes); });
}

/// A `View` or a `Value`.
template <class T>
concept RecordHolder =
    Record<typename T::record_type> && requires(const T& holder) { holder.bytes(); };

template <RecordHolder T>
void print(Output& out, const T& record, Style style, PrintOptions options = {}) {
    print(out, info<typename T::record_type>, std::as_bytes(record.bytes()), style, options);
}

/// With the style fixed, the printer is compiled for this one record: faster to run, slower to
/// build.
template <Style S = Style::listing, RecordHolder T>
void print(Output& out, const T& record, bool show_keys = false) {
    if (S == Style::json) out << '{';
    detail::RecordPrinter<S>{out, show_keys}.template fields<typename T::record_type>(
        std::as_bytes(record.bytes()));
    if (S == Style::json) out << '}';
}

template <RecordHolder T>
std::string to_string(const T& record, Style style = Style::listing, PrintOptions options = {}) {
    Output out;
    print(out, record, style, options);
    const bool leading_space = style == Style::summary && !out.text().empty();
    return std::string{out.text().substr(leading_space ? 1 : 0)};
}

template <class Traits, RecordHolder T>
auto& operator<<(std::basic_ostream<char, Traits>& out, const T& record) {
    return out << to_string(record);
}

}  // namespace ibwire
