// The faults that await requests, and the log of those that were sent.
#pragma once

#include <ibwire/adapters/fake/faults.hpp>

#include <boost/circular_buffer.hpp>

namespace ibwire::fake::detail {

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

/// The latest requests.
class RequestLog {
public:
    explicit RequestLog(std::size_t most) : most_{most} {}

    void add(Duration time, Lid from, const Address& to, ByteSpan bytes) {
        ++count_;
        if (most_ == 0) return;
        if (ring_.full() && ring_.size() < most_) ring_.set_capacity(std::min(most_, count_ * 2));
        // The oldest entry lends its memory to the newest.
        LoggedRequest entry = ring_.full() ? std::move(ring_.front()) : LoggedRequest{};
        entry.assign(to, bytes);
        entry.time = time;
        entry.from = from;
        entry.to = to;
        ring_.push_back(std::move(entry));
    }

    /// Of all that were ever added.
    std::size_t count() const { return count_; }

    /// Oldest first.
    std::vector<LoggedRequest> latest() const { return {ring_.begin(), ring_.end()}; }

private:
    boost::circular_buffer<LoggedRequest> ring_;
    std::size_t most_;
    std::size_t count_ = 0;
};

}  // namespace ibwire::fake::detail
