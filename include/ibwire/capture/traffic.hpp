// What the frames of a capture hold, and how many there are of each kind.
#pragma once

#include <ibwire/core/names.hpp>

#include <array>
#include <numeric>

namespace ibwire {

/// How many tunnels or mirror headers may lie around a packet.
inline constexpr unsigned max_tunnel_depth = 4;

/// What a frame holds.
enum class Traffic : u8 {
    mad,
    copy,  ///< A MAD's packet, seen again on another port or interface.
    rdma,
    network,
    opa_16b,  ///< Marked as an Omni-Path 16B packet, but its header says otherwise.
    too_deep,
    snapped,
    damaged,
    unknown_link,
};

inline constexpr Name traffic_names[] = {
    {Traffic::mad, "MADs"},
    {Traffic::copy, "copies of those"},
    {Traffic::rdma, "other InfiniBand, RoCE or Omni-Path packets"},
    {Traffic::network, "other Ethernet or IP packets"},
    {Traffic::opa_16b, "Omni-Path 16B packets by their mark, but not by their header"},
    {Traffic::too_deep, "inside more than the limit of 4 tunnels"},
    {Traffic::snapped, "cut inside their headers by the snap length"},
    {Traffic::damaged, "too short for their own headers"},
    {Traffic::unknown_link, "of a link type that carries no MADs"},
};
static_assert(max_tunnel_depth == 4);
constexpr Names names_of(Traffic /*tag*/) { return traffic_names; }

/// How many frames of each kind a capture held.
class TrafficCounts {
public:
    u64& operator[](Traffic kind) { return counts_[static_cast<std::size_t>(kind)]; }
    u64 operator[](Traffic kind) const { return counts_[static_cast<std::size_t>(kind)]; }

    /// All the frames.
    u64 total() const { return std::accumulate(counts_.begin(), counts_.end(), u64{0}); }

    /// Adds the frames of another capture.
    TrafficCounts& operator+=(const TrafficCounts& more) {
        for (std::size_t kind = 0; kind < counts_.size(); ++kind)
            counts_[kind] += more.counts_[kind];
        return *this;
    }

    /// The frames that may hold a MAD which could not be reached.
    u64 lost() const {
        return (*this)[Traffic::snapped] + (*this)[Traffic::damaged] + (*this)[Traffic::too_deep];
    }

    /// "21 frames: 20 other InfiniBand, RoCE or Omni-Path packets; 1 other Ethernet or IP packets"
    friend std::string to_string(const TrafficCounts& counts) {
        u64 total = 0;
        std::string kinds;
        for (const Name& kind : traffic_names) {
            const u64 count = counts.counts_[kind.code];
            if (count == 0) continue;
            kinds +=
                (total == 0 ? ": " : "; ") + std::to_string(count) + ' ' + std::string{kind.text};
            total += count;
        }
        return std::to_string(total) + (total == 1 ? " frame" : " frames") + kinds;
    }

private:
    std::array<u64, std::size(traffic_names)> counts_{};
};

}  // namespace ibwire
