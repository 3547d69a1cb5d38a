// What opensm_test.py cannot compare with OpenSM: time, faults, threads and added records.
#include "requests.hpp"

#include <ibwire/adapters/fake/capture.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/client.hpp>

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <thread>

using namespace ibwire;
using namespace std::chrono_literals;
using fake::Fault;

namespace {

struct Tree {
    FakeSa sa{*fake::fat_tree({.leaves = 2, .spines = 2, .hosts_per_leaf = 2})};
    Client client{*sa.connect("node1"), {.sm_key = 1}};

    Lid lid(const fake::Where& where) const { return (*sa.fabric().find(where))->lid; }
    Gid gid(const fake::Where& where) const { return sa.connect(where)->port()->gid(); }

    template <class R>
    std::size_t count(const Query<R>& query = {}) {
        return client.call(sa::get_table(query))->size();
    }
};

constexpr Gid group{0xFF12'0000'0000'0000, Guid{7}};

struct Sensor : Layout<Sensor, 24> {
    static constexpr About about{"Sensor"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0xFF01};

    Field<Lid, 0, 16> lid{this, "lid"};
    Field<u8, 16, 3> bay{this, "bay"};
    Field<u16, 19, 10> degrees{this, "degrees"};
    Reserved<29, 3> reserved_29{this};
    Field<Secret<Hex<u32>>, 32, 32> pin{this, "pin"};
    Field<Text, 64, 128> label{this, "label"};
};

}  // namespace

TEST_CASE_FIXTURE(Tree, "a record type of the user's is matched by its layout") {
    using Q = Query<Sensor>;
    CHECK(client.call(sa::get_table<Sensor>()).error().cause == std::errc::timed_out);
    REQUIRE(sa.add(Value<Sensor>{}
                       .set(&Sensor::bay, 1)
                       .set(&Sensor::degrees, 513)
                       .set(&Sensor::label, "fan")));
    REQUIRE(sa.add(
        Value<Sensor>{}.set(&Sensor::bay, 7).set(&Sensor::degrees, 513).set(&Sensor::pin, 42)));
    REQUIRE(sa.add(Value<Sensor>{}
                       .set(&Sensor::bay, 7)
                       .set(&Sensor::degrees, 512)
                       .set(&Sensor::label, "fans")));
    CHECK(count<Sensor>() == 3);
    CHECK(count(Q{}.set(&Sensor::degrees, 513)) == 2);
    CHECK(count(Q{}.set(&Sensor::degrees, 1)) == 0);
    CHECK(count(Q{}.set(&Sensor::label, "fan")) == 1);
    const auto one = sa::get(Q{}.set(&Sensor::bay, 7).set(&Sensor::degrees, 513));
    CHECK(client.call(one)->get(&Sensor::pin) == 42);
    CHECK(client.call(one.with_key(0))->get(&Sensor::pin) == 0);
    CHECK(client.call(sa::get<Sensor>()).error().status == sa_status::too_many_records);

    sa.serve<Sensor>([](fake::Inquiry& inquiry) {
        inquiry.for_each_end_port(&Sensor::lid, [&](const fake::NodePort& port) {
            inquiry.offer(Value<Sensor>{}.set(&Sensor::lid, port.lid));
        });
    });
    CHECK(count<Sensor>() == 3 + 8);
    CHECK(count(Q{}.set(&Sensor::lid, lid("leaf1"))) == 1);
    CHECK_FALSE(sa.add(Value<PortInfo>{}));
}

TEST_CASE_FIXTURE(Tree, "the replies in a capture fill an SA that has no fabric") {
    REQUIRE(client.call(multicast::create(multicast::membership(group, gid("node1")))));
    test::Buffer file;
    append_capture_header(file);
    const auto keep = [&](const auto& call) {
        Message message;
        message.bytes = client.call(call.request())->mad.bytes();
        REQUIRE(append_message(file, message));
    };
    keep(sa::get_table<NodeRecord>());
    keep(sa::get_table<NodeRecord>());
    keep(sa::get(Query<NodeRecord>{}.set(&NodeRecord::lid, Lid{99})));
    keep(sa::get_table<PathRecord>());
    keep(sa::get_table<MCMemberRecord>());
    const auto path =
        std::filesystem::temp_directory_path() / ("ibwire-fake-" + std::to_string(getpid()));
    std::ofstream{path}.write(reinterpret_cast<const char*>(file.data()), std::ssize(file));

    FakeSa copy;
    const Result<std::size_t> added = fake::add_capture(copy, path);
    std::filesystem::remove(path);
    CHECK(*added == 8 + 8 + 64 + 1);
    Client other{copy.connect(), {.sm_key = 1}};
    CHECK(other.call(sa::get_table<NodeRecord>())->size() == 8);
    const auto between = sa::path(lid("node0"), lid("node3"));
    CHECK(*other.call(between) == *client.call(between));
    auto faster = sa::between(lid("node0"), lid("node3"))
                      .set(&PathRecord::rate_selector, Selector::greater_than);
    CHECK(other.call(sa::get_table(faster.set(&PathRecord::rate, Rate::gbps_56)))->size() == 1);
    CHECK(other.call(sa::get_table(faster.set(&PathRecord::rate, Rate::gbps_200)))->empty());
    CHECK(other.call(sa::get<MCMemberRecord>())->get(&MCMemberRecord::port_gid) == gid("node1"));
}

TEST_CASE_FIXTURE(Tree, "a lease ends on the virtual clock") {
    auto service = sa::service(1, gid("node1")).set(&ServiceRecord::service_lease, 60);
    REQUIRE(client.call(sa::register_service(service)));
    REQUIRE(client.call(sa::register_service(sa::service(2, gid("node1")))));
    sa.advance(59s);
    CHECK(count<ServiceRecord>() == 2);
    REQUIRE(client.call(sa::register_service(service)));
    sa.advance(59s);
    CHECK(count<ServiceRecord>() == 2);
    REQUIRE(client.process(1s));
    CHECK(count<ServiceRecord>() == 1);
    CHECK(client.call(sa::delete_service(service)).error().status == sa_status::no_records);
    CHECK(sa.now() == 119s);
}

TEST_CASE_FIXTURE(Tree, "subscribers hear of ports and groups that come and go") {
    std::vector<std::pair<u16, Gid>> heard;
    REQUIRE(client.on_report([&](Mad report, const Address& /*from*/) {
        const View<SaNotice> whole = *report.record<SaNotice>();
        const auto notice = whole.get(&SaNotice::notice);
        const u16 number = notice.get(&Notice::trap_number);
        heard.emplace_back(
            number,
            number == trap::link_state_changed
                ? whole.get(&SaNotice::issuer_gid)
                : view<GidTrap>(notice.get(&Notice::data_details))->get(&GidTrap::gid_addr));
    }));
    REQUIRE(client.call(sa::subscribe(sa::notices())));
    REQUIRE(Client{*sa.connect("node3")}.call(
        multicast::create(multicast::membership(group, gid("node3")))));
    REQUIRE(sa.take_down("node3"));
    CHECK(count<NodeRecord>() == 7);
    REQUIRE(sa.bring_up({"leaf1", 2}));
    REQUIRE(client.process(1h));
    const decltype(heard) expected{{66, group}, {65, gid("node3")}, {128, gid("leaf1")},
                                   {67, group}, {64, gid("node3")}, {128, gid("leaf1")}};
    CHECK(heard == expected);

    heard.clear();
    REQUIRE(client.call(sa::unsubscribe(sa::notices())));
    REQUIRE(sa.take_down("node3"));
    REQUIRE(client.process(1h));
    CHECK(heard.empty());
}

TEST_CASE_FIXTURE(Tree, "a Report is sent four times unless it is answered") {
    FakePort port = *sa.connect("node2");
    REQUIRE(port.listen(MgmtClass::subn_adm, Method::report));
    REQUIRE(Client{port}.call(sa::subscribe(sa::notices(trap::gid_out_of_service))));
    REQUIRE(sa.take_down("node3"));
    std::vector<Duration> times;
    while (*port.receive(10s)) times.push_back(port.now());
    CHECK(times == std::vector<Duration>{0ms, 200ms, 400ms, 600ms});

    REQUIRE(sa.take_down("node1"));
    const Received report = **port.receive(0s);
    test::Buffer answer;
    write_echo(answer, *Mad::over(report.mad));
    REQUIRE(port.send(report.from, answer, {}));
    CHECK_FALSE(*port.receive(10s));
}

TEST_CASE_FIXTURE(Tree, "traffic goes round a link that is down, while there is a way") {
    const auto far = sa::path(lid("node1"), lid("node3"));
    REQUIRE(sa.take_down("spine0"));
    CHECK(client.call(far));
    CHECK(count<NodeRecord>() == 7);
    REQUIRE(sa.take_down({"leaf1", 4}));
    CHECK(client.call(far).error().status == sa_status::no_records);
    CHECK(count<NodeRecord>() == 4);
    CHECK(Client{*sa.connect("node3")}.call(far).error().cause == std::errc::timed_out);
    REQUIRE(sa.bring_up("spine0"));
    CHECK(client.call(far));
    CHECK(count<NodeRecord>() == 8);
}

TEST_CASE_FIXTURE(Tree, "faults take their turns, and every request is logged") {
    const auto ask = sa::get<ClassPortInfo>();
    sa.inject(Fault::busy(), 2);
    sa.inject(Fault::silence());
    sa.inject(Fault::late_by(300ms));
    sa.inject(Fault::reply_with(sa_status::denied));
    CHECK(client.call(smp::get<NodeInfo>(lid("leaf0"))));
    CHECK(client.call(ask));
    CHECK(sa.now() == 10ms + 20ms + 1s + 300ms);
    CHECK(client.call(ask).error().status == sa_status::denied);

    const auto log = sa.requests();
    REQUIRE(log.size() == 6);
    CHECK(log[0].to.lid == lid("leaf0"));
    CHECK(log[4].from == lid("node1"));
    CHECK(log[4].time == 1030ms);
    CHECK(log[4].mad().carries(ClassPortInfo::attribute));

    sa.inject(Fault::lost_reply(), fake::always,
              [](Mad mad) { return mad.method() == Method::set; });
    CHECK_FALSE(client.call(sa::register_service(sa::service(1, gid("node1")))));
    CHECK(count<ServiceRecord>() == 1);
    sa.clear_faults();
    CHECK(client.call(sa::register_service(sa::service(2, gid("node1")))));
}

TEST_CASE("the log keeps the latest requests") {
    const FakeSa sa{fake::Settings{.logged_requests = 3}};
    Client client{sa.connect()};
    for (u32 i = 0; i < 5; ++i) REQUIRE(client.call(sa::get<ClassPortInfo>().with_modifier(i)));
    CHECK(sa.request_count() == 5);
    REQUIRE(sa.requests().size() == 3);
    CHECK(sa.requests().front().mad().modifier() == 2);
    CHECK(sa.requests().back().mad().modifier() == 4);
}

TEST_CASE_FIXTURE(Tree, "after a failover the client finds an SA that has forgotten it") {
    REQUIRE(client.call(multicast::create(multicast::membership(group, gid("node1")))));
    REQUIRE(client.call(sa::register_service(sa::service(1, gid("node1")))));
    REQUIRE(sa.fail_over("node3"));
    CHECK(client.call(sa::get<SMInfoRecord>())->get(&SMInfoRecord::lid) == lid("node3"));
    CHECK(count<ServiceRecord>() == 0);
    CHECK(multicast::list(client)->size() == 1);
    CHECK_FALSE(sa.fail_over({"leaf0", 1}));
}

TEST_CASE_FIXTURE(Tree, "leaving one kind of membership keeps the other, and the group") {
    const Flags<JoinState> sender{JoinState::send_only_full_member};
    const auto as = [&](Flags<JoinState> state) {
        return multicast::membership(group, gid("node1"), state);
    };
    REQUIRE(multicast::create_or_join(client, as(sender | JoinState::full_member)));
    REQUIRE(client.call(multicast::leave(as(JoinState::full_member))));
    const auto left =
        client.call(sa::get(multicast::Membership{}.set(&MCMemberRecord::mgid, group)));
    REQUIRE(left);
    CHECK(left->get(&MCMemberRecord::join_state) == sender);
    REQUIRE(client.call(multicast::leave(as(sender))));
    CHECK_FALSE(client.call(multicast::mlid_of(group)));
}

TEST_CASE("each port of a host has its own number in its NodeRecord") {
    fake::Builder builder;
    const auto host = builder.add_host("dual", 2);
    const auto leaf = builder.add_switch("leaf");
    builder.link(host[1], leaf[1]);
    builder.link(host[2], leaf[2]);
    const FakeSa sa{*std::move(builder).build()};
    const auto nodes = Client{sa.connect()}.call(
        sa::get_table(Query<NodeRecord>{}.set(&NodeRecord::node_description, "dual")));
    REQUIRE(nodes);
    std::vector<int> numbers;
    for (const auto node : *nodes)
        numbers.push_back(node.get(&NodeRecord::node_info).get(&NodeInfo::local_port_num));
    CHECK(numbers == std::vector{1, 2});
}

TEST_CASE("multicast LIDs run out, and come back") {
    const FakeSa sa{*fake::fat_tree({}), {.multicast_lids = 2}};
    Client client{sa.connect()};
    const auto member = multicast::membership(group, client.port()->gid());
    const auto another = multicast::create(multicast::membership({}, client.port()->gid()));
    REQUIRE(client.call(multicast::create(member)));
    CHECK(client.call(another).error().status == sa_status::no_resources);
    REQUIRE(client.call(multicast::leave(member)));
    CHECK(client.call(another)->get(&MCMemberRecord::mlid) == Lid{0xC001});
}

TEST_CASE("a search that is too large is refused") {
    const FakeSa sa{*fake::fat_tree({}), {.max_table_bytes = 640}};
    Client client{sa.connect()};
    const auto status = [&](const auto& call) { return client.call(call).error().status; };
    CHECK(status(sa::get_table<PathRecord>()) == sa_status::no_resources);
    CHECK(status(sa::get_table<NodeRecord>()) == sa_status::no_resources);
    CHECK(status(sa::get(Query<PathRecord>{}.set(&PathRecord::p_key, PKey{1}))) ==
          sa_status::no_resources);
    CHECK(client.call(sa::get_table(Query<PathRecord>{}.set(&PathRecord::slid, Lid{1})))->size() ==
          8);
}

TEST_CASE_FIXTURE(Tree, "nodes answer by LID and by directed route") {
    const auto name = [&](const smp::Target& node) {
        const auto reply = client.call(smp::get<NodeDescription>(node));
        return reply ? reply->get(&NodeDescription::node_string).str() : "silence";
    };
    CHECK(name(lid("spine1")) == "spine1");
    CHECK(name(Route{}) == "node1");
    CHECK(name(*Route::parse("0,1,4,2,1")) == "node2");
    CHECK(name(*Route::parse("0,1,1,1")) == "silence");
    CHECK(name(*Route::parse("0,1,5")) == "silence");
    CHECK(name(Lid{99}) == "silence");
    CHECK(
        client.call(smp::get<NodeInfo>(*Route::parse("0,1,4,2")))->get(&NodeInfo::local_port_num) ==
        4);
    CHECK(client.call(smp::get<NodeInfo>(lid("leaf0")))->get(&NodeInfo::local_port_num) == 2);
    CHECK(client.call(smp::get<SwitchInfo>(lid("leaf0")))->get(&SwitchInfo::linear_fdb_top) ==
          Lid{8});
    CHECK(client.call(smp::get<SwitchInfo>(lid("node0"))).error().status ==
          Status::unsupported_attribute);
    CHECK(client.call(smp::get<PortInfo>(lid("leaf0"), 5)).error().status == Status::invalid_field);
    CHECK(client.call(smp::get<PortInfo>(lid("leaf1"), 2))->get(&PortInfo::port_state) ==
          PortState::active);
    REQUIRE(sa.take_down("node3"));
    CHECK(client.call(smp::get<PortInfo>(lid("leaf1"), 2))->get(&PortInfo::port_state) ==
          PortState::down);
}

TEST_CASE("PortInfo tells every speed, and a path its rate") {
    for (u8 code = 1; code <= static_cast<u8>(LinkSpeed::xdr); ++code) {
        const LinkSpeed speed{code};
        Client client{FakeSa{*fake::fat_tree({.link = {.speed = speed}})}.connect()};
        const bool fdr10 = client.call(smp::get<MlnxExtendedPortInfo>(Route{}))
                               ->get(&MlnxExtendedPortInfo::link_speed_active) == MlnxSpeed::fdr10;
        const LinkSpeed shown =
            client.call(smp::get<PortInfo>(Route{}))->get(&PortInfo::link_speed);
        CHECK((fdr10 && shown == LinkSpeed::qdr ? LinkSpeed::fdr10 : shown) == speed);
        CHECK(client.call(sa::path(Lid{1}, Lid{3}))->get(&PathRecord::rate) ==
              rate_of(LinkWidth::x4, speed));
    }
}

TEST_CASE_FIXTURE(Tree, "counters are what a test sets, saturate when narrow, and clear") {
    using Wide = PortCountersExtended;
    const auto set = Value<Wide>{}
                         .set(&Wide::port_xmit_data, u64{1} << 40)
                         .set(&Wide::link_downed_counter, 3)
                         .set(&Wide::port_xmit_wait, 9);
    REQUIRE(sa.set_counters({"leaf0", 1}, set));
    REQUIRE(sa.set_counters({"leaf0", 3}, set));
    const Lid leaf = lid("leaf0");
    CHECK(client.call(perf::get<Wide>(leaf, 3))->get(&Wide::port_xmit_data) == u64{1} << 40);
    CHECK(client.call(perf::get<Wide>(leaf, 2))->get(&Wide::port_xmit_data) == 0);
    CHECK(client.call(perf::get<PortCounters>(leaf, 3))->get(&PortCounters::port_xmit_data) ==
          0xFFFF'FFFF);
    CHECK(client.call(perf::get<PortCounters>(leaf, all_ports))
              ->get(&PortCounters::link_downed_counter) == 6);
    CHECK(client.call(perf::get<PortCounters>(leaf, 5)).error().status == Status::invalid_field);

    REQUIRE(client.call(perf::set(leaf, Value<PortCounters>{}
                                            .set(&PortCounters::port_select, 3)
                                            .set(&PortCounters::counter_select, 0x1004))));
    CHECK(*client.call(perf::get<Wide>(leaf, 3)) ==
          Value<Wide>{}.set(&Wide::port_select, 3).set(&Wide::port_xmit_wait, 9));
}

TEST_CASE("threads share one SA, and do not share timeouts") {
    const FakeSa sa{*fake::fat_tree({.hosts_per_leaf = 2})};
    std::array<int, 4> joined{};
    std::array<std::thread, 4> threads;
    for (std::size_t i = 0; i < joined.size(); ++i) {
        threads[i] = std::thread([&, i] {
            Client client{*sa.connect("node" + std::to_string(i)), {.retries = 0}};
            for (u64 n = 0; n < 100; ++n) {
                const auto member =
                    multicast::membership({group.prefix, Guid{n}}, client.port()->gid());
                joined[i] += client.call(multicast::create(member)) &&
                             !client.call(smp::get<NodeInfo>(Lid{99}));
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(joined == std::array{100, 100, 100, 100});
    CHECK(Client{sa.connect(), {.sm_key = 1}}.call(sa::get_table<MCMemberRecord>())->size() == 400);
    CHECK(sa.now() == 400s);
}

TEST_CASE("mangled requests get a well-formed reply or none, and runs repeat exactly") {
    const auto run = [] {
        const FakeSa sa{*fake::fat_tree({})};
        FakePort port = sa.connect();
        test::RequestMaker maker{1, test::subjects_of(sa), {port.port()->gid()}};
        std::vector<test::Buffer> replies;
        for (int i = 0; i < 4000; ++i) {
            test::Buffer request = maker.next(port.port()->gid());
            const MgmtClass other = std::array{MgmtClass::subn, MgmtClass::subn_directed,
                                               MgmtClass::perf}[maker.below(3)];
            if (maker.below(4) == 0) {
                view<MadHeader>(request)->set(&MadHeader::mgmt_class, other),
                    view<MadHeader>(request)->set(&MadHeader::class_version, 1);
            }
            const u32 qp = is_smp(Mad::over(request)->mgmt_class()) ? 0 : 1;
            for (u64 edits = maker.below(4); edits > 0; --edits) {
                request[maker.below(140)] = static_cast<std::byte>(maker.below(256));
            }
            if (maker.below(8) == 0) request.resize(maker.below(300));
            REQUIRE(port.send({Lid{1}, qp}, request, {}).has_value() ==
                    (request.size() >= MadHeader::wire_size));
            if (const auto reply = *port.receive({})) {
                REQUIRE(Mad::parse(reply->mad)->is_response());
                replies.emplace_back(reply->mad.begin(), reply->mad.end());
            }
        }
        return replies;
    };
    const auto first = run();
    CHECK(first.size() > 2000);
    CHECK(first == run());
}
