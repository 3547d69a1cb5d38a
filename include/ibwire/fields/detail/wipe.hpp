// Zeroing bytes that may be cut short.
#pragma once

#include <ibwire/core/bits.hpp>

#include <cstring>

namespace ibwire::detail {

/// Zeroes as much of `size` bytes from `start` as there is.
inline void wipe(MutableByteSpan bytes, std::size_t start = 0, std::size_t size = ~0U) {
    if (start >= bytes.size()) return;
    std::memset(&bytes[start], 0, size < bytes.size() - start ? size : bytes.size() - start);
}

}  // namespace ibwire::detail
