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

/// Nothing for any other MAD, or one that is cut short.
constexpr std::optional<Way> way_of(Mad mad) {
    using Header = DirectedRouteHeader;
    if (const auto header = mad.route()) {
        return Way{header->get(&Header::hop_count),
                   header->get(&Header::initial_path).bytes(),
                   header->get(&Header::return_path).bytes(),
                   header->get(&Header::dr_slid),
                   header->get(&Header::dr_dlid),
                   header->get(&Header::direction)};
    }
    const ByteSpan bytes = mad.bytes();
    if (mad.mgmt_class() != MgmtClass::subn_directed || mad.dialect() != Dialect::omni_path ||
        bytes.size() < 176) {
        return std::nullopt;
    }
    const auto lid_at = [&](std::size_t at) {
        const u32 number = load_big<4>(&bytes[at]);
        return number == ~u32{0} ? AnyLid{Lid::permissive} : AnyLid::numbered(number);
    };
    return Way{load_big<1>(&bytes[7]),
               bytes.subspan(40, 64),
               bytes.subspan(104, 64),
               lid_at(32),
               lid_at(36),
               load_big<1>(&bytes[4]) >= 0x80};
}

}  // namespace ibwire
