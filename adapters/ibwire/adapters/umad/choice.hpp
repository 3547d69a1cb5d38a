// Which local port to open, or what to tell the user if there is none.
#pragma once

#include <ibwire/adapters/umad/devices.hpp>

namespace ibwire {

/// What is left unset matches any port. The first match that can be used is chosen.
struct PortChoice {
    std::string device{};
    std::optional<unsigned> number{};
    std::optional<Guid> guid{};  ///< The port's, not the node's.
    /// False also takes a port that is not active, where directed routes still work, and an
    /// Ethernet port that is named by its device or GUID.
    bool needs_sm = true;
};

/// Newer adapters show one port as two devices, one for SMPs and one for all other classes.
struct ChosenPort {
    LocalPort general;
    std::optional<LocalPort> smi;  ///< Only on such a split port.
};

/// The port of `devices` that suits `choice` best. An error says what to do if none can be used.
Result<ChosenPort> choose_port(const PortChoice& choice, std::span<const Device> devices);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/umad/detail/choice.ipp>
#endif
