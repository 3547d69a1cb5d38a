// Byte strings for tests.
#pragma once

#include <ibwire/core/digits.hpp>

#include <vector>

namespace ibwire::test {

using Buffer = std::vector<std::byte>;

/// Spaces are ignored.
inline Buffer from_hex(std::string digits) {
    std::erase(digits, ' ');
    Buffer bytes;
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        bytes.push_back(std::byte{parse_digits<u8>(digits.substr(i, 2), 16).value()});
    }
    return bytes;
}

inline std::string hex(ByteSpan bytes) {
    std::string digits;
    for (const std::byte byte : bytes) digits += to_hex(static_cast<u8>(byte), 2).substr(2);
    return digits;
}

inline void randomise(MutableByteSpan bytes, auto& random) {
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
}

}  // namespace ibwire::test
