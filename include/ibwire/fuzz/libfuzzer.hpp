// The kit as libFuzzer's mutator, in one line:
//
//     extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned
//     seed) {
//         return ibwire::fuzz::custom_mutator(data, size, room, seed);
//     }
#pragma once

#include <ibwire/fuzz/mutate.hpp>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace ibwire::fuzz {

/// A quarter of the turns are libFuzzer's own, which learn from the target's comparisons.
/// `change` is `mutate` or `mutate_sequence`.
inline std::size_t custom_mutator(u8* data, std::size_t size, std::size_t room, unsigned seed,
                                  const Registry& known = registry,
                                  void (*change)(Input&, Random&, const Registry&) = mutate) {
    Random random{seed};
    if (random.one_in(4)) return LLVMFuzzerMutate(data, size, room);
    const MutableByteSpan bytes = std::as_writable_bytes(std::span{data, room});
    Input input(bytes.data(), bytes.data() + size);
    change(input, random, known);
    input.resize(std::min(input.size(), room));
    std::ranges::copy(input, bytes.begin());
    return input.size();
}

}  // namespace ibwire::fuzz
