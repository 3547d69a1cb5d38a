// `ibwire layout`: the records, as a list, as diagrams, as JSON or as the reference page.
#pragma once

#include <string>

namespace ibwire::tool {

struct LayoutOptions {
    std::string record;  ///< Empty for all.
    bool opa = false;
    bool json = false;
    bool markdown = false;
};

int run_layout(const LayoutOptions& options);

}  // namespace ibwire::tool
