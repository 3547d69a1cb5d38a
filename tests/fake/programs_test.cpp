// MADs between programs on the ports of one fake.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>
#include <ibwire/ib/records.hpp>
#include <ibwire/mad/reply.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace std::chrono_literals;

namespace {

struct Ping : Layout<Ping, 8> {
    static constexpr About about{"Ping"};
    static constexpr Attribute attribute{
        .mgmt_class = MgmtClass{0x32}, .id = 0x10, .oui = 0x001405};

    Field<u64, 0, 64> number{this, "number"};
};

constexpr Claim pings{Ping::attribute.mgmt_class, Method::get, 1, Ping::attribute.oui};

struct Two {
    FakeSa sa{*fake::fat_tree({})};
    FakePort server = *sa.connect("node3");
    Address there{server.port()->lid};

    static MadBuffer<Ping> ping(u64 tid, u64 number) {
        MadBuffer<Ping> mad{Method::get, tid};
        view<Ping>(mad.payload())->set(&Ping::number, number);
        return mad;
    }

    /// Answers all that has come with its own payload, and counts it.
    int echo() {
        int count = 0;
        for (std::vector<std::byte> reply; const auto request = *server.receive({}); ++count) {
            write_echo(reply, *Mad::over(request->mad));
            REQUIRE(server.send(request->from, reply, {}));
        }
        return count;
    }

    void send(FakePort& from, u64 tid, u64 number) {
        const MadBuffer<Ping> mad = ping(tid, number);
        REQUIRE(from.send(there, mad.bytes(), 1s));
    }
};

}  // namespace

TEST_CASE_FIXTURE(Two, "two programs on one port that use one TID each get their own reply") {
    REQUIRE(server.listen(pings));
    std::array askers{sa.connect(), sa.connect()};
    for (const u64 i : {0U, 1U}) send(askers[i], 0x1'0000'0007, i);
    CHECK(echo() == 2);
    for (const u64 i : {0U, 1U}) {
        const Received reply = **askers[i].receive(1h);
        REQUIRE_FALSE(reply.timed_out);
        CHECK(reply.from.lid == there.lid);
        CHECK(Mad::over(reply.mad)->tid() == 0x1'0000'0007);
        CHECK(Mad::over(reply.mad)->record<Ping>()->get(&Ping::number) == i);
        CHECK_FALSE(*askers[i].receive(1h));
    }
}

TEST_CASE_FIXTURE(Two, "a claim is one program's, for one vendor, until its port closes") {
    FakePort asker = sa.connect();
    {
        FakePort first = *sa.connect("node3");
        REQUIRE(first.listen(pings));
        CHECK(server.listen(pings).error().cause == std::errc::address_in_use);
        REQUIRE(server.listen({pings.mgmt_class, Method::get, 1, 0x0002C9}));
    }
    send(asker, 1, 0);
    CHECK(echo() == 0);
    CHECK((*asker.receive(1h))->timed_out);
    CHECK(server.listen(pings));
}

TEST_CASE_FIXTURE(Two,
                  "a program's reply meets faults, and is dropped once its request has timed out") {
    REQUIRE(server.listen(pings));
    FakePort asker = sa.connect();
    send(asker, 1, 0);
    CHECK((*asker.receive(1h))->timed_out);
    CHECK(echo() == 1);
    CHECK_FALSE(*asker.receive(0s));

    asker.while_waiting([&] { echo(); });
    REQUIRE(sa.inject("node3", fake::Fault::lost_reply()));
    REQUIRE(sa.inject("node3", fake::Fault::late_by(300ms)));
    send(asker, 2, 0);
    CHECK((*asker.receive(1h))->timed_out);
    send(asker, 3, 0);
    CHECK_FALSE((*asker.receive(1h))->timed_out);
    CHECK(asker.now() == 2300ms);
}

TEST_CASE_FIXTURE(
    Two, "SMInfo goes to a program by directed route, and its reply comes back the same way") {
    const auto call = smp::get<SMInfo>(*Route::parse("0,1,3,2,2"));
    FakePort asker = sa.connect();
    asker.while_waiting([&] { echo(); });
    Client client{asker};
    CHECK(client.call(call).error().status == Status::unsupported_attribute);
    REQUIRE(server.listen(MgmtClass::subn_directed, Method::get));
    CHECK(client.call(call));
    CHECK(client.call(smp::get<NodeInfo>(*Route::parse("0,1,3,2,2")))->get(&NodeInfo::node_type) ==
          NodeType::channel_adapter);
}

TEST_CASE_FIXTURE(Two, "a program's reply retraces a route that is partly by LID") {
    using D = DirectedRouteHeader;
    REQUIRE(server.listen(MgmtClass::subn_directed, Method::get));
    FakePort asker = sa.connect();
    asker.while_waiting([&] { echo(); });
    Client client{asker};

    auto from_lid = smp::get<SMInfo>(*Route::parse("0,2"));
    from_lid.to->lid = (*sa.fabric().find("leaf1"))->lid;
    from_lid.mad.header<D>().set(&D::dr_slid, asker.port()->lid);
    CHECK(client.call(from_lid));

    auto to_lid = smp::get<SMInfo>(*Route::parse("0,1,3"));
    to_lid.mad.header<D>().set(&D::dr_dlid, there.lid);
    CHECK(client.call(to_lid));
}

TEST_CASE_FIXTURE(
    Two, "a program that becomes the manager gets the SA's requests, and its tables pass whole") {
    OwnedMessage asked;
    FakeTap manager = *sa.tap(
        "node0", [&](const Address& from, ByteSpan mad) { return asked.assign(from, mad), true; });
    Client client{server};
    CHECK(client.call(sa::get_table<LinkRecord>())->size() == 16);
    manager.set_sm(true);
    server.while_waiting([&] {
        if (asked.bytes.empty()) return;
        std::vector<std::byte> reply;
        begin_reply(reply, asked.mad());
        view<SaHeader>(reply)->set(&SaHeader::attribute_offset, 1);
        view<RmppHeader>(reply)->set(&RmppHeader::active, true);
        reply.resize(reply.size() + (asked.mad().modifier() * std::size_t{8}));
        asked.bytes.clear();
        REQUIRE(manager.send(asked.peer, reply));
    });
    for (const u32 count : {0U, 3U, 5000U})
        CHECK(client.call(sa::get_table<LinkRecord>().with_modifier(count))->size() == count);
}

TEST_CASE_FIXTURE(Two, "a program that does not read is kept as many requests as Linux keeps") {
    REQUIRE(server.listen(pings));
    FakePort asker = sa.connect();
    const MadBuffer<Ping> mad = ping(1, 0);
    int sent = 0, kept = 0;
    while (sent < 200'010 && asker.send(there, mad.bytes(), {})) ++sent;
    while (*server.receive({})) ++kept;
    CHECK(kept == 200'000);
    send(asker, 2, 0);
    CHECK(echo() == 1);
}

TEST_CASE_FIXTURE(Two, "a tap gets a late answer when the SA's clock reaches it") {
    int arrived = 0;
    FakeTap tap = *sa.tap("node1", [&](const Address&, ByteSpan) { return ++arrived, true; });
    sa.inject(fake::Fault::late_by(2s));
    const auto call = sa::get<ClassPortInfo>();
    REQUIRE(tap.send({tap.port().sm_lid}, call.mad.bytes()));
    sa.advance(1999ms);
    CHECK(arrived == 0);
    sa.advance(1ms);
    CHECK(arrived == 1);
}

TEST_CASE("a node goes down with all its links") {
    fake::Builder builder;
    const auto leaf = builder.add_switch("leaf");
    builder.link(builder.add_host("home"), leaf);
    const auto dual = builder.add_host("dual", 2);
    builder.link(dual, leaf), builder.link(dual, leaf);
    FakeSa sa{*builder.build()};
    const auto ports = [&] {
        return Client{sa.connect()}.call(sa::get_table<NodeRecord>())->size();
    };
    REQUIRE((sa.take_down({"dual", 2}) && sa.take_node_down("dual")));
    CHECK(ports() == 2);
    REQUIRE(sa.bring_node_up("dual"));
    CHECK(ports() == 3);
}
