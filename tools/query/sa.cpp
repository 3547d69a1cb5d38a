#include "common/command.hpp"
#include "query/askable.hpp"
#include "query/link.hpp"
#include "query/opa.hpp"
#include "query/results.hpp"

#include <ibwire/client/untyped.hpp>
#include <ibwire/fields/condition.hpp>
#include <ibwire/fields/record_names.hpp>

namespace ibwire::tool {
namespace {

struct Asked {
    AttributeInfo attribute;
    UntypedQuery query;
};

/// Where an SA serves a record in two forms, the first that has the fields which were given.
Result<Asked> parse(const SaOptions& options, Dialect dialect) {
    const auto forms = find_records(sa_records(dialect), options.record);
    if (!forms) return forms.error();
    std::optional<Error> refusal;
    for (const AttributeInfo& form : *forms) {
        const Result<UntypedQuery> query = parse_query(*form.query().record, options.assignments);
        if (query) return Asked{form, *query};
        if (!refusal) refusal = query.error();
    }
    return refusal.value_or(Error{});
}

}  // namespace

int run_sa(SaOptions options) {
    Link link{options, options.opa ? Dialect::omni_path : Dialect::infiniband, true};
    const bool opa = options.opa || link.port().dialect == Dialect::omni_path;
    if (opa) take_list_names(options);

    Result<Asked> asked = parse(options, opa ? Dialect::omni_path : Dialect::infiniband);
    if (!asked) return fail(exit_usage, asked.error().message);
    const AttributeInfo& attribute = asked->attribute;
    if (opa) complete_for_omni_path(*attribute.query().record, asked->query, link.port().gid());
    const Result<UntypedCall> call = UntypedCall::sa(attribute, asked->query);
    if (!call) return fail(exit_usage, call.error().message);
    Result<Results> results = Results::of(*attribute.record, options);
    if (!results) return fail(exit_usage, results.error().message);
    if (attribute.asked_by == nullptr) results->also_show(asked->query.component_mask);
    std::optional<Condition> where;
    if (options.where) {
        const Result<Condition> parsed =
            Condition::parse(*attribute.record, *options.where, options.show_keys);
        if (!parsed) return fail(exit_usage, "--where: " + parsed.error().message);
        where = *parsed;
        results->also_show(where->names());
    }

    return link.run([&](Client& client) -> int {
        const std::string name{attribute.record->name};
        const Result<UntypedRecords> records = client.call(*call);
        if (!records) return fail(exit_failed, name + ": " + records.error().message);
        std::vector<Results::Row> rows;
        for (const RecordView record : *records) {
            if (!where || where->holds(record)) rows.push_back({record.bytes()});
        }
        if (rows.empty() && !options.json) warn("no " + name + " matches");
        return results->print(rows, exit_done);
    });
}

}  // namespace ibwire::tool
