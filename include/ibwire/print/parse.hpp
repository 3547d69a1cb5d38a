// Fields and their values as people type them, for any record, from its field table.
#pragma once

#include <ibwire/core/entries.hpp>
#include <ibwire/core/error.hpp>
#include <ibwire/print/placed_fields.hpp>
#include <ibwire/print/spelling.hpp>

namespace ibwire {

/// A field of a record, or of one nested in it, placed as `for_each_leaf` places it.
struct NamedField {
    std::string path;  ///< "node_info.node_guid"
    FieldInfo field;   ///< It is in the summary only if the fields that hold it are too.
    const RecordInfo* owner = nullptr;  ///< The innermost record, which computes a derived field.
    std::size_t owner_at = 0;           ///< In bytes.
};

/// Derived fields can be shown, but not set.
enum class Fields : u8 { stored, stored_and_derived };

/// In wire order, without reserved bits.
inline std::vector<NamedField> named_fields(const RecordInfo& record,
                                            Fields which = Fields::stored) {
    std::vector<NamedField> all;
    for (const PlacedField& field : placed_fields(record)) {
        const bool wanted =
            field.is_derived() ? which == Fields::stored_and_derived : field.width != 0;
        if (wanted && !field.is_filler())
            all.push_back({field.path, field, field.owner, field.owner_at});
    }
    return all;
}

/// By its path or, where only one field has it, by its own name. `name[3]` is an array's entry.
inline Result<NamedField> find_field(const RecordInfo& record, std::string_view typed,
                                     Fields which = Fields::stored) {
    const std::string_view name = typed.substr(0, typed.find('['));
    const std::string_view index = typed.substr(name.size());
    std::vector<NamedField> found;
    std::vector<std::string> names;
    for (const NamedField& each : named_fields(record, which)) {
        names.emplace_back(each.field.name);
        if (folded(each.path) == folded(name)) {
            found = {each};
            break;
        }
        if (folded(each.field.name) == folded(name)) found.push_back(each);
    }
    if (found.empty()) {
        return Error::malformed(std::string{record.name} + " has no field " + in_quotes(name) +
                                ": " + suggestion(name, names));
    }
    if (found.size() > 1) {
        return Error::malformed(in_quotes(name) + " could be " + found[0].path + " or " +
                                found[1].path);
    }
    const std::string& path = found[0].path;
    const FieldInfo& field = found[0].field;
    if (index.empty()) return found[0];
    if (!field.is_array()) return Error::malformed(path + " is not an array");
    const std::size_t count = field.width / field.entry_width;
    const auto entry = parse_number(index.substr(1, index.size() - 2));
    if (!index.ends_with(']') || !entry || *entry >= count) {
        return Error::malformed(path + " has the entries [0] to [" + std::to_string(count - 1) +
                                "]");
    }
    return NamedField{path + '[' + std::to_string(*entry) + ']', entry_of(field, *entry),
                      found[0].owner, found[0].owner_at};
}

namespace detail {

inline std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
        parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    }
    return parts;
}

/// A name, its first word ("2048" for "2048 bytes"), or a code.
inline Result<u64> parse_code(Names names, std::string_view text) {
    const std::string word = text.starts_with('-') ? "" : folded(text);
    const std::optional<u64> code = parse_number(text);
    std::vector<const Name*> begun;
    std::vector<std::string> all;
    for (const Name& name : names) {
        if (folded(name.text) == word) {
            begun = {&name};
            break;
        }
        if (folded(split(name.text, " ")[0]) == word) begun.push_back(&name);
        all.emplace_back(name.text);
    }
    if (begun.size() != 1 || text.starts_with("0x")) {
        if (code) return *code;
        return Error::malformed(suggestion(text, all));
    }
    // Rate 10 is 120 Gb/s.
    if (code && *code != begun[0]->code && !find_name(names, *code).empty()) {
        return Error::malformed("write " + to_hex(begun[0]->code) + " for " +
                                in_quotes(begun[0]->text) + ", or " + to_hex(*code) + " for " +
                                in_quotes(find_name(names, *code)));
    }
    return begun[0]->code;
}

inline Result<u64> parse_field_number(const FieldInfo& field, std::string_view text) {
    static constexpr Name truth[] = {{0, "false"}, {1, "true"}, {0, "no"}, {1, "yes"}};
    if (field.kind == Kind::boolean) return parse_code(truth, text);
    if (field.kind == Kind::enumeration) return parse_code(field.names, text);
    if (field.kind == Kind::flags) {
        u64 bits = 0;
        for (const std::string_view flag : split(text, ",|+")) {
            const Result<u64> bit = parse_code(field.names, flag);
            if (!bit) return bit;
            bits |= *bit;
        }
        return bits;
    }
    if (field.kind == Kind::ipv4) {
        const std::optional<Gid> gid = Gid::parse(text);
        if (gid && gid->is_ipv4()) return gid->guid.value() & all_ones(32);
        return Error::malformed("expected an address such as 192.0.2.1");
    }
    if (field.kind == Kind::hex && field.value_width() == 64) {
        if (const std::optional<Guid> guid = Guid::parse(text)) return guid->value();
    } else if (const std::optional<u64> number = parse_number(text)) {
        return *number;
    }
    return Error::malformed("expected a decimal number, or a hexadecimal one after 0x");
}

inline Result<> parse_bytes(std::string_view text, MutableByteSpan bytes) {
    if (text.starts_with("0x")) text.remove_prefix(2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto byte = text.size() == 2 * bytes.size()
                              ? parse_digits<u8>(text.substr(2 * i, 2), 16)
                              : std::nullopt;
        if (!byte)
            return Error::malformed("expected " + std::to_string(2 * bytes.size()) +
                                    " hexadecimal digits");
        bytes[i] = std::byte{*byte};
    }
    return success();
}

inline Result<> parse_single(const FieldInfo& field, std::string_view text,
                             MutableByteSpan record) {
    if (field.is_number()) {
        const Result<u64> number = parse_field_number(field, text);
        if (!number) return number.error();
        if (field.write(record, *number)) return success();
        return Error::malformed("the most that it holds is " +
                                std::to_string(all_ones(field.width)));
    }
    const MutableByteSpan own = field.slice(record);
    if (field.kind == Kind::gid) {
        const std::optional<Gid> gid = Gid::parse(text);
        if (!gid) return Error::malformed("expected a GID such as fe80::2:c903:0:1");
        gid->store(own.data());
        return success();
    }
    if (field.kind != Kind::text) return parse_bytes(text, own);
    if (text.size() > own.size()) {
        return Error::malformed("it holds at most " + std::to_string(own.size()) + " bytes");
    }
    const ByteSpan characters = std::as_bytes(std::span{text});
    std::fill(std::copy(characters.begin(), characters.end(), own.begin()), own.end(), std::byte{});
    return success();
}

}  // namespace detail

/// Writes the value that `text` spells, and gives the component mask that selects it. For an array
/// `text` lists the first entries. `record` holds the whole record, and stays as it is on an error.
inline Result<u64> parse_value(const NamedField& named, std::string_view text,
                               MutableByteSpan record) {
    const auto refuse = [&](const std::string& why) {
        const std::string shown = named.field.secret ? "the value" : in_quotes(text);
        return Error::malformed(shown + " does not suit " + named.path + ": " + why);
    };
    const FieldInfo& field = named.field;
    const auto parts = field.is_array() ? detail::split(text, ",") : std::vector{text};
    if (const std::size_t room = field.width / field.value_width(); parts.size() > room) {
        return refuse("it has " + std::to_string(room) + " entries");
    }
    std::vector<std::byte> draft{record.begin(), record.end()};
    u64 selected = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const FieldInfo single = field.is_array() ? entry_of(field, i) : field;
        const Result<> parsed = detail::parse_single(single, parts[i], draft);
        if (!parsed) return refuse(parsed.error().message);
        selected |= single.mask();
    }
    std::copy(draft.begin(), draft.end(), record.begin());
    return selected;
}

/// Applies "field=value" to the record at the start of `bytes`, and gives the component mask that
/// selects the field: zero if none does. Too few bytes are the caller's bug, and abort.
inline Result<u64> assign(const RecordInfo& record, MutableByteSpan bytes,
                          std::string_view assignment) {
    if (bytes.size() < record.size) std::abort();
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        return Error::malformed("expected field=value, not " + in_quotes(assignment));
    }
    const Result<NamedField> named = find_field(record, assignment.substr(0, equals));
    if (!named) return named.error();
    return parse_value(*named, assignment.substr(equals + 1), bytes);
}

}  // namespace ibwire
