// The adapter that stands in for a fabric, and the device that programs are shown for it.
#pragma once

#include "run/protocol.hpp"
#include "run/run.hpp"

#include <ibwire/client/any_transport.hpp>

namespace ibwire::tool {

struct StandIn {
    AnyTransport transport;
    Greeting greeting;
    /// Whether the retries that a program asks of the kernel are sent. Our own traces are recorded
    /// above the kernel, and do not hold them.
    bool resends = true;
};

/// For `--fake` or `--replay`.
Result<StandIn> open_stand_in(const RunOptions& options);

}  // namespace ibwire::tool
