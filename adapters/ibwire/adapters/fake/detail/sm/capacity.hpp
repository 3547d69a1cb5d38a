// What a link or a route can carry.
#pragma once

#include <ibwire/adapters/fake/detail/node/hardware.hpp>

#include <algorithm>
#include <array>

namespace ibwire::fake::detail {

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

/// A link that is faster than every rate code has the fastest.
constexpr Capacity capacity_of(const Link& link) {
    return {rank_of(link.mtu),
            rank_of(rate_of(link.width, link.speed).value_or(ranked_rates.back()))};
}

constexpr Capacity active_capacity(const NodePort& port) {
    return {rank_of(active_mtu(port)), capacity_of(port.link).rate_rank};
}

}  // namespace ibwire::fake::detail
