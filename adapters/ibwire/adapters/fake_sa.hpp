// A fabric and its subnet administrator in memory, for testing programs without hardware.
#pragma once

#include <ibwire/adapters/fake/fabric.hpp>
#include <ibwire/adapters/fake/faults.hpp>
#include <ibwire/adapters/fake/inquiry.hpp>
#include <ibwire/adapters/fake/settings.hpp>
#include <ibwire/adapters/fake/tap.hpp>
#include <ibwire/ib/capabilities.hpp>
#include <ibwire/ib/counters.hpp>

#include <memory>

namespace ibwire {
namespace fake::detail {
struct OpenMailbox;
}  // namespace fake::detail

/// A client's transport. It keeps its SA alive, and has a virtual clock of its own.
class FakePort {
public:
    /// An agent's answer is on its way when this returns. A reply to another program goes with a
    /// timeout of zero.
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

    /// From now on `receive` gives the requests of this class and method that reach the port, in
    /// any version. Only Reports go to more than one program there.
    Result<> listen(MgmtClass mgmt_class, Method method);

    /// The same for one version and vendor.
    Result<> listen(const Claim& wanted);

    /// Has `act` called at the start of each `receive`, before the clock moves. That lets one
    /// thread run a server while its client waits: `port.while_waiting([&] {
    /// (void)server.process(); })`.
    void while_waiting(std::function<void()> act);

    FakePort(FakePort&& other) noexcept;
    FakePort& operator=(FakePort&& other) noexcept;
    ~FakePort();

private:
    friend class FakeSa;

    FakePort(std::shared_ptr<fake::detail::Network> network, const NodePort& port);
    Result<> claim(const Claim& wanted);

    std::unique_ptr<fake::detail::OpenMailbox> open_;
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

    /// The bare wire of an end port, which can have one tap at a time.
    Result<FakeTap> tap(const Where& where, fake::Arrival arrived) const;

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

    /// Sets one counter, by the name of its field in a PerfMgt attribute: "symbol_error_counter",
    /// or for a lane "port_vl_xmit_wait[3]". On Omni-Path the names are those of PortStatus and
    /// VLStatus.
    Result<> set_counter(const Where& where, std::string_view name, u64 value);

    /// Has a counter grow from its present value, by the SA's clock, while its link is up. A rate
    /// of zero ends that.
    Result<> set_counter_rate(const Where& where, std::string_view name, double per_second);

    /// Chooses what a node's PerfMgt ClassPortInfo says, and so the counters that it has. It
    /// answers for the others as a real node does: with zeros, or by refusing their attribute.
    Result<> set_perf_capabilities(const Where& node, Flags<PerfCapability> mask,
                                   Flags<PerfCapability2> mask2 = {});

    /// Applies to the next requests for which `when` is true, or without it to those for the SA.
    /// Faults take their turns in the order of their injection. `when` runs under the SA's lock.
    void inject(fake::Fault fault, std::size_t times = 1, fake::RequestFilter when = {});

    /// The same for requests that reach a node: of any class, or those for which `when` is true.
    Result<> inject(const Where& node, fake::Fault fault, std::size_t times = 1,
                    fake::RequestFilter when = {});

    /// From now on each request of a class, or of any, that reaches a node is lost with this
    /// chance. Zero ends that. A run loses the same requests each time.
    Result<> drop(const Where& node, std::optional<MgmtClass> mgmt_class, double chance);

    /// Forgets the faults that are left.
    void clear_faults();

    /// Takes down the port's link; for a switch's port 0, the switch.
    Result<> take_down(const Where& where) { return set_down(where, true); }

    /// Undoes `take_down` of that link or switch, and of nothing else.
    Result<> bring_up(const Where& where) { return set_down(where, false); }

    /// Takes down a whole node, with all its links.
    Result<> take_node_down(const Where& node) { return set_dead(node, true); }

    /// Undoes `take_node_down`.
    Result<> bring_node_up(const Where& node) { return set_dead(node, false); }

    /// Moves the built-in manager, or starts it, unless a program is one. It loses every
    /// membership, service and subscription. One that starts keeps the LIDs that another manager
    /// gave out, and puts them in `fabric()`, which no other thread may read meanwhile.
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
    Result<> set_dead(const Where& node, bool dead);
    Result<u8> find_counter(std::string_view name) const;
    Result<const NodePort*> find_end_port(const Where& where) const;

    std::shared_ptr<fake::detail::Network> network_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/fake/detail/fake_sa.ipp>
#include <ibwire/adapters/fake/detail/ports.ipp>
#endif
