// The transport that the options choose, and a client on it.
#pragma once

#include "query/query.hpp"

#include <ibwire/client/client.hpp>

#include <functional>

namespace ibwire::tool {

/// Opening sends nothing and creates no trace. A failure to open is kept for `run`, so that a
/// command can first report its wrong usage, which may depend on the port.
class Link {
public:
    /// `dialect` is that of a fake fabric without `--opa`. Without `needs_sm` a port need not be
    /// active.
    Link(const QueryOptions& options, Dialect dialect, bool needs_sm);

    /// Blank if the link did not open.
    const Port& port() const { return port_; }

    /// That of the port, unless `--opa` is given.
    Dialect dialect() const { return options_.link.opa ? Dialect::omni_path : port_.dialect; }

    /// Gives the exit status of `work`, or says why it cannot run.
    int run(const std::function<int(Client&)>& work);

private:
    Result<AnyTransport> open(Dialect dialect, bool needs_sm);

    const QueryOptions& options_;
    std::optional<Error> damage_;  // Of the trace that is replayed.
    Result<AnyTransport> transport_;
    Port port_;
};

}  // namespace ibwire::tool
