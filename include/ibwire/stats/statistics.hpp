// What failed, what was slow, and who asked the most.
#pragma once

#include <ibwire/capture/filter.hpp>
#include <ibwire/capture/transactions.hpp>
#include <ibwire/stats/connections.hpp>
#include <ibwire/stats/findings.hpp>
#include <ibwire/stats/latencies.hpp>
#include <ibwire/stats/tally.hpp>
#include <ibwire/stats/timeline.hpp>

namespace ibwire {

/// A class and attribute. The default one stands for all those past `max_topics`.
struct Topic {
    MgmtClass mgmt_class{};
    Dialect dialect{};
    u16 attribute_id = 0;

    u64 hash() const {
        return detail::hash_words(u64{static_cast<u8>(mgmt_class)} << 24 |
                                  u64{static_cast<u8>(dialect)} << 16 | attribute_id);
    }
    bool operator==(const Topic&) const = default;
};

inline constexpr std::size_t max_topics = 255;

/// An error status, and what it was about.
struct Refusal {
    Topic topic;
    u16 code = 0;

    u64 hash() const { return detail::hash_words(topic.hash(), code); }
    bool operator==(const Refusal&) const = default;
};

/// A reject, and the kind of record that said so.
struct Rejection : Reject {
    Topic topic;

    u64 hash() const { return detail::hash_words(Reject::hash(), topic.hash()); }
    bool operator==(const Rejection&) const = default;
};

/// What became of some requests.
struct Counts {
    u64 answered = 0;
    Occurrences unanswered;  ///< The frames of these two are their requests'.
    Occurrences retries;
    Occurrences errors;  ///< Messages with an error status, and damaged ones.

    /// A retry is not a new one.
    u64 requests() const { return answered + unanswered.count; }
};

/// The counts and latencies of one attribute.
struct TopicReport : Counts {
    Topic topic;
    Latencies latencies;
};

/// A transaction is counted when it ends, if the filter selects its request or its reply. With
/// `errors_only`, it must also have failed, been rejected or gone unanswered.
class Statistics {
public:
    explicit Statistics(Filter filter = {}) : filter_{std::move(filter)} {}

    /// Takes each message of a capture, in order.
    void add(const Dissection& seen) {
        const bool selected = selects_all_ || selects(seen, {});
        const u64 frame = seen.message().frame;
        latest_ns_ = seen.message().time_ns;
        if (selected && !seen.error().empty()) damaged.add(frame);
        if (!seen.mad()) return totals.errors.add(frame, selected ? 1 : 0);

        const Mad mad = *seen.mad();
        const auto give_up = [this](const Unanswered& lost) { count_unanswered(lost); };
        const Pairing pairing = transactions_.observe(seen.message(), mad, give_up, selected);
        const bool is_reply = pairing.role == Pairing::Role::reply;
        // A condition may be on the latency, which is known only now.
        const bool earlier = pairing.refers_back();
        const bool own_choice = earlier && filter_.where ? selects(seen, pairing) : selected;
        const bool wanted =
            !filter_.unanswered_only && (own_choice || (earlier && pairing.request.marked));
        if (mad.mgmt_class() == MgmtClass::cm) connections.observe(seen, wanted);
        else fabric.observe(seen, pairing, wanted);
        const bool may_refuse = seen.layout() != nullptr && seen.layout()->refusal != nullptr;
        if (!wanted || (filter_.errors_only && !seen.failed() && !seen.refusal())) return;

        const Topic own{mad.mgmt_class(), mad.dialect(), mad.attribute_id()};
        if (is_reply) count_answered(seen, pairing);
        if (seen.failed()) count_error(seen, is_reply ? topic_of(pairing.request) : own);
        if (pairing.role == Pairing::Role::stray_reply) stray_replies.add(frame);
        if (may_refuse) count_reject(seen, pairing, own);
    }

    /// Whether only what went wrong is wanted.
    bool errors_only() const { return filter_.errors_only; }

    /// Counts the requests that are still open as unanswered, or as `in_flight`.
    void finish() {
        transactions_.finish([this](const Unanswered& lost) {
            if (!cut_off || is_overdue(lost.request)) count_unanswered(lost);
            else if (lost.request.marked) in_flight.add(lost.request.frame);
        });
    }

    /// Worst first: by failures, then by retries, then by requests.
    std::vector<const TopicReport*> topics() const {
        std::vector<const TopicReport*> all;
        topics_.for_each([&](const Topic&, const TopicReport& report) { all.push_back(&report); });
        const auto rank = [](const TopicReport* r) {
            return std::array{r->errors.count + r->unanswered.count, r->retries.count,
                              r->requests(), r->topic.hash()};
        };
        std::sort(all.begin(), all.end(), [&](auto* a, auto* b) { return rank(a) > rank(b); });
        return all;
    }

    Counts totals;
    Occurrences stray_replies;  ///< To a request before the capture, or to one already answered.
    Occurrences damaged;
    Occurrences in_flight;  ///< Requests from just before the cut, which count nowhere else.
    bool cut_off = false;   ///< For the caller to set before `finish`: the capture ends too early.
    u64 copies = 0;         ///< For the caller to set, from its reader's `Traffic::copy`.
    Tally<Refusal> statuses;
    Tally<Rejection> rejects;
    Tally<Party> requesters;
    Tally<Party> silent_targets;
    Connections connections;  ///< Let its `observe_data` hear a reader's `watch_data`.
    Findings fabric;
    Timeline requests_over_time;
    /// Entry n counts the latencies from 2^(n-1) up to 2^n microseconds.
    std::array<u64, 64> latency_histogram{};

private:
    static Topic topic_of(const Asked& asked) {
        return {asked.mgmt_class, asked.dialect, asked.attribute_id};
    }

    /// Whether it was sent again, or has waited for longer than any reply of its kind took.
    bool is_overdue(const Asked& asked) {
        constexpr u64 least_wait_ns = 1'000'000;
        const auto* const report = topics_.find(topic_of(asked));
        const u64 slowest_ns = report != nullptr ? report->value.latencies.max() : 0;
        return asked.retries != 0 || asked.time_ns == 0 ||
               latest_ns_ > asked.time_ns + std::max(slowest_ns, least_wait_ns);
    }

    [[gnu::noinline]] bool selects(const Dissection& seen, const Pairing& pairing) const {
        return filter_.selects(seen, pairing);
    }

    TopicReport& report_of(Topic topic) {
        if (auto* known = topics_.find(topic)) [[likely]]
            return known->value;
        return add_topic(topic);
    }

    [[gnu::noinline]] TopicReport& add_topic(Topic topic) {
        if (topics_.size() >= max_topics && topic != Topic{}) return report_of({});
        TopicReport& added = topics_.insert(topic).value;
        added.topic = topic;
        return added;
    }

    TopicReport& count_request(const Asked& asked, const Party& requester) {
        TopicReport& report = report_of(topic_of(asked));
        if (asked.retries != 0) [[unlikely]] {
            report.retries.add(asked.frame, asked.retries);
            totals.retries.add(asked.frame, asked.retries);
        }
        requesters.add(requester, asked.frame);
        if (asked.time_ns != 0) requests_over_time.add(asked.time_ns);
        return report;
    }

    void count_answered(const Dissection& seen, const Pairing& pairing) {
        const Message& reply = seen.message();
        TopicReport& report =
            count_request(pairing.request, detail::Ends::of(reply, *seen.mad(), true).requester);
        ++report.answered;
        ++totals.answered;
        if (reply.time_ns == 0) return;
        report.latencies.add(pairing.latency_ns, reply.frame);
        ++latency_histogram[static_cast<std::size_t>(std::bit_width(pairing.latency_ns / 1000))];
    }

    [[gnu::noinline]] void count_unanswered(const Unanswered& lost) {
        if (!lost.request.marked) return;
        count_request(lost.request, lost.requester).unanswered.add(lost.request.frame);
        totals.unanswered.add(lost.request.frame);
        silent_targets.add(lost.target, lost.request.frame);
    }

    [[gnu::noinline]] void count_error(const Dissection& seen, Topic topic) {
        const u64 frame = seen.message().frame;
        TopicReport& report = report_of(topic);
        report.errors.add(frame);
        totals.errors.add(frame);
        const Status status = seen.mad()->status();
        if (!status.is_ok()) statuses.add({report.topic, status.value()}, frame);
    }

    [[gnu::noinline]] void count_reject(const Dissection& seen, const Pairing& pairing,
                                        Topic topic) {
        const std::optional<Name> reason = seen.refusal();
        if (!reason) return;
        const Consumer consumer = consumer_of(*seen.mad(), pairing.request.protocol);
        rejects.add({Reject::of(*reason, consumer), topic}, seen.message().frame);
    }

    Filter filter_;
    bool selects_all_ = filter_.selects_all();
    u64 latest_ns_ = 0;
    Transactions transactions_;
    detail::AgingMap<Topic, TopicReport> topics_;
};

}  // namespace ibwire
