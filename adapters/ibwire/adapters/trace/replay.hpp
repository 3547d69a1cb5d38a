// A transport that answers from a capture.
#pragma once

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/trace/port_text.hpp>
#include <ibwire/adapters/trace/recording.hpp>

#include <set>

namespace ibwire {

/// Requests are matched by their meaning, whatever their TID or order. Time is virtual, and what
/// went unanswered times out at once.
class Replay {
public:
    /// Reads an uncompressed pcap or pcapng file.
    static Result<Replay> open(const std::string& path) {
        return load([&](CaptureReader& reader, auto&& deliver) {
            return read_capture(path, deliver, reader);
        });
    }

    /// From any source: `read(CaptureReader&, deliver)` feeds the reader and gives a `Result<>`.
    /// A capture that breaks off, as after a `kill -9`, answers from what it has: see `damage`.
    static Result<Replay> load(auto&& read) {
        Replay replay;
        CaptureReader reader;
        std::optional<Port> described;
        u64 messages = 0;
        const Result<> whole = read(reader, [&](const Message& message) {
            if (messages++ == 0)
                described = detail::parse_port_text(reader.interface_description());
            replay.recording_.add(message);
        });
        if (!whole && messages == 0) return whole.error();
        if (!whole) replay.damage_ = whole.error();
        replay.port_ = described ? *described : replay.recording_.likely_port();
        replay.queue(replay.recording_.first_events());
        return replay;
    }

    /// Why the capture could not be read to its end.
    const std::optional<Error>& damage() const { return damage_; }

    /// A request that the capture lacks is an error, which shows the nearest one that it has.
    Result<> send(const Address& to, ByteSpan bytes, Duration timeout) {
        const Result<Mad> request = Mad::parse(bytes);
        if (!request) return request.error();
        if (request->is_response()) return success();
        const Result<Recording::Taken> taken = recording_.take(to, *request);
        if (!taken) return taken.error();
        const Recording::Turn& turn = *taken->turn;
        if (!turn.damage.empty()) {
            return Error::malformed("the reply to frame " + std::to_string(turn.frame) +
                                    " of the trace is damaged: " + turn.damage);
        }
        if (timeout != Duration::zero()) {
            const bool silent = turn.reply.empty();
            const ByteSpan answer =
                silent ? bytes.first(MadHeader::wire_size) : ByteSpan{turn.reply};
            inbox_.push_back({to, {answer.begin(), answer.end()}, silent});
            view<MadHeader>(inbox_.back().bytes)->set(&MadHeader::tid, request->tid());
        }
        if (taken->fresh) queue(turn.events);
        return success();
    }

    Result<std::optional<Received>> receive(Duration timeout) {
        if (inbox_.empty()) {
            clock_ += std::min(timeout, longest_wait);
            return std::nullopt;
        }
        current_ = std::move(inbox_.front());
        inbox_.pop_front();
        return Received{current_.from, current_.bytes, current_.timed_out};
    }

    /// The Reports or Traps that came to the port follow the request after which they came.
    Result<> listen(MgmtClass mgmt_class, Method method) {
        heard_.emplace(mgmt_class, method);
        queue(std::exchange(unheard_, {}));
        return success();
    }

    Result<Port> port() const { return port_; }
    Duration now() const { return clock_; }

private:
    static constexpr Duration longest_wait = std::chrono::hours{48};

    struct Queued {
        Address from;
        std::vector<std::byte> bytes;
        bool timed_out = false;
    };

    Replay() = default;

    void queue(const std::vector<Recording::Event>& events) {
        for (const Recording::Event& event : events) {
            const Mad mad = *Mad::over(event.bytes);
            if (event.to.base(port_.lmc) != port_.lid) continue;
            if (heard_.contains({mad.mgmt_class(), mad.method()}))
                inbox_.push_back({event.from, event.bytes});
            else unheard_.push_back(event);
        }
    }

    Recording recording_;
    Port port_;
    std::optional<Error> damage_;
    std::set<std::pair<MgmtClass, Method>> heard_;
    std::vector<Recording::Event> unheard_;
    std::deque<Queued> inbox_;
    Queued current_;
    Duration clock_{};
};

}  // namespace ibwire
