// Plays the kernel's part between the programs of a run and one adapter with a virtual clock.
#pragma once

#include "run/listener.hpp"
#include "run/stand_in.hpp"

#include <ibwire/mad/owned_message.hpp>

#include <poll.h>

#include <map>

namespace ibwire::tool {

class Server {
public:
    Server(Listener listener, StandIn stand_in);

    /// Adds what to wait for, and returns the longest wait, as `poll` takes it.
    int watch(std::vector<pollfd>& watched) const;

    /// Does all that can be done without waiting.
    void serve();

private:
    struct Connection {
        Descriptor socket;
        std::vector<std::byte> input{};
        std::vector<std::byte> output{};
        std::size_t written = 0;
    };

    struct Agent {
        u32 connection;
        u32 id;

        bool operator==(const Agent&) const = default;
    };

    struct Request {
        Agent agent;
        ib_mad_addr_t raw_peer;  ///< As the program wrote it, which a timeout echoes.
        Duration timeout;
        u32 retries;
        OwnedMessage message;
    };

    /// What Linux goes by, to find the agent for a MAD that is no reply.
    struct Topic {
        MgmtClass mgmt_class;
        u8 class_version;
        u32 oui;
        Method method;

        static Topic of(ByteSpan mad);
        auto operator<=>(const Topic&) const = default;
    };

    using RequestKey = std::pair<MgmtClass, u64>;

    bool read_frames(u32 number, Connection& connection);
    void obey(Agent agent, const ib_user_mad_t& header, ByteSpan mad);
    void forget(auto&& is_gone);
    void send(Request request);
    void time_out(const Request& request);
    void catch_up();
    void route(const Received& message);
    void deliver(Agent agent, const ib_mad_addr_t& from, ByteSpan mad, u32 status = 0);
    static void flush(Connection& connection);

    Listener listener_;
    StandIn stand_in_;
    std::vector<PKey> p_keys_;
    Duration epoch_;  ///< When, by the real clock, the adapter's read zero.
    u32 last_connection_ = 0;
    std::map<u32, Connection> connections_;
    std::multimap<RequestKey, Request> awaited_;
    std::multimap<Topic, Agent> claims_;
    std::string last_warning_;
};

}  // namespace ibwire::tool
