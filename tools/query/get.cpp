#include "common/command.hpp"
#include "query/askable.hpp"
#include "query/link.hpp"
#include "query/results.hpp"

#include <ibwire/client/untyped.hpp>
#include <ibwire/fields/record_names.hpp>

namespace ibwire::tool {
namespace {

constexpr std::size_t most_requests = 4'000'000;

/// Every combination of a node, a port and a modifier is one request.
struct Plan {
    Registry::Entry entry;
    std::vector<u32> lids{};
    std::vector<Route> routes{};
    std::vector<u32> ports{};
    std::vector<u32> modifiers{};

    bool is_smp() const { return entry.attribute.mgmt_class == MgmtClass::subn; }
    std::size_t nodes() const { return lids.size() + routes.size(); }
    std::size_t per_port() const { return std::max<std::size_t>(1, modifiers.size()); }
    std::size_t per_node() const { return std::max<std::size_t>(1, ports.size()) * per_port(); }
    std::size_t size() const { return nodes() * per_node(); }

    std::size_t node_of(std::size_t request) const { return request / per_node(); }
    u32 port_of(std::size_t request) const {
        return ports.empty() ? 0 : ports[request % per_node() / per_port()];
    }
    u32 modifier_of(std::size_t request) const {
        return modifiers.empty() ? 0 : modifiers[request % per_port()];
    }

    UntypedCall call(std::size_t request) const {
        const std::size_t node = node_of(request);
        const u32 port = port_of(request);
        const u32 modifier = modifier_of(request);
        if (node >= lids.size())
            return UntypedCall::smp(entry, routes[node - lids.size()], modifier | port);
        const Lid lid{static_cast<u16>(lids[node])};
        if (is_smp()) return UntypedCall::smp(entry, lid, modifier | port);
        return UntypedCall::perf(entry, lid, static_cast<u8>(port), modifier);
    }
};

/// Numbers and ranges, apart or between commas: "5", "5,8", "1-100".
Result<> parse_numbers(const std::vector<std::string>& texts, std::string_view what, u32 least,
                       u32 most, std::vector<u32>& numbers) {
    for (const std::string& text : texts) {
        for (const std::string_view part : split(text, ",")) {
            const auto ends = split(part, "-");
            const auto first = parse_number<u32>(ends.front());
            const auto last = parse_number<u32>(ends.back());
            if (ends.size() > 2 || !first || !last || *first < least || *first > *last ||
                *last > most) {
                return Error::malformed(in_quotes(part) + " is no " + std::string{what} +
                                        ": give numbers or ranges from " + std::to_string(least) +
                                        " to " + std::to_string(most));
            }
            // One past the limit is enough for the plan to be refused.
            for (u64 each = *first; each <= *last && numbers.size() <= most_requests; ++each)
                numbers.push_back(static_cast<u32>(each));
        }
    }
    return success();
}

Result<Plan> make_plan(const GetOptions& options) {
    const Result<Registry::Entry> entry = find_record(node_attributes(), options.attribute);
    if (!entry) return entry.error();
    Plan plan{*entry};
    Result<> parsed = parse_numbers(options.lids, "LID", 1, Lid::last_unicast.value(), plan.lids);
    if (parsed) parsed = parse_numbers(options.ports, "port", 0, 255, plan.ports);
    if (parsed) parsed = parse_numbers(options.modifiers, "modifier", 0, ~u32{0}, plan.modifiers);
    if (!parsed) return parsed.error();
    for (const std::string& text : options.routes) {
        const std::optional<Route> route = Route::parse(text);
        if (!route)
            return Error::malformed(in_quotes(text) +
                                    " is no route: give 0, then up to 63 ports, as in 0,1,3");
        plan.routes.push_back(*route);
    }

    const std::string name{entry->record->name};
    const bool counts_port = UntypedCall::port_select_of(*entry->record) != nullptr;
    const bool describes_port = plan.is_smp() && name.find("PortInfo") != std::string::npos;
    if (plan.nodes() == 0) return Error::malformed("name the nodes with --lid or --route");
    if (!plan.is_smp() && !plan.routes.empty())
        return Error::malformed(name + " cannot be read by directed route: use --lid");
    if (!plan.ports.empty() && !counts_port && !describes_port) {
        return Error::malformed("--port does not apply to " + name +
                                ": a table's port and block go in --modifier");
    }
    if (counts_port && plan.ports.empty()) plan.ports = {1};
    if (plan.per_node() > most_requests / plan.nodes()) {
        return Error::malformed("that is more than " + std::to_string(most_requests) + " requests");
    }
    return plan;
}

/// What a request is of, as a table's first cells and as JSON.
class Labels {
public:
    Labels(const Plan& plan, const GetOptions& options) : plan_{plan}, options_{options} {}

    std::vector<std::string> names() const {
        std::vector<std::string> all{plan_.routes.empty() ? "LID"
                                     : plan_.lids.empty() ? "route"
                                                          : "node"};
        if (!plan_.ports.empty()) all.emplace_back("port");
        if (!plan_.modifiers.empty()) all.emplace_back("modifier");
        return all;
    }

    Results::Row row(std::size_t request, ByteSpan record) const {
        Results::Row row{record};
        const auto add = [&row](const std::string& key, const std::string& value,
                                const std::string& quote) {
            row.json_members += (row.labels.empty() ? R"("target":{")" : ",\"") + key +
                                "\":" + quote + value + quote;
            row.labels.push_back(value);
        };
        const std::size_t node = plan_.node_of(request);
        if (node < plan_.lids.size()) add("lid", std::to_string(plan_.lids[node]), "");
        else add("route", options_.routes[node - plan_.lids.size()], "\"");
        if (!plan_.ports.empty()) add("port", std::to_string(plan_.port_of(request)), "");
        if (!plan_.modifiers.empty())
            add("modifier", std::to_string(plan_.modifier_of(request)), "");
        row.json_members += '}';
        return row;
    }

    std::string text(std::size_t request) const {
        std::vector<std::string> parts = names();
        const Results::Row cells = row(request, {});
        for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += ' ' + cells.labels[i];
        return comma_separated(parts);
    }

private:
    const Plan& plan_;
    const GetOptions& options_;
};

/// Each request's record, or its error.
std::vector<Result<std::vector<std::byte>>> read_all(Client& client, const Plan& plan) {
    std::vector<Result<std::vector<std::byte>>> answers(plan.size(), std::vector<std::byte>{});
    const UntypedCall reader = plan.call(0);
    for (std::size_t request = 0; request < plan.size(); ++request) {
        client.wait_until_pending(Client::backlog);
        client.submit(plan.call(request).request(), [&, request](const Result<Reply>& reply) {
            const Result<RawTable> table = reader.read(reply);
            if (table)
                answers[request]->assign(table->data(), table->data() + plan.entry.record->size);
            else answers[request] = table.error();
        });
    }
    client.drain();
    return answers;
}

}  // namespace

int run_get(const GetOptions& given) {
    const Result<Plan> plan = make_plan(given);
    if (!plan) return fail(exit_usage, plan.error().message);
    GetOptions options = given;
    if (plan->size() == 1 && options.fields.empty()) options.verbose = true;
    Result<Results> results = Results::of(*plan->entry.record, options);
    if (!results) return fail(exit_usage, results.error().message);
    const Labels labels{*plan, options};
    results->set_label_names(labels.names());
    if (!plan->is_smp()) results->also_show_nonzero();

    return Link{options, Dialect::infiniband, false}.run([&](Client& client) {
        const auto answers = read_all(client, *plan);
        std::vector<Results::Row> rows;
        int status = exit_done;
        for (std::size_t request = 0; request < answers.size(); ++request) {
            if (answers[request]) rows.push_back(labels.row(request, *answers[request]));
            else
                status = fail(exit_failed,
                              labels.text(request) + ": " + answers[request].error().message);
        }
        return results->print(rows, status);
    });
}

}  // namespace ibwire::tool
