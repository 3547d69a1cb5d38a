#include "run/stand_in.hpp"

#include "common/command.hpp"

#include <ibwire/adapters/trace/replay.hpp>
#include <ibwire/ib/link.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/mad/reply.hpp>
#include <ibwire/mad/way.hpp>
#include <ibwire/opa/lid.hpp>

namespace ibwire::tool {
namespace {

/// It has one port, whichever node a program asks for, and answers at once or never.
class ReplayedFabric final : public StandIn, Wire {
public:
    explicit ReplayedFabric(Replay replay) : replay_{std::move(replay)} {}

    Result<Wire*> port_of(std::string_view /*node*/) override { return static_cast<Wire*>(this); }

    bool is_omni_path() const override { return replay_.port()->dialect == Dialect::omni_path; }

    Result<> change(std::string_view /*node*/, const Change& /*change*/) override {
        return Error::malformed("sim needs ibwire run --fake, and this run replays a trace");
    }

    Result<Greeting> describe() override { return greeting_for(*replay_.port(), "ibwire replay"); }

private:
    Result<> send(const Address& to, ByteSpan mad, bool awaits_reply) override {
        Result<> sent = replay_.send(to, mad, std::chrono::seconds{awaits_reply ? 1 : 0});
        if (!sent && tell_dialect(to, mad)) return success();
        pass_on();
        return sent;
    }

    /// libopamgt first asks its own port for InfiniBand's NodeInfo, which is on no wire.
    bool tell_dialect(const Address& to, ByteSpan bytes) {
        const std::optional<Mad> mad = Mad::over(bytes);
        const std::optional<Way> way = mad ? way_of(*mad) : std::nullopt;
        if (!is_omni_path() || !way || way->hops != 0 || mad->method() != Method::get ||
            !mad->carries(NodeInfo::attribute))
            return false;
        std::vector<std::byte> reply;
        write_echo(reply, *mad);
        view<NodeInfo>(MutableByteSpan{reply}.subspan(mad->headers_size()))
            ->set(&NodeInfo::base_version, static_cast<u8>(Dialect::omni_path));
        arrived({to, reply});
        return true;
    }

    void listen(MgmtClass mgmt_class, Method method) override {
        if (replay_.listen(mgmt_class, method)) pass_on();
    }

    /// Our own traces are recorded above the kernel, and do not hold its retries.
    bool resends() const override { return !replay_.is_own_trace(); }

    void pass_on() {
        for (auto next = replay_.receive({}); next && *next; next = replay_.receive({}))
            arrived(**next);
    }

    Replay replay_;
};

}  // namespace

Result<Greeting> greeting_for(const Port& port, std::string_view kind) {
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

Result<std::unique_ptr<StandIn>> replay_stand_in(const std::string& path) {
    Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    if (replay->damage()) warn("the trace is damaged: " + replay->damage()->message);
    auto fabric = std::make_unique<ReplayedFabric>(*std::move(replay));
    if (const Result<Greeting> shown = fabric->describe(); !shown) return shown.error();
    return std::unique_ptr<StandIn>{std::move(fabric)};
}

}  // namespace ibwire::tool
