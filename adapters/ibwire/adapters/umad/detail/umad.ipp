#pragma once

#include <ibwire/adapters/umad.hpp>
#include <ibwire/adapters/umad/detail/open_port.hpp>

namespace ibwire {

[[gnu::cold]] IBWIRE_INLINE Result<Umad> Umad::open(const PortChoice& choice) {
    umad_init();
    const auto devices = list_devices();
    if (!devices) return devices.error();
    const Result<ChosenPort> chosen = choose_port(choice, *devices);
    if (!chosen) return chosen.error();
    auto port = std::make_unique<detail::OpenPort>();
    if (const Result<> opened = port->open(*chosen); !opened) return opened.error();
    return Umad{std::move(port)};
}

IBWIRE_INLINE Umad::Umad(std::unique_ptr<detail::OpenPort> opened) : open_{std::move(opened)} {}
IBWIRE_INLINE Umad::Umad(Umad&& other) noexcept = default;
IBWIRE_INLINE Umad& Umad::operator=(Umad&& other) noexcept = default;
[[gnu::cold]] IBWIRE_INLINE Umad::~Umad() = default;

IBWIRE_INLINE Result<> Umad::send(const Address& to, ByteSpan bytes, Duration timeout) {
    return open_->send(to, bytes, timeout);
}

IBWIRE_INLINE Result<std::optional<Received>> Umad::receive(Duration timeout) {
    const Duration start = now();
    for (Duration left = timeout;;) {
        const int cause = open_->read(left);
        if (cause == 0) return std::optional{open_->received()};
        if (cause != ETIMEDOUT && cause != EAGAIN && cause != EINTR) {
            return detail::port_error("cannot receive on ", local_port(), cause);
        }
        const Duration spent = now() - start;
        if (spent >= timeout) return std::optional<Received>{};
        left = timeout - spent;
    }
}

[[gnu::cold]] IBWIRE_INLINE Result<Port> Umad::port() {
    if (const Result<> read = open_->refresh(); !read) return read.error();
    return Port{local_port()};
}

[[gnu::cold]] IBWIRE_INLINE Result<> Umad::listen(MgmtClass mgmt_class, Method method) {
    Result<> claimed = listen({mgmt_class, method});
    if (!claimed) return claimed;
    return listen({mgmt_class, method, class_version(mgmt_class, local_port().dialect)});
}

IBWIRE_INLINE Result<> Umad::listen(const Claim& claim) { return open_->listen(claim); }

IBWIRE_INLINE int Umad::descriptor() const { return open_->descriptor(); }
IBWIRE_INLINE const LocalPort& Umad::local_port() const { return open_->local(); }

}  // namespace ibwire
