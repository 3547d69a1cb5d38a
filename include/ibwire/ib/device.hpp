// Device management: I/O units, their controllers, and self-tests. Its status codes are `dm_status`.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

enum class ControllerSlot : u8 { empty = 0x0, installed = 0x1, absent = 0xF };

inline constexpr Name controller_slot_names[] = {
    {ControllerSlot::empty, "Empty"},
    {ControllerSlot::installed, "Installed"},
    {ControllerSlot::absent, "No such slot"},
};
constexpr Names names_of(ControllerSlot /*tag*/) { return controller_slot_names; }

struct IOUnitInfo : Layout<IOUnitInfo, 132> {
    static constexpr About     about{"IOUnitInfo", "16.3.3.3"};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0010};

    Field<u16, 0, 16>                         change_id{this, "change_id"};
    Field<u8, 16, 8>                          max_controllers{this, "max_controllers", Summary::always};
    Reserved<24, 6>                           reserved_24{this};
    Field<bool, 30, 1>                        diag_device_id{this, "diag_device_id"};
    Field<bool, 31, 1>                        option_rom{this, "option_rom"};
    Field<Array<ControllerSlot, 4>, 32, 1024> controller_list{this, "controller_list"};

    static constexpr std::size_t entries_in_use(auto self) { return self.get(&IOUnitInfo::max_controllers); }
};

/// What may be done to a controller, and what it may do.
enum class ControllerOperation : u8 {
    send_to = 0x01,
    send_from = 0x02,
    read_to = 0x04,
    read_from = 0x08,
    write_to = 0x10,
    write_from = 0x20,
    atomic_to = 0x40,
    atomic_from = 0x80,
};

inline constexpr Name controller_operation_names[] = {
    {ControllerOperation::send_to, "SendTo"},     {ControllerOperation::send_from, "SendFrom"},
    {ControllerOperation::read_to, "ReadTo"},     {ControllerOperation::read_from, "ReadFrom"},
    {ControllerOperation::write_to, "WriteTo"},   {ControllerOperation::write_from, "WriteFrom"},
    {ControllerOperation::atomic_to, "AtomicTo"}, {ControllerOperation::atomic_from, "AtomicFrom"},
};
constexpr Names names_of(ControllerOperation /*tag*/) { return controller_operation_names; }

struct IOControllerProfile : Layout<IOControllerProfile, 128> {
    static constexpr About     about{"IOControllerProfile", "16.3.3.4"};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0011};

    Field<Guid, 0, 64>                        guid{this, "guid", Summary::always};
    Field<Hex<u32>, 64, 24>                   vendor_id{this, "vendor_id"};
    Reserved<88, 8>                           reserved_88{this};
    Field<Hex<u32>, 96, 32>                   device_id{this, "device_id"};
    Field<Hex<u16>, 128, 16>                  device_version{this, "device_version"};
    Reserved<144, 16>                         reserved_144{this};
    Field<Hex<u32>, 160, 24>                  subsystem_vendor_id{this, "subsystem_vendor_id"};
    Reserved<184, 8>                          reserved_184{this};
    Field<Hex<u32>, 192, 32>                  subsystem_id{this, "subsystem_id"};
    Field<Hex<u16>, 224, 16>                  io_class{this, "io_class"};
    Field<Hex<u16>, 240, 16>                  io_subclass{this, "io_subclass"};
    Field<Hex<u16>, 256, 16>                  protocol{this, "protocol"};
    Field<Hex<u16>, 272, 16>                  protocol_version{this, "protocol_version"};
    Reserved<288, 32>                         reserved_288{this};
    Field<u16, 320, 16>                       send_message_depth{this, "send_message_depth"};
    Reserved<336, 8>                          reserved_336{this};
    Field<u8, 344, 8>                         rdma_read_depth{this, "rdma_read_depth"};
    Field<u32, 352, 32>                       send_message_size{this, "send_message_size"};
    Field<u32, 384, 32>                       rdma_transfer_size{this, "rdma_transfer_size"};
    Field<Flags<ControllerOperation>, 416, 8> controller_operations_mask{this, "controller_operations_mask"};
    Reserved<424, 8>                          reserved_424{this};
    Field<u8, 432, 8>                         service_entries{this, "service_entries"};
    Reserved<440, 72>                         reserved_440{this};
    Field<Text, 512, 512>                     id_string{this, "id_string", Summary::always};
};

struct ServiceEntry : Layout<ServiceEntry, 48> {
    static constexpr About about{"ServiceEntry"};

    Field<Text, 0, 320>      service_name{this, "service_name"};
    Field<Hex<u64>, 320, 64> service_id{this, "service_id"};
};

struct ServiceEntries : Layout<ServiceEntries, 192> {
    static constexpr About     about{"ServiceEntries", "16.3.3.5"};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0012};

    Field<Array<ServiceEntry, 384>, 0, 1536> service_entry{this, "service_entry"};
};

struct DiagnosticTimeout : Layout<DiagnosticTimeout, 4> {
    static constexpr About     about{"DiagnosticTimeout", "16.3.3.6", "One source: python-rdma."};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0020};

    Field<u32, 0, 32> max_diag_time{this, "max_diag_time", Summary::always};
};

// These three have no payload: the attribute modifier names the controller.

struct PrepareToTest : Layout<PrepareToTest, 0> {
    static constexpr About     about{"PrepareToTest", "16.3.3.7", "One source: python-rdma."};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0021};
};

struct TestDeviceOnce : Layout<TestDeviceOnce, 0> {
    static constexpr About     about{"TestDeviceOnce", "16.3.3.8", "One source: python-rdma."};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0022};
};

struct TestDeviceLoop : Layout<TestDeviceLoop, 0> {
    static constexpr About     about{"TestDeviceLoop", "16.3.3.9", "One source: python-rdma."};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0023};
};

struct DiagCode : Layout<DiagCode, 2> {
    static constexpr About     about{"DiagCode", "16.3.3.10", "One source: python-rdma."};
    static constexpr Attribute attribute{MgmtClass::dev_mgt, 0x0024};

    Field<Hex<u16>, 0, 16> diag_code{this, "diag_code", Summary::always};
};

}  // namespace ibwire
