// The details that an Omni-Path Notice carries for each generic trap.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/ib/traps.hpp>
#include <ibwire/opa/common.hpp>
#include <ibwire/opa/link.hpp>

namespace ibwire::opa {

/// The generic traps: InfiniBand's numbers, and two more.
namespace trap {
using namespace ibwire::trap;
inline constexpr u16 link_width_downgraded = 2048;
inline constexpr u16 cost_matrix_changed = 2049;
}  // namespace trap

inline constexpr Name own_trap_names[] = {
    {trap::link_width_downgraded, "link width downgraded"},
    {trap::cost_matrix_changed, "cost matrix changed"},
};

inline constexpr auto trap_names = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array{ibwire::trap_names[I]..., own_trap_names[0], own_trap_names[1]};
}(std::make_index_sequence<std::size(ibwire::trap_names)>{});

/// As a field's type: a `u16` that is printed with the name of that trap.
struct TrapNumber;

}  // namespace ibwire::opa

template <>
struct ibwire::Coding<ibwire::opa::TrapNumber> : Coding<u16> {
    static constexpr FieldInfo describe() {
        FieldInfo field = Coding<u16>::describe();
        field.names = opa::trap_names;
        return field;
    }
};

namespace ibwire::opa {

/// Traps 64 to 67.
struct GidTrap : Layout<GidTrap, 64> {
    static constexpr About about{"GidTrap"};

    Field<Gid, 0, 128> gid_addr{this, "gid_addr", Summary::always};
    Reserved<128, 384> reserved_128{this};
};

/// Traps 128 and 2048.
struct LinkStateTrap : Layout<LinkStateTrap, 64> {
    static constexpr About about{"LinkStateTrap"};

    Field<Lid, 0, 32> lid_addr{this, "lid_addr", Summary::always};
    Reserved<32, 480> reserved_32{this};
};

/// Traps 129 to 131.
struct PortErrorTrap : Layout<PortErrorTrap, 64> {
    static constexpr About about{"PortErrorTrap"};

    Field<Lid, 0, 32> lid_addr{this, "lid_addr", Summary::always};
    Field<u8, 32, 8>  port_no{this, "port_no", Summary::always};
    Reserved<40, 472> reserved_40{this};
};

enum class LocalChange : u16 { node_description = 1, link_width_enabled = 2, link_speed_enabled = 4, link_width_downgrade_enabled = 8 };

inline constexpr Name local_change_names[] = {
    {LocalChange::node_description, "NodeDescription"},
    {LocalChange::link_width_enabled, "LinkWidthEnabled"},
    {LocalChange::link_speed_enabled, "LinkSpeedEnabled"},
    {LocalChange::link_width_downgrade_enabled, "LinkWidthDowngradeEnabled"},
};
constexpr Names names_of(LocalChange /*tag*/) { return local_change_names; }

/// Trap 144.
struct LocalChangesTrap : Layout<LocalChangesTrap, 64> {
    static constexpr About about{"LocalChangesTrap"};

    Field<Lid, 0, 32>                     lid_addr{this, "lid_addr", Summary::always};
    Field<Flags<PortCapability>, 32, 32>  capability_mask{this, "capability_mask"};
    Reserved<64, 16>                      reserved_64{this};
    Field<Flags<PortCapability3>, 80, 16> capability_mask3{this, "capability_mask3"};
    Field<Flags<LocalChange>, 96, 16>     change_flags{this, "change_flags", Summary::if_nonzero};
    Reserved<112, 400>                    reserved_112{this};
};

/// Trap 145.
struct SystemImageTrap : Layout<SystemImageTrap, 64> {
    static constexpr About about{"SystemImageTrap"};

    Field<Guid, 0, 64> system_image_guid{this, "system_image_guid", Summary::always};
    Field<Lid, 64, 32> lid_addr{this, "lid_addr", Summary::always};
    Reserved<96, 416>  reserved_96{this};
};

/// Trap 256.
struct BadMKeyTrap : Layout<BadMKeyTrap, 64> {
    static constexpr About about{"BadMKeyTrap"};

    Field<Lid, 0, 32>                lid_addr{this, "lid_addr", Summary::always};
    Field<Lid, 32, 32>               dr_slid{this, "dr_slid"};
    Field<Method, 64, 8>             method{this, "method", Summary::always};
    Field<bool, 72, 1>               dr_notice{this, "dr_notice"};
    Field<bool, 73, 1>               dr_path_truncated{this, "dr_path_truncated"};
    Field<u8, 74, 6>                 dr_hop_count{this, "dr_hop_count"};
    Field<Hex<u16>, 80, 16>          attribute_id{this, "attribute_id", Summary::always};
    Field<u32, 96, 32>               attribute_modifier{this, "attribute_modifier"};
    Field<Secret<Hex<u64>>, 128, 64> m_key{this, "m_key"};
    Field<Array<u8, 8>, 192, 240>    dr_notice_return_path{this, "dr_notice_return_path"};
    Reserved<432, 80>                reserved_432{this};
};

/// Traps 257 and 258. `key` is the P_Key or the Q_Key.
struct BadKeyTrap : Layout<BadKeyTrap, 64> {
    static constexpr About about{"BadKeyTrap"};

    Field<Lid, 0, 32>       lid_addr1{this, "lid_addr1", Summary::always};
    Field<Lid, 32, 32>      lid_addr2{this, "lid_addr2", Summary::always};
    Field<Hex<u32>, 64, 32> key{this, "key", Summary::always};
    Field<u8, 96, 5>        sl{this, "sl"};
    Reserved<101, 27>       reserved_101{this};
    Field<Gid, 128, 128>    gid_addr1{this, "gid_addr1"};
    Field<Gid, 256, 128>    gid_addr2{this, "gid_addr2"};
    Reserved<384, 8>        reserved_384{this};
    Field<u32, 392, 24>     qp1{this, "qp1", Role::qpn};
    Reserved<416, 8>        reserved_416{this};
    Field<u32, 424, 24>     qp2{this, "qp2", Role::qpn};
    Reserved<448, 64>       reserved_448{this};
};

/// Trap 259.
struct BadSwitchPKeyTrap : Layout<BadSwitchPKeyTrap, 64> {
    static constexpr About about{
        "BadSwitchPKeyTrap",
        {},
        "The QPNs are in the top 24 bits of their words, as in libopamgt. A comment in Linux has them in the low 24."};

    Field<Hex<u16>, 0, 16> data_valid{this, "data_valid"};
    Field<PKey, 16, 16>    p_key{this, "p_key", Summary::always};
    Field<Lid, 32, 32>     lid_addr1{this, "lid_addr1", Summary::always};
    Field<Lid, 64, 32>     lid_addr2{this, "lid_addr2", Summary::always};
    Field<u8, 96, 5>       sl{this, "sl"};
    Reserved<101, 27>      reserved_101{this};
    Field<Gid, 128, 128>   gid_addr1{this, "gid_addr1"};
    Field<Gid, 256, 128>   gid_addr2{this, "gid_addr2"};
    Field<u32, 384, 24>    qp1{this, "qp1", Role::qpn};
    Reserved<408, 8>       reserved_408{this};
    Field<u32, 416, 24>    qp2{this, "qp2", Role::qpn};
    Reserved<440, 72>      reserved_440{this};
};

/// Trap 2049, which has no details.
struct CostMatrixTrap : Layout<CostMatrixTrap, 64> {
    static constexpr About about{"CostMatrixTrap"};

    Reserved<0, 512> reserved_0{this};
};

/// The layouts that a notice's details may have.
using TrapDetails = RecordList<GidTrap, LinkStateTrap, PortErrorTrap, LocalChangesTrap, SystemImageTrap, BadMKeyTrap, BadKeyTrap,
                               BadSwitchPKeyTrap, CostMatrixTrap>;

/// The layout of a generic trap's details, or null.
constexpr const RecordInfo* trap_details(u16 number) {
    switch (number) {
    case trap::gid_in_service:
    case trap::gid_out_of_service:
    case trap::multicast_group_created:
    case trap::multicast_group_deleted: return &info<GidTrap>;
    case trap::link_state_changed:
    case trap::link_width_downgraded: return &info<LinkStateTrap>;
    case trap::link_integrity_threshold:
    case trap::buffer_overrun_threshold:
    case trap::flow_control_watchdog: return &info<PortErrorTrap>;
    case trap::local_changes: return &info<LocalChangesTrap>;
    case trap::system_image_guid_changed: return &info<SystemImageTrap>;
    case trap::bad_m_key: return &info<BadMKeyTrap>;
    case trap::bad_p_key:
    case trap::bad_q_key: return &info<BadKeyTrap>;
    case trap::bad_switch_p_key: return &info<BadSwitchPKeyTrap>;
    case trap::cost_matrix_changed: return &info<CostMatrixTrap>;
    default: return nullptr;
    }
}

}  // namespace ibwire::opa
