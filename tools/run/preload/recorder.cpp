// Preloaded by `ibwire run --record`: passes libibumad's calls on, and writes down every MAD.
#include "common/command.hpp"
#include "run/preload/agents.hpp"
#include "run/preload/next.hpp"
#include "run/preload/ports.hpp"
#include "run/spool.hpp"

#include <ibwire/adapters/trace/writer.hpp>
#include <ibwire/adapters/umad/address.hpp>
#include <ibwire/adapters/umad/devices.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/mad/rmpp_linux.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>
#include <ibwire/mad/way.hpp>

#include <pthread.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

namespace ibwire::tool {
namespace {

void complain(const Error& error) {
    const std::string text = std::string{program_invocation_short_name} +
                             " goes on, but not all of it is recorded: " + error.message;
    const Descriptor parent = connect_to(complaints_variable);
    if (!parent || send(*parent, text.data(), text.size(), MSG_NOSIGNAL) < 0) warn(text);
}

ssize_t spooled_write(int trace, const void* bytes, std::size_t size) {
    static Spool* const spool = Spool::attach(trace);
    if (spool == nullptr) return write(trace, bytes, size);
    return spool->add(trace, {static_cast<const std::byte*>(bytes), size})
               ? static_cast<ssize_t>(size)
               : -1;
}

/// While it lives, nothing that the recorder does shows in the program: not in `errno`, not as a
/// place where a thread is cancelled, and not as the signal that a failed write can raise.
class Unnoticed {
public:
    explicit Unnoticed(bool writes_may_signal) : masks_{writes_may_signal} {
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
        if (!masks_) return;
        sigemptyset(&raised_);
        sigaddset(&raised_, SIGPIPE);
        sigaddset(&raised_, SIGXFSZ);
        pthread_sigmask(SIG_BLOCK, &raised_, &mask_);
    }

    Unnoticed(const Unnoticed&) = delete;
    Unnoticed& operator=(const Unnoticed&) = delete;

    ~Unnoticed() {
        if (masks_) {
            const timespec at_once{};
            sigtimedwait(&raised_, nullptr, &at_once);
            pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
        }
        pthread_setcancelstate(cancel_state_, nullptr);
        errno = errno_;
    }

private:
    bool masks_;
    int errno_ = errno;
    int cancel_state_ = 0;
    sigset_t raised_{};
    sigset_t mask_{};
};

class RecordedPort {
public:
    RecordedPort(TraceWriter trace, LocalPort port, bool writes_may_signal)
        : trace_{std::move(trace)}, port_{std::move(port)}, writes_may_signal_{writes_may_signal} {
        check(trace_.describe(port_));
    }

    void sent(int agent, void* umad, int length, bool awaits_reply) {
        if (is_written_by_requester(umad, length, true)) return;
        record(agent, umad, length, [&](const Address& to, ByteSpan mad, u64 now) {
            return trace_.sent(to, mad, now, agents_.of_sent(agent, mad, awaits_reply));
        });
    }

    void received(int agent, void* umad, int length) {
        const bool timed_out = umad_status(umad) != 0;
        if (!timed_out && is_written_by_requester(umad, length, false)) return;
        record(agent, umad, length, [&](const Address& from, ByteSpan mad, u64 now) {
            return trace_.received({from, mad, timed_out}, now,
                                   agents_.of_received(agent, mad, timed_out));
        });
    }

    /// The agent sends and receives each segment of a transfer by itself.
    void does_own_rmpp(int agent) {
        const std::scoped_lock lock{mutex_};
        segments_.try_emplace(agent);
    }

    void unregistered(int agent) {
        const std::scoped_lock lock{mutex_};
        agents_.unregister(agent);
        segments_.erase(agent);
    }

private:
    /// A subnet manager may give the port another LID or other P_Keys at any time.
    static constexpr u64 refresh_ns = 1'000'000'000;

    static ByteSpan mad_in(void* umad, int length) {
        return {static_cast<std::byte*>(umad_get_mad(umad)), static_cast<std::size_t>(length)};
    }

    /// So that what passes between two programs is in the trace once. Only a program's requests
    /// have an upper half in their TID: the fake's traps and Reports have none.
    bool is_written_by_requester(void* umad, int length, bool outgoing) const {
        const auto header = view<MadHeader>(mad_in(umad, length));
        return all_are_recorded_ && header && header->get(&MadHeader::tid) >> 32 != 0 &&
               is_response(header->get(&MadHeader::method)) == outgoing;
    }

    /// A port that had no LID is in touch by LID, or a manager may just have set its own port.
    bool may_be_renumbered(const Address& remote, ByteSpan bytes) const {
        if (port_.lid == Lid{} && remote.lid.is_unicast()) return true;
        const std::optional<Mad> mad = Mad::over(bytes);
        const std::optional<Way> way = mad ? way_of(*mad) : std::nullopt;
        return way && way->hops == 0 && mad->is_response() &&
               mad->attribute_id() == PortInfo::attribute.id;
    }

    void record(int agent, void* umad, int length, auto write) {
        const Unnoticed unnoticed{writes_may_signal_};
        const std::scoped_lock lock{mutex_};
        const u64 now = TraceWriter::wall_clock();
        const ByteSpan mad = mad_in(umad, length);
        const auto peer = [&] { return from_umad_address(*umad_get_mad_addr(umad), port_.p_keys); };
        Address remote = peer();
        if (now - described_at_ > refresh_ns || may_be_renumbered(remote, mad))
            refresh(now), remote = peer();
        std::vector<std::byte> room;
        const auto own = segments_.find(agent);
        if (own == segments_.end() || !is_segment(mad))
            return check(write(remote, from_linux_form(mad, room), now));
        // A trace is written in whole messages.
        own->second.push({0, now, remote, {}, mad, {}}, [&](const Message& whole) {
            if (whole.error.empty()) check(write(whole.source, whole.bytes, now));
        });
    }

    static bool is_segment(ByteSpan bytes) {
        const std::optional<Mad> mad = Mad::over(bytes);
        return mad && mad->rmpp() && mad->rmpp()->get(&RmppHeader::rmpp_type) == RmppType::data;
    }

    void refresh(u64 now) {
        described_at_ = now;
        if (Result<LocalPort> fresh = read_again(port_)) port_ = *std::move(fresh);
        check(trace_.describe(port_));
    }

    void check(const Result<>& written) {
        if (!written && !std::exchange(complained_, true)) complain(written.error());
    }

    std::mutex mutex_;
    TraceWriter trace_;
    AgentNumbers agents_;
    std::map<int, RmppReassembler> segments_;  // Of each agent that does its own RMPP.
    LocalPort port_;
    bool writes_may_signal_;
    u64 described_at_ = TraceWriter::wall_clock();
    bool complained_ = false;
    bool all_are_recorded_ = std::getenv(all_recorded_variable) != nullptr;
};

using Recorded = Ports<RecordedPort>;

/// Only then is the signal mask worth its three system calls for each MAD.
bool writes_may_signal(const char* path) {
    rlimit file_size{};
    std::error_code unknown;
    return getrlimit(RLIMIT_FSIZE, &file_size) != 0 || file_size.rlim_cur != RLIM_INFINITY ||
           !std::filesystem::is_regular_file(path, unknown);
}

/// The trace is opened no sooner than the port, since daemons close all that they inherit.
int start_recording(int id, const char* device, int number) {
    const char* const path = std::getenv(trace_variable);
    if (id < 0 || path == nullptr) return id;
    const Unnoticed unnoticed{true};
    Result<LocalPort> port = read_port(device, number);
    Result<TraceWriter> trace =
        port ? TraceWriter::append(path, {.show_keys = std::getenv(show_keys_variable) != nullptr},
                                   spooled_write)
             : port.error();
    if (trace) {
        Recorded::add(id, std::make_shared<RecordedPort>(*std::move(trace), *std::move(port),
                                                         writes_may_signal(path)));
    } else {
        complain(trace.error());
    }
    return id;
}

/// Linux leaves RMPP to an agent that asks for that, or that names no version of it.
int note_agent(int id, int agent, bool does_own_rmpp) {
    if (const auto port = agent >= 0 && does_own_rmpp ? Recorded::find(id) : nullptr)
        port->does_own_rmpp(agent);
    return agent;
}

}  // namespace
}  // namespace ibwire::tool

using namespace ibwire::tool;

int umad_open_port(const char* device, int number) {
    static auto* const real = next<decltype(umad_open_port)>("umad_open_port");
    return start_recording(real(device, number), device, number);
}

// Since rdma-core 53.
extern "C" int umad_open_smi_port(const char* device, int number) {
    static auto* const real = next<decltype(umad_open_port)>("umad_open_smi_port");
    return real != nullptr ? start_recording(real(device, number), device, number) : -ENOSYS;
}

int umad_close_port(int id) {
    static auto* const real = next<decltype(umad_close_port)>("umad_close_port");
    Recorded::remove(id);
    return real(id);
}

int umad_register(int id, int mgmt_class, int version, uint8_t rmpp,
                  long methods[16 / sizeof(long)]) {
    static auto* const real = next<decltype(umad_register)>("umad_register");
    return note_agent(id, real(id, mgmt_class, version, rmpp, methods), rmpp == 0);
}

int umad_register_oui(int id, int mgmt_class, uint8_t rmpp, uint8_t oui[3],
                      long methods[16 / sizeof(long)]) {
    static auto* const real = next<decltype(umad_register_oui)>("umad_register_oui");
    return note_agent(id, real(id, mgmt_class, rmpp, oui, methods), rmpp == 0);
}

int umad_register2(int id, umad_reg_attr* wanted, uint32_t* agent) {
    static auto* const real = next<decltype(umad_register2)>("umad_register2");
    const int cause = real(id, wanted, agent);
    if (cause != 0) return cause;
    note_agent(id, static_cast<int>(*agent),
               wanted->rmpp_version == 0 || (wanted->flags & UMAD_USER_RMPP) != 0);
    return 0;
}

int umad_unregister(int id, int agent) {
    static auto* const real = next<decltype(umad_unregister)>("umad_unregister");
    // Beforehand, or another thread could register under this id first.
    if (const auto port = Recorded::find(id)) port->unregistered(agent);
    return real(id, agent);
}

int umad_send(int id, int agent, void* umad, int length, int timeout_ms, int retries) {
    static auto* const real = next<decltype(umad_send)>("umad_send");
    // Beforehand, or another thread could record the reply first.
    if (const auto port = length > 0 ? Recorded::find(id) : nullptr)
        port->sent(agent, umad, length, timeout_ms != 0);
    return real(id, agent, umad, length, timeout_ms, retries);
}

int umad_recv(int id, void* umad, int* length, int timeout_ms) {
    static auto* const real = next<decltype(umad_recv)>("umad_recv");
    const int agent = real(id, umad, length, timeout_ms);
    if (const auto port = agent >= 0 ? Recorded::find(id) : nullptr) {
        port->received(agent, umad, *length);
    }
    return agent;
}
