// What a callback may do, and how a request is ended early.
#include "tree.hpp"

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct Connected : Tree {
    Client client{sa.connect()};

    void ask_others() {
        for (const char* node : {"node5", "node6"}) {
            CHECK(name_in(client.call(ask_name(lid_of(node)).request())) == node);
        }
    }
};

struct Unanswered {
    Scripted wire;
    Client client{wire};
    std::vector<Error> errors;

    Unanswered() {
        wire.peer = [](const Sent&) {};
    }

    Ticket submit(Duration within = Client::no_deadline) {
        const auto keep = [this](const auto& result) { errors.push_back(result.error()); };
        return client.submit(ask_name(Lid{5}), keep, within);
    }
};

}  // namespace

TEST_CASE_FIXTURE(Connected, "a callback that blocks overwrites no reply") {
    const auto ask = ask_name(lid_of("node3"));
    client.submit(ask_name(lid_of("node1")).request(), [&](const Result<Reply>& own) {
        ask_others();
        CHECK(name_in(own) == "node1");
    });
    const Result<Reply> reply = client.call(ask.request());
    CHECK(name_in(reply) == "node3");
    CHECK(Mad::over(reply->request)->tid() == static_cast<u32>(reply->mad.tid()));
    CHECK(client.pending() == 0);
}

TEST_CASE_FIXTURE(Connected, "the stack does not grow with the requests pending") {
    int answered = 0;
    const auto count = [&](const auto& name) { answered += name_in(name) == "node1" ? 1 : 0; };
    const auto ask = ask_name(lid_of("node1"));
    std::function<void()> block;
    int most_nested = 1;
    SUBCASE("call") {
        block = [&] { count(client.call(ask)); };
    }
    SUBCASE("call_all") {
        block = [&] { count(client.call_all(std::vector{ask})[0]); };
    }
    SUBCASE("drain") {
        most_nested = 16;
        block = [&] {
            bool done = false;
            client.submit(ask, [&](const auto& name) { count(name), done = true; });
            client.drain();
            CHECK(done);
        };
    }
    int nested = 0;
    int deepest = 0;
    for (int i = 0; i < 8000; ++i) {
        client.submit(ask_name(Lid{static_cast<u16>(1 + i % lids)}), [&](const auto& /*name*/) {
            deepest = std::max(deepest, ++nested);
            block();
            --nested;
        });
    }
    client.drain();
    CHECK(answered == 8000);
    CHECK(deepest == most_nested);
}

TEST_CASE_FIXTURE(Connected, "nor with a chain of callbacks that each submit and block") {
    int left = 1000;
    bool inside = false;
    std::function<void(const Result<Reply>&)> next = [&](const auto& /*reply*/) {
        CHECK_FALSE(std::exchange(inside, true));
        if (--left > 0) client.submit(ask_name(Lid{1}).request(), next);
        ask_others();
        inside = false;
    };
    client.submit(ask_name(Lid{1}).request(), next);
    client.drain();
    CHECK(left == 0);
}

TEST_CASE("a Report's handler may block, and replace itself") {
    Scripted wire;
    Client client{wire};
    std::vector<u64> handled;
    REQUIRE(client.on_report([&, own = std::make_unique<u64>(100)](Mad report, const Address&) {
        REQUIRE(client.on_report([&](Mad next, const Address&) { handled.push_back(next.tid()); }));
        CHECK(client.call(sa::path(Lid{2}, Lid{3})));
        handled.push_back(*own + report.tid());
    }));
    for (const u64 tid : {1U, 2U}) {
        const MadBuffer<SaNotice> report{Method::report, tid};
        wire.deliver({Lid{1}}, {report.bytes().begin(), report.bytes().end()});
    }
    CHECK(client.process());
    CHECK(handled == std::vector<u64>{101, 2});
}

TEST_CASE_FIXTURE(Connected, "a callback may be move-only, large or empty, and is let go") {
    const auto calls = std::make_shared<int>(0);
    const auto ask = ask_name(Lid{1});
    client.submit(ask, [calls, own = std::make_unique<int>(1)](const auto&) { *calls += *own; });
    client.submit(ask,
                  [calls, large = std::array<int, 99>{2}](const auto&) { *calls += large[0]; });
    client.submit(ask.request(), std::function<void(const Result<Reply>&)>{});
    client.submit(ask.request(), nullptr);
    client.drain();
    CHECK(*calls == 3);
    client.submit(ask, [calls](const auto&) { ++*calls; });
    client = Client{sa.connect()};
    CHECK(*calls == 3);
    CHECK(calls.use_count() == 1);
}

TEST_CASE_FIXTURE(Unanswered, "a cancelled request ends once, later, and is not resent") {
    const Ticket ticket = submit();
    CHECK(client.cancel(ticket));
    CHECK_FALSE(client.cancel(ticket));
    CHECK(errors.empty());
    CHECK(client.time_left() == 0s);
    client.drain();
    CHECK(wire.now() == 0s);

    wire.reply(wire.sent[0]);
    CHECK(client.process(10s));
    REQUIRE(errors.size() == 1);
    CHECK(errors[0].cause == std::errc::operation_canceled);
    CHECK(wire.sent.size() == 1);

    submit();
    CHECK_FALSE(client.cancel(ticket));
    CHECK_FALSE(client.cancel({}));
}

TEST_CASE_FIXTURE(Unanswered, "cancelling does not get round the window") {
    for (int round = 0; round < 3; ++round) {
        for (int i = 0; i < 10; ++i) submit();
        CHECK(client.cancel_all() == 10);
        client.drain();
    }
    CHECK(wire.sent.size() == 4);
    REQUIRE(errors.size() == 30);
    CHECK(errors.back().message == "the request was cancelled; it was not sent");

    wire.peer = [&](const Sent& request) { wire.reply(request); };
    CHECK(client.call(ask_name(Lid{5})));
}

TEST_CASE_FIXTURE(Unanswered, "a deadline covers all attempts, and the wait for a place") {
    const Error error = client.call(ask_name(Lid{9}), 1500ms).error();
    CHECK(error.cause == std::errc::timed_out);
    CHECK(error.message == "no reply from LID 9 before the deadline");
    CHECK(wire.now() == 1500ms);
    CHECK(wire.sent.size() == 2);

    for (int i = 0; i < 4; ++i) submit();
    submit(5ms);
    client.wait_until_pending(4);
    CHECK(wire.now() == 1505ms);
    CHECK(errors.at(0).message == "no reply from LID 5 before the deadline; it was not sent");

    for (const auto& path : client.call_all(std::vector(3000, sa::path(Lid{1}, Lid{2})), 50ms)) {
        CHECK(path.error().cause == std::errc::timed_out);
    }
    CHECK(wire.now() == 1555ms);
}

TEST_CASE_FIXTURE(Connected, "a deadline that is met leaves nothing behind") {
    CHECK(client.call(ask_name(Lid{1}), 1ms));
    sa.inject(fake::Fault::late_by(5ms));
    CHECK(client.call(sa::path(Lid{1}, Lid{2})));
}
