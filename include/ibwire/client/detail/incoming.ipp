#pragma once

#include <ibwire/client/detail/switchboard.hpp>
#include <ibwire/client/incoming.hpp>

namespace ibwire {

IBWIRE_INLINE void detail::Switchboard::hand_over(std::size_t route, const Reply& kept) {
    Incoming request{self, kept};
    if (const std::shared_ptr<Handler> handler = routes_[route].handler; *handler)
        (*handler)(request);
}

IBWIRE_INLINE Incoming::Incoming(std::weak_ptr<detail::Switchboard> switchboard, const Reply& kept)
    : switchboard_{std::move(switchboard)} {
    message_.assign(kept.from, kept.mad.bytes());
}

IBWIRE_INLINE Incoming& Incoming::operator=(Incoming&& other) noexcept {
    if (this == &other) return *this;
    ignore();
    switchboard_ = std::move(other.switchboard_);
    message_ = std::move(other.message_);
    return *this;
}

IBWIRE_INLINE Incoming::~Incoming() { ignore(); }

IBWIRE_INLINE void Incoming::ignore() {
    if (const auto switchboard = switchboard_.lock()) switchboard->close(from(), mad());
    switchboard_.reset();
}

IBWIRE_INLINE Result<> Incoming::send(ByteSpan reply) {
    const auto switchboard = switchboard_.lock();
    if (!switchboard) {
        return Error::transport("this request has been answered, or its client is gone",
                                std::errc::not_connected);
    }
    ignore();
    if (mad().method() == Method::send) return Error::malformed("a Send has no reply");
    return switchboard->transport().send(from(), reply, Duration::zero());
}

IBWIRE_INLINE Result<> Incoming::echo(Status status) {
    std::vector<std::byte> reply;
    if (is_open()) write_echo(reply, mad(), status);
    return send(reply);
}

}  // namespace ibwire
