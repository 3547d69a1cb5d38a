// What a class's agent can do, and where its requests and traps should go.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/ib/capabilities.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct ClassPortInfo : Layout<ClassPortInfo, 72> {
    static constexpr About     about{"ClassPortInfo", "13.4.8.1"};
    static constexpr Attribute attribute{MgmtClass::any, 0x0001};
    static constexpr Usage     usage{.short_names = "CPI CP"};

    Field<u8, 0, 8>          base_version{this, "base_version"};
    Field<u8, 8, 8>          class_version{this, "class_version"};
    Field<Hex<u16>, 16, 16>  capability_mask{this, "capability_mask", Summary::always};
    Field<Hex<u32>, 32, 27>  capability_mask2{this, "capability_mask2", Summary::if_nonzero};
    Field<Timeout, 59, 5>    resp_time_value{this, "resp_time_value"};
    Field<Gid, 64, 128>      redirect_gid{this, "redirect_gid"};
    Field<u8, 192, 8>        redirect_tc{this, "redirect_tc"};
    Field<u8, 200, 4>        redirect_sl{this, "redirect_sl"};
    Field<u32, 204, 20>      redirect_fl{this, "redirect_fl"};
    Field<Lid, 224, 16>      redirect_lid{this, "redirect_lid", Summary::if_nonzero};
    Field<PKey, 240, 16>     redirect_p_key{this, "redirect_p_key"};
    Reserved<256, 8>         reserved_256{this};
    Field<u32, 264, 24>      redirect_qp{this, "redirect_qp", Role::qpn};
    Field<Hex<u32>, 288, 32> redirect_q_key{this, "redirect_q_key"};
    Field<Gid, 320, 128>     trap_gid{this, "trap_gid"};
    Field<u8, 448, 8>        trap_tc{this, "trap_tc"};
    Field<u8, 456, 4>        trap_sl{this, "trap_sl"};
    Field<u32, 460, 20>      trap_fl{this, "trap_fl"};
    Field<Lid, 480, 16>      trap_lid{this, "trap_lid"};
    Field<PKey, 496, 16>     trap_p_key{this, "trap_p_key"};
    Field<u8, 512, 8>        trap_hl{this, "trap_hl"};
    Field<u32, 520, 24>      trap_qp{this, "trap_qp", Role::qpn};
    Field<Hex<u32>, 544, 32> trap_q_key{this, "trap_q_key"};
};

}  // namespace ibwire
