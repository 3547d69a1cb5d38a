// Who asks or is asked: a LID, a GID, or the far end of a directed route.
#pragma once

#include <ibwire/core/aging_map.hpp>
#include <ibwire/mad/way.hpp>

#include <algorithm>
#include <array>

namespace ibwire {

/// Who asks or is asked. It is three words, so that tables of parties stay small and quick.
class Party {
public:
    constexpr Party() = default;

    /// By LID and GID: hosts behind one router share a LID.
    static constexpr Party host(const Address& address) {
        const Gid gid = address.gid.value_or(Gid{});
        return {address.lid.value(), gid.prefix, gid.guid.value()};
    }

    /// By LID alone where there is one: an SA may be asked at one GID and answer from another.
    static constexpr Party service(const Address& address) {
        return address.lid == Lid{} ? host(address) : Party{address.lid.value(), 0, 0};
    }

    /// Where a directed route starts. The LIDs of its packet say nothing.
    static constexpr Party start_of(const Way& way) {
        return {way.dr_slid.is_permissive() ? any_start : way.dr_slid.value(), 0, 0};
    }

    /// Where a directed route ends, or where it is after `most_hops`. Unknown if it `is_cut`.
    static constexpr Party end_of(const Way& way, unsigned most_hops = 63) {
        const unsigned hops = std::min(way.hops, std::min(most_hops, 63U));
        if (way.path.size() > Route::most_hops) [[likely]]
            return after(way.path, hops);
        if (way.is_cut()) return {};
        std::array<std::byte, Route::most_hops + 1> padded{};
        std::copy(way.path.begin(), way.path.end(), padded.begin());
        return after(padded, hops);
    }

    /// Whether the two are equal, or differ only in that one has no GID.
    constexpr bool may_be(const Party& other) const {
        const Party bare{tag_, 0, 0};
        return tag_ == other.tag_ && (*this == other || *this == bare || other == bare);
    }

    /// One word that depends on all three, for `hash_words`.
    constexpr u64 digest() const { return tag_ + high_ * 0x1'0003 + low_ * 0x3'0005; }
    constexpr u64 hash() const { return detail::hash_words(tag_, high_, low_); }

    friend constexpr bool operator==(const Party&, const Party&) = default;

    /// "LID 4", "10.0.0.1", "fe80::2", "route 0,1,3", or "directed routes" for their start.
    friend std::string to_string(const Party& party) {
        if ((party.tag_ & is_route) != 0) return party.route_text();
        if (party.tag_ == any_start) return "directed routes";
        const AnyLid lid = AnyLid::numbered(static_cast<u32>(party.tag_));
        const Gid gid{party.high_, Guid{party.low_}};
        if (gid.is_zero()) return lid == Lid{} ? "unknown" : "LID " + to_string(lid);
        const std::string global = to_string(gid).substr(gid.is_ipv4() ? sizeof "::ffff" : 0);
        return lid == Lid{} ? global : "LID " + to_string(lid) + " (" + global + ")";
    }

private:
    static constexpr u64 is_route = u64{1} << 32;
    static constexpr u32 any_start = 0xFFFF'FFFF;  // On Omni-Path, 0xFFFF may be a port's LID.
    static constexpr unsigned kept_hops = 16;

    constexpr Party(u64 tag, u64 high, u64 low) : tag_{tag}, high_{high}, low_{low} {}

    static constexpr Party after(ByteSpan path, unsigned hops) {
        const auto eight_hops = [&](unsigned before) {
            const u64 all = load_big<8>(&path[before + 1]);
            return hops >= before + 8 ? all : all & ~(~u64{0} >> 8 * (hops - before));
        };
        const u64 tag = is_route | hops;
        if (hops <= 8) [[likely]]
            return {tag, eight_hops(0), 0};
        u64 beyond = 0;  // Hops past those that are kept only tell routes apart.
        for (unsigned hop = kept_hops + 1; hop <= hops; ++hop) {
            beyond = detail::hash_words(beyond, static_cast<u8>(path[hop]));
        }
        return {beyond << 33 | tag, eight_hops(0), eight_hops(8)};
    }

    std::string route_text() const {
        const auto hops = static_cast<u8>(tag_);
        std::string text = "route 0";
        for (unsigned hop = 0; hop < std::min<unsigned>(hops, kept_hops); ++hop) {
            text.append(",").append(
                std::to_string((hop < 8 ? high_ : low_) >> (56 - hop % 8 * 8) & 0xFF));
        }
        return hops > kept_hops ? text + ",..." : text;
    }

    u64 tag_ = 0;  // A LID; or the route flag and the hop count.
    u64 high_ = 0;
    u64 low_ = 0;
};

}  // namespace ibwire
