// The limits that a request sets on an MTU, a rate or a lifetime. Paths and groups name these
// fields alike.
#pragma once

#include <ibwire/adapters/fake/detail/sa/source.hpp>

namespace ibwire::fake::detail {

/// `best` is no limit at all.
struct Bound {
    Selector selector = Selector::best;
    Rank wanted = 0;

    /// What a route or port that can do `offered` is asked to do: it may always do less.
    std::optional<Rank> settle(Rank offered) const {
        if (satisfies(offered, selector, wanted)) return offered;
        if (selector == Selector::exactly && offered > wanted) return wanted;
        if (selector == Selector::less_than && wanted > 1) return static_cast<Rank>(wanted - 1);
        return std::nullopt;
    }
};

struct Bounds {
    Bound mtu;
    Bound rate;
    Bound lifetime;
    bool is_valid = true;

    /// A bound counts only if the request selects both its selector and its value.
    template <Record R>
    static Bounds of(const Inquiry& inquiry) {
        const View<R> wanted = inquiry.wanted<R>();
        Bounds bounds;
        const auto read = [&](Bound& bound, auto selector, auto value) {
            if (!inquiry.selects_all(masks(selector, value))) return;
            if constexpr (std::same_as<decltype(wanted.get(value)), u8>) {
                bound = {wanted.get(selector), wanted.get(value)};
            } else {
                bound = {wanted.get(selector), rank_of(wanted.get(value))};
                bounds.is_valid = bounds.is_valid && bound.wanted != 0;
            }
        };
        read(bounds.mtu, &R::mtu_selector, &R::mtu);
        read(bounds.rate, &R::rate_selector, &R::rate);
        read(bounds.lifetime, &R::packet_life_time_selector, &R::packet_life_time);
        return bounds;
    }
};

/// A reply always says "exactly".
template <Record R>
void mark_exact(Value<R>& record) {
    record.set(&R::mtu_selector, Selector::exactly)
        .set(&R::rate_selector, Selector::exactly)
        .set(&R::packet_life_time_selector, Selector::exactly);
}

template <Record R>
void set_capacity(Value<R>& record, Capacity capacity) {
    set_checked(record, &R::mtu, capacity.mtu());
    set_checked(record, &R::rate, capacity.rate());
    mark_exact(record);
}

}  // namespace ibwire::fake::detail
