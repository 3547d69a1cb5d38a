// A hash map that knows its oldest entry, for state that must stay bounded.
#pragma once

#include <ibwire/core/bits.hpp>

#include <utility>
#include <vector>

namespace ibwire::detail {

/// Mixes words into a hash whose low bits depend on all of them.
constexpr u64 hash_words(std::convertible_to<u64> auto... words) {
    u64 hash = 0;
    u64 factor = 0x9E37'79B9'7F4A'7C15;
    ((factor += 0x632B'E59B'D9B4'E01A, hash += (u64{words} ^ u64{words} >> 32) * factor), ...);
    hash = (hash ^ hash >> 32) * 0xD6E8'FEB8'6659'FD93;
    return hash ^ hash >> 32;
}

/// `Key` has `hash()` and `==`. A freed entry is the next to be reused, so a map whose entries are
/// short-lived stays in cache and does not allocate. `insert` invalidates pointers to entries.
template <class Key, class Mapped>
class AgingMap {
    static constexpr u32 ring = 0;  // Entry 0 joins the newest to the oldest, and ends each chain.

public:
    class Entry {
    public:
        Key key{};
        Mapped value{};

    private:
        friend AgingMap;
        u32 hash_ = 0, chain_ = ring, older_ = ring, newer_ = ring;
    };

    std::size_t size() const { return size_; }

    Entry* oldest() { return size_ == 0 ? nullptr : &entries_[entries_[ring].newer_]; }

    /// The newest entry, if it has `key`. Where keys come in runs, that spares the hashing.
    Entry* newest_if(const Key& key) {
        Entry& newest = entries_[entries_[ring].older_];
        return size_ != 0 && newest.key == key ? &newest : nullptr;
    }

    Entry* find(const Key& key) {
        const auto hash = static_cast<u32>(key.hash());
        for (u32 at = bucket(hash); at != ring; at = entries_[at].chain_) {
            if (entries_[at].hash_ == hash && entries_[at].key == key) return &entries_[at];
        }
        return nullptr;
    }

    /// Adds `key`, which is not in the map, as the newest entry.
    Entry& insert(const Key& key, Mapped value = {}) {
        if (free_ == ring) grow();
        Entry& entry = entries_[std::exchange(free_, entries_[free_].chain_)];
        entry.key = key;
        entry.value = std::move(value);
        entry.hash_ = static_cast<u32>(key.hash());
        entry.chain_ = std::exchange(bucket(entry.hash_), index_of(entry));
        link_as_newest(entry);
        ++size_;
        return entry;
    }

    void make_newest(Entry& entry) {
        if (entry.newer_ == ring) return;
        unlink(entry);
        link_as_newest(entry);
    }

    void erase(Entry& entry) {
        u32* link = &bucket(entry.hash_);
        while (*link != index_of(entry)) link = &entries_[*link].chain_;
        *link = std::exchange(entry.chain_, std::exchange(free_, index_of(entry)));
        unlink(entry);
        if constexpr (!std::is_trivially_destructible_v<Mapped>) entry.value = Mapped{};
        --size_;
    }

    /// Calls `visit(key, value)`, oldest first.
    void for_each(auto&& visit) const {
        for (u32 at = entries_[ring].newer_; at != ring; at = entries_[at].newer_) {
            visit(entries_[at].key, entries_[at].value);
        }
    }

    /// The one entry among the newest `most` whose key `matches`. Null if there are none or
    /// several.
    Entry* find_only(std::size_t most, auto&& matches) {
        Entry* found = nullptr;
        for (u32 at = entries_[ring].older_; at != ring && most-- > 0; at = entries_[at].older_) {
            if (matches(entries_[at].key) && std::exchange(found, &entries_[at]) != nullptr)
                return nullptr;
        }
        return found;
    }

private:
    u32 index_of(const Entry& entry) const { return static_cast<u32>(&entry - entries_.data()); }
    u32& bucket(u32 hash) { return buckets_[hash & bucket_mask_]; }

    void link_as_newest(Entry& entry) {
        entry.newer_ = ring;
        entry.older_ = std::exchange(entries_[ring].older_, index_of(entry));
        entries_[entry.older_].newer_ = index_of(entry);
    }

    void unlink(const Entry& entry) {
        entries_[entry.older_].newer_ = entry.newer_;
        entries_[entry.newer_].older_ = entry.older_;
    }

    // Every entry is in use when this is called.
    [[gnu::noinline]] void grow() {
        if (entries_.size() * 2 > buckets_.size()) {
            buckets_.assign(buckets_.size() * 2, ring);
            bucket_mask_ = buckets_.size() - 1;
            for (u32 at = 1; at < entries_.size(); ++at) {
                entries_[at].chain_ = std::exchange(bucket(entries_[at].hash_), at);
            }
        }
        // Pages that are not yet used cost nothing, and each move leaves a hole in the heap.
        if (entries_.size() == entries_.capacity()) entries_.reserve(4 * entries_.size());
        free_ = index_of(entries_.emplace_back());
    }

    std::vector<Entry> entries_ = std::vector<Entry>(1);
    std::vector<u32> buckets_ = std::vector<u32>(1024, ring);
    std::size_t bucket_mask_ = buckets_.size() - 1;
    u32 free_ = ring;
    std::size_t size_ = 0;
};

}  // namespace ibwire::detail
