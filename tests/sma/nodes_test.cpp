// The calls through a client, to the fake's Omni-Path nodes and to a recording of them.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/adapters/trace.hpp>
#include <ibwire/client/calls/aggregate.hpp>
#include <ibwire/client/client.hpp>

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>

using namespace ibwire;

namespace {

using Forwarding = opa::LinearForwardingTable;

struct SmallTree {
    FakeSa sa{*fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 2}),
              {.dialect = Dialect::omni_path}};
    const fake::NodePort& leaf = **sa.fabric().find("leaf0");
};

/// Two blocks that differ only in the first entry of the second.
auto setting_second_block(Lid node, u8 port) {
    std::vector<Value<Forwarding>> blocks(2);
    blocks[1].get(&Forwarding::port_block).set(0, port);
    return smp::set_many(node, blocks, {.block = 10});
}

auto asking_for_port(Lid node, u32 port) {
    return smp::get(node, smp::Parts{}.add<opa::NodeInfo>().add<opa::PortInfo>({.port = port}));
}

}  // namespace

TEST_CASE_FIXTURE(SmallTree, "a node gives the same ports one by one, together and as parts") {
    Client client{sa.connect()};
    const Route way = *Route::parse("0,1");
    CHECK(client.call(smp::get<opa::NodeInfo>(way))->get(&opa::NodeInfo::node_guid) == leaf.guid);
    const auto together = client.call(smp::get_many<opa::PortInfo>(way, {.port = 1, .count = 3}));
    const auto parts =
        client.call(smp::get(way, smp::Parts{}.add<opa::PortInfo>({.port = 1, .count = 3})));
    REQUIRE((together && parts));
    for (u32 port = 1; port <= 3; ++port) {
        const auto alone = *client.call(smp::get<opa::PortInfo>(way, port));
        CHECK(alone.get(&opa::PortInfo::port_state) == PortState::active);
        CHECK(alone == Value<opa::PortInfo>{(*together)[port - 1]});
        CHECK(alone == parts->all<opa::PortInfo>().at(port - 1));
    }
    CHECK(client.call(asking_for_port(leaf.lid, 200)).error().message.starts_with("part 2, Port"));
}

TEST_CASE_FIXTURE(SmallTree, "a replay tells requests apart by a later block or part") {
    const std::string path = std::filesystem::temp_directory_path() /
                             ("ibwire-sma-" + std::to_string(getpid()) + ".pcapng");
    const auto neighbour = [&](Client& client, u32 port) {
        const auto answers = *client.call(asking_for_port(leaf.lid, port));
        return answers.all<opa::PortInfo>().at(0).get(&opa::PortInfo::neighbor_node_guid);
    };
    const auto egress = [&](Client& client, u8 port) {
        const auto blocks = *client.call(setting_second_block(leaf.lid, port));
        return blocks[1].get(&Forwarding::port_block)[0];
    };
    Guid first, second;
    {
        Client live{*Recorder::open(sa.connect(), path, {.replace = true})};
        first = neighbour(live, 1), second = neighbour(live, 2);
        REQUIRE((first != second && egress(live, 1) == 1 && egress(live, 2) == 2));
    }
    Client replayed{*Replay::open(path)};
    std::filesystem::remove(path);
    CHECK(neighbour(replayed, 2) == second);
    CHECK(neighbour(replayed, 1) == first);
    CHECK(egress(replayed, 2) == 2);
    CHECK(!replayed.call(setting_second_block(leaf.lid, 3)));
}
