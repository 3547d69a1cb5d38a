#include "run/devices.hpp"

#include "common/standard_output.hpp"

#include <ibwire/adapters/umad/devices.hpp>
#include <ibwire/print/text.hpp>

#include <fmt/format.h>

namespace ibwire::tool {
namespace {

void print_json(Output& out, const LocalPort& port) {
    out << fmt::format(R"({{"number":{},"link_layer":"{}","state":"{}","physical_state":"{}",)"
                       R"("lid":{},"lmc":{},"sm_lid":{},"port_guid":"{}","gid":"{}"}})",
                       port.number, port.link_layer(), to_string(port.state),
                       to_string(port.physical_state), port.lid.value(), port.lmc,
                       port.sm_lid.value(), to_string(port.guid), to_string(port.gid()));
}

void print_json(Output& out, const Device& device) {
    print_json_string(out << R"({"name":)", device.name);
    out << R"(,"node_guid":")" << to_string(device.node_guid) << R"(","ports":[)";
    for (const LocalPort& port : device.ports) {
        if (&port != device.ports.data()) out << ',';
        print_json(out, port);
    }
    out << "]}\n";
}

void print_table(Output& out, std::span<const Device> devices) {
    std::size_t width = std::string_view{"DEVICE"}.size();
    for (const Device& device : devices) width = std::max(width, printable(device.name).size());
    const auto row = [&](const std::string& name, const auto&... cells) {
        out << fmt::format("{:{}}  {:18}  {:>4}  {:10}  {:6}  {:>5}  {:>6}  {}\n", name, width,
                           cells...);
    };
    row("DEVICE", "NODE GUID", "PORT", "LINK", "STATE", "LID", "SM LID", "GID");
    for (const Device& device : devices) {
        for (const LocalPort& port : device.ports) {
            row(printable(device.name), to_string(device.node_guid), port.number, port.link_layer(),
                to_string(port.state), port.lid.value(), port.sm_lid.value(),
                to_string(port.gid()));
        }
    }
}

}  // namespace

int show_devices(bool json) {
    Result<std::vector<Device>> devices = list_devices();
    if (!devices) return fail(exit_usage, devices.error().message);
    if (devices->empty()) return fail(exit_done, "this machine has no RDMA device");

    int status = exit_done;
    for (const Device& device : *devices) {
        if (device.error) status = fail(exit_failed, printable(device.error->message));
    }
    std::erase_if(*devices, [](const Device& device) { return device.error.has_value(); });

    StandardOutput out;
    if (json) {
        for (const Device& device : *devices) print_json(out, device);
    } else {
        print_table(out, *devices);
    }
    return out.close(status);
}

}  // namespace ibwire::tool
