// Where requests go: to the SA, or where a redirection points.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/mad/mad.hpp>

namespace ibwire {

/// The SA as `port` sees it. A host is often only a limited member of the default partition.
Address sa_address(const Port& port);

/// Where the ClassPortInfo in a reply with the redirect status points (IBA 13.5.2). A QP or P_Key
/// that it leaves zero stays as in `before`. Nothing if it names no LID.
std::optional<Address> redirection(Mad reply, const Address& before);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/client/detail/addressing.ipp>
#endif
