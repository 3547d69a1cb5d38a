// From a name to the fields that have it in many layouts, overlays and arrays included.
#pragma once

#include <ibwire/fields/catalogue.hpp>
#include <ibwire/fields/detail/expression.hpp>
#include <ibwire/fields/walk.hpp>

#include <map>

namespace ibwire::detail {

/// One field on the way from a record to a value.
struct PathHop {
    PlacedField placed;
    FieldInfo field = declared(placed);
    const RecordInfo* holds = nullptr;                ///< The layout in which the next hop lies.
    std::optional<std::size_t> entry = std::nullopt;  ///< Just this one of an array.
    bool is_raw = false;  ///< The bytes of an overlay whose layout is unknown.
};

class FieldPath {
public:
    explicit FieldPath(std::vector<PathHop> hops)
        : hops_{std::move(hops)}, leaf_{hops_.back().field} {
        if (hops_.back().entry) leaf_ = entry_of(leaf_, *hops_.back().entry);
        if (hops_.back().is_raw) leaf_.kind = Kind::bytes;
        for (const PathHop& hop : hops_) leaf_.secret = leaf_.secret || hop.field.secret;
    }

    /// The field at its end, as one of the record that `any` gives.
    const FieldInfo& leaf() const { return leaf_; }

    /// Whether it leads through every entry of an array of records.
    bool forks() const {
        return std::any_of(hops_.begin(), hops_.end() - 1,
                           [](const PathHop& hop) { return hop.field.is_array() && !hop.entry; });
    }

    /// Calls `test(RecordView)` with each record inside `record` that has `leaf()`, until one
    /// passes. `mask` is an SA request's, or null.
    bool any(RecordView record, const u64* mask, auto&& test) const {
        const FieldInfo& outermost = hops_.front().placed.field;
        if (mask != nullptr && (outermost.mask() & *mask) == 0 && !outermost.is_trailing())
            return false;
        return any_from(hops_.data(), record, test);
    }

private:
    bool any_from(const PathHop* hop, RecordView record, auto& test) const {
        const RecordView owner = record.owner_of(hop->placed);
        if (hop->entry && *hop->entry >= owner.entries(hop->field)) return false;
        if (hop->holds == nullptr) return !(hop->is_raw && owner.inner(hop->field)) && test(owner);
        const std::size_t first = hop->entry.value_or(0);
        const bool all = hop->field.is_array() && !hop->entry;
        for (std::size_t i = first, end = all ? owner.entries(hop->field) : i + 1; i < end; ++i) {
            const auto inner = owner.inner(hop->field, i);
            if (inner && &inner->layout() == hop->holds && any_from(hop + 1, *inner, test))
                return true;
        }
        return false;
    }

    std::vector<PathHop> hops_;
    FieldInfo leaf_;
};

/// A list for each of some layouts, which is found in a few instructions.
template <class T>
class ByLayout {
public:
    bool empty() const { return count_ == 0; }

    /// `layout` has no list yet.
    void add(const RecordInfo& layout, std::vector<T> list) {
        if (list.empty()) return;
        if (4 * ++count_ > slots_.size()) {
            for (Slot& old : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
                if (old.layout != nullptr) slots_[slot_of(old.layout)] = std::move(old);
            }
        }
        slots_[slot_of(&layout)] = {&layout, std::move(list)};
    }

    /// Empty for any other layout, and for null.
    std::span<const T> operator[](const RecordInfo* layout) const {
        return slots_[slot_of(layout)].list;
    }

private:
    struct Slot {
        const RecordInfo* layout = nullptr;
        std::vector<T> list;
    };

    std::size_t slot_of(const RecordInfo* layout) const {
        std::size_t at = std::hash<const void*>{}(layout)*u64{0x9E37'79B9'7F4A'7C15} >> 40;
        while (true) {
            const RecordInfo* const there = slots_[at &= slots_.size() - 1].layout;
            if (there == layout || there == nullptr) return at;
            ++at;
        }
    }

    std::vector<Slot> slots_ = std::vector<Slot>(4);
    std::size_t count_ = 0;
};

/// A name is the end of a path in a record's JSON, such as `node_guid`, `node_info.node_guid` or
/// `entries[2].weight`. Where it is a whole path, it means no other in that layout.
class PathFinder {
public:
    std::vector<FieldPath> find(const RecordInfo& layout, std::string_view name) {
        if (name != name_) read(name);
        ends_.clear();
        wholes_.clear();
        if (!wanted_.empty()) search(layout);
        return std::move(wholes_.empty() ? ends_ : wholes_);
    }

    /// The own name of every field in the layouts that have been searched.
    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for (const auto& [layout, rows] : rows_) {
            for (const Row& row : rows) all.emplace_back(row.placed.field.name);
        }
        std::sort(all.begin(), all.end());
        all.erase(std::unique(all.begin(), all.end()), all.end());
        return all;
    }

private:
    static constexpr std::size_t most_hops = 4;

    struct Row {
        PlacedField placed;
        std::vector<std::string> words;  ///< Of its path, folded.
    };

    struct Part {
        std::string word;
        std::optional<u16> entry;
    };

    /// A word of the path so far, and the hop that it ends if any.
    struct Passed {
        std::string_view word;
        std::optional<std::size_t> hop;
    };

    void read(std::string_view name) {
        name_ = name;
        wanted_.clear();
        for (const std::string_view part : split(name, ".")) {
            const std::size_t bracket = std::min(part.find('['), part.size());
            const std::string_view index = part.substr(bracket);
            Part each{folded(part.substr(0, bracket)), std::nullopt};
            if (index.ends_with(']'))
                each.entry = parse_number<u16>(index.substr(1, index.size() - 2));
            if (!index.empty() && !each.entry) return wanted_.clear();
            wanted_.push_back(std::move(each));
        }
    }

    const std::vector<Row>& rows_of(const RecordInfo& layout) {
        const auto [found, is_new] = rows_.try_emplace(&layout);
        std::vector<Row>& rows = found->second;
        if (!is_new) return rows;
        walk(layout, [&](const FieldStep& step) {
            if (step.field.is_filler()) return false;
            std::vector<std::string>& words = rows.emplace_back(Row{step, {}}).words;
            for (const FieldStep* at = &step; at != nullptr; at = at->outer)
                words.insert(words.begin(), folded(at->field.name));
            return step.field.is_nested();
        });
        return rows;
    }

    void search(const RecordInfo& layout) {
        const std::size_t before = passed_.size();
        for (const Row& row : rows_of(layout)) {
            for (const std::string& word : row.words) passed_.push_back({word, std::nullopt});
            passed_.back().hop = hops_.size();
            hops_.push_back({row.placed});
            keep_if_wanted();
            search_inside(row.placed);
            hops_.pop_back();
            passed_.resize(before);
        }
    }

    /// No layout says which overlays it may hold, so each that fits is taken to be possible.
    void search_inside(const PlacedField& placed) {
        const FieldInfo& field = placed.field;
        const auto enter = [&](const RecordInfo* inner) {
            hops_.back().holds = inner;
            const bool fits = field.is_trailing() || inner->size * 8 <= field.value_width();
            if (hops_.size() < most_hops && fits) search(*inner);
            hops_.back().holds = nullptr;
        };
        if (field.kind == Kind::record && field.is_array()) enter(field.record);
        if (field.is_trailing()) std::ranges::for_each(placed.owner->holds, enter);
        if (field.kind != Kind::overlay) return;
        for (const RecordInfo* const inner : inner_) enter(inner);
        hops_.back().is_raw = true;
        passed_.push_back({"data", std::nullopt});
        keep_if_wanted();
    }

    void keep_if_wanted() {
        if (wanted_.size() > passed_.size()) return;
        const auto ending = std::span{passed_}.last(wanted_.size());
        if (!std::ranges::equal(ending, wanted_, {}, &Passed::word, &Part::word)) return;
        std::vector<PathHop> hops = hops_;
        for (std::size_t i = 0; i < wanted_.size(); ++i) {
            if (!wanted_[i].entry) continue;
            if (!ending[i].hop) return;
            PathHop& hop = hops[*ending[i].hop];
            const FieldInfo& array = hop.field;
            hop.entry = *wanted_[i].entry;
            if (!array.is_array() ||
                (!array.is_trailing() && *hop.entry >= array.width / array.entry_width))
                return;
        }
        (ending.size() == passed_.size() ? wholes_ : ends_).emplace_back(std::move(hops));
    }

    std::map<const RecordInfo*, std::vector<Row>> rows_;
    std::vector<const RecordInfo*> inner_ = inner_layouts();
    std::string name_;
    std::vector<Part> wanted_;
    std::vector<Passed> passed_;
    std::vector<PathHop> hops_;
    std::vector<FieldPath> ends_, wholes_;
};

/// The paths that a name has in each layout.
using FoundPaths = std::vector<std::pair<const RecordInfo*, std::vector<FieldPath>>>;

}  // namespace ibwire::detail
