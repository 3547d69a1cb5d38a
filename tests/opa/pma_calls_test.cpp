// The calls to an Omni-Path node's performance agent, on the fake.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/calls/opa_pma.hpp>
#include <ibwire/fabric/counters.hpp>
#include <ibwire/print/count.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
namespace pma = opa::pma;

namespace {

struct Fixture {
    FakeSa sa{*fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 30}),
              {.dialect = Dialect::omni_path}};
    Client client{sa.connect()};
    const Lid leaf = (*sa.fabric().find("leaf1"))->lid;
    const Lid host = (*sa.fabric().find("node7"))->lid;

    Status status_of(const auto& call) {
        const auto result = client.call(call);
        return result ? Status::success : result.error().status;
    }
};

opa::PortSet first_ports(u8 count) {
    opa::PortSet ports;
    for (u8 port = 1; port <= count; ++port) ports.add(port);
    return ports;
}

}  // namespace

TEST_CASE("port 0 is the last bit of a mask, and port 255 the first") {
    Value<opa::ClearPortStatus> record;
    const opa::PortSet ports{0, 65, 255};
    ports.write_to(record.get(&opa::ClearPortStatus::port_select_mask));
    CHECK((record.bytes()[31] == std::byte{1} && record.bytes()[23] == std::byte{2} &&
           record.bytes()[0] == std::byte{0x80}));
    CHECK(opa::PortSet::of(record.get(&opa::ClearPortStatus::port_select_mask)) == ports);
}

TEST_CASE_FIXTURE(Fixture, "each port and each VL has its entry") {
    REQUIRE(sa.set_counter({"leaf1", 9}, "port_rcv_data", 77));
    REQUIRE(sa.set_counter({"leaf1", 9}, "vl_rcv_data[15]", 70));
    REQUIRE(sa.set_counter({"leaf1", 9}, "vl_xmit_discards[1]", 5));
    const auto data = client.call(pma::data_counters(leaf, {2, 9}, 0x8002));
    REQUIRE(data);
    const auto port = data->tail(&opa::DataPortCounters::port_entries)[1];
    CHECK(port.get(&opa::DataCountersOfPort::port_number) == 9);
    CHECK(port.get(&opa::DataCountersOfPort::port_rcv_data) == 77);
    CHECK(port.tail(&opa::DataCountersOfPort::vls)[1].get(&opa::VLDataCounters::vl_rcv_data) == 70);

    REQUIRE(client.call(pma::clear_port_status(leaf, {2, 9}, opa::CounterSelect::port_rcv_data)));
    const auto status = client.call(pma::port_status(leaf, 9, opa::every_vl));
    REQUIRE(status);
    const auto vls = status->tail(&opa::PortStatus::vls);
    REQUIRE(vls.size() == 9);
    CHECK(vls[8].get(&opa::VLStatus::vl_rcv_data) == 0);
    CHECK(vls[1].get(&opa::VLStatus::vl_xmit_discards) == 5);
}

TEST_CASE_FIXTURE(Fixture, "as many ports as the comments promise fit one MAD, and no more") {
    const auto check = [&](u8 most, auto call) {
        CHECK(client.call(call(first_ports(most))));
        CHECK(call(first_ports(most + 1)).refusal.starts_with("the reply would not fit"));
        auto forced = call(first_ports(most + 1));
        forced.refusal = {};
        CHECK(status_of(forced) == opa::pma_status::reply_too_large);
    };
    check(14, [&](auto ports) { return pma::data_counters(leaf, ports); });
    check(1, [&](auto ports) { return pma::data_counters(leaf, ports, opa::every_vl); });
    check(20, [&](auto ports) { return pma::error_counters(leaf, ports); });
    check(11, [&](auto ports) { return pma::error_counters(leaf, ports, opa::every_vl); });
    check(27, [&](auto ports) { return pma::error_info(leaf, ports); });
    check(27, [&](auto ports) { return pma::clear_error_info(leaf, ports); });
}

TEST_CASE_FIXTURE(Fixture, "a node refuses what hfi1 does") {
    CHECK(client.call(pma::class_port_info(host)));
    CHECK(status_of(pma::class_port_info(host).with_modifier(1)) == Status::invalid_field);
    const auto own = client.call(pma::port_status(host, 0));
    CHECK(own->get(&opa::PortStatus::port_number) == 1);
    CHECK(status_of(pma::port_status(host, 2)) == Status::invalid_field);
    CHECK(status_of(pma::port_status(host, 1, 0x100)) == Status::invalid_field);
    CHECK(status_of(pma::port_status(host, 1).with_modifier(2 << 24)) == Status::invalid_field);
    CHECK(status_of(pma::error_counters(host, {0})) == Status::invalid_field);
    CHECK(status_of(pma::clear_port_status(leaf, {1, 200})) == Status::invalid_field);
    CHECK(status_of(pma::error_info(leaf, {1, 2}).with_modifier(1 << 24)) ==
          opa::pma_status::wrong_port_count);
    CHECK(pma::port_status(host, 256).refusal != "");
    CHECK(pma::data_counters(host, {}).refusal == "the set of ports is empty");
}

TEST_CASE_FIXTURE(Fixture, "a sweep reads PortStatus, counts flits, and fails only a dead node") {
    REQUIRE(sa.set_counter("node7", "port_xmit_data", 1000));
    const Result<Counters> counters = perf::counters(client, host);
    REQUIRE(counters);
    CHECK(counters->size() == 27);
    CHECK(counters->get(&PortCounters::port_xmit_data).bytes() == 8000U);
    CHECK(counters->get(&opa::PortStatus::fm_config_errors).value == 0U);
    CHECK(!counters->get(&PortCounters::symbol_error_counter).value);
    CHECK(!counters->since(Counters{PerfCapabilities{}})[0].value);
    CHECK(words_as_bytes(~u64{0}, 8) == "147573952589676412920");

    REQUIRE(sa.inject("node8", fake::Fault::silence(), 100));
    const std::vector<PortReading> readings = sweep_counters(client, sa.fabric());
    CHECK(readings.size() == 2 * 62);
    for (const PortReading& reading : readings)
        CHECK(reading.counters.has_value() == (sa.fabric().node_of(*reading.port).name != "node8"));
}
