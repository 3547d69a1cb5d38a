// What stays down, routes on awkward fabrics, sources that bring another layout, and agents that
// lack counters.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>
#include <ibwire/ib/records.hpp>

#include <doctest/doctest.h>

#include <set>

using namespace ibwire;
using namespace std::chrono_literals;

namespace {

struct Line {
    FakeSa sa{*fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 1})};
    Client client{sa.connect()};

    Lid lid(const Where& where) const { return (*sa.fabric().find(where))->lid; }
    bool has_path() { return bool{client.call(sa::path(lid("node0"), lid("node1")))}; }
};

/// Under the id of NodeRecord, which has 108 bytes.
template <unsigned Size>
struct OtherNode : Layout<OtherNode<Size>, Size> {
    static constexpr About about{"OtherNode"};
    static constexpr Attribute attribute = NodeRecord::attribute;

    Field<Lid, 0, 16> lid{this, "lid"};
    Reserved<16, Size * 8 - 32> reserved_16{this};
    Field<u16, Size * 8 - 16, 16> last{this, "last"};
};

/// `side` cubed switches, each with one host.
fake::Fabric torus(Index side) {
    fake::Builder builder;
    const Index count = side * side * side;
    for (Index i = 0; i < count; ++i) builder.add_switch("s" + std::to_string(i), 7);
    for (Index i = 0; i < count; ++i) {
        for (const Index step : {Index{1}, side, side * side}) {
            const bool wraps = i / step % side == side - 1;
            builder.link({i}, {wraps ? i - step * (side - 1) : i + step},
                         {.speed = i % 5 == 0 ? LinkSpeed::fdr : LinkSpeed::edr});
        }
        builder.link(builder.add_host("h" + std::to_string(i)), {i});
    }
    return *std::move(builder).build();
}

}  // namespace

TEST_CASE_FIXTURE(Line, "a dead switch stays dead when its neighbours and links come up") {
    REQUIRE(sa.take_down("spine0"));
    for (const char* leaf : {"leaf1", "leaf0"}) REQUIRE((sa.take_down(leaf) && sa.bring_up(leaf)));
    for (const u8 number : {u8{1}, u8{2}}) REQUIRE(sa.bring_up({"spine0", number}));
    CHECK_FALSE(has_path());
    CHECK_FALSE(Client{*sa.connect("spine0")}.call(smp::get<NodeInfo>(Route{})));
    REQUIRE(sa.bring_up("spine0"));
    CHECK(has_path());
}

TEST_CASE_FIXTURE(Line, "a link that is down stays down when its switch comes up") {
    REQUIRE((sa.take_down({"leaf1", 2}) && sa.take_down("spine0") && sa.bring_up("spine0")));
    CHECK_FALSE(has_path());
    REQUIRE(sa.bring_up({"spine0", 2}));
    CHECK(has_path());
}

TEST_CASE_TEMPLATE("a source may give an attribute a layout of another size", R, OtherNode<8>,
                   OtherNode<160>) {
    Line line;
    REQUIRE(line.sa.add(Value<NodeRecord>{}));
    line.sa.serve<R>([](fake::Inquiry& inquiry) {
        inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
            inquiry.offer(Value<R>{}.set(&R::lid, port.lid).set(&R::last, 7));
        });
    });
    const auto all = line.client.call(sa::get_table<R>());
    REQUIRE(all->size() == 5);
    for (const View<R> record : *all) CHECK(record.get(&R::last) == 7);
    CHECK(line.client.call(sa::get_table(Query<R>{}.set(&R::last, 8)))->empty());
    CHECK(line.sa.add(Value<R>{}));
    CHECK_FALSE(line.sa.add(Value<NodeRecord>{}));
}

TEST_CASE_FIXTURE(Line, "a record of the wrong size is refused, and never read past its end") {
    sa.serve<NodeRecord>([](fake::Inquiry& inquiry) {
        CHECK(inquiry.wanted<OtherNode<400>>().get(&OtherNode<400>::last) == 0);
        inquiry.offer(Value<OtherNode<8>>{});
    });
    const auto named = Query<NodeRecord>{}.set(&NodeRecord::node_description, "node0");
    CHECK(client.call(sa::get_table(named)).error().status == sa_status::invalid_request);
    AttributeInfo short_member = attribute_info<OtherNode<8>>;
    short_member.attribute = MCMemberRecord::attribute;
    CHECK_FALSE(sa.add(short_member, std::array<std::byte, 8>{}));
}

TEST_CASE_FIXTURE(Line, "an added ClassPortInfo replaces the SA's own, and only a Get reads it") {
    REQUIRE(sa.add(Value<ClassPortInfo>{}.set(&ClassPortInfo::resp_time_value, 7)));
    CHECK(client.call(sa::get<ClassPortInfo>())->get(&ClassPortInfo::resp_time_value) == 7);
    CHECK(client.call(sa::get_table<ClassPortInfo>()).error().status == sa_status::invalid_request);
}

TEST_CASE("on a torus, paths have the fewest hops, and agree with the forwarding tables") {
    const FakeSa sa{torus(4)};
    const fake::Fabric& fabric = sa.fabric();
    Client client{sa.connect()};
    const NodePort& source = **fabric.find("h21");
    const auto paths =
        client.call(sa::get_table(Query<PathRecord>{}.set(&PathRecord::slid, source.lid)));
    REQUIRE(paths->size() == 128);
    std::size_t hops = 0;
    for (const View<PathRecord> path : *paths) {
        const NodePort& goal = *fabric.port(path.get(&PathRecord::dlid));
        if (goal.number == 0 || &goal == &source) continue;
        LinkSpeed slowest = LinkSpeed::edr;
        for (const NodePort* at = fabric.peer_of(source); at != &goal; ++hops) {
            const auto table = *client.call(smp::get<LinearForwardingTable>(
                fabric.end_port_of(*at).lid, goal.lid.value() / 64U));
            const u8 exit = table.get(&LinearForwardingTable::port_block)[goal.lid.value() % 64U];
            at = fabric.peer_of(*fabric.port(fabric.node_of(*at), exit));
            slowest = std::min(slowest, at->link.speed);
        }
        CHECK(path.get(&PathRecord::rate) == rate_of(LinkWidth::x4, slowest));
    }
    // A ring of four has a mean distance of one, in each of three dimensions. Then comes the host.
    CHECK(hops == 64 * 3 + 63);
}

TEST_CASE("the default limit on a table fits the forwarding tables of 48,000 nodes") {
    // Three levels of 64-port switches: the fabric of bench/fake, which reads that table whole.
    constexpr std::size_t switches = 3840;
    constexpr std::size_t blocks = 48'896 / 64 + 1;
    CHECK(switches * blocks * table_stride(LinearForwardingTableRecord::wire_size) <=
          fake::Settings{}.max_table_bytes);
}

TEST_CASE_FIXTURE(Line, "with bit 31 of the modifier a capability is found in added records too") {
    using R = PortInfoRecord;
    const auto info = Value<PortInfo>{}.set(&PortInfo::capability_mask,
                                            Flags{PortCapability::sm} | PortCapability::trap);
    REQUIRE(sa.add(Value<R>{}.set(&R::endport_lid, Lid{99}).set(&R::port_info, info)));
    const auto managers = sa::get_table(
        Query<R>{}.set(&R::port_info, &PortInfo::capability_mask, PortCapability::sm));
    std::set<Lid> found;
    for (const View<R> port : *client.call(managers.with_modifier(1U << 31)))
        found.insert(port.get(&R::endport_lid));
    CHECK(found == std::set{lid("node0"), Lid{99}});
    CHECK(client.call(managers.with_modifier(0))->empty());
}

TEST_CASE_FIXTURE(Line, "a node has only the counters that its capabilities name") {
    using C = PerfCapability;
    using Wide = PortCountersExtended;
    const auto all = Value<Wide>{}
                         .set(&Wide::port_xmit_data, 1)
                         .set(&Wide::port_unicast_rcv_pkts, 2)
                         .set(&Wide::vl15_dropped, 3)
                         .set(&Wide::port_xmit_wait, 4)
                         .set(&Wide::qp1_dropped, 5);
    REQUIRE(sa.set_counters({"leaf1", 1}, all));
    const auto wide = [&] { return client.call(perf::get<Wide>(lid("leaf1"), 1)); };
    const auto narrow = [&](u8 port) {
        return client.call(perf::get<PortCounters>(lid("leaf1"), port));
    };
    CHECK(wide()->get(&Wide::qp1_dropped) == 5);

    REQUIRE(
        sa.set_perf_capabilities("leaf1", Flags{C::extended_width_no_ietf} | C::port_xmit_wait));
    CHECK(*wide() == Value<Wide>{}.set(&Wide::port_select, 1).set(&Wide::port_xmit_data, 1));
    CHECK(narrow(1)->get(&PortCounters::port_xmit_wait) == 4);
    CHECK(narrow(1)->get(&PortCounters::qp1_dropped) == 0);
    CHECK(narrow(all_ports).error().status == Status::invalid_field);

    REQUIRE(sa.set_perf_capabilities("leaf1", {}));
    CHECK(wide().error().status == Status::unsupported_attribute);
    CHECK(narrow(1)->get(&PortCounters::vl15_dropped) == 3);
    CHECK(narrow(1)->get(&PortCounters::port_xmit_wait) == 0);
    CHECK(client.call(perf::get<Wide>(lid("leaf0"), 1)));
}
