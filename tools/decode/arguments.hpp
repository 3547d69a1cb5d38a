#pragma once

#include "common/command.hpp"
#include "decode/options.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline CLI::Option_group* add_input_options(CLI::App& command, DecodeOptions& options) {
    command
        .add_option("FILE", options.file,
                    "A pcap or pcapng file, gzipped or not; text with hex dumps; a raw MAD; or - "
                    "for standard input")
        ->required();
    auto* filters = command.add_option_group(
        "Filters", "Each takes one value, or several with commas between them");
    const auto list = [&](const char* name, std::vector<std::string>& values, const char* help) {
        filters->add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
    };
    FilterOptions& filter = options.filter;
    list("--class", filter.classes,
         "SubnAdm (or sa), Subn (smp, both routings), PerfMgt (perf), CM, ... or a number");
    list("--method", filter.methods, "Get, GetResp, GetTable, ... or a number");
    list("--attr", filter.attributes, "PathRecord, PortInfo, REJ, ... or a number");
    list("--lid", filter.lids, "A LID at either end");
    list("--tid", filter.tids, "A transaction id, or its lower 32 bits");
    filters->add_flag("--errors", filter.errors,
                      "Only error statuses, rejects and damaged messages");
    return filters;
}

inline void add_decode_commands(CLI::App& app, Command& chosen) {
    const auto options = std::make_shared<DecodeOptions>();

    CLI::App& decoding =
        *app.add_subcommand("decode", "Print the messages in a capture or a hex dump");
    CLI::Option_group* filters = add_input_options(decoding, *options);
    decoding.add_flag("-v,--verbose", options->verbose, "Every field, with its meaning");
    decoding.add_flag("--json", options->json, "One JSON object to a line");
    decoding.add_flag("--show-keys", options->show_keys, "Print M_Key, SM_Key and other secrets");
    CLI::Option* as =
        decoding.add_option("--as", options->as, "Read bare records, such as smpdump's output")
            ->type_name("RECORD");
    for (CLI::Option* filter : filters->get_options()) {
        if (filter != filters->get_help_ptr()) as->excludes(filter);
    }
    decoding.callback([&chosen, options] {
        chosen = [options] {
            return options->as.empty() ? decode(*options) : decode_records(*options);
        };
    });

    CLI::App& counting =
        *app.add_subcommand("stats", "Pair requests with replies: errors, retries and latency");
    add_input_options(counting, *options);
    counting.add_flag("--json", options->json, "One JSON object, with every detail");
    counting.callback([&chosen, options] { chosen = [options] { return stats(*options); }; });
}

}  // namespace ibwire::tool
