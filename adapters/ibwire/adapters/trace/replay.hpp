// A transport that answers from a capture.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/registry.hpp>

#include <functional>
#include <memory>

namespace ibwire {

class CaptureReader;

/// How a capture is loaded for replay.
struct ReplayOptions {
    /// The layouts that say what a request means, and which of its fields are keys. Give the one
    /// that the trace was recorded with.
    Registry registry = Registry::built_in();
    /// A capture whose requests and replies need more bytes than this is refused.
    u64 memory = u64{4} << 30;
};

/// A transport that answers from a capture. Requests are matched by their meaning, whatever their
/// TID or order. Time is virtual, and what went unanswered times out at once.
class Replay {
public:
    /// Takes each message of a capture.
    using Deliver = std::function<void(const Message&)>;
    /// Feeds a whole capture to the reader, along with `deliver`.
    using Read = std::function<Result<>(CaptureReader& reader, const Deliver& deliver)>;

    /// Reads a file, as `read_capture` does. One that breaks off, as after a `kill -9`, answers
    /// from what it has: see `damage`.
    static Result<Replay> open(const std::string& path, const ReplayOptions& options = {});

    /// As `open`, from any source of bytes.
    static Result<Replay> load(const Read& read, const ReplayOptions& options = {});

    Replay(Replay&& other) noexcept;
    Replay& operator=(Replay&& other) noexcept;
    ~Replay();

    /// Why the capture could not be read to its end.
    const std::optional<Error>& damage() const;

    /// Whether ibwire recorded the capture. It then lacks the retries that a kernel made.
    bool is_own_trace() const;

    /// Queues the recorded answer. A request that the capture lacks is an error, which shows the
    /// nearest one that it has.
    Result<> send(const Address& to, ByteSpan bytes, Duration timeout);

    /// The next queued message. If there is none, the clock moves on by `timeout` at once.
    Result<std::optional<Received>> receive(Duration timeout);

    /// Asks for the Reports or Traps that came to the port. Each follows the request after which
    /// it came.
    Result<> listen(MgmtClass mgmt_class, Method method);

    /// The port that the trace describes, or that another program's capture seems to be from.
    Result<Port> port() const;

    /// The virtual clock, which starts at zero.
    Duration now() const;

    /// Counts the TIDs of all the clients on this replay.
    u32 next_tid();

    /// Zero: time is virtual, so a poll loop has nothing to sleep for.
    static Duration sleep_limit() { return {}; }

private:
    struct State;

    explicit Replay(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/trace/detail/replay.ipp>
#endif
