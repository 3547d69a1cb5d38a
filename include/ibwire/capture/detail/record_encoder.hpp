// From a record's JSON object to its bytes.
#pragma once

#include <ibwire/capture/detail/json_value.hpp>
#include <ibwire/capture/node_directory.hpp>
#include <ibwire/fields/catalogue.hpp>
#include <ibwire/fields/secrets.hpp>
#include <ibwire/fields/values.hpp>

#include <bitset>
#include <tuple>

namespace ibwire::detail {

/// An error if `hide` would change `bytes`.
Result<> refuse_keys(ByteSpan bytes, auto hide) {
    std::vector<std::byte> keyless{bytes.begin(), bytes.end()};
    hide(keyless);
    if (std::ranges::equal(keyless, bytes)) return success();
    return Error::malformed("it may hold a key, which is written only with --show-keys");
}

/// Puts a key, or an index such as "[2]", before the path that an error may start with.
inline Error inside(std::string_view step, Error error) {
    const bool has_path = std::exchange(error.offset, 1) != 0;
    error.message.insert(0, join(step, !has_path ? ": " : error.message[0] == '[' ? "" : "."));
    return error;
}

inline Error unknown_key(std::string_view key, std::span<const std::string> names) {
    return Error::malformed(join("unknown key ", in_quotes(key), ": ", suggestion(key, names)));
}

inline Error repeated_key(std::string_view key) {
    return Error::malformed(join("the key ", in_quotes(key), " comes twice"));
}

/// A number, or a string as `ibwire sa` takes it.
inline Result<u64> json_number(JsonValue value, const FieldInfo& field) {
    using Type = JsonValue::Type;
    const bool is_plain = value.type() == Type::number ||
                          (value.type() == Type::boolean && field.kind == Kind::boolean);
    if (!is_plain && value.type() != Type::string)
        return Error::malformed("expected a whole number from 0, or a string");
    Result<u64> number = is_plain ? value.number() : parse_field_number(field, value.string());
    if (number && !field.is_derived() && *number > all_ones(field.value_width()))
        return Error::malformed(join("the most that it holds is ", all_ones(field.value_width())));
    return number;
}

/// Its functions write into bytes that are zero, and long enough for the layout.
class RecordEncoder {
public:
    explicit RecordEncoder(bool show_keys) : show_keys_{show_keys} {}

    /// With the tail that the other fields of `object` call for, or else the one that it gives.
    std::size_t size_of(JsonValue object, const AttributeInfo& entry, u32 modifier) const {
        const RecordInfo& layout = *entry.record;
        std::size_t size = entry.repeats() ? 0 : layout.size;
        const FieldInfo* const last = layout.fields.empty() ? nullptr : &layout.fields.back();
        const bool is_free = last != nullptr && last->is_trailing() && layout.tail == nullptr;
        if (const auto given = is_free ? object.find(last->name) : std::nullopt)
            size = layout.size + (given->size() * last->entry_width + 7) / 8;
        if (layout.whole_size == nullptr) return std::max(size, entry.extent(nullptr, modifier));
        // The tail comes last, so all else is written before the lack of room for it is an error.
        std::vector<std::byte> head(layout.size);
        std::ignore = write(object, layout, head);
        return std::max(size, entry.extent(head.data(), modifier));
    }

    /// Gives the component mask that selects the fields of `object`. The keys in `others` are
    /// not the layout's, and are passed over.
    Result<u64> write(JsonValue object, const RecordInfo& layout, MutableByteSpan bytes,
                      std::span<const std::string_view> others = {}) const {
        if (object.type() != Type::object) return Error::malformed("expected an object");
        u64 mask = 0;
        std::bitset<most_fields> given;
        std::size_t next = 0;
        std::vector<std::pair<JsonValue, const FieldInfo*>> dependent;
        for (const JsonValue member : object) {
            const FieldInfo* const field = find(layout, member.key(), next);
            if (field == nullptr) {
                if (std::ranges::count(others, member.key()) != 0 ||
                    names_node(layout, member.key()))
                    continue;
                return unknown_key(member.key(), keys_of(layout, others));
            }
            if (given[next % most_fields]) return repeated_key(member.key());
            given.set(next % most_fields);
            if (field->is_derived() || field->kind == Kind::overlay || field->is_trailing()) {
                dependent.emplace_back(member, field);
                mask |= field->mask();
                continue;
            }
            const Result<u64> selected = write_field(member, *field, bytes);
            if (!selected) return inside(field->name, selected.error());
            mask |= *selected;
        }
        std::ranges::partition(dependent,
                               [](const auto& each) { return !each.second->is_derived(); });
        for (const auto& [member, field] : dependent) {
            const Result<> done = field->is_derived() ? check_derived(member, *field, layout, bytes)
                                  : field->is_trailing()
                                      ? write_tail(member, *field, layout, bytes)
                                      : write_overlay(member, *field, layout, bytes);
            if (!done) return inside(field->name, done.error());
        }
        return mask;
    }

    /// For an SA request. Its JSON lacks the fields outside `mask`, but one of those may say how
    /// many entries are in use, or what an overlay holds: that one gets a value which does so.
    Result<u64> write_masked(JsonValue object, const RecordInfo& layout, MutableByteSpan bytes,
                             u64 mask) const {
        Result<u64> plain = write(object, layout, bytes);
        if (plain ? uses_all_entries(object, layout, bytes) : layout.overlay == no_overlay)
            return plain;
        for (const FieldInfo& field : layout.fields) {
            const bool is_small = field.is_number() && !field.is_array() && field.width <= 8;
            if (!is_small || (field.mask() & mask) != 0 || object.find(field.name)) continue;
            for (u64 value = 1; std::ranges::fill(bytes, std::byte{}), field.write(bytes, value);
                 ++value) {
                Result<u64> done = write(object, layout, bytes);
                if (done && uses_all_entries(object, layout, bytes)) return done;
            }
        }
        return write(object, layout, bytes);
    }

private:
    using Type = JsonValue::Type;

    static constexpr std::size_t most_fields = 1024;

    static bool uses_all_entries(JsonValue object, const RecordInfo& layout, ByteSpan bytes) {
        return std::ranges::all_of(layout.fields, [&](const FieldInfo& field) {
            const auto given = field.is_array() ? object.find(field.name) : std::nullopt;
            return !given || given->size() <= layout.entries(field, bytes);
        });
    }

    /// Keys mostly come in the layout's order, so the search starts at `next`.
    static const FieldInfo* find(const RecordInfo& layout, std::string_view key,
                                 std::size_t& next) {
        for (std::size_t tried = 0; tried < layout.fields.size(); ++tried) {
            if (next == layout.fields.size()) next = 0;
            const FieldInfo& field = layout.fields[next++];
            if (field.name == key && !field.is_filler()) return &field;
        }
        return nullptr;
    }

    static bool names_node(const RecordInfo& layout, std::string_view key) {
        if (!key.ends_with(node_name_suffix)) return false;
        std::size_t next = 0;
        const FieldInfo* const id =
            find(layout, key.substr(0, key.size() - node_name_suffix.size()), next);
        return id != nullptr && may_name_node(*id);
    }

    static std::vector<std::string> keys_of(const RecordInfo& layout,
                                            std::span<const std::string_view> others) {
        std::vector<std::string> keys{others.begin(), others.end()};
        for (const FieldInfo& field : layout.fields) {
            if (!field.is_filler()) keys.emplace_back(field.name);
        }
        return keys;
    }

    Result<u64> write_field(JsonValue value, const FieldInfo& field, MutableByteSpan bytes) const {
        if (value.type() == Type::null) return u64{0};
        if (!field.is_array()) return write_one(value, field, bytes);
        if (value.type() != Type::array) return Error::malformed("expected an array");
        const std::size_t bits =
            field.is_trailing() ? bytes.size() * 8 - field.offset : field.width;
        u64 mask = 0;
        std::size_t index = 0;
        for (const JsonValue entry : value) {
            if (index == bits / field.entry_width)
                return Error::malformed(join("it has room for ", index, " entries"));
            const FieldInfo one = entry_of(field, index);
            const Result<u64> done = write_one(entry, one, bytes);
            if (!done) return inside(join("[", index, "]"), done.error());
            mask |= one.mask();
            ++index;
        }
        return mask;
    }

    /// If the layout has a `tail`, the other fields have settled what the entries are.
    Result<> write_tail(JsonValue value, const FieldInfo& field, const RecordInfo& layout,
                        MutableByteSpan bytes) const {
        if (layout.tail != nullptr && value.size() > layout.entries(field, bytes)) {
            return Error::malformed(
                join("the other fields leave room for ", layout.entries(field, bytes), " entries"));
        }
        const Result<u64> done = write_field(value, layout.shaped(field, bytes), bytes);
        return done ? success() : done.error();
    }

    Result<u64> write_one(JsonValue value, const FieldInfo& field, MutableByteSpan bytes) const {
        if (field.kind == Kind::record) {
            Result<u64> inner = write(value, *field.record, field.slice(bytes));
            if (!inner) return inner;
            return field.mask_bits > 1 && field.mask_bit < 64 ? *inner << field.mask_bit
                                                              : field.mask();
        }
        bool is_zero = true;
        if (field.is_number()) {
            const Result<u64> number = json_number(value, field);
            if (!number || !field.write(bytes, *number)) return number;
            is_zero = *number == 0;
        } else {
            const MutableByteSpan own = field.slice(bytes);
            if (const Result<> done = write_string(value, field, own); !done) return done.error();
            is_zero = field.secret &&
                      std::ranges::all_of(own, [](std::byte b) { return b == std::byte{}; });
        }
        if (is_zero || field.is_shown(show_keys_)) return field.mask();
        return Error::malformed("it is a key, which is written only with --show-keys");
    }

    /// Bytes may be fewer than their field has.
    static Result<> write_string(JsonValue value, const FieldInfo& field, MutableByteSpan own) {
        if (value.type() != Type::string) return Error::malformed("expected a string");
        std::string_view text = value.string();
        if (field.kind == Kind::gid) return parse_field_bytes(field, text, own);
        if (field.kind == Kind::text) {
            // U+FFFD stood for one byte that was not UTF-8, and three might not fit.
            constexpr std::string_view replacement = "\xEF\xBF\xBD";
            std::string raw;
            while (!text.empty()) {
                if (take_prefix(text, replacement)) raw += '\xFF';
                else raw += std::exchange(text, text.substr(1)).front();
            }
            return parse_field_bytes(field, raw, own);
        }
        take_prefix(text, "0x");
        if (text.size() > 2 * own.size())
            return Error::malformed(join("it holds at most ", own.size(), " bytes"));
        return parse_field_bytes(field, text, own.first((text.size() + 1) / 2));
    }

    static Result<> check_derived(JsonValue value, const FieldInfo& field, const RecordInfo& layout,
                                  ByteSpan bytes) {
        const Result<u64> given = json_number(value, field);
        if (!given) return given.error();
        if (*given == RecordView::over(layout, bytes)->number(field)) return success();
        return Error::malformed("it follows from other fields, which say otherwise: set those, "
                                "and leave it out");
    }

    /// What an overlay holds may help to choose its layout, so each is tried.
    Result<> write_overlay(JsonValue object, const FieldInfo& field, const RecordInfo& layout,
                           MutableByteSpan bytes) const {
        if (object.type() != Type::object) return Error::malformed("expected an object");
        const MutableByteSpan own = field.slice(bytes);
        if (object.size() == 0) return success();
        if (const auto raw = object.find("data"); raw && object.size() == 1) {
            Result<> done = write_string(*raw, field, own);
            const RecordInfo* const held = layout.overlay(bytes.data());
            if (done && held != nullptr && !show_keys_) {
                done = refuse_keys(own, [held](MutableByteSpan copy) { hide_keys(*held, copy); });
            }
            return done ? done : inside("data", done.error());
        }
        std::vector<const RecordInfo*> candidates{layout.overlay(bytes.data())};
        candidates.insert(candidates.end(), inner_.begin(), inner_.end());
        // A misfit is slow to refuse, as its error looks for a suggestion.
        for (auto each = candidates.begin(), likely = each; each != candidates.end(); ++each) {
            std::size_t next = 0;
            if (*each != nullptr && find(**each, object.begin().key(), next) != nullptr)
                std::rotate(likely++, each, each + 1);
        }
        std::optional<Error> refusal;
        for (const RecordInfo* const inner : candidates) {
            if (inner == nullptr || inner->size > own.size()) continue;
            const Result<u64> done = write(object, *inner, own.first(inner->size));
            const bool chosen = layout.overlay(bytes.data()) == inner;
            if (chosen && done) return success();
            if (chosen && !refusal) refusal = done.error();
            std::ranges::fill(own, std::byte{});
        }
        return refusal.value_or(Error::malformed("the record's other fields choose no layout with "
                                                 "these keys; \"data\" takes any bytes"));
    }

    bool show_keys_;
    std::vector<const RecordInfo*> inner_ = inner_layouts();
};

}  // namespace ibwire::detail
