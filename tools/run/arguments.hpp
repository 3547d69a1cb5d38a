#pragma once

#include "common/command.hpp"
#include "run/devices.hpp"
#include "run/run.hpp"
#include "run/sim.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline void add_devices_command(CLI::App& app, Command& chosen) {
    CLI::App* command = app.add_subcommand("devices", "List the local devices and their ports");
    const auto json = std::make_shared<bool>();
    command->add_flag("--json", *json, "One JSON object for each device");
    command->callback([&chosen, json] { chosen = [json] { return show_devices(*json); }; });
}

inline void add_run_command(CLI::App& app, Command& chosen) {
    const auto options = std::make_shared<RunOptions>();
    CLI::App* command =
        app.add_subcommand("run", "Record, replay or fake the fabric under a libibumad program");
    CLI::Option* fake =
        command->add_option("--fake", options->fake, "Answer from ibnetdiscover's output")
            ->type_name("TOPOLOGY");
    command->add_option("--node", options->node, "The node of programs that set no IBWIRE_NODE")
        ->type_name("NAME")
        ->needs(fake);
    command->add_flag("--no-sm", options->no_sm, "Start unconfigured, for a real subnet manager")
        ->needs(fake);
    command->add_flag("--opa", options->opa, "Make the fake an Omni-Path fabric")->needs(fake);
    command->add_option("--replay", options->replay, "Answer from a capture")
        ->type_name("TRACE")
        ->excludes(fake);
    command->add_flag("--preload-only", options->preload_only,
                      "Leave /dev/infiniband within reach of programs that escape the preload");
    CLI::Option* record =
        command->add_option("--record", options->record, "Write the traffic as pcapng")
            ->type_name("TRACE");
    command->add_flag("--force", options->force, "Replace the trace if it exists")->needs(record);
    command->add_flag("--show-keys", options->show_keys, "Keep keys in the trace")->needs(record);
    command->add_option("PROGRAM", options->command.emplace_back(), "After --, with its arguments")
        ->required();
    // As a positional list, CLI11 would split those arguments that are in brackets.
    command->prefix_command();
    command->callback([options, command, &chosen] {
        const std::vector<std::string> rest = command->remaining();
        if (!rest.empty() && rest.front() != "--") {
            throw CLI::ValidationError{rest.front(),
                                       "not an option of run; put -- before the program"};
        }
        if (!rest.empty())
            options->command.insert(options->command.end(), rest.begin() + 1, rest.end());
        chosen = [options] { return run_program(*options); };
    });
}

inline void add_sim_command(CLI::App& app, Command& chosen) {
    using enum SimOptions::Action;
    const auto options = std::make_shared<SimOptions>();
    CLI::App* sim = app.add_subcommand("sim", "Change the fake fabric, from inside ibwire run");
    sim->require_subcommand(1);
    const auto add = [&](SimOptions::Action action, const char* name, const char* about) {
        CLI::App* command = sim->add_subcommand(name, about);
        command->add_option("NODE", options->node, "Its name, GUID or LID")->required();
        if (action != drop) {
            command->add_option("--port", options->port, "One port of the node")
                ->type_name("N")
                ->check(CLI::Range(0, 255));
        }
        command->callback([&chosen, options, action] {
            options->action = action;
            chosen = [options] { return change_fabric(*options); };
        });
        return command;
    };
    add(down, "down", "Take down a port's link, or without --port the node");
    add(up, "up", "Undo down");
    add(counters, "counters", "Set a port's counters")
        ->add_option("FIELD=VALUE", options->counters, "A count, or a rate such as 1000/s")
        ->required();
    CLI::App* dropping = add(drop, "drop", "Lose the requests that are sent to a node");
    dropping->add_option("--class", options->mgmt_class, "Only those of this class")
        ->type_name("CLASS");
    dropping->add_option("--chance", options->chance, "From 0, which ends it, to 1 (the default)")
        ->type_name("P")
        ->check(CLI::Range(0.0, 1.0));
    add(failover, "failover", "Move the built-in subnet manager to a node");
}

/// These commands are about libibumad, so a build without it has none of them.
inline void add_run_commands([[maybe_unused]] CLI::App& app, [[maybe_unused]] Command& chosen) {
#ifdef IBWIRE_HAS_UMAD
    add_devices_command(app, chosen);
    add_run_command(app, chosen);
    add_sim_command(app, chosen);
#endif
}

}  // namespace ibwire::tool
