// One type for every transport, so that code written against it needs no templates.
#pragma once

#include <ibwire/client/transport.hpp>

#include <memory>

namespace ibwire {

/// Borrows a transport that is given as an lvalue, and owns one that is given as an rvalue.
class AnyTransport {
public:
    template <class T>
        requires(!std::same_as<T, AnyTransport> && Transport<T>)
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint spares the move.
    AnyTransport(T&& transport) : held_{std::make_unique<Holder<T>>(std::forward<T>(transport))} {}

    Result<> send(const Address& to, ByteSpan mad, Duration timeout) {
        return held_->send(to, mad, timeout);
    }
    Result<std::optional<Received>> receive(Duration timeout) { return held_->receive(timeout); }
    Result<Port> port() { return held_->port(); }
    Duration now() { return held_->now(); }

    /// Succeeds on a transport that delivers everything unasked.
    Result<> listen(MgmtClass mgmt_class, Method method) {
        return held_->listen(mgmt_class, method);
    }

    /// -1, which `poll` skips, if the transport has none.
    int descriptor() { return held_->descriptor(); }

private:
    struct Interface {
        virtual ~Interface() = default;
        virtual Result<> send(const Address& to, ByteSpan mad, Duration timeout) = 0;
        virtual Result<std::optional<Received>> receive(Duration timeout) = 0;
        virtual Result<Port> port() = 0;
        virtual Duration now() = 0;
        virtual Result<> listen(MgmtClass mgmt_class, Method method) = 0;
        virtual int descriptor() = 0;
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
            else return success();
        }
        int descriptor() override {
            if constexpr (Pollable<T>) return transport.descriptor();
            else return -1;
        }
    };

    std::unique_ptr<Interface> held_;
};

}  // namespace ibwire
