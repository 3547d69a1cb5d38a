// Sampling a port's counters over an interval.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

enum class SampleCounter : u16 {
    none = 0,
    port_xmit_data = 1,
    port_rcv_data = 2,
    port_xmit_pkts = 3,
    port_rcv_pkts = 4,
    port_xmit_wait = 5,
};

inline constexpr Name sample_counter_names[] = {
    {SampleCounter::none, "None"},
    {SampleCounter::port_xmit_data, "PortXmitData"},
    {SampleCounter::port_rcv_data, "PortRcvData"},
    {SampleCounter::port_xmit_pkts, "PortXmitPkts"},
    {SampleCounter::port_rcv_pkts, "PortRcvPkts"},
    {SampleCounter::port_xmit_wait, "PortXmitWait"},
};
constexpr Names names_of(SampleCounter /*tag*/) { return sample_counter_names; }

enum class SampleStatus : u8 { done = 0, started = 1, running = 2 };

inline constexpr Name sample_status_names[] = {
    {SampleStatus::done, "Done"},
    {SampleStatus::started, "Started"},
    {SampleStatus::running, "Running"},
};
constexpr Names names_of(SampleStatus /*tag*/) { return sample_status_names; }

struct PortSamplesControl : Layout<PortSamplesControl, 80> {
    static constexpr About     about{"PortSamplesControl", "16.1.3.2"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0010};

    Field<Hex<u8>, 0, 8>                      op_code{this, "op_code"};
    Field<u8, 8, 8>                           port_select{this, "port_select", Role::port, Summary::always};
    Field<u8, 16, 8>                          tick{this, "tick"};
    Reserved<24, 5>                           reserved_24{this};
    Field<u8, 29, 3>                          counter_width{this, "counter_width"};
    Reserved<32, 2>                           reserved_32{this};
    Field<Hex<u8>, 34, 3>                     counter_mask0{this, "counter_mask0"};
    Field<Hex<u32>, 37, 27>                   counter_masks1to9{this, "counter_masks1to9"};
    Reserved<64, 1>                           reserved_64{this};
    Field<Hex<u16>, 65, 15>                   counter_masks10to14{this, "counter_masks10to14"};
    Field<u8, 80, 8>                          sample_mechanisms{this, "sample_mechanisms"};
    Reserved<88, 6>                           reserved_88{this};
    Field<SampleStatus, 94, 2>                sample_status{this, "sample_status", Summary::always};
    Field<Hex<u64>, 96, 64>                   option_mask{this, "option_mask"};
    Field<Hex<u64>, 160, 64>                  vendor_mask{this, "vendor_mask"};
    Field<u32, 224, 32>                       sample_start{this, "sample_start"};
    Field<u32, 256, 32>                       sample_interval{this, "sample_interval"};
    Field<Hex<u16>, 288, 16>                  tag{this, "tag", Summary::always};
    Field<Array<SampleCounter, 16>, 304, 240> counter_selects{this, "counter_selects"};
    Reserved<544, 32>                         reserved_544{this};
    Field<Hex<u64>, 576, 64>                  samples_only_option_mask{this, "samples_only_option_mask"};
};

struct PortSamplesResult : Layout<PortSamplesResult, 64> {
    static constexpr About     about{"PortSamplesResult", "16.1.3.4"};
    static constexpr Attribute attribute{MgmtClass::perf, 0x0011};

    Field<Hex<u16>, 0, 16>         tag{this, "tag", Summary::always};
    Reserved<16, 14>               reserved_16{this};
    Field<SampleStatus, 30, 2>     sample_status{this, "sample_status", Summary::always};
    Field<Array<u32, 32>, 32, 480> counter{this, "counter"};
};

struct PortSamplesResultExtended : Layout<PortSamplesResultExtended, 128> {
    static constexpr About     about{"PortSamplesResultExtended", "16.1.4.10", "One source: python-rdma."};
    static constexpr Attribute attribute{MgmtClass::perf, 0x001E};

    Field<Hex<u16>, 0, 16>         tag{this, "tag", Summary::always};
    Reserved<16, 14>               reserved_16{this};
    Field<SampleStatus, 30, 2>     sample_status{this, "sample_status", Summary::always};
    Field<u8, 32, 2>               extended_width{this, "extended_width"};
    Reserved<34, 30>               reserved_34{this};
    Field<Array<u64, 64>, 64, 960> counter{this, "counter"};
};

}  // namespace ibwire
