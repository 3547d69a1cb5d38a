// The nodes and ports that a plan of `ibwire get` means on this fabric.
#pragma once

#include "query/plan.hpp"

#include <ibwire/client/client.hpp>

namespace ibwire::tool {

/// A node to ask, and those of its ports that are to be read.
struct ChosenNode {
    smp::Target target;
    std::string name{};       ///< If it was found by its name or GUID.
    std::vector<u8> ports{};  ///< Empty if requests name no port.
    bool port_is_guess = false;

    /// "LID 5" or "route 0,1".
    std::string label() const;

    /// The error's message, for a line that has named this node already.
    std::string reason(const Error& error) const;
};

/// With no node in the plan, the local port. One that cannot be found is reported and left out,
/// and makes `status` a failure.
std::vector<ChosenNode> choose_nodes(Client& client, const Plan& plan, int& status);

}  // namespace ibwire::tool
