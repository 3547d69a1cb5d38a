// Chunks of a capture in, messages out.
#pragma once

#include <ibwire/capture/detail/copies.hpp>
#include <ibwire/capture/frame_reader.hpp>
#include <ibwire/capture/traffic.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>

namespace ibwire {

/// Reads pcap, pcapng and ERF, cut into chunks anywhere. The copies of a packet that a mirror port
/// or `tcpdump -i any` makes are counted, and not delivered.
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
    Result<> feed(ByteSpan chunk, MessageSink deliver);

    /// Delivers the unfinished transfers, and says whether the file was whole.
    Result<> finish(MessageSink deliver);

    /// Says whether the file was whole, and goes on with the next as if they were one: frames are
    /// numbered on, and a transfer may end there.
    Result<> end_file(MessageSink deliver);

    /// Between two files: counts frames that were read in another way, and numbers on after them.
    void pass_over(const TrafficCounts& others) { frames_.start_file((counts_ += others).total()); }

    /// From now on, `watch(const MadFrame&)` hears of each frame that holds a MAD, before its
    /// message is delivered. `watch` must outlive the reading.
    void watch_mads(auto& watch) { mad_watch_.emplace(watch); }

    /// From now on, `watch` hears of each packet of a connected QP, as a message that has only its
    /// frame, its time, its addresses and the destination's QP. `watch` must outlive the reading.
    void watch_data(auto& watch) { watch_.emplace(watch); }

    /// What the frames so far have held.
    const TrafficCounts& counts() const { return counts_; }

    /// What a pcapng file says of the interface of the latest frame. A trace has its port there.
    std::string_view interface_description() const { return frames_.interface_description(); }

    /// Inside `deliver`: the first comment that a pcapng file has on the latest frame.
    std::string_view comment() const { return frames_.comment(); }

private:
    FrameReader frames_;
    detail::Copies copies_;
    RmppReassembler reassembler_;
    std::optional<MessageSink> watch_;
    std::optional<FunctionRef<void(const MadFrame&)>> mad_watch_;
    TrafficCounts counts_;
    std::string error_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/capture/detail/reader.ipp>
#endif
