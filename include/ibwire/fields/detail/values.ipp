#pragma once

#include <ibwire/fields/values.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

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
    return parse_field_bytes(field, text, field.slice(record));
}

}  // namespace detail

IBWIRE_INLINE Result<u64> parse_code(Names names, std::string_view text) {
    const std::optional<u64> code = parse_number(text);
    // As they are printed, which is how an encoder gets millions of them.
    if (code && text.starts_with("0x")) return *code;
    const auto exact = std::ranges::find(names, text, &Name::text);
    if (!code && exact != names.end()) return exact->code;
    const std::string word = text.starts_with('-') ? "" : detail::folded(text);
    std::vector<const Name*> begun;
    std::vector<std::string> all;
    for (const Name& name : names) {
        if (detail::folded(name.text) == word) {
            begun = {&name};
            break;
        }
        if (detail::folded(split(name.text, " ")[0]) == word) begun.push_back(&name);
        all.emplace_back(name.text);
    }
    if (begun.size() != 1 || text.starts_with("0x")) {
        if (code) return *code;
        return Error::malformed(suggestion(text, all));
    }
    // Rate 10 is 120 Gb/s. The newest code is not what anyone means by its number.
    if (code && *code != begun[0]->code && !find_name(names, *code).empty() &&
        *code != names.back().code) {
        return Error::malformed("write " + to_hex(begun[0]->code) + " for " +
                                in_quotes(begun[0]->text) + ", or " + to_hex(*code) + " for " +
                                in_quotes(find_name(names, *code)));
    }
    return begun[0]->code;
}

IBWIRE_INLINE Result<u64> parse_field_number(const FieldInfo& field, std::string_view text) {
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

IBWIRE_INLINE Result<> parse_field_bytes(const FieldInfo& field, std::string_view text,
                                         MutableByteSpan bytes) {
    if (field.kind == Kind::gid) {
        const std::optional<Gid> gid = Gid::parse(text);
        if (!gid || bytes.size() != 16)
            return Error::malformed("expected a GID such as fe80::2:c903:0:1");
        gid->store(bytes.data());
        return success();
    }
    if (field.kind != Kind::text) return detail::parse_bytes(text, bytes);
    if (text.size() > bytes.size()) {
        return Error::malformed("it holds at most " + std::to_string(bytes.size()) + " bytes");
    }
    const ByteSpan characters = std::as_bytes(std::span{text});
    std::fill(std::copy(characters.begin(), characters.end(), bytes.begin()), bytes.end(),
              std::byte{});
    return success();
}

IBWIRE_INLINE Result<u64> parse_value(const NamedField& named, std::string_view text,
                                      MutableByteSpan record) {
    const auto refuse = [&](const std::string& why) {
        const std::string shown = named.field.secret ? "the value" : in_quotes(text);
        return Error::malformed(shown + " does not suit " + named.path + ": " + why);
    };
    const FieldInfo& field = named.field;
    if (field.width == 0) return refuse("it has no bits of its own");
    if (record.size() * 8 < field.offset + field.width) return refuse("the record ends before it");
    const auto parts = field.is_array() ? split(text, ",") : std::vector{text};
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

}  // namespace ibwire
