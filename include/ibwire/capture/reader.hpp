// Chunks of a capture in, messages out.
#pragma once

#include <ibwire/capture/frame_reader.hpp>
#include <ibwire/capture/framing.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>

namespace ibwire {

/// How many frames of each kind a capture held.
class TrafficCounts {
public:
    u64& operator[](Traffic kind) { return counts_[static_cast<std::size_t>(kind)]; }
    u64 operator[](Traffic kind) const { return counts_[static_cast<std::size_t>(kind)]; }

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

/// Reads pcap and pcapng, cut into chunks anywhere.
///
///     CaptureReader reader;
///     const auto show = [](const Message& message) { ... };
///     while (more() && reader.feed(next_chunk(), show)) {}
///     Result<> whole = reader.finish(show);
class CaptureReader {
public:
    explicit CaptureReader(RmppLimits limits = {}) : reassembler_{limits} {}

    /// Calls `deliver(const Message&)` for each message that `chunk` completes. A bad MAD is a
    /// message with an `error`. Only damage to the file is an error here, and ends the reading.
    Result<> feed(ByteSpan chunk, auto&& deliver) {
        Message datagram;
        return frames_.feed(chunk, [&](const Frame& frame) {
            const Traffic kind = unwrap(frame, datagram, error_);
            ++counts_[kind];
            if (kind == Traffic::mad) reassembler_.push(datagram, deliver);
        });
    }

    /// Delivers the unfinished transfers, and says whether the file was whole.
    Result<> finish(auto&& deliver) {
        reassembler_.finish(deliver);
        return frames_.finish();
    }

    const TrafficCounts& counts() const { return counts_; }

    /// What a pcapng file says of the interface of the latest frame. A trace has its port there.
    std::string_view interface_description() const { return frames_.interface_description(); }

private:
    FrameReader frames_;
    RmppReassembler reassembler_;
    TrafficCounts counts_;
    std::string error_;
};

}  // namespace ibwire
