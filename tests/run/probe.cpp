// Expects of `ibwire run --fake` what Linux does.
#include "run/program.hpp"

#include <ibwire/client.hpp>

#include <poll.h>

#include <csignal>
#include <set>
#include <thread>

using namespace ibwire;
using namespace ibwire::test;

constexpr std::size_t node_count = 22;

TEST_CASE_FIXTURE(Program, "a table that does not fit stays queued, and then comes whole") {
    pollfd readable{umad_get_fd(port), POLLIN, 0};
    CHECK(poll(&readable, 1, 0) == 0);
    REQUIRE(send(all_nodes.bytes(), patience_ms) == 0);
    CHECK(poll(&readable, 1, patience_ms) == 1);

    CHECK(receive(100) == -EINVAL);
    CHECK(receive(256) == -ENOSPC);
    CHECK(errno == ENOSPC);
    CHECK(length == 56 + 112 * node_count);
    CHECK(poll(&readable, 1, 0) == 1);
    REQUIRE(receive(length) == agent);
    CHECK(Mad::parse(received())->table<NodeRecord>()->size() == node_count);
    CHECK(receive(256, 0) == -EAGAIN);
    CHECK(receive(256, 1) == -ETIMEDOUT);
}

TEST_CASE("each agent has its own upper half of the TID") {
    std::array<Program, 2> programs;
    for (Program& each : programs) REQUIRE(each.send(all_nodes.bytes(), patience_ms) == 0);
    for (Program& each : programs) {
        REQUIRE(each.receive(4096) == each.agent);
        CHECK(static_cast<u32>(each.tid()) == 7);
        CHECK((each.tid() >> 32) != 0xAAAA'AAAA);
    }
    CHECK(programs[0].tid() != programs[1].tid());
}

TEST_CASE_FIXTURE(Program, "a timeout is received, once, as the request's header") {
    MadBuffer<NodeRecord> ignored = all_nodes;
    ignored.header<SaHeader>().set(&SaHeader::sm_key, 99);
    agent = umad_register(port, 3, 2, 1, nullptr);
    REQUIRE(send(ignored.bytes(), 10, 2) == 0);
    REQUIRE(receive(256) == agent);
    CHECK(umad_status(umad.data()) == ETIMEDOUT);
    CHECK(length == 24);
    CHECK(static_cast<u32>(tid()) == 7);
    CHECK(receive(256, 50) == -ETIMEDOUT);
}

TEST_CASE_FIXTURE(Program, "a reply that is not awaited is dropped") {
    REQUIRE(send(all_nodes.bytes(), 0) == 0);
    REQUIRE(send(MadBuffer<NodeRecord>{Method::get_table, 8}.bytes(), patience_ms) == 0);
    REQUIRE(receive(4096) == agent);
    CHECK(static_cast<u32>(tid()) == 8);
}

TEST_CASE_FIXTURE(Program, "a port that is not read holds up no other, and loses nothing") {
    constexpr u32 requests = 500;  // Their replies are more than a socket holds.
    for (u32 i = 1; i <= requests; ++i) {
        REQUIRE(send(MadBuffer<NodeRecord>{Method::get_table, i}.bytes(), patience_ms) == 0);
    }
    Program other;
    REQUIRE(other.send(all_nodes.bytes(), patience_ms) == 0);
    CHECK(other.receive(4096) == other.agent);
    for (u32 i = 1; i <= requests; ++i) {
        REQUIRE(receive(4096) == agent);
        REQUIRE(static_cast<u32>(tid()) == i);
    }
}

TEST_CASE_FIXTURE(Program, "a Report goes to the agent that claimed it") {
    std::array<long, 16 / sizeof(long)> methods{1L << static_cast<int>(Method::report)};
    const int listener = umad_register(port, 3, 2, 1, methods.data());
    REQUIRE(send(sa::subscribe(sa::notices(66)).mad.bytes(), patience_ms) == 0);
    REQUIRE(receive(256) == agent);

    REQUIRE(std::system("\"$IBWIRE\" mcast join ff12:1234::77 >/dev/null") == 0);
    REQUIRE(receive(256) == listener);
    CHECK(Mad::parse(received())->method() == Method::report);
}

TEST_CASE_FIXTURE(Program, "a Report does not go to an agent of another class version") {
    std::array<long, 16 / sizeof(long)> methods{1L << static_cast<int>(Method::report)};
    Program right;
    const int listener = umad_register(right.port, 3, 2, 1, methods.data());
    REQUIRE(umad_register(port, 3, 0x80, 1, methods.data()) >= 0);
    REQUIRE(send(sa::subscribe(sa::notices(66)).mad.bytes(), patience_ms) == 0);
    REQUIRE(receive(256) == agent);

    REQUIRE(std::system("\"$IBWIRE\" mcast join ff12:1234::78 >/dev/null") == 0);
    REQUIRE(right.receive(256) == listener);
    CHECK(receive(256, 50) == -ETIMEDOUT);
}

TEST_CASE_FIXTURE(Program, "a method is one agent's, until that or its port is gone") {
    const auto claim = [](const Program& program, long methods, int version = 1) {
        std::array<long, 16 / sizeof(long)> mask{methods};
        return umad_register(program.port, 6, version, 0, mask.data());
    };
    constexpr long get = 1L << static_cast<int>(Method::get);
    constexpr long set = 1L << static_cast<int>(Method::set);
    for (int round = 0; round < 20; ++round) {
        const Program other;
        const int first = claim(*this, set);
        REQUIRE(first >= 0);
        CHECK(claim(*this, set) == -EPERM);
        CHECK(claim(other, get | set) == -EPERM);
        CHECK(errno == EINVAL);
        CHECK(claim(other, set, 2) >= 0);
        CHECK(claim(other, get) >= 0);  // The refused claim kept nothing.
        REQUIRE(umad_unregister(port, first) == 0);
        CHECK(claim(other, set) >= 0);
    }
}

TEST_CASE("threads share one port while they open and close their own") {
    constexpr u32 threads = 4, rounds = 25;
    Program shared;
    std::vector<std::jthread> senders;
    senders.reserve(threads);
    for (u32 thread = 0; thread < threads; ++thread) {
        senders.emplace_back([&shared, thread] {
            for (u32 round = 0; round < rounds; ++round) {
                const MadBuffer<NodeRecord> request{Method::get_table, thread * rounds + round};
                Program own;
                CHECK(own.send(request.bytes(), patience_ms) == 0);
                CHECK(umad_send(shared.port, shared.agent, own.umad.data(), 256, patience_ms, 0) ==
                      0);
                CHECK(own.receive(4096) == own.agent);
            }
        });
    }
    std::set<u32> answered;
    while (answered.size() < threads * rounds) {
        REQUIRE(shared.receive(4096) == shared.agent);
        REQUIRE(answered.insert(static_cast<u32>(shared.tid())).second);
    }
}

TEST_CASE_FIXTURE(Program, "what the kernel refuses is refused") {
    CHECK(umad_register(port, 3, 0x83, 1, nullptr) == -EPERM);
    CHECK(umad_register_oui(port, 0x30, 0, std::array<u8, 3>{}.data(), nullptr) == -EPERM);
    CHECK(umad_open_port(device, 2) == -EINVAL);
    CHECK(send(all_nodes.bytes().first(24), 0) == -EIO);
    for (int more = 1; more < UMAD_CA_MAX_AGENTS; ++more) {
        REQUIRE(umad_register(port, 4, 1, 0, nullptr) == more);
    }
    CHECK(umad_register(port, 4, 1, 0, nullptr) == -EPERM);
    REQUIRE(umad_unregister(port, agent) == 0);
    CHECK(send(all_nodes.bytes(), 0) == -EIO);
    CHECK(errno == EINVAL);
}

// trace_test.py runs this alone.
TEST_CASE_FIXTURE(Program, "a burst and then kill -9" * doctest::skip()) {
    for (u32 tid = 1; tid <= 2000; ++tid) {
        REQUIRE(send(MadBuffer<NodeRecord>{Method::get, tid}.bytes(), 0) == 0);
    }
    std::raise(SIGKILL);
}
