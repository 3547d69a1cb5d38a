#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ibwire::tool {

struct SimOptions {
    enum class Action { down, up, counters, drop, failover };

    Action action{};
    std::string node;
    std::optional<unsigned> port;
    std::vector<std::string> counters;
    std::string mgmt_class;
    double chance = 1;
};

/// `ibwire sim`.
int change_fabric(const SimOptions& options);

}  // namespace ibwire::tool
