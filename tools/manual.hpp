// The manual page, from the options that the commands declare.
#pragma once

#include <CLI/CLI.hpp>

namespace ibwire::tool {

/// A command's own options, and those of its option groups.
inline std::vector<const CLI::Option*> options_of(const CLI::App& command) {
    std::vector<const CLI::Option*> all = command.get_options([&](const CLI::Option* option) {
        return option != command.get_help_ptr() && !option->get_group().empty();
    });
    for (const CLI::App* group :
         command.get_subcommands([](const CLI::App* app) { return app->get_name().empty(); })) {
        for (const CLI::Option* option : options_of(*group)) all.push_back(option);
    }
    return all;
}

inline std::vector<const CLI::App*> subcommands_of(const CLI::App& command) {
    return command.get_subcommands([](const CLI::App* app) { return !app->get_name().empty(); });
}

/// Calls `visit(command, "ibwire mcast join")` for `command` and all below it.
void for_each_command(const CLI::App& command, const std::string& words, const auto& visit) {
    visit(command, words);
    for (const CLI::App* below : subcommands_of(command))
        for_each_command(*below, words + ' ' + below->get_name(), visit);
}

inline std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) {
        if (c == '\\') escaped += "\\e";
        else if (c == '-') escaped += "\\-";
        else if (c == '\n') escaped += "\n.br\n\\&";
        else escaped += c;
    }
    return escaped + '\n';
}

inline std::string manual_page(const CLI::App& app) {
    std::string page =
        ".TH IBWIRE 1 \"\" \"ibwire " IBWIRE_VERSION "\"\n"
        ".SH NAME\nibwire \\- decode and send InfiniBand and Omni-Path management datagrams\n"
        ".SH SYNOPSIS\n.B ibwire\n.I command\n.RI [ options ]\n.SH COMMANDS\n";
    for_each_command(app, "ibwire", [&](const CLI::App& command, const std::string& words) {
        page += ".SS " + roff(words) + roff(command.get_description());
        for (const CLI::Option* option : options_of(command)) {
            const bool takes_value =
                option->nonpositional() && option->get_items_expected_max() > 0;
            const std::string type = option->get_type_name();
            const std::string value = takes_value ? ' ' + type.substr(0, type.find(':')) : "";
            page += ".TP\n.B " + roff(option->get_name(true, true) + value) +
                    roff(option->get_description());
        }
        if (!command.get_footer().empty()) page += ".PP\n" + roff(command.get_footer());
    });
    return page + ".SH EXIT STATUS\n"
                  "0 if all was done; 1 after damaged input or a failed request, once all that "
                  "could be read "
                  "is printed; 2 after wrong usage or a file that cannot be read.\n"
                  ".B ibwire run\ngives the status of its program.\n"
                  ".SH SEE ALSO\n.BR saquery (8),\n.BR smpquery (8),\n.BR ibnetdiscover (8),\n.BR "
                  "tshark (1)\n";
}

}  // namespace ibwire::tool
