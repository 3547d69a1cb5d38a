// What stands in for a fabric: the fake, or a trace.
#pragma once

#include "run/protocol.hpp"
#include "run/run.hpp"

#include <ibwire/client/transport.hpp>

#include <functional>
#include <memory>

namespace ibwire::tool {

/// One port of a stand-in, below the kernel: it knows nothing of agents or timers.
class Wire {
public:
    virtual ~Wire() = default;

    /// Gets each message for the port, and says whether anybody took it. It is called from within
    /// the stand-in's functions, and calls none of them.
    std::function<bool(const Received&)> arrived;

    /// The device that programs are shown, as it is now.
    virtual Result<Greeting> describe() = 0;

    virtual Result<> send(const Address& to, ByteSpan mad, bool awaits_reply) = 0;

    /// Somebody now takes such requests.
    virtual void listen(MgmtClass /*mgmt_class*/, Method /*method*/) {}

    /// A subnet manager has started on the port, or ended.
    virtual void set_sm(bool /*runs*/) {}

    /// Whether the retries that a program asks of the kernel are sent.
    virtual bool resends() const { return true; }
};

class StandIn {
public:
    virtual ~StandIn() = default;

    /// The port that a user's words name, or the run's own if they are empty. It lasts as long as
    /// this does.
    virtual Result<Wire*> port_of(std::string_view node) = 0;

    virtual bool is_omni_path() const = 0;

    /// Tells it how much real time has passed.
    virtual void advance(Duration /*time*/) {}

    virtual Result<> change(std::string_view node, const Change& change) = 0;
};

/// An active port, as far as any transport describes it.
Result<Greeting> greeting_for(const Port& port, std::string_view kind);

/// For `--fake`.
Result<std::unique_ptr<StandIn>> fake_stand_in(const RunOptions& options);

/// For `--replay`.
Result<std::unique_ptr<StandIn>> replay_stand_in(const std::string& path);

}  // namespace ibwire::tool
