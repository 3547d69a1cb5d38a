// An event, as a node traps it and as the SA reports it.
#pragma once

#include <ibwire/ib/notice.hpp>
#include <ibwire/opa/traps.hpp>

namespace ibwire::opa {

/// In a vendor's notice, `producer_type` is the vendor's OUI and `trap_number` its device id.
/// Read the details with their layout: `view<opa::LinkStateTrap>(notice.get(&opa::Notice::data_details))`.
struct Notice : Layout<Notice, 96> {
    static constexpr About     about{"Notice"};
    static constexpr Attribute attribute{MgmtClass::any, 0x0002, Dialect::omni_path};
    static constexpr Usage     usage{.methods = {Method::get, Method::set, Method::trap, Method::report}};

    Field<u8, 0, 1>           is_generic{this, "is_generic"};
    Field<NoticeType, 1, 7>   type{this, "type", Summary::always};
    Field<u32, 8, 24>         producer_type{this, "producer_type"};
    Field<TrapNumber, 32, 16> trap_number{this, "trap_number", Role::trap, Summary::always};
    Field<bool, 48, 1>        notice_toggle{this, "notice_toggle"};
    Field<u16, 49, 15>        notice_count{this, "notice_count"};
    Field<Lid, 64, 32>        issuer_lid{this, "issuer_lid", Summary::always};
    Reserved<96, 32>          reserved_96{this};
    Field<Gid, 128, 128>      issuer_gid{this, "issuer_gid"};
    Field<Overlay, 256, 512>  data_details{this, "data_details", Summary::always};

    static constexpr const RecordInfo* overlay(auto self) {
        return self.get(&Notice::is_generic) != 0 ? trap_details(self.get(&Notice::trap_number)) : nullptr;
    }
};

}  // namespace ibwire::opa
