// The codes that describe an Omni-Path link.
#pragma once

#include <ibwire/core/names.hpp>

namespace ibwire::opa {

// So that argument-dependent look-up finds them for this namespace's enumerations.
using ibwire::operator<<;
using ibwire::to_string;

// For argument-dependent lookup.
using ibwire::name_of;
using ibwire::to_string;

enum class PhysicalState : u8 {
    no_change = 0,
    polling = 2,
    disabled = 3,
    training = 4,
    link_up = 5,
    link_error_recovery = 6,
    offline = 9,
    test = 11,
};

inline constexpr Name physical_state_names[] = {
    {PhysicalState::no_change, "No change"}, {PhysicalState::polling, "Polling"}, {PhysicalState::disabled, "Disabled"},
    {PhysicalState::training, "Training"},   {PhysicalState::link_up, "LinkUp"},  {PhysicalState::link_error_recovery, "LinkErrorRecovery"},
    {PhysicalState::offline, "Offline"},     {PhysicalState::test, "Test"},
};
constexpr Names names_of(PhysicalState /*tag*/) { return physical_state_names; }

enum class LinkSpeed : u16 { none = 0, gbps_12_5 = 1, gbps_25 = 2 };

inline constexpr Name link_speed_names[] = {
    {LinkSpeed::none, "None"},
    {LinkSpeed::gbps_12_5, "12.5 Gb/s"},
    {LinkSpeed::gbps_25, "25 Gb/s"},
};
constexpr Names names_of(LinkSpeed /*tag*/) { return link_speed_names; }

enum class LinkWidth : u16 { none = 0, x1 = 1, x2 = 2, x3 = 4, x4 = 8 };

inline constexpr Name link_width_names[] = {
    {LinkWidth::none, "None"}, {LinkWidth::x1, "1x"}, {LinkWidth::x2, "2x"}, {LinkWidth::x3, "3x"}, {LinkWidth::x4, "4x"},
};
constexpr Names names_of(LinkWidth /*tag*/) { return link_width_names; }

enum class PacketFormat : u16 { format_8b = 1, format_9b = 2, format_10b = 4, format_16b = 8 };

inline constexpr Name packet_format_names[] = {
    {PacketFormat::format_8b, "8B"},
    {PacketFormat::format_9b, "9B"},
    {PacketFormat::format_10b, "10B"},
    {PacketFormat::format_16b, "16B"},
};
constexpr Names names_of(PacketFormat /*tag*/) { return packet_format_names; }

enum class CrcMode : u8 { none = 0, bits_14 = 1, bits_16 = 2, bits_48 = 4, per_lane = 8 };

inline constexpr Name crc_mode_names[] = {
    {CrcMode::none, "None"},      {CrcMode::bits_14, "14-bit"},    {CrcMode::bits_16, "16-bit"},
    {CrcMode::bits_48, "48-bit"}, {CrcMode::per_lane, "Per-lane"},
};
constexpr Names names_of(CrcMode /*tag*/) { return crc_mode_names; }

enum class PortType : u8 {
    unknown = 0,
    disconnected = 1,
    fixed = 2,
    variable = 3,
    standard = 4,
    silicon_photonics = 5,
};

inline constexpr Name port_type_names[] = {
    {PortType::unknown, "Unknown"},   {PortType::disconnected, "Disconnected"}, {PortType::fixed, "Fixed"},
    {PortType::variable, "Variable"}, {PortType::standard, "Standard"},         {PortType::silicon_photonics, "Silicon photonics"},
};
constexpr Names names_of(PortType /*tag*/) { return port_type_names; }

enum class NeighborType : u8 { hfi = 0, switch_ = 1 };

inline constexpr Name neighbor_type_names[] = {
    {NeighborType::hfi, "HFI"},
    {NeighborType::switch_, "Switch"},
};
constexpr Names names_of(NeighborType /*tag*/) { return neighbor_type_names; }

enum class PortMode : u16 { trap_query_16b = 1U << 1, vl_marker = 1U << 4, pass_through = 1U << 5, active_optimize = 1U << 6 };

inline constexpr Name port_mode_names[] = {
    {PortMode::trap_query_16b, "TrapQuery16B"},
    {PortMode::vl_marker, "VLMarker"},
    {PortMode::pass_through, "PassThrough"},
    {PortMode::active_optimize, "ActiveOptimize"},
};
constexpr Names names_of(PortMode /*tag*/) { return port_mode_names; }

enum class PortCapability3 : u16 {
    vl_r = 1U << 0,
    vl_marker = 1U << 1,
    shared_group_space = 1U << 2,
    shared_space = 1U << 3,
    pass_through = 1U << 4,
    address_range_config = 1U << 5,
    async_sc_to_vl = 1U << 6,
    snoop = 1U << 7,
    max_lid = 1U << 12,
};

inline constexpr Name port_capability3_names[] = {
    {PortCapability3::vl_r, "VLr"},
    {PortCapability3::vl_marker, "VLMarker"},
    {PortCapability3::shared_group_space, "SharedGroupSpace"},
    {PortCapability3::shared_space, "SharedSpace"},
    {PortCapability3::pass_through, "PassThrough"},
    {PortCapability3::address_range_config, "AddressRangeConfig"},
    {PortCapability3::async_sc_to_vl, "AsyncSCtoVL"},
    {PortCapability3::snoop, "Snoop"},
    {PortCapability3::max_lid, "MaxLID"},
};
constexpr Names names_of(PortCapability3 /*tag*/) { return port_capability3_names; }

}  // namespace ibwire::opa
