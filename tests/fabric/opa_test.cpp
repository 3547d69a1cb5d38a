// Discovery on the fake's Omni-Path nodes. opa_fm_test.py has the real manager.
#include "fabrics.hpp"

#include <ibwire/fabric/compare.hpp>
#include <ibwire/fabric/parse.hpp>
#include <ibwire/fabric/print.hpp>
#include <ibwire/opa/node.hpp>
#include <ibwire/opa/port.hpp>
#include <ibwire/opa/switch.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// A ring with parallel cables, an LMC, and every width and speed.
FakeSa omni_path_ring() {
    fake::Builder builder;
    const auto home = builder.add_host("home"), far = builder.add_host("far");
    const std::array ring{builder.add_switch("a", 48), builder.add_switch("b", 8),
                          builder.add_switch("c", 8)};
    builder.link(home, ring[0], {LinkWidth::x4, LinkSpeed::gbps_25});
    builder.link(ring[0], ring[1], {LinkWidth::x3, LinkSpeed::gbps_25});
    builder.link(ring[0][48], ring[1], {LinkWidth::x2, LinkSpeed::gbps_25});
    builder.link(ring[1], ring[2], {LinkWidth::x1, LinkSpeed::gbps_25});
    builder.link(ring[2], ring[0], {LinkWidth::x4, LinkSpeed::gbps_25});
    builder.link(far, ring[2], {LinkWidth::x4, LinkSpeed::gbps_25});
    builder.identify(far, {.lid = Lid{200}, .lmc = 2});
    return FakeSa{*builder.build(), {.dialect = Dialect::omni_path}};
}

std::string text_of(const Topology& topology) {
    Output out;
    print_topology(out, topology);
    return std::string{out.text()};
}

/// Calls `change(MutableView<R>)` for each `R` in a reply.
template <class R>
void change_each(OwnedMessage& reply, auto change) {
    if (!reply.mad().carries(R::attribute)) return;
    const RawTable table = reply.mad().table<R>()->raw();
    for (const ByteSpan record : table) {
        const auto at = static_cast<std::size_t>(record.data() - reply.bytes.data());
        change(*view<R>(MutableByteSpan{reply.bytes}.subspan(at)));
    }
}

/// Moves LID n to n << 16, so that all LIDs have the same low half.
void lengthen_lids(OwnedMessage& reply) {
    const auto lengthen = [](auto record, auto... fields) {
        (record.set(fields, opa::Lid{record.get(fields).value() << 16}), ...);
    };
    using Port = opa::PortInfoRecord;
    using Cable = opa::LinkRecord;
    change_each<opa::PortInfo>(reply, [&](auto each) { lengthen(each, &opa::PortInfo::lid); });
    change_each<opa::NodeRecord>(reply, [&](auto each) { lengthen(each, &opa::NodeRecord::lid); });
    change_each<opa::SwitchInfoRecord>(
        reply, [&](auto each) { lengthen(each, &opa::SwitchInfoRecord::lid); });
    change_each<Cable>(reply, [&](auto each) { lengthen(each, &Cable::from_lid, &Cable::to_lid); });
    change_each<Port>(reply, [&](auto each) {
        lengthen(each, &Port::endport_lid);
        lengthen(each.get(&Port::port_info), &opa::PortInfo::lid);
    });
}

}  // namespace

TEST_CASE("every method finds an Omni-Path fabric from every port, and so does its capture") {
    const FakeSa sa = omni_path_ring();
    for (const NodePort& start : sa.fabric().ports()) {
        if (!start.is_end_port()) continue;
        for (const DiscoverBy by : {DiscoverBy::route, DiscoverBy::sa, DiscoverBy::best}) {
            CAPTURE(sa.fabric().label(start));
            CAPTURE(static_cast<int>(by));
            Tap tap{sa.connect()};
            Client client{tap};
            const auto found = discover(client, {by, start.lid});
            REQUIRE(found);
            CHECK(gaps(*found) == "");
            CHECK(outline(found->topology) == outline(sa.fabric()));
            CHECK(found->topology.home().guid == start.guid);
            CHECK(outline(tap.captured.finish()->topology) == outline(sa.fabric()));
            CHECK(outline(*topology_from_text(text_of(found->topology))) == outline(sa.fabric()));
        }
    }
}

TEST_CASE("an Omni-Path link that has lost lanes shows those that are left") {
    const FakeSa sa = omni_path_ring();
    Tap tap{sa.connect()};
    tap.tamper = [](OwnedMessage& reply) {
        change_each<opa::PortInfo>(reply, [](auto port) {
            if (port.get(&opa::PortInfo::lid) != opa::Lid{200U}) return;
            port.set(&opa::PortInfo::link_width_downgrade_rx_active, opa::LinkWidth::x3);
        });
    };
    Client client{tap};
    const Topology found = discover(client, {DiscoverBy::route})->topology;
    const NodePort& far = **found.find("far");
    CHECK(to_string(far.link) == "3x25Gb");
    CHECK(to_string(could_be(found, far).value()) == "4x25Gb");
}

TEST_CASE("discovery and topology files keep long LIDs") {
    const FakeSa sa = omni_path_ring();
    const opa::Lid far{200U << 16};
    for (const DiscoverBy by : {DiscoverBy::route, DiscoverBy::sa}) {
        Tap tap{sa.connect()};
        tap.tamper = lengthen_lids;
        Client client{tap};
        const auto found = discover(
            client, {by, by == DiscoverBy::sa ? std::optional<AnyLid>{far} : std::nullopt});
        REQUIRE(found);
        CHECK(gaps(*found) == "");
        const Topology again = *topology_from_text(text_of(found->topology));
        CHECK(again.cables().size() == 6);
        for (const NodePort& port : sa.fabric().ports()) {
            if (!port.is_end_port()) continue;
            const NodePort* same = again.port(opa::Lid{u32{port.lid.value()} << 16});
            CHECK((same != nullptr && same->guid == port.guid && same->lid == Lid{}));
        }
        CHECK(again.port(opa::Lid{far.value() + 3}) == *again.find("far"));
        CHECK(again.port(opa::Lid{far.value() + 4}) == nullptr);
    }
}
