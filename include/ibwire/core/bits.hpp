// Big-endian bit access. Bit 0 is the top bit of byte 0, as in the specification.
#pragma once

#if __cplusplus < 202002L
#error "ibwire needs C++20: compile with -std=c++20"
#endif

#include <ibwire/core/detail/config.hpp>

#include <boost/endian/conversion.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace ibwire {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

using ByteSpan = std::span<const std::byte>;
using MutableByteSpan = std::span<std::byte>;

/// `std::byte` or `uint8_t`, const or not.
template <class T>
concept ByteLike =
    std::same_as<std::remove_const_t<T>, std::byte> || std::same_as<std::remove_const_t<T>, u8>;

namespace detail {

/// Whether `part` starts inside `whole`.
inline bool lies_in(ByteSpan whole, ByteSpan part) {
    const auto address = [](ByteSpan bytes) {
        return reinterpret_cast<std::uintptr_t>(bytes.data());
    };
    return address(part) - address(whole) < whole.size();
}

}  // namespace detail

/// The largest number that `width` bits hold, for a width of 1 to 64.
constexpr u64 all_ones(unsigned width) { return ~u64{0} >> (64 - width); }

/// The smallest unsigned type of at least `N` bytes.
template <unsigned N>
using Word =
    std::conditional_t<(N > 4), u64,
                       std::conditional_t<(N > 2), u32, std::conditional_t<(N > 1), u16, u8>>>;

/// Reads `N` bytes at any alignment. The caller has checked the length.
template <unsigned N, ByteLike Byte>
constexpr Word<N> load_big(const Byte* bytes) {
    if (!std::is_constant_evaluated()) {
        return boost::endian::endian_load<Word<N>, N, boost::endian::order::big>(
            reinterpret_cast<const unsigned char*>(bytes));
    }
    u64 word = 0;
    for (unsigned i = 0; i < N; ++i) word = word << 8 | static_cast<u8>(bytes[i]);
    return static_cast<Word<N>>(word);
}

/// Writes the low `N` bytes of `word` at any alignment. The caller has checked the length.
template <unsigned N, ByteLike Byte>
constexpr void store_big(Byte* bytes, u64 word) {
    if (!std::is_constant_evaluated()) {
        boost::endian::endian_store<Word<N>, N, boost::endian::order::big>(
            reinterpret_cast<unsigned char*>(bytes), static_cast<Word<N>>(word));
        return;
    }
    for (unsigned i = N; i-- > 0; word >>= 8) bytes[i] = static_cast<Byte>(word & 0xFF);
}

/// Bits whose place is known at compile time: one load, one shift and one mask.
template <unsigned Offset, unsigned Width>
class FixedBits {
    static constexpr unsigned end = (Offset + Width + 7) / 8;
    static constexpr unsigned touched = end - Offset / 8;
    // An odd span grows backwards to a machine word, which stays inside the record.
    static constexpr unsigned size = sizeof(Word<touched>) <= end ? sizeof(Word<touched>) : touched;
    static constexpr unsigned shift = end * 8 - Offset - Width;

public:
    template <ByteLike Byte>
    static constexpr u64 read(const Byte* record) {
        return u64{load_big<size>(record + (end - size))} >> shift & all_ones(Width);
    }

    template <ByteLike Byte>
    static constexpr void write(Byte* record, u64 value) {
        Byte* const bytes = record + (end - size);
        u64 word = value << shift;
        if constexpr (Width != size * 8) {
            word |= load_big<size>(bytes) & ~(all_ones(Width) << shift);
        }
        store_big<size>(bytes, word);
    }
};

/// Reads 1 to 64 bits that lie inside `bytes` and touch at most 8 of them.
template <ByteLike Byte, std::size_t Extent>
constexpr u64 read_bits(std::span<Byte, Extent> bytes, std::size_t offset, unsigned width) {
    const std::size_t first = offset / 8;
    u64 word = 0;
    if (first + 8 <= bytes.size()) [[likely]] {
        word = load_big<8>(bytes.data() + first);
    } else {
        for (std::size_t i = first; i < bytes.size(); ++i) {
            word |= u64{static_cast<u8>(bytes[i])} << (56 - 8 * (i - first));
        }
    }
    return word << offset % 8 >> (64 - width);
}

/// Writes the low `width` bits of `value`, under the conditions of `read_bits`.
template <ByteLike Byte, std::size_t Extent>
constexpr void write_bits(std::span<Byte, Extent> bytes, std::size_t offset, unsigned width,
                          u64 value) {
    const std::size_t end = (offset + width + 7) / 8;
    const std::size_t shift = end * 8 - offset - width;
    u64 mask = all_ones(width) << shift;
    value = value << shift & mask;
    for (std::size_t i = end; i-- > offset / 8; mask >>= 8, value >>= 8) {
        bytes[i] = static_cast<Byte>(((static_cast<u8>(bytes[i]) & ~mask) | value) & 0xFF);
    }
}

/// Reverses the low `count` bytes of `word`.
constexpr u64 swap_bytes(u64 word, unsigned count) {
    return boost::endian::endian_reverse(word) >> (64 - 8 * count);
}

}  // namespace ibwire
