// Only the names of nodes are not our own text, and need escaping.
#pragma once

#include <ibwire/ib/cm.hpp>
#include <ibwire/print/detail/statistics_parts.hpp>
#include <ibwire/print/statistics_json.hpp>
#include <ibwire/print/text.hpp>
#include <ibwire/print/time.hpp>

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

/// `print_key` prints the first members of each row, with a comma after them.
inline void json_rows(Output& out, std::string_view key, const auto& rows, auto print_key) {
    json_array(out, key, rows, [&](const auto& row) {
        out << '{';
        print_key(row.key);
        out << R"("count":)" << row.count << R"(,"frame":)" << row.frame << '}';
    });
}

inline void json_tally(Output& out, std::string_view key, const auto& tally, auto print_key) {
    json_rows(out, key, tally.top(tally.size()), print_key);
}

/// `"key":"text",`
inline Output& json_text(Output& out, std::string_view key, std::string_view text) {
    print_json_string(out.json_key(key), text);
    return out << ',';
}

inline void json_reject(Output& out, const Reject& reject) {
    json_text(out, "reason", Reject::text_of(reject.reason));
    if (reject.consumer_reason)
        json_text(out, "consumer_reason", Reject::text_of(*reject.consumer_reason));
}

/// Those of CM's REJ, and then those of any other record.
inline void json_rejects(Output& out, const Tally<Rejection>& rejects) {
    auto rejs = rejects.top(rejects.size());
    auto others = rejs;
    const auto is_rej = [](const auto& row) {
        return Attribute{row.key.topic.mgmt_class, row.key.topic.attribute_id} == CmRej::attribute;
    };
    std::erase_if(rejs, std::not_fn(is_rej));
    std::erase_if(others, is_rej);
    json_rows(out, "cm_rejects", rejs, [&](const Rejection& each) {
        if (each.consumer_reason) json_text(out, "protocol", name_of(each.protocol));
        json_reject(out, each);
    });
    json_rows(out, "other_rejects", others,
              [&](const Rejection& each) { json_reject(json_topic(out, each.topic), each); });
}

inline void json_endpoint(Output& out, const Endpoint& end, const SiteNames& names) {
    out << '{';
    if (end.address.lid != Lid{}) out << R"("lid":)" << end.address.lid.value() << ',';
    if (end.address.gid) json_text(out, "gid", to_string(*end.address.gid));
    if (const std::string name = node_name(end, names); !name.empty()) json_text(out, "name", name);
    if (end.ip)
        json_text(out, "ip", to_string(Party::host({.lid = {}, .gid = end.ip})))
            << R"("port":)" << end.port << ',';
    if (end.qpn) out << R"("qpn":)" << *end.qpn << ',';
    if (end.comm_id) json_text(out, "comm_id", to_hex(*end.comm_id, 8));
    out << R"("resent":)" << end.resent << '}';
}

inline void json_connection(Output& out, const Connection& each, const SiteNames& names) {
    json_endpoint(out << R"({"frame":)" << each.frame << R"(,"client":)", each.client, names);
    json_endpoint(out << R"(,"server":)", each.server, names);
    out << ',';
    if (each.service_id) json_text(out, "service_id", to_hex(*each.service_id, 16));
    if (each.protocol != CmProtocol::unknown) json_text(out, "protocol", name_of(each.protocol));
    if (each.setup_ns) out << R"("setup_ns":)" << *each.setup_ns << ',';
    json_text(out, "end", name_of(each.fate))
        << R"("failed":)" << std::string_view{is_failure(each.fate) ? "true," : "false,"};
    if (each.reject || each.fate == Fate::closed)
        json_text(out, "by", each.ended_by_client ? "client" : "server");
    if (each.reject) json_reject(out, *each.reject);
    out << R"("end_frame":)" << each.last_frame << '}';
}

inline void json_finding(Output& out, const Finding& each, const SiteNames& names) {
    json_text(out << '{', "kind", name_of(each.kind));
    const Site& site = each.site;
    if (site.lid != Lid{}) out << R"("lid":)" << site.lid.value() << ',';
    if (site.guid != Guid{}) json_text(out, "guid", to_hex(site.guid.value(), 16));
    if (site.route) json_text(out, "route", to_string(*site.route));
    if (const std::string name = node_name(site, names); !name.empty())
        json_text(out, "name", name);
    if (site.port) out << R"("port":)" << *site.port << ',';
    json_text(out, "text", each.what)
        << R"("count":)" << each.count << R"(,"frame":)" << each.frame << '}';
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

IBWIRE_INLINE void print_json(Output& out, const Statistics& all, const SiteNames& names) {
    using namespace detail;
    json_counts(out << '{', all.totals);
    json_occurrences(out, "stray_replies", all.stray_replies);
    json_occurrences(out, "damaged", all.damaged);
    out << R"(,"copies":)" << all.copies;
    out << R"(,"cut_off":)" << std::string_view{all.cut_off ? "true" : "false"};
    json_occurrences(out, "in_flight", all.in_flight);
    json_array(out, "attributes", all.topics(),
               [&](const TopicReport* report) { json_report(out, *report); });
    json_tally(out, "statuses", all.statuses, [&](Refusal refusal) {
        json_topic(out, refusal.topic)
            << R"("status":)" << refusal.code << R"(,"status_text":")"
            << status_text(Status{refusal.code}, refusal.topic.mgmt_class, refusal.topic.dialect)
            << "\",";
    });
    json_rejects(out, all.rejects);
    const ConnectionCounts made{all};
    out << R"(,"connections_established":)" << made.established << R"(,"connections_failed":)"
        << made.failed << R"(,"connections_undecided":)" << made.undecided;
    json_array(out, "connections", listed_connections(all),
               [&](const Connection* each) { json_connection(out, *each, names); });
    json_array(out, "findings", all.fabric.list(),
               [&](const Finding& each) { json_finding(out, each, names); });
    out << R"(,"findings_left_out":)" << all.fabric.left_out();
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
