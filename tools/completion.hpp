// Help with what is being typed: the shell completion, and a guess at a misspelt command.
#pragma once

#include "manual.hpp"
#include "query/query.hpp"

#include <ibwire/fields/spelling.hpp>

#include <set>
#include <span>

namespace ibwire::tool {

/// It has the commands and options, and asks `ibwire --complete` for the rest. Where it offers
/// nothing, bash completes file names.
inline std::string bash_completion(const CLI::App& app) {
    std::string cases;
    for_each_command(app, "ibwire", [&](const CLI::App& command, const std::string& words) {
        std::string below;
        std::string options = "--help";
        for (const CLI::App* each : subcommands_of(command)) below += ' ' + each->get_name();
        for (const CLI::Option* option : options_of(command)) {
            for (const std::string& name : option->get_lnames()) options += " --" + name;
        }
        // The first match wins, so longer commands go in front.
        cases.insert(0, "    '" + words + " '*) commands='" + below + "' options='" + options +
                            "' ;;\n");
    });
    return "_ibwire() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} commands options\n"
           "    case \"ibwire ${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n" +
           cases +
           "    esac\n"
           "    [[ $word != -* ]] || commands=$options\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$commands\" -- \"$word\")\n"
           "    [[ -n $commands ]] || mapfile -t COMPREPLY < <(\n"
           "        \"${COMP_WORDS[0]}\" --complete \"${COMP_WORDS[@]:1:COMP_CWORD}\" "
           "2>/dev/null)\n"
           "    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null\n"
           "    return 0\n"
           "}\n"
           "complete -o default -F _ibwire ibwire\n";
}

/// The subcommand of this name, or null.
inline const CLI::App* subcommand_named(const CLI::App& command, const std::string& name) {
    for (const CLI::App* each : subcommands_of(command)) {
        if (each->get_name() == name) return each;
    }
    return nullptr;
}

/// What is wrong, if one of `words` stands where a command must, and is none.
inline std::optional<std::string> misspelt_command(const CLI::App& app,
                                                   std::span<const std::string> words) {
    const CLI::App* command = &app;
    for (const std::string& word : words) {
        std::vector<std::string> names;
        for (const CLI::App* each : subcommands_of(*command)) names.push_back(each->get_name());
        if (names.empty() || word.starts_with('-')) break;
        command = subcommand_named(*command, word);
        if (command == nullptr)
            return "unknown command " + in_quotes(word) + ": " + suggestion(word, names);
    }
    return std::nullopt;
}

/// The records or fields that may stand as the last of `words`, which follow `ibwire`.
inline std::vector<std::string> names_in_place(const CLI::App& app,
                                               std::span<const std::string> words) {
    const CLI::App* const command = words.size() < 2 ? nullptr : subcommand_named(app, words[0]);
    if (command == nullptr) return {};
    const auto takes_value = [&](const std::string& word) {
        const CLI::Option* const option =
            word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
        return option != nullptr && option->get_items_expected_max() > 0;
    };
    std::optional<std::string> record;
    for (std::size_t i = 1; i + 1 < words.size() && !record; ++i) {
        if (!words[i].starts_with('-') && !takes_value(words[i - 1])) record = words[i];
    }
    const std::string& name = words[0];
    const std::string& before = words[words.size() - 2];
    const bool opa = std::ranges::count(words, "--opa") != 0;

    if (before == "--as" || before == "--attr") return record_names_for(name, opa);
    if (name == "mcast" && record) record = "mcmember";
    else if (name != "sa" && name != "get" && name != "layout") return {};
    if (record && (before == "-f" || before == "--fields"))
        return field_names_for(name, opa, *record);
    // bash makes a word of the "=" in FIELD=VALUE.
    if (takes_value(before) || before == "=") return {};
    if (!record) return record_names_for(name, opa);
    if (name != "sa" && name != "mcast") return {};
    std::vector<std::string> fields = field_names_for(name, opa, *record);
    for (std::string& field : fields) field += '=';
    return fields;
}

/// A line for each of those that begins as the last word does, in any case, after its last comma.
inline std::string completions(const CLI::App& app, std::span<const std::string> words) {
    if (words.empty()) return {};
    const std::size_t start = words.back().rfind(',') + 1;
    const std::string begun = words.back().substr(start);
    const auto same_letter = [](unsigned char a, unsigned char b) {
        return std::tolower(a) == std::tolower(b);
    };
    const std::vector<std::string> names = names_in_place(app, words);
    std::string lines;
    for (const std::string& name : std::set(names.begin(), names.end())) {
        if (std::ranges::equal(name.substr(0, begun.size()), begun, same_letter)) {
            lines += words.back().substr(0, start) + name + '\n';
        }
    }
    return lines;
}

}  // namespace ibwire::tool
