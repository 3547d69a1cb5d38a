// Which reply a replay gives, and what that costs.
#include "fixture.hpp"

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/core/detail/packed.hpp>
#include <ibwire/registry.hpp>

#include <poll.h>
#include <sys/wait.h>

#include <random>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// Another program's capture, between LID 2 and others.
struct Capture {
    Buffer bytes;

    Capture() { append_capture_header(bytes); }

    static Sent sent(const auto& call, u64 tid, u16 lid) {
        Sent request{{Lid{lid}}, {call.mad.bytes().begin(), call.mad.bytes().end()}, {}, {}};
        view<MadHeader>(request.bytes)->set(&MadHeader::tid, tid);
        return request;
    }

    void ask(const auto& call, u64 tid, u16 lid = 1) {
        REQUIRE(
            append_message(bytes, {0, 0, {Lid{2}}, {Lid{lid}}, sent(call, tid, lid).bytes, {}}));
    }

    void answer(const auto& call, u64 tid, u16 lid = 1, Status status = Status::success) {
        Buffer reply = sent(call, tid, lid).echo(status);
        view<MadHeader>(reply)->set(&MadHeader::tid, tid);
        REQUIRE(append_message(bytes, {0, 0, {Lid{lid}}, {Lid{2}}, reply, {}}));
    }

    Result<Replay> load(const ReplayOptions& options = {}) const {
        return Replay::load(
            [&](CaptureReader& reader, const Replay::Deliver& deliver) {
                REQUIRE(reader.feed(bytes, deliver));
                return reader.finish(deliver);
            },
            options);
    }
};

struct VaultRecord : Layout<VaultRecord, 16> {
    static constexpr About about{"VaultRecord"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0xFF10};

    Field<u64, 0, 64> number{this, "number"};
    Field<Secret<Hex<u64>>, 64, 64> password{this, "password"};
};

struct SensorRecord : Layout<SensorRecord, 4> {
    static constexpr About about{"SensorRecord"};
    static constexpr Attribute attribute{MgmtClass{0x0E}, 0x0070};

    Field<u8, 0, 8> sensor{this, "sensor"};
    Field<u32, 8, 24> reading{this, "reading"};
};

constexpr u64 secret = 0x5345'4352'4554'2121;  // "SECRET!!"

}  // namespace

TEST_CASE_FIXTURE(Capture, "one TID to two targets: each has its own reply") {
    const auto call = [](u16 lid) { return smp::get<NodeInfo>(Lid{lid}); };
    ask(call(5), 1, 5);
    ask(call(6), 1, 6);
    answer(call(5), 1, 5, Status::unsupported_attribute);
    answer(call(6), 1, 6);
    Client client{*load()};
    CHECK(client.call(call(6)));
    CHECK(client.call(call(5)).error().status == Status::unsupported_attribute);
}

TEST_CASE_FIXTURE(Capture, "a TID that is used again after a timeout is the later request's") {
    ask(a_path(3), 1);
    ask(a_path(4), 1);
    answer(a_path(4), 1);
    Client client{*load()};
    CHECK(client.call(a_path(3)).error().cause == std::errc::timed_out);
    CHECK(client.call(a_path(4))->get(&PathRecord::dlid) == Lid{4});
}

TEST_CASE_FIXTURE(Capture, "a reply from another LID of the SA still answers, as in Linux") {
    ask(a_path(3), 0x1'0000'0001, 8);
    answer(a_path(3), 0x1'0000'0001, 9);
    CHECK(Client{*load()}.call(a_path(3)));
}

TEST_CASE_FIXTURE(Capture, "a damaged reply counts only if no whole one follows") {
    const auto nodes = sa::get_table<NodeRecord>();
    Buffer first_of_two = sent(nodes, 1, 1).echo();
    view<MadHeader>(first_of_two)->set(&MadHeader::tid, 1);
    const auto rmpp = *view<RmppHeader>(first_of_two);
    rmpp.set(&RmppHeader::active, true);
    first_of_two.resize(56 + 400);
    ask(nodes, 1);
    Buffer segments;
    REQUIRE(append_message(segments, {0, 0, {Lid{1}}, {Lid{2}}, first_of_two, {}}));
    bytes.insert(bytes.end(), segments.begin(), segments.begin() + std::ssize(segments) / 2);
    CHECK(Client{*load()}.call(nodes).error().message.starts_with(
        "the reply to frame 1 of the trace is damaged: the RMPP transfer never finished"));

    ask(nodes, 1);
    answer(nodes, 1);
    CHECK(Client{*load()}.call(nodes));
}

TEST_CASE_FIXTURE(Fixture, "requests with a key are apart from those without, and it is not kept") {
    wire.peer = [&](const Sent& request) {
        const bool trusted = request.mad().sa()->get(&SaHeader::sm_key) != 0;
        wire.reply(request, trusted ? Status::success : sa_status::denied);
    };
    for (const bool show_keys : {false, true}) {
        for (const u64 first : {secret, u64{0}}) {
            {
                Client client = recording({.replace = true, .show_keys = show_keys});
                client.call_all(
                    std::vector{a_path().with_key(first), a_path().with_key(first ^ secret)});
                CHECK(client.call(a_path(4).with_key(secret)));
                CHECK_FALSE(client.call(a_path(5)));
            }
            CHECK((contents().find("SECRET") != std::string::npos) == show_keys);
            Client client = replaying();
            for (int again = 0; again < 2; ++again) {
                CHECK(client.call(a_path()).error().status == sa_status::denied);
                CHECK(client.call(a_path().with_key(7)));
            }
            // Where the trace has only one kind, that answers everyone.
            CHECK(client.call(a_path(4)));
            CHECK(client.call(a_path(5).with_key(7)).error().status == sa_status::denied);
        }
    }
}

TEST_CASE_FIXTURE(Fixture, "an SMP that was ignored without its M_Key is answered with one") {
    wire.peer = [&](const Sent& request) {
        if (view<SmpHeader>(request.bytes)->get(&SmpHeader::m_key) != 0) wire.reply(request);
    };
    const auto call = smp::get<NodeInfo>(Lid{5});
    const auto ask = [&](Client client, u64 key) {
        CHECK(client.call(call).error().cause == std::errc::timed_out);
        CHECK(client.call(call.with_key(key)));
        CHECK(client.call(call).error().cause == std::errc::timed_out);
    };
    ask(recording(), secret);
    ask(replaying(), 1);
}

TEST_CASE_FIXTURE(Fixture, "the Secret fields of a user's record are hidden, and still replay") {
    const Registry known = registry.with<VaultRecord>();
    const auto ask = [](Client client, u64 password) {
        return client.call(sa::get_table(Query<VaultRecord>{}
                                             .set(&VaultRecord::number, 1)
                                             .set(&VaultRecord::password, password)));
    };
    serve_table(
        Value<VaultRecord>{}.set(&VaultRecord::number, 1).set(&VaultRecord::password, secret), 30);
    REQUIRE(ask(recording({.registry = known}), secret));
    CHECK(contents().find("SECRET") == std::string::npos);

    const auto vaults = ask(Client{*Replay::open(path, {.registry = known})}, secret);
    REQUIRE(vaults->size() == 30);
    CHECK((*vaults)[29].get(&VaultRecord::number) == 1);
    CHECK((*vaults)[29].get(&VaultRecord::password) == 0);
}

TEST_CASE_FIXTURE(Fixture, "a poll loop on a replay, recorded or not, never has to sleep") {
    wire.peer = [&](const Sent& request) {
        if (request.to.lid == Lid{5}) wire.reply(request);
        if (request.to.lid == Lid{6}) wire.reply(request, Status::busy);
    };
    const auto loop = [](Client client) {
        std::map<u16, bool> answered;
        for (const u16 lid : std::array<u16, 3>{5, 6, 7}) {
            client.submit(smp::get<NodeInfo>(Lid{lid}),
                          [&, lid](const auto& node) { answered[lid] = node.has_value(); });
        }
        for (int turns = 0; const auto left = client.time_left(); ++turns) {
            REQUIRE(turns < 100);
            REQUIRE(*left == 0s);
            pollfd wanted{client.descriptor(), POLLIN, 0};
            ::poll(&wanted, 1, 0);
            REQUIRE(client.process());
        }
        CHECK(answered == std::map<u16, bool>{{5, true}, {6, false}, {7, false}});
    };
    recording().call_all(std::vector{smp::get<NodeInfo>(Lid{5}), smp::get<NodeInfo>(Lid{6}),
                                     smp::get<NodeInfo>(Lid{7})});
    loop(replaying());
    loop(Client{*Recorder::open(*Replay::open(path), folder + "/again")});
}

TEST_CASE_FIXTURE(Fixture, "two clients on one replay each get their own reply") {
    recording().call_all(std::vector{a_path(3), a_path(4)});
    Result<Replay> replay = Replay::open(path);
    Client{*replay}.submit(a_path(3), [](const auto&) {});
    CHECK(Client{*replay}.call(a_path(4))->get(&PathRecord::dlid) == Lid{4});
}

TEST_CASE_FIXTURE(Capture, "a capture is held in less than half its size, up to a limit") {
    for (u16 lid = 1; lid <= 8000; ++lid) {
        ask(a_path(lid), lid);
        answer(a_path(lid), lid);
    }
    CHECK(load({.memory = bytes.size() / 2}));
    const Error refusal = load({.memory = 1 << 20}).error();
    CHECK(refusal.cause == std::errc::not_enough_memory);
    CHECK(
        refusal.message.starts_with("the capture passes replay's memory limit of 1 MiB at frame"));
}

TEST_CASE_FIXTURE(Capture, "reading ends at the limit, even if the capture never does") {
    std::array<int, 2> ends{};
    REQUIRE(::pipe(ends.data()) == 0);
    const pid_t writer = ::fork();
    if (writer == 0) {
        ::close(ends[0]);
        for (u64 tid = 1; write_all(ends[1], bytes); ++tid) {
            bytes.clear();
            ask(a_path(), tid);
        }
        ::_exit(0);
    }
    ::close(ends[1]);
    const auto replay = Replay::open("/dev/fd/" + std::to_string(ends[0]), {.memory = 1 << 18});
    ::close(ends[0]);
    ::waitpid(writer, nullptr, 0);
    CHECK(replay.error().cause == std::errc::not_enough_memory);
}

TEST_CASE("a process that runs out of memory first gets a refusal too") {
    const auto replay = Replay::load([](auto&&...) -> Result<> { throw std::bad_alloc{}; });
    CHECK(replay.error().cause == std::errc::not_enough_memory);
}

TEST_CASE_FIXTURE(Capture, "the Gets of a user's vendor record are told apart by what they hold") {
    const auto get = [](u8 sensor) {
        Call<SensorRecord, Value<SensorRecord>> call{MadBuffer<SensorRecord>{Method::get, 0},
                                                     read_record<SensorRecord>, Address{Lid{1}}};
        call.mad.record().set(&SensorRecord::sensor, sensor);
        return call;
    };
    for (const u8 sensor : {u8{1}, u8{2}}) {
        ask(get(sensor), sensor);
        answer(get(sensor), sensor);
    }
    Client client{*load({.registry = registry.with<SensorRecord>()})};
    CHECK(client.call(get(2))->get(&SensorRecord::sensor) == 2);
    CHECK(client.call(get(3)).error().message.ends_with("sensor (3, recorded 1)"));
}

TEST_CASE("bytes of any length and density are unpacked as they were packed") {
    std::mt19937 random{1};
    Buffer back;
    for (std::size_t size = 0; size < 600; ++size) {
        Buffer bytes(size);
        for (std::byte& each : bytes) {
            if (random() % (size % 40 + 1) == 0) each = static_cast<std::byte>(random());
        }
        Buffer packed(detail::packed_size(bytes));
        detail::pack(bytes, packed.data());
        detail::unpack(packed.data(), back);
        REQUIRE(back == bytes);
    }
}
