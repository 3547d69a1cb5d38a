#pragma once

#include "common/command.hpp"
#include "run/devices.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline void add_devices_command(CLI::App& app, Command& chosen) {
    CLI::App* command = app.add_subcommand("devices", "List the local devices and their ports");
    const auto json = std::make_shared<bool>();
    command->add_flag("--json", *json, "One JSON object for each device");
    command->callback([&chosen, json] { chosen = [json] { return show_devices(*json); }; });
}

/// Both commands are about libibumad, so a build without it has neither.
inline void add_run_commands([[maybe_unused]] CLI::App& app, [[maybe_unused]] Command& chosen) {
#ifdef IBWIRE_HAS_UMAD
    add_devices_command(app, chosen);
#endif
}

}  // namespace ibwire::tool
