// The calls that change a node, on ibsim. peers_test.py runs each case, and asks infiniband-diags
// what it did.
#include <ibwire/adapters/umad.hpp>

#include "calls/support.hpp"

using namespace ibwire;
using namespace ibwire::test;
using namespace std::chrono_literals;

namespace {

struct OnIbsim {
    // By name, so that it is never a real device.
    Client client{must(Umad::open({.device = "ibsim0"})),
                  {.timeout = 30s, .long_timeout = 30s, .sm_key = 1}};
    Route leaf = *Route::parse("0,1");
};

}  // namespace

TEST_CASE_FIXTURE(OnIbsim, "a PortInfo that is set as it was read is refused") {
    const Value<PortInfo> port = must(client.call(smp::get<PortInfo>(leaf, 3)));
    CHECK(client.call(smp::set(leaf, port, 3)).error().status == Status::invalid_field);
}

TEST_CASE_FIXTURE(OnIbsim, "one setting") {
    const auto changed = smp::change_port(
        client, leaf, 3, [](MutableView<PortInfo> port) { port.set(&PortInfo::hoq_life, 9); });
    CHECK(must(changed).get(&PortInfo::hoq_life) == 9);
}

TEST_CASE_FIXTURE(OnIbsim, "disable") {
    must(smp::change_port(client, leaf, 4, [](MutableView<PortInfo> port) {
        port.set(&PortInfo::port_physical_state, PhysicalState::disabled);
    }));
}

TEST_CASE_FIXTURE(OnIbsim, "P_Key blocks count up") {
    using R = PKeyTableRecord;
    const auto own = Query<R>{}.set(&R::lid, must(client.port()).lid);
    const auto blocks = [&](const auto& call) {
        std::vector<u16> numbers;
        for (const View<R> each : must(client.call(call)))
            numbers.push_back(each.get(&R::block_num));
        return numbers;
    };
    CHECK(blocks(sa::get_table(own)) == std::vector<u16>{0, 1});
    CHECK(blocks(sa::get_table(Query{own}.set(&R::block_num, 1))) == std::vector<u16>{1});
    const u16 on_the_wire = std::endian::native == std::endian::little ? 256 : 1;
    CHECK(blocks(sa::request(Method::get_table, own, read_table<R>)) ==
          std::vector<u16>{0, on_the_wire});
}
