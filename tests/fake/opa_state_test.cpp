// What the fake's Omni-Path nodes keep, and what they refuse. The rules are those of Linux's hfi1.
#include "fake/opa_sets.hpp"

#include <ibwire/client/calls/aggregate.hpp>
#include <ibwire/client/calls/opa_pma.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace ibwire;
using namespace std::chrono_literals;

namespace {

using OpaPort = opa::PortInfo;

/// node0 and node1 on ports 1 and 2 of leaf0, and its port 3 to spine0.
struct OpaLeaf {
    explicit OpaLeaf(bool managed = false)
        : sa{*fake::fat_tree({.leaves = 1, .spines = 1}),
             {.dialect = Dialect::omni_path, .managed = managed}} {}

    FakeSa sa;
    Client client{sa.connect()};
    const Route self{};
    const Route leaf = *Route::parse("0,1");

    Value<OpaPort> port(const Route& node, u8 number) {
        return *client.call(smp::get<OpaPort>(node, number));
    }

    /// Sets what is there with `edit` made, and asks for no change of state unless that does.
    Result<Value<OpaPort>> change(const Route& node, u32 modifier, auto edit) {
        Value<OpaPort> info = port(node, static_cast<u8>(modifier));
        edit(info.set(&OpaPort::port_state, PortState::no_change)
                 .set(&OpaPort::port_physical_state, opa::PhysicalState::no_change));
        return client.call(smp::set(node, info, modifier));
    }

    bool move(const Route& node, u32 modifier, PortState state) {
        return bool{change(node, modifier, [&](Value<OpaPort>& info) {
            REQUIRE(info.try_set(&OpaPort::port_state, state));
            info.set(&OpaPort::lid, opa::Lid{7}).set(&OpaPort::master_sm_lid, opa::Lid{7});
        })};
    }
};

struct ManagedOpaLeaf : OpaLeaf {
    ManagedOpaLeaf() : OpaLeaf{true} {}

    Lid lid(const Where& where) const { return (*sa.fabric().find(where))->lid; }
};

}  // namespace

TEST_CASE_FIXTURE(OpaLeaf, "an Omni-Path port is armed once its configuration has started") {
    CHECK_FALSE(move(self, 1, PortState::armed));
    CHECK(port(self, 1).get(&OpaPort::lid) == opa::Lid{});
    REQUIRE(client.call(smp::get<OpaPort>(self, 1 | opa::start_of_configuration)));
    REQUIRE(move(self, 1, PortState::armed));
    CHECK(port(leaf, 1).get(&OpaPort::neighbor_normal));
    CHECK_FALSE(move(self, 1, PortState::active));
    CHECK_FALSE(client.call(smp::set(self, Value<opa::SCtoVLtMappingTable>{}, 1)));

    REQUIRE(change(leaf, 1 | opa::start_of_configuration, [](Value<OpaPort>& info) {
        info.set(&OpaPort::port_state, PortState::armed)
            .set(&OpaPort::port_mode, opa::PortMode::active_optimize);
    }));
    REQUIRE(move(self, 1, PortState::active));
    CHECK(port(leaf, 1).get(&OpaPort::port_state) == PortState::active);
    CHECK_FALSE(move(self, 1, PortState::down));

    REQUIRE((sa.take_down("node0") && sa.bring_up("node0")));
    CHECK(port(leaf, 1).get(&OpaPort::port_state) == PortState::init);
    CHECK_FALSE(port(leaf, 1).get(&OpaPort::is_sm_configuration_started));
    CHECK_FALSE(port(leaf, 1).get(&OpaPort::port_mode).any());
}

TEST_CASE_FIXTURE(OpaLeaf, "an Omni-Path link that is bounced trains to what both ends enable") {
    const auto bounce = [&](const Route& node, u8 number, opa::LinkWidth width) {
        return change(node, number, [&](Value<OpaPort>& info) {
            info.set(&OpaPort::link_width_enabled, width)
                .set(&OpaPort::port_physical_state, opa::PhysicalState::polling);
        });
    };
    const Route host = *Route::parse("0,1,2");
    REQUIRE(bounce(leaf, 2, opa::LinkWidth::x3));
    CHECK(port(host, 1).get(&OpaPort::link_width_active) == opa::LinkWidth::x3);
    CHECK(port(host, 1).get(&OpaPort::neighbor_link_down_reason) == opa::LinkDownReason::fm_bounce);
    REQUIRE(bounce(host, 1, opa::LinkWidth::x4));
    CHECK(port(leaf, 2).get(&OpaPort::port_state) == PortState::down);
}

TEST_CASE_FIXTURE(OpaLeaf, "an Omni-Path port refuses a LID that the switches cannot forward") {
    const auto set_lid = [&](u32 lid) {
        return change(self, 1, [&](auto& info) { info.set(&OpaPort::lid, opa::Lid{lid}); });
    };
    CHECK(set_lid(0x1'0005).error().status == Status::invalid_field);
    REQUIRE(set_lid(0xBFFF));
    CHECK(sa.connect().port()->lid == Lid{0xBFFF});
}

TEST_CASE_FIXTURE(OpaLeaf, "an Omni-Path host refuses what hfi1 does, and a switch takes it") {
    const auto set_section = [&](const Route& node, u32 section) {
        return client.call(smp::set(node, Value<opa::VLArbitrationTable>{}, section << 16 | 1));
    };
    CHECK(set_section(self, 1));
    CHECK(set_section(self, 2).error().status == Status::unsupported_attribute);
    CHECK(set_section(leaf, 2));
    CHECK(client.call(smp::get<opa::NodeInfo>(self, 1)).error().status == Status::invalid_field);
    CHECK_FALSE(client.call(smp::get<opa::SLtoSCMappingTable>(self, 1)));
}

TEST_CASE_FIXTURE(OpaLeaf, "only the answer to a Set has an Omni-Path port's ClientReregister") {
    CHECK(change(self, 1, [](Value<OpaPort>& info) {
              info.set(&OpaPort::client_reregister, true);
          })->get(&OpaPort::client_reregister));
    CHECK_FALSE(port(self, 1).get(&OpaPort::client_reregister));
}

TEST_CASE_FIXTURE(ManagedOpaLeaf, "Omni-Path's forwarding table decides where SMPs go") {
    using Table = opa::LinearForwardingTable;
    REQUIRE(client.call(smp::get<opa::NodeInfo>(lid("node1"))));
    Value<Table> table = *client.call(smp::get<Table>(leaf, 0));
    CHECK(table.get(&Table::port_block)[lid("node1").value()] == 2);
    table.get(&Table::port_block).set(lid("node1").value(), 3);
    REQUIRE(client.call(smp::set(leaf, table, 0)));
    CHECK_FALSE(client.call(smp::get<opa::NodeInfo>(lid("node1"))));
}

TEST_CASE_FIXTURE(OpaLeaf, "a Set for all Omni-Path ports or blocks reaches from the first on") {
    using Map = opa::SCtoSCMappingTable;
    Value<Map> map;
    map.get(&Map::map).set(0, 9);
    REQUIRE(
        client.call(smp::set(leaf, map, Map::all_input_ports | Map::all_output_ports | 0x0203)));
    const auto first_of = [&](u8 input, u8 output) {
        const Value<Map> now = *client.call(smp::get<Map>(leaf, u32{input} << 8 | output));
        return now.get(&Map::map)[0];
    };
    CHECK(
        (first_of(2, 3) == 9 && first_of(3, 3) == 9 && first_of(1, 3) == 0 && first_of(2, 2) == 0));

    using Many = opa::SCtoSCMultiSet;
    Value<Many> many;
    many.get(&Many::input_port_mask).set(3, 0b0010);
    many.get(&Many::output_port_mask).set(3, 0b0100);
    many.get(&Many::map).set(0, 5);
    REQUIRE(client.call(smp::set(leaf, many)));
    CHECK((first_of(1, 2) == 5 && first_of(2, 1) == 0));

    using Masks = opa::MulticastForwardingTable;
    Value<Masks> masks;
    masks.get(&Masks::port_mask_block).set(7, 0x8000'0001'0000'000E);
    REQUIRE(client.call(smp::set(leaf, masks, Masks::all_blocks | 5)));
    CHECK(*client.call(smp::get<Masks>(leaf, 4)) == Value<Masks>{});
    CHECK(*client.call(smp::get<Masks>(leaf, 127)) == masks);
    CHECK_FALSE(client.call(smp::get<Masks>(leaf, 128)));
}

TEST_CASE_FIXTURE(OpaLeaf, "an Aggregate is answered up to its first part that fails") {
    smp::Parts parts;
    parts.add<opa::NodeInfo>().add<OpaPort>({.port = 1, .count = 3});
    const auto answers = client.call(smp::get(leaf, parts));
    CHECK(answers->all<OpaPort>().at(2).get(&OpaPort::neighbor_node_type) ==
          opa::NeighborType::switch_);

    const auto lit = Value<opa::LedInfo>{}.set(&opa::LedInfo::led_mask, true);
    smp::Parts sets;
    sets.add(lit, {.port = 1}).add(lit, {.port = 9}).add(lit, {.port = 2});
    CHECK(client.call(smp::set(leaf, sets)).error().message.starts_with("part 2"));
    CHECK(port(leaf, 1).get(&OpaPort::led_enabled));
    CHECK_FALSE(port(leaf, 2).get(&OpaPort::led_enabled));
}

TEST_CASE_FIXTURE(OpaLeaf, "an Omni-Path M_Key is hidden from who lacks it, in an Aggregate too") {
    REQUIRE(change(self, 1, [](Value<OpaPort>& info) {
        info.set(&OpaPort::m_key, 77).set(&OpaPort::m_key_protect_bits, 1);
    }));
    smp::Parts parts;
    parts.add<OpaPort>({.port = 1});
    CHECK(client.call(smp::get(self, parts))->all<OpaPort>().at(0).get(&OpaPort::m_key) == 0);
    CHECK(client.call(smp::get<OpaPort>(self, 1).with_key(77))->get(&OpaPort::m_key) == 77);
    CHECK_FALSE(client.call(smp::set(self, Value<opa::LedInfo>{}, 1)));
    CHECK(port(self, 1).get(&OpaPort::m_key_violations) > 0);
}

TEST_CASE_FIXTURE(ManagedOpaLeaf,
                  "an Omni-Path switch tells its manager of a link that goes down") {
    OwnedMessage heard;
    FakeTap manager = *sa.tap(
        "node0", [&](const Address& from, ByteSpan mad) { return heard.assign(from, mad), true; });
    manager.set_sm(true);
    REQUIRE(sa.take_down("node1"));
    const View<opa::Notice> notice = *heard.mad().record<opa::Notice>();
    CHECK(notice.get(&opa::Notice::trap_number) == trap::link_state_changed);
    CHECK(view<opa::LinkStateTrap>(notice.get(&opa::Notice::data_details))
              ->get(&opa::LinkStateTrap::lid_addr) == opa::Lid{lid("leaf0")});
    CHECK(client.call(smp::get<opa::SwitchInfo>(leaf))->get(&opa::SwitchInfo::port_state_change));
}

TEST_CASE_FIXTURE(ManagedOpaLeaf, "an Omni-Path link that comes up clears its counts of errors") {
    using S = opa::PortStatus;
    const auto errors = [&] {
        const auto now = client.call(opa::pma::port_status(lid("leaf0"), 2));
        return std::pair{now->get(&S::port_rcv_errors), now->get(&S::fm_config_errors)};
    };
    REQUIRE((sa.set_counter({"leaf0", 2}, "port_rcv_errors", 5) &&
             sa.set_counter({"leaf0", 2}, "fm_config_errors", 6) && sa.take_down("node1")));
    CHECK(errors() == std::pair<u64, u64>{5, 6});
    REQUIRE(sa.bring_up("node1"));
    CHECK(errors() == std::pair<u64, u64>{0, 6});
}

TEST_CASE_FIXTURE(OpaLeaf, "of InfiniBand's SMPs, an Omni-Path node answers only NodeInfo") {
    CHECK(client.call(smp::get<NodeInfo>(self))->get(&NodeInfo::base_version) == 0x80);
    CHECK(client.call(smp::get<PortInfo>(self, 1)).error().status == Status::unsupported_attribute);
}

TEST_CASE("GUIDs are made what opa-fm takes, or the reason is given") {
    const auto conformed = [](std::initializer_list<Node> nodes) {
        fake::Builder builder;
        const fake::Socket hub = builder.add_switch("hub", 8);
        for (const Node& node : nodes) builder.link({builder.add(node).node, 2}, hub);
        return (*std::move(builder).build()).with_omni_path_guids();
    };
    const auto host = [](u64 guid, u8 ports = 2) {
        return Node{.name = std::to_string(guid), .port_count = ports, .guid = Guid{guid}};
    };
    const Result<fake::Fabric> fabric = conformed({host(0x10), host(0xAB'C000'0020)});
    CHECK(fabric->node_of(*fabric->port(Guid{0x0011'7501'4000'0010})).name == "16");
    CHECK(fabric->node(Guid{0xAB'0000'0020}) != nullptr);
    CHECK_FALSE(conformed({host(0x10), host(0x8000'0010)}));
    CHECK_FALSE(conformed({host(0x10, 5)}));
}

TEST_CASE("any series of Omni-Path Sets and failures leaves the state sound") {
    std::mt19937 random{21};
    std::map<u16, std::size_t> accepted;
    for (int round = 0; round < 30; ++round) {
        test::OpaSetSeries series{round % 2 == 0, [](bool holds, std::string_view what) {
                                      if (!holds) FAIL(std::string{what});
                                  }};
        for (int i = 0; i < 80; ++i) {
            std::array<u8, test::OpaSetSeries::step_size> step{};
            for (u8& byte : step) byte = static_cast<u8>(random());
            series.take_step(step);
        }
        series.mend();
        for (const auto& [attribute, count] : series.accepted) accepted[attribute] += count;
    }
    // All that can be set, but for SMInfo and Notice, and with the Aggregate.
    CHECK(accepted.size() == 23);
}
