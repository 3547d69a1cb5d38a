#pragma once

#include "common/command.hpp"
#include "layout/layout.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline void add_layout_commands(CLI::App& app, Command& chosen) {
    const auto options = std::make_shared<LayoutOptions>();
    CLI::App* layout = app.add_subcommand(
        "layout", "List the records, or draw one with its offsets and mask bits");
    CLI::Option* record = layout->add_option(
        "RECORD", options->record, "Such as PortInfo, path or opa::NodeRecord, in any case");
    CLI::Option* opa = layout->add_flag("--opa", options->opa, "Omni-Path's records only");
    CLI::Option* json =
        layout->add_flag("--json", options->json, "One JSON object for each layout");
    layout->add_flag("--markdown", options->markdown, "The whole record reference")
        ->excludes(record, opa, json);
    layout->callback([options, &chosen] { chosen = [options] { return run_layout(*options); }; });
}

}  // namespace ibwire::tool
