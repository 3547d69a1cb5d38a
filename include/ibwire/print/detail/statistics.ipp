#pragma once

#include <ibwire/core/escape.hpp>
#include <ibwire/print/detail/statistics_parts.hpp>
#include <ibwire/print/table.hpp>
#include <ibwire/print/time.hpp>

namespace ibwire {

IBWIRE_INLINE SiteNames site_names(const NodeDirectory* directory) {
    if (directory == nullptr) return {};
    return [directory](const Site& site) {
        const NamedNode* node = directory->at(site.guid);
        if (node == nullptr) node = directory->at(site.lid);
        if (node == nullptr && site.route) {
            std::vector<std::byte> ports;
            for (const u8 port : site.route->ports()) ports.push_back(std::byte{port});
            node = directory->follow(Lid::permissive, ports);
        }
        return node != nullptr ? node->name : std::string{};
    };
}

IBWIRE_INLINE std::string attribute_name(Topic topic, const Registry& known) {
    if (topic == Topic{}) return "others";
    const Registry::Entry* entry = known.find(topic.mgmt_class, topic.attribute_id, topic.dialect);
    const std::string_view name =
        entry != nullptr
            ? entry->record->name
            : nvidia::attribute_name(topic.mgmt_class, topic.attribute_id, topic.dialect);
    return name.empty() ? to_hex(topic.attribute_id, 4) : std::string{name};
}

namespace detail {

class StatisticsScreen {
public:
    StatisticsScreen(Output& out, const Statistics& statistics, const SiteNames& names)
        : out_{out}, all_{statistics}, names_{names} {}

    void print() {
        totals();
        findings();
        fabric();
        connections();
        topics();
        parties("Targets that did not answer", all_.silent_targets);
        parties("Busiest requesters", all_.requesters);
        histogram();
        rate();
    }

private:
    static constexpr std::size_t most_topics = 10, most_findings = 8, most_parties = 4;
    static constexpr std::size_t most_of_a_kind = 6, most_connections = 12;
    static constexpr std::size_t bar_width = 40;

    static std::string name_of(Topic topic) {
        return topic == Topic{} ? "others"
                                : to_string(topic.mgmt_class) + ' ' + attribute_name(topic);
    }

    void count(u64 number, std::string_view one, std::string_view several) {
        out_ << number << ' ' << (number == 1 ? one : several);
    }

    void more(std::size_t total, std::size_t shown) {
        if (total > shown) out_ << "  and " << total - shown << " more (see --json)\n";
    }

    void totals() {
        const Counts& total = all_.totals;
        count(total.requests(), "request: ", "requests: ");
        out_ << total.answered << " answered, " << total.unanswered.count << " unanswered, ";
        count(total.retries.count, "retry, ", "retries, ");
        count(total.errors.count, "error\n", "errors\n");
        if (const ConnectionCounts made{all_}; made.total() != 0) {
            count(made.total(), "connection: ", "connections: ");
            out_ << made.established << " established, " << made.failed << " failed";
            if (made.undecided != 0) out_ << ", " << made.undecided << " undecided";
            out_ << '\n';
        }
        if (all_.in_flight.count != 0)
            count(all_.in_flight.count, "more request was in flight where the capture is cut off\n",
                  "more requests were in flight where the capture is cut off\n");
        if (all_.copies != 0)
            count(all_.copies, "copy of a frame was left out\n",
                  "copies of frames were left out\n");
        if (total.answered == 0 && total.requests() + all_.stray_replies.count > 1) {
            out_ << "No request has its reply here: the capture may hold one direction only.\n";
        }
    }

    void findings() {
        std::vector<std::pair<Occurrences, std::string>> found;
        const auto add = [&](Occurrences seen, std::string what) {
            if (seen.count != 0) found.emplace_back(seen, std::move(what));
        };
        for (const auto& row : all_.statuses.top(all_.statuses.size())) {
            add(row, name_of(row.key.topic) + ": " +
                         status_text(Status{row.key.code}, row.key.topic.mgmt_class,
                                     row.key.topic.dialect));
        }
        for (const auto& row : all_.rejects.top(all_.rejects.size())) {
            const bool is_cm = row.key.topic.mgmt_class == MgmtClass::cm;
            add(row, join(is_cm ? std::string{"CM reject"} : name_of(row.key.topic), ": ",
                          to_string(row.key)));
        }
        add(never_established(), "CM connection never established: no RTU came");
        for (const TopicReport* report : all_.topics())
            add(report->unanswered, name_of(report->topic) + ": unanswered");
        add(all_.damaged, "damaged or incomplete");
        std::sort(found.begin(), found.end(),
                  [](const auto& a, const auto& b) { return is_worse(a.first, b.first); });
        // These two are no failures, so they come last however many they are.
        add(all_.totals.retries, "retries");
        add(all_.stray_replies, "replies without an open request");

        if (!found.empty()) out_ << "\nFindings\n";
        for (std::size_t i = 0; i < std::min(found.size(), most_findings); ++i)
            finding(found[i].first, found[i].second);
        more(found.size(), most_findings);
    }

    /// The one failure that is neither a reject nor an unanswered request.
    Occurrences never_established() const {
        Occurrences seen{all_.connections.count(Fate::rep_unanswered), 0};
        for (const Connection* each : all_.connections.list()) {
            if (each->fate == Fate::rep_unanswered && seen.frame == 0) seen.frame = each->frame;
        }
        return seen;
    }

    static std::string named(const std::string& address, const std::string& name) {
        return name.empty() ? address : join(address, " ", in_quotes(name));
    }

    std::string site_text(const Site& site) const {
        const std::string address = site.lid != Lid{}     ? join("LID ", site.lid.value())
                                    : site.guid != Guid{} ? join("GUID ", to_string(site.guid))
                                    : site.route          ? join("route ", to_string(*site.route))
                                                          : "an unknown node";
        const std::string node = named(address, node_name(site, names_));
        return site.port ? join(node, " port ", *site.port) : node;
    }

    void fabric() {
        const std::vector<Finding> found = all_.fabric.list();
        if (!found.empty()) out_ << "\nFabric\n";
        std::array<std::size_t, std::size(finding_kind_names)> of_kind{};
        std::size_t shown = 0;
        for (const Finding& each : found) {
            if (++of_kind[static_cast<std::size_t>(each.kind)] > most_of_a_kind) continue;
            finding(each, join(site_text(each.site), ": ", each.what));
            ++shown;
        }
        more(found.size(), shown);
        if (all_.fabric.left_out() != 0) {
            out_ << "  and " << all_.fabric.left_out() << " past the limit of " << max_findings
                 << " findings\n";
        }
    }

    Cells connection_cells(const Connection& each) const {
        const auto qpn = [](const Endpoint& end) { return end.qpn ? to_hex(*end.qpn) : "-"; };
        Output setup;
        if (each.setup_ns) print_duration(setup, *each.setup_ns);
        else setup << '-';
        return {std::to_string(each.frame),
                named(to_string(each.client), node_name(each.client, names_)),
                named(to_string(each.server), node_name(each.server, names_)),
                join(qpn(each.client), " > ", qpn(each.server)),
                each.protocol != CmProtocol::unknown ? to_string(each.protocol) : "-",
                std::string{setup.text()},
                each.outcome()};
    }

    void connections() {
        const std::vector<const Connection*> listed = listed_connections(all_);
        if (listed.empty()) return;
        const std::size_t shown = std::min(listed.size(), most_connections);
        print_table(out_ << "\nConnections\n",
                    {"frame", "client", "server", "QPNs", "protocol", "setup", "end"}, shown,
                    [&](std::size_t row) { return connection_cells(*listed[row]); });
        more(ConnectionCounts{all_}.total(), shown);
    }

    void finding(Occurrences seen, std::string_view what) {
        out_.right_aligned(seen.count, 9).label(2, what, 66) << "frame " << seen.frame << '\n';
    }

    void duration_cell(u64 ns) {
        Output text;
        print_duration(text, ns);
        out_.spaces(9 - std::min<std::size_t>(8, text.text().size())) << text.text();
    }

    void topics() {
        const std::vector<const TopicReport*> reports = all_.topics();
        if (reports.empty()) return;
        out_.label(0, "\nAttribute", 34)
            << "requests errors silent retries   median      p99      max  at frame\n";
        for (std::size_t i = 0; i < std::min(reports.size(), most_topics); ++i) {
            const TopicReport& report = *reports[i];
            out_.label(0, name_of(report.topic).substr(0, 32), 33)
                    .right_aligned(report.requests(), 8)
                << ' ';
            out_.right_aligned(report.errors.count, 6) << ' ';
            out_.right_aligned(report.unanswered.count, 6) << ' ';
            out_.right_aligned(report.retries.count, 7);
            if (const Latencies& times = report.latencies; times.count() != 0) {
                for (const u64 ns : {times.percentile(50), times.percentile(99), times.max()})
                    duration_cell(ns);
                out_.right_aligned(times.slowest_frame(), 10);
            }
            out_ << '\n';
        }
        more(reports.size(), most_topics);
    }

    void parties(std::string_view title, const Tally<Party>& tally) {
        if (tally.size() != 0) out_ << '\n' << title << '\n';
        for (const auto& row : tally.top(most_parties)) finding(row, to_string(row.key));
        more(tally.size(), most_parties);
    }

    /// A row for each factor of four, from the fastest reply to the slowest.
    void histogram() {
        std::array<u64, 33> rows{};
        for (std::size_t n = 0; n < all_.latency_histogram.size(); ++n)
            rows[(n + 1) / 2] += all_.latency_histogram[n];
        const u64 most = *std::max_element(rows.begin(), rows.end());
        if (most == 0) return;
        out_ << "\nLatency\n";
        u64 shown = 0;
        u64 total = 0;
        for (const u64 replies : rows) total += replies;
        for (std::size_t row = 0; shown < total; ++row) {
            shown += rows[row];
            if (shown == 0) continue;
            out_ << "  under";
            duration_cell(u64{1000} << std::min<std::size_t>(2 * row, 54));
            out_.right_aligned(rows[row], 10).spaces(rows[row] != 0 ? 1 : 0);
            for (u64 n = (rows[row] * bar_width + most - 1) / most; n > 0; --n) out_ << "█";
            out_ << '\n';
        }
    }

    void rate() {
        static constexpr std::string_view levels[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
        const Timeline& timeline = all_.requests_over_time;
        const std::span<const u64> counts = timeline.counts();
        if (counts.size() < 2) return;
        const u64 most = *std::max_element(counts.begin(), counts.end());
        out_ << "\nRequests over time: at most " << most << " in ";
        print_duration(out_, timeline.interval_ns());
        TimePrinter clock;
        clock.time_of_day(out_ << "\n  ", timeline.start_ns());
        out_ << " |";
        for (const u64 requests : counts) out_ << levels[(requests * 8 + most - 1) / most];
        clock.time_of_day(out_ << "| ",
                          timeline.start_ns() + counts.size() * timeline.interval_ns());
        out_ << '\n';
    }

    Output& out_;
    const Statistics& all_;
    const SiteNames& names_;
};

}  // namespace detail

IBWIRE_INLINE void print(Output& out, const Statistics& statistics, const SiteNames& names) {
    detail::StatisticsScreen{out, statistics, names}.print();
}

}  // namespace ibwire
