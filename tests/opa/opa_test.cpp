// Omni-Path's LIDs, its selectors, and the records that the fake SA derives from a topology.
#include "support/bytes.hpp"

#include <ibwire/adapters/fake/capture.hpp>
#include <ibwire/client.hpp>
#include <ibwire/client/opa_queries.hpp>
#include <ibwire/opa/notice.hpp>

#include <doctest/doctest.h>

#include <map>

using namespace ibwire;
namespace by = opa::by;

namespace {

template <class R, class S>
constexpr bool can_select = requires(S selector) { opa::records<R>(selector); };

static_assert(can_select<opa::NodeRecord, by::PortGuid> && can_select<opa::LinkRecord, by::Lid>);
static_assert(!can_select<opa::LinkRecord, by::PortGuid>);
static_assert(!can_select<opa::NodeRecord, by::DeviceGroup>);
static_assert(!can_select<opa::SMInfoRecord, by::Lid>);
static_assert(!can_select<opa::FabricInfoRecord, by::Lid>);
static_assert(!can_select<opa::InformInfoRecord, by::PortGid>);
static_assert(!can_select<MCMemberRecord, by::Lid>, "its LID has 16 bits");
static_assert(!can_select<PathRecord, by::All> && !can_select<opa::TraceRecord, by::All>,
              "they need a source");
static_assert(!opa::SelectorOf<by::Lid, PathRecord> && opa::SelectorOf<by::IbLid, PathRecord>);

static_assert(!std::constructible_from<Lid, opa::Lid> && !std::constructible_from<u16, opa::Lid>);
static_assert(!detail::Accepted<opa::Lid, Lid, 16>, "not even through try_set");
static_assert(std::ranges::forward_range<opa::Projection<&opa::NodeRecord::lid>>);

/// Three leaves with two hosts each, under two spines.
struct Fabric {
    FakeSa sa{*fake::fat_tree({.leaves = 3, .spines = 2, .hosts_per_leaf = 2}),
              {.dialect = Dialect::omni_path}};
    Client client{sa.connect()};

    const fake::NodePort& port(const fake::Where& where) const { return **sa.fabric().find(where); }
    opa::Lid lid(const fake::Where& where) const { return opa::Lid{port(where).lid}; }
    Gid gid(const fake::Where& where) const { return {Gid::link_local_prefix, port(where).guid}; }

    template <class R, class S = by::All>
    Records<R> records(const S& selector = {}) {
        return *client.call(opa::records<R>(selector));
    }
};

}  // namespace

TEST_CASE("a LID narrows only if 16 bits can say the same") {
    CHECK(opa::Lid{0xBFFFU}.narrow() == Lid{0xBFFF});
    CHECK(opa::Lid{0xF000'0A2BU}.narrow() == Lid{0xCA2B});
    CHECK(opa::Lid::permissive.narrow() == Lid::permissive);
    for (const u32 wide : {0xC000U, 0xFFFFU, 0x1'2345U, 0xF000'3FFFU, 0xF000'4000U})
        CHECK_FALSE(opa::Lid{wide}.narrow());
    for (u32 number = 0; number <= 0xFFFF; ++number) {
        const Lid lid{static_cast<u16>(number)};
        CHECK(opa::Lid{lid}.narrow() == lid);
    }
}

TEST_CASE("a LID above 0xBFFF, at either end, is addressed through a GID") {
    const opa::Lid low{7U};
    const opa::Lid high{0x1'2345U};
    CHECK(opa::address_of(low, low) == Address{Lid{7}});
    CHECK(opa::address_of(high, low).gid == Gid::parse("fe80::6:6a00:1:2345"));
    CHECK(opa::address_of(high, low).lid == high);
    CHECK(opa::address_of(low, high).gid == Gid::parse("fe80::6:6a00:0:7"));
    CHECK_FALSE(opa::address_of(opa::Lid::permissive, low).gid);
    for (const opa::Lid lid : {low, high, opa::Lid{0xC000U}, opa::Lid::permissive}) {
        CHECK(opa::lid_of(opa::address_of(lid, low)) == lid);
    }
}

TEST_CASE("a LID of either fabric keeps its bits, and never becomes another port's") {
    static_assert(sizeof(Address) <= 40 && !std::convertible_to<opa::Lid, Lid>);
    for (const u32 number : {0xC000U, 0xFFFFU, 0x1'0005U, 0xBFFF'FFFFU}) {
        const AnyLid lid = opa::Lid{number};
        CHECK((lid.is_long() && lid.is_unicast() && !lid.is_multicast() && !lid.is_permissive()));
        CHECK(to_string(lid) == std::to_string(number));
        CHECK(opa::Lid{lid}.value() == number);
        CHECK(Lid{lid} == Lid{});
        CHECK((lid != Lid{} && lid != Lid{static_cast<u16>(number)} && lid > Lid::last_unicast));
    }
    for (const Lid lid : {Lid{}, Lid{5}, Lid{0xCA2B}, Lid::permissive}) {
        CHECK(AnyLid{opa::Lid{lid}} == lid);
        CHECK(opa::Lid{AnyLid{lid}} == opa::Lid{lid});
    }
    CHECK(AnyLid{opa::Lid{0x1'0007U}}.base(2) == opa::Lid{0x1'0004U});
}

TEST_CASE("the odd byte orders are on the wire") {
    Value<opa::TraceRecord> hop;
    hop.set(&opa::TraceRecord::node_id, 0x0102'0304'0000'0000)
        .set(&opa::TraceRecord::chassis_id, 1);
    CHECK(test::hex(hop.bytes().subspan(8, 16)) == "55555555040302010000000055555554");

    Value<opa::SwitchCost> cost;
    cost.set(&opa::SwitchCost::dlid, opa::Lid{7U}).set(&opa::SwitchCost::value, 100);
    CHECK(test::hex(cost.bytes()) == "0700000064000000");

    Value<opa::PortGroupTableRecord> groups;
    groups.set(&opa::PortGroupTableRecord::block_num, 31)
        .set(&opa::PortGroupTableRecord::position, 3);
    CHECK(test::hex(groups.bytes().subspan(4, 2)) == "1fc0");
}

TEST_CASE("a selector refuses a value that is too wide") {
    CHECK(by::SL::from(15));
    CHECK_FALSE(by::SL::from(16));
    CHECK(by::BaseSL::from(31));
    CHECK(by::NodeDescription::from(std::string(64, 'x')));
    CHECK_FALSE(by::NodeDescription::from(std::string(65, 'x')));
}

TEST_CASE_FIXTURE(Fabric, "nodes and their projections follow from the topology") {
    CHECK(client.port()->dialect == Dialect::omni_path);
    CHECK(records<opa::NodeRecord>().size() == 11);
    CHECK(client.call(opa::lids(by::NodeType{NodeType::switch_}))->size() == 5);
    const std::string name = "node3";
    CHECK((*client.call(opa::port_guids(*by::NodeDescription::from(name))))[0] ==
          port("node3").guid);
    CHECK((*client.call(opa::node_descriptions(by::Lid{lid("leaf1")})))[0] == "leaf1");
    CHECK(records<opa::NodeRecord>(by::Lid{opa::Lid{0x1'0000U + lid("leaf1").value()}}).empty());
    CHECK(records<opa::SMInfoRecord>()[0].get(&opa::SMInfoRecord::lid) ==
          opa::Lid{client.port()->sm_lid});
}

TEST_CASE_FIXTURE(Fabric, "ports, links and counts follow a link that goes down") {
    using F = opa::FabricInfoRecord;
    const by::Lid leaf{lid("leaf2")};
    const auto host_link = [&] {
        return Value<opa::PortInfo>{
            records<opa::PortInfoRecord>(leaf)[1].get(&opa::PortInfoRecord::port_info)};
    };
    const auto active_ports = [&] {
        return records<opa::DeviceTreeMemberRecord>(leaf)[0].get(
            &opa::DeviceTreeMemberRecord::port_mask_active)[3];
    };
    const auto count = [&](auto field) { return records<F>()[0].get(field); };
    CHECK(host_link().get(&opa::PortInfo::port_state) == PortState::active);
    CHECK(host_link().get(&opa::PortInfo::link_width_active) == opa::LinkWidth::x4);
    CHECK(host_link().get(&opa::PortInfo::neighbor_node_guid) ==
          sa.fabric().node_of(port("node4")).guid);
    CHECK(records<opa::LinkRecord>().size() == 24);
    CHECK(records<opa::LinkRecord>(leaf).size() == 4);
    CHECK(records<opa::PKeyTableRecord>(leaf)[0].get(&opa::PKeyTableRecord::p_key_block)[2] ==
          PKey::default_full);
    CHECK(active_ports() == 0b11111);
    CHECK(count(&F::num_hfis) == 6);
    CHECK(count(&F::num_switches) == 5);
    CHECK(count(&F::num_external_isls) == 6);

    REQUIRE(sa.take_down("node4"));
    CHECK(records<opa::PortInfoRecord>(leaf).size() == 4);
    CHECK(host_link().get(&opa::PortInfo::neighbor_node_guid) ==
          sa.fabric().node_of(port("node5")).guid);
    CHECK(records<opa::LinkRecord>(leaf).size() == 3);
    CHECK(active_ports() == 0b11101);
    CHECK(count(&F::num_hfis) == 5);
    CHECK(count(&F::num_external_hfi_links) == 5);
}

TEST_CASE_FIXTURE(Fabric, "a trace follows the forwarding tables and the links") {
    using T = opa::TraceRecord;
    const auto check_route = [&] {
        const Records<T> hops = *client.call(opa::trace(gid("node0"), by::PortGid{gid("node5")}));
        REQUIRE(hops.size() == 5);
        CHECK(hops[0].get(&T::entry_port_id) == port("node0").guid.value());
        CHECK(hops[4].get(&T::entry_port_id) == port("node5").guid.value());
        for (std::size_t i = 1; i <= 3; ++i) {
            const by::Lid at{lid(Guid{hops[i].get(&T::node_id)})};
            const auto table = records<opa::LinearForwardingTableRecord>(at);
            const u8 exit =
                table[0].get(&opa::LinearForwardingTableRecord::port_block)[lid("node5").value()];
            CHECK(hops[i].get(&T::exit_port) == exit);
            const auto links = records<opa::LinkRecord>(at);
            const auto link = std::ranges::find(
                links, exit, [](auto each) { return each.get(&opa::LinkRecord::from_port); });
            REQUIRE(link != links.end());
            CHECK((*link).get(&opa::LinkRecord::to_lid) == lid(Guid{hops[i + 1].get(&T::node_id)}));
            if (i < 3)
                CHECK((*link).get(&opa::LinkRecord::to_port) == hops[i + 1].get(&T::entry_port));
        }
        return Guid{hops[2].get(&T::node_id)};
    };
    const Guid spine = check_route();
    REQUIRE(sa.take_down(spine));
    CHECK(check_route() != spine);
    CHECK(client.call(opa::trace(opa::paths_from(gid("node0")))).error().status ==
          sa_status::invalid_request);
}

TEST_CASE("paths, costs and new groups follow a link that has trained to fewer lanes") {
    using P = opa::PortInfo;
    FakeSa sa{*fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 1}),
              {.dialect = Dialect::omni_path}};
    Client client{sa.connect()};
    const Gid own = client.port()->gid();
    const Lid far = (*sa.fabric().find("node1"))->lid;
    const Lid leaf = (*sa.fabric().find("leaf0"))->lid;
    const Lid spine = (*sa.fabric().find("spine0"))->lid;
    const auto check = [&](Rate rate, u16 cost, u64 group) {
        const auto paths = *client.call(opa::paths(own, by::IbLid{far}));
        CHECK(paths[0].get(&PathRecord::rate) == rate);
        const auto costs =
            *client.call(opa::records<opa::SwitchCostRecord>(by::Lid{opa::Lid{leaf}}));
        u16 highest = 0;
        for (const auto slot : costs[0].get(&opa::SwitchCostRecord::cost))
            highest = std::max(highest, slot.get(&opa::SwitchCost::value));
        CHECK(highest == cost);
        const auto made = multicast::create_or_join(
            client, multicast::membership({0xFF12ULL << 48, Guid{group}}, own));
        CHECK(made->get(&MCMemberRecord::rate) == rate);
    };
    check(Rate::gbps_100, 12 + 12, 1);

    constexpr u32 to_leaf1 = 1U << 24 | 2;
    Value<P> info = *client.call(smp::get<P>(spine, to_leaf1));
    info.set(&P::link_width_enabled, opa::LinkWidth::x1)
        .set(&P::port_state, PortState{})
        .set(&P::port_physical_state, opa::PhysicalState::polling);
    REQUIRE(client.call(smp::set(spine, info, to_leaf1)));
    check(Rate::gbps_25, 12 + 48, 2);
}

TEST_CASE_FIXTURE(Fabric, "multicast forwarding follows the members and the links") {
    using R = opa::MulticastForwardingTableRecord;
    const Gid mgid{0xFF12ULL << 48, Guid{7}};
    // The first group after the eight of IPoIB starts the second block.
    const auto exits = [&](const fake::Where& of) {
        return records<R>(by::Lid{lid(of)})[1].get(&R::port_mask_block)[0];
    };
    Client far{*sa.connect("node5")};
    REQUIRE(multicast::create_or_join(client, multicast::membership(mgid, gid("node0"))));
    CHECK(exits("leaf0") == 0b10);
    REQUIRE(multicast::create_or_join(far, multicast::membership(mgid, gid("node5"))));
    const bool by_first = exits("spine0") != 0;
    CHECK(exits("leaf0") == (by_first ? 0b01010U : 0b10010U));

    REQUIRE(sa.take_down(by_first ? "spine0" : "spine1"));
    CHECK(exits(by_first ? "spine1" : "spine0") == 0b1010);
    CHECK(exits("leaf2") == (by_first ? 0b10100U : 0b01100U));
    REQUIRE(far.call(multicast::leave(multicast::membership(mgid, gid("node5")))));
    CHECK(exits("leaf0") == 0b10);
    CHECK(exits("leaf2") == 0);
}

TEST_CASE("switch costs are 12 a link, and fill as many records as they need") {
    using R = opa::SwitchCostRecord;
    FakeSa sa{*fake::fat_tree({.leaves = 70, .spines = 1, .hosts_per_leaf = 1}),
              {.dialect = Dialect::omni_path}};
    Client client{sa.connect()};
    const auto count_costs = [&](const auto& selector) {
        std::map<u16, int> counts;
        for (const auto record : *client.call(opa::records<R>(selector))) {
            for (const auto slot : record.get(&R::cost)) {
                if (slot.get(&opa::SwitchCost::dlid) != opa::Lid{})
                    ++counts[slot.get(&opa::SwitchCost::value)];
            }
        }
        return counts;
    };
    const opa::Lid leaf{(*sa.fabric().find("leaf0"))->lid};
    CHECK(count_costs(by::Lid{leaf}) == std::map<u16, int>{{0, 1}, {12, 1}, {24, 69}});
    CHECK(count_costs(by::All{}) == std::map<u16, int>{{12, 70}, {24, 70 * 69 / 2}});
}

TEST_CASE_FIXTURE(Fabric, "a subscriber gets the same notices as on InfiniBand, or Omni-Path's") {
    const Gid mgid{0xFF12ULL << 48, Guid{7}};
    std::vector<Value<SaNotice>> same;
    std::vector<Value<opa::Notice>> own;
    Client other{*sa.connect("node1")};
    REQUIRE(client.on_report(
        [&](Mad report, auto&) { same.emplace_back(*report.record<SaNotice>()); }));
    REQUIRE(
        other.on_report([&](Mad report, auto&) { own.emplace_back(*report.record<opa::Notice>()); },
                        Dialect::omni_path));
    for (Client* each : {&client, &other})
        CHECK(each->call(sa::subscribe(sa::notices()))
                  ->get(&InformInfo::lid_range_begin)
                  .is_permissive());
    REQUIRE(multicast::create_or_join(client, multicast::membership(mgid, gid("node0"))));
    REQUIRE(sa.take_down("node4"));
    for (Client* each : {&client, &other}) REQUIRE(each->process());

    REQUIRE(same.size() == 3);
    REQUIRE(own.size() == 3);
    const auto details = [&](std::size_t i) {
        return same[i].get(&SaNotice::notice, &Notice::data_details);
    };
    CHECK(view<GidTrap>(details(0))->get(&GidTrap::gid_addr) == mgid);
    CHECK(view<GidTrap>(details(1))->get(&GidTrap::gid_addr) == gid("node4"));
    CHECK(view<LinkStateTrap>(details(2))->get(&LinkStateTrap::lid_addr) == port("leaf2").lid);
    CHECK(
        view<opa::GidTrap>(own[0].get(&opa::Notice::data_details))->get(&opa::GidTrap::gid_addr) ==
        mgid);
    CHECK(own[2].get(&opa::Notice::issuer_lid) == lid("leaf2"));
    CHECK(client.call(sa::unsubscribe(sa::notices())));
    CHECK(records<opa::InformInfoRecord>().size() == 1);
}

TEST_CASE_FIXTURE(Fabric, "the client's SM_Key is left out, since the SA ignores any") {
    Client keyed{sa.connect(), {.sm_key = 1}};
    CHECK(keyed.call(opa::lids()));
    CHECK(keyed.call(opa::lids().with_key(1)).error().cause == std::errc::timed_out);
}

TEST_CASE_FIXTURE(Fabric, "other records are added, with LIDs of any size, or come from a reply") {
    using R = opa::CableInfoRecord;
    const opa::Lid wide{0xA1B2CU};
    CHECK(records<R>().size() == 2 * 24);
    REQUIRE(sa.add(Value<R>{}.set(&R::lid, wide).set(&R::length, 63).set(&R::address, 192)));
    CHECK(records<R>(by::Lid{wide}).size() == 1);
    CHECK(records<R>(by::Lid{opa::Lid{0x1B2CU}}).empty());

    FakeSa copy{{.dialect = Dialect::omni_path}};
    REQUIRE(fake::add_reply(copy, client.call(opa::records<opa::NodeRecord>().request())->mad));
    CHECK(Client{copy.connect()}.call(opa::lids())->size() == 11);
}
