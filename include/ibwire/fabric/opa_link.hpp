// Between a topology's links and the codes of Omni-Path's PortInfo.
#pragma once

#include <ibwire/fabric/node.hpp>
#include <ibwire/opa/link.hpp>

namespace ibwire::opa {

/// Omni-Path has four lanes at most, so a wider link counts as 4x. So does one of unknown width.
constexpr LinkWidth width_of(const Link& link) {
    const unsigned count = lanes(link.width);
    return count >= 1 && count <= 3 ? static_cast<LinkWidth>(1U << (count - 1)) : LinkWidth::x4;
}

/// Any speed of InfiniBand's counts as 25 Gb/s.
constexpr LinkSpeed speed_of(const Link& link) {
    return link.speed == ibwire::LinkSpeed::gbps_12_5 ? LinkSpeed::gbps_12_5 : LinkSpeed::gbps_25;
}

/// As a topology has it. Zero for an unknown code.
constexpr ibwire::LinkWidth in_topology(LinkWidth width) {
    switch (width) {
    case LinkWidth::x1: return ibwire::LinkWidth::x1;
    case LinkWidth::x2: return ibwire::LinkWidth::x2;
    case LinkWidth::x3: return ibwire::LinkWidth::x3;
    case LinkWidth::x4: return ibwire::LinkWidth::x4;
    default: return {};
    }
}

/// As a topology has it. Zero for an unknown code.
constexpr ibwire::LinkSpeed in_topology(LinkSpeed speed) {
    switch (speed) {
    case LinkSpeed::gbps_12_5: return ibwire::LinkSpeed::gbps_12_5;
    case LinkSpeed::gbps_25: return ibwire::LinkSpeed::gbps_25;
    default: return {};
    }
}

}  // namespace ibwire::opa
