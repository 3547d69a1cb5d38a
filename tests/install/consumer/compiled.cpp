#include "ask.hpp"

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/adapters/umad.hpp>

#include <iostream>

#ifndef IBWIRE_COMPILED
#error "The package did not ask for the compiled form."
#endif

int main(int argc, char** /*argv*/) {
    using namespace ibwire;
    if (argc > 1) return Umad::open() ? 0 : 1;  // Linked but never run, as in umad.cpp.
    if (!start_of(*ChunkedFile::open("ask.hpp")).starts_with("#pragma once")) return 1;
    FakeSa fabric{*fake::fat_tree({.leaves = 1, .spines = 1, .hosts_per_leaf = 2})};
    Client client{fabric.connect()};
    std::cout << ask(client) << '\n';
}
