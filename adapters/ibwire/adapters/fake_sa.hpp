// A fabric and its subnet administrator in memory, for testing programs without hardware.
#pragma once

#include <ibwire/adapters/fake/fabric.hpp>
#include <ibwire/adapters/fake/faults.hpp>
#include <ibwire/adapters/fake/inquiry.hpp>
#include <ibwire/adapters/fake/settings.hpp>
#include <ibwire/ib/capabilities.hpp>
#include <ibwire/ib/counters.hpp>

#include <memory>

namespace ibwire {
namespace fake::detail {
class Mailbox;
class Network;
}  // namespace fake::detail

/// A client's transport. It keeps its SA alive, and has a virtual clock of its own.
class FakePort {
public:
    /// The answer, or word of its timeout, is on its way when this returns.
    Result<> send(const Address& to, ByteSpan bytes, Duration timeout);

    /// Never blocks: it moves the clock instead.
    Result<std::optional<Received>> receive(Duration timeout);

    /// The port's addresses, and those of the subnet manager.
    Result<Port> port() const;

    /// All that this port has waited.
    Duration now() const;

    /// Nothing arrives while a poll loop sleeps, so it should not.
    static Duration sleep_limit() { return {}; }

    /// A TID that no other client of this port has had.
    u32 next_tid() { return ++last_tid_; }

    /// Only the SA sends requests here, and only Reports.
    Result<> listen(MgmtClass mgmt_class, Method method);

    FakePort(FakePort&&) = default;
    FakePort& operator=(FakePort&&) = default;

private:
    friend class FakeSa;

    FakePort(std::shared_ptr<fake::detail::Network> network, const NodePort& port);

    std::shared_ptr<fake::detail::Network> network_;
    std::shared_ptr<fake::detail::Mailbox> mailbox_;
    u32 last_tid_ = 0;
};

static_assert(Listening<FakePort>);

/// A handle: copies share one SA. Any thread may call it, while each `FakePort` is for one thread.
///
///     FakeSa sa{*fake::fat_tree({.leaves = 4, .spines = 2, .hosts_per_leaf = 8})};
///     Client client{sa.connect()};
class FakeSa {
public:
    /// An SA that knows the fabric's nodes, links and paths.
    explicit FakeSa(fake::Fabric fabric, const fake::Settings& settings = {});

    /// With no fabric: it knows of no node, link or path but those that are added as records.
    explicit FakeSa(const fake::Settings& settings = {});

    /// From a file of `ibnetdiscover` output. See `fabric().warnings()` afterwards.
    static Result<FakeSa> load(const std::string& path, const fake::Settings& settings = {});

    /// As it was given, whatever has been taken down since.
    const fake::Fabric& fabric() const;

    /// A transport on the fabric's home port.
    FakePort connect() const { return {network_, fabric().home()}; }

    /// A transport on any end port.
    Result<FakePort> connect(const Where& where) const;

    /// Serves a record of any SA attribute, yours included, beside those of the topology.
    /// An MCMemberRecord makes a group that stays, and a ServiceRecord starts its lease.
    template <AttributeRecord R>
    Result<> add(const Value<R>& record) {
        return add(attribute_info<R>, record.bytes());
    }

    /// The same, for a record whose type is known only at run time.
    Result<> add(const AttributeInfo& about, ByteSpan record);

    /// Has `source` work out the records of `R` for each request, in place of any source before.
    /// Records that were added stay, unless `R` gives their attribute another size.
    /// It runs under the SA's lock, and so must not call the SA or its ports.
    template <AttributeRecord R>
    void serve(fake::Source source) {
        serve(attribute_info<R>, std::move(source));
    }

    /// Sets a port's counters. PortCounters shows them too, each up to its own largest value.
    Result<> set_counters(const Where& where, ViewArgument<PortCountersExtended> counters);

    /// Chooses what a node's PerfMgt ClassPortInfo says, and so the counters that it has. It
    /// answers for the others as a real node does: with zeros, or by refusing their attribute.
    Result<> set_perf_capabilities(const Where& node, Flags<PerfCapability> mask,
                                   Flags<PerfCapability2> mask2 = {});

    /// Applies to the next requests for which `when` is true, or without it to those for the SA.
    /// Faults take their turns in the order of their injection. `when` runs under the SA's lock.
    void inject(fake::Fault fault, std::size_t times = 1, fake::RequestFilter when = {});

    /// Forgets the faults that are left.
    void clear_faults();

    /// Takes down the port's link; for a switch's port 0, the switch.
    Result<> take_down(const Where& where) { return set_down(where, true); }

    /// Undoes `take_down` of that link or switch, and of nothing else.
    Result<> bring_up(const Where& where) { return set_down(where, false); }

    /// Moves the subnet manager, which loses every membership, service and subscription.
    Result<> fail_over(const Where& where);

    /// The SA's clock: all that clients have waited, and all of `advance`.
    Duration now() const;

    /// Moves the SA's clock, on which leases end.
    void advance(Duration time);

    /// The latest MADs that clients have sent, oldest first: see `Settings::logged_requests`.
    std::vector<fake::LoggedRequest> requests() const;

    /// How many MADs clients have sent in all.
    std::size_t request_count() const;

private:
    void serve(const AttributeInfo& about, fake::Source source);
    Result<> set_down(const Where& where, bool down);
    Result<const NodePort*> find_end_port(const Where& where) const;

    std::shared_ptr<fake::detail::Network> network_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/fake/detail/fake_sa.ipp>
#endif
