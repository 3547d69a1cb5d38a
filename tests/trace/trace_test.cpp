// Recording and replaying, and the field-table tools that replay's errors are made of.
#include "fixture.hpp"

#include <ibwire/adapters/trace/detail/recording.hpp>
#include <ibwire/fuzz/generate.hpp>

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// Runs `work` in a child process, and gives its wait status.
int in_child(auto work) {
    const pid_t child = ::fork();
    if (child == 0) ::_exit(work() ? 0 : 1);
    int status = 0;
    ::waitpid(child, &status, 0);
    return status;
}

template <class Call>
Call soiled(Call call, std::size_t from) {
    const MutableByteSpan rest = call.mad.payload().subspan(from, 16);
    std::fill(rest.begin(), rest.end(), std::byte{0xA5});
    return call;
}

}  // namespace

TEST_CASE_FIXTURE(Fixture, "a trace holds retries under one TID, and pairs with the reply") {
    wire.peer = [&](const Sent& request) {
        if (wire.sent.size() == 3) wire.reply(request);
    };
    CHECK(recording().call(a_path()));
    const std::vector<Buffer> all = messages();
    REQUIRE(all.size() == 4);
    CHECK(all[0] == all[2]);
    CHECK(Mad::over(all[3])->tid() == Mad::over(all[0])->tid());
    CHECK(replaying().call(a_path().request())->resent);
}

TEST_CASE_FIXTURE(Fixture, "tables of any length replay, in both dialects") {
    for (const std::size_t count : {0U, 1U, 2U, 3000U}) {
        serve_table(Value<NodeRecord>{}.set(&NodeRecord::lid, Lid{9}), count);
        REQUIRE(recording({.replace = true}).call(sa::get_table<NodeRecord>()));
        const auto nodes = replaying().call(sa::get_table<NodeRecord>());
        CHECK(nodes->size() == count);
        CHECK(std::all_of(nodes->begin(), nodes->end(), [](View<NodeRecord> node) {
            return node.get(&NodeRecord::lid) == Lid{9};
        }));

        serve_table(Value<opa::NodeRecord>{}, count);
        REQUIRE(recording({.replace = true}).call(sa::get_table<opa::NodeRecord>()));
        CHECK(wire.sent.back().bytes.size() == 56 + opa::NodeRecord::wire_size);
        CHECK(replaying().call(sa::get_table<opa::NodeRecord>())->size() == count);
    }
}

TEST_CASE_FIXTURE(Fixture, "the port is stored") {
    wire.local = {Lid{8},
                  Guid{0xAB},
                  0xFEC0ULL << 48,
                  Lid{3},
                  2,
                  {PKey{0x7FFF}, PKey{0x8002}},
                  Dialect::omni_path,
                  Gid::parse("fe80::2"),
                  Guid{0xAA},
                  2,
                  1};
    CHECK(recording().call(a_path()));
    const Port port = *replaying().port();
    CHECK(sa_address(port) == sa_address(wire.local));
    CHECK(port.gid() == wire.local.gid());
    CHECK(port.p_keys == wire.local.p_keys);
    CHECK(std::tuple{port.lid, port.dialect, port.node_guid, port.number, port.lmc} ==
          std::tuple{Lid{8}, Dialect::omni_path, Guid{0xAA}, 2U, 1U});
}

TEST_CASE_FIXTURE(Fixture,
                  "keys are kept out of a trace unless asked for, and replay ignores them") {
    constexpr u64 key = 0x5345'4352'4554'2121;  // "SECRET!!"
    const auto run = [&](Client client) {
        Value<PortInfoRecord> record;
        record.get(&PortInfoRecord::port_info).set(&PortInfo::m_key, key);
        serve_table(record, 5);
        CHECK(client.call(sa::get_table<PortInfoRecord>())->size() == 5);
        wire.peer = [&](const Sent& request) { wire.reply(request, sa_status::denied); };
        auto service = sa::service(1, Gid{});
        service.set(&ServiceRecord::service_key,
                    std::as_bytes(std::span<const char, 16>{"SECRET!!SECRET!!", 16}));
        CHECK(client.call(sa::get_table(service)).error().status == sa_status::denied);
        CHECK(client.call(smp::set(Route{}, Value<SMInfo>{}.set(&SMInfo::sm_key, key)))
                  .error()
                  .kind == Error::Kind::remote);
    };
    run(recording({}, {.sm_key = key, .m_key = key}));
    CHECK(contents().find("SECRET") == std::string::npos);
    run(replaying());
    run(recording({.replace = true, .show_keys = true}, {.sm_key = key, .m_key = key}));
    CHECK(contents().find("SECRET") != std::string::npos);
    run(replaying());
}

TEST_CASE("keys are hidden in traps, and in messages that are cut anywhere") {
    MadBuffer<Notice> trap{MgmtClass::subn, Method::trap, 1};
    trap.record().set(&Notice::is_generic, 1);
    trap.record().set(&Notice::trap_number, 256);
    store_big<8>(&trap.payload()[24], ~u64{0});
    MadBuffer<PortInfoRecord> table{Method::get_table_resp, 1};
    table.header<SaHeader>().set(&SaHeader::attribute_offset, 9);
    table.header<SaHeader>().set(&SaHeader::sm_key, ~u64{0});
    for (const std::size_t at : {4U, 76U, 148U}) store_big<8>(&table.payload()[at], ~u64{0});
    for (const ByteSpan whole : {trap.bytes(), table.bytes()}) {
        for (std::size_t size = 0; size <= whole.size(); ++size) {
            Buffer cut{whole.data(), whole.data() + size};
            hide_keys(cut);
            REQUIRE(std::count(cut.begin(), cut.end(), std::byte{0xFF}) == 0);
        }
    }
}

TEST_CASE("hiding keys spares a record that starts inside its class's headers") {
    MadBuffer<CongestionLog> log{Method::get_resp, 1};
    std::ranges::fill(log.record().bytes(), std::byte{1});
    Buffer hidden{log.bytes().begin(), log.bytes().end()};
    hide_keys(hidden);
    CHECK(hex(hidden) == hex(log.bytes()));
}

TEST_CASE("an unknown version of an attribute with a key is blanked whole") {
    MadBuffer<PortInfo> reply{Method::get_resp, 1};
    reply.header().set(&MadHeader::class_version, 9);
    std::ranges::fill(reply.record().bytes(), std::byte{0xFF});
    Buffer hidden{reply.bytes().begin(), reply.bytes().end()};
    hide_keys(hidden);
    CHECK(std::ranges::count(hidden, std::byte{0xFF}) == 0);
}

TEST_CASE("an SMP Get's leftover payload is blanked, whatever its attribute") {
    MadBuffer<NodeInfo> get{Method::get, 1};
    get.header().set(&MadHeader::attribute_id, 0xFF77);
    store_big<8>(get.payload().data(), ~u64{0});
    Buffer hidden{get.bytes().begin(), get.bytes().end()};
    hide_keys(hidden);
    CHECK(load_big<8>(&hidden[64]) == 0);
}

TEST_CASE_FIXTURE(Fixture, "a file is private, and is replaced only when asked") {
    std::ofstream{path} << "precious";
    fs::permissions(path, fs::perms::all);
    CHECK(Recorder::open(wire, path).error().cause == std::errc::file_exists);
    CHECK(contents() == "precious");
    for (int i = 0; i < 2; ++i) {
        CHECK(Recorder::open(wire, path, {.replace = i == 0}));
        CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
        CHECK(messages().empty());
        fs::remove(path);
    }
}

TEST_CASE_FIXTURE(Fixture, "a file that can grow no more is an error, and stops the sending") {
    CHECK(in_child([&] {
              std::signal(SIGXFSZ, SIG_IGN);
              const rlimit limit{2000, 2000};
              ::setrlimit(RLIMIT_FSIZE, &limit);
              Client client = recording();
              while (client.call(a_path())) {
              }
              const std::size_t sent = wire.sent.size();
              return client.call(a_path()).error().cause == std::errc::file_too_large &&
                     wire.sent.size() == sent;
          }) == 0);
    Result<Replay> replay = Replay::open(path);
    CHECK(replay->damage());
    CHECK(Client{*replay}.call(a_path()));
}

TEST_CASE_FIXTURE(Fixture, "what was recorded before a kill -9 is readable") {
    CHECK(WIFSIGNALED(in_child([&] {
        Client client = recording();
        return client.call(a_path()) && client.call(a_path(4)) && std::raise(SIGKILL) == 0;
    })));
    CHECK(messages().size() == 4);
}

TEST_CASE_FIXTURE(Fixture, "what is printed to a closed standard stream stays out of the trace") {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        for (const bool appends : {false, true}) {
            REQUIRE(Recorder::open(wire, path, {.replace = true}));
            CHECK(in_child([&] {
                      ::close(stream);
                      Client client = appends ? Client{*Recorder::append(wire, path)}
                                              : recording({.replace = true});
                      return ::write(stream, "text", 4) == -1 && errno == EBADF &&
                             client.call(a_path());
                  }) == 0);
            CHECK(messages().size() == 2);
        }
    }
}

TEST_CASE_FIXTURE(Fixture, "threads and processes share a trace") {
    REQUIRE(TraceWriter::create(path));
    const auto program = [&] {
        Result<TraceWriter> trace = TraceWriter::append(path);
        const auto work = [&] {
            static_cast<void>(trace->describe(wire.local));
            for (int i = 0; i < 500; ++i)
                static_cast<void>(trace->sent({Lid{1}}, a_path().mad.bytes()));
        };
        std::thread other{work};
        work();
        other.join();
        return trace->status().has_value();
    };
    CHECK(in_child([&] {
              const pid_t second = ::fork();
              int status = 0;
              return program() && (second == 0 || (::wait(&status) == second && status == 0));
          }) == 0);
    std::map<u64, int> by_tid;
    for (const Buffer& each : messages()) ++by_tid[Mad::over(each)->tid()];
    REQUIRE(by_tid.size() == 2);
    for (const auto& [tid, count] : by_tid) CHECK(count == 1000);
}

TEST_CASE_FIXTURE(Fixture, "replay matches by meaning, in any order") {
    const Route route = *Route::parse("0,1,3");
    {
        Client client = recording();
        CHECK(client.call(soiled(smp::get<NodeInfo>(route), 0)));
        CHECK(client.call(soiled(perf::get<PortCounters>(Lid{5}, 2), 2)));
        CHECK(client.call(soiled(a_path(), 8)));
        CHECK(client.call(smp::get<PortInfo>(Lid{5}, 1)));
        CHECK(client.call(sa::subscribe(sa::notices(64))));
    }
    Client client = replaying();
    CHECK(client.call(sa::subscribe(sa::notices(64))));
    CHECK(client.call(smp::get<PortInfo>(Lid{5}, 1)));
    CHECK(client.call(a_path()));
    CHECK(client.call(perf::get<PortCounters>(Lid{5}, 2)));
    CHECK(client.call(smp::get<NodeInfo>(route)));

    const auto miss = [&](const auto& call) { return client.call(call).error().message; };
    CHECK(miss(a_path(4)) ==
          "the trace has no SubnAdm Get PathRecord dlid=4 slid=2 reversible=true numb_path=1; the "
          "nearest is frame 5, SubnAdm Get PathRecord dlid=3 slid=2 reversible=true numb_path=1; "
          "they differ in dlid (4, recorded 3)");
    CHECK(miss(smp::get<PortInfo>(Lid{5}, 2)).ends_with("attribute_modifier (2, recorded 1)"));
    CHECK(miss(smp::get<PortInfo>(Lid{6}, 1)).ends_with("destination (LID 6, recorded LID 5)"));
    CHECK(miss(smp::get<NodeInfo>(Route{})).ends_with("(route 0, recorded route 0,1,3)"));
    CHECK(miss(perf::get<PortCounters>(Lid{5}, 3)).ends_with("port_select (3, recorded 2)"));
    CHECK(miss(sa::subscribe(sa::notices(65))).ends_with("trap_number (65, recorded 64)"));
}

TEST_CASE("a Set of any record is found again, even of one that has no fields") {
    const Address to{Lid{1}};
    for (const Registry::Entry& entry : registry.entries()) {
        CAPTURE(entry.record->name);
        Buffer request = fuzz::generate(entry, 1);
        view<MadHeader>(request)->set(&MadHeader::method, Method::set);
        detail::Recording recording{registry};
        const auto turn = recording.add_request(7, to, *Mad::over(request), false);
        const auto taken = recording.take(to, *Mad::over(request), false);
        REQUIRE(taken);
        CHECK(taken->turn == turn);
    }
}

TEST_CASE_FIXTURE(Fixture, "repeated requests get their replies in turn, and then the last") {
    wire.peer = [&](const Sent& request) {
        wire.reply(request, wire.sent.size() == 1 ? sa_status::no_records : Status::success);
    };
    CHECK(recording().call_all(std::vector(2, a_path())).size() == 2);
    const auto results = replaying().call_all(std::vector(3, a_path()));
    CHECK(results[0].error().status == sa_status::no_records);
    CHECK((results[1] && results[2]));
}

TEST_CASE_FIXTURE(Fixture, "what timed out times out again, at once") {
    wire.peer = [](const Sent&) {};
    const std::string message = recording().call(a_path()).error().message;
    Result<Replay> replay = Replay::open(path);
    CHECK(Client{*replay}.call(a_path()).error().message == message);
    CHECK(replay->now() == 0s);
}

TEST_CASE("another program's capture: the port is inferred, and hosts may share a TID") {
    Buffer capture;
    append_capture_header(capture);
    const auto exchange = [&](u16 host, const auto& call, bool reply, u64 tid) {
        Sent request{{}, {call.mad.bytes().begin(), call.mad.bytes().end()}, {}, {}};
        view<MadHeader>(request.bytes)->set(&MadHeader::tid, tid);
        const Buffer bytes = reply ? request.echo() : request.bytes;
        Message message{0, 0, {Lid{host}}, {Lid{40}}, bytes, {}};
        if (reply) std::swap(message.source, message.destination);
        REQUIRE(append_message(capture, message));
    };
    const Gid gid = *Gid::parse("fe80::66");
    exchange(5, a_path(3), false, 1);
    exchange(6, a_path(4), false, 1);
    exchange(5, a_path(3), true, 1);
    exchange(6, a_path(4), true, 1);
    exchange(6, smp::get<PortInfo>(Lid{40}, 2), true, 7);  // Their requests were not captured.
    exchange(6, a_path(5), true, 8);
    exchange(6, multicast::join(multicast::membership(*Gid::parse("ff12::1"), gid)), false, 2);
    Client client{*Replay::load(
        [&](CaptureReader& reader, auto&& deliver) { return reader.feed(capture, deliver); })};
    CHECK(client.call(a_path(4))->get(&PathRecord::dlid) == Lid{4});
    CHECK(client.call(a_path(3))->get(&PathRecord::dlid) == Lid{3});
    CHECK(client.call(smp::get<PortInfo>(Lid{40}, 2)));
    CHECK_FALSE(client.call(a_path(5)));
    const Port port = *client.port();
    CHECK(std::tuple{port.lid, port.sm_lid, port.gid()} == std::tuple{Lid{6}, Lid{40}, gid});
}

TEST_CASE_FIXTURE(Fixture, "a file that is no capture is refused") {
    CHECK(Replay::open(path).error().cause == std::errc::no_such_file_or_directory);
    std::ofstream{path} << "This is a text file, and long enough for a header.";
    CHECK(Replay::open(path).error().kind == Error::Kind::malformed);
    CHECK(Replay::open(path).error().message == path + ": this is not a pcap or pcapng file");
}

TEST_CASE_FIXTURE(Fixture, "a trace keeps the long LIDs of its port and of its messages") {
    wire.local.dialect = Dialect::omni_path;
    wire.local.lid = opa::Lid{0x1'0005U};
    wire.local.sm_lid = opa::Lid{0xC001U};
    wire.peer = [&](const Sent& request) { wire.deliver(request.to, request.echo()); };
    const MadBuffer<opa::ClassPortInfo> mad{MgmtClass::perf, Method::get, 0};
    const auto answers = [&](Client& client, u32 lid) {
        return bool{client.call(Request{mad.bytes(), Address{opa::Lid{lid}}})};
    };
    Client live = recording();
    for (const u32 lid : {0xEF'0007U, 0x1200'0007U}) REQUIRE(answers(live, lid));

    Client replay = replaying();
    CHECK(replay.port()->lid.value() == 0x1'0005);
    CHECK(replay.port()->sm_lid == opa::Lid{0xC001U});
    CHECK(answers(replay, 0x1200'0007));
    CHECK(answers(replay, 0xEF'0007));
    CHECK_FALSE(answers(replay, 7));
}

TEST_CASE_FIXTURE(Fixture, "replay tells Omni-Path LIDs apart that have the same low 16 bits") {
    wire.local.dialect = Dialect::omni_path;
    wire.peer = [&](const Sent& request) {
        Buffer reply = request.echo();
        store_big<4>(&reply[24], opa::lid_of(request.to).value());
        wire.deliver(request.to, reply);
    };
    const MadBuffer<opa::ClassPortInfo> mad{MgmtClass::perf, Method::get, 0};
    const auto ask = [&](Client& client, u32 lid) {
        const auto reply = client.call(Request{mad.bytes(), opa::address_of(opa::Lid{lid}, {})});
        return reply ? std::to_string(load_big<4>(reply->mad.payload().data()))
                     : reply.error().message;
    };
    Client live = recording();
    for (const u32 lid : {5U, 65'541U}) REQUIRE(ask(live, lid) == std::to_string(lid));

    Client replay = replaying();
    CHECK(ask(replay, 65'541) == "65541");
    CHECK(ask(replay, 5) == "5");
    CHECK(ask(replay, 131'077).find("destination (LID 131077, recorded") != std::string::npos);
}
