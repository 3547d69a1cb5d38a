// The machine's own RDMA devices. Listing them needs no permission and sends nothing.
#pragma once

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/client/transport.hpp>
#include <ibwire/ib/capabilities.hpp>
#include <ibwire/ib/link.hpp>
#include <ibwire/opa/lid.hpp>

#include <infiniband/umad.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>

namespace ibwire {

struct LocalPort : Port {
    std::string device;
    PortState state = PortState::down;
    PhysicalState physical_state = PhysicalState::disabled;
    bool is_ethernet = false;
    bool sends_smps = true;  ///< Not on virtual functions, nor on the GSI half of a split port.

    std::string name() const { return device + " port " + std::to_string(number); }

    std::string_view link_layer() const {
        if (is_ethernet) return "Ethernet";
        return dialect == Dialect::omni_path ? "Omni-Path" : "InfiniBand";
    }
};

struct Device {
    std::string name;
    Guid node_guid;
    std::vector<LocalPort> ports;
    std::optional<Error> error = std::nullopt;  ///< Why only the name could be read.
};

namespace detail {

/// Omni-Path ports give their link layer as InfiniBand, and udev may rename their device.
inline bool is_omni_path(const std::string& device) {
    std::error_code absent;
    const auto driver = std::filesystem::path{SYS_INFINIBAND} / device / "device/driver";
    return device.starts_with("hfi1") ||
           std::filesystem::read_symlink(driver, absent).filename() == "hfi1";
}

inline LocalPort to_local_port(const std::string& device, Guid node, const umad_port_t& raw) {
    LocalPort port;
    port.lid = Lid{static_cast<u16>(raw.base_lid)};
    port.guid = Guid{be64toh(raw.port_guid)};
    port.node_guid = node;
    port.prefix = be64toh(raw.gid_prefix);
    port.sm_lid = Lid{static_cast<u16>(raw.sm_lid)};
    port.sm_sl = static_cast<u8>(raw.sm_sl);
    port.p_keys = std::vector<PKey>(raw.pkeys, raw.pkeys + raw.pkeys_size);
    port.dialect = is_omni_path(device) ? Dialect::omni_path : Dialect::infiniband;
    if (port.dialect == Dialect::omni_path) {
        port.sm_gid =
            opa::address_of(opa::Lid{raw.sm_lid}, opa::Lid{raw.base_lid}, port.prefix).gid;
    }
    port.device = device;
    port.number = static_cast<unsigned>(raw.portnum);
    port.state = static_cast<PortState>(raw.state);
    port.physical_state = static_cast<PhysicalState>(raw.phys_state);
    port.lmc = raw.lmc;
    port.is_ethernet = std::string_view{raw.link_layer} == "Ethernet";
    port.sends_smps = (be32toh(raw.capmask) & static_cast<u32>(PortCapability::sm_disabled)) == 0;
    return port;
}

/// `port` as it is now.
inline Result<LocalPort> read_again(const LocalPort& port) {
    umad_port_t raw{};
    const int failed = umad_get_port(port.device.c_str(), static_cast<int>(port.number), &raw);
    if (failed < 0) return os_error("cannot read " + port.name(), -failed);
    LocalPort fresh = to_local_port(port.device, port.node_guid, raw);
    umad_release_port(&raw);
    return fresh;
}

inline Device read_device(const std::string& name) {
    Device device{name, {}, {}};
    umad_ca_t raw{};
    if (name.size() >= UMAD_CA_NAME_LEN) {
        device.error = os_error("libibumad cannot use " + name, ENAMETOOLONG);
    } else if (const int failed = umad_get_ca(name.c_str(), &raw); failed < 0) {
        device.error = os_error("cannot read device " + name, -failed);
    } else {
        device.node_guid = Guid{be64toh(raw.node_guid)};
        for (const umad_port_t* port : raw.ports) {
            if (port != nullptr)
                device.ports.push_back(to_local_port(name, device.node_guid, *port));
        }
        umad_release_ca(&raw);
    }
    return device;
}

}  // namespace detail

/// In order of name, with mlx5_2 before mlx5_10.
inline Result<std::vector<Device>> list_devices() {
    errno = 0;
    const std::unique_ptr<umad_device_node, void (*)(umad_device_node*)> names{
        umad_get_ca_device_list(), umad_free_ca_device_list};
    if (!names && errno != 0 && errno != ENOENT) {
        return os_error("cannot list " SYS_INFINIBAND, errno);
    }
    std::vector<Device> devices;
    for (const umad_device_node* node = names.get(); node != nullptr; node = node->next) {
        devices.push_back(detail::read_device(node->ca_name));
    }
    std::ranges::sort(devices, [](const Device& a, const Device& b) {
        return strverscmp(a.name.c_str(), b.name.c_str()) < 0;
    });
    return devices;
}

}  // namespace ibwire
