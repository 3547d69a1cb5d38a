// `ibwire discover`: the nodes and cables of a fabric.
#pragma once

#include "query/query.hpp"

namespace ibwire::tool {

struct DiscoverOptions : QueryOptions {
    std::string by;  ///< Empty for whichever serves best.
    std::optional<std::string> capture;
    std::optional<std::string> lid;
    std::optional<unsigned> hops;
    std::optional<std::string> old;
    std::optional<std::string> node_name_map;
    bool dot = false;
};

int run_discover(const DiscoverOptions& options);

}  // namespace ibwire::tool
