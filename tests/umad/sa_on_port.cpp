// sa_on_port DEVICE: the fake SA's paths on a real port. It prints a line for each query.
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/adapters/umad.hpp>
#include <ibwire/agent.hpp>

#include <iostream>

using namespace ibwire;

int main(int /*argc*/, char** argv) {
    const FakeSa sa{*fake::fat_tree({.leaves = 4, .spines = 2, .hosts_per_leaf = 8})};
    Client inside{sa.connect()};
    Client port{*Umad::open({.device = argv[1], .needs_sm = false})};
    Result<> going = agent::serve<PathRecord>(port, Method::get_table, [&](const auto& asked) {
        std::cout << "asked" << '\n' << std::flush;
        return inside.call(sa::get_table(asked.query()));
    });
    if (going) std::cout << "answering" << '\n' << std::flush;
    while (going) going = port.process(std::chrono::hours{1});
    std::cerr << going.error() << '\n';
    return 1;
}
