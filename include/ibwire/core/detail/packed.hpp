// Keeping millions of MADs in little memory. Most of a MAD is zeros, which are left out.
#pragma once

#include <ibwire/core/bits.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace ibwire::detail {

// The packed form is the size in 4 bytes, and then for each 8 words of 8 bytes: one byte with a
// bit for each word that is not zero, and those words.

/// The word at byte `at`, with zeros past the end.
inline u64 word_at(ByteSpan bytes, std::size_t at) {
    u64 word = 0;
    if (bytes.size() - at >= 8) std::memcpy(&word, bytes.data() + at, 8);
    else std::memcpy(&word, bytes.data() + at, bytes.size() - at);
    return word;
}

inline std::size_t packed_size(ByteSpan bytes) {
    std::size_t size = 4 + (bytes.size() + 63) / 64;
    for (std::size_t at = 0; at < bytes.size(); at += 8) size += word_at(bytes, at) != 0 ? 8U : 0U;
    return size;
}

/// `out` has room for `packed_size(bytes)`.
inline void pack(ByteSpan bytes, std::byte* out) {
    store_big<4>(out, static_cast<u32>(bytes.size()));
    out += 4;
    std::byte* present = nullptr;
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
        if (at % 64 == 0) *(present = out++) = {};
        const u64 word = word_at(bytes, at);
        if (word == 0) continue;
        *present |= std::byte{1} << at / 8 % 8;
        std::memcpy(out, &word, 8);
        out += 8;
    }
}

inline void unpack(const std::byte* packed, std::vector<std::byte>& bytes) {
    const std::size_t size = load_big<4>(packed);
    packed += 4;
    bytes.clear();
    bytes.resize(size + 7);  // The last word is copied whole.
    std::byte present{};
    for (std::size_t at = 0; at < size; at += 8, present >>= 1) {
        if (at % 64 == 0) present = *packed++;
        if ((present & std::byte{1}) == std::byte{}) continue;
        std::memcpy(&bytes[at], packed, 8);
        packed += 8;
    }
    bytes.resize(size);
}

/// Room for bytes that stay where they are until it is destroyed, with no overhead for each.
class Arena {
public:
    std::byte* allocate(std::size_t size) {
        if (size > block_size / 16) return add_block(size);
        if (size > free_.size()) free_ = {add_block(block_size), block_size};
        return std::exchange(free_, free_.subspan(size)).data();
    }

    std::size_t memory() const { return memory_; }

private:
    static constexpr std::size_t block_size = std::size_t{64} << 10;

    std::byte* add_block(std::size_t size) {
        memory_ += size;
        return blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get();
    }

    std::vector<std::unique_ptr<std::byte[]>> blocks_;
    MutableByteSpan free_;
    std::size_t memory_ = 0;
};

}  // namespace ibwire::detail
