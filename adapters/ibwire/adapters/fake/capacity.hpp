// What a link or a route can carry.
#pragma once

#include <ibwire/ib/link.hpp>

#include <algorithm>
#include <array>

namespace ibwire::fake {

/// Every rate, from the slowest to the fastest.
inline constexpr auto ranked_rates = [] {
    std::array<Rate, std::size(rate_names)> rates{};
    for (std::size_t i = 0; i < rates.size(); ++i) rates[i] = static_cast<Rate>(rate_names[i].code);
    std::sort(rates.begin(), rates.end(), [](Rate a, Rate b) { return a < b; });
    return rates;
}();

/// A place in an order of MTUs, rates or lifetimes, counted from 1. Zero is an unknown code.
using Rank = u8;

inline constexpr auto rate_ranks = [] {
    std::array<Rank, 256> ranks{};
    Rank next = 1;
    for (const Rate rate : ranked_rates) ranks[static_cast<u8>(rate)] = next++;
    return ranks;
}();

constexpr Rank rank_of(Rate rate) { return rate_ranks[static_cast<u8>(rate)]; }
constexpr Rank rank_of(Mtu mtu) { return mtu <= Mtu::bytes_4096 ? static_cast<Rank>(mtu) : 0; }

struct Capacity {
    Rank mtu_rank = rank_of(Mtu::bytes_4096);
    Rank rate_rank = rank_of(ranked_rates.back());

    constexpr Mtu mtu() const { return Mtu{mtu_rank}; }
    constexpr Rate rate() const { return ranked_rates[rate_rank - 1U]; }

    /// Of one stretch followed by another.
    friend constexpr Capacity operator&(Capacity a, Capacity b) {
        return {std::min(a.mtu_rank, b.mtu_rank), std::min(a.rate_rank, b.rate_rank)};
    }
    friend constexpr bool operator==(Capacity, Capacity) = default;
};

struct Link {
    LinkWidth width = LinkWidth::x4;
    LinkSpeed speed = LinkSpeed::edr;
    Mtu mtu = Mtu::bytes_4096;

    constexpr bool is_valid() const { return gbps(width, speed) != 0 && rank_of(mtu) != 0; }

    /// A link that is faster than every rate code has the fastest.
    constexpr Capacity capacity() const {
        return {rank_of(mtu), rank_of(rate_of(width, speed).value_or(ranked_rates.back()))};
    }

    friend constexpr bool operator==(const Link&, const Link&) = default;
};

}  // namespace ibwire::fake
