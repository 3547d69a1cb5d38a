// A small fake fabric whose nodes can be told apart by their replies.
#pragma once

#include "scripted.hpp"

#include <ibwire/adapters/fake_sa.hpp>

namespace ibwire::test {

struct Tree {
    static constexpr u16 lids = 38;

    FakeSa sa{*fake::fat_tree({.leaves = 4, .spines = 2, .hosts_per_leaf = 8})};

    Lid lid_of(const std::string& node) const { return (*sa.fabric().find(node))->lid; }
};

inline auto ask_name(Lid lid) { return smp::get<NodeDescription>(lid); }

inline std::string name_in(const Result<Value<NodeDescription>>& result) {
    if (!result) return result.error().message;
    return to_string(result->get(&NodeDescription::node_string));
}

inline std::string name_in(const Result<Reply>& reply) {
    return name_in(reply ? read_record<NodeDescription>(*reply) : reply.error());
}

}  // namespace ibwire::test
