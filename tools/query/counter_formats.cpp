#include "query/counter_formats.hpp"

#include <ibwire/print/count.hpp>
#include <ibwire/print/csv.hpp>
#include <ibwire/print/table.hpp>
#include <ibwire/print/time.hpp>

#include <fmt/format.h>

namespace ibwire::tool {
namespace {

using Row = CounterReport::Row;

bool is_data(const Count& count) { return bytes_per_count(count.role) != 0; }

/// In bytes, if it is data. Empty if the node lacks the counter.
std::string amount(const Count& count) {
    if (!count.value) return {};
    return is_data(count) ? words_as_bytes(*count.value, bytes_per_count(count.role))
                          : std::to_string(*count.value);
}

/// The same for each second. Empty if it is not known.
std::string rate(const Increase& counts, const Count& count, int decimals) {
    const std::optional<double> each = counts.per_second(count);
    return each
               ? fmt::format("{:.{}f}", *each * std::max(bytes_per_count(count.role), 1U), decimals)
               : "";
}

std::string iso_time(u64 time_ns) {
    Output out;
    TimePrinter{}.iso_8601(out, time_ns);
    return std::string{out.text()};
}

/// A column of CSV, or a member in JSON.
struct Item {
    enum class Form : u8 { number, word, text, names };

    Form form;
    std::string_view name;
    std::string_view suffix;
    std::string_view value;  ///< A number or word is empty if unknown. Names have spaces between.
};

/// Calls `visit(Item)` for all that names a port and the other end of its cable, if
/// it has one.
void for_each_label(const Topology& topology, const NodePort& port, auto visit) {
    using enum Item::Form;
    const NodePort* const peer = topology.peer_of(port);
    visit({text, "node", "", topology.node_of(port).name});
    visit({word, "node_guid", "", to_string(topology.node_of(port).guid)});
    visit({number, "port", "", std::to_string(port.number)});
    if (peer == nullptr) {
        for (const std::string_view name : {"peer", "peer_guid", "peer_port"})
            visit({word, name, "", ""});
        return;
    }
    visit({text, "peer", "", topology.node_of(*peer).name});
    visit({word, "peer_guid", "", to_string(topology.node_of(*peer).guid)});
    visit({number, "peer_port", "", std::to_string(peer->number)});
}

/// The same for the counters of a row, or for their increases and rates.
void for_each_count(const Increase& counts, bool of_increases, auto visit) {
    using enum Item::Form;
    std::string saturated;
    std::string cleared;
    for (const Count count : counts.counters) {
        const bool data = is_data(count);
        if (of_increases) {
            visit({number, count.name, data ? "_bytes_increase" : "_increase", amount(count)});
            visit({number, count.name, data ? "_bytes_per_second" : "_per_second",
                   rate(counts, count, 3)});
        } else {
            visit({number, count.name, "", count.value ? std::to_string(*count.value) : ""});
            if (data) visit({number, count.name, "_bytes", amount(count)});
        }
        if (count.saturated) saturated.append(saturated.empty() ? "" : " ").append(count.name);
        if (count.cleared) cleared.append(cleared.empty() ? "" : " ").append(count.name);
    }
    visit({names, "saturated", "", saturated});
    if (of_increases) visit({names, "cleared", "", cleared});
}

void for_each_item(const CounterReport& report, const Row& row, auto visit) {
    using enum Item::Form;
    if (report.of_increases) {
        const std::chrono::duration<double> time = row.counts.time;
        visit({word, "time", "", report.time_ns ? iso_time(*report.time_ns) : ""});
        visit({number, "seconds", "", report.time_ns ? fmt::format("{:.6f}", time.count()) : ""});
    }
    for_each_label(report.topology, *row.port, visit);
    visit({number, "lid", "", to_string(port_at(report.topology, *row.port).lid)});
    for_each_count(row.counts, report.of_increases, visit);
}

void print_json_value(Output& out, const Item& item) {
    const bool is_plain = item.form == Item::Form::number || item.form == Item::Form::word;
    if (is_plain && item.value.empty()) return void(out << "null");
    if (item.form == Item::Form::number) return void(out << item.value);
    if (item.form != Item::Form::names) return print_json_string(out, item.value);
    out << '[';
    for (const std::string_view name : split(item.value, " ")) {
        if (name.data() != item.value.data()) out << ',';
        if (!name.empty()) print_json_string(out, name);
    }
    out << ']';
}

std::string cell(const Count& count) {
    if (!count.value) return "not supported";
    return amount(count) + (count.saturated ? " (saturated)" : count.cleared ? " (cleared)" : "");
}

std::string errors_in(const Counters& counters) {
    std::vector<std::string> errors;
    for (const Count count : counters) {
        if (count.role == Role::error_counter &&
            (count.value.value_or(0) != 0 || count.saturated)) {
            errors.push_back(std::string{count.name} + '=' + cell(count));
        }
    }
    return errors.empty() ? "none" : comma_separated(errors);
}

/// Prometheus wants no "counter" in the name of one, and a base unit.
std::string metric_name(const Count& count) {
    constexpr std::string_view needless = "_counter";
    std::string_view name = count.name;
    if (name.ends_with(needless)) name.remove_suffix(needless.size());
    return fmt::format("ibwire_{}{}_total", name, is_data(count) ? "_bytes" : "");
}

std::string metric_labels(const Topology& topology, const NodePort& port) {
    std::string labels;
    for_each_label(topology, port, [&](const Item& item) {
        labels.append(labels.empty() ? "" : ",").append(item.name).append("=\"");
        for (const char each : printable(item.value)) {
            if (each == '\\' || each == '"') labels += '\\';
            labels += each;
        }
        labels += '"';
    });
    return labels;
}

void begin_metric(Output& out, std::string_view name, std::string_view type,
                  std::string_view help) {
    out << "# HELP " << name << ' ' << help << "\n# TYPE " << name << ' ' << type << '\n';
}

}  // namespace

void print_counter_table(Output& out, const CounterReport& report) {
    if (report.time_ns) out << "Increases until " << iso_time(*report.time_ns) << '\n';
    else if (report.of_increases) out << "Increases\n";
    if (report.rows.empty()) return;
    Cells headings{"node",      "port",      "peer",     "peer_port", "xmit_bytes",
                   "rcv_bytes", "xmit_pkts", "rcv_pkts", "xmit_wait"};
    if (report.of_increases) headings.insert(headings.end(), {"xmit_bytes/s", "rcv_bytes/s"});
    headings.emplace_back("errors");
    print_table(out, headings, report.rows.size(), [&](std::size_t index) {
        const auto& [port, counts] = report.rows[index];
        const Counters& all = counts.counters;
        Cells cells;
        for (const NodePort* end : {port, report.topology.peer_of(*port)}) {
            if (end == nullptr) {
                cells.insert(cells.end(), {"(no link)", "-"});
                continue;
            }
            const Node& node = report.topology.node_of(*end);
            cells.push_back(node.name.empty() ? to_string(node.guid) : printable(node.name));
            cells.push_back(std::to_string(end->number));
        }
        const Count sent = all.get(&PortCounters::port_xmit_data);
        const Count received = all.get(&PortCounters::port_rcv_data);
        for (const Count& count :
             {sent, received, all.get(&PortCounters::port_xmit_pkts),
              all.get(&PortCounters::port_rcv_pkts), all.get(&PortCounters::port_xmit_wait)}) {
            cells.push_back(cell(count));
        }
        for (const Count& count : {sent, received}) {
            if (report.of_increases)
                cells.push_back(counts.per_second(count) ? rate(counts, count, 0) : "unknown");
        }
        cells.push_back(errors_in(all));
        return cells;
    });
}

void print_counter_json(Output& out, const CounterReport& report) {
    for (const Row& row : report.rows) {
        char before = '{';
        for_each_item(report, row, [&](const Item& item) {
            out << std::exchange(before, ',') << '"' << item.name << item.suffix << "\":";
            print_json_value(out, item);
        });
        out << "}\n";
    }
}

void print_counter_csv_heading(Output& out, const Counters& kinds, bool of_increases) {
    if (of_increases) out << "time,seconds,";
    out << "node,node_guid,port,peer,peer_guid,peer_port,lid";
    for_each_count({kinds}, of_increases,
                   [&](const Item& item) { out << ',' << item.name << item.suffix; });
    out << '\n';
}

void print_counter_csv(Output& out, const CounterReport& report) {
    for (const Row& row : report.rows) {
        bool first = true;
        for_each_item(report, row, [&](const Item& item) {
            if (!std::exchange(first, false)) out << ',';
            if (item.form == Item::Form::text) print_csv_text(out, item.value);
            else out << item.value;
        });
        out << '\n';
    }
}

void print_counter_metrics(Output& out, const CounterReport& report) {
    std::vector<std::string> labels;
    labels.reserve(report.rows.size());
    for (const Row& row : report.rows) labels.push_back(metric_labels(report.topology, *row.port));

    begin_metric(out, "ibwire_port_read", "gauge", "Whether the port's counters could be read.");
    for (const std::string& each : labels) out << "ibwire_port_read{" << each << "} 1\n";
    for (const NodePort* port : report.failed) {
        out << "ibwire_port_read{" << metric_labels(report.topology, *port) << "} 0\n";
    }
    Output saturated;
    for (std::size_t index = 0; index < report.kinds.size(); ++index) {
        const Count kind = report.kinds[index];
        const std::string name = metric_name(kind);
        begin_metric(out, name, "counter",
                     fmt::format("The port's {}{}.", kind.name, is_data(kind) ? ", in bytes" : ""));
        for (std::size_t row = 0; row < labels.size(); ++row) {
            const Count count = report.rows[row].counts.counters[index];
            if (count.value) out << name << '{' << labels[row] << "} " << amount(count) << '\n';
            if (!count.saturated) continue;
            saturated << "ibwire_saturated{" << labels[row] << ",metric=\"" << name << "\"} 1\n";
        }
    }
    begin_metric(out, "ibwire_saturated", "gauge", "The metric has stopped at its largest value.");
    out << saturated.text();
}

}  // namespace ibwire::tool
