// The extended speeds at which a port is set to run.
#pragma once

#include <ibwire/ib/port.hpp>

namespace ibwire::detail {

/// The bits of those that are both enabled and supported. LinkSpeedExtEnabled is a mask but for one code.
constexpr unsigned extended_speeds_enabled(View<PortInfo> port) {
    constexpr unsigned all_disabled = 30;
    const unsigned     enabled = port.get(&PortInfo::link_speed_ext_enabled).value();
    return enabled == all_disabled ? 0 : enabled & port.get(&PortInfo::link_speed_ext_supported).value();
}

}  // namespace ibwire::detail
