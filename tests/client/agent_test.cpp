// Answering other ports' requests.
#include "scripted.hpp"

#include <ibwire/agent.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

template <unsigned Size, u8 Class, u32 Oui = 0>
struct Blob : Layout<Blob<Size, Class, Oui>, Size> {
    static constexpr About about{"Blob"};
    static constexpr Attribute attribute{.mgmt_class = MgmtClass{Class}, .id = 0x10, .oui = Oui};
    Field<Array<u8, 8>, 0, Size * 8> data{this, "data"};
};

const Address requester{Lid{9}, 1, 3, PKey{0x8002}};
constexpr u64 whole_tid = 0xABCD'0000'0007;

struct Server {
    struct Wire : Scripted {
        std::vector<Claim> claims;
        Result<> listen(const Claim& claim) { return claims.push_back(claim), success(); }
    } wire;
    Client client{wire};

    void deliver(const auto& call, u64 tid = whole_tid) {
        const auto bytes = call.request().mad;
        Buffer request{bytes.begin(), bytes.end()};
        view<MadHeader>(request)->set(&MadHeader::tid, tid);
        wire.deliver(requester, request);
    }

    /// The one reply, which lasts until the next is sent.
    Mad ask(const auto& call) {
        wire.sent.clear();
        deliver(call);
        REQUIRE(client.process());
        REQUIRE(wire.sent.size() == 1);
        CHECK(wire.sent[0].to == requester);
        CHECK(wire.sent[0].timeout == 0s);
        CHECK(wire.sent[0].mad().tid() == whole_tid);
        return wire.sent[0].mad();
    }

    bool ignores(const auto& call) {
        wire.sent.clear();
        deliver(call);
        return client.process() && wire.sent.empty();
    }

    /// Serves as many nodes as the query's LID says.
    void serve_nodes(Method method) {
        REQUIRE(agent::serve<NodeRecord>(client, method, [](const Requested<NodeRecord>& asked) {
            std::vector<Value<NodeRecord>> nodes(asked.record().get(&NodeRecord::lid).value());
            for (u16 lid = 0; auto& node : nodes) node.set(&NodeRecord::lid, Lid{++lid});
            return nodes;
        }));
    }
};

struct Raw {
    Buffer bytes;

    explicit Raw(const auto& call) : bytes{call.request().mad.begin(), call.request().mad.end()} {}
    Raw with(auto field, auto value) && { return view<MadHeader>(bytes)->set(field, value), *this; }
    Request request() const { return {bytes}; }
};

auto nodes(u16 count) { return Query<NodeRecord>{}.set(&NodeRecord::lid, Lid{count}); }

}  // namespace

TEST_CASE_FIXTURE(Server, "a handler returns a record or a status") {
    REQUIRE(agent::serve<PortCounters>(
        client, Method::set, [](const Requested<PortCounters>& asked) -> Answer<PortCounters> {
            if (asked.record().get(&PortCounters::port_select) != 1) return Status::invalid_field;
            return asked.record().set(&PortCounters::symbol_error_counter, 120);
        }));
    CHECK(wire.claims == std::vector<Claim>{{MgmtClass::perf, Method::set, 1}});

    const auto set = [](u8 port) {
        return perf::set(Lid{7}, Value<PortCounters>{}.set(&PortCounters::port_select, port));
    };
    const Mad reply = ask(set(1));
    CHECK(reply.method() == Method::get_resp);
    CHECK(reply.bytes().size() == 256);
    CHECK(load_big<2>(&reply.bytes()[68]) == 120);
    CHECK(ask(set(2)).status() == Status::invalid_field);
}

TEST_CASE_FIXTURE(Server, "a table is one RMPP transfer, with its last record padded") {
    serve_nodes(Method::get_table);
    for (const u16 count : {u16{0}, u16{1}, u16{3000}}) {
        const Mad reply = ask(sa::get_table(nodes(count)).with_key(0x5EC2E7));
        CHECK(reply.method() == Method::get_table_resp);
        CHECK(reply.bytes().size() == 56 + 112U * count);
        CHECK(reply.rmpp());
        CHECK(reply.sa()->get(&SaHeader::attribute_offset) == 14);
        CHECK(reply.sa()->get(&SaHeader::sm_key) == 0);
        const Table<NodeRecord> table = *reply.table<NodeRecord>();
        if (count > 0) CHECK(table[count - 1U].get(&NodeRecord::lid) == Lid{count});
    }
}

TEST_CASE_FIXTURE(Server, "to a Get, a table is its one record or the SA's reason why not") {
    serve_nodes(Method::get);
    CHECK(ask(sa::get(nodes(0))).status() == sa_status::no_records);
    CHECK(ask(sa::get(nodes(2)).with_key(1)).status() == sa_status::too_many_records);
    CHECK(wire.sent[0].mad().sa()->get(&SaHeader::sm_key) == 0);
    const Mad reply = ask(sa::get(nodes(1)));
    CHECK_FALSE(reply.rmpp());
    CHECK(reply.record<NodeRecord>()->get(&NodeRecord::lid) == Lid{1});
}

TEST_CASE_FIXTURE(Server, "what nobody handles gets the status that says why") {
    serve_nodes(Method::get_table);
    const auto table = sa::get_table(nodes(1));
    CHECK(ask(sa::get_table<LinkRecord>()).status() == Status::unsupported_attribute);
    CHECK(ask(sa::remove(nodes(1))).status() == Status::unsupported_method);
    CHECK(wire.sent[0].mad().method() == Method::delete_resp);
    CHECK(ask(Raw{table}.with(&MadHeader::class_version, u8{1})).status() ==
          Status::unsupported_version);

    const auto counters = perf::get<PortCounters>(Lid{7}, 1);
    CHECK(ask(counters).status() == Status::unsupported_attribute);
    CHECK(ignores(Raw{counters}.with(&MadHeader::method, Method::get_table)));
    for (const Method method : {Method::send, Method::trap, Method::report}) {
        CHECK(ignores(Raw{table}.with(&MadHeader::method, method)));
    }

    Raw cut{table};
    cut.bytes.resize(60);
    CHECK(ask(cut).status() == sa_status::invalid_request);
    cut.bytes.resize(30);
    CHECK(ignores(cut));
}

TEST_CASE_FIXTURE(Server, "a directed route goes back the way that it came") {
    REQUIRE(agent::serve<NodeDescription>(client, Method::get, [](const auto& /*asked*/) {
        return Value<NodeDescription>{}.set(&NodeDescription::node_string, "me");
    }));
    CHECK(ask(smp::get<NodeDescription>(Lid{7})).header().get(&MadHeader::status) == Status{});
    const auto directed = smp::get<NodeDescription>(*Route::parse("0,1,3"));
    const Mad reply = ask(directed);
    CHECK(reply.header().get(&MadHeader::status) == Status{0x8000});
    CHECK(reply.record<NodeDescription>()->get(&NodeDescription::node_string) == "me");
    CHECK(hex(reply.bytes().subspan(128)) == hex(directed.request().mad.subspan(128)));
    CHECK(ask(smp::get<NodeInfo>(Route{})).header().get(&MadHeader::status) == Status{0x800C});
}

TEST_CASE_FIXTURE(Server, "vendors that share a class are told apart by their OUI") {
    using Ours = Blob<8, 0x32, 0x001405>;
    using Theirs = Blob<8, 0x32, 0x0002C9>;
    REQUIRE(agent::serve<Ours>(client, Method::get, [](const auto&) { return Value<Ours>{}; }));
    CHECK(wire.claims == std::vector<Claim>{{MgmtClass{0x32}, Method::get, 1, 0x001405}});
    CHECK(ask(gsi::get<Ours>(Lid{7})).record<Ours>());
    CHECK(ask(gsi::get<Theirs>(Lid{7})).status() == Status::unsupported_attribute);
}

TEST_CASE_FIXTURE(Server, "a record that outgrows a MAD takes RMPP, or is an error") {
    using Long = Blob<1000, 0x32, 1>;
    REQUIRE(agent::serve<Long>(client, Method::get, [](const auto&) { return Value<Long>{}; }));
    const Mad reply = ask(gsi::get<Blob<8, 0x32, 1>>(Lid{7}));
    CHECK(reply.rmpp());
    CHECK(reply.bytes().size() == 1040);

    using TooLong = Blob<1000, 0x09>;
    REQUIRE(agent::serve<TooLong>(client, Method::get, [](Requested<TooLong> asked) {
        CHECK(asked.answer(Value<TooLong>{}).error().message.ends_with("no room for 1000 bytes"));
        CHECK(asked.answer(Status::invalid_field));
    }));
    CHECK(ask(gsi::get<Blob<8, 0x09>>(Lid{7})).status() == Status::invalid_field);
}

TEST_CASE_FIXTURE(Server, "a layout says what answers it, and a common record takes a class") {
    REQUIRE(agent::serve<MultiPathRecord>(client, Method::get_multi, [](const auto& /*asked*/) {
        return std::vector<Value<PathRecord>>(3);
    }));
    const auto multi =
        sa::request(Method::get_multi, Query<MultiPathRecord>{}, read_table<PathRecord>);
    CHECK(ask(multi).table<PathRecord>()->size() == 3);

    REQUIRE(agent::serve<ClassPortInfo>(client, {MgmtClass::perf, Method::get},
                                        [](const auto&) { return Value<ClassPortInfo>{}; }));
    CHECK(ask(perf::get<ClassPortInfo>(Lid{7})).record<ClassPortInfo>());
}

TEST_CASE_FIXTURE(Server, "an answer may come later, once, and resends wait for it") {
    std::vector<Requested<PathRecord>> waiting;
    REQUIRE(agent::serve<PathRecord>(client, Method::get, [&](Requested<PathRecord> asked) {
        waiting.push_back(std::move(asked));
    }));
    const auto path = sa::path(Lid{2}, Lid{3});
    CHECK(ignores(path));
    CHECK(ignores(path));
    REQUIRE(waiting.size() == 1);
    CHECK(waiting[0].query().selects(&PathRecord::dlid));
    CHECK(waiting[0].answer(waiting[0].record()));
    CHECK(wire.sent.at(0).mad().record<PathRecord>()->get(&PathRecord::dlid) == Lid{3});
    CHECK(waiting[0].answer(Status::busy).error().cause == std::errc::not_connected);

    CHECK(ignores(path));
    waiting.clear();
    CHECK(ignores(path));
    REQUIRE(waiting.size() == 1);
    client = Client{wire};
    CHECK(waiting[0].answer(Status::busy).error().cause == std::errc::not_connected);
}

TEST_CASE_FIXTURE(Server, "a flood that nobody answers is told Busy") {
    std::vector<Incoming> waiting;
    REQUIRE(client.on_request({MgmtClass::subn_adm, Method::get}, std::nullopt,
                              [&](Incoming& request) { waiting.push_back(std::move(request)); }));
    const auto path = sa::path(Lid{2}, Lid{3});
    for (u64 tid = 0; tid < 4096; ++tid) deliver(path, tid);
    for (int turn = 0; turn < 5; ++turn) REQUIRE(client.process());
    CHECK(waiting.size() == 4096);
    CHECK(ask(path).status() == Status::busy);
    waiting.pop_back();
    CHECK(ignores(path));
}

TEST_CASE_FIXTURE(Server, "a handler may ask in its turn, and pass on what it is told") {
    REQUIRE(agent::serve<PathRecord>(client, Method::get, [&](const Requested<PathRecord>& asked) {
        return client.call(sa::get(asked.query()));
    }));
    wire.peer = [&](const Sent& request) {
        const Lid to = request.mad().record<PathRecord>()->get(&PathRecord::dlid);
        if (to != Lid{1}) wire.reply(request, to == Lid{2} ? sa_status::no_records : Status{});
    };
    for (u16 lid = 1; lid <= 1000; ++lid) deliver(sa::path(Lid{7}, Lid{lid}), lid);
    REQUIRE(client.process());
    client.drain();

    std::map<u64, Mad> replies;
    for (const Sent& each : wire.sent) {
        if (each.mad().is_response()) replies.emplace(each.mad().tid(), each.mad());
    }
    CHECK(replies.size() == 999);
    CHECK_FALSE(replies.contains(1));
    CHECK(replies.extract(2).mapped().status() == sa_status::no_records);
    for (const auto& [tid, reply] : replies) {
        CHECK(reply.record<PathRecord>()->get(&PathRecord::dlid).value() == tid);
    }
}

TEST_CASE_FIXTURE(Server, "Reports are claimed in each version, and leave other requests alone") {
    wire.local.dialect = Dialect::omni_path;
    REQUIRE(client.on_report([](Mad, const Address&) {}));
    CHECK(wire.claims == std::vector<Claim>{{MgmtClass::subn_adm, Method::report, 2},
                                            {MgmtClass::subn_adm, Method::report, 0x80}});
    serve_nodes(Method::get);
    CHECK(ask(Raw{sa::get(nodes(1))}.with(&MadHeader::method, Method::report)).method() ==
          Method::report_resp);
    CHECK(ask(sa::get(nodes(1))).method() == Method::get_resp);
}
