#include <ibwire/ibwire.hpp>

#include <iostream>

int main() {
    std::array<std::uint8_t, 64> bytes{};
    bytes[17] = 7;
    const auto port = ibwire::view<ibwire::PortInfo>(bytes);
    std::cout << port->get(&ibwire::PortInfo::lid) << '\n';
}
