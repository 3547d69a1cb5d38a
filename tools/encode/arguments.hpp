#pragma once

#include "common/command.hpp"
#include "encode/encode.hpp"

#include <CLI/CLI.hpp>

namespace ibwire::tool {

inline void add_encode_command(CLI::App& app, Command& chosen) {
    const auto options = std::make_shared<EncodeOptions>();
    CLI::App& command =
        *app.add_subcommand("encode", "Turn the lines of `decode --json` into MADs");
    command.add_option("FILE", options->file, "JSON objects; by default, from standard input");
    CLI::Option_group* form = command.add_option_group("Output");
    CLI::Option* write = form->add_option("-w,--write", options->write,
                                          "Save a pcapng capture; - is standard output")
                             ->type_name("CAPTURE");
    form->add_flag("--hex", options->hex, "Print each message as one line of hex");
    form->require_option(1);
    command.add_flag("--force", options->force, "Replace the capture if it exists")->needs(write);
    command.add_flag("--show-keys", options->show_keys, "Write M_Key, SM_Key and other secrets");
    command.footer(R"(Examples:
  echo '{"attribute":"PathRecord","records":[{"slid":2,"dlid":7}]}' | ibwire encode --hex
  ibwire decode in.pcap --json | jq -c '.header.status = 0' | ibwire encode --write out.pcapng)");
    command.callback([&chosen, options] { chosen = [options] { return encode(*options); }; });
}

}  // namespace ibwire::tool
