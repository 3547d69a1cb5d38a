#pragma once

#include <ibwire/adapters/fake/detail/net/network.hpp>
#include <ibwire/adapters/fake_sa.hpp>

namespace ibwire {
namespace fake::detail {

/// Where the clients of an SA without a fabric connect.
inline Fabric lone_port() {
    Builder builder;
    builder.add_host("fake");
    Fabric fabric = *std::move(builder).build();
    if (!fabric.set_p_keys("fake", {})) std::abort();
    return fabric;
}

}  // namespace fake::detail

IBWIRE_INLINE FakePort::FakePort(std::shared_ptr<fake::detail::Network> network,
                                 const NodePort& port)
    : network_{std::move(network)}, mailbox_{std::make_shared<fake::detail::Mailbox>(port)} {}

IBWIRE_INLINE Result<> FakePort::send(const Address& to, ByteSpan bytes, Duration timeout) {
    if (bytes.size() < MadHeader::wire_size) return Mad::parse(bytes).error();
    fake::detail::Buffer padded;
    // Linux pads a short MAD with zeros.
    if (bytes.size() < ib_mad_size &&
        (!Mad::over(bytes) || Mad::over(bytes)->dialect() == Dialect::infiniband)) {
        fake::detail::append(padded, bytes, ib_mad_size);
        bytes = padded;
    }
    const std::scoped_lock lock{network_->mutex};
    if (const auto mad = Mad::over(bytes)) network_->send(*mailbox_, to, *mad, timeout);
    else if (timeout > Duration{}) mailbox_->post_copy(to, bytes, timeout, true);
    return success();
}

[[gnu::noinline]] IBWIRE_INLINE Result<std::optional<Received>>
FakePort::receive(Duration timeout) {
    const std::scoped_lock lock{network_->mutex};
    return network_->receive(*mailbox_, timeout);
}

IBWIRE_INLINE Result<Port> FakePort::port() const {
    const std::scoped_lock lock{network_->mutex};
    const fake::detail::Subnet& subnet = network_->subnet;
    const NodePort& own = mailbox_->port;
    const auto keys = subnet.fabric().p_keys(own);
    Port port;
    port.lid = own.lid;
    port.guid = own.guid;
    port.prefix = subnet.settings().prefix;
    port.sm_lid = subnet.sm().lid;
    if (!keys.empty()) port.p_keys.assign(keys.begin(), keys.end());
    port.dialect = subnet.settings().dialect;
    port.node_guid = subnet.fabric().node_of(own).guid;
    port.number = own.number;
    port.lmc = own.lmc;
    return port;
}

IBWIRE_INLINE Duration FakePort::now() const { return mailbox_->now; }

IBWIRE_INLINE Result<> FakePort::listen(MgmtClass mgmt_class, Method method) {
    const std::scoped_lock lock{network_->mutex};
    const bool reports = mgmt_class == MgmtClass::subn_adm && method == Method::report;
    if (reports && !std::exchange(mailbox_->wants_reports, true)) {
        network_->listeners.insert({&mailbox_->port, mailbox_});
    }
    return success();
}

IBWIRE_INLINE FakeSa::FakeSa(fake::Fabric fabric, const fake::Settings& settings)
    : network_{std::make_shared<fake::detail::Network>(std::move(fabric), settings, true)} {}

IBWIRE_INLINE FakeSa::FakeSa(const fake::Settings& settings)
    : network_{
          std::make_shared<fake::detail::Network>(fake::detail::lone_port(), settings, false)} {}

IBWIRE_INLINE Result<FakeSa> FakeSa::load(const std::string& path, const fake::Settings& settings) {
    Result<fake::Fabric> fabric = fake::read_topology(path);
    if (!fabric) return fabric.error();
    return FakeSa{std::move(*fabric), settings};
}

IBWIRE_INLINE const fake::Fabric& FakeSa::fabric() const { return network_->subnet.fabric(); }

IBWIRE_INLINE Result<FakePort> FakeSa::connect(const Where& where) const {
    const Result<const NodePort*> port = find_end_port(where);
    if (!port) return port.error();
    return FakePort{network_, **port};
}

IBWIRE_INLINE Result<> FakeSa::add(const AttributeInfo& about, ByteSpan record) {
    const Attribute attribute = about.attribute;
    const RecordInfo& layout = *about.record;
    const bool of_sa =
        attribute.mgmt_class == MgmtClass::subn_adm || attribute.mgmt_class == MgmtClass::any;
    if (!of_sa || record.size() < layout.size) {
        return Error::malformed("this is no whole SA record of type " + std::string{layout.name});
    }
    const std::scoped_lock lock{network_->mutex};
    return network_->administrator.add(about, record.first(layout.size));
}

IBWIRE_INLINE void FakeSa::serve(const AttributeInfo& about, fake::Source source) {
    const std::scoped_lock lock{network_->mutex};
    network_->administrator.serve(about, std::move(source));
}

IBWIRE_INLINE Result<> FakeSa::set_counters(const Where& where,
                                            ViewArgument<PortCountersExtended> counters) {
    return network_->change(fabric().find(where),
                            [&](const NodePort& port) { network_->counters.set(port, counters); });
}

IBWIRE_INLINE Result<> FakeSa::set_perf_capabilities(const Where& node, Flags<PerfCapability> mask,
                                                     Flags<PerfCapability2> mask2) {
    return network_->change(fabric().find(node), [&](const NodePort& port) {
        network_->counters.set_capabilities(port, {mask, mask2});
    });
}

IBWIRE_INLINE void FakeSa::inject(fake::Fault fault, std::size_t times, fake::RequestFilter when) {
    const std::scoped_lock lock{network_->mutex};
    network_->script.add(fault, times, std::move(when));
}

IBWIRE_INLINE void FakeSa::clear_faults() {
    const std::scoped_lock lock{network_->mutex};
    network_->script.clear();
}

IBWIRE_INLINE Result<> FakeSa::fail_over(const Where& where) {
    return network_->change(find_end_port(where), [&](const NodePort& port) {
        network_->administrator.forget_clients();
        network_->subnet.move_sm(port);
    });
}

IBWIRE_INLINE Duration FakeSa::now() const {
    const std::scoped_lock lock{network_->mutex};
    return network_->subnet.now();
}

IBWIRE_INLINE void FakeSa::advance(Duration time) {
    const std::scoped_lock lock{network_->mutex};
    network_->advance(time);
}

IBWIRE_INLINE std::vector<fake::LoggedRequest> FakeSa::requests() const {
    const std::scoped_lock lock{network_->mutex};
    return network_->log.latest();
}

IBWIRE_INLINE std::size_t FakeSa::request_count() const {
    const std::scoped_lock lock{network_->mutex};
    return network_->log.count();
}

IBWIRE_INLINE Result<> FakeSa::set_down(const Where& where, bool down) {
    return network_->change(fabric().find(where),
                            [&](const NodePort& port) { network_->subnet.set_down(port, down); });
}

IBWIRE_INLINE Result<const NodePort*> FakeSa::find_end_port(const Where& where) const {
    Result<const NodePort*> port = fabric().find(where);
    if (!port || (*port)->is_end_port()) return port;
    return Error::malformed(fabric().label(**port) + " has no LID");
}

}  // namespace ibwire
