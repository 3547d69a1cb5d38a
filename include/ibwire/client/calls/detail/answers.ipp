#pragma once

#include <ibwire/client/calls/detail/answers.hpp>
#include <ibwire/client/calls/records.hpp>
#include <ibwire/fields/walk.hpp>
#include <ibwire/ib/rate.hpp>

#include <algorithm>

namespace ibwire::detail {

/// What one selected field of a query asks of a record. It allows all that an SA may mean by a
/// match, so that no right answer is lost.
struct Demand {
    FieldInfo field;
    Selector selector = Selector::exactly;

    bool is_met(ByteSpan asked, ByteSpan found) const {
        if (field.is_number()) return is_met(field.read(asked), field.read(found));
        const ByteSpan wanted = field.slice(asked);
        const ByteSpan offered = field.slice(found);
        if (field.kind == Kind::text) {
            return std::string_view{TextView{wanted}} == std::string_view{TextView{offered}};
        }
        // A port is found by its GUID, under any prefix.
        const bool of_port = field.kind == Kind::gid && !Gid::load(wanted.data()).is_multicast();
        const std::ptrdiff_t from = of_port ? 8 : 0;
        return std::equal(wanted.begin() + from, wanted.end(), offered.begin() + from);
    }

    bool is_met(u64 asked, u64 found) const {
        constexpr u64 most_lids_of_a_port = 128;
        if (field.role == Role::lid && found != 0) {
            // A record has the first of its port's LIDs, whose low bits are zero.
            return asked - found < std::min(found & (0 - found), most_lids_of_a_port);
        }
        if (field.role == Role::p_key) return ((asked ^ found) & PKey::base_mask) == 0;
        if (field.kind == Kind::flags && asked != 0) return (asked & ~found) == 0;
        if (field.names.data() == names_of(Rate{}).data()) {
            return satisfies(static_cast<Rate>(found), selector, static_cast<Rate>(asked));
        }
        return satisfies(found, selector, asked);
    }
};

inline std::vector<Demand> demands_of(const RecordInfo& layout, ByteSpan asked, u64 mask) {
    std::vector<Demand> demands;
    Selector next = Selector::exactly;
    walk(layout, [&](const FieldStep& step) {
        FieldInfo field = step.field;
        const Selector selector = std::exchange(next, Selector::exactly);
        // A key or a QPN reads as zero to a client that is not trusted.
        if ((field.mask() & mask) == 0 || field.secret || field.is_filler() || field.width == 0 ||
            field.role == Role::qpn || field.role == Role::parameter) {
            return false;
        }
        if (field.is_nested() || field.is_array()) return true;
        // Only the LID that identifies a record stands for all of its port's.
        if (field.role == Role::lid && step.outer != nullptr) field.role = Role::none;
        if (field.role == Role::selector) next = static_cast<Selector>(field.read(asked));
        else demands.push_back({field, selector});
        return false;
    });
    return demands;
}

inline u64 swapped(const FieldInfo& field, ByteSpan record) {
    return swap_bytes(field.read(record), field.width / 8U);
}

inline void swap_in_each(const FieldInfo& field, MutableByteSpan table, std::size_t stride,
                         std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const MutableByteSpan record = table.subspan(i * stride);
        write_bits(record, field.offset, field.width, swapped(field, record));
    }
}

IBWIRE_INLINE void repair_byte_order(const FieldInfo& field, MutableByteSpan table,
                                     std::size_t stride, std::size_t record_size) {
    const RawTable records{table, stride, record_size};
    u64 largest = 0;
    u64 largest_swapped = 0;
    for (const ByteSpan record : records) {
        largest = std::max(largest, field.read(record));
        largest_swapped = std::max(largest_swapped, swapped(field, record));
    }
    if (largest_swapped < largest) swap_in_each(field, table, stride, records.size());
}

IBWIRE_INLINE std::vector<std::byte> answers(const RecordInfo& layout, const RawTable& table,
                                             const Reply& reply) {
    if (table.empty()) return {};
    const std::size_t stride = table.stride();
    std::vector<std::byte> bytes = evenly_spaced(table);

    const std::optional<Mad> request = Mad::over(reply.request);
    const bool is_query = request && request->sa() && request->payload().size() >= layout.size;
    const u64 mask = is_query ? request->sa()->get(&SaHeader::component_mask) : 0;
    const ByteSpan asked = is_query ? request->payload() : ByteSpan{};

    if (const FieldInfo* const field = layout.field_with(Role::host_order)) {
        if ((field->mask() & mask) == 0) repair_byte_order(*field, bytes, stride, layout.size);
        else if (swapped(*field, bytes) == field->read(asked)) {
            swap_in_each(*field, bytes, stride, table.size());
        }
    }
    if (mask == 0) return bytes;

    const std::vector<Demand> demands = demands_of(layout, asked, mask);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < bytes.size(); at += stride) {
        const ByteSpan record = ByteSpan{bytes}.subspan(at, stride);
        const auto is_met = [&](const Demand& each) { return each.is_met(asked, record); };
        if (!std::all_of(demands.begin(), demands.end(), is_met)) continue;
        if (kept != at) std::copy(record.begin(), record.end(), &bytes[kept]);
        kept += stride;
    }
    bytes.resize(kept);
    return bytes;
}

}  // namespace ibwire::detail
