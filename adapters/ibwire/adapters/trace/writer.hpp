// The file of a trace: what one port sends and receives, as the wire would show it.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/registry.hpp>

#include <unistd.h>

#include <functional>
#include <memory>

namespace ibwire {

/// How a trace is written.
struct TraceOptions {
    bool replace = false;    ///< Else a file that exists is an error.
    bool show_keys = false;  ///< Else keys are recorded as zeros.
    /// The records whose `Secret` fields are keys. Add your own with `registry.with`.
    Registry registry = Registry::built_in();
};

/// Writes a trace. Thread-safe. Each message is one `write` to the end of the file, so that it
/// outlives the process and several processes can share a trace. After one write has failed, all
/// do.
class TraceWriter {
public:
    /// As POSIX's `write`.
    using Write = std::function<ssize_t(int descriptor, const void* bytes, std::size_t size)>;

    /// Starts a trace that only its owner can read.
    static Result<TraceWriter> create(const std::string& path, const TraceOptions& options = {});

    /// Adds to a trace that `create` has made, perhaps in another process. The requests of each
    /// writer stay apart from all others'. All bytes go through `write`, which may gather them.
    static Result<TraceWriter> append(const std::string& path, const TraceOptions& options = {},
                                      Write write = ::write);

    TraceWriter(TraceWriter&& other) noexcept;
    TraceWriter& operator=(TraceWriter&& other) noexcept;
    ~TraceWriter();

    /// Names the local end of the messages that follow. The first port that is described to an
    /// empty file goes into its header.
    Result<> describe(const Port& port);

    /// Makes a file to which nothing was written a capture of no frames.
    Result<> finish();

    /// Writes a message that the port sent. Senders that each count their own TIDs, as umad agents
    /// do, need an `agent` number each.
    Result<> sent(const Address& to, ByteSpan mad, u64 time_ns = wall_clock(), u32 agent = 0);

    /// Writes a message that came to the port; a reply has the `agent` of its request. A timeout is
    /// not on the wire, and so is not written.
    Result<> received(const Received& message, u64 time_ns = wall_clock(), u32 agent = 0);

    /// The first failure to write, if there was one.
    Result<> status() const;

    /// Nanoseconds since 1970.
    static u64 wall_clock() {
        return static_cast<u64>(
            Duration{std::chrono::system_clock::now().time_since_epoch()}.count());
    }

private:
    struct State;

    explicit TraceWriter(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/trace/detail/writer.ipp>
#endif
