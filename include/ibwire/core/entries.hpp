// One entry of an array as a field of its own, for code that works from the field table.
#pragma once

#include <ibwire/core/record_info.hpp>

#include <utility>

namespace ibwire {

/// It has its own mask bit where each entry has one, as in a ServiceRecord, and else the array's.
constexpr FieldInfo entry_of(FieldInfo array, std::size_t index) {
    if (array.mask_bits != 0 && array.mask_bits * array.entry_width == array.width) {
        array.mask_bit = static_cast<u16>(array.mask_bit + index);
        array.mask_bits = 1;
    }
    array.offset = static_cast<u32>(array.offset + index * array.entry_width);
    array.width = array.entry_width;
    array.entry_width = 0;
    return array;
}

}  // namespace ibwire
