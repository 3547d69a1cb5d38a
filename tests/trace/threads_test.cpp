// Many recorders, and one trace.
#include "fixture.hpp"

#include <ibwire/capture/transactions.hpp>

#include <thread>

using namespace ibwire;
using namespace ibwire::test;

TEST_CASE_FIXTURE(Fixture, "64 threads with the same TIDs show as all of their 19,200 requests") {
    REQUIRE(Recorder::open(wire, path));
    const auto lid_of = [](int thread) { return static_cast<u16>(100 + thread); };
    std::vector<std::jthread> threads;
    threads.reserve(64);
    for (int thread = 0; thread < 64; ++thread) {
        threads.emplace_back([&, thread] {
            Scripted own;
            Client client{*Recorder::append(own, path)};
            for (int i = 0; i < 300; ++i) static_cast<void>(client.call(a_path(lid_of(thread))));
        });
    }
    threads.clear();

    Transactions transactions;
    std::map<Pairing::Role, int> roles;
    REQUIRE(read_capture(path, [&](const Message& message) {
        ++roles[transactions.observe(message, *Mad::over(message.bytes)).role];
    }));
    CHECK(roles == std::map{std::pair{Pairing::Role::request, 19'200},
                            std::pair{Pairing::Role::reply, 19'200}});

    Client client = replaying();
    for (int i = 0; i < 19'200; ++i)
        REQUIRE(client.call(a_path(lid_of(i % 64)))->get(&PathRecord::dlid) == Lid{lid_of(i % 64)});
}
