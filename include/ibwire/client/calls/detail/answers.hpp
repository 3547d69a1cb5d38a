// From what an SA sends to the answer that a query meant.
#pragma once

#include <ibwire/client/request.hpp>
#include <ibwire/core/detail/config.hpp>

#include <vector>

namespace ibwire::detail {

/// The component mask of the fields of `layout` that have `role`, nested ones too.
constexpr u64 mask_of(const RecordInfo& layout, Role role) {
    u64 bits = 0;
    for (const FieldInfo& field : layout.fields) {
        if (field.role == role) bits |= field.mask();
        if (field.is_nested() && field.mask() != 0) {
            bits |= mask_of(*field.record, role) << field.mask_bit;
        }
    }
    return bits;
}

/// The modifier of a query. Its top bit makes the SA find ports that have the `capabilities` asked
/// for, and not only those that have no other.
constexpr u32 query_modifier(u64 component_mask, u64 capabilities) {
    return (component_mask & capabilities) != 0 ? 1U << 31 : 0;
}

/// Swaps the bytes of `field` in every record if that makes its largest value smaller, as it does
/// for numbers that count up from zero and were sent in the wrong order.
IBWIRE_INLINE void repair_byte_order(const FieldInfo& field, MutableByteSpan table,
                                     std::size_t stride, std::size_t record_size);

/// A copy of `table`, which `reply` holds, with what OpenSM is known to garble repaired. Records
/// that contradict the query are left out: an SA ignores the fields that it does not implement.
IBWIRE_INLINE std::vector<std::byte> answers(const RecordInfo& layout, const RawTable& table,
                                             const Reply& reply);

}  // namespace ibwire::detail

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/answers.ipp>
#endif
