// Changing a port's settings or its state.
#pragma once

#include <ibwire/client/calls/smp.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/ib/port.hpp>

namespace ibwire::smp {

/// Anything that can be called with a `MutableView<PortInfo>`, and sets the fields that are to
/// change. It is given the port as it is, except that its two states say "no change".
using PortChange = detail::Callback<MutableView<PortInfo>>;

/// Reads a port, lets `change` edit it, sets it, and yields it as it then is. Nothing changes but
/// what `change` sets. Port 0 of a host is the one that `node` leads to.
///
///     smp::change_port(client, Lid{3}, 7, [](MutableView<PortInfo> port) {
///         port.set(&PortInfo::port_physical_state, PhysicalState::disabled);
///     });
///
/// It sets nothing, and says why, if the port hides its M_Key or would be left without a LID.
IBWIRE_INLINE Result<Value<PortInfo>> change_port(Client& client, const Target& node, u64 port,
                                                  PortChange change);

}  // namespace ibwire::smp

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/change_port.ipp>
#endif
