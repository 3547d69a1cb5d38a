// Zeroing bytes that may be cut short.
#pragma once

#include <ibwire/core/bits.hpp>

namespace ibwire::detail {

/// Zeroes as much of `size` bytes from `start` as there is.
inline void wipe(MutableByteSpan bytes, std::size_t start = 0, std::size_t size = ~0U) {
    for (std::size_t at = start; at < bytes.size() && at - start < size; ++at) bytes[at] = {};
}

}  // namespace ibwire::detail
