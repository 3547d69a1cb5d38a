// Statistics as one JSON object. All of its text is our own, and needs no escaping.
#pragma once

#include <ibwire/print/statistics.hpp>

namespace ibwire {
namespace detail {

inline void json_array(Output& out, std::string_view key, const auto& rows, auto print_row) {
    (out << ',').json_key(key) << '[';
    bool first = true;
    for (const auto& row : rows) {
        if (!std::exchange(first, false)) out << ',';
        print_row(row);
    }
    out << ']';
}

/// `"key":count`, and `"key_frame":frame` if there is one.
inline void json_occurrences(Output& out, std::string_view key, Occurrences seen) {
    (out << ',').json_key(key) << seen.count;
    if (seen.count != 0) out << ",\"" << key << "_frame\":" << seen.frame;
}

inline void json_counts(Output& out, const Counts& counts) {
    out << R"("requests":)" << counts.requests() << R"(,"answered":)" << counts.answered;
    json_occurrences(out, "unanswered", counts.unanswered);
    json_occurrences(out, "retries", counts.retries);
    json_occurrences(out, "errors", counts.errors);
}

inline Output& json_topic(Output& out, Topic topic) {
    return out << R"("class":")" << to_string(topic.mgmt_class) << R"(","attribute":")"
               << attribute_name(topic) << "\",";
}

/// Every row of `tally`. `print_key` prints the first members of each, with a comma after them.
inline void json_tally(Output& out, std::string_view key, const auto& tally, auto print_key) {
    json_array(out, key, tally.top(tally.size()), [&](const auto& row) {
        out << '{';
        print_key(row.key);
        out << R"("count":)" << row.count << R"(,"frame":)" << row.frame << '}';
    });
}

inline void json_report(Output& out, const TopicReport& report) {
    json_counts(json_topic(out << '{', report.topic), report);
    if (const Latencies& times = report.latencies; times.count() != 0) {
        out << R"(,"latency":{"median_ns":)" << times.percentile(50) << R"(,"p99_ns":)"
            << times.percentile(99) << R"(,"max_ns":)" << times.max() << R"(,"frame":)"
            << times.slowest_frame() << '}';
    }
    out << '}';
}

}  // namespace detail

inline void print_json(Output& out, const Statistics& all) {
    using namespace detail;
    json_counts(out << '{', all.totals);
    json_occurrences(out, "stray_replies", all.stray_replies);
    json_occurrences(out, "damaged", all.damaged);
    out << R"(,"copies":)" << all.copies;
    json_array(out, "attributes", all.topics(),
               [&](const TopicReport* report) { json_report(out, *report); });
    json_tally(out, "statuses", all.statuses, [&](Refusal refusal) {
        json_topic(out, refusal.topic)
            << R"("status":)" << refusal.code << R"(,"status_text":")"
            << status_text(Status{refusal.code}, refusal.topic.mgmt_class) << "\",";
    });
    json_tally(out, "cm_rejects", all.cm_rejects, [&](Refusal refusal) {
        out << R"("reason":")" << to_string(RejectReason{refusal.code}) << "\",";
    });
    const auto party = [&](const Party& who) {
        out << R"("address":")" << to_string(who) << "\",";
    };
    json_tally(out, "requesters", all.requesters, party);
    json_tally(out, "silent_targets", all.silent_targets, party);

    std::vector<unsigned> used;
    for (unsigned n = 0; n < all.latency_histogram.size(); ++n) {
        if (all.latency_histogram[n] != 0) used.push_back(n);
    }
    json_array(out, "latency_histogram", used, [&](unsigned n) {
        out << R"({"under_us":)" << (u64{1} << n) << R"(,"count":)" << all.latency_histogram[n]
            << '}';
    });
    const Timeline& timeline = all.requests_over_time;
    TimePrinter{}.iso_8601(out << R"(,"rate":{"start":")", timeline.start_ns());
    out << R"(","interval_ns":)" << timeline.interval_ns();
    json_array(out, "counts", timeline.counts(), [&](u64 requests) { out << requests; });
    out << "}}\n";
}

}  // namespace ibwire
