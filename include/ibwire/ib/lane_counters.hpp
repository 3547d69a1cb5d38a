// Counters by virtual lane or service level, which index their arrays, and counters of congestion.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct PortVLOpPackets : Layout<PortVLOpPackets, 36> {
    static constexpr About     about{"PortVLOpPackets", "16.1.4.5"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0019};

    Field<Hex<u8>, 0, 8>           op_code{this, "op_code", Summary::always};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u16, 16>, 32, 256> port_vl_op_packets{this, "port_vl_op_packets", Role::counter};
};

struct PortVLOpData : Layout<PortVLOpData, 68> {
    static constexpr About     about{"PortVLOpData", "16.1.4.6"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x001A};

    Field<Hex<u8>, 0, 8>           op_code{this, "op_code", Summary::always};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u32, 32>, 32, 512> port_vl_op_data{this, "port_vl_op_data", Role::data_counter};
};

struct PortVLXmitFlowCtlUpdateErrors : Layout<PortVLXmitFlowCtlUpdateErrors, 8> {
    static constexpr About     about{"PortVLXmitFlowCtlUpdateErrors", "16.1.4.7"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x001B};

    Reserved<0, 8>              reserved_0{this};
    Field<u8, 8, 8>             port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>     counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u8, 2>, 32, 32> port_vl_xmit_flow_ctl_update_errors{this, "port_vl_xmit_flow_ctl_update_errors", Role::error_counter};
};

struct PortVLXmitWaitCounters : Layout<PortVLXmitWaitCounters, 36> {
    static constexpr About     about{"PortVLXmitWaitCounters", "16.1.4.8"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x001C};

    Reserved<0, 8>                 reserved_0{this};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u16, 16>, 32, 256> port_vl_xmit_wait{this, "port_vl_xmit_wait", Role::counter};
};

struct SwPortVLCongestion : Layout<SwPortVLCongestion, 36> {
    static constexpr About     about{"SwPortVLCongestion", "16.1.4.9"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0030};

    Reserved<0, 8>                 reserved_0{this};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u16, 16>, 32, 256> sw_port_vl_congestion{this, "sw_port_vl_congestion", Role::counter};
};

struct PortRcvConCtrl : Layout<PortRcvConCtrl, 12> {
    static constexpr About     about{"PortRcvConCtrl", {}, "One source: libibmad."};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0031};

    Reserved<0, 8>          reserved_0{this};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<u32, 32, 32>      port_pkt_rcv_fecn{this, "port_pkt_rcv_fecn", Role::counter, Summary::if_nonzero};
    Field<u32, 64, 32>      port_pkt_rcv_becn{this, "port_pkt_rcv_becn", Role::counter, Summary::if_nonzero};
};

struct PortSLRcvFECN : Layout<PortSLRcvFECN, 68> {
    static constexpr About     about{"PortSLRcvFECN", {}, "One source: libibmad."};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0032};

    Reserved<0, 8>                 reserved_0{this};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u32, 32>, 32, 512> port_sl_rcv_fecn{this, "port_sl_rcv_fecn", Role::counter};
};

struct PortSLRcvBECN : Layout<PortSLRcvBECN, 68> {
    static constexpr About     about{"PortSLRcvBECN", {}, "One source: libibmad."};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0033};

    Reserved<0, 8>                 reserved_0{this};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u32, 32>, 32, 512> port_sl_rcv_becn{this, "port_sl_rcv_becn", Role::counter};
};

struct PortXmitConCtrl : Layout<PortXmitConCtrl, 8> {
    static constexpr About     about{"PortXmitConCtrl", {}, "One source: libibmad."};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0034};

    Reserved<0, 8>          reserved_0{this};
    Field<u8, 8, 8>         port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16> counter_select{this, "counter_select", Role::counter_select};
    Field<u32, 32, 32>      port_xmit_time_cong{this, "port_xmit_time_cong", Role::counter, Summary::if_nonzero};
};

struct PortVLXmitTimeCong : Layout<PortVLXmitTimeCong, 64> {
    static constexpr About     about{"PortVLXmitTimeCong", {}, "One source: libibmad."};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0035};

    Reserved<0, 8>                 reserved_0{this};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u32, 32>, 32, 480> port_vl_xmit_time_cong{this, "port_vl_xmit_time_cong", Role::counter};
};

struct PortXmitDataSL : Layout<PortXmitDataSL, 68> {
    static constexpr About     about{"PortXmitDataSL", "A13.6.5"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0036};

    Reserved<0, 8>                 reserved_0{this};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u32, 32>, 32, 512> port_xmit_data_sl{this, "port_xmit_data_sl", Role::data_counter};
};

struct PortRcvDataSL : Layout<PortRcvDataSL, 68> {
    static constexpr About     about{"PortRcvDataSL", "A13.6.5"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0037};

    Reserved<0, 8>                 reserved_0{this};
    Field<u8, 8, 8>                port_select{this, "port_select", Role::port, Summary::always};
    Field<Hex<u16>, 16, 16>        counter_select{this, "counter_select", Role::counter_select};
    Field<Array<u32, 32>, 32, 512> port_rcv_data_sl{this, "port_rcv_data_sl", Role::data_counter};
};

}  // namespace ibwire
