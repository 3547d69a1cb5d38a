// Membership of multicast groups.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/ib/rate.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

enum class JoinState : u8 { full_member = 1, non_member = 2, send_only_non_member = 4, send_only_full_member = 8 };

inline constexpr Name join_state_names[] = {
    {JoinState::full_member, "FullMember"},
    {JoinState::non_member, "NonMember"},
    {JoinState::send_only_non_member, "SendOnlyNonMember"},
    {JoinState::send_only_full_member, "SendOnlyFullMember"},
};
constexpr Names names_of(JoinState /*tag*/) { return join_state_names; }

enum class MulticastScope : u8 { link_local = 0x2, site_local = 0x5, organization_local = 0x8, global = 0xE };

inline constexpr Name multicast_scope_names[] = {
    {MulticastScope::link_local, "Link-local"},
    {MulticastScope::site_local, "Site-local"},
    {MulticastScope::organization_local, "Organization-local"},
    {MulticastScope::global, "Global"},
};
constexpr Names names_of(MulticastScope /*tag*/) { return multicast_scope_names; }

struct MCMemberRecord : Layout<MCMemberRecord, 52> {
    static constexpr About     about{"MCMemberRecord", "15.2.5.17"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0038};
    static constexpr Usage     usage{
            .methods = {Method::get, Method::get_table, Method::set, Method::delete_}, .on_omni_path = true, .short_names = "MCMR"};

    Field<Gid, 0, 128>              mgid{this, "mgid", Summary::always};
    Field<Gid, 128, 128>            port_gid{this, "port_gid", Role::parameter, Summary::if_nonzero};
    Field<Hex<u32>, 256, 32>        q_key{this, "q_key"};
    Field<Lid, 288, 16>             mlid{this, "mlid", Summary::if_nonzero};
    Field<Selector, 304, 2>         mtu_selector{this, "mtu_selector", Role::selector};
    Field<Mtu, 306, 6>              mtu{this, "mtu"};
    Field<u8, 312, 8>               t_class{this, "t_class"};
    Field<PKey, 320, 16>            p_key{this, "p_key"};
    Field<Selector, 336, 2>         rate_selector{this, "rate_selector", Role::selector};
    Field<Rate, 338, 6>             rate{this, "rate"};
    Field<Selector, 344, 2>         packet_life_time_selector{this, "packet_life_time_selector", Role::selector};
    Field<Timeout, 346, 6>          packet_life_time{this, "packet_life_time"};
    Field<u8, 352, 4>               sl{this, "sl"};
    Field<u32, 356, 20>             flow_label{this, "flow_label"};
    Field<u8, 376, 8>               hop_limit{this, "hop_limit"};
    Field<MulticastScope, 384, 4>   scope{this, "scope"};
    Field<Flags<JoinState>, 388, 4> join_state{this, "join_state", Role::parameter, Summary::if_nonzero};
    Field<bool, 392, 1>             proxy_join{this, "proxy_join", Role::parameter};
    Reserved<393, 23>               reserved_393{this};
};

}  // namespace ibwire
