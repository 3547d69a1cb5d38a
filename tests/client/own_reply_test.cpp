// Each caller gets its own reply, however the client is driven.
#include "tree.hpp"

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/trace.hpp>
#include <ibwire/client/faulty.hpp>

#include <doctest/doctest.h>
#include <poll.h>
#include <sys/mman.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// The loop of the docs. Returns how long it asked to sleep in all.
Duration poll_loop(Client& client) {
    Duration slept{};
    for (int turns = 0; const auto left = client.time_left(); ++turns) {
        REQUIRE(turns < 100);
        slept += *left;
        pollfd wanted{client.descriptor(), POLLIN, 0};
        ::poll(&wanted, 1, static_cast<int>(ceil<std::chrono::milliseconds>(*left).count()));
        REQUIRE(client.process());
    }
    return slept;
}

}  // namespace

TEST_CASE_FIXTURE(Tree, "a client does not take the reply to the one before it") {
    FakePort port = sa.connect();
    Client{port}.submit(ask_name(lid_of("node3")), [](const auto&) {});
    CHECK(name_in(Client{port}.call(ask_name(lid_of("node7")))) == "node7");
}

TEST_CASE("nor on a transport that counts no TIDs, and whose clock stands still") {
    Scripted wire;
    const auto ask = [&](u16 last) {
        Client client{wire};
        REQUIRE(client.call(sa::path(Lid{1}, Lid{1})));
        client.submit(sa::path(Lid{1}, Lid{last}), [](const auto&) {});
        return wire.sent.back().mad().tid();
    };
    std::map<u64, int> uses;
    for (u16 lid = 2; lid < 1000; ++lid) CHECK(++uses[ask(lid)] == 1);
    CHECK(Client{wire}.call(sa::path(Lid{1}, Lid{1000}))->get(&PathRecord::dlid) == Lid{1000});
    CHECK(wire.now() == 0s);
}

TEST_CASE("the value of a key has no part in a TID") {
    const auto tid_with = [](u64 key) {
        Scripted wire;
        REQUIRE(Client{wire}.call(ask_name(Lid{1}).with_key(key)));
        return wire.sent[0].mad().tid();
    };
    CHECK(tid_with(1) == tid_with(2));
    CHECK(tid_with(1) != tid_with(0));  // But having one changes the answer.
}

TEST_CASE("a reply has its request's response method, and may come from anywhere") {
    Scripted wire;
    wire.peer = [&](const Sent& request) {
        for (const Method other : {Method::get_table_resp, Method::trap_repress, Method{0x82}}) {
            Buffer wrong = request.echo(sa_status::denied);
            view<MadHeader>(wrong)->set(&MadHeader::method, other);
            wire.deliver(request.to, wrong);
        }
        wire.deliver({Lid{99}}, request.echo());
    };
    Client client{wire};
    CHECK(client.call(sa::path(Lid{2}, Lid{3})));
    CHECK(client.call(sa::set(Query<ServiceRecord>{})));
}

TEST_CASE("a request that the kernel holds back keeps all its attempts") {
    Scripted wire;
    wire.peer = [&](const Sent& request) {
        wire.send_failure = Error::transport("that TID is in use", std::errc::invalid_argument);
        wire.reply(request, Status::success, 10s);
    };
    Client client{wire};
    CHECK(client.call(sa::path(Lid{2}, Lid{3})));
    CHECK(wire.sent.size() == 1);
    CHECK(client.call(sa::path(Lid{2}, Lid{3})).error().message == "that TID is in use");
}

TEST_CASE("an Omni-Path port without P_Key 0xFFFF is told at once what its SA would ignore") {
    Scripted wire;
    wire.local.dialect = Dialect::omni_path;
    wire.local.p_keys = {PKey{0x8001}, PKey::default_limited};
    Client client{wire};
    const auto ask = [&](const auto& call) { return client.call(call.request()); };
    const Error error = ask(sa::get_table<opa::PortInfoRecord>()).error();
    CHECK(error.message.starts_with("this is not a management node"));
    CHECK(error.cause == std::errc::permission_denied);
    CHECK(wire.sent.empty());
    CHECK(wire.now() == 0s);

    CHECK(ask(sa::get_table<opa::NodeRecord>()));
    CHECK(ask(sa::get_table<PortInfoRecord>()));
    CHECK(ask(sa::path(Lid{2}, Lid{3})));
    CHECK_FALSE(ask(sa::get_table<LinkRecord>()));
    wire.local.p_keys.push_back(PKey::default_full);
    CHECK(ask(sa::get_table<opa::PortInfoRecord>()));
}

TEST_CASE_FIXTURE(Tree, "the poll loop never sleeps on a virtual clock") {
    REQUIRE(sa.take_down("node3"));
    const auto run = [&](AnyTransport transport) {
        Client client{std::move(transport)};
        std::vector<std::string> names;
        for (const char* node : {"node3", "node7"}) {
            client.submit(ask_name(lid_of(node)),
                          [&](auto name) { names.push_back(name_in(name)); });
        }
        CHECK(poll_loop(client) == 0s);
        CHECK(names ==
              std::vector<std::string>{"node7", "no reply from LID 5 after 4 attempts of 1000 ms"});
    };
    const Descriptor memory{memfd_create("trace", 0)};
    const std::string path = "/proc/self/fd/" + std::to_string(*memory);
    run(sa.connect());
    run(FaultyTransport{sa.connect(), {.delay = 1}});
    run(*Recorder::open(sa.connect(), path, {.replace = true}));
    run(*Replay::open(path));
}

TEST_CASE_FIXTURE(Tree, "without time_left, process lets no virtual time pass") {
    sa.inject(fake::Fault::late_by(5ms));
    Client client{sa.connect()};
    client.submit(sa::path(Lid{1}, Lid{2}), [](const auto&) {});
    CHECK(client.process());
    CHECK(client.pending() == 1);
    CHECK(sa.now() == 0s);
}

TEST_CASE("a poll loop is woken for what a faulty transport holds back") {
    Scripted wire;
    FaultyTransport faulty{wire, {.delay = 1}};
    Client client{faulty};
    client.submit(sa::path(Lid{2}, Lid{3}), [](const auto& path) { CHECK(path); });
    CHECK(client.process());
    wire.sleep(client.time_left().value());
    CHECK(client.process());
    CHECK(client.pending() == 0);
    CHECK(wire.now() <= Faults{}.longest_delay);
}
