// Connects the programs of a run to the ports of its stand-in.
#pragma once

#include "run/listener.hpp"
#include "run/mad_layer.hpp"
#include "run/port_watch.hpp"

#include <poll.h>

#include <list>

namespace ibwire::tool {

class Server {
public:
    Server(Listener listener, std::unique_ptr<StandIn> stand_in);

    /// Carries MADs for as long as they keep coming, but for a millisecond at most. Then adds what
    /// to wait for to `watched`, and returns the longest wait, as `poll` takes it.
    int carry(std::vector<pollfd>& watched);

    /// Sees to programs that have come or gone. `polled` is what `carry` added, after `poll`.
    void attend(std::span<const pollfd> polled);

private:
    struct Connection {
        Descriptor socket;
        bool greeted = false;
        MadLayer* port = nullptr;  ///< With a channel, it is open. Without, this is its SM.
        std::optional<Channel> channel{};
        PortWatch* watch = nullptr;  ///< In place of a port.
    };

    bool has_work() const;
    void tell_watchers();
    void carry_once(MadLayer::Time now);
    static void read_frames(Connection& connection, MadLayer::Time now);
    bool hear(Connection& connection);
    bool greet(Connection& connection, const Hello& hello);
    Result<Greeting> answer(Connection& connection, const Hello& hello);
    static void end(Connection& connection);

    Listener listener_;
    std::unique_ptr<StandIn> stand_in_;
    std::map<Wire*, MadLayer> ports_;
    std::map<Wire*, PortWatch> watches_;
    std::list<Connection> connections_;
    u32 last_channel_ = 0;
    MadLayer::Time advanced_to_;
    Spinner spinner_;
    std::pair<pid_t, std::string> last_warning_;  ///< Each program hears it once.
};

}  // namespace ibwire::tool
