// Ports, their links and their cables.
#pragma once

#include <ibwire/ib/capabilities.hpp>
#include <ibwire/ib/link.hpp>
#include <ibwire/ib/rate.hpp>
#include <ibwire/opa/common.hpp>
#include <ibwire/opa/link_faults.hpp>

namespace ibwire::opa {

struct TransmitQueue : Layout<TransmitQueue, 1> {
    static constexpr About about{"TransmitQueue"};

    Field<u8, 0, 3> vl_stall_count{this, "vl_stall_count"};
    Field<u8, 3, 5> hoq_life{this, "hoq_life"};
};

/// Arrays are indexed by VL.
struct PortInfo : Layout<PortInfo, 242> {
    static constexpr About     about{"PortInfo"};
    static constexpr Attribute attribute = smp_attribute(0x0015);
    static constexpr Usage     usage{.modifier = per_port, .short_names = "PI port"};

    Field<Lid, 0, 32>                         lid{this, "lid", Summary::always};
    Field<Hex<u32>, 32, 32>                   flow_control_mask{this, "flow_control_mask"};
    Field<u8, 64, 8>                          vl_preempt_cap{this, "vl_preempt_cap"};
    Reserved<72, 3>                           reserved_72{this};
    Field<u8, 75, 5>                          vl_cap_count{this, "vl_cap_count"};
    Field<u16, 80, 16>                        vl_high_limit{this, "vl_high_limit"};
    Field<u16, 96, 16>                        vl_preempting_limit{this, "vl_preempting_limit"};
    Field<u8, 112, 8>                         vl_arbitration_high_cap{this, "vl_arbitration_high_cap"};
    Field<u8, 120, 8>                         vl_arbitration_low_cap{this, "vl_arbitration_low_cap"};
    Reserved<128, 9>                          reserved_128{this};
    Field<bool, 137, 1>                       led_enabled{this, "led_enabled"};
    Field<bool, 138, 1>                       is_sm_configuration_started{this, "is_sm_configuration_started"};
    Field<bool, 139, 1>                       neighbor_normal{this, "neighbor_normal"};
    Field<OfflineReason, 140, 4>              offline_disabled_reason{this, "offline_disabled_reason"};
    Reserved<144, 8>                          reserved_144{this};
    Field<PhysicalState, 152, 4>              port_physical_state{this, "port_physical_state"};
    Field<PortState, 156, 4>                  port_state{this, "port_state", Summary::always};
    Reserved<160, 4>                          reserved_160{this};
    Field<PortType, 164, 4>                   port_type{this, "port_type"};
    Reserved<168, 2>                          reserved_168{this};
    Field<u8, 170, 3>                         collective_mask{this, "collective_mask"};
    Field<u8, 173, 3>                         multicast_mask{this, "multicast_mask"};
    Field<u8, 176, 2>                         m_key_protect_bits{this, "m_key_protect_bits"};
    Reserved<178, 2>                          reserved_178{this};
    Field<u8, 180, 4>                         lmc{this, "lmc"};
    Reserved<184, 3>                          reserved_184{this};
    Field<u8, 187, 5>                         master_sm_sl{this, "master_sm_sl"};
    Field<LinkInitReason, 192, 4>             link_init_reason{this, "link_init_reason"};
    Field<bool, 196, 1>                       partition_enforcement_inbound{this, "partition_enforcement_inbound"};
    Field<bool, 197, 1>                       partition_enforcement_outbound{this, "partition_enforcement_outbound"};
    Reserved<198, 5>                          reserved_198{this};
    Field<u8, 203, 5>                         operational_vl{this, "operational_vl"};
    Field<PKey, 208, 16>                      p_key_8b{this, "p_key_8b"};
    Field<PKey, 224, 16>                      p_key_10b{this, "p_key_10b"};
    Field<u16, 240, 16>                       m_key_violations{this, "m_key_violations"};
    Field<u16, 256, 16>                       p_key_violations{this, "p_key_violations"};
    Field<u16, 272, 16>                       q_key_violations{this, "q_key_violations"};
    Reserved<288, 8>                          reserved_288{this};
    Field<u32, 296, 24>                       sm_trap_qp{this, "sm_trap_qp", Role::qpn};
    Reserved<320, 8>                          reserved_320{this};
    Field<u32, 328, 24>                       sa_qp{this, "sa_qp", Role::qpn};
    Field<u8, 352, 8>                         neighbor_port_num{this, "neighbor_port_num"};
    Field<LinkDownReason, 360, 8>             link_down_reason{this, "link_down_reason", Summary::if_nonzero};
    Field<LinkDownReason, 368, 8>             neighbor_link_down_reason{this, "neighbor_link_down_reason"};
    Field<bool, 376, 1>                       client_reregister{this, "client_reregister"};
    Field<u8, 377, 2>                         multicast_p_key_trap_suppression_enabled{this, "multicast_p_key_trap_suppression_enabled"};
    Field<Timeout, 379, 5>                    subnet_timeout{this, "subnet_timeout"};
    Field<Flags<LinkSpeed>, 384, 16>          link_speed_supported{this, "link_speed_supported"};
    Field<Flags<LinkSpeed>, 400, 16>          link_speed_enabled{this, "link_speed_enabled"};
    Field<LinkSpeed, 416, 16>                 link_speed_active{this, "link_speed_active", Summary::if_nonzero};
    Field<Flags<LinkWidth>, 432, 16>          link_width_supported{this, "link_width_supported"};
    Field<Flags<LinkWidth>, 448, 16>          link_width_enabled{this, "link_width_enabled"};
    Field<LinkWidth, 464, 16>                 link_width_active{this, "link_width_active", Summary::if_nonzero};
    Field<Flags<LinkWidth>, 480, 16>          link_width_downgrade_supported{this, "link_width_downgrade_supported"};
    Field<Flags<LinkWidth>, 496, 16>          link_width_downgrade_enabled{this, "link_width_downgrade_enabled"};
    Field<LinkWidth, 512, 16>                 link_width_downgrade_tx_active{this, "link_width_downgrade_tx_active"};
    Field<LinkWidth, 528, 16>                 link_width_downgrade_rx_active{this, "link_width_downgrade_rx_active"};
    Reserved<544, 1>                          reserved_544{this};
    Field<Hex<u8>, 545, 5>                    port_link_mode_supported{this, "port_link_mode_supported"};
    Field<Hex<u8>, 550, 5>                    port_link_mode_enabled{this, "port_link_mode_enabled"};
    Field<Hex<u8>, 555, 5>                    port_link_mode_active{this, "port_link_mode_active"};
    Reserved<560, 4>                          reserved_560{this};
    Field<Flags<CrcMode>, 564, 4>             port_ltp_crc_mode_supported{this, "port_ltp_crc_mode_supported"};
    Field<Flags<CrcMode>, 568, 4>             port_ltp_crc_mode_enabled{this, "port_ltp_crc_mode_enabled"};
    Field<CrcMode, 572, 4>                    port_ltp_crc_mode_active{this, "port_ltp_crc_mode_active"};
    Field<Flags<PortMode>, 576, 16>           port_mode{this, "port_mode"};
    Field<Flags<PacketFormat>, 592, 16>       port_packet_formats_supported{this, "port_packet_formats_supported"};
    Field<Flags<PacketFormat>, 608, 16>       port_packet_formats_enabled{this, "port_packet_formats_enabled"};
    Reserved<624, 2>                          reserved_624{this};
    Field<u8, 626, 2>                         distance_supported{this, "distance_supported"};
    Field<u8, 628, 2>                         distance_enabled{this, "distance_enabled"};
    Field<u8, 630, 5>                         max_nest_level_tx_enabled{this, "max_nest_level_tx_enabled"};
    Field<u8, 635, 5>                         max_nest_level_rx_supported{this, "max_nest_level_rx_supported"};
    Field<u16, 640, 16>                       min_initial{this, "min_initial"};
    Field<u16, 656, 16>                       min_tail{this, "min_tail"};
    Field<u8, 672, 8>                         large_pkt_limit{this, "large_pkt_limit"};
    Field<u8, 680, 8>                         small_pkt_limit{this, "small_pkt_limit"};
    Field<u8, 688, 8>                         max_small_pkt_limit{this, "max_small_pkt_limit"};
    Field<u8, 696, 8>                         preemption_limit{this, "preemption_limit"};
    Field<Lid, 704, 32>                       max_lid{this, "max_lid"};
    Field<Flags<ErrorAction>, 736, 32>        port_error_action{this, "port_error_action"};
    Field<u8, 768, 8>                         pass_through_egress_port{this, "pass_through_egress_port"};
    Reserved<776, 7>                          reserved_776{this};
    Field<bool, 783, 1>                       pass_through_dr_control{this, "pass_through_dr_control"};
    Field<u16, 784, 16>                       m_key_lease_period{this, "m_key_lease_period"};
    Reserved<800, 9>                          reserved_800{this};
    Field<u16, 809, 12>                       vl15_init{this, "vl15_init"};
    Field<u8, 821, 5>                         vl15_credit_rate{this, "vl15_credit_rate"};
    Field<u8, 826, 3>                         credit_ack{this, "credit_ack"};
    Field<u8, 829, 3>                         buffer_alloc{this, "buffer_alloc"};
    Reserved<832, 16>                         reserved_832{this};
    Field<u8, 848, 8>                         bundle_next_port{this, "bundle_next_port"};
    Field<u8, 856, 8>                         bundle_lane{this, "bundle_lane"};
    Field<Lid, 864, 32>                       master_sm_lid{this, "master_sm_lid"};
    Field<Secret<Hex<u64>>, 896, 64>          m_key{this, "m_key"};
    Field<Hex<u64>, 960, 64>                  subnet_prefix{this, "subnet_prefix"};
    Field<Array<Mtu, 4>, 1024, 128>           neighbor_mtus{this, "neighbor_mtus"};
    Field<Array<TransmitQueue, 8>, 1152, 256> xmit_q{this, "xmit_q"};
    Field<Gid, 1408, 128>                     ip_addr_ipv6{this, "ip_addr_ipv6"};
    Field<Ipv4, 1536, 32>                     ip_addr_ipv4{this, "ip_addr_ipv4"};
    Reserved<1568, 96>                        reserved_1568{this};
    Field<Guid, 1664, 64>                     neighbor_node_guid{this, "neighbor_node_guid"};
    Field<Flags<PortCapability>, 1728, 32>    capability_mask{this, "capability_mask", Role::capabilities};
    Reserved<1760, 16>                        reserved_1760{this};
    Field<Flags<PortCapability3>, 1776, 16>   capability_mask3{this, "capability_mask3"};
    Reserved<1792, 32>                        reserved_1792{this};
    Field<u16, 1824, 16>                      overall_buffer_space{this, "overall_buffer_space"};
    Field<u8, 1840, 8>                        buffer_depth_high{this, "buffer_depth_high"};
    Field<u8, 1848, 8>                        wire_depth_high{this, "wire_depth_high"};
    Field<Hex<u16>, 1856, 16>                 diag_code{this, "diag_code"};
    Field<u8, 1872, 8>                        buffer_depth{this, "buffer_depth"};
    Field<u8, 1880, 8>                        wire_depth{this, "wire_depth"};
    Reserved<1888, 4>                         reserved_1888{this};
    Field<bool, 1892, 1>                      mgmt_allowed{this, "mgmt_allowed"};
    Field<bool, 1893, 1>                      neighbor_fw_authen_bypass{this, "neighbor_fw_authen_bypass"};
    Field<NeighborType, 1894, 2>              neighbor_node_type{this, "neighbor_node_type"};
    Reserved<1896, 4>                         reserved_1896{this};
    Field<Mtu, 1900, 4>                       mtu_cap{this, "mtu_cap"};
    Reserved<1904, 3>                         reserved_1904{this};
    Field<Timeout, 1907, 5>                   resp_time_value{this, "resp_time_value"};
    Field<u8, 1912, 8>                        local_port_num{this, "local_port_num"};
    Reserved<1920, 16>                        reserved_1920{this};
    Selectable                                selectable{this, {{"capability_mask", 0}}};
};

struct LinkDownEvent : Layout<LinkDownEvent, 16> {
    static constexpr About about{"LinkDownEvent"};

    Reserved<0, 48>              reserved_0{this};
    Field<LinkDownReason, 48, 8> neighbor_link_down_reason{this, "neighbor_link_down_reason"};
    Field<LinkDownReason, 56, 8> link_down_reason{this, "link_down_reason"};
    Field<u64, 64, 64>           timestamp{this, "timestamp"};
};

struct PortInfoRecord : Layout<PortInfoRecord, 378> {
    static constexpr About     about{"PortInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0012);
    static constexpr Usage     usage{.short_names = "PIR port", .miscompared = 1U << 3};  // capability_mask

    Field<Lid, 0, 32>                            endport_lid{this, "endport_lid", Summary::always};
    Field<u8, 32, 8>                             port_num{this, "port_num", Summary::always};
    Reserved<40, 24>                             reserved_40{this};
    Field<PortInfo, 64, 1936>                    port_info{this, "port_info", Summary::always};
    Field<Array<LinkDownEvent, 128>, 2000, 1024> link_down_reasons{this, "link_down_reasons", MaskBits{0}};
};

struct LinkRecord : Layout<LinkRecord, 12> {
    static constexpr About     about{"LinkRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0020);
    static constexpr Usage     usage{.short_names = "LR"};

    Field<Lid, 0, 32>  from_lid{this, "from_lid", Summary::always};
    Field<u8, 32, 8>   from_port{this, "from_port", Summary::always};
    Field<u8, 40, 8>   to_port{this, "to_port", Summary::always};
    Reserved<48, 16>   reserved_48{this};
    Field<Lid, 64, 32> to_lid{this, "to_lid", Summary::always};
};

/// Part of a cable's memory. `length` is one less than the number of bytes.
struct CableInfoRecord : Layout<CableInfoRecord, 72> {
    static constexpr About     about{"CableInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0088);

    Field<Lid, 0, 32>      lid{this, "lid", Summary::always};
    Field<u8, 32, 8>       port{this, "port", Summary::always};
    Field<u8, 40, 7>       length{this, "length", Role::parameter};
    Reserved<47, 1>        reserved_47{this};
    Field<u16, 48, 12>     address{this, "address", Role::parameter, Summary::always};
    Field<PortType, 60, 4> port_type{this, "port_type", MaskBits{0}};
    Field<Bytes, 64, 512>  cable_data{this, "cable_data", MaskBits{0}};
};

}  // namespace ibwire::opa
