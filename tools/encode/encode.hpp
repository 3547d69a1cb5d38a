// `encode`: the lines of `decode --json`, back to MADs.
#pragma once

#include <optional>
#include <string>

namespace ibwire::tool {

struct EncodeOptions {
    std::string file = "-";
    std::optional<std::string> write;
    bool hex = false;
    bool force = false;
    bool show_keys = false;
};

int encode(const EncodeOptions& options);

}  // namespace ibwire::tool
