// Where the watches keep what they find, and what they remember.
#pragma once

#include <ibwire/stats/findings.hpp>

namespace ibwire::detail {

/// A GUID, or the hash of some other name.
struct Id {
    u64 value = 0;

    static Id of(const Party& party) { return {party.hash()}; }
    static Id of(AnyLid lid) { return of(Party::service({lid})); }

    u64 hash() const { return value * 0x9E37'79B9'7F4A'7C15 >> 32; }
    bool operator==(const Id&) const = default;
};

/// Something for each id, up to `max_watched` of them. Each sweep comes by them all again, on any
/// core, so a look-up writes nothing: an entry only gets a second chance when it is due to go.
template <class T>
class Memory {
public:
    /// Pointers last until the next `operator[]`.
    T* find(Id id) {
        auto* const entry = map_.find(id);
        return entry != nullptr ? &entry->value.value : nullptr;
    }

    T& operator[](Id id) {
        auto* const known = map_.find(id);
        if (known == nullptr) return add(id);
        if (!known->value.is_fresh) known->value.is_fresh = true;
        return known->value.value;
    }

    std::optional<T> take(Id id) {
        auto* const entry = map_.find(id);
        if (entry == nullptr) return std::nullopt;
        std::optional<T> taken = std::move(entry->value.value);
        map_.erase(*entry);
        return taken;
    }

private:
    struct Kept {
        T value{};
        bool is_fresh = false;
    };

    [[gnu::noinline]] T& add(Id id) {
        while (map_.size() == max_watched) {
            auto& oldest = *map_.oldest();
            if (std::exchange(oldest.value.is_fresh, false)) map_.make_newest(oldest);
            else map_.erase(oldest);
        }
        return map_.insert(id).value.value;
    }

    AgingMap<Id, Kept> map_;
};

/// The message that the watches are looking at.
struct Sighting {
    const Message& message;
    Mad mad;
    bool selected;
};

/// The findings of one kind. Each has `Notes`, from which its words are made at the end.
template <class Notes>
class Ledger {
public:
    struct Line : Notes {
        Occurrences seen;
        Site site;
    };

    /// `room` is shared by all ledgers: how many more lines fit, less those that did not.
    Ledger(FindingKind kind, std::ptrdiff_t& room) : kind_{kind}, room_{room} {}

    bool empty() const { return lines_.size() == 0; }

    Line* find(Id id) {
        auto* const entry = empty() ? nullptr : lines_.find(id);
        return entry != nullptr ? &entry->value : nullptr;
    }

    /// Counts a sighting. Null if it is not selected, or if there is no room.
    Line* add(Id id, const Sighting& now, const Site& site) {
        if (!now.selected) return nullptr;
        Line* line = find(id);
        if (line == nullptr && room_-- > 0) (line = &lines_.insert(id).value)->site = site;
        if (line != nullptr) line->seen.add(now.message.frame);
        return line;
    }

    /// `describe(const Line&, Site&)` gives the words, or none to leave the line out.
    void report(std::vector<Finding>& all, auto&& describe) const {
        lines_.for_each([&](Id, const Line& line) {
            Finding finding{line.seen, kind_, line.site, {}};
            finding.what = describe(line, finding.site);
            if (!finding.what.empty()) all.push_back(std::move(finding));
        });
    }

private:
    FindingKind kind_;
    std::ptrdiff_t& room_;
    AgingMap<Id, Line> lines_;
};

/// "once" or "3 times".
inline std::string times(u64 count) { return count == 1 ? "once" : join(count, " times"); }

}  // namespace ibwire::detail
