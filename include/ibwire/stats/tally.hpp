// Counting by key, in bounded memory.
#pragma once

#include <ibwire/core/aging_map.hpp>

#include <algorithm>

namespace ibwire {

/// How often something happened, and the earliest frame that shows it.
struct Occurrences {
    u64 count = 0;
    u64 frame = 0;

    void add(u64 at_frame, u64 times = 1) {
        if (times != 0 && (count == 0 || at_frame < frame)) frame = at_frame;
        count += times;
    }
};

/// More often, or as often and earlier.
inline bool is_worse(Occurrences a, Occurrences b) {
    return a.count != b.count ? a.count > b.count : a.frame < b.frame;
}

/// Past `most_keys`, the key that was counted longest ago is forgotten; a busy one never is.
template <class Key>
class Tally {
public:
    static constexpr std::size_t most_keys = 65'535;

    /// A key, and how often it was counted.
    struct Row : Occurrences {
        Key key;
    };

    void add(const Key& key, u64 frame) {
        auto* const newest = counts_.newest_if(key);
        (newest != nullptr ? newest->value : renew(key)).add(frame);
    }

    std::size_t size() const { return counts_.size(); }

    /// At most `count` rows, the most frequent first.
    std::vector<Row> top(std::size_t count) const {
        std::vector<Row> rows;
        counts_.for_each([&](const Key& key, Occurrences seen) { rows.push_back({seen, key}); });
        const auto end = rows.begin() + static_cast<std::ptrdiff_t>(std::min(count, rows.size()));
        std::partial_sort(rows.begin(), end, rows.end(), is_worse);
        rows.erase(end, rows.end());
        return rows;
    }

private:
    Occurrences& renew(const Key& key) {
        if (auto* known = counts_.find(key)) return counts_.make_newest(*known), known->value;
        if (counts_.size() == most_keys) counts_.erase(*counts_.oldest());
        return counts_.insert(key).value;
    }

    detail::AgingMap<Key, Occurrences> counts_;
};

}  // namespace ibwire
