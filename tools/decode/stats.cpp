#include "decode/interrupt.hpp"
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
    source.keeps_complaints = true;
    outlast_one_interrupt(options.files);
    Stages stages;
    stages.observe = [&](Batch batch) __attribute__((flatten)) {
        for (const Decoded& each : batch) {
            statistics.add(each.seen);
            selection->note(each.seen);
        }
    };
    stages.observe_data = [&](const Message& packet) {
        statistics.connections.observe_data(packet);
    };
    const int status = source.read(std::move(stages), options.threads);
    if (status == exit_usage) return source.tell_complaints(), status;

    statistics.cut_off = source.is_cut_off() || was_interrupted;
    statistics.finish();
    statistics.copies = source.reader().counts()[Traffic::copy];
    const SiteNames names = site_names(selection->names());
    if (options.json) print_json(out, statistics, names);
    else print(out, statistics, names);
    out.flush();
    source.tell_complaints();
    selection->remark();
    return out.close(std::max(status, report_damaged(statistics.damaged.count)));
}

}  // namespace ibwire::tool
