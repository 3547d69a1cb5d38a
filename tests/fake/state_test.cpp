// Nodes that store what is set in them, and act on it. tests/run has them under a real OpenSM.
#include "sets.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace ibwire;
using namespace std::chrono_literals;
using P = PortInfo;

namespace {

/// node0 and node1 on leaf0, node2 and node3 on leaf1. Ports 3 and 4 of a leaf go to the spines.
struct Tree {
    explicit Tree(const fake::Settings& settings = {}) : sa{*fake::fat_tree({}), settings} {}

    FakeSa sa;
    Client client{sa.connect(), {.retries = 0}};

    Lid lid(const Where& where) const { return (*sa.fabric().find(where))->lid; }
    static Route route(const char* text) { return *Route::parse(text); }
    Value<P> port(const char* way, u8 number) {
        return *client.call(smp::get<P>(route(way), number));
    }

    /// Sets what `change` changes, and no state unless that is one.
    Result<Value<P>> set(const char* way, u8 number, auto change) {
        Value<P> info = port(way, number);
        change(info.set(&P::port_state, PortState::no_change)
                   .set(&P::port_physical_state, PhysicalState::no_change));
        return client.call(smp::set(route(way), info, 1U << 31 | number));
    }

    Result<Value<P>> set_state(const char* way, u8 number, PortState state) {
        return set(way, number,
                   [&](Value<P>& info) { REQUIRE(info.try_set(&P::port_state, state)); });
    }

    void forward(const char* way, Lid to, u8 exit) {
        auto table = *client.call(smp::get<LinearForwardingTable>(route(way)));
        table.get(&LinearForwardingTable::port_block).set(to.value(), exit);
        REQUIRE(client.call(smp::set(route(way), table)));
    }

    bool answers(Lid to) { return bool{client.call(smp::get<NodeInfo>(to))}; }
    bool counts(Lid to) { return bool{client.call(perf::get<PortCounters>(to, 1))}; }
};

/// node0, leaf0 and node1 with LIDs 1 to 3 and routes between them, but no port armed.
struct Unmanaged : Tree {
    Unmanaged() : Tree{{.managed = false}} {
        CHECK(client.port()->lid == Lid{});
        u16 next = 0;
        for (const char* way : {"0", "0,1", "0,1,2"}) {
            REQUIRE(set(way, 0, [&](Value<P>& info) {
                info.set(&P::lid, Lid{++next}).set(&P::master_sm_lid, Lid{1});
            }));
        }
        REQUIRE(
            client.call(smp::set(route("0,1"), Value<SwitchInfo>{}
                                                   .set(&SwitchInfo::linear_fdb_top, Lid{3})
                                                   .set(&SwitchInfo::port_state_change, true))));
        for (const auto& [to, exit] : std::map<u16, u8>{{1, 1}, {2, 0}, {3, 2}})
            forward("0,1", Lid{to}, exit);
    }

    void bring(PortState state) {
        for (const auto& [way, number] :
             {std::pair<const char*, u8>{"0", 1}, {"0,1", 1}, {"0,1", 2}, {"0,1,2", 1}}) {
            REQUIRE(set_state(way, number, state));
        }
    }

    /// Gathers the traps that reach node0.
    FakeTap listen() {
        return *sa.tap("node0", [this](const Address& from, ByteSpan bytes) {
            const Mad mad = *Mad::over(bytes);
            if (mad.method() == Method::trap)
                traps.emplace_back(mad.record<Notice>()->get(&Notice::trap_number), from.lid);
            return true;
        });
    }

    std::vector<std::pair<u16, Lid>> traps;
};

}  // namespace

TEST_CASE_FIXTURE(
    Unmanaged,
    "a port goes from Init through Armed to Active, and only then carries more than SMPs") {
    CHECK(port("0,1", 2).get(&P::port_state) == PortState::init);
    CHECK(client.call(sa::get<ClassPortInfo>()).error().status == Status::unsupported_attribute);
    CHECK(answers(Lid{3}));
    CHECK_FALSE(counts(Lid{3}));
    CHECK(set_state("0,1", 3, PortState::active).error().status == Status::invalid_field);
    REQUIRE(set_state("0,1", 3, PortState::armed));
    CHECK_FALSE(set_state("0,1", 3, PortState::active));  // Its peer is still in Init.
    bring(PortState::armed);
    CHECK_FALSE(counts(Lid{3}));
    bring(PortState::active);
    CHECK(counts(Lid{3}));
    REQUIRE(set_state("0,1", 2, PortState::down));
    CHECK(port("0,1,2", 1).get(&P::port_state) == PortState::init);
    CHECK_FALSE(counts(Lid{3}));
}

TEST_CASE_FIXTURE(Unmanaged, "a Set with one invalid field changes nothing") {
    const Value<P> before = port("0,1,2", 1);
    const auto refused = [&](auto spoil) {
        const auto result =
            set("0,1,2", 1, [&](Value<P>& info) { spoil(info.set(&P::lid, Lid{9})); });
        return !result && result.error().status == Status::invalid_field &&
               port("0,1,2", 1) == before;
    };
    CHECK(refused([](Value<P>& info) { info.set(&P::port_state, PortState::init); }));
    CHECK(
        refused([](Value<P>& info) { info.set(&P::port_physical_state, PhysicalState::link_up); }));
    CHECK(refused([](Value<P>& info) { info.set(&P::link_width_enabled, LinkWidth::x12); }));
    CHECK(
        refused([](Value<P>& info) { info.set(&P::link_speed_ext_enabled, ExtendedSpeed::ndr); }));
    CHECK(refused([](Value<P>& info) { info.set(&P::operational_vls, VirtualLanes::vl0_to_14); }));
    CHECK(refused([](Value<P>& info) { info.set(&P::master_sm_lid, Lid{0xC000}); }));
}

TEST_CASE_FIXTURE(Unmanaged,
                  "switches send trap 128 and ports trap 144 to the manager that they know") {
    FakeTap manager = listen();
    const auto changed = [&] {
        return client.call(smp::get<SwitchInfo>(Lid{2}))->get(&SwitchInfo::port_state_change);
    };
    CHECK_FALSE(changed());
    REQUIRE(sa.take_down({"leaf0", 3}));
    CHECK(changed());
    {
        FakeTap standby = *sa.tap("node1", [](const Address&, ByteSpan) { return false; });
        standby.set_sm(true);
        CHECK(port("0,1,2", 1).get(&P::capability_mask).has(PortCapability::sm));
        CHECK_FALSE(sa.fail_over("node2"));
    }
    CHECK_FALSE(port("0,1,2", 1).get(&P::capability_mask).has(PortCapability::sm));
    CHECK(traps == decltype(traps){{128, Lid{2}}, {144, Lid{3}}, {144, Lid{3}}});
    CHECK_FALSE(sa.tap("node0", {}));
}

TEST_CASE_FIXTURE(Unmanaged, "an M_Key guards a port until its lease ends") {
    FakeTap manager = listen();
    const auto get = smp::get<P>(Lid{3});
    const auto protect = [&](u8 bits) {
        Value<P> info = *client.call(get.with_key(7));
        info.set(&P::port_state, PortState::no_change)
            .set(&P::port_physical_state, PhysicalState::no_change);
        REQUIRE(info.set(&P::m_key, 7)
                    .set(&P::m_key_lease_period, 60)
                    .try_set(&P::m_key_protect_bits, bits));
        REQUIRE(client.call(smp::set(Lid{3}, info).with_key(7)));
    };
    protect(1);
    CHECK(client.call(get)->get(&P::m_key) == 0);
    CHECK(client.call(smp::set(Lid{3}, Value<GUIDInfo>{})).error().cause == std::errc::timed_out);
    protect(2);
    CHECK_FALSE(answers(Lid{3}));
    CHECK(traps == decltype(traps){{256, Lid{3}}, {256, Lid{3}}});
    sa.advance(58s);
    CHECK_FALSE(answers(Lid{3}));
    CHECK(client.call(get)->get(&P::m_key) == 7);
    CHECK(client.call(get)->get(&P::m_key_violations) == 3);
}

TEST_CASE_FIXTURE(Unmanaged, "a port takes MADs only in the partitions that were set in it") {
    bring(PortState::armed), bring(PortState::active);
    Value<PKeyTable> keys;
    keys.get(&PKeyTable::p_key_block).set(0, PKey{0x8001});
    REQUIRE(client.call(smp::set(Lid{3}, keys)));
    CHECK_FALSE(counts(Lid{3}));
    CHECK(port("0,1,2", 1).get(&P::p_key_violations) == 1);
    CHECK(sa.connect("node1")->port()->p_keys == std::vector{PKey{0x8001}});
}

TEST_CASE_FIXTURE(Unmanaged, "any block of a P_Key table takes effect") {
    bring(PortState::armed), bring(PortState::active);
    const auto violations_after = [&](PKey key) {
        const auto call = perf::get<PortCounters>(Lid{3}, 1);
        FakeTap tap = *sa.tap("node0", [&](const Address&, ByteSpan) { return true; });
        REQUIRE(tap.send({.lid = Lid{3}, .p_key = key}, call.mad.bytes()));
        return port("0,1,2", 1).get(&P::p_key_violations);
    };
    Value<PKeyTable> keys;
    keys.get(&PKeyTable::p_key_block).set(0, PKey{0x8001});
    REQUIRE(client.call(smp::set(Lid{3}, keys, 1)));
    CHECK(violations_after(PKey::default_full) == 0);
    CHECK(violations_after(PKey{0x8001}) == 0);
    CHECK(violations_after(PKey{0x8002}) == 1);
    CHECK(sa.connect("node1")->port()->p_keys.back() == PKey{0x8001});
}

TEST_CASE_FIXTURE(Tree, "a counter runs only while its link is up") {
    const auto after_a_second = [&] {
        sa.advance(1s);
        return client.call(perf::get<PortCounters>(lid("leaf0"), 2))
            ->get(&PortCounters::port_xmit_data);
    };
    REQUIRE(sa.set_counter_rate({"leaf0", 2}, "PortCounters.PortXmitData", 10));
    CHECK(after_a_second() == 10);
    REQUIRE(sa.take_node_down("node1"));
    CHECK(after_a_second() == 10);
    REQUIRE(sa.bring_node_up("node1"));
    CHECK(after_a_second() == 20);
    REQUIRE(sa.set_counter_rate({"leaf0", 2}, "port_xmit_data", 0));
    CHECK(after_a_second() == 20);
}

TEST_CASE_FIXTURE(Tree, "a node keeps the congestion settings that a Set means") {
    using S = SwitchCongestionSetting;
    const Lid leaf = lid("leaf1"), host = lid("node3");
    Value<S> setting;
    setting.set(&S::threshold, 9).set(&S::marking_rate, 10).set(&S::control_map, 0x14);
    REQUIRE(client.call(gsi::set(leaf, setting)));
    setting.set(&S::threshold, 1).set(&S::marking_rate, 2).set(&S::control_map, 0x10);
    REQUIRE(client.call(gsi::set(leaf, setting)));
    CHECK(*client.call(gsi::get<S>(leaf)) == setting.set(&S::threshold, 9));
    CHECK(*client.call(gsi::get<S>(lid("leaf0"))) == Value<S>{});

    using T = CongestionControlTable;
    const auto table = Value<T>{}.set(&T::ccti_limit, 127);
    REQUIRE(client.call(gsi::set(host, table, 1)));
    CHECK(*client.call(gsi::get<T>(host, 1)) == table);
    CHECK(client.call(gsi::get<CongestionInfo>(host))->get(&CongestionInfo::control_table_cap) ==
          2);
    CHECK(client.call(gsi::get<T>(host, 2)).error().status == Status::invalid_field);
    CHECK(client.call(gsi::get<T>(leaf)).error().status == Status::unsupported_attribute);
    CHECK(client.call(gsi::get<S>(host)).error().status == Status::unsupported_attribute);

    sa.advance(1024us);
    CHECK(client.call(gsi::get<TimeStamp>(host))->get(&TimeStamp::time_stamp) == 1000);
}

TEST_CASE_FIXTURE(Unmanaged, "the built-in manager can take over a fabric that another has left") {
    REQUIRE(set("0,1,2", 1, [](Value<P>& info) { info.set(&P::lid, Lid{400}).set(&P::lmc, 2); }));
    REQUIRE(set("0,1,3", 0, [](Value<P>& info) { info.set(&P::lid, Lid{401}); }));
    REQUIRE(sa.fail_over("node3"));
    CHECK(client.port()->lid == Lid{1});
    CHECK(lid("leaf0") == Lid{2});
    // Of two that claim a LID, one keeps it.
    CHECK((lid("node1") == Lid{400}) != (lid("spine0") == Lid{401}));
    CHECK((answers(lid("spine0")) && answers(Lid{401}) && answers(lid("node2"))));
    CHECK(client.call(sa::get_table<NodeRecord>())->size() == 8);
    CHECK(counts(lid("node1")));
}

TEST_CASE_FIXTURE(Tree, "a wrong route loses MADs, there or back, until the manager sweeps") {
    forward("0,1", lid("node1"), 1);
    CHECK_FALSE(answers(lid("node1")));
    CHECK(answers(lid("node2")));
    forward("0,1,3,2", lid("node0"), 0xFF);
    CHECK_FALSE(answers(lid("node2")));
    forward("0,1", lid("spine1"), 3);
    forward("0,1,3", lid("spine1"), 1);
    CHECK_FALSE(answers(lid("spine1")));  // In a circle.
    REQUIRE((sa.take_down("node3") && sa.bring_up("node3")));
    for (const char* node : {"node1", "node2", "spine1"}) CHECK(answers(lid(node)));
}

TEST_CASE_FIXTURE(Tree, "a route may go to a LID first, and to another afterwards") {
    auto call = smp::get<NodeDescription>(route("0,2"));
    call.to->lid = lid("leaf1");
    call.mad.header<DirectedRouteHeader>().set(&DirectedRouteHeader::dr_slid, lid("node0"));
    CHECK(client.call(call)->get(&NodeDescription::node_string) == "node3");
    call = smp::get<NodeDescription>(route("0,1,3"));
    call.mad.header<DirectedRouteHeader>().set(&DirectedRouteHeader::dr_dlid, lid("node2"));
    CHECK(client.call(call)->get(&NodeDescription::node_string) == "node2");
}

TEST_CASE_FIXTURE(Unmanaged, "a route from a LID reaches a switch that has no table yet") {
    auto call = smp::get<NodeDescription>(route("0,3"));
    call.to->lid = Lid{2};
    call.mad.header<DirectedRouteHeader>().set(&DirectedRouteHeader::dr_slid, Lid{1});
    const auto answered = client.call(call);
    REQUIRE(answered);
    CHECK(answered->get(&NodeDescription::node_string) == "spine0");
    forward("0,1", Lid{1}, 0xFF);
    CHECK_FALSE(client.call(call));
}

TEST_CASE_FIXTURE(Tree, "ports that have lost the manager still reach each other") {
    REQUIRE(sa.take_node_down("node0"));
    Client left{*sa.connect("node1"), {.retries = 0}};
    CHECK(left.call(perf::get<PortCounters>(lid("node3"), 1)));
    CHECK_FALSE(left.call(sa::get<ClassPortInfo>()));
    CHECK_FALSE(left.call(smp::get<NodeInfo>(lid("node0"))));
    const auto exits = *left.call(smp::get<LinearForwardingTable>(route("0,1")));
    CHECK(exits.get(&LinearForwardingTable::port_block)[lid("node1").value()] == 2);
}

TEST_CASE_FIXTURE(Tree, "a disabled port takes its link down, and a flap is counted at both ends") {
    const auto physical = [&](PhysicalState state) {
        return set("0,1", 2,
                   [&](Value<P>& info) { REQUIRE(info.try_set(&P::port_physical_state, state)); });
    };
    CHECK(physical(PhysicalState::disabled)->get(&P::port_physical_state) ==
          PhysicalState::disabled);
    CHECK(client.call(sa::get_table<NodeRecord>())->size() == 7);
    REQUIRE((sa.take_down("node1") && sa.bring_up("node1")));
    CHECK_FALSE(answers(lid("node1")));
    REQUIRE(physical(PhysicalState::polling));
    CHECK(port("0,1", 2).get(&P::port_state) == PortState::active);
    CHECK(client.call(perf::get<PortCounters>(lid("leaf0"), 2))
              ->get(&PortCounters::link_downed_counter) == 1);
    CHECK(client.call(perf::get<PortCounters>(lid("node1"), 1))
              ->get(&PortCounters::link_downed_counter) == 1);
}

TEST_CASE_FIXTURE(Tree, "a link trains to the best that both ends enable, or stays down") {
    CHECK(port("0,1", 2).get(&P::link_width_supported) == (Flags{LinkWidth::x1} | LinkWidth::x4));
    REQUIRE(set("0,1", 2, [](Value<P>& info) {
        info.set(&P::link_width_enabled, LinkWidth::x1)
            .set(&P::link_speed_ext_enabled, ExtendedSpeed::fdr);
    }));
    CHECK(port("0,1,2", 1).get(&P::link_width_active) == LinkWidth::x4);
    REQUIRE(set_state("0,1", 2, PortState::down));
    CHECK(port("0,1,2", 1).get(&P::link_width_active) == LinkWidth::x1);
    CHECK(client.call(sa::path(lid("node0"), lid("node1")))->get(&PathRecord::rate) ==
          Rate::gbps_14);

    REQUIRE(
        set("0,1,2", 1, [](Value<P>& info) { info.set(&P::link_width_enabled, LinkWidth::x4); }));
    CHECK(set_state("0,1", 2, PortState::down)->get(&P::port_state) == PortState::down);
    REQUIRE(set("0,1", 2, [](Value<P>& info) {
        info.set(&P::link_width_enabled, Flags<LinkWidth>{0xFF})
            .set(&P::port_state, PortState::down);
    }));
    CHECK(client.call(sa::path(lid("node0"), lid("node1")))->get(&PathRecord::rate) ==
          Rate::gbps_56);
}

TEST_CASE_FIXTURE(Tree, "tables keep what is set, each block of each port for itself") {
    const auto keeps = [&]<class R>(Value<R> record, const char* node, u32 modifier, u32 other,
                                    u32 absent) {
        const Value<R> before = *client.call(smp::get<R>(lid(node), other));
        constexpr std::size_t at = R::wire_size > 8 ? 9 : 1;
        record.bytes()[at] = std::byte{0x11};
        const Value<R> after = *client.call(smp::set(lid(node), record, modifier));
        CHECK(after.bytes()[at] == std::byte{0x11});
        CHECK(*client.call(smp::get<R>(lid(node), modifier)) == after);
        CHECK(*client.call(smp::get<R>(lid(node), other)) == before);
        CHECK(client.call(smp::set(lid(node), record, absent)).error().status ==
              Status::invalid_field);
    };
    keeps(Value<PKeyTable>{}, "leaf0", 3 << 16 | 1, 2 << 16 | 1, 3 << 16 | 2);
    keeps(Value<SLtoVLMappingTable>{}, "leaf0", 1 << 8 | 2, 2 << 8 | 1, 5);
    keeps(Value<VLArbitrationTable>{}, "leaf0", 1 << 16 | 2, 3 << 16 | 2, 2 << 16 | 2);
    keeps(Value<MulticastForwardingTable>{}, "leaf0", 1, 2, 1U << 28);
    keeps(Value<GUIDInfo>{}, "node1", 0, 1, 4);
    const auto guids = *client.call(sa::get(Query<GUIDInfoRecord>{}
                                                .set(&GUIDInfoRecord::lid, lid("node1"))
                                                .set(&GUIDInfoRecord::block_num, 0)));
    CHECK(guids.get(&GUIDInfoRecord::guid_info).get(&GUIDInfo::guid_block)[0] ==
          (*sa.fabric().find("node1"))->guid);
    CHECK(guids.get(&GUIDInfoRecord::guid_info).get(&GUIDInfo::guid_block)[1] ==
          Guid{0x0011'0000'0000'0000});

    using E = PortInfoExtended;
    const auto fec =
        *client.call(smp::set(lid("leaf0"), Value<E>{}.set(&E::edr_fec_mode_enabled, 0x14), 1));
    CHECK(fec.get(&E::edr_fec_mode_enabled) == 0x4);
    CHECK(fec.get(&E::hdr_fec_mode_enabled) == fec.get(&E::hdr_fec_mode_supported));
}

TEST_CASE("the built-in manager spreads hosts evenly over the uplinks") {
    const FakeSa sa{*fake::fat_tree({.leaves = 4, .spines = 4, .hosts_per_leaf = 8})};
    Client client{sa.connect()};
    const auto table = *client.call(smp::get<LinearForwardingTable>(*Route::parse("0,1")));
    std::map<int, int> hosts;
    for (const NodePort& port : sa.fabric().ports()) {
        if (port.is_end_port() && port.number != 0)
            ++hosts[table.get(&LinearForwardingTable::port_block)[port.lid.value()]];
    }
    for (const int uplink : {9, 10, 11, 12}) CHECK(hosts[uplink] == 6);
}

TEST_CASE("a block of a forwarding table is the same alone as among all") {
    using R = LinearForwardingTableRecord;
    const auto damaged = [] {
        FakeSa sa{*fake::fat_tree({.leaves = 6, .spines = 3, .hosts_per_leaf = 30})};
        REQUIRE((sa.take_node_down("leaf4") && sa.take_down({"spine1", 3})));
        return Client{sa.connect()};
    };
    const auto all = *damaged().call(sa::get_table<R>());
    REQUIRE(all.size() == 8 * 3);
    for (const View<R> block : all) {
        const auto alone = Query<R>{}
                               .set(&R::lid, block.get(&R::lid))
                               .set(&R::block_num, block.get(&R::block_num));
        CHECK(*damaged().call(sa::get(alone)) == Value<R>{block});
    }
}

TEST_CASE_FIXTURE(Tree, "the multicast tables join a group's members in a tree") {
    using R = MulticastForwardingTableRecord;
    constexpr Gid group{0xFF12'0000'0000'0000, Guid{7}};
    CHECK(client.call(sa::get_table<R>())->empty());
    for (const char* node : {"node0", "node1", "node3"}) {
        Client member{*sa.connect(node)};
        REQUIRE(
            multicast::create_or_join(member, multicast::membership(group, member.port()->gid())));
    }
    std::map<Lid, int> masks;
    for (const View<R> record : *client.call(sa::get_table<R>())) {
        masks[record.get(&R::lid)] = record.get(&R::multicast_forwarding_table)
                                         .get(&MulticastForwardingTable::port_mask_block)[1];
    }
    const int uplink = masks[lid("spine0")] != 0 ? 1 << 3 : 1 << 4;
    CHECK(masks[lid("leaf0")] == (0b110 | uplink));
    CHECK(masks[lid("leaf1")] == (0b100 | uplink));
    CHECK(masks[lid("spine0")] + masks[lid("spine1")] == 0b110);
}

TEST_CASE_FIXTURE(Tree, "a counter is set by name, grows at its rate, and is cleared by its bit") {
    using Wide = PortCountersExtended;
    using Waits = PortVLXmitWaitCounters;
    REQUIRE(sa.set_counter("node1", "port_xmit_data", 5));
    REQUIRE(sa.set_counter_rate("node1", "port_xmit_data", 1e9));
    REQUIRE(sa.set_counter("node1", "port_vl_xmit_wait[3]", 70'000));
    REQUIRE(sa.set_counter("node1", "port_looping_errors", 2));
    sa.advance(10s);
    CHECK(client.call(perf::get<Wide>(lid("node1"), 1))->get(&Wide::port_xmit_data) ==
          10'000'000'005);
    CHECK(
        client.call(perf::get<PortCounters>(lid("node1"), 1))->get(&PortCounters::port_xmit_data) ==
        0xFFFF'FFFF);
    CHECK(client.call(perf::get<Waits>(lid("node1"), 1))->get(&Waits::port_vl_xmit_wait)[3] ==
          0xFFFF);
    CHECK(client.call(perf::get<PortRcvErrorDetails>(lid("node1"), 1))
              ->get(&PortRcvErrorDetails::port_looping_errors) == 2);

    CHECK(client.call(perf::set(lid("node1"), Value<Waits>{}.set(&Waits::counter_select, 1 << 3)))
              ->get(&Waits::port_vl_xmit_wait)[3] == 0);
    REQUIRE(client.call(perf::set(lid("node1"), Value<Wide>{}.set(&Wide::counter_select, 1))));
    sa.advance(1s);
    CHECK(client.call(perf::get<Wide>(lid("node1"), 1))->get(&Wide::port_xmit_data) ==
          1'000'000'000);
    CHECK_FALSE(sa.set_counter("node1", "port_select", 1));
    CHECK_FALSE(sa.set_counter_rate("node1", "port_xmit_data", -1));
}

TEST_CASE_FIXTURE(Tree, "a fault may be for one node, and a class may be lost there by chance") {
    REQUIRE(sa.inject("leaf1", fake::Fault::silence(), 2));
    CHECK(answers(lid("node3")));
    CHECK_FALSE(answers(lid("leaf1")));
    CHECK_FALSE(client.call(smp::get<NodeInfo>(route("0,1,3,2"))));
    CHECK(answers(lid("leaf1")));

    REQUIRE(sa.drop("node1", MgmtClass::perf, 0.25));
    int answered = 0;
    for (int i = 0; i < 400; ++i)
        answered += answers(lid("node1")) && counts(lid("node2")) && counts(lid("node1")) ? 1 : 0;
    CHECK((answered > 270 && answered < 330));
    REQUIRE(sa.drop("node1", {}, 0));
    for (int i = 0; i < 50; ++i) CHECK(counts(lid("node1")));
    CHECK_FALSE(sa.drop("node1", {}, 1.5));
}

TEST_CASE("whatever is set, the state stays sound, and a manager can mend it") {
    std::mt19937 random{20};
    std::size_t accepted = 0;
    for (int round = 0; round < 40; ++round) {
        test::SetSeries series{round % 2 == 0, [](bool holds, std::string_view what) {
                                   if (!holds) FAIL(std::string{what});
                               }};
        for (int i = 0; i < 60; ++i) {
            std::array<u8, test::SetSeries::step_size> step{};
            for (u8& byte : step) byte = static_cast<u8>(random());
            series.take_step(step);
        }
        series.mend();
        accepted += series.accepted;
    }
    CHECK(accepted > 300);
}
