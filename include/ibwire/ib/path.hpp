// Paths between ports.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/ib/rate.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct PathRecord : Layout<PathRecord, 64> {
    static constexpr About     about{"PathRecord", "15.2.5.16"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0035};
    static constexpr Usage     usage{.on_omni_path = true, .short_names = "PR"};

    Field<Hex<u64>, 0, 64>  service_id{this, "service_id", Role::parameter, MaskBits{2}};
    Field<Gid, 64, 128>     dgid{this, "dgid", Summary::if_nonzero};
    Field<Gid, 192, 128>    sgid{this, "sgid", Role::source, Summary::if_nonzero};
    Field<Lid, 320, 16>     dlid{this, "dlid", Summary::always};
    Field<Lid, 336, 16>     slid{this, "slid", Role::source, Summary::always};
    Field<bool, 352, 1>     raw_traffic{this, "raw_traffic"};
    Reserved<353, 3>        reserved_353{this};
    Field<u32, 356, 20>     flow_label{this, "flow_label", Role::parameter};
    Field<u8, 376, 8>       hop_limit{this, "hop_limit", Role::parameter};
    Field<u8, 384, 8>       t_class{this, "t_class", Role::parameter};
    Field<bool, 392, 1>     reversible{this, "reversible", Role::parameter};
    Field<u8, 393, 7>       numb_path{this, "numb_path", Role::parameter};
    Field<PKey, 400, 16>    p_key{this, "p_key", Summary::if_nonzero};
    Field<u16, 416, 12>     qos_class{this, "qos_class", Role::parameter};
    Field<u8, 428, 4>       sl{this, "sl", Summary::if_nonzero};
    Field<Selector, 432, 2> mtu_selector{this, "mtu_selector", Role::selector};
    Field<Mtu, 434, 6>      mtu{this, "mtu", Summary::if_nonzero};
    Field<Selector, 440, 2> rate_selector{this, "rate_selector", Role::selector};
    Field<Rate, 442, 6>     rate{this, "rate", Summary::if_nonzero};
    Field<Selector, 448, 2> packet_life_time_selector{this, "packet_life_time_selector", Role::selector};
    Field<Timeout, 450, 6>  packet_life_time{this, "packet_life_time"};
    Field<u8, 456, 8>       preference{this, "preference"};
    Reserved<464, 48>       reserved_464{this};
};

/// A GetMulti request, which PathRecords answer. The source GIDs follow it, then the destinations.
struct MultiPathRecord : Layout<MultiPathRecord, 24> {
    static constexpr About     about{"MultiPathRecord", "15.2.5.20"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x003A};
    static constexpr Usage     usage{.methods = {Method::get_multi}};
    using AnsweredBy = PathRecord;

    Field<bool, 0, 1>              raw_traffic{this, "raw_traffic"};
    Reserved<1, 3>                 reserved_1{this};
    Field<u32, 4, 20>              flow_label{this, "flow_label"};
    Field<u8, 24, 8>               hop_limit{this, "hop_limit"};
    Field<u8, 32, 8>               t_class{this, "t_class"};
    Field<bool, 40, 1>             reversible{this, "reversible"};
    Field<u8, 41, 7>               numb_path{this, "numb_path"};
    Field<PKey, 48, 16>            p_key{this, "p_key"};
    Field<u16, 64, 12>             qos_class{this, "qos_class"};
    Field<u8, 76, 4>               sl{this, "sl"};
    Field<Selector, 80, 2>         mtu_selector{this, "mtu_selector", Role::selector};
    Field<Mtu, 82, 6>              mtu{this, "mtu"};
    Field<Selector, 88, 2>         rate_selector{this, "rate_selector", Role::selector};
    Field<Rate, 90, 6>             rate{this, "rate"};
    Field<Selector, 96, 2>         packet_life_time_selector{this, "packet_life_time_selector", Role::selector};
    Field<Timeout, 98, 6>          packet_life_time{this, "packet_life_time"};
    Field<Hex<u8>, 104, 8>         service_id_8msb{this, "service_id_8msb"};
    Field<u8, 112, 2>              independence_selector{this, "independence_selector"};
    Reserved<114, 6>               reserved_114{this};
    Field<u8, 120, 8>              sgid_count{this, "sgid_count", Summary::always};
    Field<u8, 128, 8>              dgid_count{this, "dgid_count", Summary::always};
    Field<Hex<u64>, 136, 56>       service_id_56lsb{this, "service_id_56lsb"};
    Field<Array<Gid, 128>, 192, 0> sdgid{this, "sdgid", MaskBits{0}};

    static constexpr std::size_t entries_in_use(auto self) {
        return std::size_t{self.get(&MultiPathRecord::sgid_count)} + self.get(&MultiPathRecord::dgid_count);
    }
};

/// One node along a path.
struct TraceRecord : Layout<TraceRecord, 46> {
    static constexpr About     about{"TraceRecord", "15.2.5.19"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0039};
    static constexpr Usage     usage{.methods = {Method::get_trace_table}};
    using AskedBy = PathRecord;

    Field<Hex<u64>, 0, 64>   gid_prefix{this, "gid_prefix"};
    Field<u16, 64, 16>       id_generation{this, "id_generation"};
    Reserved<80, 8>          reserved_80{this};
    Field<NodeType, 88, 8>   node_type{this, "node_type", Summary::always};
    Field<Hex<u64>, 96, 64>  node_id{this, "node_id", Summary::always};
    Field<Hex<u64>, 160, 64> chassis_id{this, "chassis_id"};
    Field<Hex<u64>, 224, 64> entry_port_id{this, "entry_port_id"};
    Field<Hex<u64>, 288, 64> exit_port_id{this, "exit_port_id"};
    Field<u8, 352, 8>        entry_port{this, "entry_port", Summary::always};
    Field<u8, 360, 8>        exit_port{this, "exit_port", Summary::always};
};

}  // namespace ibwire
