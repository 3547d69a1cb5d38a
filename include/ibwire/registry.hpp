// Finds the layout of a MAD's attribute at run time. Opt-in: it compiles every record's table.
#pragma once

#include <ibwire/ibwire.hpp>

#include <bit>
#include <vector>

namespace ibwire {
namespace detail {

/// One list of attributes, with a hash table over their dialect, class and id.
struct AttributeIndex {
    std::span<const AttributeInfo> entries;
    std::span<const u16> slots;  // One more than an index into `entries`; a power of two of them.

    static constexpr std::size_t first_slot(Attribute key, std::size_t count) {
        const u32 word = u32{static_cast<u8>(key.dialect)} << 24 |
                         u32{static_cast<u8>(key.mgmt_class)} << 16 | key.id;
        return (word * 0x9E37'79B1U >> 16) & (count - 1);
    }

    /// The last entry with the dialect, class and id of `key` that `suits`.
    constexpr const AttributeInfo* find(Attribute key, auto suits) const {
        for (std::size_t slot = first_slot(key, slots.size()); slots[slot] != 0;
             slot = (slot + 1) & (slots.size() - 1)) {
            const AttributeInfo& entry = entries[slots[slot] - 1U];
            if (entry.attribute.id == key.id && entry.attribute.mgmt_class == key.mgmt_class &&
                entry.attribute.dialect == key.dialect && suits(entry.attribute)) {
                return &entry;
            }
        }
        return nullptr;
    }
};

template <std::size_t Count>
constexpr auto hash_slots(const std::array<AttributeInfo, Count>& entries) {
    std::array<u16, std::bit_ceil(4 * Count + 1)> slots{};
    for (u16 place = Count; place > 0; --place) {
        std::size_t slot = AttributeIndex::first_slot(entries[place - 1U].attribute, slots.size());
        while (slots[slot] != 0) slot = (slot + 1) % slots.size();
        slots[slot] = place;
    }
    return slots;
}

template <AttributeRecord... Records>
struct Indexed {
    static constexpr std::array<AttributeInfo, sizeof...(Records)> entries{
        attribute_info<Records>...};
    static constexpr auto slots = hash_slots(entries);
    static constexpr AttributeIndex index{entries, slots};
};

extern const AttributeIndex built_in_attributes;

}  // namespace detail

/// A set of attributes to look up. It is a small value, and what it finds lasts for ever.
class Registry {
public:
    /// An attribute with its layout.
    using Entry = AttributeInfo;

    /// How often `with` can be applied. Each call takes any number of records.
    static constexpr std::size_t most_lists = 32;

    /// Knows no attribute.
    constexpr Registry() = default;

    /// Knows every attribute that ibwire declares: this is `registry`.
    static constexpr Registry built_in() { return Registry{}.with(detail::built_in_attributes); }

    /// A copy that also knows `Records`. Each replaces any entry for the same attribute.
    template <AttributeRecord... Records>
    constexpr Registry with(RecordList<Records...> /*list*/ = {}) const {
        return with(detail::Indexed<Records...>::index);
    }

    /// Every attribute, in the order of their lists.
    std::vector<Entry> entries() const;

    /// The class's own attribute with this id, or else the one that all classes share, or null.
    /// It may be of any version and OUI.
    constexpr const Entry* find(MgmtClass mgmt_class, u16 id,
                                Dialect dialect = Dialect::infiniband) const {
        const auto any = [](Attribute /*each*/) { return true; };
        if (is_smp(mgmt_class)) mgmt_class = MgmtClass::subn;
        const Entry* const own = find({mgmt_class, id, dialect}, any);
        return own != nullptr ? own : find({MgmtClass::any, id, dialect}, any);
    }

    /// The attribute that `mad` carries, or null if its id, class version or OUI is unknown.
    constexpr const Entry* find(Mad mad) const {
        const MgmtClass own = is_smp(mad.mgmt_class()) ? MgmtClass::subn : mad.mgmt_class();
        const Entry* const found = find({own, mad.attribute_id(), mad.dialect()},
                                        [mad](Attribute each) { return mad.carries(each); });
        if (found != nullptr) return found;
        // A class's own form of a shared attribute hides that, in every version.
        const Entry* const shared = find(own, mad.attribute_id(), mad.dialect());
        return shared != nullptr && shared->attribute.mgmt_class == MgmtClass::any ? shared
                                                                                   : nullptr;
    }

    /// The layout of the payload of `mad`, given the attribute that it names. They differ in a
    /// request for a record that another asks for.
    static constexpr const Entry* payload_of(Mad mad, const Entry* named) {
        const bool asks = named != nullptr && named->asked_by != nullptr;
        return asks && named->takes(mad.method()) ? named->asked_by : named;
    }

private:
    constexpr Registry with(const detail::AttributeIndex& list) const {
        if (count_ == most_lists) detail::caller_bug("too many lists in one registry");
        Registry copy = *this;
        copy.lists_[copy.count_++] = &list;
        return copy;
    }

    constexpr const Entry* find(Attribute key, auto suits) const {
        for (std::size_t list = count_; list > 0; --list) {
            if (const Entry* const found = lists_[list - 1]->find(key, suits)) return found;
        }
        return nullptr;
    }

    std::size_t count_ = 0;
    std::array<const detail::AttributeIndex*, most_lists> lists_{};
};

/// Every attribute that ibwire declares. Add your own with `registry.with<MyRecord>()`.
inline constexpr Registry registry = Registry::built_in();

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/detail/registry.ipp>
#endif
