#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/adapters/trace.hpp>
#include <ibwire/client.hpp>
#include <ibwire/client/faulty.hpp>
#include <ibwire/stats/statistics.hpp>

#include <doctest/doctest.h>

#include <filesystem>

using namespace ibwire;

TEST_CASE("the totals of a trace equal the faults that were injected") {
    std::string folder = std::filesystem::temp_directory_path() / "ibwire-stats-XXXXXX";
    const std::string path = std::string{::mkdtemp(folder.data())} + "/trace.pcapng";
    const FakeSa fake{*fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 2})};
    Faults faults{.seed = 3, .drop_sent = 0.1, .drop_received = 0.1, .delay = 0.1, .reorder = 0.1};
    // Apart, because a repeated table is no second message, and a repeated error a second error.
    SUBCASE("with tables and errors") {}
    SUBCASE("with repeated replies") { faults.repeat = 0.1; }
    FaultyTransport faulty{fake.connect(), faults};

    constexpr u64 requests = 2000;
    u64 timeouts = 0;
    u64 refusals = 0;
    {
        Client client{*Recorder::open(faulty, path), {.retries = 1}};
        const auto count = [&](const auto& result) {
            if (!result) ++(result.error().kind == Error::Kind::remote ? refusals : timeouts);
        };
        for (u64 n = 0; n < requests; ++n) {
            const u64 kind = faults.repeat == 0 ? n % 4 : 3;
            if (kind == 0) client.submit(sa::get_table<NodeRecord>(), count);
            else client.submit(sa::path(Lid{1}, kind == 1 ? Lid{999} : Lid{5}), count);
        }
        client.drain();
        const Duration end = faulty.now() + faults.longest_delay;
        while (faulty.now() <= end) REQUIRE(client.process(std::chrono::seconds{1}));
    }
    Statistics statistics;
    CHECK(read_capture(path, [&](const Message& message) { statistics.add(Dissection{message}); }));
    statistics.finish();
    std::filesystem::remove_all(folder);

    const FaultCounts injected = faulty.injected();
    const Counts& totals = statistics.totals;
    REQUIRE(timeouts > 0);
    CHECK(totals.requests() == requests);
    CHECK(totals.unanswered.count == timeouts);
    // Each loss costs a retry or, on the last attempt, the answer.
    CHECK(totals.retries.count + totals.unanswered.count ==
          injected.dropped_sent + injected.dropped_received);
    CHECK(totals.errors.count == refusals);
    CHECK(statistics.stray_replies.count == injected.repeated);
}
