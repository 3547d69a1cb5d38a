// Preloaded by `ibwire run --record`: passes libibumad's calls on, and writes down every MAD.
#include "common/command.hpp"
#include "run/preload/agents.hpp"
#include "run/preload/next.hpp"
#include "run/preload/ports.hpp"
#include "run/protocol.hpp"
#include "run/spool.hpp"
#include "run/traces.hpp"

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

/// A trace of the run, as this process writes to it.
struct Destination {
    RunTrace trace;
    Spool* spool = Spool::attach(trace.spool, trace.path.c_str());

    /// Never destroyed, because a program's threads may go on while it exits.
    static const std::vector<Destination>& all() {
        static const auto* const only = [] {
            auto* const found = new std::vector<Destination>;
            for (RunTrace& each : RunTrace::inherited()) found->push_back({std::move(each)});
            return found;
        }();
        return *only;
    }

    Result<TraceWriter> open() const {
        const auto spooled = [to = spool](int file, const void* bytes, std::size_t size) {
            if (to == nullptr) return write(file, bytes, size);
            const bool added = to->add(file, {static_cast<const std::byte*>(bytes), size});
            return added ? static_cast<ssize_t>(size) : -1;
        };
        return TraceWriter::append(trace.path, {.show_keys = trace.shows_keys}, spooled);
    }

    /// Only then is the signal mask worth its three system calls for each MAD.
    bool writes_may_signal() const {
        rlimit file_size{};
        std::error_code unknown;
        return getrlimit(RLIMIT_FSIZE, &file_size) != 0 || file_size.rlim_cur != RLIM_INFINITY ||
               !std::filesystem::is_regular_file(trace.path, unknown);
    }
};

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
    explicit RecordedPort(LocalPort port) : port_{std::move(port)} {
        for (const Destination& each : Destination::all()) {
            Result<TraceWriter> writer = each.open();
            if (!writer) complain(writer.error());
            else traces_.push_back({*std::move(writer), each.trace.has_all_programs});
            writes_may_signal_ = writes_may_signal_ || each.writes_may_signal();
        }
        describe();
    }

    void sent(int agent, void* umad, int length, bool awaits_reply) {
        const bool serves = serves_a_program(umad, length, true);
        record(agent, umad, length, serves, [&](const Address& to, ByteSpan mad, u64 now) {
            const u32 number = agents_.of_sent(agent, mad, awaits_reply);
            for (Trace& trace : traces_) {
                if (trace.takes(serves)) trace.check(trace.writer.sent(to, mad, now, number));
            }
        });
    }

    void received(int agent, void* umad, int length) {
        const bool timed_out = umad_status(umad) != 0;
        const bool serves = !timed_out && serves_a_program(umad, length, false);
        record(agent, umad, length, serves, [&](const Address& from, ByteSpan mad, u64 now) {
            const u32 number = agents_.of_received(agent, mad, timed_out);
            for (Trace& trace : traces_) {
                if (trace.takes(serves))
                    trace.check(trace.writer.received({from, mad, timed_out}, now, number));
            }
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
    struct Trace {
        TraceWriter writer;
        bool has_all_programs;
        bool complained = false;

        /// What passes between two programs is in a trace once, from the one that asked.
        bool takes(bool serves) const { return !(serves && has_all_programs); }

        void check(const Result<>& written) {
            if (!written && !std::exchange(complained, true)) complain(written.error());
        }
    };

    /// A subnet manager may give the port another LID or other P_Keys at any time.
    static constexpr u64 refresh_ns = 1'000'000'000;

    static ByteSpan mad_in(void* umad, int length) {
        return {static_cast<std::byte*>(umad_get_mad(umad)), static_cast<std::size_t>(length)};
    }

    /// Whether it is another program's request, or the reply to one. Only such a request has an
    /// upper half in its TID: the fake's traps and Reports have none.
    static bool serves_a_program(void* umad, int length, bool outgoing) {
        const auto header = view<MadHeader>(mad_in(umad, length));
        return header && header->get(&MadHeader::tid) >> 32 != 0 &&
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

    void record(int agent, void* umad, int length, bool serves, auto write) {
        if (std::ranges::none_of(traces_, [&](const Trace& each) { return each.takes(serves); }))
            return;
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
            return write(remote, from_linux_form(mad, room), now);
        // A trace is written in whole messages.
        own->second.push({0, now, remote, {}, mad, {}}, [&](const Message& whole) {
            if (whole.error.empty()) write(whole.source, whole.bytes, now);
        });
    }

    static bool is_segment(ByteSpan bytes) {
        const std::optional<Mad> mad = Mad::over(bytes);
        return mad && mad->rmpp() && mad->rmpp()->get(&RmppHeader::rmpp_type) == RmppType::data;
    }

    void refresh(u64 now) {
        described_at_ = now;
        if (Result<LocalPort> fresh = read_again(port_)) port_ = *std::move(fresh);
        describe();
    }

    void describe() {
        for (Trace& trace : traces_) trace.check(trace.writer.describe(port_));
    }

    std::mutex mutex_;
    std::vector<Trace> traces_;
    AgentNumbers agents_;
    std::map<int, RmppReassembler> segments_;  // Of each agent that does its own RMPP.
    LocalPort port_;
    bool writes_may_signal_ = false;
    u64 described_at_ = TraceWriter::wall_clock();
};

using Recorded = Ports<RecordedPort>;

/// A trace is opened no sooner than the port, since daemons close all that they inherit.
int start_recording(int id, const char* device, int number) {
    if (id < 0) return id;
    const Unnoticed unnoticed{true};
    if (Destination::all().empty()) return id;
    Result<LocalPort> port = read_port(device, number);
    if (port) Recorded::add(id, std::make_shared<RecordedPort>(*std::move(port)));
    else complain(port.error());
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
