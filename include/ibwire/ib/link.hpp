// The states, widths and speeds of a link.
#pragma once

#include <ibwire/ib/rate.hpp>

namespace ibwire {

enum class PortState : u8 { no_change = 0, down = 1, init = 2, armed = 3, active = 4, active_defer = 5 };

inline constexpr Name port_state_names[] = {
    {PortState::no_change, "No change"}, {PortState::down, "Down"},     {PortState::init, "Init"},
    {PortState::armed, "Armed"},         {PortState::active, "Active"}, {PortState::active_defer, "ActiveDefer"},
};
constexpr Names names_of(PortState /*tag*/) { return port_state_names; }

enum class PhysicalState : u8 {
    no_change = 0,
    sleep = 1,
    polling = 2,
    disabled = 3,
    training = 4,
    link_up = 5,
    link_error_recovery = 6,
    phy_test = 7,
};

inline constexpr Name physical_state_names[] = {
    {PhysicalState::no_change, "No change"},
    {PhysicalState::sleep, "Sleep"},
    {PhysicalState::polling, "Polling"},
    {PhysicalState::disabled, "Disabled"},
    {PhysicalState::training, "PortConfigurationTraining"},
    {PhysicalState::link_up, "LinkUp"},
    {PhysicalState::link_error_recovery, "LinkErrorRecovery"},
    {PhysicalState::phy_test, "PhyTest"},
};
constexpr Names names_of(PhysicalState /*tag*/) { return physical_state_names; }

/// Which data virtual lanes a port has.
enum class VirtualLanes : u8 { no_change = 0, vl0 = 1, vl0_to_1 = 2, vl0_to_3 = 3, vl0_to_7 = 4, vl0_to_14 = 5 };

inline constexpr Name virtual_lanes_names[] = {
    {VirtualLanes::no_change, "No change"}, {VirtualLanes::vl0, "VL0"},        {VirtualLanes::vl0_to_1, "VL0-1"},
    {VirtualLanes::vl0_to_3, "VL0-3"},      {VirtualLanes::vl0_to_7, "VL0-7"}, {VirtualLanes::vl0_to_14, "VL0-14"},
};
constexpr Names names_of(VirtualLanes /*tag*/) { return virtual_lanes_names; }

/// `x3` is no wire code, and has no name: it stands for Omni-Path's three lanes in a `Topology`.
enum class LinkWidth : u8 { x1 = 0x01, x2 = 0x10, x3 = 0x80, x4 = 0x02, x8 = 0x04, x12 = 0x08 };

/// From the narrowest to the widest.
inline constexpr LinkWidth link_widths[] = {LinkWidth::x1, LinkWidth::x2, LinkWidth::x3, LinkWidth::x4, LinkWidth::x8, LinkWidth::x12};

inline constexpr Name link_width_names[] = {
    {LinkWidth::x1, "1x"}, {LinkWidth::x2, "2x"}, {LinkWidth::x4, "4x"}, {LinkWidth::x8, "8x"}, {LinkWidth::x12, "12x"},
};
constexpr Names names_of(LinkWidth /*tag*/) { return link_width_names; }

/// Zero for an unknown code.
constexpr unsigned lanes(LinkWidth width) {
    switch (width) {
    case LinkWidth::x1: return 1;
    case LinkWidth::x2: return 2;
    case LinkWidth::x3: return 3;
    case LinkWidth::x4: return 4;
    case LinkWidth::x8: return 8;
    case LinkWidth::x12: return 12;
    default: return 0;
    }
}

// PortInfo has gained a speed field twice, and each has codes of its own.

enum class BaseSpeed : u8 { none = 0, sdr = 1, ddr = 2, qdr = 4 };

inline constexpr Name base_speed_names[] = {
    {BaseSpeed::none, "None"},
    {BaseSpeed::sdr, "SDR"},
    {BaseSpeed::ddr, "DDR"},
    {BaseSpeed::qdr, "QDR"},
};
constexpr Names names_of(BaseSpeed /*tag*/) { return base_speed_names; }

enum class ExtendedSpeed : u8 { none = 0, fdr = 1, edr = 2, hdr = 4, ndr = 8 };

inline constexpr Name extended_speed_names[] = {
    {ExtendedSpeed::none, "None"}, {ExtendedSpeed::fdr, "FDR"}, {ExtendedSpeed::edr, "EDR"},
    {ExtendedSpeed::hdr, "HDR"},   {ExtendedSpeed::ndr, "NDR"},
};
constexpr Names names_of(ExtendedSpeed /*tag*/) { return extended_speed_names; }

enum class ExtendedSpeed2 : u8 { none = 0, xdr = 1 };

inline constexpr Name extended_speed2_names[] = {
    {ExtendedSpeed2::none, "None"},
    {ExtendedSpeed2::xdr, "XDR"},
};
constexpr Names names_of(ExtendedSpeed2 /*tag*/) { return extended_speed2_names; }

/// The speed of a lane, whichever field tells it, from slowest to fastest. These are not wire codes.
enum class LinkSpeed : u8 {
    unknown = 0,
    sdr = 1,
    ddr = 2,
    qdr = 3,
    fdr10 = 4,
    fdr = 5,
    edr = 6,
    hdr = 7,
    ndr = 8,
    xdr = 9,
    gbps_12_5 = 10,  ///< Omni-Path's two speeds, which only a `Topology` has, follow InfiniBand's.
    gbps_25 = 11,
};

inline constexpr Name link_speed_names[] = {
    {LinkSpeed::unknown, "Unknown"}, {LinkSpeed::sdr, "SDR"}, {LinkSpeed::ddr, "DDR"}, {LinkSpeed::qdr, "QDR"}, {LinkSpeed::fdr10, "FDR10"},
    {LinkSpeed::fdr, "FDR"},         {LinkSpeed::edr, "EDR"}, {LinkSpeed::hdr, "HDR"}, {LinkSpeed::ndr, "NDR"}, {LinkSpeed::xdr, "XDR"},
};
constexpr Names names_of(LinkSpeed /*tag*/) { return link_speed_names; }

/// The newest field that is not zero decides.
constexpr LinkSpeed link_speed(BaseSpeed base, ExtendedSpeed extended, ExtendedSpeed2 extended2 = ExtendedSpeed2::none) {
    if (extended2 != ExtendedSpeed2::none) return extended2 == ExtendedSpeed2::xdr ? LinkSpeed::xdr : LinkSpeed::unknown;
    switch (extended) {
    case ExtendedSpeed::none: break;
    case ExtendedSpeed::fdr: return LinkSpeed::fdr;
    case ExtendedSpeed::edr: return LinkSpeed::edr;
    case ExtendedSpeed::hdr: return LinkSpeed::hdr;
    case ExtendedSpeed::ndr: return LinkSpeed::ndr;
    default: return LinkSpeed::unknown;
    }
    switch (base) {
    case BaseSpeed::sdr: return LinkSpeed::sdr;
    case BaseSpeed::ddr: return LinkSpeed::ddr;
    case BaseSpeed::qdr: return LinkSpeed::qdr;
    default: return LinkSpeed::unknown;
    }
}

/// The nominal rate of a link, as in "4x EDR is 100 Gb/s". Zero if either code is unknown.
constexpr double gbps(LinkWidth width, LinkSpeed speed) {
    constexpr double per_lane[] = {0, 2.5, 5, 10, 10, 14, 25, 50, 100, 200, 12.5, 25};
    const auto       index = static_cast<u8>(speed);
    return index < std::size(per_lane) ? lanes(width) * per_lane[index] : 0;
}

/// A link's rate as a path states it. 12x XDR has no code.
constexpr std::optional<Rate> rate_of(LinkWidth width, LinkSpeed speed) { return rate_from_gbps(gbps(width, speed)); }

enum class FecMode : u16 { none = 0, fire_code = 1, reed_solomon = 2, low_latency_reed_solomon = 3 };

inline constexpr Name fec_mode_names[] = {
    {FecMode::none, "None"},
    {FecMode::fire_code, "Fire code"},
    {FecMode::reed_solomon, "Reed-Solomon"},
    {FecMode::low_latency_reed_solomon, "Low-latency Reed-Solomon"},
};
constexpr Names names_of(FecMode /*tag*/) { return fec_mode_names; }

}  // namespace ibwire
