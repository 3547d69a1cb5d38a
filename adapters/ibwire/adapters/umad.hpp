// The transport for real ports. Link with -libumad.
#pragma once

#include <ibwire/adapters/umad/choice.hpp>

#include <memory>

namespace ibwire {

namespace detail {
class OpenPort;
}

/// An open local port, for one thread at a time. It is a `Transport`. The kernel does RMPP.
///
///     auto port = Umad::open();                                   // the first active one
///     auto port = Umad::open({.device = "mlx5_0", .number = 1});
class Umad {
public:
    /// Opens the port that `choose_port` picks, or says what to do about it.
    static Result<Umad> open(const PortChoice& choice = {});

    Umad(Umad&& other) noexcept;
    Umad& operator=(Umad&& other) noexcept;
    ~Umad();

    /// Sends one message. The kernel waits `timeout` for its reply, and then reports a timeout.
    Result<> send(const Address& to, ByteSpan bytes, Duration timeout);

    /// The next message, or nothing once `timeout` has passed. A signal does not end the wait.
    Result<std::optional<Received>> receive(Duration timeout);

    /// Reads the port's state afresh.
    Result<Port> port();

    /// Claims others' requests of one kind. Only one program on a port can have each.
    Result<> listen(const Claim& claim);

    /// The same, in InfiniBand's class version and on Omni-Path in its own too.
    Result<> listen(MgmtClass mgmt_class, Method method);

    /// The steady clock.
    static Duration now() { return std::chrono::steady_clock::now().time_since_epoch(); }

    /// Counts for all clients of this port.
    u32 next_tid() { return ++last_tid_; }

    /// `poll` finds this readable when `receive` has something.
    int descriptor() const;

    /// The port that was chosen, as it was at the last `open` or `port`.
    const LocalPort& local_port() const;

private:
    explicit Umad(std::unique_ptr<detail::OpenPort> opened);

    std::unique_ptr<detail::OpenPort> open_;
    // From the clock, since ibsim hands a program the late replies to the one before it.
    u32 last_tid_ = static_cast<u32>(now() / std::chrono::microseconds{1});
};

static_assert(Listening<Umad> && Claiming<Umad> && Pollable<Umad> && Numbering<Umad>);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/umad/detail/umad.ipp>
#endif
