// Preloaded by `ibwire run --fake` and `--replay`: libibumad's calls that describe devices.
#include "run/preload/connection.hpp"

#include <cstdio>

using namespace ibwire::tool;

namespace {

std::optional<Greeting> describe(int number = UMAD_ANY_PORT) {
    const Visit fabric = visit(Purpose::describe);
    if (!fabric || !is_port(fabric.greeting, number)) return std::nullopt;
    return fabric.greeting;
}

/// A run that has ended has no devices, which is no error. A node that it refuses is one.
int error_of_listing(const Visit& fabric) {
    return text_of(fabric.greeting.refusal).empty() ? 0 : fabric.greeting.cause;
}

void fill(umad_port_t& port, const Greeting& greeting) {
    port = greeting.port;
    port.pkeys = new ibwire::u16[port.pkeys_size];
    std::copy_n(greeting.p_keys.begin(), port.pkeys_size, port.pkeys);
}

struct NamedNode : umad_device_node {
    std::string name;
};

/// The layout of `umad_ca_pair`, which headers before rdma-core 56 lack.
struct DevicePair {
    struct {
        char name[UMAD_CA_NAME_LEN];
        ibwire::u32 port;
    } smi, gsi;
};

int fill(DevicePair& pair, int number) {
    const auto greeting = describe(number);
    if (!greeting) return failure(ENODEV);
    std::ranges::copy(greeting->device.ca_name, pair.smi.name);
    pair.smi.port = static_cast<ibwire::u32>(greeting->port.portnum);
    pair.gsi = pair.smi;
    return 0;
}

}  // namespace

int umad_get_port(const char* /*device*/, int number, umad_port_t* port) {
    const auto greeting = describe(number);
    if (!greeting) return failure(ENODEV);
    fill(*port, *greeting);
    return 0;
}

int umad_release_port(umad_port_t* port) {
    delete[] std::exchange(port->pkeys, nullptr);
    port->pkeys_size = 0;
    return 0;
}

int umad_get_ca(const char* /*device*/, umad_ca_t* device) {
    const auto greeting = describe();
    if (!greeting) return failure(ENODEV);
    *device = greeting->device;
    fill(*(device->ports[device->numports] = new umad_port_t), *greeting);
    return 0;
}

int umad_release_ca(umad_ca_t* device) {
    for (umad_port_t*& port : device->ports) {
        if (port != nullptr) umad_release_port(port);
        delete std::exchange(port, nullptr);
    }
    return 0;
}

int umad_get_cas_names(char names[][UMAD_CA_NAME_LEN], int room) {
    const Visit fabric = visit(Purpose::describe);
    if (const int cause = error_of_listing(fabric)) return errno = cause, -1;
    if (!fabric || room < 1) return 0;
    std::ranges::copy(fabric.greeting.device.ca_name, names[0]);
    return 1;
}

int umad_get_ca_portguids(const char* /*device*/, __be64* guids, int room) {
    const auto greeting = describe();
    if (!greeting) return failure(ENODEV);
    if (guids == nullptr) return 0;
    const int number = greeting->port.portnum;
    if (number >= room) return failure(ENOMEM);
    *std::fill_n(guids, number, 0) = greeting->port.port_guid;
    return number + 1;
}

umad_device_node* umad_get_ca_device_list() {
    const Visit fabric = visit(Purpose::describe);
    errno = error_of_listing(fabric);
    if (!fabric) return nullptr;
    auto* const node = new NamedNode{{}, fabric.greeting.device.ca_name};
    node->ca_name = node->name.c_str();
    return node;
}

void umad_free_ca_device_list(umad_device_node* head) { delete static_cast<NamedNode*>(head); }

int umad_get_issm_path(const char* /*device*/, int number, char path[], int room) {
    if (!describe(number)) return failure(ENODEV);
    std::snprintf(path, static_cast<std::size_t>(room), "%s", issm_path);
    return 0;
}

// These two came with rdma-core 56. They take other names here, since newer headers declare them.
extern "C" int get_pairs(void* pairs, std::size_t room) asm("umad_get_smi_gsi_pairs");
extern "C" int get_pair(const char* device, ibwire::u8 number, void* pair,
                        unsigned needs_smi) asm("umad_get_smi_gsi_pair_by_ca_name");

int get_pairs(void* pairs, std::size_t room) {
    return room > 0 && fill(*static_cast<DevicePair*>(pairs), UMAD_ANY_PORT) == 0 ? 1 : 0;
}

int get_pair(const char* /*device*/, ibwire::u8 number, void* pair, unsigned /*needs_smi*/) {
    return fill(*static_cast<DevicePair*>(pair), number);
}
