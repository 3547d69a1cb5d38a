// Writing characters at a pointer that has room for them, without loops.
#pragma once

#include <ibwire/core/digits.hpp>

#include <array>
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

inline constexpr u32 nine_digits = 100'000'000;  ///< The least number that has them.

/// The two characters of each number below 100.
inline constexpr auto digit_pairs = [] {
    std::array<u16, 100> pairs{};
    for (unsigned n = 0; n < 100; ++n) pairs[n] = static_cast<u16>(0x3030 + (n / 10 << 8) + n % 10);
    return pairs;
}();

/// The characters of a number below 10^8.
constexpr u64 eight_digits(u32 number) {
    const auto four = [](u32 n) { return u64{digit_pairs[n / 100]} << 16 | digit_pairs[n % 100]; };
    return four(number / 10'000) << 32 | four(number % 10'000);
}

/// Of a number below 10^8. Found apart from the digits, so that the cursor need not wait for them.
constexpr unsigned count_digits(u32 number) {
    unsigned count = 1;
    for (u32 power = 10; power < nine_digits; power *= 10) count += number >= power ? 1 : 0;
    return count;
}

/// The hexadecimal characters of 32 bits.
constexpr u64 eight_nibbles(u64 number) {
    number = (number | number << 16) & 0x0000'FFFF'0000'FFFF;
    number = (number | number << 8) & 0x00FF'00FF'00FF'00FF;
    number = (number | number << 4) & 0x0F0F'0F0F'0F0F'0F0F;
    const u64 letters = (number + 0x0606'0606'0606'0606) >> 4 & 0x0101'0101'0101'0101;
    return number + 0x3030'3030'3030'3030 + letters * ('a' - '0' - 10);
}

/// Of a number below 10^8. Needs room for eight characters, and returns the end of the number.
inline char* put_short_decimal(char* at, u32 number) {
    const unsigned size = count_digits(number);
    put_eight(at, eight_digits(number) << (64 - 8 * size));
    return at + size;
}

[[gnu::noinline]] inline char* put_long_decimal(char* at, u64 number) {
    const u64 high = number / nine_digits;
    at = high < nine_digits ? put_short_decimal(at, static_cast<u32>(high))
                            : put_long_decimal(at, high);
    put_eight(at, eight_digits(static_cast<u32>(number % nine_digits)));
    return at + 8;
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
    if (number >= nine_digits) [[unlikely]]
        return put_long_decimal(at, number);
    return put_short_decimal(at, static_cast<u32>(number));
}

}  // namespace ibwire::detail
