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
        const ByteSpan all = path.empty() ? path : path.subspan(1);
        return all.first(hops < all.size() ? hops : all.size());
    }

    /// Whether a capture cut off some of its `ports`, so that there is no telling where it ends.
    constexpr bool is_cut() const {
        return path.size() <= Route::most_hops && ports().size() < hops;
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

/// The same, but also of an SMP that a snap length has cut after its headers. Its `path` is then as
/// much as is left, and `back` is empty. Omni-Path's headers include both.
constexpr std::optional<Way> captured_way_of(Mad mad) {
    if (const auto whole = way_of(mad)) return whole;
    if (mad.mgmt_class() != MgmtClass::subn_directed) return std::nullopt;
    using Header = DirectedRouteHeader;
    const ByteSpan bytes = mad.bytes();
    const auto start = detail::view_at<Header>(bytes.data());  // Only for what precedes the data.
    constexpr std::size_t from = field_info(&Header::initial_path).offset / 8U;
    constexpr std::size_t to = field_info(&Header::return_path).offset / 8U;
    const ByteSpan up_to_end = bytes.size() > to ? bytes.first(to) : bytes;
    return Way{.hops = start.get(&Header::hop_count),
               .path = bytes.size() > from ? up_to_end.subspan(from) : ByteSpan{},
               .back = {},
               .dr_slid = start.get(&Header::dr_slid),
               .dr_dlid = start.get(&Header::dr_dlid),
               .returning = start.get(&Header::direction)};
}

}  // namespace ibwire
