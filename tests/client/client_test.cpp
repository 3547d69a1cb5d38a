// The life of a request, against a peer that the test scripts.
#include "scripted.hpp"

#include <ibwire/client/faulty.hpp>
#include <ibwire/client/quirks.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct Fixture {
    Scripted wire;
    Client client{wire};

    void silent() {
        wire.peer = [](const Sent&) {};
    }
    void always(Status status) {
        wire.peer = [this, status](const Sent& request) { wire.reply(request, status); };
    }
    void first_reply_lost_then(Status status) {
        wire.peer = [this, status](const Sent& request) {
            if (wire.sent.size() > 1) wire.reply(request, status);
        };
    }
};

auto a_path() { return sa::path(Lid{2}, Lid{3}); }

const Gid group = *Gid::parse("ff12::1");
const Gid port_gid = *Gid::parse("fe80::77");

}  // namespace

static_assert(mask(&NodeRecord::node_info, &NodeInfo::node_guid) ==
              Query<NodeRecord>{}
                  .set(&NodeRecord::node_info, &NodeInfo::node_guid, Guid{1})
                  .component_mask());

TEST_CASE("a query selects just the fields that were written") {
    Query<ServiceRecord> query;
    CHECK_FALSE(query.try_set(&ServiceRecord::service_name, std::string(65, 'x')));
    CHECK_FALSE(query.try_set_entry(&ServiceRecord::service_data16, 8, 1));
    CHECK(query.component_mask() == 0);
    CHECK(query.try_set_entry(&ServiceRecord::service_data16, 1, 7));
    CHECK(query.component_mask() == u64{1} << 24);
    CHECK(query.record().get(&ServiceRecord::service_data16)[1] == 7);
}

TEST_CASE_FIXTURE(Fixture, "a request goes to the SA of the port, under a fresh TID") {
    wire.local.sm_sl = 3;
    wire.local.p_keys = {PKey{0x8001}, PKey::default_limited};
    CHECK(client.call(a_path())->get(&PathRecord::dlid) == Lid{3});
    CHECK(client.call(a_path()));
    CHECK(wire.sent[0].to == Address{Lid{1}, 1, 3, PKey::default_limited});
    CHECK(wire.sent[0].mad().tid() != wire.sent[1].mad().tid());
}

TEST_CASE("TIDs skip zero when they wrap") {
    struct Counting : Scripted {
        u32 last_tid = 0xFFFF'FFFE;
        u32 next_tid() { return ++last_tid; }
    } wire;
    Client client{wire};
    CHECK(client.call_all(std::vector(2, a_path())).back());
    CHECK(wire.sent[0].mad().tid() == 0xFFFF'FFFF);
    CHECK(wire.sent[1].mad().tid() == 1);
}

TEST_CASE_FIXTURE(Fixture, "the status of a reply reaches the caller") {
    always(sa_status::no_records);
    const Error error = client.call(a_path()).error();
    CHECK(error.kind == Error::Kind::remote);
    CHECK(error.status == sa_status::no_records);
    CHECK(wire.sent.size() == 1);
}

TEST_CASE_FIXTURE(Fixture, "silence is retried under one TID, and then is a timeout") {
    SUBCASE("by the client's deadline") { silent(); }
    SUBCASE("by the transport's word") {
        wire.peer = [&](const Sent& request) {
            const Buffer header{request.bytes.begin(), request.bytes.begin() + 24};
            wire.deliver(request.to, header, request.timeout, true);
        };
    }
    const Error error = client.call(smp::get<NodeInfo>(*Route::parse("0,1,3"))).error();
    CHECK(error.cause == std::errc::timed_out);
    CHECK(error.message == "no reply from route 0,1,3 after 4 attempts of 1000 ms");
    REQUIRE(wire.sent.size() == 4);
    CHECK(wire.sent[0].bytes == wire.sent[3].bytes);
    CHECK(wire.sent[1].time >= 1s);
}

TEST_CASE_FIXTURE(Fixture, "a slow reply to the first attempt counts, and its repeats do not") {
    wire.peer = [&](const Sent& request) { wire.reply(request, Status::success, 2s); };
    CHECK(client.call(a_path())->get(&PathRecord::dlid) == Lid{3});
    CHECK(wire.sent.size() == 2);
    CHECK(client.call(sa::path(Lid{2}, Lid{4}))->get(&PathRecord::dlid) == Lid{4});
}

TEST_CASE_FIXTURE(Fixture, "a reply that is queued is in time, however late it is read") {
    int answered = 0;
    client.submit(a_path(), [&](const auto& path) { answered += path ? 1 : 0; });
    wire.sleep(1h);
    CHECK(client.process());
    CHECK(answered == 1);
    CHECK(wire.sent.size() == 1);
}

TEST_CASE_FIXTURE(Fixture, "replies of another class, and fragments, match nothing") {
    wire.peer = [&](const Sent& request) {
        Buffer other = request.echo(sa_status::denied);
        view<MadHeader>(other)->set(&MadHeader::mgmt_class, MgmtClass::perf);
        wire.deliver(request.to, other);
        wire.deliver(request.to, Buffer(5));
        wire.reply(request);
    };
    CHECK(client.call(a_path()));
}

TEST_CASE_FIXTURE(Fixture, "a reply may name another attribute, as that to a GetMulti does") {
    wire.peer = [&](const Sent& request) {
        Buffer paths = request.echo();
        view<MadHeader>(paths)->set(&MadHeader::attribute_id, PathRecord::attribute.id);
        view<SaHeader>(paths)->set(&SaHeader::attribute_offset, 8);
        paths.resize(SaHeader::wire_size + 2 * PathRecord::wire_size);
        wire.deliver(request.to, paths);
    };
    const auto paths = client.call(
        sa::request(Method::get_multi, Query<MultiPathRecord>{}, read_table<PathRecord>));
    REQUIRE(paths);
    CHECK(paths->size() == 2);
}

TEST_CASE_FIXTURE(Fixture, "malformed requests and replies are errors") {
    CHECK(client.call(Request{Buffer(3)}).error().kind == Error::Kind::malformed);
    CHECK(wire.sent.empty());
    for (const std::size_t size : {30U, 70U}) {
        wire.peer = [&](const Sent& request) {
            Buffer reply = request.echo();
            reply.resize(size);
            wire.deliver(request.to, reply);
        };
        CHECK(client.call(a_path()).error().kind == Error::Kind::malformed);
    }
}

TEST_CASE_FIXTURE(Fixture, "busy is retried after a delay that doubles, and then reported") {
    always(Status::busy);
    CHECK(client.call(a_path()).error().status == Status::busy);
    REQUIRE(wire.sent.size() == 9);
    CHECK(wire.sent[1].time == 10ms);
    CHECK(wire.sent[3].time == 70ms);
    CHECK(wire.sent[0].mad().tid() != wire.sent[1].mad().tid());
}

TEST_CASE_FIXTURE(Fixture, "a redirection is followed, but not for ever") {
    Lid server{9};
    wire.peer = [&](const Sent& request) {
        if (request.to.lid == server) return wire.reply(request);
        Buffer reply = request.echo(Status::redirect);
        Value<ClassPortInfo> to;
        to.set(&ClassPortInfo::redirect_lid, Lid{9}).set(&ClassPortInfo::redirect_qp, 72);
        to.set(&ClassPortInfo::redirect_p_key, PKey{0x8002}).set(&ClassPortInfo::redirect_sl, 5);
        std::copy_n(to.bytes().begin(), to.bytes().size(), reply.begin() + 56);
        wire.deliver(request.to, reply);
    };
    CHECK(client.call(a_path())->get(&PathRecord::dlid) == Lid{3});
    CHECK(wire.sent.back().to == Address{Lid{9}, 72, 5, PKey{0x8002}});

    server = Lid{};
    wire.sent.clear();
    CHECK(client.call(a_path()).error().status == Status::redirect);
    CHECK(wire.sent.size() == 5);
}

TEST_CASE("an Omni-Path redirection may name a 32-bit LID") {
    MadBuffer<opa::ClassPortInfo> reply{MgmtClass::subn_adm, Method::get_resp, 1};
    reply.record().set(&opa::ClassPortInfo::redirect_lid, opa::Lid{0x12345U});
    const Address to = redirection(*Mad::over(reply.bytes()), Address{}).value();
    CHECK(opa::lid_of(to) == opa::Lid{0x12345U});
}

TEST_CASE_FIXTURE(Fixture, "a path by a long LID is refused, and not asked for as another") {
    const AnyLid far = opa::Lid{0x1'0005U};
    CHECK(client.call(sa::path(Lid{1}, far)).error().message.ends_with("asked for by GID"));
    const auto query = sa::between(far, Lid{1}).set(&PathRecord::sl, 1);
    CHECK(client.call(sa::get_table(query)).error().message.ends_with("asked for by GID"));
    CHECK(client.call(sa::paths(far, Gid{})).error().message.ends_with("asked for by GID"));
    CHECK(wire.sent.empty());
}

TEST_CASE_FIXTURE(Fixture, "requests follow a failover") {
    REQUIRE(client.call(a_path()));
    bool host_is_up = false;
    SUBCASE("the old host is silent") {}
    SUBCASE("the old host's kernel refuses") { host_is_up = true; }
    wire.local.sm_lid = Lid{2};
    wire.peer = [&](const Sent& request) {
        if (request.to.lid == Lid{2}) wire.reply(request);
        else if (host_is_up) wire.reply(request, Status::unsupported_attribute);
    };
    for (const auto& path : client.call_all(std::vector(20, a_path()))) CHECK(path);
    CHECK(wire.sent.size() == 1 + 16 + 20);
}

TEST_CASE_FIXTURE(Fixture, "without a subnet manager the SA fails at once, and nodes answer") {
    wire.local.sm_lid = Lid{};
    CHECK(client.call(a_path()).error().cause == std::errc::network_unreachable);
    CHECK(client.call(smp::get<NodeInfo>(Route{})));
    wire.local.sm_lid = Lid{1};
    CHECK(client.call(a_path()));
}

TEST_CASE_FIXTURE(Fixture, "a failing transport ends each request, and submit never calls back") {
    const Error broken = Error::transport("unplugged", std::errc::io_error);
    SUBCASE("on sending") { wire.send_failure = broken; }
    SUBCASE("on receiving") { wire.receive_failure = broken; }
    int failed = 0;
    for (int i = 0; i < 100; ++i) {
        client.submit(a_path(), [&](const auto& path) {
            failed += path.error().message == "unplugged" ? 1 : 0;
        });
    }
    CHECK(failed == 0);
    client.drain();
    CHECK(failed == 100);
}

TEST_CASE_FIXTURE(Fixture, "the window bounds what is on its way") {
    wire.peer = [&](const Sent& request) { wire.reply(request, Status::success, 1ms); };
    CHECK(client.call_all(std::vector(160, a_path())).size() == 160);
    CHECK(wire.now() == 10ms);
    wire.sent.clear();
    CHECK(client.call_all(std::vector(40, perf::get<PortCounters>(Lid{5}, 1))).size() == 40);
    CHECK(wire.now() == 20ms);
}

TEST_CASE_FIXTURE(Fixture, "a dead node neither fails nor stalls the rest") {
    const Lid dead{1};
    wire.peer = [&](const Sent& request) {
        if (request.to.lid != dead) wire.reply(request, Status::success, 1ms);
    };
    int failed = 0;
    int prompt = 0;
    for (u16 lid = 1; lid <= 10; ++lid) {
        for (u8 port = 1; port <= 36; ++port) {
            client.submit(perf::get<PortCounters>(Lid{lid}, port), [&](const auto& counters) {
                failed += counters ? 0 : 1;
                prompt += counters && wire.now() < 50ms ? 1 : 0;
            });
        }
    }
    client.drain();
    CHECK(failed == 36);
    CHECK(prompt == 9 * 36);
}

TEST_CASE("a completion may submit and block, even with a window of one") {
    Scripted wire;
    Client client{wire, {.window = 1}};
    int answered = 0;
    for (int i = 0; i < 3; ++i) {
        client.submit(a_path(), [&](const auto& /*path*/) {
            client.submit(a_path(), [&](const auto& path) { answered += path ? 1 : 0; });
            answered += client.call(a_path()) ? 1 : 0;
        });
    }
    client.drain();
    CHECK(answered == 6);
}

TEST_CASE_FIXTURE(Fixture, "a poll loop drives retries without the client ever waiting") {
    first_reply_lost_then(Status::success);
    bool answered = false;
    CHECK_FALSE(client.time_left());
    client.submit(a_path(), [&](const auto& path) { answered = path.has_value(); });
    CHECK(client.process());
    CHECK(wire.now() == 0s);
    wire.sleep(client.time_left().value());
    CHECK(client.process());
    CHECK(answered);
}

TEST_CASE("keys go into the headers of their own classes") {
    Scripted wire;
    Client client{wire, {.sm_key = 0x11, .m_key = 0x22}};
    CHECK(client.call(a_path()));
    CHECK(client.call(a_path().with_key(0)));
    CHECK(client.call(smp::get<PortInfo>(Lid{5}, 3)));
    CHECK(client.call(smp::set(Route{}, Value<PortInfo>{}).with_key(0x33)));
    CHECK(client.call(perf::get<PortCounters>(Lid{5}, 1)));
    CHECK(load_big<8>(&wire.sent[0].bytes[36]) == 0x11);
    CHECK(load_big<8>(&wire.sent[1].bytes[36]) == 0);
    CHECK(load_big<8>(&wire.sent[2].bytes[24]) == 0x22);
    CHECK(load_big<8>(&wire.sent[3].bytes[24]) == 0x33);
    CHECK(hex(ByteSpan{wire.sent[4].bytes}.subspan(24, 40)) == std::string(80, '0'));
}

TEST_CASE("routes are written as infiniband-diags write them") {
    CHECK(Route::parse("0")->ports().empty());
    for (const char* bad : {"", "1,2", "0,", "0,256", "0,x"}) CHECK_FALSE(Route::parse(bad));
    std::string longest = "0";
    for (int hop = 0; hop < 63; ++hop) longest += ",1";
    CHECK(Route::parse(longest)->ports().size() == 63);
    CHECK_FALSE(Route::parse(longest + ",1"));
}

TEST_CASE_FIXTURE(Fixture, "a removal whose first reply was lost succeeds") {
    const auto leave = multicast::leave(multicast::membership(group, port_gid));
    SUBCASE("leave") {
        first_reply_lost_then(sa_status::invalid_request);
        CHECK(client.call(leave));
        CHECK(client.call(leave).error().status == sa_status::invalid_request);
    }
    SUBCASE("but not after another refusal") {
        first_reply_lost_then(sa_status::denied);
        CHECK_FALSE(client.call(leave));
    }
    SUBCASE("delete a service") {
        first_reply_lost_then(sa_status::no_records);
        CHECK(client.call(sa::delete_service(sa::service(1, port_gid))));
    }
    SUBCASE("unsubscribe") {
        first_reply_lost_then(sa_status::invalid_request);
        CHECK(client.call(sa::unsubscribe(sa::notices())));
    }
}

TEST_CASE_FIXTURE(Fixture, "a request for an assigned MGID is not resent") {
    silent();
    const auto made = multicast::create_or_join(client, multicast::membership({}, port_gid));
    CHECK(made.error().message.ends_with("may have taken effect"));
    CHECK(wire.sent.size() == 1);
}

TEST_CASE_FIXTURE(Fixture, "every Report is answered, and handled once") {
    std::vector<u64> handled;
    REQUIRE(client.on_report([&](Mad report, const Address&) { handled.push_back(report.tid()); }));
    const Address from{Lid{1}, 1, 2, PKey::default_limited};
    for (const u64 tid : {u64{0x5'0000'0001}, u64{0x5'0000'0002}, u64{0x5'0000'0001}}) {
        const MadBuffer<SaNotice> report{Method::report, tid};
        wire.deliver(from, {report.bytes().begin(), report.bytes().end()});
    }
    CHECK(client.process());
    CHECK(handled == std::vector<u64>{0x5'0000'0001, 0x5'0000'0002});
    REQUIRE(wire.sent.size() == 3);
    CHECK(wire.sent[2].mad().method() == Method::report_resp);
    CHECK(wire.sent[2].mad().tid() == 0x5'0000'0001);
    CHECK(wire.sent[2].to == from);
}

TEST_CASE("over a faulty transport 100,000 requests each end once, with their own reply") {
    Scripted wire;
    wire.peer = [&](const Sent& request) { wire.reply(request, Status::success, 1ms); };
    FaultyTransport faulty{wire, {7, 0.15, 0.15, 0.1, 0.1, 0.1, 3s}};
    Client client{faulty, {.window = 32}};
    std::vector<int> endings(100'000);
    std::size_t wrong = 0;
    std::size_t timeouts = 0;
    for (u32 i = 0; i < endings.size(); ++i) {
        client.wait_until_pending(100);
        wire.sent.clear();
        const auto query = Query<PathRecord>{}.set(&PathRecord::service_id, i);
        client.submit(sa::get(query), [&, i](const Result<Value<PathRecord>>& path) {
            ++endings[i];
            if (path) wrong += path->get(&PathRecord::service_id) == i ? 0U : 1U;
            else ++(path.error().cause == std::errc::timed_out ? timeouts : wrong);
        });
    }
    client.drain();
    CHECK(client.process(1min));  // Stragglers must end nothing again.
    CHECK(std::count(endings.begin(), endings.end(), 1) == 100'000);
    CHECK(wrong == 0);
    CHECK(timeouts > 100);
    CHECK(timeouts < 2000);
    const auto [sent, received, repeated, delayed, reordered] = faulty.injected();
    CHECK(std::min({sent, received, repeated, delayed, reordered}) > 5000);
}

TEST_CASE("each fault does what it says, and a seed repeats") {
    const auto arrivals = [](const Faults& faults) {
        Scripted wire;
        FaultyTransport faulty{wire, faults};
        for (int i = 0; i < 6; ++i) wire.deliver({}, {static_cast<std::byte>(i)});
        std::string order;
        while (const auto message = faulty.receive(1s).value()) order += hex(message->mad)[1];
        return order;
    };
    CHECK(arrivals({}) == "012345");
    CHECK(arrivals({.drop_received = 1}).empty());
    CHECK(arrivals({.reorder = 1}) == "103254");
    CHECK(arrivals({.repeat = 1}).size() == 12);
    CHECK(arrivals({.delay = 1}) == arrivals({.delay = 1}));
    CHECK(arrivals({.delay = 1}) != arrivals({.seed = 2, .delay = 1}));
}

TEST_CASE("OpenSM's swapped block numbers are repaired, and right ones are left") {
    const auto repaired = [](std::vector<u16> blocks) {
        constexpr std::size_t stride = PKeyTableRecord::wire_size;
        Buffer table(blocks.size() * stride);
        for (std::size_t i = 0; i < blocks.size(); ++i)
            store_big<2>(&table[i * stride + 2], blocks[i]);
        repair_block_numbers(table, stride);
        for (std::size_t i = 0; i < blocks.size(); ++i)
            blocks[i] = load_big<2>(&table[i * stride + 2]);
        return blocks;
    };
    CHECK(repaired({0, 256, 512}) == std::vector<u16>{0, 1, 2});
    CHECK(repaired({0, 255, 256}) == std::vector<u16>{0, 255, 256});
}
