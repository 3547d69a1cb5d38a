#pragma once

#include <ibwire/adapters/fake/detail/net/network.hpp>
#include <ibwire/adapters/fake_sa.hpp>

namespace ibwire {
namespace fake::detail {

inline Port describe(Network& network, const NodePort& own) {
    const std::scoped_lock lock{network.mutex};
    const Value<PortInfo> info = network.nodes.read<PortInfo>(own);
    Port port;
    port.lid = info.get(&PortInfo::lid);
    port.guid = own.guid;
    port.prefix = info.get(&PortInfo::gid_prefix);
    port.sm_lid = info.get(&PortInfo::master_sm_lid);
    port.sm_sl = info.get(&PortInfo::master_sm_sl);
    const auto given = network.fabric.p_keys(own);
    if (network.nodes.was_set<PKeyTable>(own)) port.p_keys = network.nodes.p_keys(own);
    else if (!given.empty()) port.p_keys.assign(given.begin(), given.end());
    port.dialect = network.settings.dialect;
    port.node_guid = network.fabric.node_of(own).guid;
    port.number = own.number;
    port.lmc = info.get(&PortInfo::lmc);
    return port;
}

/// Gives up a port's claims when it closes.
struct OpenMailbox : Mailbox {
    OpenMailbox(std::shared_ptr<Network> on, const NodePort& at)
        : Mailbox{at}, network{std::move(on)} {}
    OpenMailbox(const OpenMailbox&) = delete;
    OpenMailbox& operator=(const OpenMailbox&) = delete;

    ~OpenMailbox() {
        const std::scoped_lock lock{network->mutex};
        network->programs.close(*this);
    }

    std::shared_ptr<Network> network;
    std::function<void()> while_waiting;
};

}  // namespace fake::detail

IBWIRE_INLINE FakePort::FakePort(std::shared_ptr<fake::detail::Network> network,
                                 const NodePort& port)
    : open_{std::make_unique<fake::detail::OpenMailbox>(std::move(network), port)} {}

IBWIRE_INLINE FakePort::FakePort(FakePort&& other) noexcept = default;
IBWIRE_INLINE FakePort& FakePort::operator=(FakePort&& other) noexcept = default;
IBWIRE_INLINE FakePort::~FakePort() = default;

IBWIRE_INLINE Result<> FakePort::send(const Address& to, ByteSpan bytes, Duration timeout) {
    const std::scoped_lock lock{open_->network->mutex};
    return open_->network->send(open_->port, open_.get(), to, bytes, timeout);
}

[[gnu::noinline]] IBWIRE_INLINE Result<std::optional<Received>>
FakePort::receive(Duration timeout) {
    if (open_->while_waiting) open_->while_waiting();
    const std::scoped_lock lock{open_->network->mutex};
    return open_->network->receive(*open_, timeout);
}

IBWIRE_INLINE Result<Port> FakePort::port() const { return describe(*open_->network, open_->port); }

IBWIRE_INLINE Duration FakePort::now() const { return open_->now; }

IBWIRE_INLINE Result<> FakePort::listen(MgmtClass mgmt_class, Method method) {
    return claim({mgmt_class, method});
}

IBWIRE_INLINE Result<> FakePort::listen(const Claim& wanted) {
    const u8 version = wanted.version != 0 ? wanted.version : class_version(wanted.mgmt_class);
    return claim({wanted.mgmt_class, wanted.method, version,
                  is_oui_vendor(wanted.mgmt_class) ? wanted.oui : 0});
}

IBWIRE_INLINE Result<> FakePort::claim(const Claim& wanted) {
    const std::scoped_lock lock{open_->network->mutex};
    if (open_->network->programs.claim(*open_, wanted)) return success();
    return Error::transport("another program on this port takes these requests",
                            std::errc::address_in_use);
}

IBWIRE_INLINE void FakePort::while_waiting(std::function<void()> act) {
    open_->while_waiting = std::move(act);
}

IBWIRE_INLINE FakeTap::FakeTap(std::shared_ptr<fake::detail::Network> network, const NodePort& port)
    : network_{std::move(network)}, port_{&port} {}

IBWIRE_INLINE FakeTap::FakeTap(FakeTap&& other) noexcept = default;

IBWIRE_INLINE FakeTap& FakeTap::operator=(FakeTap&& other) noexcept {
    std::swap(network_, other.network_);
    std::swap(port_, other.port_);
    std::swap(is_sm_, other.is_sm_);
    return *this;
}

IBWIRE_INLINE FakeTap::~FakeTap() {
    if (!network_) return;
    const std::scoped_lock lock{network_->mutex};
    network_->programs.untap(*port_);
    if (is_sm_) network_->set_sm(*port_, false);
}

IBWIRE_INLINE Result<> FakeTap::send(const Address& to, ByteSpan mad) {
    const std::scoped_lock lock{network_->mutex};
    return network_->send(*port_, nullptr, to, mad, {});
}

IBWIRE_INLINE Port FakeTap::port() const { return describe(*network_, *port_); }

IBWIRE_INLINE Value<PortInfo> FakeTap::port_info() const {
    const std::scoped_lock lock{network_->mutex};
    Value<PortInfo> info = network_->nodes.port_info(*port_, port_->number);
    if (network_->dialect_agent == nullptr) return info;
    // Linux gives an Omni-Path link's speed as the nearest of InfiniBand's.
    const Link& link = network_->cabling.link(*port_);
    fake::detail::show_active(
        info, {opa::in_topology(opa::width_of(link)), opa::in_topology(opa::speed_of(link))});
    return info;
}

IBWIRE_INLINE Value<NodeInfo> FakeTap::node_info() const {
    return fake::detail::node_info(network_->fabric, *port_);
}

IBWIRE_INLINE void FakeTap::set_sm(bool is_sm) {
    const std::scoped_lock lock{network_->mutex};
    if (std::exchange(is_sm_, is_sm) != is_sm) network_->set_sm(*port_, is_sm);
}

}  // namespace ibwire
