#pragma once

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/trace/detail/loader.hpp>
#include <ibwire/adapters/trace/replay.hpp>

#include <set>

namespace ibwire {

struct Replay::State {
    using Event = detail::Recording::Event;

    detail::Recording recording;
    Port port;
    bool own_trace = false;
    std::optional<Error> damage;
    std::set<std::pair<MgmtClass, Method>> heard;
    std::vector<const Event*> unheard;
    std::deque<OwnedMessage> inbox;
    OwnedMessage current;
    Duration clock{};
    u32 last_tid = 0;

    explicit State(const Registry& records) : recording{records} {}

    /// `read(reader, deliver, go_on)` is as `read_capture`.
    static Result<Replay> load(const ReplayOptions& options, auto read) {
#ifdef __cpp_exceptions
        // The process may have a lower limit than ours, as under `ulimit -v`.
        try {
            return fill(options, read);
        } catch (const std::bad_alloc&) {
            return Error::transport("the capture needs more memory than this process may have: "
                                    "cut out a part with editcap",
                                    std::errc::not_enough_memory);
        }
#else
        return fill(options, read);
#endif
    }

    static Result<Replay> fill(const ReplayOptions& options, auto read) {
        auto state = std::make_unique<State>(options.registry);
        detail::ReplayLoader loader{state->recording, options.memory};
        const Result<> whole = loader.run(read);
        if (loader.refusal()) return *loader.refusal();
        if (!whole && loader.is_empty()) return whole.error();
        if (!whole) state->damage = whole.error();
        state->own_trace = loader.is_own_trace();
        state->port = loader.port();
        state->queue_events_after(detail::Recording::no_turn);
        return Replay{std::move(state)};
    }

    void queue(const Event& event) {
        if (event.to.base(port.lmc) != port.lid) return;
        const Mad mad = event.message.mad();
        if (heard.contains({mad.mgmt_class(), mad.method()})) inbox.push_back(event.message);
        else unheard.push_back(&event);
    }

    void queue_events_after(detail::Recording::TurnId turn) {
        recording.for_each_event_after(turn, [this](const Event& event) { queue(event); });
    }
};

IBWIRE_INLINE Replay::Replay(std::unique_ptr<State> state) : state_{std::move(state)} {}
IBWIRE_INLINE Replay::Replay(Replay&& other) noexcept = default;
IBWIRE_INLINE Replay& Replay::operator=(Replay&& other) noexcept = default;
IBWIRE_INLINE Replay::~Replay() = default;

IBWIRE_INLINE Result<Replay> Replay::open(const std::string& path, const ReplayOptions& options) {
    const auto read = [&](CaptureReader& reader, auto& deliver, auto go_on) {
        return read_capture(path, deliver, reader, go_on);
    };
    Result<Replay> replay = State::load(options, read);
    // A failure to open or read the file names it already.
    if (!replay && replay.error().kind != Error::Kind::transport)
        replay.error().message.insert(0, printable(path) + ": ");
    return replay;
}

IBWIRE_INLINE Result<Replay> Replay::load(const Read& read, const ReplayOptions& options) {
    return State::load(options, [&](CaptureReader& reader, auto& deliver, auto /*go_on*/) {
        return read(reader, deliver);
    });
}

IBWIRE_INLINE const std::optional<Error>& Replay::damage() const { return state_->damage; }
IBWIRE_INLINE bool Replay::is_own_trace() const { return state_->own_trace; }
IBWIRE_INLINE Result<Port> Replay::port() const { return state_->port; }
IBWIRE_INLINE Duration Replay::now() const { return state_->clock; }
IBWIRE_INLINE u32 Replay::next_tid() { return ++state_->last_tid; }

IBWIRE_INLINE Result<> Replay::send(const Address& to, ByteSpan bytes, Duration timeout) {
    const Result<Mad> request = Mad::parse(bytes);
    if (!request) return request.error();
    if (request->is_response()) return success();
    const auto taken = state_->recording.take(to, *request, detail::is_keyed_request(*request));
    if (!taken) return taken.error();
    OwnedMessage answer{to, {}};
    if (Result<> read = state_->recording.read_reply(taken->turn, answer.bytes); !read) return read;
    if (answer.bytes.empty()) answer.assign(to, bytes.first(MadHeader::wire_size), true);
    view<MadHeader>(answer.bytes)->set(&MadHeader::tid, request->tid());
    if (timeout != Duration::zero()) state_->inbox.push_back(std::move(answer));
    if (taken->fresh) state_->queue_events_after(taken->turn);
    return success();
}

IBWIRE_INLINE Result<std::optional<Received>> Replay::receive(Duration timeout) {
    constexpr Duration longest_wait = std::chrono::hours{48};
    if (state_->inbox.empty()) {
        state_->clock += std::min(timeout, longest_wait);
        return std::nullopt;
    }
    const OwnedMessage& message = state_->current = std::move(state_->inbox.front());
    state_->inbox.pop_front();
    return Received{message.peer, message.bytes, message.timed_out};
}

IBWIRE_INLINE Result<> Replay::listen(MgmtClass mgmt_class, Method method) {
    state_->heard.emplace(mgmt_class, method);
    for (const State::Event* event : std::exchange(state_->unheard, {})) state_->queue(*event);
    return success();
}

}  // namespace ibwire
