// Valid and borderline values for the fields of any record.
#pragma once

#include <ibwire/core/gid.hpp>
#include <ibwire/core/record_info.hpp>
#include <ibwire/fuzz/random.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace ibwire::fuzz {

/// A named code or set of named flags; else a number, most often a small one, as real ones are.
inline u64 valid_number(const FieldInfo& field, Random& random) {
    const u64 most = all_ones(field.value_width());
    if (field.kind == Kind::enumeration || (field.kind == Kind::hex && !field.names.empty())) {
        const u64 code = random.pick(field.names).code;
        return code <= most ? code : field.names.front().code & most;
    }
    if (field.kind == Kind::flags) {
        u64 named = 0;
        for (const Name& flag : field.names) named |= flag.code;
        return random() & named & most;
    }
    return random() & random.one_of<u64>({0x7, 0x1FF, most}) & most;
}

/// A number at an edge of the field's range, or just beside its `current` one.
inline u64 borderline_number(const FieldInfo& field, u64 current, Random& random) {
    const u64 most = all_ones(field.value_width());
    const u64 power = u64{1} << random.below(field.value_width());
    return most &
           random.one_of<u64>({0, 1, most, most - 1, most / 2, most / 2 + 1, power, power - 1,
                               current + 1, current - 1, current ^ power, random()});
}

inline void fill_randomly(MutableByteSpan bytes, Random& random) {
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
}

inline void fill(const RecordInfo& record, MutableByteSpan bytes, Random& random);

namespace detail {

inline void write_number(const FieldInfo& field, MutableByteSpan bytes, u64 number,
                         std::size_t entry = 0) {
    if (!field.write(bytes, number & all_ones(field.value_width()), entry)) std::abort();
}

inline void fill_entry(const FieldInfo& field, MutableByteSpan bytes, std::size_t entry,
                       Random& random) {
    if (field.is_number()) return write_number(field, bytes, valid_number(field, random), entry);
    const MutableByteSpan own = field.slice(bytes, entry);
    if (field.kind == Kind::record) return fill(*field.record, own, random);
    fill_randomly(own, random);
    if (field.kind == Kind::gid) {
        constexpr u64 multicast_prefix = 0xFF12'401B'FFFF'0000;
        Gid{random.one_of({Gid::link_local_prefix, multicast_prefix}),
            Guid{random() >> random.below(64)}}
            .store(own.data());
    } else if (field.kind == Kind::text) {
        const std::size_t size = random.below(own.size());
        for (std::size_t i = 0; i < own.size(); ++i) {
            own[i] = static_cast<std::byte>(i < size ? 'a' + static_cast<u8>(own[i]) % 26 : 0);
        }
    }
}

/// How many entries `field` has room for in `bytes`, in use or not.
inline std::size_t room_of(const RecordInfo& record, const FieldInfo& field, ByteSpan bytes) {
    if (field.is_trailing() && record.tail != nullptr) return record.entries(field, bytes);
    if (field.is_trailing()) return (bytes.size() - record.size) * 8 / field.entry_width;
    return field.is_array() ? field.width / field.entry_width : field.width != 0 ? 1 : 0;
}

inline void fill_field(const RecordInfo& record, const FieldInfo& field, MutableByteSpan bytes,
                       Random& random) {
    const std::size_t room = field.is_filler() ? 0 : room_of(record, field, bytes);
    const FieldInfo shaped = record.shaped(field, bytes);
    for (std::size_t entry = 0; entry < room; ++entry) fill_entry(shaped, bytes, entry, random);
}

/// All but a tail that the other fields shape.
inline void fill_once(const RecordInfo& record, MutableByteSpan bytes, Random& random) {
    for (const FieldInfo& field : record.fields) {
        if (record.tail == nullptr || !field.is_trailing())
            fill_field(record, field, bytes, random);
    }
}

/// The bytes of a record that decide its `whole_size`. A layout does not name them, but changing
/// one shows.
inline std::vector<std::byte*> sizing_bytes(const RecordInfo& record, MutableByteSpan bytes) {
    const std::size_t size = record.whole_size(bytes.data(), 0);
    std::vector<std::byte*> found;
    for (std::byte& byte : bytes.first(record.size)) {
        const std::byte was = std::exchange(byte, byte == std::byte{} ? std::byte{1} : std::byte{});
        if (record.whole_size(bytes.data(), 0) != size) found.push_back(&byte);
        byte = was;
    }
    return found;
}

/// Thins the masks and counts of a record with a `whole_size` until `bytes` hold it. Returns
/// whether its tail is then whole.
inline bool make_tail_fit(const RecordInfo& record, MutableByteSpan bytes, Random& random) {
    constexpr int most_rounds = 64;
    for (int round = 0; round < most_rounds; ++round) {
        const std::size_t size = std::max(record.size, record.whole_size(bytes.data(), 0));
        if (size <= bytes.size()) return record.has_whole_tail(bytes.first(size));
        for (std::byte* const byte : sizing_bytes(record, bytes))
            *byte &= static_cast<std::byte>(random());
    }
    return false;
}

/// Whether the record's counts fit its arrays.
inline bool counts_fit(const RecordInfo& record, ByteSpan bytes) {
    if (record.entries_in_use == nullptr) return true;
    const std::size_t used = record.entries_in_use(bytes.data());
    return std::all_of(record.fields.begin(), record.fields.end(), [&](const FieldInfo& field) {
        return !field.is_array() || used <= room_of(record, field, bytes);
    });
}

}  // namespace detail

/// Gives every field a valid value, and leaves reserved bits alone. `bytes` holds the record, and
/// any room for an array that follows it.
inline void fill(const RecordInfo& record, MutableByteSpan bytes, Random& random) {
    // A layout says what its counts and selectors mean only by computing it, so try until they do.
    constexpr int tries_for_overlay = 100;
    constexpr int most_tries = 10'000;
    const RecordInfo* overlay = nullptr;
    for (int tries = 0; tries < most_tries; ++tries) {
        detail::fill_once(record, bytes, random);
        overlay = record.overlay(bytes.data());
        const bool selects =
            record.overlay == no_overlay || overlay != nullptr || tries >= tries_for_overlay;
        if (selects && detail::counts_fit(record, bytes) &&
            (record.whole_size == nullptr || detail::make_tail_fit(record, bytes, random)))
            break;
    }
    if (record.tail != nullptr) detail::fill_field(record, record.fields.back(), bytes, random);
    for (const FieldInfo& field : record.fields) {
        if (field.kind != Kind::overlay || overlay == nullptr) continue;
        std::ranges::fill(field.slice(bytes), std::byte{});
        fill(*overlay, field.slice(bytes), random);
    }
}

/// Gives a borderline value to a field that counts the entries of an array. Returns false if the
/// record has none.
inline bool mutate_count(const RecordInfo& record, MutableByteSpan bytes, Random& random) {
    if (record.tail != nullptr) {
        const std::vector<std::byte*> sizing = detail::sizing_bytes(record, bytes);
        if (!sizing.empty()) *random.pick(sizing) ^= std::byte{1} << random.below(8);
        return !sizing.empty();
    }
    if (record.entries_in_use == nullptr) return false;
    const std::size_t used = record.entries_in_use(bytes.data());
    std::vector<FieldInfo> counts;
    for (const FieldInfo& field : record.fields) {
        if (!field.is_number() || field.is_array() || field.is_derived()) continue;
        // A layout does not name its counts, but changing one shows.
        const u64 number = field.read(bytes);
        detail::write_number(field, bytes, number ^ 1);
        if (record.entries_in_use(bytes.data()) != used) counts.push_back(field);
        detail::write_number(field, bytes, number);
    }
    if (counts.empty()) return false;
    const FieldInfo count = random.pick(counts);
    detail::write_number(count, bytes, borderline_number(count, count.read(bytes), random));
    return true;
}

/// Changes one field, however deeply it is nested, to a valid or a borderline value.
inline void mutate_field(const RecordInfo& record, MutableByteSpan bytes, Random& random) {
    if (record.fields.empty()) return;
    const FieldInfo* field = &random.pick(record.fields);
    // Reserved bits matter to a parser less often than fields do.
    if (field->is_filler() || field->is_derived()) field = &random.pick(record.fields);
    const std::size_t room = detail::room_of(record, *field, bytes);
    if (room == 0 || field->kind == Kind::elsewhere) return;
    const std::size_t entry = random.below(room);
    const FieldInfo shaped = record.shaped(*field, bytes);
    field = &shaped;

    if (field->kind == Kind::reserved) {
        write_bits(bytes, field->offset + random.below(field->width), 1, random());
    } else if (field->is_number()) {
        const u64 number = random.one_in(3)
                               ? valid_number(*field, random)
                               : borderline_number(*field, field->read(bytes, entry), random);
        detail::write_number(*field, bytes, number, entry);
    } else if (const RecordInfo* inner =
                   field->kind == Kind::overlay ? record.overlay(bytes.data()) : field->record) {
        mutate_field(*inner, field->slice(bytes, entry), random);
    } else if (random.one_in(2)) {
        // Text with no end, with none at all, or with what a terminal or a JSON reader trips on.
        std::ranges::fill(field->slice(bytes, entry),
                          std::byte{random.one_of<u8>({0, 0xFF, 'A', '"', '%', 0x1B})});
    } else if (random.one_in(2)) {
        fill_randomly(field->slice(bytes, entry), random);
    } else {
        detail::fill_entry(*field, bytes, entry, random);
    }
}

}  // namespace ibwire::fuzz
