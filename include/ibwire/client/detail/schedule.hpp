// Which request may go next, and which is due. It knows nothing of transports or statuses.
#pragma once

#include <ibwire/client/detail/transaction.hpp>

#include <unordered_map>

namespace ibwire::detail {

/// Each destination has a lane with a few places. Requests that have one share the window, and
/// leave it once they are overdue. So a dead node holds up only its own lane.
class Schedule {
public:
    /// The lane that is kept when it is empty.
    static constexpr u64 sa_lane = 0;

    explicit Schedule(const ClientOptions& options)
        : window_size_{std::max(options.window, std::size_t{1})},
          smp_window_{std::max(options.smp_window, std::size_t{1})},
          least_patience_{std::min(options.overdue, Duration{std::chrono::hours{24}})} {}

    std::size_t started() const { return started_.size(); }

    /// Whether a request waits for nothing but the window, or would have to.
    bool is_full() const { return window_.size() >= window_size_ || !admitted_smps_.empty(); }

    /// Takes `request` from `line` into the lane `key`, which has so many `places`.
    void add(Line& line, Transaction& request, u64 key, std::size_t places) {
        Lane& lane = key == sa_lane ? sa_ : lanes_[key];
        lane.key = key;
        lane.places = std::max(places, std::size_t{1});
        request.lane = &lane;
        request.stage = Stage::waiting;
        lane.waiting.splice(lane.waiting.end(), line, request.self);
        admit(lane);
    }

    /// The oldest request that the window has room for. The caller must `set_due` or `remove` it.
    Transaction* start_next() {
        if (window_.size() >= window_size_) return nullptr;
        Transaction* next = admitted_.empty() ? nullptr : &admitted_.front();
        if (!admitted_smps_.empty() && smps_in_window_ < smp_window_ &&
            (next == nullptr || admitted_smps_.front().serial < next->serial)) {
            next = &admitted_smps_.front();
        }
        if (next == nullptr) return nullptr;
        next->in_window = true;
        window_.push_back(next);
        smps_in_window_ += next->is_smp ? 1 : 0;
        return next;
    }

    void set_due(Transaction& request, Stage stage, Duration due) {
        auto place = started_.end();
        for (; place != started_.begin(); --place) {
            const Transaction& before = *std::prev(place);
            if (&before != &request && before.due <= due) break;
        }
        request.due = due;
        move(request, stage, started_, place);
    }

    Transaction* earliest() { return started_.empty() ? nullptr : &started_.front(); }

    /// The request that has `tid` and awaits its reply. Most replies are for the window's oldest.
    Transaction* awaiting(u32 tid) {
        for (Transaction* each : window_) {
            if (each->tid == tid) return each;
        }
        for (Line* line : {&started_, &parked_}) {
            for (Transaction& each : *line) {
                if (each.tid == tid && each.stage != Stage::backing_off) return &each;
            }
        }
        return nullptr;
    }

    /// When the window's oldest request is overdue. That matters only while the window is full.
    Duration next_overdue() const {
        return is_full() && !window_.empty() ? window_.front()->began + patience()
                                             : Duration::max();
    }

    void release_oldest() { leave_window(*window_.front()); }

    /// Lets others use the window while this one waits on. It keeps its place in its lane.
    void leave_window(Transaction& request) {
        if (!std::exchange(request.in_window, false)) return;
        auto place = window_.begin();
        while (*place != &request) ++place;
        window_.erase(place);
        smps_in_window_ -= request.is_smp ? 1 : 0;
    }

    /// Learns how long nodes take to answer. One slow node moves the mean little.
    void note_round_trip(Duration time) {
        mean_round_trip_ += (std::min(time, 2 * patience()) - mean_round_trip_) / 8;
    }

    void park(Transaction& request) { move(request, Stage::parked, parked_, parked_.end()); }

    /// Makes the lane's parked requests due at once.
    void end_probe(Lane& lane) {
        lane.probe = nullptr;
        const auto place = started_.begin();
        while (Transaction* parked = first_parked(lane)) {
            parked->due = Duration::min();
            move(*parked, Stage::resuming, started_, place);
        }
    }

    Transaction* first_parked(const Lane& lane) {
        if (lane.parked == 0) return nullptr;
        auto each = parked_.begin();
        while (each->lane != &lane) ++each;
        return &*each;
    }

    /// Hands `request` to the back of `line`, and its places to others.
    void remove(Transaction& request, Line& line) {
        Lane& lane = *request.lane;
        if (request.stage != Stage::waiting) --lane.taken;
        leave_window(request);
        move(request, Stage::outside, line, line.end());
        if (lane.probe == &request) end_probe(lane);
        admit(lane);
        if (lane.taken == 0 && &lane != &sa_) lanes_.erase(u64{lane.key});
    }

private:
    Duration patience() const { return std::max(least_patience_, 4 * mean_round_trip_); }

    Line& line_of(const Transaction& request, Stage stage) {
        switch (stage) {
        case Stage::waiting: return request.lane->waiting;
        case Stage::admitted: return request.is_smp ? admitted_smps_ : admitted_;
        case Stage::parked: return parked_;
        default: return started_;
        }
    }

    void move(Transaction& request, Stage stage, Line& line, Line::iterator place) {
        if (request.stage == Stage::admitted) --request.lane->unsent;
        if (stage == Stage::admitted) ++request.lane->unsent;
        if (request.stage == Stage::parked) --request.lane->parked;
        if (stage == Stage::parked) ++request.lane->parked;
        line.splice(place, line_of(request, request.stage), request.self);
        request.stage = stage;
    }

    void admit(Lane& lane) {
        if (lane.taken >= lane.places || lane.waiting.empty()) return;
        ++lane.taken;
        Line& line = line_of(lane.waiting.front(), Stage::admitted);
        move(lane.waiting.front(), Stage::admitted, line, line.end());
    }

    std::size_t window_size_;
    std::size_t smp_window_;
    Duration least_patience_;
    Duration mean_round_trip_{};
    Lane sa_;
    std::unordered_map<u64, Lane> lanes_;
    Line admitted_;
    Line admitted_smps_;
    Line started_;  // By due time.
    Line parked_;
    std::vector<Transaction*> window_;  // Oldest first.
    std::size_t smps_in_window_ = 0;
};

}  // namespace ibwire::detail
