// Which request may go next, and which is due. It knows nothing of transports or statuses.
#pragma once

#include <ibwire/client/request.hpp>

#include <list>
#include <unordered_map>

namespace ibwire::detail {

/// A request, from its submission to its completion.
struct Transaction {
    struct Progress {
        Duration due{};
        unsigned unanswered = 0;  ///< Attempts at the present destination.
        unsigned busy_replies = 0;
        unsigned redirects = 0;
        bool resent = false;
        bool backing_off = false;
        bool in_window = false;
    };

    std::vector<std::byte> bytes;
    Address to;
    bool follows_sm = false;
    bool repeatable = true;
    Completion done;
    u64 lane = 0;
    Progress progress;
    std::optional<Error> failure;  ///< Held until the client is next driven.

    Mad mad() const { return *Mad::over(bytes); }
};

/// Each destination has a lane that admits only so many requests, and admitted ones share the
/// window. So a dead node holds up its own lane, and little of the window.
///
/// Transactions move between lists by splicing and are reused, so a warm client never allocates
/// for a request to the SA.
class Schedule {
    using List = std::list<Transaction>;

public:
    using Handle = List::iterator;

    static constexpr u64 sa_lane = 0;

    Schedule(std::size_t window, std::size_t node_window)
        : window_{window > 0 ? window : 1}, node_window_{node_window > 0 ? node_window : 1} {}

    std::size_t size() const { return size_; }
    std::size_t started() const { return started_.size(); }

    /// A transaction at the back of `lane`, for the caller to fill.
    Transaction& add(u64 lane) {
        if (spare_.empty()) spare_.emplace_back();
        Lane& entered = lanes_[lane];
        const bool admitted = entered.members++ < (lane == sa_lane ? window_ : node_window_);
        List& queue = admitted ? admitted_ : entered.waiting;
        queue.splice(queue.end(), spare_, spare_.begin());
        ++size_;
        queue.back().lane = lane;
        queue.back().progress = {};
        return queue.back();
    }

    /// The next transaction that the window has room for. The caller must `set_due` it.
    std::optional<Handle> start_next() {
        if (admitted_.empty() || in_window_ >= window_) return std::nullopt;
        const auto next = admitted_.begin();
        started_.splice(started_.end(), admitted_, next);
        next->progress.in_window = true;
        ++in_window_;
        return next;
    }

    void set_due(Handle transaction, Duration due) {
        transaction->progress.due = due;
        auto place = started_.end();
        for (; place != started_.begin(); --place) {
            const auto before = std::prev(place);
            if (before != transaction && before->progress.due <= due) break;
        }
        started_.splice(place, started_, transaction);
    }

    std::optional<Handle> earliest() {
        return started_.empty() ? std::nullopt : std::optional{started_.begin()};
    }

    /// The transaction that awaits a reply with this header. Replies come mostly in order, so the
    /// search is short.
    std::optional<Handle> awaiting(View<MadHeader> reply) {
        for (auto each = started_.begin(); each != started_.end(); ++each) {
            const auto request = view_at<MadHeader>(each->bytes.data());
            if (own_half(request.get(&MadHeader::tid)) == own_half(reply.get(&MadHeader::tid)) &&
                request.get(&MadHeader::mgmt_class) == reply.get(&MadHeader::mgmt_class) &&
                !each->progress.backing_off && !each->failure) {
                return each;
            }
        }
        return std::nullopt;
    }

    /// Lets others use the window while this one waits on. It keeps its place in its lane.
    void leave_window(Handle transaction) {
        if (std::exchange(transaction->progress.in_window, false)) --in_window_;
    }

    void remove(Handle transaction) {
        leave_window(transaction);
        const auto found = lanes_.find(transaction->lane);
        List& waiting = found->second.waiting;
        if (!waiting.empty()) admitted_.splice(admitted_.end(), waiting, waiting.begin());
        if (--found->second.members == 0 && found->first != sa_lane) lanes_.erase(found);
        spare_.splice(spare_.begin(), started_, transaction);
        --size_;
    }

private:
    struct Lane {
        std::size_t members = 0;  ///< Waiting, admitted or started.
        List waiting;
    };

    std::size_t window_;
    std::size_t node_window_;
    std::size_t in_window_ = 0;
    std::size_t size_ = 0;
    std::unordered_map<u64, Lane> lanes_;
    List admitted_;
    List started_;  // By due time.
    List spare_;
};

}  // namespace ibwire::detail
