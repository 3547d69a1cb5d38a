#pragma once

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/umad/devices.hpp>
#include <ibwire/core/detail/join.hpp>
#include <ibwire/ib/capabilities.hpp>
#include <ibwire/opa/lid.hpp>

#include <infiniband/umad.h>

#include <climits>
#include <cstring>

namespace ibwire {
namespace detail {

/// Omni-Path ports give their link layer as InfiniBand, and udev may rename their device.
[[gnu::cold]] inline bool is_omni_path(const std::string& device) {
    std::array<char, PATH_MAX> driver{};
    const std::string link = join(SYS_INFINIBAND "/", device, "/device/driver");
    const bool linked = ::readlink(link.c_str(), driver.data(), driver.size() - 1) > 0;
    return device.starts_with("hfi1") ||
           (linked && std::string_view{driver.data()}.ends_with("/hfi1"));
}

[[gnu::cold]] inline LocalPort to_local_port(const std::string& device, Guid node,
                                             const umad_port_t& raw) {
    LocalPort port;
    port.lid = AnyLid::numbered(raw.base_lid);
    port.guid = Guid{be64toh(raw.port_guid)};
    port.node_guid = node;
    port.prefix = be64toh(raw.gid_prefix);
    port.sm_lid = AnyLid::numbered(raw.sm_lid);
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

[[gnu::cold]] inline Device read_device(const std::string& name) {
    Device device{name, {}, {}};
    umad_ca_t raw{};
    if (name.size() >= UMAD_CA_NAME_LEN) {
        device.error = os_error(join("libibumad cannot use ", name), ENAMETOOLONG);
    } else if (const int failed = umad_get_ca(name.c_str(), &raw); failed < 0) {
        device.error = os_error(join("cannot read device ", name), -failed);
    } else {
        device.node_guid = Guid{be64toh(raw.node_guid)};
        for (const umad_port_t* port : raw.ports) {
            if (port == nullptr) continue;
            device.ports.push_back(to_local_port(name, device.node_guid, *port));
        }
        umad_release_ca(&raw);
    }
    return device;
}

}  // namespace detail

[[gnu::cold]] IBWIRE_INLINE std::string LocalPort::name() const {
    return detail::join(device, " port ", number);
}

[[gnu::cold]] IBWIRE_INLINE Result<std::vector<Device>> list_devices() {
    errno = 0;
    umad_device_node* const list = umad_get_ca_device_list();
    if (list == nullptr && errno != 0 && errno != ENOENT) {
        return os_error("cannot list " SYS_INFINIBAND, errno);
    }
    std::vector<const char*> names;
    for (const umad_device_node* node = list; node != nullptr; node = node->next) {
        auto place = names.begin();
        while (place != names.end() && strverscmp(*place, node->ca_name) < 0) ++place;
        names.insert(place, node->ca_name);
    }
    std::vector<Device> devices(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) devices[i] = detail::read_device(names[i]);
    umad_free_ca_device_list(list);
    return devices;
}

[[gnu::cold]] IBWIRE_INLINE Result<LocalPort> read_port(const char* device, int number) {
    umad_port_t raw{};
    if (const int failed = umad_get_port(device, number, &raw); failed < 0) {
        return os_error("cannot read the port", -failed);
    }
    const Guid node = detail::read_device(raw.ca_name).node_guid;
    LocalPort port = detail::to_local_port(raw.ca_name, node, raw);
    umad_release_port(&raw);
    return port;
}

[[gnu::cold]] IBWIRE_INLINE Result<LocalPort> read_again(const LocalPort& port) {
    umad_port_t raw{};
    const int failed = umad_get_port(port.device.c_str(), static_cast<int>(port.number), &raw);
    if (failed < 0) return os_error(detail::join("cannot read ", port.name()), -failed);
    LocalPort fresh = detail::to_local_port(port.device, port.node_guid, raw);
    umad_release_port(&raw);
    return fresh;
}

}  // namespace ibwire
