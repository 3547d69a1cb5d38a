#include "run/stand_in.hpp"

#include "common/adapters.hpp"

#include <ibwire/adapters/trace/replay.hpp>
#include <ibwire/client/calls/smp.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/opa/lid.hpp>

namespace ibwire::tool {
namespace {

template <std::size_t Size>
void set_text(char (&field)[Size], std::string_view text) {
    text.copy(field, Size - 1);
}

/// An active port, as far as any transport describes it.
Result<Greeting> describe(const Port& port, std::string_view kind) {
    if (port.number >= UMAD_CA_MAX_PORTS) {
        return Error::malformed("libibumad cannot show port " + std::to_string(port.number) +
                                ": it ends at " + std::to_string(UMAD_CA_MAX_PORTS - 1));
    }
    const char* const name = port.dialect == Dialect::omni_path ? "hfi1_0" : "ibwire0";
    Greeting greeting{};
    umad_ca_t& device = greeting.device;
    set_text(device.ca_name, name);
    set_text(device.ca_type, kind);
    device.node_type =
        static_cast<u8>(port.number == 0 ? NodeType::switch_ : NodeType::channel_adapter);
    device.numports = static_cast<int>(port.number);
    device.node_guid = device.system_guid = htobe64(port.node_guid.value());

    umad_port_t& raw = greeting.port;
    set_text(raw.ca_name, name);
    set_text(raw.link_layer, "InfiniBand");
    raw.portnum = device.numports;
    raw.base_lid = port.lid.value();
    raw.lmc = port.lmc;
    raw.sm_lid = opa::lid_of({.lid = port.sm_lid, .gid = port.sm_gid}).value();
    raw.sm_sl = port.sm_sl;
    raw.state = static_cast<u8>(PortState::active);
    raw.phys_state = static_cast<u8>(PhysicalState::link_up);
    raw.gid_prefix = htobe64(port.prefix);
    raw.port_guid = htobe64(port.guid.value());
    raw.pkeys_size = static_cast<unsigned>(std::min(port.p_keys.size(), Greeting::max_p_keys));
    for (unsigned i = 0; i < raw.pkeys_size; ++i) greeting.p_keys[i] = port.p_keys[i].value();
    return greeting;
}

/// A fake node also tells what a real one's driver would ask it.
Result<Greeting> describe(FakePort& transport) {
    Client client{transport};
    const Result<Port> port = client.port();
    const auto node = client.call(smp::get<NodeInfo>(Route{}));
    const auto link = client.call(smp::get<PortInfo>(Route{}));
    if (!port || !node || !link) return Error::malformed("the fake node does not describe itself");

    Result<Greeting> greeting = describe(*port, "ibwire fake");
    if (!greeting) return greeting;
    greeting->device.node_type = static_cast<u8>(node->get(&NodeInfo::node_type));
    greeting->device.system_guid = htobe64(node->get(&NodeInfo::system_image_guid).value());
    greeting->port.capmask = htobe32(link->get(&PortInfo::capability_mask).value());
    greeting->port.rate = static_cast<unsigned>(
        gbps(link->get(&PortInfo::link_width_active), link->get(&PortInfo::link_speed)));
    return greeting;
}

Result<StandIn> fake_stand_in(const RunOptions& options) {
    Result<FakePort> port = open_fake(*options.fake, options.node);
    if (!port) return port.error();
    const Result<Greeting> greeting = describe(*port);
    if (!greeting) return greeting.error();
    return StandIn{*std::move(port), *greeting};
}

Result<StandIn> replay_stand_in(const std::string& path) {
    Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    if (replay->damage()) warn("the trace is damaged: " + replay->damage()->message);
    const Result<Greeting> greeting = describe(*replay->port(), "ibwire replay");
    if (!greeting) return greeting.error();
    const bool resends = !replay->is_own_trace();
    return StandIn{*std::move(replay), *greeting, resends};
}

}  // namespace

Result<StandIn> open_stand_in(const RunOptions& options) {
    return options.fake ? fake_stand_in(options) : replay_stand_in(*options.replay);
}

}  // namespace ibwire::tool
