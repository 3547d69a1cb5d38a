// A request, from its submission until its callback has returned.
#pragma once

#include <ibwire/client/request.hpp>
#include <ibwire/mad/owned_message.hpp>

#include <list>

namespace ibwire::detail {

struct Transaction;
struct Lane;

/// Transactions move between these by splicing and are reused, so a warm client allocates little.
using Line = std::list<Transaction>;

enum class Stage : u8 {
    outside,      ///< Of the schedule: spare, or ended.
    waiting,      ///< For a place in its lane.
    admitted,     ///< It has that, and waits for one in the window.
    sent,         ///< The transport awaits its reply.
    backing_off,  ///< After a busy reply.
    parked,       ///< It timed out, and another request is probing its node.
    resuming,     ///< That probe is over, and it is due to be sent again.
};

/// What starts afresh each time that a transaction is used.
struct Progress {
    u64 serial = 0;  ///< Counts submissions from 1.
    Lane* lane = nullptr;
    ForOmniPath for_omni_path;
    u64 withheld = 0;  ///< The components that were taken out of its mask.
    Stage stage = Stage::outside;
    bool in_window = false;
    MgmtClass mgmt_class{};
    Method reply_method{};
    bool is_smp = false;
    bool follows_sm = false;
    bool repeatable = true;
    bool has_key = false;  ///< Its own, and not the client's.
    bool redirected = false;
    bool resent = false;
    bool at_once = false;    ///< `done` is the client's own, and so may be called at any moment.
    bool abandoned = false;  ///< Its caller has been told, and it only keeps its place.
    u32 tid = 0;
    unsigned unanswered = 0;  ///< Attempts at the present destination.
    unsigned held = 0;        ///< Resends that the transport refused.
    unsigned busy_replies = 0;
    unsigned redirects = 0;
    u64 heard_before = 0;  ///< The lane's replies before the first of those attempts.
    Duration began{};
    Duration due{};
    Duration deadline = Duration::max();
};

struct Transaction : Progress {
    OwnedMessage request;
    OwnedMessage reply;            ///< Kept for a callback,
    std::optional<Error> failure;  ///< as is this.
    Completion done;
    Line::iterator self;
    std::size_t slot = 0;

    Mad mad() const { return *Mad::over(request.bytes); }
};

/// The requests for one agent of one node, or for the SA.
struct Lane {
    u64 key = 0;
    std::size_t places = 0;
    std::size_t taken = 0;
    std::size_t unsent = 0;  ///< Of those that have a place, the ones that wait for the window.
    u64 replies = 0;
    Transaction* probe = nullptr;  ///< While the node is silent, the one request that is resent.
    std::size_t parked = 0;
    Line waiting;
};

/// Owns the transactions that are not in use, and finds any by its ticket.
class Pool {
public:
    /// A fresh transaction at the back of `line`.
    Transaction& add_to(Line& line) {
        if (spare_.empty()) {
            Transaction& made = spare_.emplace_back();
            made.self = spare_.begin();
            made.slot = slots_.size();
            slots_.push_back(&made);
        }
        line.splice(line.end(), spare_, spare_.begin());
        line.back().serial = next_serial_++;
        return line.back();
    }

    void take_back(Line& line, Transaction& used) {
        static_cast<Progress&>(used) = {};
        used.failure.reset();
        if (used.reply.bytes.capacity() > opa_mad_size) used.reply = {};
        spare_.splice(spare_.begin(), line, used.self);
    }

    Transaction* find(Ticket ticket) const {
        const bool known =
            ticket.slot < slots_.size() && slots_[ticket.slot]->serial == ticket.serial;
        return known ? slots_[ticket.slot] : nullptr;
    }

    std::size_t size() const { return slots_.size(); }
    Transaction& operator[](std::size_t slot) const { return *slots_[slot]; }
    u64 next_serial() const { return next_serial_; }

private:
    Line spare_;
    std::vector<Transaction*> slots_;
    u64 next_serial_ = 1;
};

}  // namespace ibwire::detail
