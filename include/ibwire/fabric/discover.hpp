// Finding the nodes and cables of an InfiniBand or Omni-Path fabric.
#pragma once

#include <ibwire/client/client.hpp>
#include <ibwire/fabric/discovery.hpp>

namespace ibwire {

/// Whom discovery asks.
enum class DiscoverBy : u8 {
    /// The SA if it answers and shows the whole fabric, and otherwise the nodes. With a limit on
    /// hops, the nodes.
    best,
    /// Each node, by directed route. It needs no subnet manager, and shows the fabric as it is now.
    route,
    /// The SA, in four queries. It shows the fabric as of the subnet manager's last sweep.
    sa,
};

/// How `discover` works, and how far.
struct DiscoveryOptions {
    DiscoverBy by = DiscoverBy::best;
    /// The port to start from, which becomes the topology's home. Otherwise the client's own.
    std::optional<AnyLid> from = {};
    /// Finds only the nodes that are at most this many cables from the start.
    std::optional<unsigned> max_hops = {};
};

/// Drives `client` until the fabric is known. Gives an error only if not even the start answers:
/// whatever else is missing is in `Discovery::unreached`.
IBWIRE_INLINE Result<Discovery> discover(Client& client, const DiscoveryOptions& options = {});

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fabric/detail/discover.ipp>
#endif
