// A regular fabric in one line.
#pragma once

#include <ibwire/adapters/fake/builder.hpp>

namespace ibwire::fake {

struct FatTree {
    unsigned leaves = 2;
    unsigned spines = 2;
    unsigned hosts_per_leaf = 2;
    Link link = {};
};

/// Two levels, with nodes called `leaf0`, `spine0` and `node0` upwards. `node0` is the home.
inline Result<Fabric> fat_tree(const FatTree& shape) {
    const u64 leaf_ports = u64{shape.hosts_per_leaf} + shape.spines;
    if (std::max<u64>(leaf_ports, shape.leaves) > max_ports_per_node) {
        return Error::malformed("a switch of this fat tree would have more than 254 ports");
    }
    Builder builder;
    std::vector<Socket> leaves;
    for (unsigned l = 0; l < shape.leaves; ++l) {
        leaves.push_back(
            builder.add_switch("leaf" + std::to_string(l), static_cast<u8>(leaf_ports)));
        for (unsigned h = 0; h < shape.hosts_per_leaf; ++h) {
            const Socket host =
                builder.add_host("node" + std::to_string(l * shape.hosts_per_leaf + h));
            builder.link(host, leaves.back(), shape.link);
        }
    }
    for (unsigned s = 0; s < shape.spines; ++s) {
        const Socket spine =
            builder.add_switch("spine" + std::to_string(s), static_cast<u8>(shape.leaves));
        for (const Socket leaf : leaves) builder.link(leaf, spine, shape.link);
    }
    return std::move(builder).build();
}

}  // namespace ibwire::fake
