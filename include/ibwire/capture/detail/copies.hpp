// Knowing a packet that the capture has seen already, on another port or interface.
#pragma once

#include <ibwire/capture/detail/packet_headers.hpp>
#include <ibwire/capture/frame.hpp>
#include <ibwire/mad/codes.hpp>
#include <ibwire/mad/message.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <vector>

namespace ibwire::detail {

/// A copy has the same MAD, addresses and PSN as a packet just before it. A sender gives a retry
/// the next PSN, and waits for a timeout first.
class Copies {
public:
    /// While it lasts, a MAD that lies in `chunk` is remembered by its place there. Then those that
    /// are still remembered are copied, which in a large chunk are few of all.
    class Within {
    public:
        Within(Copies& copies, ByteSpan chunk) : copies_{copies} { copies.chunk_ = chunk; }
        Within(const Within&) = delete;
        ~Within() { copies_.leave_chunk(); }

    private:
        Copies& copies_;
    };

    /// Whether `datagram` is a copy of one of the latest 256 that were not.
    bool is_copy(const Message& datagram, u32 psn, const Frame& frame) {
        const ByteSpan mad = datagram.bytes;
        const u64 tag = tag_of(mad, psn, datagram);
        const u64 time_ns = frame.time_ns != 0 ? frame.time_ns : datagram.time_ns;
        u8& place = ring_->place_of[tag >> 52];
        if (const Seen& seen = ring_->seen[place]; seen.tag == tag) [[unlikely]] {
            // A merged capture may have the copy earlier than its original.
            const auto [first, last] = std::minmax(time_ns, seen.time_ns);
            if (last - first < window_ns(mad, psn, frame) && std::ranges::equal(seen.mad, mad))
                return true;
        }
        ++added_;
        ring_->seen[place = ++newest_] = {tag, time_ns, mad};
        if (!lies_in(chunk_, mad)) [[unlikely]]
            keep(newest_);
        return false;
    }

private:
    using Bytes = std::array<std::byte, ib_mad_size>;

    static constexpr std::size_t remembered = 256;

    struct Seen {
        u64 tag = 0;
        u64 time_ns = 0;
        ByteSpan mad;
    };

    struct Ring {
        std::array<u8, 4096> place_of{};  // By the top bits of a tag.
        std::array<Seen, remembered> seen{};
        std::array<Bytes, remembered> kept;  // Unset until used: a small file touches few pages.
        std::array<std::vector<std::byte>, remembered> kept_long;  // Omni-Path's.
    };

    [[gnu::noinline]] void leave_chunk() {
        for (std::size_t age = 0; age < std::min(added_, remembered); ++age) keep(newest_ - age);
        added_ = 0;
        chunk_ = {};
    }

    void keep(std::size_t place) {
        place %= remembered;
        ByteSpan& mad = ring_->seen[place].mad;
        std::byte* kept = ring_->kept[place].data();
        if (mad.size() > ib_mad_size) {
            std::vector<std::byte>& room = ring_->kept_long[place];
            if (room.size() < mad.size()) room.resize(mad.size());
            kept = room.data();
        }
        if (mad.data() != kept && !mad.empty()) std::memcpy(kept, mad.data(), mad.size());
        mad = {kept, mad.size()};
    }

    /// A made-up packet has none, and no PSN either. A real QP's first PSN is zero too.
    static bool has_icrc(ByteSpan mad, const Frame& frame) {
        const ByteSpan trailer{mad.data() + mad.size(), frame.bytes.data() + frame.bytes.size()};
        return trailer.size() >= 4 && load_big<4>(trailer.data()) != 0;
    }

    static u64 window_ns(ByteSpan mad, u32 psn, const Frame& frame) {
        if (psn != packet::Bth::no_psn && (psn != 0 || has_icrc(mad, frame))) return 50'000'000;
        // Only the sniffer's clock tells. A capture card's own ERF file has none, nor has a made-up
        // capture that starts in 1970.
        if (frame.time_ns < ns_per_second) return 0;
        // An old trace, which is framed in ERF, has copies only if it was merged with itself.
        return frame.link == LinkType::erf ? 1 : 500'000;
    }

    /// From the two ends, the method, the TID, and an RMPP segment's number or a CM message's ids.
    /// Never zero.
    static u64 tag_of(ByteSpan mad, u64 salt, const Message& datagram) {
        const auto word = [mad](std::size_t at) -> u64 {
            return at + 8 <= mad.size() ? load_big<8>(mad.data() + at) : 0;
        };
        const auto digest = [](const Address& end) -> u64 {
            return end.lid.value() + (end.gid ? end.gid->prefix * 5 + end.gid->guid.value() : 0);
        };
        // The products are independent, so that the look-up need not wait for a chain of them.
        const u64 ends = digest(datagram.source) + std::rotl(digest(datagram.destination), 16);
        return ((ends + std::rotl(salt, 32)) * 0x9E37'79B9'7F4A'7C15 +
                word(0) * 0xD6E8'FEB8'6659'FD93 + word(8) * 0xC2B2'AE3D'27D4'EB4F +
                word(24) * 0x1656'67B1'9E37'79F9) |
               1;
    }

    std::unique_ptr<Ring> ring_{new Ring};
    u8 newest_ = 0;
    ByteSpan chunk_;
    std::size_t added_ = 0;  // From this chunk.
};

}  // namespace ibwire::detail
