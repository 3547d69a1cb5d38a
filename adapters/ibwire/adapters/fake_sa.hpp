// A fabric and its subnet administrator in memory, for testing programs without hardware.
#pragma once

#include <ibwire/adapters/fake/fat_tree.hpp>
#include <ibwire/adapters/fake/network.hpp>
#include <ibwire/adapters/fake/topology_file.hpp>

namespace ibwire {

/// A client's transport. It keeps its SA alive, and has a virtual clock of its own.
class FakePort {
public:
    Result<> send(const Address& to, ByteSpan bytes, Duration timeout) {
        if (bytes.size() < MadHeader::wire_size) return Mad::parse(bytes).error();
        fake::Buffer padded;
        // Linux pads a short MAD with zeros.
        if (bytes.size() < ib_mad_size &&
            (!Mad::over(bytes) || Mad::over(bytes)->dialect() == Dialect::infiniband)) {
            padded.assign(bytes.begin(), bytes.end());
            padded.resize(ib_mad_size);
            bytes = padded;
        }
        const std::scoped_lock lock{network_->mutex};
        if (const auto mad = Mad::over(bytes)) network_->send(*mailbox_, to, *mad, timeout);
        else if (timeout > Duration{}) {
            mailbox_->post(to, {bytes.begin(), bytes.end()}, timeout, true);
        }
        return success();
    }

    /// Never blocks: it moves the clock instead.
    Result<std::optional<Received>> receive(Duration timeout) {
        const std::scoped_lock lock{network_->mutex};
        return network_->receive(*mailbox_, timeout);
    }

    Result<Port> port() const {
        const std::scoped_lock lock{network_->mutex};
        const fake::Subnet& subnet = network_->subnet;
        const fake::NodePort& own = mailbox_->port;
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

    Duration now() const { return mailbox_->now; }

    /// Only the SA sends requests here, and only Reports.
    Result<> listen(MgmtClass mgmt_class, Method method) {
        const std::scoped_lock lock{network_->mutex};
        const bool reports = mgmt_class == MgmtClass::subn_adm && method == Method::report;
        if (reports && !std::exchange(mailbox_->wants_reports, true)) {
            network_->listeners.emplace(&mailbox_->port, mailbox_);
        }
        return success();
    }

    FakePort(FakePort&&) = default;
    FakePort& operator=(FakePort&&) = default;

private:
    friend class FakeSa;

    FakePort(std::shared_ptr<fake::Network> network, const fake::NodePort& port)
        : network_{std::move(network)}, mailbox_{std::make_shared<fake::Mailbox>(port)} {}

    std::shared_ptr<fake::Network> network_;
    std::shared_ptr<fake::Mailbox> mailbox_;
};

static_assert(Listening<FakePort>);

/// A handle: copies share one SA. Any thread may call it, while each `FakePort` is for one thread.
///
///     FakeSa sa{*fake::fat_tree({.leaves = 4, .spines = 2, .hosts_per_leaf = 8})};
///     Client client{sa.connect()};
class FakeSa {
public:
    explicit FakeSa(fake::Fabric fabric, const fake::Settings& settings = {})
        : network_{std::make_shared<fake::Network>(std::move(fabric), settings, true)} {}

    /// With no fabric: it knows of no node, link or path but those that are added as records.
    explicit FakeSa(const fake::Settings& settings = {})
        : network_{std::make_shared<fake::Network>(lone_port(), settings, false)} {}

    /// From a file of `ibnetdiscover` output. See `fabric().warnings()` afterwards.
    static Result<FakeSa> load(const std::string& path, const fake::Settings& settings = {}) {
        Result<fake::Fabric> fabric = fake::read_topology(path);
        if (!fabric) return fabric.error();
        return FakeSa{std::move(*fabric), settings};
    }

    const fake::Fabric& fabric() const { return network_->subnet.fabric(); }

    /// A transport on the fabric's home port.
    FakePort connect() const { return {network_, fabric().home()}; }

    Result<FakePort> connect(const fake::Where& where) const {
        const Result<const fake::NodePort*> port = find_end_port(where);
        if (!port) return port.error();
        return FakePort{network_, **port};
    }

    /// Serves a record of any SA attribute, yours included, beside those of the topology.
    /// An MCMemberRecord makes a group that stays, and a ServiceRecord starts its lease.
    template <AttributeRecord R>
    Result<> add(const Value<R>& record) {
        return add(R::attribute, info<R>, record.bytes());
    }

    Result<> add(Attribute attribute, const RecordInfo& layout, ByteSpan record) {
        const bool of_sa =
            attribute.mgmt_class == MgmtClass::subn_adm || attribute.mgmt_class == MgmtClass::any;
        if (!of_sa || record.size() < layout.size) {
            return Error::malformed("this is no whole SA record of type " +
                                    std::string{layout.name});
        }
        return locked([&] {
            return network_->administrator.add(attribute, layout, record.first(layout.size));
        });
    }

    /// Has `source` work out the records of `R` for each request, in place of any source before.
    /// It runs under the SA's lock, and so must not call the SA or its ports.
    template <AttributeRecord R>
    void serve(fake::Source source) {
        locked(
            [&] { network_->administrator.set_source(R::attribute, info<R>, std::move(source)); });
    }

    /// PortCounters shows these too, each up to its own largest value.
    Result<> set_counters(const fake::Where& where, View<PortCountersExtended> counters) {
        return change_port(fabric().find(where),
                           [&](auto& port) { network_->counters.set(port, counters); });
    }

    /// Applies to the next requests for which `when` is true, or without it to those for the SA.
    /// Faults take their turns in the order of their injection. `when` runs under the SA's lock.
    void inject(fake::Fault fault, std::size_t times = 1, fake::RequestFilter when = {}) {
        locked([&] { network_->script.add(fault, times, std::move(when)); });
    }

    void clear_faults() {
        locked([&] { network_->script.clear(); });
    }

    /// Takes down the port's link; for a switch's port 0, the switch.
    Result<> take_down(const fake::Where& where) { return set_down(where, true); }
    Result<> bring_up(const fake::Where& where) { return set_down(where, false); }

    /// Moves the subnet manager, which loses every membership, service and subscription.
    Result<> fail_over(const fake::Where& where) {
        return change_port(find_end_port(where), [&](const fake::NodePort& port) {
            network_->administrator.forget_clients();
            network_->subnet.move_sm(port);
        });
    }

    /// The SA's clock: all that clients have waited, and all of `advance`.
    Duration now() const {
        return locked([&] { return network_->subnet.now(); });
    }

    void advance(Duration time) {
        locked([&] { network_->advance(time); });
    }

    /// The latest MADs that clients have sent, oldest first: see `Settings::logged_requests`.
    std::vector<fake::LoggedRequest> requests() const {
        return locked([&] { return network_->log.latest(); });
    }

    std::size_t request_count() const {
        return locked([&] { return network_->log.count(); });
    }

private:
    static fake::Fabric lone_port() {
        fake::Builder builder;
        builder.add_host("fake");
        fake::Fabric fabric = *std::move(builder).build();
        if (!fabric.set_p_keys("fake", {})) std::abort();
        return fabric;
    }

    template <class Action>
    std::invoke_result_t<Action> locked(Action&& action) const {
        const std::scoped_lock lock{network_->mutex};
        return action();
    }

    template <class Action>
    Result<> change_port(const Result<const fake::NodePort*>& port, Action&& action) {
        if (!port) return port.error();
        const std::scoped_lock lock{network_->mutex};
        action(**port);
        network_->settle();
        return success();
    }

    Result<> set_down(const fake::Where& where, bool down) {
        return change_port(fabric().find(where),
                           [&](auto& port) { network_->subnet.set_down(port, down); });
    }

    Result<const fake::NodePort*> find_end_port(const fake::Where& where) const {
        Result<const fake::NodePort*> port = fabric().find(where);
        if (!port || (*port)->is_end_port()) return port;
        return Error::malformed("port " + std::to_string((*port)->number) + " of " +
                                in_quotes(fabric().node_of(**port).name) + " has no LID");
    }

    std::shared_ptr<fake::Network> network_;
};

}  // namespace ibwire
