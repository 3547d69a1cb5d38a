// Merged counters and sweeps, on fake nodes with and without each capability.
#include <ibwire/fabric/counters.hpp>
#include <ibwire/fabric/discover.hpp>
#include <ibwire/fabric/parse.hpp>
#include <ibwire/print/count.hpp>

#include <set>

#include "calls/support.hpp"

using namespace ibwire;
using namespace ibwire::test;
using namespace std::chrono_literals;

namespace {

using Wide = PortCountersExtended;
using Can = PerfCapability;
using NameSet = std::set<std::string_view>;

/// Every counter has this value.
Value<Wide> all_at(u64 value) {
    Value<Wide> counters;
    for (const FieldInfo& field : info<Wide>.fields) {
        if (is_counter(field.role)) REQUIRE(field.write(counters.bytes(), value));
    }
    return counters;
}

NameSet names_where(const Counters& counters, auto wanted) {
    NameSet names;
    for (const Count count : counters) {
        if (wanted(count)) names.insert(count.name);
    }
    return names;
}

bool is_missing(const Count& count) { return !count.value; }

const PortReading& reading_of(const std::vector<PortReading>& readings, const Topology& topology,
                              const Where& where) {
    const NodePort* const port = must(topology.find(where));
    const auto found = std::find_if(readings.begin(), readings.end(),
                                    [&](const PortReading& each) { return each.port == port; });
    REQUIRE(found != readings.end());
    return *found;
}

}  // namespace

TEST_CASE_FIXTURE(SmallFabric, "each counter comes from the best attribute that its node has") {
    constexpr u64 large = u64{1} << 40;
    const NameSet ietf{"port_unicast_xmit_pkts", "port_unicast_rcv_pkts",
                       "port_multicast_xmit_pkts", "port_multicast_rcv_pkts"};
    for (unsigned choice = 0; choice < 32; ++choice) {
        CAPTURE(choice);
        const auto [full, no_ietf, wait, qp1, more] =
            std::array{(choice & 1) != 0, (choice & 2) != 0, (choice & 4) != 0, (choice & 8) != 0,
                       (choice & 16) != 0};
        const auto flag = [](bool has, auto capability) {
            return has ? Flags{capability} : Flags<decltype(capability)>{};
        };
        must(sa.set_perf_capabilities(
            "node1",
            flag(full, Can::extended_width) | flag(no_ietf, Can::extended_width_no_ietf) |
                flag(wait, Can::port_xmit_wait) | flag(qp1, Can::qp1_dropped),
            flag(more, PerfCapability2::additional_port_counters_extended)));
        must(sa.set_counters("node1", all_at(large)));
        const std::size_t before = sa.request_count();
        const Counters counters = must(perf::counters(client, lid_of("node1"), 1));
        const bool wide_data = full || no_ietf;
        const bool wide_errors = wide_data && more;
        CHECK(sa.request_count() - before == (wide_data && !wide_errors ? 3 : 2));

        NameSet missing = full ? NameSet{} : ietf;
        if (!wait) missing.insert("port_xmit_wait");
        if (!qp1) missing.insert("qp1_dropped");
        CHECK(names_where(counters, is_missing) == missing);
        const Count data = counters.get(&PortCounters::port_rcv_data);
        CHECK(data.bytes() == (wide_data ? 4 * large : 17'179'869'180));
        CHECK(data.saturated == !wide_data);
        const Count errors = counters.get(&Wide::local_link_integrity_errors);
        CHECK(errors.value == (wide_errors ? large : 15));
        CHECK(errors.saturated == !wide_errors);
        CHECK(counters.has_errors());

        const perf::PortAt port{lid_of("node1"), 1};
        must(perf::clear_counters(client, {&port, 1})[0]);
        const auto is_left = [](const Count& count) { return count.value.value_or(0) != 0; };
        CHECK(names_where(must(perf::counters(client, port.lid)), is_left).empty());
    }
}

TEST_CASE_FIXTURE(SmallFabric, "an agent without ClassPortInfo has the counters that all have") {
    sa.inject(fake::Fault::reply_with(Status::unsupported_attribute), 1,
              [](Mad request) { return request.carries(ClassPortInfo::attribute); });
    must(sa.set_counters("node1", all_at(3)));
    const Counters counters = must(perf::counters(client, lid_of("node1"), 1));
    CHECK(names_where(counters, is_missing).size() == 6);
    CHECK(counters.get(&PortCounters::port_xmit_data).bytes() == 12);
}

TEST_CASE("a LID means the port that owns it, even where SMPs fail") {
    FakeSa sa{
        fake::Fabric{must(fake::parse_topology("Hca 2 \"h\"\n[1] \"s\"[1]\n[2] \"s\"[2]\n\nSwitch "
                                               "2 \"s\"\n[1] \"h\"[1]\n[2] \"h\"[2]\n"))}};
    Client client{sa.connect()};
    must(sa.set_counters({"h", 2}, all_at(2)));
    const Lid second = must(sa.fabric().find({"h", 2}))->lid;
    CHECK(must(perf::counters(client, second)).get(&Wide::port_rcv_pkts).value == 2);
    sa.inject(fake::Fault::silence(), fake::always,
              [](Mad request) { return is_smp(request.mgmt_class()); });
    CHECK(must(perf::counters(client, second)).get(&Wide::port_rcv_pkts).value == 2);
}

TEST_CASE_FIXTURE(SmallFabric, "counters can be read inside a callback") {
    must(sa.set_counters("node1", all_at(3)));
    std::vector<u64> read;
    for (int turn = 0; turn < 3; ++turn) {
        client.submit(smp::get<NodeInfo>(Route{}), [&](const auto& /*node*/) {
            const Counters counters = must(perf::counters(client, lid_of("node1")));
            read.push_back(counters.get(&Wide::port_rcv_pkts).value.value_or(0));
        });
    }
    client.drain();
    CHECK(read == std::vector<u64>{3, 3, 3});
}

TEST_CASE_FIXTURE(SmallFabric, "a named bit clears its own counter") {
    must(sa.set_counters("node1", all_at(3)));
    using R = PortCounters;
    const auto clearing =
        Value<R>{}
            .set(&R::port_select, 1)
            .set(&R::counter_select, R::Select::vl15_dropped | R::Select::port_rcv_data)
            .set(&R::counter_select2, R::Select2::qp1_dropped);
    must(client.call(perf::set(lid_of("node1"), clearing)));
    const auto is_zero = [](const Count& count) { return count.value == 0; };
    CHECK(names_where(must(perf::counters(client, lid_of("node1"))), is_zero) ==
          NameSet{"vl15_dropped", "port_rcv_data", "qp1_dropped"});
}

TEST_CASE_FIXTURE(SmallFabric,
                  "a sweep reads every linked port, and a dead node fails only its own") {
    const Topology topology = must(discover(client)).topology;
    must(sa.set_counters({"leaf1", 3}, all_at(8)));
    must(sa.take_down("node2"));
    const Duration start = client.now();
    const std::vector<PortReading> readings = sweep_counters(client, topology);
    CHECK(readings.size() == 2 * topology.cables().size());
    for (const PortReading& each : readings) {
        CAPTURE(topology.label(*each.port));
        REQUIRE(each.counters.has_value() == (topology.node_of(*each.port).name != "node2"));
        if (!each.counters) continue;
        const bool lost_link = each.port == topology.peer_of(*must(topology.find("node2")));
        CHECK(each.counters->has_errors() ==
              (lost_link || each.port == must(topology.find({"leaf1", 3}))));
        CHECK(each.time - start < 100ms);
    }
    for (const fake::LoggedRequest& each : sa.requests()) CHECK(each.mad().method() != Method::set);
}

TEST_CASE_FIXTURE(SmallFabric, "a switch's port keeps its errors in a sweep once it is down") {
    const u8 number = sa.fabric().peer_of(*must(sa.fabric().find("node2")))->number;
    must(sa.set_counter({"leaf1", number}, "symbol_error_counter", 500));
    must(sa.take_down("node2"));
    const Topology topology = must(discover(client)).topology;
    const std::vector<PortReading> readings = sweep_counters(client, topology);
    CHECK(readings.size() == 2 * topology.cables().size() + 1);
    const PortReading& down = reading_of(readings, topology, {"leaf1", number});
    CHECK(topology.peer_of(*down.port) == nullptr);
    CHECK(down.counters->get(&PortCounters::symbol_error_counter).value == 500U);
}

TEST_CASE_FIXTURE(SmallFabric, "increases are right across a reset and saturation") {
    const Topology topology = must(discover(client)).topology;
    must(sa.set_perf_capabilities("node1", Can::extended_width));
    CounterHistory history;
    const auto next = [&](u64 data, u64 errors) {
        must(sa.set_counters("node1", Value<Wide>{}
                                          .set(&Wide::port_xmit_data, data)
                                          .set(&Wide::symbol_error_counter, errors)));
        must(client.process(10s));
        return history.update(topology,
                              reading_of(sweep_counters(client, topology), topology, "node1"));
    };
    CHECK_FALSE(next(1000, 5));
    const Increase steady = next(6000, 5).value();
    const Count data = steady.counters.get(&Wide::port_xmit_data);
    CHECK(data.bytes() == 20'000);
    CHECK(steady.per_second(data).value() == doctest::Approx(500).epsilon(0.01));
    CHECK_FALSE((steady.counters.has_errors() || data.cleared));

    const Count reset = next(40, 5)->counters.get(&Wide::port_xmit_data);
    CHECK((reset.value == 40 && reset.cleared));

    const Increase stopped = next(40, 70'000).value();
    const Count errors = stopped.counters.get(&Wide::symbol_error_counter);
    CHECK((errors.value == 65'530 && errors.saturated && !stopped.per_second(errors)));
    CHECK(next(40, 80'000)->counters.has_errors());  // It shows no increase, but may have one.

    must(sa.set_perf_capabilities("node1", {}));
    CHECK_FALSE(next(50, 0)->counters.get(&Wide::port_xmit_data).value);
}

TEST_CASE("a port is followed to its new LID, and never gets another's counters") {
    const auto fabric = [](u16 of_a, u16 of_b, u64 packets) {
        fake::Builder builder;
        const auto hub = builder.add_switch("hub", 4);
        for (const auto& [name, lid] : {std::pair{"a", of_a}, std::pair{"b", of_b}}) {
            const auto host = builder.add_host(name);
            builder.link(host, hub);
            builder.identify(host[1], {.lid = Lid{lid}});
        }
        FakeSa sa{must(builder.build())};
        must(sa.set_counters("a", all_at(packets)));
        must(sa.set_counters("b", all_at(9000)));
        return Client{sa.connect()};
    };
    Client before = fabric(10, 11, 100);
    Client after = fabric(11, 10, 130);
    const Topology old = must(discover(before)).topology;
    const Topology fresh = must(discover(after)).topology;
    CounterHistory history;
    CHECK_FALSE(history.update(old, reading_of(sweep_counters(before, old), old, "a")));

    const PortReading stale = reading_of(sweep_counters(after, old), old, "a");
    CHECK(stale.counters.error().message == "LID 10 has moved to another port");
    CHECK_FALSE(history.update(old, stale));
    const auto increase =
        history.update(fresh, reading_of(sweep_counters(after, fresh), fresh, "a"));
    CHECK(increase.value().counters.get(&Wide::port_rcv_pkts).value == 30);
}

TEST_CASE_FIXTURE(SmallFabric,
                  "a late reply with the error counters does not lower the rate of data") {
    must(sa.set_perf_capabilities("node1", Can::extended_width));
    sa.inject(fake::Fault::late_by(900ms), fake::always,
              [](Mad mad) { return mad.carries(PortCounters::attribute); });
    const perf::Reading reading =
        perf::counters(client, std::array{perf::PortAt{lid_of("node1"), 1}})[0];
    CHECK(reading.counters);
    CHECK(client.now() >= 900ms);
    CHECK(reading.time < 100ms);
}

TEST_CASE("bytes are exact, or nothing") {
    for (const u64 words : {0U, 1U, 24U, 25U, 26U, 27U, 250U, 4'294'967'295U}) {
        CHECK(words_as_bytes(words) == std::to_string(4 * words));
    }
    CHECK(words_as_bytes(~u64{0}) == "73786976294838206460");
    CHECK_FALSE(Count{"", Role::data_counter, u64{1} << 62}.bytes());
    CHECK_FALSE(Count{"", Role::counter, 1}.bytes());
}

TEST_CASE_FIXTURE(SmallFabric, "reading counters does not wait for what others submit meanwhile") {
    const Lid live = lid_of("node0");
    const Lid dead{999};
    client.submit(perf::capabilities(live), [&](const auto& /*result*/) {
        for (int i = 0; i < 3; ++i) client.submit(perf::capabilities(dead), [](const auto&) {});
    });
    CHECK(perf::counters(client, live, 1));
    CHECK(client.now() < 1s);
    CHECK(client.pending() == 3);
}
