#include "common/command.hpp"
#include "query/askable.hpp"
#include "query/link.hpp"
#include "query/opa.hpp"
#include "query/results.hpp"

#include <ibwire/client/quirks.hpp>
#include <ibwire/client/untyped.hpp>
#include <ibwire/fields/record_names.hpp>

namespace ibwire::tool {

int run_sa(SaOptions options) {
    const auto dialect = [&] { return options.opa ? Dialect::omni_path : Dialect::infiniband; };
    Link link{options, dialect(), true};
    if (link.port().dialect == Dialect::omni_path) options.opa = true;
    if (options.opa) adapt_to_omni_path(options, link.port());

    const Result<Registry::Entry> entry = find_record(sa_records(dialect()), options.record);
    if (!entry) return fail(exit_usage, entry.error().message);
    const RecordInfo& asked = UntypedCall::query_layout(*entry);
    const Result<UntypedQuery> query = parse_query(asked, options.assignments);
    if (!query) return fail(exit_usage, query.error().message);
    Result<Results> results = Results::of(*entry->record, options);
    if (!results) return fail(exit_usage, results.error().message);
    if (&asked == entry->record) results->also_show(query->component_mask);

    return link.run([&](Client& client) -> int {
        const std::string name{entry->record->name};
        const UntypedCall call = UntypedCall::sa(*entry, *query);
        const Result<Reply> reply = client.call(call.request());
        Result<RawTable> table = call.read(reply);
        if (!table) return fail(exit_failed, name + ": " + table.error().message);
        std::vector<std::byte> repaired;
        if (entry->attribute == PKeyTableRecord::attribute) {
            repaired.assign(reply->mad.payload().begin(), reply->mad.payload().end());
            repair_block_numbers(repaired, table->stride());
            table = RawTable{repaired, table->stride(), PKeyTableRecord::wire_size};
        }
        if (table->empty() && !options.json) warn("no " + name + " matches");
        std::vector<Results::Row> rows;
        for (const ByteSpan record : *table) rows.push_back({record});
        return results->print(rows, exit_done);
    });
}

}  // namespace ibwire::tool
