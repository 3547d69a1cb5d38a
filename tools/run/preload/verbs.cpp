// Preloaded for an Omni-Path fabric: as much of libibverbs as libopamgt needs to open a port. That
// is a device, and the events which say that its port has changed.
#include "run/preload/connection.hpp"

#include <infiniband/verbs.h>

using namespace ibwire::tool;

namespace {

struct DeviceList {
    ibv_device* entries[2]{};  ///< First, since the program gives back only its address.
    ibv_device device{};
};

struct OpenDevice : ibv_context {
    ibv_device own;  ///< It outlives the list that it came from.
    int port_number;
};

int refuse() { return errno = EOPNOTSUPP; }

}  // namespace

ibv_device** ibv_get_device_list(int* count) {
    const Visit fabric = visit(Purpose::describe);
    auto* const list = new DeviceList;
    if (count != nullptr) *count = fabric ? 1 : 0;
    if (!fabric) return list->entries;
    set_text(list->device.name, text_of(fabric.greeting.device.ca_name));
    list->device.node_type = static_cast<ibv_node_type>(fabric.greeting.device.node_type);
    list->device.transport_type = IBV_TRANSPORT_IB;
    list->entries[0] = &list->device;
    return list->entries;
}

void ibv_free_device_list(ibv_device** list) { delete reinterpret_cast<DeviceList*>(list); }

__be64 ibv_get_device_guid(ibv_device* /*device*/) {
    return visit(Purpose::describe).greeting.device.node_guid;
}

int ibv_get_device_index(ibv_device* /*device*/) { return -1; }

ibv_context* ibv_open_device(ibv_device* device) {
    Visit fabric = visit(Purpose::watch_port);
    if (!fabric) return errno = fabric.greeting.cause, nullptr;
    auto* const open = new OpenDevice{{}, *device, fabric.greeting.port.portnum};
    open->device = &open->own;
    open->cmd_fd = -1;
    open->async_fd = fabric.socket.release();
    return open;
}

int ibv_close_device(ibv_context* context) {
    close(context->async_fd);
    delete static_cast<OpenDevice*>(context);
    return 0;
}

int ibv_get_async_event(ibv_context* context, ibv_async_event* event) {
    PortEvent told{};
    const ssize_t size = read(context->async_fd, &told, sizeof told);
    *event = {};
    // libopamgt looks at the event whatever is returned.
    event->event_type = IBV_EVENT_DEVICE_FATAL;
    if (size == 0) {
        // The run is over, and its socket stays readable. A program that asks again must not spin.
        usleep(100'000);
        errno = EIO;
    }
    if (size <= 0) return -1;
    event->element.port_num = static_cast<OpenDevice*>(context)->port_number;
    switch (told) {
    case PortEvent::active: event->event_type = IBV_EVENT_PORT_ACTIVE; break;
    case PortEvent::inactive: event->event_type = IBV_EVENT_PORT_ERR; break;
    case PortEvent::lid: event->event_type = IBV_EVENT_LID_CHANGE; break;
    case PortEvent::p_keys: event->event_type = IBV_EVENT_PKEY_CHANGE; break;
    case PortEvent::manager: event->event_type = IBV_EVENT_SM_CHANGE; break;
    case PortEvent::gid: event->event_type = IBV_EVENT_GID_CHANGE; break;
    }
    return 0;
}

void ibv_ack_async_event(ibv_async_event* /*event*/) {}

// The other calls that take an open device would look in it for a driver, so they are refused here.
// The parentheses keep off the header's macros.
int ibv_query_device(ibv_context* /*context*/, ibv_device_attr* /*facts*/) { return refuse(); }
int(ibv_query_port)(ibv_context* /*context*/, uint8_t /*port*/, _compat_ibv_port_attr* /*facts*/) {
    return refuse();
}
int ibv_query_gid(ibv_context* /*context*/, uint8_t /*port*/, int /*index*/, ibv_gid* /*gid*/) {
    return refuse(), -1;
}
int ibv_query_pkey(ibv_context* /*context*/, uint8_t /*port*/, int /*index*/, __be16* /*key*/) {
    return refuse(), -1;
}
int _ibv_query_gid_ex(ibv_context* /*context*/, uint32_t /*port*/, uint32_t /*index*/,
                      ibv_gid_entry* /*entry*/, uint32_t /*flags*/, size_t /*size*/) {
    return refuse();
}
ssize_t _ibv_query_gid_table(ibv_context* /*context*/, ibv_gid_entry* /*entries*/, size_t /*room*/,
                             uint32_t /*flags*/, size_t /*size*/) {
    return -refuse();
}
int ibv_get_pkey_index(ibv_context* /*context*/, uint8_t /*port*/, __be16 /*key*/) {
    return refuse(), -1;
}
ibv_pd* ibv_import_pd(ibv_context* /*context*/, uint32_t /*handle*/) { return refuse(), nullptr; }
ibv_dm* ibv_import_dm(ibv_context* /*context*/, uint32_t /*handle*/) { return refuse(), nullptr; }
ibv_pd* ibv_alloc_pd(ibv_context* /*context*/) { return refuse(), nullptr; }
ibv_comp_channel* ibv_create_comp_channel(ibv_context* /*context*/) { return refuse(), nullptr; }
ibv_cq* ibv_create_cq(ibv_context* /*context*/, int /*size*/, void* /*own*/,
                      ibv_comp_channel* /*channel*/, int /*vector*/) {
    return refuse(), nullptr;
}
