#pragma once

#include <ibwire/adapters/fake/detail/net/network.hpp>
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/fields/spelling.hpp>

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

IBWIRE_INLINE const fake::Fabric& FakeSa::fabric() const { return network_->fabric; }

IBWIRE_INLINE Result<FakePort> FakeSa::connect(const Where& where) const {
    const Result<const NodePort*> port = find_end_port(where);
    if (!port) return port.error();
    return FakePort{network_, **port};
}

IBWIRE_INLINE Result<FakeTap> FakeSa::tap(const Where& where, fake::Arrival arrived) const {
    const Result<const NodePort*> port = find_end_port(where);
    if (!port) return port.error();
    if (const std::scoped_lock lock{network_->mutex};
        !network_->programs.tap(**port, std::move(arrived))) {
        return Error::transport(fabric().label(**port) + " has a tap already",
                                std::errc::address_in_use);
    }
    return FakeTap{network_, **port};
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

IBWIRE_INLINE Result<> FakeSa::set_counter(const Where& where, std::string_view name, u64 value) {
    const Result<u8> id = find_counter(name);
    if (!id) return id.error();
    if (const u8 best = network_->counters.grades(*id); best != 0 && (value == 0 || value > best))
        return Error::malformed(in_quotes(name) + " goes from 1 to " + std::to_string(best));
    return network_->change(fabric().find(where), [&](const NodePort& port) {
        network_->counters.set(port, *id, value);
    });
}

IBWIRE_INLINE Result<> FakeSa::set_counter_rate(const Where& where, std::string_view name,
                                                double per_second) {
    const Result<u8> id = find_counter(name);
    if (!id) return id.error();
    if (network_->counters.grades(*id) != 0)
        return Error::malformed(in_quotes(name) + " has no rate");
    const bool is_rate = per_second >= 0 && per_second < 0x1p64;  // And so no NaN.
    if (!is_rate) return Error::malformed("a counter's rate is a number from 0 upwards");
    return network_->change(fabric().find(where), [&](const NodePort& port) {
        network_->counters.set_rate(port, *id, per_second);
    });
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

IBWIRE_INLINE Result<> FakeSa::inject(const Where& node, fake::Fault fault, std::size_t times,
                                      fake::RequestFilter when) {
    return network_->change(fabric().find(node), [&](const NodePort& port) {
        network_->script.add(fault, times, std::move(when), port.node);
    });
}

IBWIRE_INLINE Result<> FakeSa::drop(const Where& node, std::optional<MgmtClass> mgmt_class,
                                    double chance) {
    const bool is_chance = chance >= 0 && chance <= 1;  // And so no NaN.
    if (!is_chance) return Error::malformed("a chance is a number from 0 to 1");
    return network_->change(fabric().find(node), [&](const NodePort& port) {
        network_->script.drop(port.node, mgmt_class, chance);
    });
}

IBWIRE_INLINE void FakeSa::clear_faults() {
    const std::scoped_lock lock{network_->mutex};
    network_->script.clear();
}

IBWIRE_INLINE Result<> FakeSa::fail_over(const Where& where) {
    const Result<const NodePort*> port = find_end_port(where);
    if (!port) return port.error();
    const std::scoped_lock lock{network_->mutex};
    if (network_->other_managers != 0)
        return Error::malformed("a program is the subnet manager, so only it can fail over");
    if (network_->cabling.has(**port, fake::detail::Cabling::dead))
        return Error::malformed(fabric().label(**port) + " is on a node that is down");
    network_->start_manager(**port);
    network_->settle();
    return success();
}

IBWIRE_INLINE Duration FakeSa::now() const {
    const std::scoped_lock lock{network_->mutex};
    return network_->now;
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
    return network_->change(fabric().find(where), [&](const NodePort& port) {
        if (port.number == 0) network_->links.set_dead(fabric().node_of(port), down);
        else network_->links.set(port, fake::detail::Cabling::cut, down);
    });
}

IBWIRE_INLINE Result<> FakeSa::set_dead(const Where& node, bool dead) {
    return network_->change(fabric().find(node), [&](const NodePort& port) {
        network_->links.set_dead(fabric().node_of(port), dead);
    });
}

IBWIRE_INLINE Result<u8> FakeSa::find_counter(std::string_view name) const {
    // ibsim puts the attribute first: PortCounters.SymbolErrorCounter.
    const std::string_view field = name.substr(name.rfind('.') + 1);
    const std::string_view typed = field.substr(0, field.find('['));
    std::vector<std::string> known;
    for (const fake::detail::CounterSlot& slot : network_->counters.settable())
        known.emplace_back(slot.name);
    const std::string* const near = nearest_name(typed, known);
    const bool is_known = near != nullptr && same_name(*near, typed);
    const std::string lane{field.substr(typed.size())};
    if (const auto id = is_known ? network_->counters.id_of(*near + lane) : std::nullopt)
        return *id;

    const std::string refusal = in_quotes(name) + " is no counter of the fake; ";
    if (is_known) return Error::malformed(refusal + *near + " has no such lane");
    if (near != nullptr) return Error::malformed(refusal + "did you mean " + *near + "?");
    const char* const layout =
        network_->dialect_agent != nullptr ? "PortStatus" : "PortCountersExtended";
    return Error::malformed(refusal + "`ibwire layout " + layout + "` names most");
}

IBWIRE_INLINE Result<const NodePort*> FakeSa::find_end_port(const Where& where) const {
    Result<const NodePort*> port = fabric().find(where);
    if (!port || (*port)->is_end_port()) return port;
    return Error::malformed(fabric().label(**port) + " has no LID");
}

}  // namespace ibwire
