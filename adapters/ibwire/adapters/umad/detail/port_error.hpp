#pragma once

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/umad/devices.hpp>
#include <ibwire/core/detail/join.hpp>

namespace ibwire::detail {

/// "cannot open mlx5_0 port 1: No such device"
[[gnu::cold]] inline Error port_error(const char* failed, const LocalPort& port, int cause) {
    return os_error(join(failed, port.name()), cause);
}

}  // namespace ibwire::detail
