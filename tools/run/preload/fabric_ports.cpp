// Preloaded by `ibwire run --fake` and `--replay`: libibumad's calls on an open port. The port's id
// is a socket, so that `poll` and its kin need no help.
#include "run/preload/connection.hpp"
#include "run/preload/port_end.hpp"
#include "run/preload/ports.hpp"
#include "run/registration.hpp"

#include <ibwire/mad/mad.hpp>

#include <boost/endian/conversion.hpp>

#include <bitset>

using namespace ibwire;
using namespace ibwire::tool;

namespace {

struct OpenPort {
    OpenPort(int socket, Rings::Mapping rings) : end{socket, std::move(rings)} {}

    PortEnd end;
    std::mutex sending;  ///< Also guards `agents` and `frame`.
    std::mutex receiving;
    std::bitset<UMAD_CA_MAX_AGENTS> agents;
    std::vector<std::byte> frame;
    bool knows_of_end = false;  ///< Guarded by `receiving`.

    bool has(int agent) const {
        const auto index = static_cast<std::size_t>(agent);
        return index < agents.size() && agents[index];
    }
};

using OpenPorts = Ports<OpenPort>;

ByteSpan frame_of(OpenPort& port, Verb verb, int agent, ib_user_mad_t& header, ByteSpan mad) {
    header.agent_id = static_cast<u32>(agent);
    const u32 status = std::exchange(header.status, static_cast<u32>(verb));
    port.frame.clear();
    append_frame(port.frame, header, mad);
    header.status = status;
    return port.frame;
}

ByteSpan frame_of(OpenPort& port, Verb verb, int agent, ByteSpan body = {}) {
    ib_user_mad_t header{};
    return frame_of(port, verb, agent, header, body);
}

/// Whose requests an agent registers for.
struct Service {
    MgmtClass mgmt_class;
    u8 version;
    u32 oui;
    bool kernel_does_rmpp;

    bool kernel_would_take() const {
        constexpr u8 highest_version = 0x82;
        constexpr u32 highest_oui = 0xFF'FFFF;
        if (oui > highest_oui) return false;
        if (mgmt_class == MgmtClass{0}) return true;  // It only sends.
        return version <= highest_version && (oui != 0 || !is_oui_vendor(mgmt_class));
    }
};

template <class Word>
Verdict claim(OpenPort& port, int agent, const Service& service, const Word* method_mask) {
    constexpr unsigned width = 8 * sizeof(Word);
    Registration wanted{service.mgmt_class,
                        service.version,
                        is_oui_vendor(service.mgmt_class) ? service.oui : 0,
                        {}};
    for (unsigned method = 0; method_mask != nullptr && method < wanted.methods.size(); ++method)
        wanted.methods[method] = (method_mask[method / width] >> method % width & 1) != 0;
    if (wanted.methods.none() || service.mgmt_class == MgmtClass{0}) return Verdict::granted;
    return port.end.ask(frame_of(port, Verb::claim, agent, std::as_bytes(std::span{&wanted, 1})));
}

/// Returns the agent, or minus the cause.
template <class Word>
int add_agent(int id, const Service& service, const Word* method_mask) {
    const auto port = OpenPorts::find(id);
    if (!port) return failure(EBADF);
    if (!service.kernel_would_take()) return failure(EINVAL);
    const std::scoped_lock lock{port->sending};
    if (port->agents.all()) return failure(ENOMEM);
    int agent = 0;
    while (port->has(agent)) ++agent;
    if (const Verdict verdict = claim(*port, agent, service, method_mask);
        verdict != Verdict::granted)
        return failure(verdict == Verdict::refused ? EINVAL : EIO);
    port->agents.set(static_cast<std::size_t>(agent));
    const bool owns_rmpp = uses_rmpp(service.mgmt_class) && !service.kernel_does_rmpp;
    if (owns_rmpp && !port->end.write(frame_of(*port, Verb::own_rmpp, agent))) return failure(EIO);
    return agent;
}

bool kernel_would_take(ByteSpan bytes) {
    if (bytes.size() < RmppHeader::wire_size || bytes.size() > max_sent_size) return false;
    const auto mad = Mad::over(bytes);
    return bytes.size() <= ib_mad_size ||
           (mad && (mad->rmpp() || bytes.size() <= mad_size(mad->dialect())));
}

int wait_for_frame(OpenPort& port, int timeout_ms) {
    const int ready = port.end.wait(timeout_ms);
    return ready == 1 ? 0 : ready == 0 ? failure(ETIMEDOUT) : -EIO;
}

/// The run is over. OpenSM logs that and tries again, which at full speed would fill the disk.
int report_end(OpenPort& port, int timeout_ms) {
    constexpr int longest_ms = 1000;
    if (std::exchange(port.knows_of_end, true))
        poll(nullptr, 0, timeout_ms < 0 ? longest_ms : std::min(timeout_ms, longest_ms));
    return failure(EIO);
}

}  // namespace

// libibumad takes the header to be 8 bytes shorter until it has opened a port of its own.
std::size_t umad_size() { return frame_header_size; }
void* umad_get_mad(void* umad) { return static_cast<std::byte*>(umad) + frame_header_size; }
int umad_get_pkey(void* umad) { return static_cast<ib_user_mad_t*>(umad)->addr.pkey_index; }
int umad_set_pkey(void* umad, int index) {
    static_cast<ib_user_mad_t*>(umad)->addr.pkey_index = static_cast<u16>(index);
    return 0;
}

int umad_open_port(const char* /*device*/, int number) {
    Visit fabric = visit(Purpose::open_port);
    if (!fabric) return failure(fabric.greeting.cause);
    if (!is_port(fabric.greeting, number)) return failure(EINVAL);
    Rings::Mapping rings = Rings::attach(fabric.greeting.rings);
    if (!rings) return failure(errno);
    OpenPorts::add(*fabric.socket, std::make_shared<OpenPort>(*fabric.socket, std::move(rings)));
    return fabric.socket.release();
}

// Since rdma-core 53.
extern "C" [[gnu::alias("umad_open_port")]] int umad_open_smi_port(const char* device, int number);

int umad_close_port(int id) {
    OpenPorts::remove(id);
    close(id);
    return 0;
}

int umad_get_fd(int id) { return id; }

int umad_register(int id, int mgmt_class, int version, u8 rmpp,
                  long method_mask[16 / sizeof(long)]) {
    constexpr u32 openib_oui = 0x001405;
    const Service service{static_cast<MgmtClass>(mgmt_class), static_cast<u8>(version), openib_oui,
                          rmpp != 0};
    const int agent = add_agent(id, service, method_mask);
    return agent < 0 ? -EPERM : agent;
}

int umad_register_oui(int id, int mgmt_class, u8 rmpp, u8 oui[3],
                      long method_mask[16 / sizeof(long)]) {
    const Service service{static_cast<MgmtClass>(mgmt_class), 1, boost::endian::load_big_u24(oui),
                          rmpp != 0};
    if (!is_oui_vendor(service.mgmt_class)) return -EINVAL;
    const int agent = add_agent(id, service, method_mask);
    return agent < 0 ? -EPERM : agent;
}

int umad_register2(int id, umad_reg_attr* wanted, u32* agent) {
    if (wanted == nullptr || agent == nullptr) return EINVAL;
    if ((wanted->flags & ~u32{UMAD_USER_RMPP}) != 0) {
        wanted->flags = UMAD_USER_RMPP;  // Linux answers with the flags that it knows.
        return EINVAL;
    }
    const Service service{MgmtClass{wanted->mgmt_class}, wanted->mgmt_class_version, wanted->oui,
                          wanted->rmpp_version != 0 && wanted->flags == 0};
    const int added = add_agent(id, service, wanted->method_mask);
    if (added < 0) return -added;
    *agent = static_cast<u32>(added);
    return 0;
}

int umad_unregister(int id, int agent) {
    const auto port = OpenPorts::find(id);
    if (!port) return errno = EBADF, -1;
    const std::scoped_lock lock{port->sending};
    if (!port->has(agent)) return errno = EINVAL, -1;
    port->agents.reset(static_cast<std::size_t>(agent));
    // Once this returns, another port may claim what the agent had.
    return port->end.ask(frame_of(*port, Verb::release, agent)) == Verdict::granted ? 0 : -1;
}

int umad_send(int id, int agent, void* umad, int length, int timeout_ms, int retries) {
    const auto refuse = [](int cause) { return errno = cause, -EIO; };
    const auto port = OpenPorts::find(id);
    if (!port) return refuse(EBADF);
    const ByteSpan mad{static_cast<std::byte*>(umad_get_mad(umad)),
                       static_cast<std::size_t>(std::max(length, 0))};
    const std::scoped_lock lock{port->sending};
    if (!port->has(agent) || !kernel_would_take(mad)) return refuse(EINVAL);
    auto& header = *static_cast<ib_user_mad_t*>(umad);
    header.timeout_ms = static_cast<u32>(timeout_ms);
    header.retries = static_cast<u32>(retries);
    return port->end.write(frame_of(*port, Verb::send, agent, header, mad)) ? 0 : refuse(EIO);
}

int umad_poll(int id, int timeout_ms) {
    const auto port = OpenPorts::find(id);
    return port ? wait_for_frame(*port, timeout_ms) : failure(EBADF);
}

int umad_recv(int id, void* umad, int* length, int timeout_ms) {
    if (umad == nullptr || length == nullptr || *length < 0) return failure(EINVAL);
    const auto port = OpenPorts::find(id);
    if (!port) return failure(EBADF);
    if (const int failed = timeout_ms != 0 ? wait_for_frame(*port, timeout_ms) : 0; failed < 0)
        return failed;

    const std::scoped_lock lock{port->receiving};
    PortEnd& end = port->end;
    auto* const frame = static_cast<std::byte*>(umad);
    if (!end.has_frame()) return end.has_ended() ? report_end(*port, timeout_ms) : failure(EAGAIN);
    if (!end.peek({frame, frame_header_size})) return failure(EIO);
    const auto& header = *static_cast<ib_user_mad_t*>(umad);
    const int room = std::exchange(*length, static_cast<int>(header.length - frame_header_size));
    if (*length > room) {
        // The kernel shows the first segment of a table that does not fit, if that much does.
        if (room < int{ib_mad_size}) return failure(EINVAL);
        if (!end.peek({frame, frame_header_size + 1})) return failure(EIO);
        const std::size_t segment = mad_size(static_cast<Dialect>(frame[frame_header_size]));
        if (std::cmp_less(room, segment)) return failure(EINVAL);
        return failure(end.peek({frame, frame_header_size + segment}) ? ENOSPC : EIO);
    }
    return end.read({frame, header.length}) ? static_cast<int>(header.agent_id) : failure(EIO);
}
