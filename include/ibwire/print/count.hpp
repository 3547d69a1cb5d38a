// Data counters in bytes.
#pragma once

#include <ibwire/core/bits.hpp>

#include <string>

namespace ibwire {

/// The bytes in a number of 4-byte words, in decimal. It is exact, although it may take 66 bits.
inline std::string words_as_bytes(u64 words) {
    // 25 words are 100 bytes.
    const u64 hundreds = words / 25;
    const u64 rest = words % 25 * 4;
    if (hundreds == 0) return std::to_string(rest);
    return std::to_string(hundreds).append(rest < 10 ? "0" : "").append(std::to_string(rest));
}

}  // namespace ibwire
