// The end that `ibwire run` has of a program's open port.
#pragma once

#include "run/protocol.hpp"
#include "run/rings.hpp"

#include <ibwire/core/function_ref.hpp>

namespace ibwire::tool {

/// It never waits, so that a program that does not read holds up no other.
class Channel {
public:
    using FrameSink = FunctionRef<void(const ib_user_mad_t& header, ByteSpan mad)>;

    /// `number` is one that no other channel has had. The socket is borrowed.
    Channel(u32 number, int socket, Rings::Mapping rings)
        : number_{number}, socket_{socket}, rings_{std::move(rings)} {}
    Channel(const Channel&) = delete;
    ~Channel() { rings_->ended = true; }

    u32 number() const { return number_; }

    /// Whether `read_frames` or `flush` would move any bytes.
    bool has_work() const;

    /// Whether there is output that did not fit the ring.
    bool is_blocked() const { return written_ < output_.size(); }

    /// False if the program broke the protocol.
    bool read_frames(FrameSink take);

    /// Whether the program has closed the port, even if the server has yet to see that.
    bool is_closed() const;

    /// Queues a frame for `flush`, or drops it if the program has left too much unread.
    void post(const ib_user_mad_t& header, ByteSpan mad);

    /// Answers a claim or a release.
    void give(Verdict verdict) { rings_->verdict = verdict; }

    /// Writes what fits, and wakes a program that is known to sleep.
    void flush();

    /// Makes the program's descriptor readable if a frame waits. It may be in a `poll` of its own.
    void ring_bell();

    /// While this holds, the program rings after it has written.
    void set_asleep(bool asleep) { rings_->to_fabric.sleepers = asleep ? 1 : 0; }

private:
    /// About the 200,000 MADs that Linux queues. The last message may go beyond it.
    static constexpr std::size_t max_backlog = 64 << 20;

    u32 number_;
    int socket_;
    Rings::Mapping rings_;
    std::vector<std::byte> input_;
    std::vector<std::byte> output_;
    std::size_t written_ = 0;
    bool has_dropped_ = false;
};

}  // namespace ibwire::tool
