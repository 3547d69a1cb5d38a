// A port of a fake fabric with nothing on it, for a program that plays the kernel's part itself.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/fabric/node.hpp>
#include <ibwire/ib/port.hpp>

#include <functional>
#include <memory>

namespace ibwire {

class FakeSa;

namespace fake {
namespace detail {
class Network;
}

/// Is given each whole message for a port's software: every response, and each request that neither
/// the node nor the built-in SA takes. It returns false if no program wants a request. It runs
/// under the SA's lock, and so must not call the SA, its ports or its taps.
using Arrival = std::function<bool(const Address& from, ByteSpan mad)>;

}  // namespace fake

/// A bare wire. Unlike a `FakePort` it has no clock, no queue and no timeouts, and leaves TIDs as
/// they are. It keeps its SA alive.
class FakeTap {
public:
    FakeTap(FakeTap&& other) noexcept;
    FakeTap& operator=(FakeTap&& other) noexcept;
    ~FakeTap();

    /// Sends a whole message of any length. An agent's answer arrives before this returns.
    Result<> send(const Address& to, ByteSpan mad);

    /// The port's addresses as they are now.
    Port port() const;

    /// What the node's driver would read, whatever the M_Key and the faults.
    Value<PortInfo> port_info() const;
    Value<NodeInfo> node_info() const;

    /// Says whether a subnet manager runs here, as holding Linux's `issm` file open does. The port
    /// then shows IsSM and sends trap 144, and the built-in manager stops until
    /// `FakeSa::fail_over`.
    void set_sm(bool is_sm);

private:
    friend class FakeSa;

    FakeTap(std::shared_ptr<fake::detail::Network> network, const NodePort& port);

    std::shared_ptr<fake::detail::Network> network_;
    const NodePort* port_;
    bool is_sm_ = false;
};

}  // namespace ibwire
