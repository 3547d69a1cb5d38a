#pragma once

#include "common/command.hpp"
#include "query/query.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline void add_link_options(CLI::App& command, LinkOptions& link) {
    const auto add = [&command](const char* name, auto& setting, const char* kind,
                                const char* help) {
        return command.add_option(name, setting, help)->type_name(kind)->group("Link");
    };
    CLI::Option* device = add("-C,--Ca", link.device, "DEVICE", "The local device, such as mlx5_0");
    CLI::Option* port =
        add("-P,--Port", link.port, "N", "The local port; by default the first active one");
    CLI::Option* fake =
        add("--fake", link.fake, "TOPOLOGY", "Ask a fake fabric, from ibnetdiscover's output")
            ->excludes(device, port);
    add("--node", link.node, "NAME", "The node of the fake fabric that asks")->needs(fake);
    add("--replay", link.replay, "TRACE", "Take the answers from a capture")
        ->excludes(device, port, fake);
    CLI::Option* record = add("--record", link.record, "TRACE", "Write the traffic as pcapng");
    command.add_flag("--force", link.force, "Replace the trace if it exists")
        ->group("Link")
        ->needs(record);
    add("-t,--timeout", link.timeout_ms, "MS", "Of one attempt: 1000, or 4000 for a table")
        ->check(CLI::Range(1, 3'600'000));
    add("--retries", link.retries, "N", "Attempts after the first: 3")->check(CLI::Range(0, 100));
}

inline void add_sm_key_option(CLI::App& command, LinkOptions& link) {
    command.add_option("--sm-key,--smkey", link.sm_key, "Ask as a trusted requester")
        ->type_name("KEY")
        ->envname("IBWIRE_SM_KEY");
}

/// A subcommand with the options that all share, which calls `run` with them.
template <class Options>
std::pair<CLI::App*, Options*> add_query_command(CLI::App& parent, Command& chosen,
                                                 const char* name, const char* help, auto run) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = parent.add_subcommand(name, help);
    CLI::Option* json =
        command->add_flag("--json", options->json, "One JSON object for each record");
    CLI::Option* verbose =
        command->add_flag("-v,--verbose", options->verbose, "Every field, a line each")
            ->excludes(json);
    command->add_option("-f,--fields", options->fields, "Print only these fields")
        ->type_name("A,B")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(verbose);
    command->add_flag("--csv", options->csv, "A line of CSV for each record")
        ->excludes(json, verbose);
    command->add_flag("-x,--bytes", options->bytes, "Each record's bytes too");
    command->add_flag("--show-keys", options->show_keys, "Print keys, and keep them in a trace");
    add_link_options(*command, options->link);
    command->callback(
        [options, run, &chosen] { chosen = [options, run] { return run(*options); }; });
    return {command, options.get()};
}

inline void add_sa_command(CLI::App& app, Command& chosen) {
    const auto [command, options] = add_query_command<SaOptions>(
        app, chosen, "sa", "Ask the subnet administrator for records", run_sa);
    command->add_option("RECORD", options->record, "Such as node, port, link, path or service")
        ->required();
    command->add_option("FIELD=VALUE", options->assignments, "Only the records that match");
    command->add_option("--where", options->where, "Of those, only the ones for which this holds")
        ->type_name("CONDITION");
    command->add_flag("--opa", options->opa, "Omni-Path's records; the default on such a port");
    add_sm_key_option(*command, options->link);
    command->footer("Examples:\n"
                    "  ibwire sa node node_type=switch\n"
                    "  ibwire sa port capability_mask=IsSM\n"
                    "  ibwire sa port --where 'port_state=Active and link_speed<EDR'\n"
                    "  ibwire sa path slid=1 dlid=5 --json");
}

inline void add_opa_option(CLI::App& command, LinkOptions& link) {
    command.add_flag("--opa", link.opa, "The fabric is Omni-Path; the default on such a port");
}

inline void add_mcast_commands(CLI::App& app, Command& chosen) {
    CLI::App* mcast = app.add_subcommand("mcast", "List, join or leave multicast groups");
    mcast->require_subcommand(1);
    const auto add = [&](const char* name, const char* help, auto run, const char* mgid_help) {
        const auto [command, options] =
            add_query_command<McastOptions>(*mcast, chosen, name, help, run);
        if (mgid_help != nullptr) command->add_option("MGID", options->mgid, mgid_help)->required();
        command->add_option("FIELD=VALUE", options->assignments, "Fields of an MCMemberRecord");
        add_opa_option(*command, options->link);
        add_sm_key_option(*command, options->link);
        return std::pair{command, options};
    };
    add("list", "List the groups and, with --sm-key, their members", run_mcast_list, nullptr);
    const auto [join, joining] = add("join", "Join a group, creating it if need be", run_mcast_join,
                                     "The group, or `new` for one with a fresh MGID");
    join->add_flag("--no-create", joining->no_create, "Fail if the group does not exist");
    add("leave", "Leave a group, for every process on the port", run_mcast_leave, "The group");
    mcast->footer("Examples:\n"
                  "  ibwire mcast list --sm-key 1\n"
                  "  ibwire mcast join ff12::7 q_key=5\n"
                  "  ibwire mcast leave ff12::7");
}

inline void add_node_options(CLI::App& command, LinkOptions& link) {
    add_opa_option(command, link);
    command.add_option("--m-key", link.m_key, "The M_Key of the nodes")
        ->type_name("KEY")
        ->envname("IBWIRE_M_KEY");
    command.add_option("--window", link.window, "Requests on their way at once: 16, or 4 SMPs")
        ->type_name("N")
        ->check(CLI::Range(1, 1024));
}

inline void add_get_command(CLI::App& app, Command& chosen) {
    const auto [command, options] = add_query_command<GetOptions>(
        app, chosen, "get", "Read an attribute of nodes; by default, of the local port", run_get);
    const auto add = [app = command](const char* name, auto& setting, const char* kind,
                                     const char* help) {
        return app->add_option(name, setting, help)->type_name(kind);
    };
    command
        ->add_option("ATTRIBUTE", options->attribute,
                     "Such as NodeInfo, PortInfo, counters or mepi")
        ->required();
    add("--lid", options->lids, "N", "Nodes by LID: 5 8, 5,8 or 1-100");
    add("--route", options->routes, "ROUTE", "Nodes by directed route: 0,1,3");
    add("--guid", options->guids, "GUID", "Nodes by port GUID or node GUID");
    add("--name", options->names, "NAME", "Nodes by their description, or its first word");
    add("--port", options->ports, "N",
        "Their ports, or `all`; by default the one that has the LID");
    add("--block", options->blocks, "N", "The blocks of a table");
    add("--input-port", options->input_ports, "N", "Of a table that maps one port to another");
    add("--position", options->positions, "N", "Which 64 ports the masks of a table cover");
    add("--address", options->addresses, "N", "The first byte of a cable's memory");
    add("--length", options->lengths, "N", "How many bytes of it: 64");
    add("--vl", options->vls, "N", "The VLs whose own counters are wanted too: 0-7,15");
    add("--modifier", options->modifiers, "N", "Attribute modifiers, as they are");
    add("--class", options->mgmt_class, "CLASS", "Whose ClassPortInfo or Notice: PerfMgt, CC, ...");
    add("--key", options->key, "KEY", "The key of another class, such as a CC_Key")
        ->envname("IBWIRE_KEY");
    add_node_options(*command, options->link);
    command->footer("Examples:\n"
                    "  ibwire get PortInfo\n"
                    "  ibwire get counters --name leaf0 --port all\n"
                    "  ibwire get nodedesc --lid 1-200 --json\n"
                    "  ibwire get lft --route 0,1 --block 0-3");
}

inline void add_counters_command(CLI::App& app, Command& chosen) {
    const auto options = std::make_shared<CountersOptions>();
    CLI::App* command = app.add_subcommand("counters", "Read the counters of every linked port");
    command->add_flag("--errors", options->errors, "Only the ports that have errors");
    const std::map<std::string, double> units{{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
    CLI::Option* every = command
                             ->add_option("--every", options->every,
                                          "Repeat, and print increases and rates: 10s, 5m")
                             ->type_name("TIME")
                             ->transform(CLI::AsNumberWithUnit(units).description(""))
                             ->check(CLI::Range(0.001, 1e6).description(""));
    command->add_option("--count", options->count, "Stop after this many reports")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000'000).description(""))
        ->needs(every);
    CLI::Option* json = command->add_flag("--json", options->json, "One JSON object for each port");
    CLI::Option* csv =
        command->add_flag("--csv", options->csv, "One line of CSV for each port")->excludes(json);
    command->add_flag("--prometheus", options->prometheus, "For node_exporter's textfile collector")
        ->excludes(json, csv, every);
    command->add_flag("--clear", options->clear, "Then clear the counters of the ports printed")
        ->excludes(every);
    command->add_option("--node-name-map", options->node_name_map, "Names for node GUIDs")
        ->type_name("FILE");
    add_node_options(*command, options->link);
    add_sm_key_option(*command, options->link);
    add_link_options(*command, options->link);
    command->footer("Examples:\n"
                    "  ibwire counters --errors\n"
                    "  ibwire counters --every 10s --csv\n"
                    "  ibwire counters --prometheus > ib.new; mv ib.new ib.prom");
    command->callback(
        [options, &chosen] { chosen = [options] { return run_counters(*options); }; });
}

inline void add_query_commands(CLI::App& app, Command& chosen) {
    add_sa_command(app, chosen);
    add_mcast_commands(app, chosen);
    add_get_command(app, chosen);
    add_counters_command(app, chosen);
}

}  // namespace ibwire::tool
