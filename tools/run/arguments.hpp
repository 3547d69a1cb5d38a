#pragma once

#include "common/command.hpp"
#include "run/devices.hpp"
#include "run/run.hpp"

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
    command->add_option("--node", options->node, "The node of the fake fabric that it runs on")
        ->type_name("NAME")
        ->needs(fake);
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

/// Both commands are about libibumad, so a build without it has neither.
inline void add_run_commands([[maybe_unused]] CLI::App& app, [[maybe_unused]] Command& chosen) {
#ifdef IBWIRE_HAS_UMAD
    add_devices_command(app, chosen);
    add_run_command(app, chosen);
#endif
}

}  // namespace ibwire::tool
