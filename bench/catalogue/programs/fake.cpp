#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client.hpp>

#include <iostream>

int main() {
    using namespace ibwire;
    FakeSa fabric{*fake::fat_tree({.leaves = 4, .spines = 2, .hosts_per_leaf = 8})};
    Client client{fabric.connect()};
    const auto path = client.call(sa::path(Lid{1}, Lid{5}));
    if (!path) return 1;
    std::cout << path->get(&PathRecord::rate) << '\n';
}
