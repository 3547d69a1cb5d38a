// Prints the route between two hosts of an Omni-Path fabric. The fabric here is a fake one; on a
// real one, give the client `*Umad::open()` in its place.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/client/opa_queries.hpp>

#include <iostream>

using namespace ibwire;

namespace {

Result<> print_route(Client& client, opa::by::NodeDescription destination) {
    const auto local = client.port();
    if (!local) return local.error();
    const auto guids = client.call(opa::port_guids(destination));
    if (!guids) return guids.error();
    if (guids->empty()) return Error::malformed("no node has that description");

    const auto hops = client.call(opa::trace(local->gid(), opa::by::PortGuid{(*guids)[0]}));
    if (!hops) return hops.error();
    for (const auto hop : *hops) {
        const Guid node{hop.get(&opa::TraceRecord::node_id)};
        const auto names = client.call(opa::node_descriptions(opa::by::NodeGuid{node}));
        if (!names) return names.error();
        std::cout << node << ' ' << (names->empty() ? "" : printable((*names)[0])) << '\n';
    }
    return success();
}

}  // namespace

int main() {
    const FakeSa sa{*fake::fat_tree({.leaves = 4, .spines = 2, .hosts_per_leaf = 8}),
                    {.dialect = Dialect::omni_path}};
    Client client{sa.connect()};
    const Result<> done = print_route(client, opa::by::NodeDescription{"node31"});
    if (!done) std::cerr << done.error().message << '\n';
    return done ? 0 : 1;
}
