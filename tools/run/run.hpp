#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ibwire::tool {

struct RunOptions {
    std::optional<std::string> fake;
    std::optional<std::string> node;
    std::optional<std::string> replay;
    std::optional<std::string> record;
    bool force = false;
    bool show_keys = false;
    bool no_sm = false;
    bool opa = false;
    bool preload_only = false;
    std::vector<std::string> command;
};

/// `ibwire run`.
int run_program(const RunOptions& options);

}  // namespace ibwire::tool
