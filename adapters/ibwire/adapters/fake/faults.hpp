// Trouble that a test scripts, and the requests that it reads back.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/mad/owned_message.hpp>

#include <functional>

namespace ibwire::fake {

/// What becomes of a request.
struct Fault {
    enum class Kind : u8 { none, refuse, ignore, lose_reply };

    Kind kind = Kind::none;
    Status status = {};
    Duration delay = {};

    /// The agent says that it is busy.
    static constexpr Fault busy() { return reply_with(Status::busy); }
    /// The request is refused, and has no other effect.
    static constexpr Fault reply_with(Status status) { return {Kind::refuse, status}; }
    /// The request never arrives at its agent.
    static constexpr Fault silence() { return {Kind::ignore}; }
    /// The request is carried out, but its reply never arrives.
    static constexpr Fault lost_reply() { return {Kind::lose_reply}; }
    /// The reply arrives late, or never if that is past the request's timeout.
    static constexpr Fault late_by(Duration delay) { return {Kind::none, {}, delay}; }
};

/// As a number of times.
inline constexpr std::size_t always = ~std::size_t{0};

/// Says whether a fault applies to a request.
using RequestFilter = std::function<bool(Mad)>;

/// A MAD that a client has sent.
struct LoggedRequest : OwnedMessage {
    Duration time{};  ///< On the SA's clock.
    Lid from;
    Address to;  ///< The message's `peer`.
};

}  // namespace ibwire::fake
