// What the calls send, and what they make of a reply, against a peer that the test plays.
#include <ibwire/client/quirks.hpp>
#include <ibwire/client/untyped.hpp>
#include <ibwire/opa/node.hpp>

#include "calls/support.hpp"
#include "client/scripted.hpp"

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct Played {
    Scripted wire;
    Client client{wire};

    /// The SA answers any query with these records.
    template <Record R>
    void sa_has(const std::vector<Value<R>>& records) {
        wire.peer = [this, records](const Sent& request) {
            constexpr std::size_t stride = table_stride(R::wire_size);
            Buffer reply = request.echo();
            reply.resize(SaHeader::wire_size);
            view<SaHeader>(reply)->set(&SaHeader::attribute_offset, u16{stride / 8});
            for (const Value<R>& each : records) {
                reply.insert(reply.end(), each.bytes().begin(), each.bytes().end());
                reply.resize(reply.size() + stride - R::wire_size);
            }
            wire.deliver(request.to, reply);
        };
    }

    template <Record R>
    bool agrees(const Query<R>& query, const Value<R>& record) {
        sa_has<R>({record});
        return !must(client.call(sa::get_table(query))).empty();
    }
};

/// A node of 4 ports, each with this PortInfo but for port 0's capabilities.
struct Agent : Played {
    Value<NodeInfo> node = Value<NodeInfo>{}
                               .set(&NodeInfo::node_type, NodeType::channel_adapter)
                               .set(&NodeInfo::num_ports, 4);
    Value<PortInfo> port = Value<PortInfo>{}
                               .set(&PortInfo::m_key, 0x77U)
                               .set(&PortInfo::lid, Lid{5})
                               .set(&PortInfo::master_sm_lid, Lid{1})
                               .set(&PortInfo::port_state, PortState::active)
                               .set(&PortInfo::port_physical_state, PhysicalState::link_up)
                               .set(&PortInfo::link_down_default_state, PhysicalState::polling)
                               .set(&PortInfo::link_width_enabled, LinkWidth::x4)
                               .set(&PortInfo::link_speed_enabled, BaseSpeed::qdr)
                               .set(&PortInfo::link_speed_ext_enabled, ExtendedSpeed::edr)
                               .set(&PortInfo::link_speed_ext_enabled2, ExtendedSpeed2::xdr)
                               .set(&PortInfo::client_reregister, true);
    Flags<PortCapability> of_port_0;
    bool answers_sets = true;

    Agent() {
        wire.peer = [this](const Sent& request) {
            Buffer reply = request.echo();
            Value<PortInfo> asked = port;
            if (request.mad().modifier() == 0) asked.set(&PortInfo::capability_mask, of_port_0);
            const ByteSpan record =
                request.mad().carries(NodeInfo::attribute) ? ByteSpan{node.bytes()} : asked.bytes();
            if (request.mad().method() == Method::get)
                std::copy(record.begin(), record.end(), reply.begin() + 64);
            else if (!answers_sets) return;
            wire.deliver(request.to, reply);
        };
    }

    std::size_t sets() const {
        return static_cast<std::size_t>(
            std::count_if(wire.sent.begin(), wire.sent.end(),
                          [](const Sent& each) { return each.mad().method() == Method::set; }));
    }

    /// The agent echoes a Set, so this is what was sent.
    Result<Value<PortInfo>> change(u64 number, smp::PortChange edit) {
        return smp::change_port(client, Lid{5}, number, std::move(edit));
    }
};

void set_hoq_life(MutableView<PortInfo> port) { port.set(&PortInfo::hoq_life, 9); }

}  // namespace

TEST_CASE_FIXTURE(Agent, "a port changes only in what was set") {
    Value<PortInfo> expected;
    expected.set(&PortInfo::m_key, 0x77U)
        .set(&PortInfo::lid, Lid{5})
        .set(&PortInfo::master_sm_lid, Lid{1});
    CHECK(must(change(2, set_hoq_life)) == expected.set(&PortInfo::hoq_life, 9));
    CHECK(wire.sent.back().mad().modifier() == 2);

    const Value<PortInfo> wider = must(change(2, [](MutableView<PortInfo> next) {
        next.set(&PortInfo::link_width_enabled,
                 next.get(&PortInfo::link_width_enabled) | LinkWidth::x1);
    }));
    CHECK(wider.get(&PortInfo::link_width_enabled).value() == 3);
}

TEST_CASE_FIXTURE(Agent, "a switch's port 0 says whether the modifier gets bit 31") {
    of_port_0 = PortCapability::extended_speeds;
    must(change(2, set_hoq_life));
    CHECK(wire.sent.back().mad().modifier() == 2);
    node.set(&NodeInfo::node_type, NodeType::switch_);
    must(change(2, set_hoq_life));
    CHECK(wire.sent.back().mad().modifier() == 0x8000'0002);
}

TEST_CASE_FIXTURE(Agent, "a change that would do harm sends no Set") {
    CHECK(change(5, set_hoq_life).error().message == "the node has no port 5");
    CHECK(change(258, set_hoq_life).error().message == "the node has no port 258");
    port.set(&PortInfo::m_key, 0U).set(&PortInfo::m_key_protect_bits, 1);
    CHECK(change(1, set_hoq_life).error().message.starts_with("the port hides its M_Key"));
    port.set(&PortInfo::m_key_protect_bits, 0).set(&PortInfo::lid, Lid{});
    CHECK(change(1, set_hoq_life).error().message.ends_with("set `lid` and `master_sm_lid` too"));
    CHECK(sets() == 0);

    node.set(&NodeInfo::node_type, NodeType::switch_);  // Its outer ports have no LIDs.
    must(change(1, set_hoq_life));
}

TEST_CASE_FIXTURE(Agent, "a change of state is sent once") {
    answers_sets = false;
    const auto reset = change(1, [](MutableView<PortInfo> next) {
        next.set(&PortInfo::port_physical_state, PhysicalState::polling);
    });
    CHECK(reset.error().message.find("may have taken effect") != std::string::npos);
    CHECK(sets() == 1);
}

TEST_CASE_FIXTURE(Played, "a port number that is too wide fails, and sends nothing") {
    for (const int port : {257, -1}) {
        CHECK(client.call(perf::get<PortCounters>(Lid{1}, port)).error().message ==
              "a port's number is from 0 to 255");
    }
    CHECK_FALSE(perf::counters(client, Lid{1}, 257));
    CHECK(wire.sent.empty());
    const unsigned last = 255;
    CHECK(
        must(client.call(perf::get<PortCounters>(Lid{1}, last))).get(&PortCounters::port_select) ==
        255);
}

TEST_CASE_FIXTURE(Played, "Get and Set reach any class, with its key") {
    must(client.call(gsi::get<CongestionControlTable>(Lid{9}, 2).with_key(0xC0FFEE)));
    CHECK(hex(wire.sent[0].mad().bytes().first(4)) == "01210201");
    CHECK(hex(wire.sent[0].mad().bytes().subspan(16, 16)) == "00170000000000020000000000c0ffee");
    CHECK((wire.sent[0].to == Address{.lid = Lid{9}, .qp = 1}));

    const auto trap = Value<ClassPortInfo>{}.set(&ClassPortInfo::trap_lid, Lid{7});
    CHECK(must(client.call(gsi::set(MgmtClass::dev_mgt, Lid{9}, trap))) == trap);
    CHECK(hex(wire.sent[1].mad().bytes().first(4)) == "01060102");
    CHECK(client.call(gsi::get<IOUnitInfo>(Lid{9}).with_key(1)).error().message ==
          "the request's class has no key");
    const auto of_vendor = gsi::get<ClassPortInfo>(MgmtClass::nvidia_vendor, Lid{9});
    CHECK(client.call(of_vendor.with_key(1)).error().message ==
          "in this class a key would lie over the record");
}

TEST_CASE("a typed and an untyped call are the same bytes") {
    const auto same = [](const auto& typed, const Result<UntypedCall>& untyped) {
        const UntypedCall call = must(untyped);
        CHECK(hex(call.request().mad) == hex(typed.request().mad));
        CHECK((call.request().to == typed.request().to));
    };
    const auto query = [](const AttributeInfo& attribute, const std::string& assignment) {
        return UntypedCall::sa(attribute, must(parse_query(*attribute.record, {&assignment, 1})));
    };
    const Route route = *Route::parse("0,1,3");
    same(smp::get<PKeyTable>(route, 0x0003'0001),
         UntypedCall::get(attribute_info<PKeyTable>, smp::Target{route}, {3, 1}));
    same(perf::get<PortCounters>(Lid{4}, 7),
         UntypedCall::get(attribute_info<PortCounters>, Recipient::at(Lid{4}, MgmtClass::perf),
                          {7}));
    same(sa::get_table(Query<PathRecord>{}.set(&PathRecord::mtu, Mtu::bytes_512)),
         query(attribute_info<PathRecord>, "mtu=512"));
    same(sa::get_table(Query<PortInfoRecord>{}.set(&PortInfoRecord::port_info,
                                                   &PortInfo::capability_mask, PortCapability::sm)),
         query(attribute_info<PortInfoRecord>, "capability_mask=IsSM"));
}

TEST_CASE("an untyped call that cannot be built is an error") {
    const Recipient agent = Recipient::at(Lid{1}, MgmtClass::perf);
    const Buffer long_record(200);
    CHECK(UntypedCall::get(attribute_info<NodeInfo>, agent).error().message ==
          "NodeInfo is no attribute of class PerfMgt");
    CHECK(UntypedCall::get(attribute_info<ClassPortInfo>, agent, {1}).error().message ==
          "a port does not apply to ClassPortInfo");
    CHECK(UntypedCall::sa(attribute_info<PathRecord>, {Buffer(3)}).error().message ==
          "PathRecord has 64 bytes, not 3");
    CHECK(UntypedCall::sa(attribute_info<SaNotice>, {}).error().message == "Notice cannot be read");
    CHECK_FALSE(UntypedCall::sa({}, {}));
    CHECK_FALSE(UntypedCall::make(attribute_info<PortCounters>, agent, {.record = long_record}));
    CHECK_FALSE(UntypedCall::make(attribute_info<PortCounters>, agent, {.component_mask = 1}));
    CHECK_FALSE(UntypedCall::make(attribute_info<NodeInfo>, {MgmtClass::subn_directed}, {}));
}

TEST_CASE("an MTU, a rate or a lifetime means exactly, unless its selector is set") {
    using R = PathRecord;
    const auto plain = Query<R>{}.set(&R::rate, Rate::gbps_100);
    CHECK(plain.component_mask() == (mask(&R::rate) | mask(&R::rate_selector)));
    CHECK(plain.record().get(&R::rate_selector) == Selector::exactly);
    const auto before =
        Query<R>{}.set(&R::rate_selector, Selector::greater_than).set(&R::rate, Rate::gbps_100);
    CHECK(before.record().get(&R::rate_selector) == Selector::greater_than);
    CHECK(before == Query{plain}.set(&R::rate_selector, Selector::greater_than));
}

TEST_CASE_FIXTURE(Played, "records that contradict the query are left out") {
    using R = ServiceRecord;
    const auto lease = [](u32 seconds) { return Value<R>{}.set(&R::service_lease, seconds); };
    sa_has<R>({lease(5), lease(60), lease(7), lease(60).set(&R::service_id, 2U)});
    const Records<R> found =
        must(client.call(sa::get_table(Query<R>{}.set(&R::service_lease, 60U))));
    REQUIRE(found.size() == 2);
    CHECK(found[1].get(&R::service_id) == 2);
    CHECK(client.call(sa::get(Query<R>{}.set(&R::service_lease, 60U))).error().status ==
          sa_status::no_records);
    CHECK_FALSE(agrees(Query<R>{}.set(&R::service_name, "echo"),
                       Value<R>{}.set(&R::service_name, "echoes")));

    Query<R> entry;
    REQUIRE(entry.try_set_entry(&R::service_data16, 2, 7));
    Value<R> service;
    service.get(&R::service_data16).set(1, 9);
    CHECK_FALSE(agrees(entry, service));
    service.get(&R::service_data16).set(2, 7);
    CHECK(agrees(entry, service));
}

TEST_CASE_FIXTURE(Played, "what an SA means by a match is kept") {
    const auto has_lid = [&](u16 asked, u16 found) {
        return agrees(Query<NodeRecord>{}.set(&NodeRecord::lid, Lid{asked}),
                      Value<NodeRecord>{}.set(&NodeRecord::lid, Lid{found}));
    };
    CHECK((has_lid(7, 4) && has_lid(383, 256) && has_lid(5, 5)));
    CHECK_FALSE(
        (has_lid(8, 4) || has_lid(3, 4) || has_lid(384, 256) || has_lid(6, 5) || has_lid(1, 0)));

    using R = PathRecord;
    const Gid port = *Gid::parse("fe80::2:c903:0:1");
    const auto path = Value<R>{}
                          .set(&R::dgid, Gid{7, port.guid})
                          .set(&R::p_key, PKey{0x8001})
                          .set(&R::rate, Rate::gbps_25);
    CHECK(agrees(Query<R>{}
                     .set(&R::dgid, port)
                     .set(&R::p_key, PKey{1})
                     .set(&R::service_id, 9U)
                     .set(&R::numb_path, 3),
                 path));
    CHECK_FALSE(agrees(Query<R>{}.set(&R::p_key, PKey{2}), path));
    const auto faster = Query<R>{}.set(&R::rate_selector, Selector::greater_than);
    CHECK(agrees(Query{faster}.set(&R::rate, Rate::gbps_30), path));
    CHECK_FALSE(agrees(Query{faster}.set(&R::rate, Rate::gbps_56), path));
    // Only a trusted client is told these.
    CHECK(agrees(multicast::membership({}, port), Value<MCMemberRecord>{}));
    CHECK(agrees(Query<PortInfoRecord>{}.set(&PortInfoRecord::port_info, &PortInfo::m_key, 5U),
                 Value<PortInfoRecord>{}));
}

TEST_CASE_FIXTURE(Played, "P_Key block numbers are repaired once") {
    using R = PKeyTableRecord;
    using Blocks = std::vector<u16>;
    const auto read = [&](const Blocks& sent, const Query<R>& query = {}) {
        std::vector<Value<R>> records;
        for (const u16 block : sent) records.push_back(Value<R>{}.set(&R::block_num, block));
        sa_has(records);
        Buffer copy;
        Blocks blocks;
        for (const View<R> each : must(client.call(sa::get_table(query)))) {
            copy.insert(copy.end(), each.bytes().begin(), each.bytes().end());
            blocks.push_back(each.get(&R::block_num));
        }
        Buffer again = copy;
        repair_block_numbers(again, R::wire_size);
        return std::pair{blocks, again == copy};
    };
    const auto block = [](u16 number) { return Query<R>{}.set(&R::block_num, number); };
    CHECK((read({0, 256, 512}) == std::pair{Blocks{0, 1, 2}, true}));
    CHECK((read({0, 1, 2}) == std::pair{Blocks{0, 1, 2}, true}));
    CHECK((read({0, 0xFF00, 1}) == std::pair{Blocks{0, 255, 256}, true}));
    CHECK((read({256}, block(1)) == std::pair{Blocks{1}, true}));
    CHECK((read({1}, block(1)) == std::pair{Blocks{1}, true}));
    CHECK(read({256}, block(256)).first == Blocks{256});
    CHECK(read({1}, block(256)).first == Blocks{256});
}

TEST_CASE("a subscriber on Omni-Path gets InfiniBand's notices") {
    const FakeSa sa{must(fake::fat_tree({.leaves = 1, .spines = 1, .hosts_per_leaf = 2})),
                    {.dialect = Dialect::omni_path}};
    Client client{must(sa.connect("node0"))};
    std::vector<u16> heard;
    must(client.on_report([&](Mad report, const Address& /*from*/) {
        heard.push_back(
            must(report.record<SaNotice>()).get(&SaNotice::notice, &Notice::trap_number));
    }));
    must(client.call(sa::subscribe(sa::notices(66))));
    must(multicast::create_or_join(client, multicast::membership({}, must(client.port()).gid())));
    must(client.process(1s));
    CHECK(heard == std::vector<u16>{66});
}

TEST_CASE("no zero MGID is sent to an Omni-Path SA") {
    const FakeSa sa{must(fake::fat_tree({.leaves = 1, .spines = 1, .hosts_per_leaf = 2})),
                    {.dialect = Dialect::omni_path}};
    Client client{must(sa.connect("node0"))};
    const Port port = must(client.port());
    const multicast::Membership member = multicast::membership({}, port.gid());
    CHECK(client.call(multicast::create(member)).error().message.starts_with("an Omni-Path SA"));
    CHECK(sa.requests().empty());
    for (const u64 prefix : {0xFF12'0000'8001'0000, 0xFF12'0000'8001'0001}) {
        const auto group = must(multicast::create_or_join(client, member));
        CHECK(group.get(&MCMemberRecord::mgid) == Gid{prefix, port.guid});
    }
}

TEST_CASE("what opa-fm compares wrongly is not sent, and still selects") {
    const FakeSa sa{must(fake::fat_tree({.leaves = 1, .spines = 1, .hosts_per_leaf = 2})),
                    {.dialect = Dialect::omni_path}};
    Client client{must(sa.connect("node0"))};
    using R = opa::DeviceTreeMemberRecord;
    const auto hosts = Query<R>{}.set(&R::node_type, NodeType::channel_adapter);
    const auto named = Query<R>{hosts}.set(&R::node_description, "node1");
    CHECK(client.call(sa::get_table(named))->size() == 1);
    CHECK(must(client.call(sa::get(named))).get(&R::node_description).str() == "node1");
    for (const fake::LoggedRequest& each : sa.requests())
        CHECK(each.mad().sa()->get(&SaHeader::component_mask) == hosts.component_mask());

    using N = opa::NodeRecord;
    const auto by_port = Query<N>{}.set(&N::node_info, &opa::NodeInfo::local_port_num, 1);
    CHECK(client.call(sa::get(by_port)).error().status == sa_status::too_many_records);

    // So too for a record of InfiniBand's, which the call cannot know to be for opa-fm.
    const auto own = Query<NodeRecord>{}.set(&NodeRecord::lid, client.port()->lid);
    CHECK(
        client.call(sa::get(Query{own}.set(&NodeRecord::node_info, &NodeInfo::local_port_num, 1))));
    CHECK(sa.requests().back().mad().sa()->get(&SaHeader::component_mask) == own.component_mask());
}
