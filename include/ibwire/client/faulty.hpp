// A transport that loses, delays, repeats and reorders what another carries.
#pragma once

#include <ibwire/client/any_transport.hpp>

namespace ibwire {

/// Each number is the chance, from 0 to 1, that one message suffers that fault.
struct Faults {
    u64 seed = 1;
    double drop_sent = 0;
    double drop_received = 0;
    double repeat = 0;   ///< A received message comes again, up to `longest_delay` later.
    double delay = 0;    ///< A received message is held for up to `longest_delay`.
    double reorder = 0;  ///< A received message is held until the next, or for `longest_delay`.
    Duration longest_delay = std::chrono::milliseconds{50};
};

/// How many messages have suffered each fault.
struct FaultCounts {
    u64 dropped_sent = 0;
    u64 dropped_received = 0;
    u64 repeated = 0;
    u64 delayed = 0;
    u64 reordered = 0;
};

namespace detail {
class Disturbance;
}

/// A `Transport` that injects faults into another. One seed gives the same faults on every
/// platform, given the same messages in the same order.
class FaultyTransport {
public:
    /// Borrows a transport that is an lvalue, and owns one that is an rvalue.
    FaultyTransport(AnyTransport inner IBWIRE_LIFETIMEBOUND, const Faults& faults);

    FaultyTransport(FaultyTransport&& other) noexcept;
    FaultyTransport& operator=(FaultyTransport&& other) noexcept;
    ~FaultyTransport();

    /// The faults so far.
    const FaultCounts& injected() const;

    /// Passes a message on, or loses it.
    Result<> send(const Address& to, ByteSpan mad, Duration timeout);

    /// The next message that is neither lost nor still held back.
    Result<std::optional<Received>> receive(Duration timeout);

    /// Wakes a poll loop for what is held back, which makes no descriptor readable.
    Duration sleep_limit();

    /// The inner transport's.
    Result<Port> port() { return inner_.port(); }
    /// The inner transport's.
    Duration now() { return inner_.now(); }
    /// The inner transport's.
    int descriptor() { return inner_.descriptor(); }
    /// The inner transport's.
    u32 next_tid() { return inner_.next_tid(); }
    /// The inner transport's.
    Result<> listen(MgmtClass mgmt_class, Method method) {
        return inner_.listen(mgmt_class, method);
    }
    /// The inner transport's.
    Result<> listen(const Claim& claim) { return inner_.listen(claim); }

private:
    AnyTransport inner_;
    std::unique_ptr<detail::Disturbance> disturbance_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/client/detail/faulty.ipp>
#endif
