// From a GUID to a place in a list.
#pragma once

#include <ibwire/fabric/node.hpp>

#include <utility>
#include <vector>

namespace ibwire::detail {

/// Open addressing: on a large fabric a look-up is one cache miss, and `unordered_map`'s three.
class GuidIndex {
public:
    Index find(Guid guid) const { return slots_[slot_of(guid)].index; }

    /// False if `guid` is there already.
    bool insert(Guid guid, Index index) {
        if (find(guid) != nowhere) return false;
        if (++size_ * 2 > slots_.size()) {
            for (const Slot& old : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
                if (old.index != nowhere) slots_[slot_of(old.guid)] = old;
            }
        }
        slots_[slot_of(guid)] = {guid, index};
        return true;
    }

private:
    struct Slot {
        Guid guid;
        Index index = nowhere;
    };

    /// The slot that holds `guid`, or the empty one where it belongs.
    std::size_t slot_of(Guid guid) const {
        const std::size_t last = slots_.size() - 1;
        std::size_t slot = (guid.value() ^ guid.value() >> 32) * 0x9E37'79B9'7F4A'7C15 >> 40 & last;
        while (slots_[slot].index != nowhere && slots_[slot].guid != guid) slot = (slot + 1) & last;
        return slot;
    }

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::size_t size_ = 0;
};

}  // namespace ibwire::detail
