// Any text as a condition, and as a list of columns, on records of every shape.
#include "checks.hpp"

#include <ibwire/capture/condition.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/fields/spelling.hpp>
#include <ibwire/fuzz/corpus.hpp>
#include <ibwire/ibwire.hpp>
#include <ibwire/opa/aggregate.hpp>
#include <ibwire/opa/pma.hpp>
#include <ibwire/print/columns.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

// Every name is looked up in every record, so a few of them make for many more runs.
constexpr Registry known =
    Registry{}
        .with<PortInfo, NodeRecord, PathRecord, MultiPathRecord, ServiceRecord, Notice, CmReq,
              PortCounters, VLArbitrationTable, opa::Aggregate, opa::DataPortCounters>();
constexpr FieldOptions options{.known = &known};

/// One MAD, as it is and with its keys zeroed.
struct Sample {
    Input whole, keyless;
};

std::vector<Sample> make_samples() {
    std::vector<Sample> all;
    for (const Seed& seed : seeds(known))
        hide_keys(all.emplace_back(Sample{seed.bytes, seed.bytes}).keyless, known);
    return all;
}

Message message_of(const Input& mad) { return {1, 0, {}, {}, mad, {}}; }

void check_condition(const std::string& text, std::span<const Sample> samples) {
    const Result<MessageCondition> condition = MessageCondition::parse(text, options);
    if (!condition) return require_harmless_text(condition.error().message);
    // This may pass a limit.
    const Result<MessageCondition> opposite =
        MessageCondition::parse("not (" + text + ")", options);
    for (const Sample& sample : samples) {
        const Message whole = message_of(sample.whole), keyless = message_of(sample.keyless);
        const Dissection seen{whole, known};
        const bool holds = condition->holds(seen);
        require(condition->holds(Dissection{keyless, known}) == holds,
                "no condition tells of a hidden key");
        if (opposite && seen.records().size() < 2)
            require(opposite->holds(seen) != holds, "`not` selects the rest");
    }
}

void check_columns(std::string_view text, std::span<const Sample> samples) {
    const std::vector<std::string_view> names = split(text, ",");
    const Result<Columns> columns =
        Columns::parse(std::vector<std::string>{names.begin(), names.end()}, options);
    if (!columns) return require_harmless_text(columns.error().message);
    for (const RowFormat format : {RowFormat::table, RowFormat::csv, RowFormat::json}) {
        Output out;
        RowPrinter rows{out, *columns, format};
        for (const Sample& sample : samples) {
            const Message message = message_of(sample.whole);
            rows.print(Dissection{message, known});
        }
        rows.flush();
        (format == RowFormat::json ? require_json_lines : require_harmless_text)(out.text());
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const std::vector<Sample> samples = make_samples();
    const std::string text(data, data + size);
    check_condition(text, samples);
    if (text.find(' ') == std::string::npos) check_columns(text, samples);
    return 0;
}
