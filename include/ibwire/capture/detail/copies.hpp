// Knowing a packet that the capture has seen already, on another port or interface.
#pragma once

#include <ibwire/capture/frame.hpp>
#include <ibwire/mad/codes.hpp>
#include <ibwire/mad/message.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>

namespace ibwire::detail {

/// A copy has the same MAD, addresses and PSN as a packet just before it. A sender gives a retry
/// the next PSN, and waits for a timeout first.
class Copies {
public:
    /// Whether `datagram` is a copy of one of the latest 256 that were not.
    bool is_copy(const Message& datagram, u32 psn, const Frame& frame) {
        if (datagram.bytes.size() != ib_mad_size) [[unlikely]] {
            return is_copy(padded(datagram.bytes).data(), hash_of(datagram.bytes), datagram, psn,
                           frame);
        }
        return is_copy(datagram.bytes.data(), 0, datagram, psn, frame);
    }

private:
    using Bytes = std::array<std::byte, ib_mad_size>;

    struct Seen {
        u64 tag = 0;
        u64 time_ns = 0;
    };

    struct Ring {
        std::array<u8, 4096> place_of{};  // By the top bits of a tag.
        std::array<Seen, 256> seen{};
        std::array<Bytes, 256> bytes;  // Unset until used, so that a small file touches few pages.
    };

    bool is_copy(const std::byte* mad, u64 salt, const Message& datagram, u32 psn,
                 const Frame& frame) {
        const u64 tag = tag_of(mad, salt + psn, datagram);
        const u64 time_ns = frame.time_ns != 0 ? frame.time_ns : datagram.time_ns;
        Ring& ring = *ring_;
        u8& place = ring.place_of[tag >> 52];
        if (ring.seen[place].tag == tag) [[unlikely]] {
            // A merged capture may have the copy earlier than its original.
            const auto [first, last] = std::minmax(time_ns, ring.seen[place].time_ns);
            if (last - first < window_ns(psn, frame) &&
                std::memcmp(ring.bytes[place].data(), mad, ib_mad_size) == 0) {
                return true;
            }
        }
        const u8 newest = place = ++newest_;
        ring.seen[newest] = {tag, time_ns};
        std::memcpy(ring.bytes[newest].data(), mad, ib_mad_size);
        return false;
    }

    static u64 window_ns(u32 psn, const Frame& frame) {
        if (psn != 0) return 50'000'000;
        // Only the sniffer's clock tells. A capture card's own ERF file has none, nor has a made-up
        // capture that starts in 1970.
        if (frame.time_ns < ns_per_second) return 0;
        // An old trace, which is framed in ERF, has copies only if it was merged with itself.
        return frame.link == LinkType::erf ? 1 : 500'000;
    }

    /// From the two ends, the method, the TID, and an RMPP segment's number or a CM message's ids.
    /// Never zero.
    static u64 tag_of(const std::byte* mad, u64 salt, const Message& datagram) {
        const auto word = [mad](std::size_t at) {
            u64 value = 0;
            std::memcpy(&value, mad + at, sizeof value);
            return value;
        };
        const auto digest = [](const Address& end) -> u64 {
            return end.lid.value() + (end.gid ? end.gid->prefix * 5 + end.gid->guid.value() : 0);
        };
        u64 tag = salt;
        for (const u64 part :
             {digest(datagram.source), digest(datagram.destination), word(0) + word(24), word(8)}) {
            tag = (std::rotl(tag, 29) + part) * 0x9E37'79B9'7F4A'7C15;
        }
        return tag | 1;
    }

    [[gnu::noinline]] static Bytes padded(ByteSpan mad) {
        Bytes bytes{};
        std::copy_n(mad.begin(), std::min(mad.size(), bytes.size()), bytes.begin());
        return bytes;
    }

    static u64 hash_of(ByteSpan mad) {
        return std::hash<std::string_view>{}(
            {reinterpret_cast<const char*>(mad.data()), mad.size()});
    }

    std::unique_ptr<Ring> ring_{new Ring};
    u8 newest_ = 0;
};

}  // namespace ibwire::detail
