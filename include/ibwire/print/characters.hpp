// Writing characters at a pointer that has room for them, without loops.
#pragma once

#include <ibwire/core/digits.hpp>

#include <cstring>

namespace ibwire::detail {

/// Stores eight characters, the first from the top byte.
inline void put_eight(char* at, u64 characters) {
    store_big<8>(reinterpret_cast<u8*>(at), characters);
}

template <std::size_t N>
void copy_ends(char* to, std::string_view text) {
    std::memcpy(to, text.data(), N);
    std::memcpy(to + text.size() - N, text.data() + text.size() - N, N);
}

/// Names are short, and two overlapping moves beat a call to memcpy.
inline void put_text(char* to, std::string_view text) {
    const std::size_t size = text.size();
    if (size >= 8) {
        if (size <= 16) copy_ends<8>(to, text);
        else if (size <= 32) copy_ends<16>(to, text);
        else std::memcpy(to, text.data(), size);
    } else if (size >= 4) {
        copy_ends<4>(to, text);
    } else if (size > 0) {
        to[0] = text[0];
        to[size / 2] = text[size / 2];
        to[size - 1] = text[size - 1];
    }
}

/// The characters of a number below 10^8. Each step splits every part in two, side by side.
constexpr u64 eight_digits(u64 number) {
    const u64 fours = number / 10'000 << 32 | number % 10'000;
    const u64 hundreds = fours * 10'486 >> 20 & 0x7F'0000'007F;
    const u64 twos = hundreds << 16 | (fours - hundreds * 100);
    const u64 tens = twos * 103 >> 10 & 0x000F'000F'000F'000F;
    return (tens << 8 | (twos - tens * 10)) + 0x3030'3030'3030'3030;
}

/// The hexadecimal characters of 32 bits.
constexpr u64 eight_nibbles(u64 number) {
    number = (number | number << 16) & 0x0000'FFFF'0000'FFFF;
    number = (number | number << 8) & 0x00FF'00FF'00FF'00FF;
    number = (number | number << 4) & 0x0F0F'0F0F'0F0F'0F0F;
    const u64 letters = (number + 0x0606'0606'0606'0606) >> 4 & 0x0101'0101'0101'0101;
    return number + 0x3030'3030'3030'3030 + letters * ('a' - '0' - 10);
}

/// Of the result of `eight_digits`: at most seven.
constexpr unsigned leading_zeros(u64 digits) {
    return static_cast<unsigned>(std::countl_zero((digits & 0x0F0F'0F0F'0F0F'0F0F) | 1)) / 8;
}

[[gnu::noinline]] inline char* put_long_decimal(char* at, u64 number) {
    return std::to_chars(at, at + 20, number).ptr;
}

/// Needs room for 20 characters, and returns the end of the number.
inline char* put_decimal(char* at, u64 number) {
    if (number < 100) {  // Most fields are.
        const u64 tens = number * 103 >> 10;
        *at = static_cast<char>('0' + tens);
        at += tens != 0 ? 1 : 0;
        *at = static_cast<char>('0' + number - tens * 10);
        return at + 1;
    }
    if (number >= 100'000'000) [[unlikely]]
        return put_long_decimal(at, number);
    const u64 digits = eight_digits(number);
    put_eight(at, digits << 8 * leading_zeros(digits));
    return at + 8 - leading_zeros(digits);
}

}  // namespace ibwire::detail
