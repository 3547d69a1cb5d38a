// What each field of a layout printed lately. The ports of a fabric agree in most fields, so most
// of a record's text can be copied, and need not be worked out again.
#pragma once

#include <ibwire/core/aging_map.hpp>
#include <ibwire/fields/record_view.hpp>
#include <ibwire/print/output.hpp>

namespace ibwire::detail {

/// The text of one field, name and all, with the bits that gave it.
class Phrase {
public:
    static constexpr std::size_t least_record_size = sizeof(u64);

    Phrase(const RecordInfo& layout, const FieldInfo& field) : field_{&field} {
        if (!field.is_number() || field.is_array() || field.is_derived()) return;
        if (field.role == Role::trap) return;  // Other fields decide whether its name is printed.
        at_ = std::min<std::size_t>(field.offset / 8, layout.size - sizeof(u64));
        std::array<std::byte, sizeof(u64)> ones{};
        write_bits(std::span{ones}, field.offset - 8 * at_, field.width, all_ones(field.width));
        own_bits_ = word_at(ones.data());
    }

    /// Appends the text again, or else has `spell(field)` append it.
    void print(Output& out, const RecordView& record, auto spell) {
        const u64 word = word_at(record.bytes().data() + at_);
        if ((word & mask_) == bits_) out << text_;
        else if (own_bits_ != 0) print_stored(out, word & own_bits_, spell);
        else if (field_->is_derived()) print_derived(out, record.number(*field_), spell);
        else spell(*field_);
    }

private:
    static u64 word_at(const std::byte* bytes) {
        u64 word = 0;
        std::memcpy(&word, bytes, sizeof word);
        return word;
    }

    void print_stored(Output& out, u64 bits, auto spell) {
        if (learn(out, bits, spell)) mask_ = own_bits_, bits_ = bits;
    }

    void print_derived(Output& out, u64 number, auto spell) {
        if (derived_ == number) out << text_;
        else if (learn(out, number, spell)) derived_ = number;
    }

    /// Only a value that comes twice is kept, so that a counter costs next to nothing.
    bool learn(Output& out, u64 value, auto spell) {
        const u64 start = out.count();
        spell(*field_);
        return std::exchange(latest_, value) == value && out.copy_since(start, text_);
    }

    std::size_t at_ = 0;       // Of a word that holds the field.
    u64 mask_ = 0, bits_ = 1;  // No record matches these.
    ShortText text_;
    u64 own_bits_ = 0;  // None unless one stored number decides the text.
    u64 latest_ = 0;
    std::optional<u64> derived_;
    const FieldInfo* field_;
};

/// The text of an array's latest record. Most tables end in a long run of equal ones.
class Refrain {
public:
    /// Appends the text again if `entry` has the same bytes, or else has `spell()` append it.
    void print(Output& out, ByteSpan entry, auto spell) {
        if (is_repeated(entry)) return void(out << text_);
        const u64 start = out.count();
        spell();
        entry_ = out.copy_since(start, text_) ? entry : ByteSpan{};
    }

private:
    /// Entries are a few bytes, for which calling `memcmp` would take longer.
    bool is_repeated(ByteSpan entry) const {
        if (entry.size() != entry_.size()) return false;
        std::byte differences{};
        for (std::size_t i = 0; i < entry.size(); ++i) differences |= entry[i] ^ entry_[i];
        return differences == std::byte{};
    }

    ByteSpan entry_;
    ShortText text_;
};

/// The phrases of one printer, whose options stay the same. The layouts must outlive it.
class Phrasebook {
public:
    /// `place` tells apart the ways in which one layout is printed. `fill(phrases)` makes new ones.
    std::span<Phrase> find(const RecordInfo& layout, u64 place, auto fill) {
        const Key key{&layout, place};
        if (auto* known = pages_.find(key)) [[likely]]
            return known->value;
        return add(key, fill);
    }

    /// Appends a text that `layout` and `place` alone decide: as before, or else by `spell()`.
    void heading(Output& out, const RecordInfo& layout, u64 place, auto spell) {
        const Key key{&layout, place};
        Heading& known = headings_[key.hash() % headings_.size()];
        if (known.key == key) [[likely]]
            return void(out << known.text);
        const u64 start = out.count();
        spell();
        if (out.copy_since(start, known.text)) known.key = key;
    }

private:
    struct Key {
        const RecordInfo* layout = nullptr;
        u64 place = 0;

        u64 hash() const {
            return (reinterpret_cast<std::uintptr_t>(layout) + place) * 0x9E37'79B9'7F4A'7C15 >> 32;
        }
        bool operator==(const Key&) const = default;
    };

    struct Heading {
        Key key;
        ShortText text;
    };

    [[gnu::noinline]] std::span<Phrase> add(Key key, auto fill) {
        std::vector<Phrase>& phrases = pages_.insert(key).value;
        fill(phrases);
        return phrases;
    }

    AgingMap<Key, std::vector<Phrase>> pages_;
    std::array<Heading, 128> headings_{};
};

}  // namespace ibwire::detail
