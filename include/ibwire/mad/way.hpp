// Where a directed-route SMP is going, in either dialect.
#pragma once

#include <ibwire/mad/mad.hpp>
#include <ibwire/mad/message.hpp>
#include <ibwire/mad/route.hpp>

namespace ibwire {

/// What a directed-route SMP says of its way. It lasts as long as the MAD's bytes.
struct Way {
    unsigned hops = 0;  ///< As stated, so perhaps more than `Route::most_hops`.
    ByteSpan path;      ///< All 64 bytes of the initial path, whose first is unused.
    ByteSpan back;      ///< The return path, likewise.
    AnyLid dr_slid;     ///< Permissive if the route starts at the sender.
    AnyLid dr_dlid;     ///< Permissive if the route ends at the target.
    bool returning = false;

    /// The port by which it leaves each node.
    constexpr ByteSpan ports() const {
        return path.subspan(1, hops < Route::most_hops ? hops : Route::most_hops);
    }
};

namespace detail {

template <Record Header>
constexpr Way way_in(View<Header> header, auto whole_lid) {
    return {header.get(&Header::hop_count),           header.get(&Header::initial_path).bytes(),
            header.get(&Header::return_path).bytes(), whole_lid(header.get(&Header::dr_slid)),
            whole_lid(header.get(&Header::dr_dlid)),  header.get(&Header::direction)};
}

}  // namespace detail

/// Nothing for any other MAD, or one that is cut short.
constexpr std::optional<Way> way_of(Mad mad) {
    if (const auto header = mad.route())
        return detail::way_in(*header, [](Lid lid) { return AnyLid{lid}; });
    const auto header = mad.opa_route();
    if (!header) return std::nullopt;
    return detail::way_in(*header, [](u32 lid) {
        const bool permissive = lid == opa::DirectedRouteHeader::permissive;
        return permissive ? AnyLid{Lid::permissive} : AnyLid::numbered(lid);
    });
}

}  // namespace ibwire
