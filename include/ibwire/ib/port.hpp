// A port's state and settings, and the SA's records of ports and links.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/ib/capabilities.hpp>
#include <ibwire/ib/link.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct PortInfo : Layout<PortInfo, 64> {
    static constexpr About     about{"PortInfo", "14.2.5.6", "The three link_speed_ext_*2 fields (XDR) have one source, rdma-core."};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0015};
    static constexpr Usage     usage{.modifier = Modifier::port, .short_names = "PI port"};

    Field<Secret<Hex<u64>>, 0, 64>         m_key{this, "m_key"};
    Field<Hex<u64>, 64, 64>                gid_prefix{this, "gid_prefix"};
    Field<Lid, 128, 16>                    lid{this, "lid", Summary::always};
    Field<Lid, 144, 16>                    master_sm_lid{this, "master_sm_lid"};
    Field<Flags<PortCapability>, 160, 32>  capability_mask{this, "capability_mask", Role::capabilities};
    Field<Hex<u16>, 192, 16>               diag_code{this, "diag_code"};
    Field<u16, 208, 16>                    m_key_lease_period{this, "m_key_lease_period"};
    Field<u8, 224, 8>                      local_port_num{this, "local_port_num"};
    Field<Flags<LinkWidth>, 232, 8>        link_width_enabled{this, "link_width_enabled"};
    Field<Flags<LinkWidth>, 240, 8>        link_width_supported{this, "link_width_supported"};
    Field<LinkWidth, 248, 8>               link_width_active{this, "link_width_active", Summary::if_nonzero};
    Field<Flags<BaseSpeed>, 256, 4>        link_speed_supported{this, "link_speed_supported"};
    Field<PortState, 260, 4>               port_state{this, "port_state", Summary::always};
    Field<PhysicalState, 264, 4>           port_physical_state{this, "port_physical_state"};
    Field<PhysicalState, 268, 4>           link_down_default_state{this, "link_down_default_state"};
    Field<u8, 272, 2>                      m_key_protect_bits{this, "m_key_protect_bits"};
    Reserved<274, 3>                       reserved_274{this};
    Field<u8, 277, 3>                      lmc{this, "lmc"};
    Field<BaseSpeed, 280, 4>               link_speed_active{this, "link_speed_active"};
    Field<Flags<BaseSpeed>, 284, 4>        link_speed_enabled{this, "link_speed_enabled"};
    Field<Mtu, 288, 4>                     neighbor_mtu{this, "neighbor_mtu"};
    Field<u8, 292, 4>                      master_sm_sl{this, "master_sm_sl"};
    Field<VirtualLanes, 296, 4>            vl_cap{this, "vl_cap"};
    Field<Hex<u8>, 300, 4>                 init_type{this, "init_type"};
    Field<u8, 304, 8>                      vl_high_limit{this, "vl_high_limit"};
    Field<u8, 312, 8>                      vl_arbitration_high_cap{this, "vl_arbitration_high_cap"};
    Field<u8, 320, 8>                      vl_arbitration_low_cap{this, "vl_arbitration_low_cap"};
    Field<Hex<u8>, 328, 4>                 init_type_reply{this, "init_type_reply"};
    Field<Mtu, 332, 4>                     mtu_cap{this, "mtu_cap"};
    Field<u8, 336, 3>                      vl_stall_count{this, "vl_stall_count"};
    Field<u8, 339, 5>                      hoq_life{this, "hoq_life"};
    Field<VirtualLanes, 344, 4>            operational_vls{this, "operational_vls"};
    Field<bool, 348, 1>                    partition_enforcement_inbound{this, "partition_enforcement_inbound"};
    Field<bool, 349, 1>                    partition_enforcement_outbound{this, "partition_enforcement_outbound"};
    Field<bool, 350, 1>                    filter_raw_inbound{this, "filter_raw_inbound"};
    Field<bool, 351, 1>                    filter_raw_outbound{this, "filter_raw_outbound"};
    Field<u16, 352, 16>                    m_key_violations{this, "m_key_violations"};
    Field<u16, 368, 16>                    p_key_violations{this, "p_key_violations"};
    Field<u16, 384, 16>                    q_key_violations{this, "q_key_violations"};
    Field<u8, 400, 8>                      guid_cap{this, "guid_cap"};
    Field<bool, 408, 1>                    client_reregister{this, "client_reregister"};
    Field<u8, 409, 2>                      multicast_p_key_trap_suppression_enabled{this, "multicast_p_key_trap_suppression_enabled"};
    Field<Timeout, 411, 5>                 subnet_timeout{this, "subnet_timeout"};
    Reserved<416, 3>                       reserved_416{this};
    Field<Timeout, 419, 5>                 resp_time_value{this, "resp_time_value"};
    Field<u8, 424, 4>                      local_phy_errors{this, "local_phy_errors"};
    Field<u8, 428, 4>                      overrun_errors{this, "overrun_errors"};
    Field<u16, 432, 16>                    max_credit_hint{this, "max_credit_hint"};
    Reserved<448, 1>                       reserved_448{this};
    Field<ExtendedSpeed2, 449, 2>          link_speed_ext_active2{this, "link_speed_ext_active2", MaskBits{0}};
    Field<Flags<ExtendedSpeed2>, 451, 2>   link_speed_ext_supported2{this, "link_speed_ext_supported2", MaskBits{0}};
    Field<Flags<ExtendedSpeed2>, 453, 3>   link_speed_ext_enabled2{this, "link_speed_ext_enabled2", MaskBits{0}};
    Field<u32, 456, 24>                    link_round_trip_latency{this, "link_round_trip_latency"};
    Field<Flags<PortCapability2>, 480, 16> capability_mask2{this, "capability_mask2", Role::capabilities};
    Field<ExtendedSpeed, 496, 4>           link_speed_ext_active{this, "link_speed_ext_active"};
    Field<Flags<ExtendedSpeed>, 500, 4>    link_speed_ext_supported{this, "link_speed_ext_supported"};
    Reserved<504, 3>                       reserved_504{this};
    Field<Flags<ExtendedSpeed>, 507, 5>    link_speed_ext_enabled{this, "link_speed_ext_enabled"};
    Field<Derived<LinkSpeed>, 512, 0>      link_speed{this, "link_speed", Summary::if_nonzero};

    /// The speed of `port`, from those of its three speed fields that `owner` says are valid.
    /// `owner` is the port itself or, on a switch, port 0.
    static constexpr LinkSpeed speed(auto port, auto owner) {
        const auto mask = owner.get(&PortInfo::capability_mask);
        const bool extended = mask.has(PortCapability::extended_speeds);
        const bool extended2 = extended && mask.has(PortCapability::capability_mask2) &&
                               owner.get(&PortInfo::capability_mask2).has(PortCapability2::extended_speeds2);
        return speed(port, extended, extended2);
    }

    /// A switch's external ports have no capability mask, so their speed fields are taken at their word.
    static constexpr LinkSpeed derive(auto self) {
        return self.get(&PortInfo::capability_mask).any() ? speed(self, self) : speed(self, true, true);
    }

private:
    static constexpr LinkSpeed speed(auto port, bool extended, bool extended2) {
        return ibwire::link_speed(port.get(&PortInfo::link_speed_active),
                                  extended ? port.get(&PortInfo::link_speed_ext_active) : ExtendedSpeed::none,
                                  extended2 ? port.get(&PortInfo::link_speed_ext_active2) : ExtendedSpeed2::none);
    }
};

struct PortInfoExtended : Layout<PortInfoExtended, 22> {
    static constexpr About     about{"PortInfoExtended"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0033};
    static constexpr Usage     usage{.modifier = Modifier::port, .short_names = "PIE"};

    Field<Hex<u32>, 0, 32>   capability_mask{this, "capability_mask"};
    Field<FecMode, 32, 16>   fec_mode_active{this, "fec_mode_active", Summary::always};
    Field<Hex<u16>, 48, 16>  fdr_fec_mode_supported{this, "fdr_fec_mode_supported"};
    Field<Hex<u16>, 64, 16>  fdr_fec_mode_enabled{this, "fdr_fec_mode_enabled"};
    Field<Hex<u16>, 80, 16>  edr_fec_mode_supported{this, "edr_fec_mode_supported"};
    Field<Hex<u16>, 96, 16>  edr_fec_mode_enabled{this, "edr_fec_mode_enabled"};
    Field<Hex<u16>, 112, 16> hdr_fec_mode_supported{this, "hdr_fec_mode_supported"};
    Field<Hex<u16>, 128, 16> hdr_fec_mode_enabled{this, "hdr_fec_mode_enabled"};
    Field<Hex<u16>, 144, 16> ndr_fec_mode_supported{this, "ndr_fec_mode_supported"};
    Field<Hex<u16>, 160, 16> ndr_fec_mode_enabled{this, "ndr_fec_mode_enabled"};
};

/// PortInfo shows an FDR10 link as QDR.
enum class MlnxSpeed : u8 { none = 0, fdr10 = 1 };

inline constexpr Name mlnx_speed_names[] = {
    {MlnxSpeed::none, "None"},
    {MlnxSpeed::fdr10, "FDR10"},
};
constexpr Names names_of(MlnxSpeed /*tag*/) { return mlnx_speed_names; }

struct MlnxExtendedPortInfo : Layout<MlnxExtendedPortInfo, 16> {
    static constexpr About     about{"MlnxExtendedPortInfo"};
    static constexpr Attribute attribute{MgmtClass::subn, 0xFF90};
    static constexpr Usage     usage{.modifier = Modifier::port, .short_names = "MEPI MlnxExtPortInfo"};

    Reserved<0, 24>                reserved_0{this};
    Field<Hex<u8>, 24, 8>          state_change_enable{this, "state_change_enable"};
    Reserved<32, 24>               reserved_32{this};
    Field<Flags<MlnxSpeed>, 56, 8> link_speed_supported{this, "link_speed_supported"};
    Reserved<64, 24>               reserved_64{this};
    Field<Flags<MlnxSpeed>, 88, 8> link_speed_enabled{this, "link_speed_enabled"};
    Reserved<96, 24>               reserved_96{this};
    Field<MlnxSpeed, 120, 8>       link_speed_active{this, "link_speed_active", Summary::always};
};

struct LinkSpeedWidthPairsTable : Layout<LinkSpeedWidthPairsTable, 36> {
    static constexpr About     about{"LinkSpeedWidthPairsTable", {}, "One source: Wireshark, which reads only the top bit of each speed."};
    static constexpr Attribute attribute{MgmtClass::subn, 0x001C};

    Field<u8, 0, 8>        num_tables{this, "num_tables", Summary::always};
    Field<Bytes, 8, 256>   port_mask{this, "port_mask"};
    Field<Hex<u8>, 264, 8> speed_2_5{this, "speed_2_5"};
    Field<Hex<u8>, 272, 8> speed_5{this, "speed_5"};
    Field<Hex<u8>, 280, 8> speed_10{this, "speed_10"};
};

struct PortInfoRecord : Layout<PortInfoRecord, 68> {
    static constexpr About     about{"PortInfoRecord", "15.2.5.3"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0012};
    static constexpr Usage     usage{.short_names = "PIR port", .miscompared = ~all_ones(43)};  // The later fields.

    Field<Lid, 0, 16>        endport_lid{this, "endport_lid", Summary::always};
    Field<u8, 16, 8>         port_num{this, "port_num", Summary::always};
    Field<Hex<u8>, 24, 8>    options{this, "options", Role::parameter};
    Field<PortInfo, 32, 512> port_info{this, "port_info", Summary::always};
};

struct LinkRecord : Layout<LinkRecord, 6> {
    static constexpr About     about{"LinkRecord", "15.2.5.13"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0020};
    static constexpr Usage     usage{.short_names = "LR"};

    Field<Lid, 0, 16>  from_lid{this, "from_lid", Summary::always};
    Field<u8, 16, 8>   from_port{this, "from_port", Summary::always};
    Field<u8, 24, 8>   to_port{this, "to_port", Summary::always};
    Field<Lid, 32, 16> to_lid{this, "to_lid", Summary::always};
};

}  // namespace ibwire
