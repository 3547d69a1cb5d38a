#include "run/sim.hpp"

#include "common/command.hpp"
#include "run/protocol.hpp"

namespace ibwire::tool {

int change_fabric(const SimOptions& options) {
    if (std::getenv(fabric_variable) == nullptr)
        return fail(exit_usage, "sim works only inside ibwire run --fake, and changed nothing");

    std::string counters;
    for (const std::string& each : options.counters)
        counters += (counters.empty() ? "" : "\n") + each;
    Hello hello{Purpose::change_fabric, {}, {}};
    hello.change.action = options.action;
    hello.change.port = options.port ? static_cast<int>(*options.port) : -1;
    hello.change.chance = options.chance;
    if (!set_text(hello.node, options.node) || !set_text(hello.change.counters, counters) ||
        !set_text(hello.change.mgmt_class, options.mgmt_class)) {
        return fail(exit_usage, "the arguments are too long");
    }

    const Visit visit{hello};
    if (visit) return exit_done;
    const std::string_view refusal = text_of(visit.greeting.refusal);
    return refusal.empty() ? fail(exit_failed, "the run has ended") : fail(exit_usage, refusal);
}

}  // namespace ibwire::tool
