// CLI11 is slow to compile, so only this file includes it, through each family's arguments.hpp.
#include "completion.hpp"
#include "decode/arguments.hpp"
#include "discover/arguments.hpp"
#include "encode/arguments.hpp"
#include "layout/arguments.hpp"
#include "manual.hpp"
#include "query/arguments.hpp"
#include "run/arguments.hpp"

#include <ibwire/adapters/descriptor.hpp>

int main(int argc, char** argv) {
    using namespace ibwire::tool;

    ibwire::reserve_standard_streams();

    CLI::App app{"Decodes and sends InfiniBand and Omni-Path management datagrams.", "ibwire"};
    app.set_version_flag("--version", "ibwire " IBWIRE_VERSION);
    app.require_subcommand(1);
    const auto printing = [&app](std::string (*write)(const CLI::App&)) {
        return [&app, write] {
            std::cout << write(app);
            throw CLI::Success{};
        };
    };
    app.add_flag_callback("--manual", printing(manual_page), "Print the manual page, in roff");
    app.add_flag_callback("--completion", printing(bash_completion),
                          "Print a completion script for bash");

    Command chosen;
    add_decode_commands(app, chosen);
    add_encode_command(app, chosen);
    add_layout_commands(app, chosen);
    add_query_commands(app, chosen);
    add_discover_command(app, chosen);
    add_run_commands(app, chosen);

    app.footer("Examples:\n"
               "  ibwire decode capture.pcap --errors\n"
               "  ibwire discover > cluster.topo\n"
               "  ibwire counters --errors\n"
               "  ibwire sa node --fake cluster.topo\n"
               "  ibwire layout PortInfo");

    const std::vector<std::string> words{argv + std::min(argc, 1), argv + argc};
    if (!words.empty() && words[0] == "--complete") {
        std::cout << completions(app, std::span{words}.subspan(1));
        return exit_done;
    }
    if (const auto complaint = misspelt_command(app, words)) return fail(exit_usage, *complaint);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_done : exit_usage;
    }
    return chosen();
}
