// Writing characters at a pointer that has room for them, without loops.
#pragma once

#include <ibwire/core/digits.hpp>

#include <array>
#include <bit>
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

/// The three characters of each number below 1000.
inline constexpr auto digit_triples = [] {
    std::array<u32, 1000> triples{};
    for (u32 n = 0; n < triples.size(); ++n)
        triples[n] = 0x30'3030 + (n / 100 << 16) + (n / 10 % 10 << 8) + n % 10;
    return triples;
}();

/// The characters of a number below 10^8, the first in the top byte.
constexpr u64 eight_digits(u32 number) {
    const u32 millions = number / 1'000'000, thousands = number / 1000;
    return u64{digit_triples[millions]} << 48 |
           u64{digit_triples[thousands - millions * 1000]} << 24 |
           digit_triples[number - thousands * 1000];
}

/// By the place of a number's top bit: what lifts it to 2^32 times its count of digits.
inline constexpr auto digit_lifts = [] {
    std::array<u64, 27> lifts{};
    for (u64 bit = 0, count = 1, power = 10; bit < lifts.size(); ++bit) {
        if (u64{1} << bit >= power) ++count, power *= 10;
        lifts[bit] = ((count + 1) << 32) - power;
    }
    return lifts;
}();

/// Of a number below 10^8. Found apart from the digits, so that the cursor need not wait for them.
constexpr unsigned count_digits(u32 number) {
    const auto top_bit = static_cast<unsigned>(31 ^ std::countl_zero(number | 1));
    return static_cast<unsigned>((number + digit_lifts[top_bit]) >> 32);
}

inline constexpr auto hex_pairs = [] {
    std::array<std::array<char, 2>, 256> pairs{};
    constexpr std::string_view digits = "0123456789abcdef";
    for (unsigned n = 0; n < pairs.size(); ++n) pairs[n] = {digits[n / 16], digits[n % 16]};
    return pairs;
}();

inline void put_hex_byte(char* at, u8 byte) { std::memcpy(at, hex_pairs[byte].data(), 2); }

/// Stores the hexadecimal characters of the top `N` bytes of `number`.
template <unsigned N>
void put_hex(char* at, u64 number) {
    if constexpr (N > 0) {
        put_hex_byte(at, static_cast<u8>(number >> 56));
        put_hex<N - 1>(at + 2, number << 8);
    }
}

struct SmallNumber {
    std::array<char, 3> digits;
    u8 size;
};

inline constexpr auto small_numbers = [] {
    std::array<SmallNumber, 256> all{};
    for (unsigned n = 0; n < all.size(); ++n) {
        all[n].size = static_cast<u8>(count_digits(n));
        for (unsigned at = all[n].size, rest = n; at-- > 0; rest /= 10)
            all[n].digits[at] = static_cast<char>('0' + rest % 10);
    }
    return all;
}();

/// Needs room for four characters, and returns the end of the number.
inline char* put_small_decimal(char* at, u8 number) {
    std::memcpy(at, &small_numbers[number], sizeof(SmallNumber));
    return at + small_numbers[number].size;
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
    if (number < small_numbers.size()) return put_small_decimal(at, static_cast<u8>(number));
    if (number >= nine_digits) [[unlikely]]
        return put_long_decimal(at, number);
    return put_short_decimal(at, static_cast<u32>(number));
}

}  // namespace ibwire::detail
