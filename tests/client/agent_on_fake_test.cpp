// A server on one node of the fake, and its client on another.
#include "tree.hpp"

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/trace.hpp>
#include <ibwire/agent.hpp>
#include <ibwire/client/faulty.hpp>

#include <doctest/doctest.h>
#include <sys/mman.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// Passes path queries on to the SA, and counts the answers that it sends.
void forward_paths(Client& server, int& answered) {
    REQUIRE(agent::serve<PathRecord>(server, Method::get_table, [&](Requested<PathRecord> asked) {
        const auto question = sa::get_table(asked.query());
        server.submit(question, [&, waiting = std::move(asked)](const auto& paths) mutable {
            answered += paths && waiting.answer(paths) ? 1 : 0;
        });
    }));
}

auto paths_from(u16 source, Lid server) {
    auto call = sa::get_table(Query<PathRecord>{}.set(&PathRecord::slid, Lid{source}));
    call.to = Address{server};
    return call;
}

struct LongRecord : Layout<LongRecord, 1000> {
    static constexpr About about{"LongRecord"};
    static constexpr Attribute attribute{.mgmt_class = MgmtClass{0x34}, .id = 1, .oui = 0x123456};

    Field<Bytes, 0, 7968> first{this, "first"};
    Field<u32, 7968, 32> last{this, "last"};
};

}  // namespace

TEST_CASE_FIXTURE(Tree, "a record that is longer than a MAD can be read, but not set") {
    Client server{*sa.connect("node7")};
    REQUIRE(agent::serve<LongRecord>(server, Method::get, [](const Requested<LongRecord>&) {
        return Value<LongRecord>{}.set(&LongRecord::last, 77);
    }));
    Client client{*sa.connect("node0")};
    std::optional<u32> last;
    client.submit(gsi::get<LongRecord>(lid_of("node7")),
                  [&](const auto& record) { last = record ? record->get(&LongRecord::last) : 0; });
    while (!last) REQUIRE((server.process({}) && client.process(std::chrono::milliseconds{1})));
    CHECK(last == 77U);
    CHECK(client.call(gsi::set(lid_of("node7"), Value<LongRecord>{})).error().message ==
          "the records do not fit one MAD");
}

TEST_CASE_FIXTURE(Tree,
                  "a server's late tables reach their own askers through faults, and replay") {
    const Descriptor memory{memfd_create("trace", 0)};
    const std::string path = "/proc/self/fd/" + std::to_string(*memory);
    int answered = 0;
    Client server{*Recorder::open(*sa.connect("node7"), path, {.replace = true})};
    forward_paths(server, answered);

    FakePort port = *sa.connect("node20");
    port.while_waiting([&] { REQUIRE(server.process()); });
    FaultyTransport faulty{port, {3, 0.1, 0.1, 0.1, 0.1, 0.1}};
    Client client{faulty, {.retries = 8}};
    std::vector<decltype(paths_from(0, {}))> calls;
    for (u16 source = 1; source <= lids; ++source)
        calls.push_back(paths_from(source, lid_of("node7")));
    for (u16 source = 0; const auto& paths : client.call_all(calls)) {
        REQUIRE(paths);
        REQUIRE(paths->size() == lids);
        CHECK((*paths)[lids - 1].get(&PathRecord::slid) == Lid{++source});
    }
    CHECK(answered == lids + static_cast<int>(faulty.injected().dropped_received));

    int again = 0;
    Client replayed{*Replay::open(path)};
    forward_paths(replayed, again);
    REQUIRE(replayed.process());
    CHECK(again >= lids);
}
