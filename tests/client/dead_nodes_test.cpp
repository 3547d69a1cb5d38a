// Dead nodes hold nobody up, and live ones are not flooded.
#include "tree.hpp"

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct Sweep {
    Scripted wire;
    Client client{wire};

    /// Nodes from `first_live` on answer after `delay`.
    void answer(Lid first_live, Duration delay) {
        wire.peer = [this, first_live, delay](const Sent& request) {
            if (request.to.lid >= first_live) wire.reply(request, Status::success, delay);
        };
    }

    /// The most requests from the `first` on that were sent within `span` of each other.
    std::size_t most_within(Duration span, std::size_t first = 0) const {
        std::size_t most = 0;
        for (std::size_t last = first; last < wire.sent.size(); ++last) {
            while (wire.sent[last].time - wire.sent[first].time >= span) ++first;
            most = std::max(most, last - first + 1);
        }
        return most;
    }
};

auto counters_of(u16 first_lid, u16 last_lid) {
    std::vector<decltype(perf::get<PortCounters>(Lid{}, 1))> calls;
    for (u16 lid = first_lid; lid <= last_lid; ++lid) {
        for (u8 port = 1; port <= 36; ++port)
            calls.push_back(perf::get<PortCounters>(Lid{lid}, port));
    }
    return calls;
}

auto names_of_lids(u16 count) {
    std::vector<decltype(ask_name(Lid{}))> calls;
    for (u16 lid = 1; lid <= count; ++lid) calls.push_back(ask_name(Lid{lid}));
    return calls;
}

std::ptrdiff_t successes(const auto& results) {
    return std::count_if(results.begin(), results.end(), [](auto& each) { return bool{each}; });
}

}  // namespace

TEST_CASE("ten dead leaves among 2,000 nodes delay no live port by 2 s, nor the end by 10 s") {
    FakeSa sa{*fake::fat_tree({.leaves = 64, .spines = 16, .hosts_per_leaf = 30})};
    Client client{sa.connect()};
    const auto links = *client.call(sa::get_table<LinkRecord>());
    for (int leaf = 1; leaf <= 10; ++leaf) REQUIRE(sa.take_down("leaf" + std::to_string(leaf)));

    bool by_smp = false;
    SUBCASE("counters") {}
    SUBCASE("SMPs") { by_smp = true; }
    Duration last_answer{};
    std::size_t timeouts = 0;
    const auto note = [&](const auto& result) {
        if (result) last_answer = sa.now();
        else timeouts += result.error().cause == std::errc::timed_out ? 1U : 1000U;
    };
    for (const View<LinkRecord> link : links) {
        const Lid lid = link.get(&LinkRecord::from_lid);
        const u8 port = link.get(&LinkRecord::from_port);
        if (by_smp) client.submit(smp::get<PortInfo>(lid, port), note);
        else client.submit(perf::get<PortCounters>(lid, port), note);
    }
    client.drain();
    CHECK(timeouts == 10 * (16 + 30 + 30));
    CHECK(last_answer < 2s);
    CHECK(sa.now() < 10s);
}

TEST_CASE_FIXTURE(Sweep, "call_all passes more requests for dead nodes than its backlog holds") {
    answer(Lid{65}, 1ms);
    CHECK(successes(client.call_all(counters_of(1, 70))) == 6 * 36);
    for (const Sent& request : wire.sent) CHECK((request.to.lid <= Lid{64} || request.time < 1s));
    CHECK(wire.now() < 6s);
}

TEST_CASE_FIXTURE(Sweep, "a silent node gets one probe, and then its queue fails") {
    answer(Lid{2}, {});
    const auto results = client.call_all(counters_of(1, 1));
    CHECK(wire.sent.size() == 4 + 3);
    CHECK(wire.now() < 5s);
    CHECK(results[1].error().message == "no reply from LID 1 after 4 attempts of 1000 ms");
    CHECK(results[4].error().message.ends_with("was not sent"));
    CHECK(results[4].error().cause == std::errc::timed_out);

    answer(Lid{1}, {});
    CHECK(successes(client.call_all(counters_of(1, 1))) == 36);
}

TEST_CASE_FIXTURE(Sweep, "so does a silent SA") {
    answer(Lid{2}, {});
    CHECK(successes(client.call_all(std::vector(5000, sa::path(Lid{2}, Lid{3})))) == 0);
    CHECK(wire.sent.size() == 16 + 3);
}

TEST_CASE_FIXTURE(Sweep, "a node that answers its probe gets all its requests") {
    wire.peer = [&](const Sent& request) {
        if (request.time > 3s) wire.reply(request);
    };
    CHECK(successes(client.call_all(counters_of(1, 1))) == 36);
    CHECK(wire.sent.size() == 36 + 3 + 3);
}

TEST_CASE_FIXTURE(Sweep, "what a live node ignores fails alone") {
    SUBCASE("one port") {
        wire.peer = [&](const Sent& request) {
            const auto counters = *request.mad().record<PortCounters>();
            if (counters.get(&PortCounters::port_select) != 1) wire.reply(request, {}, 600ms);
        };
        CHECK(successes(client.call_all(counters_of(1, 1))) == 35);
    }
    SUBCASE("a wrong key, or another class") {
        wire.peer = [&](const Sent& request) {
            const bool right_key = load_big<8>(&request.bytes[24]) == 0;
            if (is_smp(request.mad().mgmt_class()) && right_key) wire.reply(request);
        };
        for (const auto& call : counters_of(1, 1)) client.submit(call, [](const auto&) {});
        std::vector calls(10, ask_name(Lid{1}).with_key(7));
        calls.push_back(ask_name(Lid{1}));
        CHECK(client.call_all(calls).back());
    }
}

TEST_CASE_FIXTURE(Sweep, "even if the node's other requests wait for the window all that while") {
    wire.peer = [&](const Sent& request) {
        const u8 port = request.mad().record<PortCounters>()->get(&PortCounters::port_select);
        if (request.to.lid != Lid{1} || port != 4) wire.reply(request, {}, 15ms);
    };
    client = Client{wire, {.window = 1}};
    const auto calls = counters_of(1, 100);
    std::size_t answered = 0;
    for (const auto& call : calls) {
        client.submit(call, [&](const auto& result) { answered += result ? 1U : 0U; });
    }
    client.drain();
    CHECK(answered == calls.size() - 1);
}

TEST_CASE_FIXTURE(Sweep, "each directed route is a node of its own") {
    wire.peer = [&](const Sent& request) {
        const auto path = request.mad().route()->get(&DirectedRouteHeader::initial_path);
        if (path[2] > 30) wire.reply(request, Status::success, 1ms);
    };
    std::vector<decltype(smp::get<NodeInfo>(Route{}))> calls;
    for (u8 port = 1; port <= 36; ++port) {
        calls.push_back(smp::get<NodeInfo>(*Route{}.then(1)->then(port)));
    }
    CHECK(successes(client.call_all(calls)) == 6);
    CHECK(wire.now() < 6s);
}

TEST_CASE_FIXTURE(Sweep, "at most four SMPs are on their way") {
    SUBCASE("while other classes have the rest of the window") {
        answer(Lid{1}, 1ms);
        for (const auto& call : names_of_lids(100)) client.submit(call, [](const auto&) {});
        CHECK(wire.sent.size() == 4);
        for (const auto& call : counters_of(1, 10)) client.submit(call, [](const auto&) {});
        CHECK(wire.sent.size() == 16);
    }
    SUBCASE("on a quick fabric") {
        answer(Lid{1}, 1ms);
        CHECK(successes(client.call_all(names_of_lids(100))) == 100);
        CHECK(most_within(1ms) == 4);
    }
    SUBCASE("on a slow one, once the client has seen how slow") {
        answer(Lid{1}, 200ms);
        CHECK(successes(client.call_all(names_of_lids(200))) == 200);
        CHECK(most_within(200ms, 60) == 4);
    }
}
