// Switches, their forwarding tables, and the costs of the routes between them.
#pragma once

#include <ibwire/opa/common.hpp>

namespace ibwire::opa {

enum class SwitchCapability : u16 { adaptive_routing = 1U << 0, address_range_config = 1U << 2, extended_sc_to_sc = 1U << 3 };

inline constexpr Name switch_capability_names[] = {
    {SwitchCapability::adaptive_routing, "AdaptiveRouting"},
    {SwitchCapability::address_range_config, "AddressRangeConfig"},
    {SwitchCapability::extended_sc_to_sc, "ExtendedSCtoSC"},
};
constexpr Names names_of(SwitchCapability /*tag*/) { return switch_capability_names; }

struct SwitchInfo : Layout<SwitchInfo, 84> {
    static constexpr About     about{"SwitchInfo", {}, "Its mask bits have one source: libopamgt."};
    static constexpr Attribute attribute = smp_attribute(0x0012);
    static constexpr Usage     usage{.short_names = "SI swinfo switch"};

    Field<u32, 0, 32>                       linear_fdb_cap{this, "linear_fdb_cap"};
    Field<u32, 32, 32>                      port_group_fdb_cap{this, "port_group_fdb_cap"};
    Field<u32, 64, 32>                      multicast_fdb_cap{this, "multicast_fdb_cap"};
    Field<Lid, 96, 32>                      linear_fdb_top{this, "linear_fdb_top", Summary::always};
    Field<Lid, 128, 32>                     multicast_fdb_top{this, "multicast_fdb_top"};
    Field<u32, 160, 32>                     collective_cap{this, "collective_cap"};
    Field<Lid, 192, 32>                     collective_top{this, "collective_top"};
    Reserved<224, 32>                       reserved_224{this};
    Field<Gid, 256, 128>                    ip_addr_ipv6{this, "ip_addr_ipv6"};
    Field<Ipv4, 384, 32>                    ip_addr_ipv4{this, "ip_addr_ipv4"};
    Reserved<416, 120>                      reserved_416{this};
    Field<Timeout, 536, 5>                  life_time_value{this, "life_time_value"};
    Field<bool, 541, 1>                     port_state_change{this, "port_state_change", Summary::if_nonzero};
    Reserved<542, 18>                       reserved_542{this};
    Field<u16, 560, 16>                     partition_enforcement_cap{this, "partition_enforcement_cap"};
    Field<u8, 576, 8>                       port_group_cap{this, "port_group_cap"};
    Field<u8, 584, 8>                       port_group_top{this, "port_group_top"};
    Field<Hex<u8>, 592, 8>                  routing_mode_supported{this, "routing_mode_supported"};
    Field<Hex<u8>, 600, 8>                  routing_mode_enabled{this, "routing_mode_enabled"};
    Reserved<608, 4>                        reserved_608{this};
    Field<bool, 612, 1>                     enhanced_port0{this, "enhanced_port0"};
    Reserved<613, 5>                        reserved_613{this};
    Field<u8, 618, 3>                       collective_mask{this, "collective_mask"};
    Field<u8, 621, 3>                       multicast_mask{this, "multicast_mask"};
    Field<bool, 624, 1>                     adaptive_routing_enable{this, "adaptive_routing_enable"};
    Field<bool, 625, 1>                     adaptive_routing_pause{this, "adaptive_routing_pause"};
    Field<u8, 626, 3>                       adaptive_routing_algorithm{this, "adaptive_routing_algorithm"};
    Field<u8, 629, 3>                       adaptive_routing_frequency{this, "adaptive_routing_frequency"};
    Field<bool, 632, 1>                     adaptive_routing_lost_routes_only{this, "adaptive_routing_lost_routes_only"};
    Field<u8, 633, 3>                       adaptive_routing_threshold{this, "adaptive_routing_threshold"};
    Reserved<636, 4>                        reserved_636{this};
    Field<Flags<SwitchCapability>, 640, 16> capability_mask{this, "capability_mask"};
    Field<Hex<u16>, 656, 16>                capability_mask_collectives{this, "capability_mask_collectives"};

    // clang-format off
    Selectable selectable{this, {
        {"linear_fdb_cap", 0}, {"multicast_fdb_cap", 2}, {"linear_fdb_top", 3}, {"multicast_fdb_top", 5}, {"collective_cap", 6},
        {"collective_top", 7}, {"ip_addr_ipv6", 9}, {"ip_addr_ipv4", 10}, {"port_state_change", 15}, {"life_time_value", 16},
        {"partition_enforcement_cap", 17}, {"port_group_cap", 18}, {"port_group_top", 19}, {"routing_mode_supported", 20},
        {"routing_mode_enabled", 21}, {"enhanced_port0", 26}, {"collective_mask", 29}, {"multicast_mask", 30},
        {"adaptive_routing_lost_routes_only", 31}, {"adaptive_routing_pause", 32}, {"adaptive_routing_enable", 33},
        {"adaptive_routing_algorithm", 34}, {"adaptive_routing_frequency", 35}, {"adaptive_routing_threshold", 36},
        {"capability_mask", 38}, {"capability_mask_collectives", 39}}};
    // clang-format on
};

struct SwitchInfoRecord : Layout<SwitchInfoRecord, 92> {
    static constexpr About     about{"SwitchInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0014);
    static constexpr Usage     usage{.short_names = "SWIR swinfo switch", .miscompared = ~all_ones(6)};  // After linear_fdb_top.

    Field<Lid, 0, 32>          lid{this, "lid", Summary::always};
    Reserved<32, 32>           reserved_32{this};
    Field<SwitchInfo, 64, 672> switch_info{this, "switch_info", Summary::always};
};

/// The egress port of the 64 LIDs from 64 * `block_num` on.
struct LinearForwardingTableRecord : Layout<LinearForwardingTableRecord, 72> {
    static constexpr About     about{"LinearForwardingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0015);
    static constexpr Usage     usage{.short_names = "linfdb LFT"};

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Reserved<32, 14>             reserved_32{this};
    Field<u32, 46, 18>           block_num{this, "block_num", Summary::always};
    Field<Array<u8, 8>, 64, 512> port_block{this, "port_block", MaskBits{0}};
};

/// For 8 multicast LIDs, a mask of the 64 ports from 64 * `position` on.
struct MulticastForwardingTableRecord : Layout<MulticastForwardingTableRecord, 72> {
    static constexpr About     about{"MulticastForwardingTableRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0017);
    static constexpr Usage     usage{.short_names = "mcfdb MFT"};

    Field<Lid, 0, 32>                   lid{this, "lid", Summary::always};
    Field<u8, 32, 2>                    position{this, "position", Summary::always};
    Reserved<34, 9>                     reserved_34{this};
    Field<u32, 43, 21>                  block_num{this, "block_num", Summary::always};
    Field<Array<Hex<u64>, 64>, 64, 512> port_mask_block{this, "port_mask_block", MaskBits{0}};
};

/// For 8 port groups, a mask of the 64 ports from 64 * `position` on.
struct PortGroupTableRecord : Layout<PortGroupTableRecord, 72> {
    static constexpr About about{
        "PortGroupTableRecord", {}, "Bytes 4 and 5 are one little-endian word, as in libopamgt. Wireshark reads them big-endian."};
    static constexpr Attribute attribute = sa_attribute(0x008B);
    static constexpr Usage     usage{.short_names = "portgroup"};

    Field<Lid, 0, 32>                   lid{this, "lid", Summary::always};
    Reserved<32, 3>                     reserved_32{this};
    Field<u8, 35, 5>                    block_num{this, "block_num", Summary::always};
    Field<u8, 40, 2>                    position{this, "position", Summary::always};
    Reserved<42, 22>                    reserved_42{this};
    Field<Array<Hex<u64>, 64>, 64, 512> group_block{this, "group_block"};
    Selectable                          selectable{this, {{"lid", 0}, {"position", 1}, {"block_num", 2}}};
};

/// The port group of the 64 LIDs from 64 * `block_num` on.
struct PortGroupForwardingTableRecord : Layout<PortGroupForwardingTableRecord, 72> {
    static constexpr About     about{"PortGroupForwardingTableRecord", {}, only_libopamgt};
    static constexpr Attribute attribute = sa_attribute(0x0085);
    static constexpr Usage     usage{.short_names = "portgroupfdb", .miscompared = 1U << 1};  // block_num

    Field<Lid, 0, 32>            lid{this, "lid", Summary::always};
    Reserved<32, 14>             reserved_32{this, {}, MaskBits{0}};
    Field<u32, 46, 18>           block_num{this, "block_num", Summary::always};
    Field<Array<u8, 8>, 64, 512> port_group_block{this, "port_group_block", MaskBits{0}};
};

struct SwitchCost : Layout<SwitchCost, 8> {
    static constexpr About about{"SwitchCost", {}, "Little-endian, as in libopamgt."};

    Field<LittleEndian<Lid>, 0, 32>  dlid{this, "dlid"};
    Field<LittleEndian<u16>, 32, 16> value{this, "value"};
    Reserved<48, 16>                 reserved_48{this};
};

/// A slot whose `dlid` is zero is unused.
struct SwitchCostRecord : Layout<SwitchCostRecord, 516> {
    static constexpr About     about{"SwitchCostRecord", {}, only_libopamgt};
    static constexpr Attribute attribute = sa_attribute(0x00A3);
    static constexpr Usage     usage{.short_names = "swcost"};

    Field<Lid, 0, 32>                      slid{this, "slid", Summary::always};
    Field<Array<SwitchCost, 64>, 32, 4096> cost{this, "cost", MaskBits{0}};
};

}  // namespace ibwire::opa
