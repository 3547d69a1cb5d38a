// The details that a Notice carries for each generic trap.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/ib/capabilities.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

/// The generic traps of subnet management. Fields hold plain numbers, since a vendor's notice has a device id there.
namespace trap {
inline constexpr u16 gid_in_service = 64;
inline constexpr u16 gid_out_of_service = 65;
inline constexpr u16 multicast_group_created = 66;
inline constexpr u16 multicast_group_deleted = 67;
inline constexpr u16 link_state_changed = 128;
inline constexpr u16 link_integrity_threshold = 129;
inline constexpr u16 buffer_overrun_threshold = 130;
inline constexpr u16 flow_control_watchdog = 131;
inline constexpr u16 local_changes = 144;
inline constexpr u16 system_image_guid_changed = 145;
inline constexpr u16 bad_m_key = 256;
inline constexpr u16 bad_p_key = 257;
inline constexpr u16 bad_q_key = 258;
inline constexpr u16 bad_switch_p_key = 259;
inline constexpr u16 any = 0xFFFF;  ///< In a subscription.

inline constexpr u16 bad_cc_key = 0;   ///< Of congestion control.
inline constexpr u16 bad_b_key = 259;  ///< Of baseboard management.
}  // namespace trap

inline constexpr Name trap_names[] = {
    {trap::gid_in_service, "GID in service"},
    {trap::gid_out_of_service, "GID out of service"},
    {trap::multicast_group_created, "multicast group created"},
    {trap::multicast_group_deleted, "multicast group deleted"},
    {trap::link_state_changed, "link state changed"},
    {trap::link_integrity_threshold, "link integrity threshold"},
    {trap::buffer_overrun_threshold, "buffer overrun threshold"},
    {trap::flow_control_watchdog, "flow control watchdog"},
    {trap::local_changes, "local changes"},
    {trap::system_image_guid_changed, "system image GUID changed"},
    {trap::bad_m_key, "bad M_Key"},
    {trap::bad_p_key, "bad P_Key"},
    {trap::bad_q_key, "bad Q_Key"},
    {trap::bad_switch_p_key, "bad P_Key at a switch"},
};
inline constexpr Name baseboard_trap_names[] = {{trap::bad_b_key, "bad B_Key"}};
inline constexpr Name congestion_trap_names[] = {{trap::bad_cc_key, "bad CC_Key"}};

/// As a field's type: a `u16` that is printed with the name that `Class` gives to that trap.
template <MgmtClass Class>
struct TrapNumber;

template <MgmtClass Class>
struct Coding<TrapNumber<Class>> : Coding<u16> {
    static constexpr FieldInfo describe() {
        FieldInfo field = Coding<u16>::describe();
        field.names = Class == MgmtClass::baseboard    ? Names{baseboard_trap_names}
                      : Class == MgmtClass::congestion ? Names{congestion_trap_names}
                                                       : Names{trap_names};
        return field;
    }
};

/// Traps 64 to 67.
struct GidTrap : Layout<GidTrap, 54> {
    static constexpr About about{"GidTrap", "14.2.5.1"};

    Reserved<0, 48>     reserved_0{this};
    Field<Gid, 48, 128> gid_addr{this, "gid_addr", Summary::always};
    Reserved<176, 256>  reserved_176{this};
};

/// Trap 128.
struct LinkStateTrap : Layout<LinkStateTrap, 54> {
    static constexpr About about{"LinkStateTrap", "14.2.5.1"};

    Field<Lid, 0, 16> lid_addr{this, "lid_addr", Summary::always};
    Reserved<16, 416> reserved_16{this};
};

/// Traps 129 to 131.
struct PortErrorTrap : Layout<PortErrorTrap, 54> {
    static constexpr About about{"PortErrorTrap", "14.2.5.1"};

    Reserved<0, 16>    reserved_0{this};
    Field<Lid, 16, 16> lid_addr{this, "lid_addr", Summary::always};
    Field<u8, 32, 8>   port_no{this, "port_no", Summary::always};
    Reserved<40, 392>  reserved_40{this};
};

enum class LocalChange : u16 {
    node_description = 0x01,
    link_width_enabled = 0x02,
    link_speed_enabled = 0x04,
    sm_priority = 0x08,
    hierarchy_info = 0x10,
    capability_mask2 = 0x20,
};

inline constexpr Name local_change_names[] = {
    {LocalChange::node_description, "NodeDescription"},    {LocalChange::link_width_enabled, "LinkWidthEnabled"},
    {LocalChange::link_speed_enabled, "LinkSpeedEnabled"}, {LocalChange::sm_priority, "SMPriority"},
    {LocalChange::hierarchy_info, "HierarchyInfo"},        {LocalChange::capability_mask2, "CapabilityMask2"},
};
constexpr Names names_of(LocalChange /*tag*/) { return local_change_names; }

/// Trap 144.
struct LocalChangesTrap : Layout<LocalChangesTrap, 54> {
    static constexpr About about{"LocalChangesTrap", "14.2.5.1"};

    Reserved<0, 16>                       reserved_0{this};
    Field<Lid, 16, 16>                    lid_addr{this, "lid_addr", Summary::always};
    Reserved<32, 15>                      reserved_32{this};
    Field<bool, 47, 1>                    other_local_changes{this, "other_local_changes"};
    Field<Flags<PortCapability>, 48, 32>  capability_mask{this, "capability_mask"};
    Field<Flags<LocalChange>, 80, 16>     change_flags{this, "change_flags", Summary::if_nonzero};
    Field<Flags<PortCapability2>, 96, 16> capability_mask2{this, "capability_mask2"};
    Reserved<112, 320>                    reserved_112{this};
};

/// Trap 145.
struct SystemImageTrap : Layout<SystemImageTrap, 54> {
    static constexpr About about{"SystemImageTrap", "14.2.5.1"};

    Reserved<0, 16>     reserved_0{this};
    Field<Lid, 16, 16>  lid_addr{this, "lid_addr", Summary::always};
    Reserved<32, 16>    reserved_32{this};
    Field<Guid, 48, 64> system_image_guid{this, "system_image_guid", Summary::always};
    Reserved<112, 320>  reserved_112{this};
};

/// Trap 256.
struct BadMKeyTrap : Layout<BadMKeyTrap, 54> {
    static constexpr About about{"BadMKeyTrap", "14.2.5.1"};

    Reserved<0, 16>                  reserved_0{this};
    Field<Lid, 16, 16>               lid_addr{this, "lid_addr", Summary::always};
    Field<Lid, 32, 16>               dr_slid{this, "dr_slid"};
    Field<Method, 48, 8>             method{this, "method", Summary::always};
    Reserved<56, 8>                  reserved_56{this};
    Field<Hex<u16>, 64, 16>          attribute_id{this, "attribute_id", Summary::always};
    Field<u32, 80, 32>               attribute_modifier{this, "attribute_modifier"};
    Field<Secret<Hex<u64>>, 112, 64> m_key{this, "m_key"};
    Reserved<176, 8>                 reserved_176{this};
    Field<bool, 184, 1>              dr_notice{this, "dr_notice"};
    Field<bool, 185, 1>              dr_path_truncated{this, "dr_path_truncated"};
    Field<u8, 186, 6>                dr_hop_count{this, "dr_hop_count"};
    Field<Array<u8, 8>, 192, 240>    dr_notice_return_path{this, "dr_notice_return_path"};
};

/// Traps 257 and 258. `key` is the P_Key or the Q_Key.
struct BadKeyTrap : Layout<BadKeyTrap, 54> {
    static constexpr About about{"BadKeyTrap", "14.2.5.1"};

    Reserved<0, 16>         reserved_0{this};
    Field<Lid, 16, 16>      lid_addr1{this, "lid_addr1", Summary::always};
    Field<Lid, 32, 16>      lid_addr2{this, "lid_addr2", Summary::always};
    Field<Hex<u32>, 48, 32> key{this, "key", Summary::always};
    Field<u8, 80, 4>        sl{this, "sl"};
    Reserved<84, 4>         reserved_84{this};
    Field<u32, 88, 24>      qp1{this, "qp1", Role::qpn};
    Reserved<112, 8>        reserved_112{this};
    Field<u32, 120, 24>     qp2{this, "qp2", Role::qpn};
    Field<Gid, 144, 128>    gid_addr1{this, "gid_addr1"};
    Field<Gid, 272, 128>    gid_addr2{this, "gid_addr2"};
    Reserved<400, 32>       reserved_400{this};
};

/// Trap 259.
struct BadSwitchPKeyTrap : Layout<BadSwitchPKeyTrap, 54> {
    static constexpr About about{"BadSwitchPKeyTrap", "14.2.5.1"};

    Field<Hex<u16>, 0, 16> data_valid{this, "data_valid"};
    Field<Lid, 16, 16>     lid_addr1{this, "lid_addr1", Summary::always};
    Field<Lid, 32, 16>     lid_addr2{this, "lid_addr2", Summary::always};
    Field<PKey, 48, 16>    p_key{this, "p_key", Summary::always};
    Field<u8, 64, 4>       sl{this, "sl"};
    Reserved<68, 4>        reserved_68{this};
    Field<u32, 72, 24>     qp1{this, "qp1", Role::qpn};
    Reserved<96, 8>        reserved_96{this};
    Field<u32, 104, 24>    qp2{this, "qp2", Role::qpn};
    Field<Gid, 128, 128>   gid_addr1{this, "gid_addr1"};
    Field<Gid, 256, 128>   gid_addr2{this, "gid_addr2"};
    Field<Lid, 384, 16>    sw_lid_addr{this, "sw_lid_addr", Summary::always};
    Field<u8, 400, 8>      port_no{this, "port_no", Summary::always};
    Reserved<408, 24>      reserved_408{this};
};

struct BadBKeyTrap : Layout<BadBKeyTrap, 54> {
    static constexpr About about{"BadBKeyTrap", {}, "One source: OpenSM."};

    Field<Lid, 0, 16>                lid_addr{this, "lid_addr", Summary::always};
    Field<Method, 16, 8>             method{this, "method", Summary::always};
    Reserved<24, 8>                  reserved_24{this};
    Field<Hex<u16>, 32, 16>          attribute_id{this, "attribute_id", Summary::always};
    Field<u32, 48, 32>               attribute_modifier{this, "attribute_modifier"};
    Reserved<80, 8>                  reserved_80{this};
    Field<u32, 88, 24>               qp{this, "qp"};
    Field<Secret<Hex<u64>>, 112, 64> b_key{this, "b_key"};
    Field<Gid, 176, 128>             gid_addr{this, "gid_addr"};
    Reserved<304, 128>               reserved_304{this};
};

struct BadCCKeyTrap : Layout<BadCCKeyTrap, 54> {
    static constexpr About about{"BadCCKeyTrap", {}, "One source: OpenSM."};

    Field<Lid, 0, 16>                slid{this, "slid", Summary::always};
    Field<Method, 16, 8>             method{this, "method", Summary::always};
    Reserved<24, 8>                  reserved_24{this};
    Field<Hex<u16>, 32, 16>          attribute_id{this, "attribute_id", Summary::always};
    Reserved<48, 16>                 reserved_48{this};
    Field<u32, 64, 32>               attribute_modifier{this, "attribute_modifier"};
    Reserved<96, 8>                  reserved_96{this};
    Field<u32, 104, 24>              qp{this, "qp"};
    Field<Secret<Hex<u64>>, 128, 64> cc_key{this, "cc_key"};
    Field<Gid, 192, 128>             source_gid{this, "source_gid"};
    Reserved<320, 112>               reserved_320{this};
};

/// The layout of a generic trap's details, or null. A template, so that it costs nothing to compile until it is used.
template <MgmtClass Class>
constexpr const RecordInfo* trap_details(u16 number) {
    if constexpr (Class == MgmtClass::baseboard) {
        return number == trap::bad_b_key ? info_of<BadBKeyTrap>() : nullptr;
    } else if constexpr (Class == MgmtClass::congestion) {
        return number == trap::bad_cc_key ? info_of<BadCCKeyTrap>() : nullptr;
    } else {
        switch (number) {
        case trap::gid_in_service:
        case trap::gid_out_of_service:
        case trap::multicast_group_created:
        case trap::multicast_group_deleted: return info_of<GidTrap>();
        case trap::link_state_changed: return info_of<LinkStateTrap>();
        case trap::link_integrity_threshold:
        case trap::buffer_overrun_threshold:
        case trap::flow_control_watchdog: return info_of<PortErrorTrap>();
        case trap::local_changes: return info_of<LocalChangesTrap>();
        case trap::system_image_guid_changed: return info_of<SystemImageTrap>();
        case trap::bad_m_key: return info_of<BadMKeyTrap>();
        case trap::bad_p_key:
        case trap::bad_q_key: return info_of<BadKeyTrap>();
        case trap::bad_switch_p_key: return info_of<BadSwitchPKeyTrap>();
        default: return nullptr;
        }
    }
}

}  // namespace ibwire
