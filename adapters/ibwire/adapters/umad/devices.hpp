// The machine's own RDMA devices. Listing them needs no permission and sends nothing.
#pragma once

#include <ibwire/client/transport.hpp>
#include <ibwire/core/detail/config.hpp>
#include <ibwire/ib/link.hpp>

namespace ibwire {

/// A port of one of this machine's devices.
struct LocalPort : Port {
    std::string device;
    PortState state = PortState::down;
    PhysicalState physical_state = PhysicalState::disabled;
    bool is_ethernet = false;
    bool sends_smps = true;  ///< Not on virtual functions, nor on the GSI half of a split port.

    /// "mlx5_0 port 1"
    std::string name() const;

    /// "InfiniBand", "Omni-Path" or "Ethernet".
    std::string_view link_layer() const {
        if (is_ethernet) return "Ethernet";
        return dialect == Dialect::omni_path ? "Omni-Path" : "InfiniBand";
    }
};

/// One of this machine's RDMA devices.
struct Device {
    std::string name;
    Guid node_guid;
    std::vector<LocalPort> ports;
    std::optional<Error> error = std::nullopt;  ///< Why only the name could be read.
};

/// Every device, in order of name, with mlx5_2 before mlx5_10.
Result<std::vector<Device>> list_devices();

/// The port that libibumad means by a device and a number, where null and zero mean its default.
Result<LocalPort> read_port(const char* device, int number);

/// `port` as it is now.
Result<LocalPort> read_again(const LocalPort& port);

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/umad/detail/devices.ipp>
#endif
