// A set of a node's ports, as the masks of Omni-Path have it.
#pragma once

#include <ibwire/core/view.hpp>

#include <bit>

namespace ibwire::opa {

/// Any of the ports 0 to 255: `PortSet{1, 2, 7}`.
class PortSet {
public:
    constexpr PortSet() = default;
    constexpr PortSet(std::initializer_list<u8> ports) {
        for (const u8 port : ports) add(port);
    }

    /// From the four words of a mask in a record.
    template <ByteLike Byte>
    static constexpr PortSet of(ArrayView<Hex<u64>, 64, Byte> mask) {
        PortSet ports;
        for (std::size_t word = 0; word < words; ++word) ports.words_[word] = mask[word];
        return ports;
    }

    /// The reverse.
    constexpr void write_to(ArrayView<Hex<u64>, 64, std::byte> mask) const {
        for (std::size_t word = 0; word < words; ++word) mask.set(word, words_[word]);
    }

    constexpr void add(u8 port) { words_[word_of(port)] |= u64{1} << port % 64; }
    constexpr bool has(u8 port) const { return (words_[word_of(port)] >> port % 64 & 1) != 0; }

    constexpr std::size_t size() const {
        int count = 0;
        for (const u64 word : words_) count += std::popcount(word);
        return static_cast<std::size_t>(count);
    }

    friend constexpr bool operator==(const PortSet&, const PortSet&) = default;

private:
    static constexpr std::size_t words = 4;

    static constexpr std::size_t word_of(u8 port) { return words - 1 - port / 64U; }

    std::array<u64, words> words_{};
};

}  // namespace ibwire::opa
