#include "common/command.hpp"
#include "query/askable.hpp"
#include "query/link.hpp"
#include "query/nodes.hpp"
#include "query/results.hpp"

#include <ibwire/client/calls/counters.hpp>
#include <ibwire/fields/record_names.hpp>

#include <algorithm>

namespace ibwire::tool {
namespace {

/// One request, and what came of it.
struct Errand {
    std::size_t node = 0;
    ModifierParts part;  ///< Its `rest` is a modifier as the user gave it.
    Result<UntypedRecords> answer = Error{};
};

/// The numbers that were given, or one that stands for none.
std::vector<std::optional<u32>> or_none(const auto& given) {
    if (given.empty()) return {std::nullopt};
    return {given.begin(), given.end()};
}

/// Reads what a plan asks of its nodes, and prints it.
class Reader {
public:
    Reader(const Plan& plan, std::vector<ChosenNode> nodes)
        : plan_{plan}, nodes_{std::move(nodes)}, capabilities_(nodes_.size()) {}

    Result<> read(Client& client) {
        std::size_t ports = 0;
        for (const ChosenNode& node : nodes_) ports += std::max<std::size_t>(node.ports.size(), 1);
        if (Result<> fit = plan_.check_size(ports); !fit) return fit;
        for (std::size_t node = 0; node < nodes_.size(); ++node) add_errands(node);

        const bool has_optional = PerfCapabilities::matter_to(plan_.attribute.attribute);
        for (std::size_t i = 0; i < errands_.size(); ++i) {
            Errand& errand = errands_[i];
            client.wait_until_pending(Client::backlog);
            if (has_optional && (i == 0 || errands_[i - 1].node != errand.node)) {
                ask_capabilities(client, errand.node);
            }
            const Result<UntypedCall> call = call_for(errand);
            const auto keep = [&errand](Result<UntypedRecords> answer) {
                errand.answer = std::move(answer);
            };
            if (call) client.submit(*call, keep);
            else keep(call.error());
        }
        client.drain();
        return success();
    }

    int print(Results& results, const GetOptions& options, int status) const {
        std::vector<Results::Row> rows, variant_rows;
        std::vector<bool> answered(nodes_.size());
        for (const Errand& errand : errands_) {
            if (errand.answer && !errand.answer->empty()) {
                for (const RecordView record : *errand.answer) {
                    (&record.layout() == plan_.attribute.record ? rows : variant_rows)
                        .push_back(row_of(errand, record));
                }
                answered[errand.node] = true;
            } else {
                const std::string why = errand.answer
                                            ? "the reply is empty"
                                            : nodes_[errand.node].reason(errand.answer.error());
                status = fail(exit_failed, text_of(errand) + ": " + why);
            }
        }
        remark(
            answered, [&](std::size_t node) { return nodes_[node].port_is_guess; },
            "neither the node nor the SA says which port has the LID, so this is port 1");
        remark(
            answered, [&](std::size_t node) { return lacks_class_port_info(node); },
            "no ClassPortInfo, so a counter that the node lacks shows as 0");
        if (variant_rows.empty()) return print_rows(results, rows, status);
        if (!rows.empty()) status = print_rows(results, rows, status);
        Result<Results> others = Results::of(*plan_.attribute.variant->record, options);
        return others ? print_rows(*others, variant_rows, status)
                      : fail(exit_failed, others.error().message);
    }

private:
    int print_rows(Results& results, std::span<const Results::Row> rows, int status) const {
        results.set_label_names(label_names());
        // A table has no room for the entries of ports or VLs.
        const bool has_entries =
            plan_.vls != 0 || plan_.attribute.record->field_with(Role::port_mask) != nullptr;
        if (errands_.size() == 1 || has_entries) results.list_in_full();
        return results.print(rows, status);
    }

    void add_errands(std::size_t node) {
        for (const auto port : or_none(nodes_[node].ports))
            add_errands(node, {.port = port}, plan_.parts);
    }

    /// One for each combination of the numbers that are `left`.
    void add_errands(std::size_t node, ModifierParts chosen, std::span<const PartNumbers> left) {
        if (left.empty()) {
            for (const auto modifier : or_none(plan_.modifiers)) {
                // In place: g++ 12 warns of the move of a Result that holds an error.
                Errand& errand = errands_.emplace_back();
                errand.node = node;
                errand.part = chosen;
                errand.part.rest = modifier.value_or(0);
            }
            return;
        }
        for (const u32 number : left.front().numbers) {
            chosen.*left.front().part = number;
            add_errands(node, chosen, left.subspan(1));
        }
    }

    void ask_capabilities(Client& client, std::size_t node) {
        const auto call = perf::capabilities(nodes_[node].target.address->lid);
        client.submit(plan_.key ? call.with_key(*plan_.key) : call,
                      [this, node](const Result<PerfCapabilities>& found) {
                          if (found) capabilities_[node] = *found;
                      });
    }

    bool lacks_class_port_info(std::size_t node) const {
        return PerfCapabilities::matter_to(plan_.attribute.attribute) && !capabilities_[node];
    }

    Result<UntypedCall> call_for(const Errand& errand) const {
        const smp::Target& target = nodes_[errand.node].target;
        const Recipient to = plan_.is_smp() ? Recipient{target}
                                            : Recipient::at(target.address->lid, plan_.mgmt_class);
        // A port may go into the record instead, and a block may have a default.
        ModifierParts others = errand.part;
        others.port = others.block = std::nullopt;
        Selection part{.block = errand.part.block,
                       .modifier = modifier_of(plan_.attribute, others).value_or(0),
                       .vls = plan_.vls};
        if (errand.part.port) part.port = static_cast<u8>(*errand.part.port);
        Result<UntypedCall> call = UntypedCall::get(plan_.attribute, to, part);
        return call && plan_.key ? call->with_key(*plan_.key) : call;
    }

    /// Says one thing, once, of all the nodes that answered and of which it is true.
    void remark(const std::vector<bool>& answered, auto is_true_of, const std::string& what) const {
        std::vector<std::size_t> nodes;
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            if (answered[node] && is_true_of(node)) nodes.push_back(node);
        }
        if (nodes.empty()) return;
        const std::string more =
            nodes.size() > 1 ? " and " + std::to_string(nodes.size() - 1) + " more" : "";
        warn(nodes_[nodes[0]].label() + more + ": " + what);
    }

    bool shows_names() const { return !plan_.guids.empty() || !plan_.names.empty(); }

    /// Calls `visit(name, number)` for each part of a node that the requests name.
    void for_each_part(const ModifierParts& part, auto visit) const {
        if (part.port) visit("port", *part.port);
        for (const PartNumbers& each : plan_.parts)
            visit(std::string{each.name}, (part.*each.part).value_or(0));
        if (!plan_.modifiers.empty()) visit("modifier", part.rest);
    }

    std::vector<std::string> label_names() const {
        const auto routes = std::ranges::count_if(
            nodes_, [](const ChosenNode& node) { return node.target.route.has_value(); });
        std::vector<std::string> names{routes == 0                    ? "LID"
                                       : routes == std::ssize(nodes_) ? "route"
                                                                      : "node"};
        if (shows_names()) names.emplace_back("name");
        if (errands_.empty()) return names;
        for_each_part(errands_[0].part,
                      [&](const std::string& name, u32 /*number*/) { names.emplace_back(name); });
        return names;
    }

    Results::Row row_of(const Errand& errand, RecordView record) const {
        const ChosenNode& node = nodes_[errand.node];
        Results::Row row{record.bytes()};
        const std::optional<Route>& route = node.target.route;
        row.labels.push_back(route ? to_string(*route) : to_string(node.target.address->lid));
        row.json_members = route ? R"("target":{"route":")" + row.labels[0] + '"'
                                 : R"("target":{"lid":)" + row.labels[0];
        if (shows_names()) {
            row.labels.push_back(printable(node.name));
            Output member;
            if (!node.name.empty()) print_json_string(member << R"(,"name":)", node.name);
            row.json_members += member.text();
        }
        for_each_part(errand.part, [&](const std::string& name, u32 number) {
            row.labels.push_back(std::to_string(number));
            row.json_members += ",\"" + name + "\":" + row.labels.back();
        });
        row.json_members += '}';

        if (const std::optional<PerfCapabilities>& has = capabilities_[errand.node]) {
            for (const FieldInfo& field : plan_.attribute.record->fields) {
                if (!has->has(plan_.attribute.attribute, field)) row.unsupported |= field.mask();
            }
        }
        return row;
    }

    std::string text_of(const Errand& errand) const {
        std::string text = nodes_[errand.node].label();
        for_each_part(errand.part, [&](const std::string& name, u32 number) {
            text += ", " + name + ' ' + std::to_string(number);
        });
        return text;
    }

    const Plan& plan_;
    std::vector<ChosenNode> nodes_;
    std::vector<std::optional<PerfCapabilities>> capabilities_;
    std::vector<Errand> errands_;
};

/// The same arguments for `ibwire sa`, if they name one of the SA's records and no part of a node.
std::optional<SaOptions> for_the_sa(const GetOptions& options) {
    for (const auto* given :
         {&options.lids, &options.routes, &options.guids, &options.names, &options.ports,
          &options.blocks, &options.input_ports, &options.positions, &options.addresses,
          &options.lengths, &options.vls, &options.modifiers}) {
        if (!given->empty()) return std::nullopt;
    }
    for (const Dialect dialect : {Dialect::infiniband, Dialect::omni_path}) {
        if (find_record(node_attributes(dialect), options.attribute)) return std::nullopt;
    }
    const Result<AttributeInfo> named = find_record(registry.entries(), options.attribute);
    if (!named || !is_sa_record(*named)) return std::nullopt;
    return SaOptions{options,
                     options.attribute,
                     {},
                     options.link.opa || named->attribute.dialect == Dialect::omni_path};
}

}  // namespace

int run_get(const GetOptions& options) {
    if (const std::optional<SaOptions> query = for_the_sa(options)) return run_sa(*query);
    Link link{options, Dialect::infiniband, false};
    const Result<Plan> plan = make_plan(options, link.dialect());
    if (!plan) return fail(exit_usage, plan.error().message);
    Result<Results> results = Results::of(*plan->attribute.record, options);
    if (!results) return fail(exit_usage, results.error().message);
    if (!plan->is_smp()) results->also_show_nonzero();

    return link.run([&](Client& client) -> int {
        int status = exit_done;
        Reader reader{*plan, choose_nodes(client, *plan, status)};
        if (const Result<> read = reader.read(client); !read)
            return fail(exit_usage, read.error().message);
        return reader.print(*results, options, status);
    });
}

}  // namespace ibwire::tool
