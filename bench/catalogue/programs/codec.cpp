#include <ibwire/ibwire.hpp>

int lid_of(ibwire::ByteSpan bytes) {
    const auto port = ibwire::view<ibwire::PortInfo>(bytes);
    return port ? port->get(&ibwire::PortInfo::lid).value() : 0;
}
