#pragma once

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>

#include <doctest/doctest.h>

namespace ibwire::test {

template <class T>
T must(Result<T> result) {
    REQUIRE_MESSAGE(result, result.error().message);
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// Two leaves with two hosts each, and a spine.
struct SmallFabric {
    FakeSa sa{must(fake::fat_tree({.leaves = 2, .spines = 1, .hosts_per_leaf = 2}))};
    Client client{sa.connect()};

    Lid lid_of(const Where& where) const { return must(sa.fabric().find(where))->lid; }
};

}  // namespace ibwire::test
