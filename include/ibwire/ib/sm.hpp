// Subnet managers, and the two attributes that help people find a fault.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

enum class SmState : u8 { not_active = 0, discovering = 1, standby = 2, master = 3 };

inline constexpr Name sm_state_names[] = {
    {SmState::not_active, "Not active"},
    {SmState::discovering, "Discovering"},
    {SmState::standby, "Standby"},
    {SmState::master, "Master"},
};
constexpr Names names_of(SmState /*tag*/) { return sm_state_names; }

struct SMInfo : Layout<SMInfo, 21> {
    static constexpr About     about{"SMInfo", "14.2.5.13"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0020};

    Field<Guid, 0, 64>              guid{this, "guid", Summary::always};
    Field<Secret<Hex<u64>>, 64, 64> sm_key{this, "sm_key"};
    Field<u32, 128, 32>             act_count{this, "act_count"};
    Field<u8, 160, 4>               priority{this, "priority", Summary::always};
    Field<SmState, 164, 4>          sm_state{this, "sm_state", Summary::always};
};

struct SMInfoRecord : Layout<SMInfoRecord, 25> {
    static constexpr About     about{"SMInfoRecord", "15.2.5.10"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0018};
    static constexpr Usage     usage{.short_names = "SMIR"};

    Field<Lid, 0, 16>      lid{this, "lid", Summary::always};
    Reserved<16, 16>       reserved_16{this};
    Field<SMInfo, 32, 168> sm_info{this, "sm_info", Summary::always};
};

struct VendorDiag : Layout<VendorDiag, 64> {
    static constexpr About     about{"VendorDiag", "14.2.5.14", "Follows python-rdma. Wireshark starts the data at byte 2."};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0030};

    Field<u16, 0, 16>     next_index{this, "next_index", Summary::always};
    Reserved<16, 16>      reserved_16{this};
    Field<Bytes, 32, 480> diag_data{this, "diag_data"};
};

struct LedInfo : Layout<LedInfo, 4> {
    static constexpr About     about{"LedInfo", "14.2.5.15"};
    static constexpr Attribute attribute{MgmtClass::subn, 0x0031};

    Field<bool, 0, 1> led_mask{this, "led_mask", Summary::always};
    Reserved<1, 31>   reserved_1{this};
};

}  // namespace ibwire
