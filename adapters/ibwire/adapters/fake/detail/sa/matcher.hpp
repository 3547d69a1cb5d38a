// Whether a record meets a query, for any layout and component mask.
#pragma once

#include <ibwire/adapters/fake/detail/sm/capacity.hpp>
#include <ibwire/core/view.hpp>
#include <ibwire/fields/walk.hpp>

#include <vector>

namespace ibwire::fake::detail {

/// Selected fields must be equal, with these exceptions:
/// - reserved fields are not compared, and text only up to its NUL;
/// - an array with a mask bit for each entry is compared entry by entry;
/// - a `Selector` bounds the field after it, which means nothing without it.
class Matcher {
public:
    /// `wanted` holds a whole record, and outlives the matcher's use.
    void aim(const RecordInfo& layout, ByteSpan wanted, u64 component_mask) {
        wanted_ = wanted;
        compared_.clear();
        bounds_.clear();
        if (component_mask == 0) return;
        std::optional<FieldInfo> selector;
        for_each_leaf(layout, [&](const FieldInfo& field) {
            if (selector) {
                if ((selector->mask() & component_mask) != 0) {
                    bounds_.push_back({field, static_cast<Selector>(selector->read(wanted))});
                }
                selector.reset();
            } else if (is_of_type<Selector>(field)) {
                selector = field;
            } else if ((field.mask() & component_mask) != 0 && !field.is_filler()) {
                select(field, component_mask);
            }
        });
    }

    bool operator()(ByteSpan record) const {
        for (const auto& [place, bits] : compared_) {
            if (((record[place] ^ wanted_[place]) & bits) != std::byte{}) return false;
        }
        return std::all_of(bounds_.begin(), bounds_.end(), [&](const Bound& bound) {
            return satisfies(bound.rank(record), bound.selector, bound.rank(wanted_));
        });
    }

private:
    struct Compared {
        u32 place;
        std::byte bits;
    };

    struct Bound {
        FieldInfo field;
        Selector selector;

        u64 rank(ByteSpan record) const {
            const u64 code = field.read(record);
            return is_of_type<Rate>(field) ? rank_of(static_cast<Rate>(code)) : code;
        }
    };

    template <NamedEnum E>
    static bool is_of_type(const FieldInfo& field) {
        return field.names.data() == names_of(E{}).data();
    }

    void select(const FieldInfo& field, u64 component_mask) {
        if (field.is_array() && field.mask_bits * field.entry_width == field.width) {
            for (unsigned i = 0; i < field.mask_bits && field.mask_bit + i < 64; ++i) {
                if ((component_mask >> (field.mask_bit + i) & 1) == 0) continue;
                compare(field.offset + i * field.entry_width, field.entry_width);
            }
        } else if (field.kind == Kind::text && !field.is_array()) {
            const auto length = static_cast<unsigned>(TextView{field.slice(wanted_)}.size());
            compare(field.offset, std::min<unsigned>((length + 1) * 8, field.width));
        } else {
            compare(field.offset, field.width);
        }
    }

    void compare(unsigned offset, unsigned width) {
        for (const unsigned end = offset + width; offset < end; offset = (offset | 7) + 1) {
            const unsigned spare = 8 - std::min(end - offset / 8 * 8, 8U);
            compared_.push_back(
                {offset / 8, static_cast<std::byte>((0xFFU >> offset % 8) >> spare << spare)});
        }
    }

    ByteSpan wanted_;
    std::vector<Compared> compared_;
    std::vector<Bound> bounds_;
};

}  // namespace ibwire::fake::detail
