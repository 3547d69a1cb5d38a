// A small fabric tool, and its tests, which need no fabric.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/client/paths.hpp>

#include <iostream>

using namespace ibwire;

/// The tool: the LIDs to which this port has no path of at least `wanted`.
Result<std::vector<Lid>> slow_hosts(Client& client, Rate wanted) {
    const Result<Port> own = client.port();
    if (!own) return own.error();
    const auto hosts = client.call(sa::get_table(Query<NodeRecord>{}.set(
        &NodeRecord::node_info, &NodeInfo::node_type, NodeType::channel_adapter)));
    if (!hosts) return hosts.error();

    std::vector<Lid> slow;
    for (const View<NodeRecord> host : *hosts) {
        const Lid lid = host.get(&NodeRecord::lid);
        const auto path = client.call(sa::path(own->lid, lid));
        if (!path) return path.error();
        if (path->get(&PathRecord::rate) < wanted) slow.push_back(lid);
    }
    return slow;
}

int main() {
    fake::Builder builder;
    const fake::Socket leaf = builder.add_switch("leaf");
    builder.link(builder.add_host("login"), leaf);
    builder.link(builder.add_host("healthy"), leaf);
    builder.link(builder.add_host("degraded"), leaf, {.width = LinkWidth::x1});
    FakeSa sa{*builder.build()};

    Client client{sa.connect()};
    const std::vector degraded{(*sa.fabric().find("degraded"))->lid};
    int failures = 0;
    const auto check = [&](const char* what, bool holds) {
        std::cout << (holds ? "ok: " : "FAILED: ") << what << '\n';
        failures += holds ? 0 : 1;
    };

    check("finds the degraded link", *slow_hosts(client, Rate::gbps_100) == degraded);

    sa.inject(fake::Fault::busy(), 3);
    check("waits for a busy SA", *slow_hosts(client, Rate::gbps_100) == degraded);

    check("ignores a host that is down",
          sa.take_down("degraded") && slow_hosts(client, Rate::gbps_100)->empty());

    // Sixteen seconds of timeouts, on the virtual clock.
    sa.inject(fake::Fault::silence(), fake::always);
    check("reports a dead SA",
          slow_hosts(client, Rate::gbps_100).error().cause == std::errc::timed_out);
    return failures;
}
