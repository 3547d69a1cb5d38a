// Lists the nodes of an Omni-Path fabric. The fabric here is a fake one; on a real one, give the
// client `*Umad::open()` in its place.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/client/opa_queries.hpp>

#include <iostream>

using namespace ibwire;

int main() {
    const FakeSa sa{*fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 2}),
                    {.dialect = Dialect::omni_path}};
    Client client{sa.connect()};

    const auto nodes = client.call(opa::records<opa::NodeRecord>());
    if (!nodes) {
        std::cerr << nodes.error().message << '\n';
        return 1;
    }
    for (const auto node : *nodes) {
        const auto info = node.get(&opa::NodeRecord::node_info);
        std::cout << node.get(&opa::NodeRecord::lid) << ' ' << info.get(&opa::NodeInfo::node_guid)
                  << ' ' << info.get(&opa::NodeInfo::node_type) << ' '
                  << printable(node.get(&opa::NodeRecord::node_description)) << '\n';
    }
    return nodes->empty() ? 1 : 0;
}
