// Chance that is the same on every platform for one seed, and costs nothing to seed.
#pragma once

#include <ibwire/core/bits.hpp>

#include <initializer_list>
#include <iterator>

namespace ibwire::fuzz {

/// SplitMix64.
class Random {
public:
    constexpr Random(u64 seed) : state_{seed} {}

    constexpr u64 operator()() {
        u64 word = state_ += 0x9E37'79B9'7F4A'7C15;
        word = (word ^ word >> 30) * 0xBF58'476D'1CE4'E5B9;
        word = (word ^ word >> 27) * 0x94D0'49BB'1331'11EB;
        return word ^ word >> 31;
    }

    /// Zero if `bound` is.
    constexpr std::size_t below(std::size_t bound) { return bound == 0 ? 0 : (*this)() % bound; }
    constexpr bool one_in(std::size_t count) { return below(count) == 0; }

    /// From a range that is not empty.
    constexpr const auto& pick(const auto& choices) {
        return std::data(choices)[below(std::size(choices))];
    }

    template <class T>
    constexpr T one_of(std::initializer_list<T> choices) {
        return pick(choices);
    }

private:
    u64 state_;
};

}  // namespace ibwire::fuzz
