// Data counters in bytes.
#pragma once

#include <ibwire/core/bits.hpp>

#include <string>

namespace ibwire {

/// The bytes in a number of words of `size` bytes, at most 100, in decimal. It is exact, although
/// it may take more than 64 bits.
inline std::string words_as_bytes(u64 words, unsigned size = 4) {
    const u64 low = words % 100 * size;
    const u64 hundreds = words / 100 * size + low / 100;
    const u64 rest = low % 100;
    if (hundreds == 0) return std::to_string(rest);
    return std::to_string(hundreds).append(rest < 10 ? "0" : "").append(std::to_string(rest));
}

}  // namespace ibwire
