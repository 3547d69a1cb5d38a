// One type for every transport, so that code written against it needs no templates.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/core/detail/config.hpp>

#include <memory>

namespace ibwire {

/// Any `Transport`, with a default for each optional function that it lacks.
class AnyTransport {
public:
    /// Borrows a transport, which must outlive this.
    template <Transport T>
    AnyTransport(T& transport IBWIRE_LIFETIMEBOUND) : held_{new Holder<T&>{transport}} {}

    /// Owns a transport that is given as an rvalue.
    template <class T>
        requires(!std::is_reference_v<T> && !std::same_as<T, AnyTransport> && Transport<T>)
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint spares the move.
    AnyTransport(T&& transport) : held_{new Holder<T>{std::forward<T>(transport)}} {}

    /// Sends one message. `timeout` is how long its reply is awaited, and zero if none is.
    Result<> send(const Address& to, ByteSpan mad, Duration timeout) {
        return held_->send(to, mad, timeout);
    }

    /// The next message, or nothing once `timeout` has passed.
    Result<std::optional<Received>> receive(Duration timeout) { return held_->receive(timeout); }

    /// The local port, read afresh.
    Result<Port> port() { return held_->port(); }

    /// The transport's clock.
    Duration now() { return held_->now(); }

    /// See `Listening`. Succeeds on a transport that delivers everything unasked.
    Result<> listen(MgmtClass mgmt_class, Method method) {
        return held_->listen(mgmt_class, method);
    }

    /// See `Claiming`. A transport that is only `Listening` is given the class and method.
    Result<> listen(const Claim& claim) { return held_->listen(claim); }

    /// See `Pollable`. It is -1, which `poll` skips, if the transport has none.
    int descriptor() { return held_->descriptor(); }

    /// See `Numbering`. It is zero if the transport does not count.
    u32 next_tid() { return held_->next_tid(); }

    /// See `Waking`. It is the longest of durations if the transport sets no limit.
    Duration sleep_limit() { return held_->sleep_limit(); }

private:
    struct Interface {
        virtual ~Interface() = default;
        virtual Result<> send(const Address& to, ByteSpan mad, Duration timeout) = 0;
        virtual Result<std::optional<Received>> receive(Duration timeout) = 0;
        virtual Result<Port> port() = 0;
        virtual Duration now() = 0;
        virtual Result<> listen(MgmtClass mgmt_class, Method method) = 0;
        virtual Result<> listen(const Claim& claim) = 0;
        virtual int descriptor() = 0;
        virtual u32 next_tid() = 0;
        virtual Duration sleep_limit() = 0;
    };

    template <class T>
    struct Holder final : Interface {
        T transport;

        explicit Holder(T&& given) : transport(std::forward<T>(given)) {}

        Result<> send(const Address& to, ByteSpan mad, Duration timeout) override {
            return transport.send(to, mad, timeout);
        }
        Result<std::optional<Received>> receive(Duration timeout) override {
            return transport.receive(timeout);
        }
        Result<Port> port() override { return transport.port(); }
        Duration now() override { return transport.now(); }

        Result<> listen(MgmtClass mgmt_class, Method method) override {
            if constexpr (Listening<T>) return transport.listen(mgmt_class, method);
            else return listen({mgmt_class, method});
        }
        Result<> listen(const Claim& claim) override {
            if constexpr (Claiming<T>) return transport.listen(claim);
            else if constexpr (Listening<T>)
                return transport.listen(claim.mgmt_class, claim.method);
            else return success();
        }
        int descriptor() override {
            if constexpr (Pollable<T>) return transport.descriptor();
            else return -1;
        }
        u32 next_tid() override {
            if constexpr (Numbering<T>) return transport.next_tid();
            else return 0;
        }
        Duration sleep_limit() override {
            if constexpr (Waking<T>) return transport.sleep_limit();
            else return Duration::max();
        }
    };

    std::unique_ptr<Interface> held_;
};

}  // namespace ibwire
