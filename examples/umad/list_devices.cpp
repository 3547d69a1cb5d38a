// Lists the local ports, and says which one a client would use by default.
#include <ibwire/adapters/umad.hpp>

#include <iostream>

int main() {
    const auto devices = ibwire::list_devices();
    if (!devices) {
        std::cerr << devices.error().message << '\n';
        return 1;
    }
    for (const ibwire::Device& device : *devices) {
        std::cout << device.name << ": node GUID " << device.node_guid << '\n';
        for (const ibwire::LocalPort& port : device.ports) {
            std::cout << "  port " << port.number << ": " << to_string(port.state) << ", LID "
                      << port.lid << ", GID " << port.gid() << '\n';
        }
    }

    const auto umad = ibwire::Umad::open();
    if (!umad) {
        std::cerr << umad.error().message << '\n';
        return 1;
    }
    std::cout << "the default is " << umad->local_port().name() << '\n';
}
