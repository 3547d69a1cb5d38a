// Finds the layout of a MAD's attribute at run time. Opt-in: it compiles every record's table.
#pragma once

#include <ibwire/ibwire.hpp>

#include <bit>
#include <vector>

namespace ibwire {
namespace detail {

/// One list of attributes, with a hash table over their dialect, class and id.
struct AttributeIndex {
    struct Slot {
        u32 key = 0;
        u32 place = 0;  // One more than an index into `entries`.
    };

    std::span<const AttributeInfo> entries;
    std::span<const Slot> slots;  // A power of two of them.

    static constexpr u32 key_of(MgmtClass mgmt_class, u16 id, Dialect dialect) {
        return u32{static_cast<u8>(dialect)} << 24 | u32{static_cast<u8>(mgmt_class)} << 16 | id;
    }
    static constexpr u32 key_of(Attribute own) {
        return key_of(own.mgmt_class, own.id, own.dialect);
    }

    static constexpr std::size_t first_slot(u32 key, std::size_t count) {
        return (key * 0x9E37'79B1U >> 16) & (count - 1);
    }

    /// The last entry with `key` that `suits`.
    constexpr const AttributeInfo* find(u32 key, auto suits) const {
        for (std::size_t at = first_slot(key, slots.size()); slots[at].place != 0;
             at = (at + 1) & (slots.size() - 1)) {
            const AttributeInfo& entry = entries[slots[at].place - 1];
            if (slots[at].key == key && suits(entry.attribute)) return &entry;
        }
        return nullptr;
    }
};

template <std::size_t Count>
constexpr auto hash_slots(const std::array<AttributeInfo, Count>& entries) {
    std::array<AttributeIndex::Slot, std::bit_ceil(4 * Count + 1)> slots{};
    for (u32 place = Count; place > 0; --place) {
        const u32 key = AttributeIndex::key_of(entries[place - 1].attribute);
        std::size_t at = AttributeIndex::first_slot(key, slots.size());
        while (slots[at].place != 0) at = (at + 1) % slots.size();
        slots[at] = {key, place};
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

    /// Every layout that `payload_of` may give: the `entries`, and then, once each, the requests
    /// and variants that have a layout of their own.
    std::vector<Entry> payloads() const;

    /// The class's own attribute with this id, or else the one that all classes share, or null.
    /// It may be of any version and OUI.
    constexpr const Entry* find(MgmtClass mgmt_class, u16 id,
                                Dialect dialect = Dialect::infiniband) const {
        const auto any = [](Attribute /*each*/) { return true; };
        if (is_smp(mgmt_class)) mgmt_class = MgmtClass::subn;
        const Entry* const own = find(Index::key_of(mgmt_class, id, dialect), any);
        return own != nullptr ? own : find(Index::key_of(MgmtClass::any, id, dialect), any);
    }

    /// The attribute that `mad` carries, or null if its id, class version or OUI is unknown.
    constexpr const Entry* find(Mad mad) const {
        const MgmtClass own = is_smp(mad.mgmt_class()) ? MgmtClass::subn : mad.mgmt_class();
        const Entry* const found = find(Index::key_of(own, mad.attribute_id(), mad.dialect()),
                                        [mad](const Attribute& each) { return mad.carries(each); });
        if (found != nullptr) return found;
        // A class's own form of a shared attribute hides that, in every version.
        const Entry* const shared = find(own, mad.attribute_id(), mad.dialect());
        return shared != nullptr && shared->attribute.mgmt_class == MgmtClass::any ? shared
                                                                                   : nullptr;
    }

    /// The layout of the payload of `mad`, given the attribute that it names. They differ in a
    /// request for a record that another asks for, and for a block with a layout of its own.
    static constexpr const Entry* payload_of(Mad mad, const Entry* named) {
        if (named == nullptr) return nullptr;
        const Entry* const asking = named->asked_by;
        const bool asks = asking != nullptr && named->takes(mad.method()) &&
                          (asking->attribute != named->attribute || asking->takes(mad.method()));
        return asks ? asking : &named->as_of(mad.modifier());
    }

private:
    using Index = detail::AttributeIndex;

    constexpr Registry with(const Index& list) const {
        if (count_ == most_lists) detail::caller_bug("too many lists in one registry");
        Registry copy = *this;
        copy.lists_[copy.count_++] = &list;
        return copy;
    }

    constexpr const Entry* find(u32 key, auto suits) const {
        for (std::size_t list = count_; list > 0; --list) {
            if (const Entry* const found = lists_[list - 1]->find(key, suits)) return found;
        }
        return nullptr;
    }

    std::size_t count_ = 0;
    std::array<const Index*, most_lists> lists_{};
};

/// Every attribute that ibwire declares. Add your own with `registry.with<MyRecord>()`.
inline constexpr Registry registry = Registry::built_in();

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/detail/registry.ipp>
#endif
