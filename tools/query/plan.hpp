// What the arguments of `ibwire get` ask for, before anything is sent.
#pragma once

#include "query/query.hpp"

#include <ibwire/client/untyped.hpp>
#include <ibwire/fields/modifier.hpp>

namespace ibwire::tool {

/// Numbers for one part of a modifier, other than the port.
struct PartNumbers {
    std::string_view name;
    std::optional<u32> ModifierParts::* part;
    std::vector<u32> numbers;
};

/// Every combination of a node, a port, a number for each part and a modifier is one request.
struct Plan {
    static constexpr std::size_t most_requests = 4'000'000;

    AttributeInfo attribute;
    MgmtClass mgmt_class = MgmtClass::subn;
    Dialect dialect = Dialect::infiniband;  ///< Of the fabric.
    std::optional<u64> key{};

    std::vector<u32> lids{};
    std::vector<Route> routes{};
    std::vector<Guid> guids{};
    std::vector<std::string> names{};

    bool all_ports = false;
    std::vector<u32> ports{};
    std::vector<PartNumbers> parts{};  ///< Only those that have numbers.
    std::vector<u32> modifiers{};
    u32 vls = 0;  ///< A bit for each. They all go into every request.

    bool is_smp() const { return ibwire::is_smp(mgmt_class); }

    /// Whether a request must name a port even if the user has not.
    bool needs_port() const { return ibwire::needs_port(attribute); }

    /// Refuses a plan that has too many requests for this many ports of nodes.
    Result<> check_size(std::size_t port_count) const;
};

/// The plan, or what is wrong with the arguments.
Result<Plan> make_plan(const GetOptions& options, Dialect dialect);

}  // namespace ibwire::tool
