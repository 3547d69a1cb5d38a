// Another port's request, as bytes. `agent::serve` gives it types.
#pragma once

#include <ibwire/client/request.hpp>
#include <ibwire/mad/owned_message.hpp>

namespace ibwire {

namespace detail {
class Switchboard;
}

/// A request that has come in, and the means to answer it once. It owns its bytes, so it can be
/// moved out of its handler and answered later, on the client's thread. Until it is answered or
/// destroyed, its sender's resends are ignored. Destroyed unanswered, it leaves the sender waiting.
class Incoming {
public:
    Incoming(Incoming&& other) noexcept = default;
    Incoming& operator=(Incoming&& other) noexcept;
    ~Incoming();

    /// The whole request.
    Mad mad() const& { return message_.mad(); }
    void mad() const&& = delete;

    /// Its sender.
    const Address& from() const { return message_.peer; }

    /// Sends `reply`, which is whole: see `begin_reply`. It is an error to answer twice, to answer
    /// a Send, or to answer once the client is gone.
    Result<> send(ByteSpan reply);

    /// Sends the request's own payload back, with `status`.
    Result<> echo(Status status = {});

    /// Ends it without a reply. A resend then reaches the handler.
    void ignore();

    /// Whether it can still be answered.
    bool is_open() const { return !switchboard_.expired(); }

private:
    friend class detail::Switchboard;

    Incoming(std::weak_ptr<detail::Switchboard> switchboard, const Reply& kept);

    std::weak_ptr<detail::Switchboard> switchboard_;  // Empty once it is answered.
    OwnedMessage message_;
};

/// Anything that can be called with an `Incoming&`, which it may move from.
using RequestHandler = detail::Callback<Incoming&>;

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/client/detail/incoming.ipp>
#endif
