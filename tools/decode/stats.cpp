#include "decode/filters.hpp"
#include "decode/source.hpp"

#include <ibwire/print/statistics_json.hpp>

namespace ibwire::tool {

int stats(const DecodeOptions& options) {
    Result<Filter> filter = parse_filter(options.filter);
    if (!filter) return fail(exit_usage, filter.error().message);

    StandardOutput out;
    Statistics statistics{*std::move(filter)};
    Source source{options.file, out, true};
    const auto see_data = [&](const Message& packet) {
        statistics.connections.observe_data(packet);
    };
    source.reader().watch_data(see_data);
    const int status = source.read([&](const Message& message) __attribute__((flatten)) {
        statistics.add(Dissection{message});
    });
    if (status == exit_usage) return status;

    statistics.finish();
    statistics.copies = source.reader().counts()[Traffic::copy];
    if (options.json) print_json(out, statistics);
    else print(out, statistics);
    out.flush();
    return out.close(std::max(status, report_damaged(statistics.damaged.count)));
}

}  // namespace ibwire::tool
