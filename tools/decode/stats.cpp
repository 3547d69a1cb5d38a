#include "decode/selection.hpp"
#include "decode/source.hpp"

#include <ibwire/print/statistics_json.hpp>

namespace ibwire::tool {

int stats(const DecodeOptions& options) {
    Result<MessageSelection> selection = MessageSelection::of(options);
    if (!selection) return fail(exit_usage, selection.error().message);

    StandardOutput out;
    Statistics statistics{selection->filter()};
    Source source{options.files, out, true};
    const auto see_data = [&](const Message& packet) {
        statistics.connections.observe_data(packet);
    };
    source.reader().watch_data(see_data);
    const int status = source.read([&](const Message& message) __attribute__((flatten)) {
        const Dissection seen{message};
        statistics.add(seen);
        selection->note(seen);
    });
    if (status == exit_usage) return status;

    statistics.finish();
    statistics.copies = source.reader().counts()[Traffic::copy];
    if (options.json) print_json(out, statistics);
    else print(out, statistics);
    out.flush();
    selection->remark();
    return out.close(std::max(status, report_damaged(statistics.damaged.count)));
}

}  // namespace ibwire::tool
