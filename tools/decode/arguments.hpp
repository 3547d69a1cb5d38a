#pragma once

#include "common/command.hpp"
#include "decode/options.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline CLI::Option_group* add_input_options(CLI::App& command, DecodeOptions& options) {
    command
        .add_option("FILE", options.files,
                    "A capture, compressed or not; text with hex dumps; a raw MAD; or - for "
                    "standard input. Several are read as one")
        ->required();
    command
        .add_option("--names", options.names,
                    "Name the nodes, from a topology, a node name map or a capture of a sweep")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command
        .add_option("--threads", options.threads,
                    "How many to use; by default, as many cores as help")
        ->type_name("N")
        ->check(CLI::Range(1U, 64U));
    auto* filters = command.add_option_group(
        "Filters", "A message must pass all. Most take several values, with commas between them");
    const auto list = [&](const char* name, std::vector<std::string>& values, const char* help) {
        filters->add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
    };
    FilterOptions& filter = options.filter;
    list("--class", filter.classes,
         "SubnAdm (or sa), Subn (smp, both routings), PerfMgt (perf), CM, ... or a number");
    list("--method", filter.methods, "Get, GetResp, GetTable, ... or a number");
    list("--attr", filter.attributes, "PathRecord, PortInfo, REJ, ... or a number");
    list("--lid", filter.lids, "A LID at either end, or a range such as 10-20");
    list("--tid", filter.tids, "A transaction id, or its lower 32 bits");
    list("--frame", filter.frames, "A frame's number, or a range such as 500-520");
    list("--node", filter.nodes, "A node's name or GUID, at either end of a LID or a route");
    filters->add_option("--where", filter.conditions, "Such as 'port_state=Down or latency>10ms'")
        ->type_name("CONDITION")
        ->allow_extra_args(false);
    filters->add_option("--since", filter.since, "In UTC: 2027-01-02T07:01:57Z, or 07:01:57")
        ->type_name("TIME");
    filters->add_option("--until", filter.until, "The same; it includes all of that time")
        ->type_name("TIME");
    filters->add_flag("--unanswered", filter.unanswered, "Only requests that get no reply");
    filters->add_flag("--errors", filter.errors,
                      "Only error statuses, rejects and damaged messages");
    return filters;
}

inline void add_decode_commands(CLI::App& app, Command& chosen) {
    const auto options = std::make_shared<DecodeOptions>();

    CLI::App& decoding =
        *app.add_subcommand("decode", "Print the messages in a capture or a hex dump");
    CLI::Option_group* filters = add_input_options(decoding, *options);
    CLI::Option* verbose =
        decoding.add_flag("-v,--verbose", options->verbose, "Every field, with its meaning");
    CLI::Option* json = decoding.add_flag("--json", options->json, "One JSON object to a line");
    CLI::Option* fields =
        decoding
            .add_option("-f,--fields", options->fields,
                        "A row of these for each record, such as frame,lid,port_state")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->excludes(verbose);
    decoding.add_flag("--csv", options->csv, "Those rows as CSV")->needs(fields)->excludes(json);
    CLI::Option* bytes = decoding.add_flag("-x,--bytes", options->bytes, "The bytes too");
    CLI::Option* write =
        decoding
            .add_option("-w,--write", options->write,
                        "Save the selected messages as pcapng, with their requests")
            ->type_name("CAPTURE");
    decoding.add_flag("--force", options->force, "Replace that capture if it exists")->needs(write);
    decoding.add_flag("--show-keys", options->show_keys,
                      "Print, compare and write M_Key, SM_Key and other secrets");
    CLI::Option* as =
        decoding.add_option("--as", options->as, "Read bare records, such as smpdump's output")
            ->type_name("RECORD")
            ->excludes(fields, bytes, write, decoding.get_option("--names"));
    decoding.footer(R"(Examples:
  ibwire decode sweep.pcap --where 'port_state=Down' -f frame,source.name,modifier.port --names sweep.pcap
  ibwire decode sweep.pcap --node leaf0 --write leaf0.pcapng
  ibwire decode roce.pcap --where 'destination_ip=10.0.0.7 and destination_port=4420' -v)");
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
    counting.add_flag("--show-keys", options->show_keys, "Let a condition compare keys");
    counting.callback([&chosen, options] { chosen = [options] { return stats(*options); }; });
}

}  // namespace ibwire::tool
