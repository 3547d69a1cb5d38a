// Any record as one line, as a listing or as JSON, from its field table.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/print/text.hpp>
#include <ibwire/print/time.hpp>

namespace ibwire {

enum class Style : u8 {
    summary,  ///< ` name=value` for each key field, on the current line.
    listing,  ///< A line for each field, with its meaning.
    json,     ///< One object.
};

struct PrintOptions {
    bool show_keys = false;
    /// Print just the fields that this SA component mask selects, key fields or not.
    std::optional<u64> mask = std::nullopt;
    unsigned indent = 0;  ///< Of a listing.
};

namespace detail {

inline constexpr std::size_t listing_value_column = 40;

/// Each function takes the bytes of a record, and perhaps more: its caller has checked the length.
template <Style S>
class RecordPrinter {
    static constexpr bool json = S == Style::json;
    static constexpr bool listing = S == Style::listing;
    static constexpr std::size_t entries_per_line = 16;

public:
    RecordPrinter(Output& out, bool show_keys) : out_{out}, show_keys_{show_keys} {}

    /// The fields, without braces. In JSON, `first` says that no comma is needed before them.
    void fields(const RecordInfo& record, ByteSpan bytes, std::optional<u64> mask, unsigned indent,
                bool first = true) {
        for (const FieldInfo& field : record.fields) {
            if (!is_shown(record, field, bytes, mask)) continue;
            if constexpr (json) {
                if (!std::exchange(first, false)) out_ << ',';
                out_.json_key(field.name);
            }
            if (field.is_number() && !field.is_array() && !field.secret) [[likely]] {
                name(field, indent);
                number(field, number_in(record, field, bytes));
                if constexpr (listing) out_ << '\n';
            } else {
                other_field(record, field, bytes, mask, indent);
            }
        }
    }

    /// A field's value alone, on one line.
    void value(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes) {
        if (field.secret && !show_keys_) out_ << (json ? "null" : std::string_view{"hidden"});
        else if (field.is_array()) array(field, bytes, record.entries(field, bytes));
        else if (field.is_number()) number(field, number_in(record, field, bytes));
        else entry(field, bytes, 0);
    }

private:
    static u64 number_in(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes) {
        return field.width == 0 ? record.derive(bytes.data()) : field.read(bytes);
    }

    bool is_shown(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes,
                  std::optional<u64> mask) const {
        if (S == Style::summary && !mask && field.summary == Summary::never) return false;
        if (field.is_filler() || (!listing && field.secret && !show_keys_)) return false;
        if (mask) return (field.mask() & *mask) != 0 || field.is_trailing();
        return S != Style::summary || field.summary == Summary::always ||
               !is_zero(record, field, bytes);
    }

    static bool is_zero(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes) {
        if (field.is_number() && !field.is_array()) return number_in(record, field, bytes) == 0;
        const ByteSpan own = bytes.subspan(field.offset / 8U, field.width / 8U);
        return std::all_of(own.begin(), own.end(), [](std::byte b) { return b == std::byte{}; });
    }

    void name(const FieldInfo& field, unsigned indent) {
        if constexpr (listing) out_.label(indent, field.name, listing_value_column);
        else if constexpr (!json) out_ << ' ' << field.name << '=';
    }

    void other_field(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes,
                     std::optional<u64> mask, unsigned indent) {
        const RecordInfo* inner =
            field.kind == Kind::overlay ? record.overlay(bytes.data()) : field.record;
        if (inner != nullptr && !field.is_array()) {
            if (mask)
                mask = field.kind == Kind::record ? *mask >> field.mask_bit : std::optional<u64>{};
            if constexpr (listing) out_.spaces(indent) << field.name << '\n';
            return nested(*inner, bytes.subspan(field.offset / 8U), mask, indent + 2);
        }
        if (S == Style::summary && field.kind == Kind::overlay) return;
        if (listing && field.is_array() && (show_keys_ || !field.secret)) {
            return array_lines(field, bytes, record.entries(field, bytes), indent);
        }
        name(field, indent);
        value(record, field, bytes);
        if constexpr (listing) out_ << '\n';
    }

    void nested(const RecordInfo& record, ByteSpan bytes, std::optional<u64> mask,
                unsigned indent) {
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

    void entries(const FieldInfo& field, ByteSpan bytes, std::size_t from, std::size_t to) {
        for (std::size_t index = from; index < to; ++index) {
            if (index > from) out_ << (listing ? ' ' : ',');
            if (field.is_number()) number(field, field.read(bytes, index));
            else entry(field, bytes, index);
        }
    }

    void entry(const FieldInfo& field, ByteSpan bytes, std::size_t index) {
        const ByteSpan own = field.slice(bytes, index);
        switch (field.kind) {
        case Kind::gid: return string(Gid::load(own.data()));
        case Kind::text:
            return (json ? print_json_string : print_quoted)(out_, TextView<std::byte>{own});
        case Kind::record: return inline_record(*field.record, own);
        case Kind::overlay:
            // An object even when its layout is unknown, so that the key keeps its type.
            if constexpr (json) return void(out_ << R"({"data":")" << own << "\"}");
            [[fallthrough]];
        default: return string(own);
        }
    }

    void inline_record(const RecordInfo& record, ByteSpan bytes) {
        if constexpr (json) {
            nested(record, bytes, std::nullopt, 0);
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

    /// Something that JSON holds as a string, and that needs no escaping.
    void string(auto content) {
        if constexpr (json) out_ << '"' << content << '"';
        else out_ << content;
    }

    [[gnu::always_inline]] void number(const FieldInfo& field, u64 code) {
        const HexDigits hex{code, field.is_derived() ? 8 : (field.value_width() + 3) / 4};
        if (field.kind == Kind::number) {
            out_ << code;
        } else if (field.kind == Kind::boolean) {
            if (code != 0) out_ << "true";
            else out_ << "false";
        } else if (field.kind == Kind::enumeration) {
            const std::string_view words = find_name(field.names, code);
            if (words.empty()) string(hex);
            else if (S == Style::summary) unambiguous(words);
            else string(words);
        } else if (field.kind == Kind::ipv4) {
            string(DottedQuad{static_cast<u32>(code)});
        } else if (field.kind == Kind::timeout) {
            out_ << code;
            if (listing && code < 32) timeout(code);
        } else {
            string(hex);
            if (listing && field.kind == Kind::flags) flag_names(field.names, code);
        }
    }

    /// A summary is split at spaces, so a name that has one goes in quotes.
    void unambiguous(std::string_view words) {
        if (std::find(words.begin(), words.end(), ' ') == words.end()) out_ << words;
        else out_ << '"' << words << '"';
    }

    void timeout(u64 exponent) {
        print_duration(out_ << " (", u64{4096} << exponent);
        out_ << ')';
    }

    void flag_names(Names names, u64 code) {
        bool any = false;
        for (const Name& flag : names) {
            if ((code & flag.code) == 0) continue;
            if (std::exchange(any, true)) out_ << ", " << flag.text;
            else out_ << " (" << flag.text;
        }
        if (any) out_ << ')';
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
        printer.fields(record, bytes, options.mask, options.indent);
    });
    if (style == Style::json) out << '}';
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
concept RecordHolder = Record<typename T::record_type>;

template <RecordHolder T>
void print(Output& out, const T& record, Style style = Style::listing, PrintOptions options = {}) {
    print(out, info<typename T::record_type>, std::as_bytes(record.bytes()), style, options);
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
