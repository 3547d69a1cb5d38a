// The fabric as a whole: its manager, its virtual fabrics, subscriptions and routes.
#pragma once

#include <ibwire/ib/node.hpp>
#include <ibwire/ib/notice.hpp>
#include <ibwire/ib/path.hpp>
#include <ibwire/ib/rate.hpp>
#include <ibwire/ib/sm.hpp>
#include <ibwire/opa/common.hpp>

namespace ibwire::opa {

/// Of the SA, the PA and a node's performance agent.
struct ClassPortInfo : Layout<ClassPortInfo, 80> {
    static constexpr About     about{"ClassPortInfo"};
    static constexpr Attribute attribute{MgmtClass::any, 0x0001, Dialect::omni_path};
    static constexpr Usage     usage{.methods = {Method::get}, .short_names = "CPI"};

    Field<u8, 0, 8>          base_version{this, "base_version"};
    Field<u8, 8, 8>          class_version{this, "class_version"};
    Field<Hex<u16>, 16, 16>  capability_mask{this, "capability_mask", Summary::always};
    Field<Hex<u32>, 32, 27>  capability_mask2{this, "capability_mask2", Summary::if_nonzero};
    Field<Timeout, 59, 5>    resp_time_value{this, "resp_time_value"};
    Field<Gid, 64, 128>      redirect_gid{this, "redirect_gid"};
    Field<u8, 192, 8>        redirect_tc{this, "redirect_tc"};
    Reserved<200, 4>         reserved_200{this};
    Field<u32, 204, 20>      redirect_fl{this, "redirect_fl"};
    Field<Lid, 224, 32>      redirect_lid{this, "redirect_lid", Summary::if_nonzero};
    Field<u8, 256, 5>        redirect_sl{this, "redirect_sl"};
    Reserved<261, 3>         reserved_261{this};
    Field<u32, 264, 24>      redirect_qp{this, "redirect_qp", Role::qpn};
    Field<Hex<u32>, 288, 32> redirect_q_key{this, "redirect_q_key"};
    Field<Gid, 320, 128>     trap_gid{this, "trap_gid"};
    Field<u8, 448, 8>        trap_tc{this, "trap_tc"};
    Reserved<456, 4>         reserved_456{this};
    Field<u32, 460, 20>      trap_fl{this, "trap_fl"};
    Field<Lid, 480, 32>      trap_lid{this, "trap_lid"};
    Field<u8, 512, 8>        trap_hl{this, "trap_hl"};
    Field<u32, 520, 24>      trap_qp{this, "trap_qp", Role::qpn};
    Field<Hex<u32>, 544, 32> trap_q_key{this, "trap_q_key"};
    Field<PKey, 576, 16>     trap_p_key{this, "trap_p_key"};
    Field<PKey, 592, 16>     redirect_p_key{this, "redirect_p_key"};
    Field<u8, 608, 5>        trap_sl{this, "trap_sl"};
    Reserved<613, 27>        reserved_613{this};
    Selectable               selectable{this, {}};
};

struct FabricInfoRecord : Layout<FabricInfoRecord, 408> {
    static constexpr About     about{"FabricInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x008D);
    static constexpr Usage     usage{.methods = {Method::get}};

    Field<u32, 0, 32>   num_hfis{this, "num_hfis", Summary::always};
    Field<u32, 32, 32>  num_switches{this, "num_switches", Summary::always};
    Field<u32, 64, 32>  num_internal_hfi_links{this, "num_internal_hfi_links"};
    Field<u32, 96, 32>  num_external_hfi_links{this, "num_external_hfi_links"};
    Field<u32, 128, 32> num_internal_isls{this, "num_internal_isls"};
    Field<u32, 160, 32> num_external_isls{this, "num_external_isls"};
    Field<u32, 192, 32> num_degraded_hfi_links{this, "num_degraded_hfi_links", Summary::if_nonzero};
    Field<u32, 224, 32> num_degraded_isls{this, "num_degraded_isls", Summary::if_nonzero};
    Field<u32, 256, 32> num_omitted_hfi_links{this, "num_omitted_hfi_links", Summary::if_nonzero};
    Field<u32, 288, 32> num_omitted_isls{this, "num_omitted_isls", Summary::if_nonzero};
    Reserved<320, 2944> reserved_320{this};
    Selectable          selectable{this, {}};
};

struct SMInfo : Layout<SMInfo, 26> {
    static constexpr About     about{"SMInfo"};
    static constexpr Attribute attribute = smp_attribute(0x0020);

    Field<Guid, 0, 64>              port_guid{this, "port_guid", Summary::always};
    Field<Secret<Hex<u64>>, 64, 64> sm_key{this, "sm_key"};
    Field<u32, 128, 32>             act_count{this, "act_count"};
    Field<u32, 160, 32>             elapsed_time{this, "elapsed_time"};
    Field<u8, 192, 4>               priority{this, "priority", Summary::always};
    Field<u8, 196, 4>               elevated_priority{this, "elevated_priority"};
    Field<u8, 200, 4>               initial_priority{this, "initial_priority"};
    Field<SmState, 204, 4>          sm_state{this, "sm_state", Summary::always};
};

struct SMInfoRecord : Layout<SMInfoRecord, 34> {
    static constexpr About     about{"SMInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0018);
    static constexpr Usage     usage{.short_names = "SMIR", .miscompared = ~all_ones(3)};  // After port_guid.

    Field<Lid, 0, 32>      lid{this, "lid", Summary::always};
    Reserved<32, 32>       reserved_32{this};
    Field<SMInfo, 64, 208> sm_info{this, "sm_info", Summary::always};
};

struct InformInfo : Layout<InformInfo, 40> {
    static constexpr About     about{"InformInfo"};
    static constexpr Attribute attribute{MgmtClass::any, 0x0003, Dialect::omni_path};
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<Gid, 0, 128>         gid{this, "gid", Summary::if_nonzero};
    Field<Lid, 128, 32>        lid_range_begin{this, "lid_range_begin"};
    Field<Lid, 160, 32>        lid_range_end{this, "lid_range_end"};
    Field<u8, 192, 8>          is_generic{this, "is_generic"};
    Field<u8, 200, 8>          subscribe{this, "subscribe", Summary::always};
    Field<NoticeType, 208, 16> type{this, "type"};
    Reserved<224, 16>          reserved_224{this};
    Field<u16, 240, 16>        trap_number{this, "trap_number", Role::trap, Summary::always};
    Field<u32, 256, 24>        qpn{this, "qpn", Role::qpn};
    Reserved<280, 3>           reserved_280{this};
    Field<Timeout, 283, 5>     resp_time_value{this, "resp_time_value"};
    Reserved<288, 8>           reserved_288{this};
    Field<u32, 296, 24>        producer_type{this, "producer_type"};
};

struct InformInfoRecord : Layout<InformInfoRecord, 48> {
    static constexpr About     about{"InformInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x00F3);
    static constexpr Usage     usage{.miscompared = 1U << 4};  // lid_range_begin

    Field<Lid, 0, 32>          subscriber_lid{this, "subscriber_lid", Summary::always};
    Field<u16, 32, 16>         enumeration{this, "enumeration"};
    Reserved<48, 16>           reserved_48{this};
    Field<InformInfo, 64, 320> inform_info{this, "inform_info", Summary::always};
};

enum class VFSelect : u8 { p_key = 1, sl = 2 };

inline constexpr Name v_f_select_names[] = {
    {VFSelect::p_key, "PKey"},
    {VFSelect::sl, "SL"},
};
constexpr Names names_of(VFSelect /*tag*/) { return v_f_select_names; }

enum class VFOption : u8 { security = 1, qos = 2, flow_control_disabled = 4 };

inline constexpr Name v_f_option_names[] = {
    {VFOption::security, "Security"},
    {VFOption::qos, "QoS"},
    {VFOption::flow_control_disabled, "FlowControlDisabled"},
};
constexpr Names names_of(VFOption /*tag*/) { return v_f_option_names; }

/// A virtual fabric. `service_id` and `mgid` serve only to select one.
struct VFInfoRecord : Layout<VFInfoRecord, 128> {
    static constexpr About     about{"VFInfoRecord"};
    static constexpr Attribute attribute = sa_attribute(0x0089);

    Field<u16, 0, 16>              vf_index{this, "vf_index", Summary::always};
    Field<PKey, 16, 16>            p_key{this, "p_key", Summary::always};
    Reserved<32, 32>               reserved_32{this};
    Field<Text, 64, 512>           vf_name{this, "vf_name", Summary::always};
    Field<Hex<u64>, 576, 64>       service_id{this, "service_id", Role::parameter};
    Field<Gid, 640, 128>           mgid{this, "mgid", Role::parameter};
    Field<Flags<VFSelect>, 768, 2> select_flags{this, "select_flags"};
    Reserved<770, 1>               reserved_770{this};
    Field<u8, 771, 5>              sl_base{this, "sl_base", Role::parameter, Summary::always};
    Field<bool, 776, 1>            mtu_specified{this, "mtu_specified"};
    Reserved<777, 1>               reserved_777{this};
    Field<Mtu, 778, 6>             mtu{this, "mtu"};
    Field<bool, 784, 1>            rate_specified{this, "rate_specified"};
    Reserved<785, 1>               reserved_785{this};
    Field<Rate, 786, 6>            rate{this, "rate"};
    Field<bool, 792, 1>            pkt_life_specified{this, "pkt_life_specified"};
    Reserved<793, 4>               reserved_793{this};
    Field<u8, 797, 3>              pkt_life_time_inc{this, "pkt_life_time_inc"};
    Field<Flags<VFOption>, 800, 8> option_flags{this, "option_flags"};
    Field<u8, 808, 8>              bandwidth_percent{this, "bandwidth_percent"};
    Reserved<816, 7>               reserved_816{this};
    Field<bool, 823, 1>            high_priority{this, "high_priority"};
    Field<u8, 824, 8>              routing_sls{this, "routing_sls"};
    Reserved<832, 1>               reserved_832{this};
    Field<u8, 833, 7>              preemption_rank{this, "preemption_rank"};
    Reserved<840, 3>               reserved_840{this};
    Field<u8, 843, 5>              hoq_life{this, "hoq_life"};
    Field<bool, 848, 1>            sl_response_specified{this, "sl_response_specified"};
    Reserved<849, 2>               reserved_849{this};
    Field<u8, 851, 5>              sl_response{this, "sl_response"};
    Field<bool, 856, 1>            sl_multicast_specified{this, "sl_multicast_specified"};
    Reserved<857, 2>               reserved_857{this};
    Field<u8, 859, 5>              sl_multicast{this, "sl_multicast"};
    Reserved<864, 160>             reserved_864{this};
    Selectable selectable{this, {{"vf_index", 0}, {"p_key", 1}, {"vf_name", 3}, {"service_id", 4}, {"mgid", 5}, {"sl_base", 7}}};
};

using TraceId = Scrambled<Hex<u64>, 0x5555'5555>;

/// One node along a path. The request holds an InfiniBand PathRecord.
struct TraceRecord : Layout<TraceRecord, 40> {
    static constexpr About about{
        "TraceRecord", {}, "As in libopamgt, each id is XORed with 0x55555555 on the wire, and node_id is little-endian."};
    static constexpr Attribute attribute = sa_attribute(0x0039);
    static constexpr Usage     usage{.methods = {Method::get_trace_table}};
    using AskedBy = PathRecord;

    Field<u16, 0, 16>                    id_generation{this, "id_generation"};
    Reserved<16, 8>                      reserved_16{this};
    Field<NodeType, 24, 8>               node_type{this, "node_type", Summary::always};
    Field<u8, 32, 8>                     entry_port{this, "entry_port", Summary::always};
    Field<u8, 40, 8>                     exit_port{this, "exit_port", Summary::always};
    Reserved<48, 16>                     reserved_48{this};
    Field<LittleEndian<TraceId>, 64, 64> node_id{this, "node_id", Summary::always};
    Field<TraceId, 128, 64>              chassis_id{this, "chassis_id"};
    Field<TraceId, 192, 64>              entry_port_id{this, "entry_port_id"};
    Field<TraceId, 256, 64>              exit_port_id{this, "exit_port_id"};
    Selectable                           selectable{this, {}};
};

}  // namespace ibwire::opa
