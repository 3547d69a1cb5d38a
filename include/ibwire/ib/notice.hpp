// Events, and subscriptions to them.
#pragma once

#include <ibwire/ib/traps.hpp>

namespace ibwire {

enum class NoticeType : u16 {
    fatal = 0,
    urgent = 1,
    security = 2,
    subnet_management = 3,
    informational = 4,
    empty = 0x7F,
    any = 0xFFFF,
};

inline constexpr Name notice_type_names[] = {
    {NoticeType::fatal, "Fatal"},
    {NoticeType::urgent, "Urgent"},
    {NoticeType::security, "Security"},
    {NoticeType::subnet_management, "SubnetManagement"},
    {NoticeType::informational, "Informational"},
    {NoticeType::empty, "Empty"},
    {NoticeType::any, "Any"},
};
constexpr Names names_of(NoticeType /*tag*/) { return notice_type_names; }

/// In a vendor's notice, `producer_type` is the vendor's OUI and `trap_number` its device id.
/// Read the details with their layout: `view<LinkStateTrap>(notice.get(&Notice::data_details))`.
template <MgmtClass Class>
struct BasicNotice : Layout<BasicNotice<Class>, 64> {
    static constexpr About     about{"Notice", "13.4.8.2"};
    static constexpr Attribute attribute{Class, 0x0002};
    static constexpr Usage     usage{.methods = {Method::get, Method::set, Method::trap, Method::report}};

    Field<u8, 0, 1>                  is_generic{this, "is_generic"};  // A number, as in InformInfo.
    Field<NoticeType, 1, 7>          type{this, "type", Summary::always};
    Field<u32, 8, 24>                producer_type{this, "producer_type"};
    Field<TrapNumber<Class>, 32, 16> trap_number{this, "trap_number", Role::trap, Summary::always};
    Field<Lid, 48, 16>               issuer_lid{this, "issuer_lid", Summary::always};
    Field<bool, 64, 1>               notice_toggle{this, "notice_toggle"};
    Field<u16, 65, 15>               notice_count{this, "notice_count"};
    Field<Overlay, 80, 432>          data_details{this, "data_details", Summary::always};

    static constexpr const RecordInfo* overlay(auto self) {
        return self.get(&BasicNotice::is_generic) != 0 ? trap_details<Class>(self.get(&BasicNotice::trap_number)) : nullptr;
    }
};

// Two classes give trap numbers meanings of their own.
using Notice = BasicNotice<MgmtClass::any>;
using BaseboardNotice = BasicNotice<MgmtClass::baseboard>;
using CongestionNotice = BasicNotice<MgmtClass::congestion>;

/// A notice as the SA reports it to a subscriber. An SMP has no room for the GID.
struct SaNotice : Layout<SaNotice, 80> {
    static constexpr About     about{"Notice", "13.4.8.2"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0002};
    static constexpr Usage     usage{.methods = {Method::report}};

    Field<Notice, 0, 512> notice{this, "notice", Summary::always};
    Field<Gid, 512, 128>  issuer_gid{this, "issuer_gid"};
};

struct InformInfo : Layout<InformInfo, 36> {
    static constexpr About     about{"InformInfo", "13.4.8.3"};
    static constexpr Attribute attribute{MgmtClass::any, 0x0003};
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<Gid, 0, 128>         gid{this, "gid", Summary::if_nonzero};
    Field<Lid, 128, 16>        lid_range_begin{this, "lid_range_begin"};
    Field<Lid, 144, 16>        lid_range_end{this, "lid_range_end"};
    Reserved<160, 16>          reserved_160{this};
    Field<u8, 176, 8>          is_generic{this, "is_generic"};
    Field<u8, 184, 8>          subscribe{this, "subscribe", Summary::always};
    Field<NoticeType, 192, 16> type{this, "type"};
    Field<u16, 208, 16>        trap_number{this, "trap_number", Role::trap, Summary::always};
    Field<u32, 224, 24>        qpn{this, "qpn", Role::qpn};
    Reserved<248, 3>           reserved_248{this};
    Field<Timeout, 251, 5>     resp_time_value{this, "resp_time_value"};
    Reserved<256, 8>           reserved_256{this};
    Field<u32, 264, 24>        producer_type{this, "producer_type"};
};

struct InformInfoRecord : Layout<InformInfoRecord, 60> {
    static constexpr About     about{"InformInfoRecord", "15.2.5.12"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x00F3};
    static constexpr Usage     usage{.on_omni_path = true, .short_names = "IIR", .miscompared = ~all_ones(4)};  // The later fields.

    Field<Gid, 0, 128>          subscriber_gid{this, "subscriber_gid", Summary::always};
    Field<u16, 128, 16>         enumeration{this, "enumeration"};
    Reserved<144, 48>           reserved_144{this};
    Field<InformInfo, 192, 288> inform_info{this, "inform_info", Summary::always};
};

}  // namespace ibwire
