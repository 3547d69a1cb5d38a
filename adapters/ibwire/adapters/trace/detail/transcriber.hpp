// The messages of a capture in, a recording out. `Transactions` says which reply is whose.
#pragma once

#include <ibwire/adapters/trace/detail/recording.hpp>
#include <ibwire/capture/transactions.hpp>

namespace ibwire::detail {

class Transcriber {
    using TurnId = Recording::TurnId;

public:
    explicit Transcriber(Recording& recording) : recording_{recording} {}

    /// From now on, whatever another port asks of this one is an event, as a Report always is.
    void serve_at(AnyLid own) { own_ = own; }

    /// `keyed` says whether a request had a key in its header.
    void add(const Message& message, Mad mad, bool keyed) {
        if (!mad.is_response()) {
            if (message.error.empty()) add_request(message, mad, keyed);
        } else if (message.error.empty()) {
            add_reply(message, mad);
        } else {
            hold_back(message, mad);
        }
    }

    /// A damaged reply counts only if its request got no whole one.
    void finish() {
        for (Damaged& each : damaged_) {
            each.message.bytes = each.start;
            each.message.error = {};
            const Pairing pairing = observe(each.message, *Mad::over(each.start));
            if (pairing.role == Pairing::Role::reply && pairing.request.frame <= each.after)
                recording_.set_fault(close(pairing), "is damaged: " + each.error);
        }
    }

    /// About how many bytes this takes beside the recording, of what grows with the capture.
    std::size_t memory() const { return memory_; }

private:
    struct Damaged {
        Message message;
        std::vector<std::byte> start;
        std::string error;
        TurnId after;
    };

    static ByteSpan start_of(Mad mad) {
        return mad.bytes().first(std::min(mad.bytes().size(), mad_size(mad.dialect())));
    }

    /// A request goes by the number of its turn, in place of its frame's.
    Pairing observe(Message message, Mad mad, TurnId turn = Recording::no_turn) {
        message.frame = turn;
        return transactions_.observe(message, mad, [this](const Unanswered& given_up) {
            resent_.erase(static_cast<TurnId>(given_up.request.frame));
        });
    }

    /// The latest sending of a request that has now been answered.
    TurnId close(const Pairing& pairing) {
        const auto first = static_cast<TurnId>(pairing.request.frame);
        const auto resent = resent_.extract(first);
        return resent ? resent.mapped() : first;
    }

    void add_request(const Message& message, Mad mad, bool keyed) {
        const bool incoming = message.destination.lid == own_ && message.source.lid != own_;
        const TurnId turn =
            recording_.add_request(message.frame, message.destination, mad, keyed, incoming);
        if (incoming || mad.method() == Method::report || mad.method() == Method::trap) {
            recording_.add_event({latest_,
                                  message.destination.lid,
                                  {message.source, {message.bytes.begin(), message.bytes.end()}}});
        } else {
            latest_ = turn;
        }
        if (mad.method() == Method::send) return;  // Nothing that answers it is a response.

        const Pairing pairing = observe(message, mad, turn);
        if (pairing.role == Pairing::Role::retry) {
            const auto first = static_cast<TurnId>(pairing.request.frame);
            const TurnId before =
                std::exchange(resent_.try_emplace(first, first).first->second, turn);
            if (!recording_.mean_the_same(before, turn)) share(mad.tid(), before);
        }
        if (shared_.contains(mad.tid())) share(mad.tid(), turn);
    }

    void add_reply(const Message& message, Mad mad) {
        const Pairing pairing = observe(message, mad);
        if (pairing.role == Pairing::Role::reply)
            recording_.set_reply(close(pairing), message.bytes);
        if (pairing.role != Pairing::Role::stray_reply) return;
        if (const auto shared = shared_.extract(mad.tid())) {
            for (const TurnId turn : shared.mapped())
                recording_.set_fault(turn, "cannot be told from that to another with its TID");
        }
        add_lone_reply(message, mad);
    }

    /// A different request under an open TID may mean that the first was given up. But if a reply
    /// is then left over, both were open, and nothing says which reply is whose. Version 0.1 wrote
    /// such traces for programs with several agents.
    void share(u64 tid, TurnId turn) {
        shared_[tid].push_back(turn);
        memory_ += 64;
    }

    void hold_back(const Message& message, Mad mad) {
        const ByteSpan start = start_of(mad);
        damaged_.push_back(
            {message, {start.begin(), start.end()}, std::string{message.error}, recording_.size()});
        memory_ += sizeof(Damaged) + start.size() + message.error.size();
    }

    /// A capture may start late, or hold one direction only. A node's reply shows what was asked,
    /// and so does the SA's to a query without a mask.
    void add_lone_reply(const Message& message, Mad mad) {
        const bool table = mad.method() == Method::get_table_resp;
        const bool telling = mad.sa()
                                 ? mad.sa()->get(&SaHeader::component_mask) == 0
                                 : is_smp(mad.mgmt_class()) || mad.mgmt_class() == MgmtClass::perf;
        if (!telling || (!table && mad.method() != Method::get_resp) || !mad.status().is_ok())
            return;
        const ByteSpan start = start_of(mad);
        std::vector<std::byte> request{start.begin(), start.end()};
        view<MadHeader>(request)->set(&MadHeader::method, table ? Method::get_table : Method::get);
        recording_.add_implied(message, *Mad::over(request));
    }

    Recording& recording_;
    Transactions transactions_;
    std::optional<AnyLid> own_;
    TurnId latest_ = Recording::no_turn;         // Of the requests that are no events.
    std::unordered_map<TurnId, TurnId> resent_;  // An open request's first sending, and its latest.
    std::unordered_map<u64, std::vector<TurnId>> shared_;
    std::deque<Damaged> damaged_;
    std::size_t memory_ = 0;
};

}  // namespace ibwire::detail
