#pragma once

#include "discover/discover.hpp"
#include "query/arguments.hpp"

namespace ibwire::tool {

inline void add_discover_command(CLI::App& app, Command& chosen) {
    const auto options = std::make_shared<DiscoverOptions>();
    CLI::App* command = app.add_subcommand(
        "discover", "Find the nodes and cables, and print them as ibnetdiscover does");
    const auto add = [&](const char* name, auto& setting, const char* kind, const char* help) {
        return command->add_option(name, setting, help)->type_name(kind);
    };
    add("--by", options->by, "METHOD",
        "Ask each node, or the SA; by default the SA if it shows all")
        ->check(CLI::IsMember({"route", "sa"}));
    CLI::Option* capture =
        add("--from", options->capture, "CAPTURE", "Send nothing, and read a captured sweep");
    add("--lid", options->lid, "N", "Start from this port, not the local one");
    add("--hops", options->hops, "N", "Only the nodes within this many cables of the start");
    CLI::Option* json =
        command->add_flag("--json", options->json, "One JSON object, or one for each change");
    CLI::Option* old =
        add("--diff", options->old, "OLD", "Print what has changed since this topology file");
    command->add_flag("--dot", options->dot, "A graph for Graphviz")->excludes(json, old);
    add("--node-name-map", options->node_name_map, "FILE", "Names for node GUIDs");
    add("--m-key", options->link.m_key, "KEY", "The M_Key of the nodes")->envname("IBWIRE_M_KEY");
    add("--window", options->link.window, "N", "SMPs on their way at once: 4")
        ->check(CLI::Range(1, 1024));
    add_opa_option(*command, options->link);
    add_sm_key_option(*command, options->link);
    add_link_options(*command, options->link);
    for (const char* live : {"--by", "--lid", "--Ca", "--Port", "--fake", "--replay", "--record"}) {
        capture->excludes(live);
    }
    command->footer("Examples:\n"
                    "  ibwire discover > cluster.topo\n"
                    "  ibwire discover --diff cluster.topo\n"
                    "  ibwire discover --dot | dot -Tsvg > cluster.svg\n"
                    "  ibwire discover --by route --lid 12 --hops 1");
    command->callback(
        [options, &chosen] { chosen = [options] { return run_discover(*options); }; });
}

}  // namespace ibwire::tool
