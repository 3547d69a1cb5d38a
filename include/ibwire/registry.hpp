// Finds the layout of a MAD's attribute at run time. Opt-in: it compiles every record's table.
#pragma once

#include <ibwire/ibwire.hpp>

namespace ibwire {

class Registry {
public:
    struct Entry {
        Attribute attribute;
        const RecordInfo* record = nullptr;
    };

    static constexpr std::size_t capacity = 384;

    /// A copy that also knows `Records`. Each replaces any entry for the same attribute.
    template <AttributeRecord... Records>
    constexpr Registry with(RecordList<Records...> /*list*/ = {}) const {
        Registry copy = *this;
        (copy.add({Records::attribute, &info<Records>}), ...);
        return copy;
    }

    constexpr std::span<const Entry> entries() const { return {entries_.data(), size_}; }

    /// The class's own attribute with this id, or else the one that all classes share, or null.
    constexpr const Entry* find(MgmtClass mgmt_class, u16 id,
                                Dialect dialect = Dialect::infiniband) const {
        if (is_smp(mgmt_class)) mgmt_class = MgmtClass::subn;
        u16 place = slots_[slot_of({mgmt_class, id, dialect})];
        if (place == 0) place = slots_[slot_of({MgmtClass::any, id, dialect})];
        return place == 0 ? nullptr : &entries_[place - 1U];
    }

    /// The attribute that `mad` names, or null if it or its class version is unknown.
    constexpr const Entry* find(Mad mad) const {
        const Entry* entry = find(mad.mgmt_class(), mad.attribute_id(), mad.dialect());
        return entry != nullptr && mad.carries(entry->attribute) ? entry : nullptr;
    }

    /// The layout of the payload of `mad`, given the attribute that it names. They differ only in
    /// a trace request, which holds the InfiniBand PathRecord to follow.
    constexpr const Entry* payload_of(Mad mad, const Entry* named) const {
        const bool trace = mad.method() == Method::get_trace_table && mad.sa() &&
                           mad.attribute_id() == TraceRecord::attribute.id;
        return trace ? find(MgmtClass::subn_adm, PathRecord::attribute.id) : named;
    }

    /// For a MAD whose attribute is unknown: whether another version of it may hold a key.
    constexpr bool may_hide_key(Mad mad) const {
        const Entry* same_dialect = find(mad.mgmt_class(), mad.attribute_id(), mad.dialect());
        const Entry* relative =
            same_dialect != nullptr ? same_dialect : find(mad.mgmt_class(), mad.attribute_id());
        return relative != nullptr && may_hold_key(*relative->record);
    }

private:
    static constexpr unsigned slot_bits = 10;

    static constexpr u32 key_of(Attribute attribute) {
        return u32{static_cast<u8>(attribute.dialect)} << 24 |
               u32{static_cast<u8>(attribute.mgmt_class)} << 16 | attribute.id;
    }

    /// The slot that holds `attribute`, or the empty one where it belongs.
    constexpr std::size_t slot_of(Attribute attribute) const {
        const u32 key = key_of(attribute);
        std::size_t slot = key * 0x9E37'79B1U >> (32 - slot_bits);
        while (slots_[slot] != 0 && key_of(entries_[slots_[slot] - 1U].attribute) != key) {
            slot = (slot + 1) % slots_.size();
        }
        return slot;
    }

    constexpr void add(Entry entry) {
        u16& place = slots_[slot_of(entry.attribute)];
        if (place == 0 && size_ == capacity) std::abort();
        if (place == 0) place = static_cast<u16>(++size_);
        entries_[place - 1U] = entry;
    }

    std::array<Entry, capacity> entries_{};
    std::array<u16, 1U << slot_bits> slots_{};  // One more than an index into entries_.
    std::size_t size_ = 0;
};

/// Every attribute that ibwire declares. Add your own with `registry.with<MyRecord>()`.
inline constexpr Registry registry = Registry{}.with(IbRecords{}).with(opa::AllRecords{});

}  // namespace ibwire
