#pragma once

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/trace/detail/port_guess.hpp>
#include <ibwire/adapters/trace/detail/port_text.hpp>
#include <ibwire/adapters/trace/detail/transcriber.hpp>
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

    explicit State(const Registry& records) : recording{records} {}

    Result<> fill(const Read& read, u64 most_memory) {
        CaptureReader reader;
        detail::Transcriber transcriber{recording};
        detail::PortGuess guess;
        std::optional<Port> described;
        u64 messages = 0;
        std::optional<u64> full_at;
        const Result<> whole = read(reader, [&](const Message& message) {
            if (messages++ == 0)
                described = detail::parse_port_text(reader.interface_description());
            const std::optional<Mad> mad = Mad::over(message.bytes);
            if (!mad || full_at) return;
            if (!described) guess.add(message, *mad);
            transcriber.add(message, *mad, false);
            if (recording.memory() + transcriber.memory() > most_memory) full_at = message.frame;
        });
        if (full_at) return too_large(*full_at, most_memory);
        if (!whole && messages == 0) return whole;
        if (!whole) damage = whole.error();
        transcriber.finish();
        own_trace = described.has_value();
        port = described ? *described : guess.port();
        queue_events_after(detail::Recording::no_turn);
        return success();
    }

    static Error too_large(u64 frame, u64 most_memory) {
        return Error::transport("the capture passes replay's memory limit of " +
                                    std::to_string(most_memory >> 20) + " MiB at frame " +
                                    std::to_string(frame) + ": cut out the part that you need",
                                std::errc::not_enough_memory);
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
    const auto read = [&](CaptureReader& reader, const Deliver& deliver) {
        return read_capture(path, deliver, reader);
    };
    return load(read, options);
}

IBWIRE_INLINE Result<Replay> Replay::load(const Read& read, const ReplayOptions& options) {
    auto state =
        std::make_unique<State>(options.registry != nullptr ? *options.registry : registry);
    if (const Result<> filled = state->fill(read, options.memory); !filled) return filled.error();
    return Replay{std::move(state)};
}

IBWIRE_INLINE const std::optional<Error>& Replay::damage() const { return state_->damage; }
IBWIRE_INLINE bool Replay::is_own_trace() const { return state_->own_trace; }
IBWIRE_INLINE Result<Port> Replay::port() const { return state_->port; }
IBWIRE_INLINE Duration Replay::now() const { return state_->clock; }

IBWIRE_INLINE Result<> Replay::send(const Address& to, ByteSpan bytes, Duration timeout) {
    const Result<Mad> request = Mad::parse(bytes);
    if (!request) return request.error();
    if (request->is_response()) return success();
    const auto taken = state_->recording.take(to, *request, false);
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
