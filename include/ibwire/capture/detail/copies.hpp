// Knowing a packet that the capture has seen already, on another port or interface.
#pragma once

#include <ibwire/capture/frame.hpp>
#include <ibwire/mad/message.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace ibwire::detail {

/// A copy has the same MAD, addresses and PSN as a packet just before it. A sender gives a retry
/// the next PSN, and waits for a timeout first.
class Copies {
public:
    /// Whether `datagram` is a copy. If not, it is remembered until another takes its slot.
    bool is_copy(const Message& datagram, u32 psn, const Frame& frame) {
        const u64 digest = digest_of(datagram, psn);
        const u64 time_ns = frame.time_ns != 0 ? frame.time_ns : datagram.time_ns;
        Seen& seen = seen_[digest >> (64 - slot_bits)];
        if (seen.digest == digest) [[unlikely]] {
            // A merged capture may have the copy earlier than its original.
            const auto [first, last] = std::minmax(time_ns, seen.time_ns);
            if (last - first < window_ns(psn, frame)) return true;
        }
        seen = {digest, time_ns};
        return false;
    }

private:
    struct Seen {
        u64 digest = 0;
        u64 time_ns = 0;
    };

    static constexpr unsigned slot_bits = 10;

    static u64 window_ns(u32 psn, const Frame& frame) {
        if (psn != 0) return 50'000'000;
        // Only the sniffer's clock tells. A capture card's own ERF file has none, nor has a made-up
        // capture that starts in 1970.
        if (frame.time_ns < ns_per_second) return 0;
        // Traces are framed in ERF, and a simulator that times out at once brings retries close.
        return frame.link == LinkType::erf ? 10'000 : 500'000;
    }

    static u64 word_at(const std::byte* bytes) {
        u64 word = 0;
        std::memcpy(&word, bytes, sizeof word);
        return word;
    }

    static u64 digest_of(const Address& end) {
        return end.gid ? end.lid.value() + end.gid->prefix * 5 + end.gid->guid.value()
                       : end.lid.value();
    }

    static u64 digest_of(const Message& datagram, u32 psn) {
        constexpr u64 odd = 0x9E37'79B9'7F4A'7C15;
        const auto mixed = [](u64 word) { return std::rotl(word * odd, 29); };
        const u64 ends =
            mixed(digest_of(datagram.source) ^ u64{psn} << 32) + digest_of(datagram.destination);
        const ByteSpan mad = datagram.bytes;
        if (mad.size() != 256) [[unlikely]] {
            const std::string_view all{reinterpret_cast<const char*>(mad.data()), mad.size()};
            return (mixed(ends) + std::hash<std::string_view>{}(all)) * odd;
        }
        // Sums, which vectorise, at a fifth of the cost of a hash. The TID is mixed in apart from
        // them, so that a change to it and one to the data cannot cancel.
        std::array<u64, 2> sums{};
#pragma GCC unroll 16
        for (std::size_t at = 0; at < 256; at += 16) {
            sums[0] += word_at(mad.data() + at);
            sums[1] += word_at(mad.data() + at + 8);
        }
        return (mixed(mixed(mixed(ends) + word_at(mad.data() + 8)) + sums[0]) + sums[1]) * odd;
    }

    std::vector<Seen> seen_ = std::vector<Seen>(std::size_t{1} << slot_bits);
};

}  // namespace ibwire::detail
