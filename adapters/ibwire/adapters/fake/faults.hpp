// Trouble that a test scripts, and the log of requests that it reads back.
#pragma once

#include <ibwire/adapters/fake/reply.hpp>

#include <functional>

namespace ibwire::fake {

/// What becomes of a request.
struct Fault {
    enum class Kind : u8 { none, refuse, ignore, lose_reply };

    Kind kind = Kind::none;
    Status status = {};
    Duration delay = {};

    static constexpr Fault busy() { return reply_with(Status::busy); }
    /// The request has no other effect.
    static constexpr Fault reply_with(Status status) { return {Kind::refuse, status}; }
    /// The request never arrives at its agent.
    static constexpr Fault silence() { return {Kind::ignore}; }
    /// The request is carried out, but its reply never arrives.
    static constexpr Fault lost_reply() { return {Kind::lose_reply}; }
    static constexpr Fault late_by(Duration delay) { return {Kind::none, {}, delay}; }
};

/// As a number of times.
inline constexpr std::size_t always = ~std::size_t{0};

using RequestFilter = std::function<bool(Mad)>;

class Script {
public:
    void add(Fault fault, std::size_t times, RequestFilter when) {
        if (times != 0) lines_.push_back({fault, times, std::move(when)});
    }

    void clear() { lines_.clear(); }

    /// Uses up the earliest fault that applies.
    Fault next(Mad request) {
        for (auto line = lines_.begin(); line != lines_.end(); ++line) {
            if (line->when ? !line->when(request) : !request.sa()) continue;
            const Fault fault = line->fault;
            if (--line->times == 0) lines_.erase(line);
            return fault;
        }
        return {};
    }

private:
    struct Line {
        Fault fault;
        std::size_t times;
        RequestFilter when;
    };

    std::vector<Line> lines_;
};

struct LoggedRequest {
    Duration time{};
    Lid from;
    Address to;
    Buffer bytes;

    Mad mad() const { return *Mad::over(bytes); }
};

/// The latest requests, in a ring.
class RequestLog {
public:
    explicit RequestLog(std::size_t capacity) : capacity_{capacity} {}

    void add(Duration time, Lid from, const Address& to, ByteSpan bytes) {
        ++count_;
        if (capacity_ == 0) return;
        if (ring_.size() < capacity_) ring_.emplace_back();
        LoggedRequest& entry = ring_[next_];
        entry.time = time;
        entry.from = from;
        entry.to = to;
        entry.bytes.assign(bytes.begin(), bytes.end());
        if (++next_ == capacity_) next_ = 0;
    }

    /// Of all that were ever added.
    std::size_t count() const { return count_; }

    /// Oldest first.
    std::vector<LoggedRequest> latest() const {
        std::vector<LoggedRequest> all = ring_;
        std::rotate(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(next_), all.end());
        return all;
    }

private:
    std::vector<LoggedRequest> ring_;
    std::size_t capacity_;
    std::size_t next_ = 0;
    std::size_t count_ = 0;
};

}  // namespace ibwire::fake
