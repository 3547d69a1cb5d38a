#include <ibwire/adapters/umad.hpp>
#include <ibwire/client.hpp>

#include <iostream>

int main() {
    using namespace ibwire;
    Result<Umad> port = Umad::open();
    if (!port) return 1;
    Client client{*port};
    const auto path = client.call(sa::path(Lid{1}, Lid{5}));
    if (!path) return 1;
    std::cout << path->get(&PathRecord::rate) << '\n';
}
