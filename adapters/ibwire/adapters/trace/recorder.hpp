// A transport that records what another carries.
#pragma once

#include <ibwire/adapters/trace/writer.hpp>
#include <ibwire/client/any_transport.hpp>

namespace ibwire {

/// A transport that writes all that another carries to a trace. Once the trace cannot be written,
/// as on a full disk, nothing more is sent.
///
///     Result<Recorder> recorder = Recorder::open(transport, "run.pcapng");
///     Client client{*recorder};
class Recorder {
public:
    /// Starts a trace at `path`. Borrows an `inner` that is an lvalue, and owns an rvalue.
    static Result<Recorder> open(AnyTransport inner IBWIRE_LIFETIMEBOUND, const std::string& path,
                                 const TraceOptions& options = {}) {
        return start(std::move(inner), [&] { return TraceWriter::create(path, options); });
    }

    /// Adds to a trace that exists. Any number of threads and processes can each do so at once.
    static Result<Recorder> append(AnyTransport inner IBWIRE_LIFETIMEBOUND, const std::string& path,
                                   const TraceOptions& options = {}) {
        return start(std::move(inner), [&] { return TraceWriter::append(path, options); });
    }

    /// Sends `mad`, and records it if that succeeded.
    Result<> send(const Address& to, ByteSpan mad, Duration timeout) {
        const u64 time = time_ns();
        Result<> done = trace_.status();
        if (done) done = inner_.send(to, mad, timeout);
        return done ? trace_.sent(to, mad, time) : done;
    }

    /// Receives a message, and records it.
    Result<std::optional<Received>> receive(Duration timeout) {
        Result<std::optional<Received>> message = inner_.receive(timeout);
        if (!message || !*message) return message;
        const Result<> written = trace_.received(**message, time_ns());
        if (!written) return written.error();
        return message;
    }

    /// The port, read afresh. Later frames show its address.
    Result<Port> port() {
        Result<Port> fresh = inner_.port();
        const Result<> described = fresh ? trace_.describe(*fresh) : success();
        if (!described) return described.error();
        return fresh;
    }

    /// The clock of the inner transport.
    Duration now() { return inner_.now(); }

    /// The descriptor of the inner transport.
    int descriptor() { return inner_.descriptor(); }

    /// The next TID of the inner transport.
    u32 next_tid() { return inner_.next_tid(); }

    /// How long the inner transport lets a poll loop sleep.
    Duration sleep_limit() { return inner_.sleep_limit(); }

    /// Asks the inner transport for others' requests of this class and method.
    Result<> listen(MgmtClass mgmt_class, Method method) {
        return inner_.listen(mgmt_class, method);
    }

    /// The same, with a class version and an OUI.
    Result<> listen(const Claim& claim) { return inner_.listen(claim); }

private:
    Recorder(AnyTransport inner, TraceWriter trace)
        : inner_{std::move(inner)}, trace_{std::move(trace)},
          epoch_{TraceWriter::wall_clock() - static_cast<u64>(inner_.now().count())} {}

    /// A port that cannot be read leaves no file behind.
    static Result<Recorder> start(AnyTransport inner, auto open_trace) {
        const Result<Port> port = inner.port();
        if (!port) return port.error();
        Result<TraceWriter> trace = open_trace();
        if (!trace) return trace.error();
        if (const Result<> begun = trace->describe(*port); !begun) return begun.error();
        return Recorder{std::move(inner), *std::move(trace)};
    }

    /// By the transport's clock, so that a virtual timeout has its length in the trace.
    u64 time_ns() { return epoch_ + static_cast<u64>(inner_.now().count()); }

    AnyTransport inner_;
    TraceWriter trace_;
    u64 epoch_;
};

}  // namespace ibwire
