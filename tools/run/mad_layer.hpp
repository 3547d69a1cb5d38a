// Plays the part of Linux's ib_mad on one port: agents, their TIDs, timeouts and retries.
#pragma once

#include "run/channel.hpp"
#include "run/registration.hpp"
#include "run/stand_in.hpp"
#include "run/user_rmpp.hpp"

#include <map>

namespace ibwire::tool {

class MadLayer {
public:
    using Time = std::chrono::steady_clock::time_point;

    explicit MadLayer(Wire& wire);
    MadLayer(const MadLayer&) = delete;
    ~MadLayer() { wire_.arrived = nullptr; }

    /// The port as it is now.
    Result<Greeting> describe();

    /// False if that changes nothing: a port has one subnet manager at most.
    bool set_sm(bool runs);

    /// Carries out a frame from a program.
    void obey(Channel& channel, const ib_user_mad_t& header, ByteSpan mad, Time now);

    /// Forgets the agents of a channel that is about to end.
    void close(const Channel& channel);

    /// Sends again, or gives up on, the requests whose time is up.
    void expire(Time now);

    /// Whether anything can happen without a program's doing.
    bool is_expecting() const { return !awaited_.empty() || !claims_.empty(); }

private:
    struct Agent {
        Channel* channel;
        u32 id;

        /// The upper half of its TIDs.
        u32 number() const { return channel->number() * UMAD_CA_MAX_AGENTS + id; }
    };

    struct Request {
        Agent agent;
        ib_mad_addr_t raw_peer;  ///< As the program wrote it, which a timeout echoes.
        Duration timeout;
        u32 retries;
        OwnedMessage message;
        Time deadline{};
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

    struct RmppAgent {
        Agent agent;
        UserRmpp rmpp{};
    };

    using Awaited = std::multimap<std::pair<MgmtClass, u64>, Request>;

    bool claim(Agent agent, ByteSpan registration);
    void forget(FunctionRef<bool(Agent)> is_gone);
    bool make_whole(Request& request);
    void send(Request request, Time now);
    Awaited::iterator find_awaited(View<MadHeader> header);
    bool route(const Received& message);
    void deliver(Agent agent, const Address& from, ByteSpan mad);
    void post(Agent agent, const Address& from, ByteSpan mad) const;

    Wire& wire_;
    std::vector<PKey> p_keys_;
    bool has_sm_ = false;
    Awaited awaited_;
    Time earliest_ = Time::max();  ///< No deadline is before it.
    std::map<Topic, Agent> claims_;
    std::map<u32, RmppAgent> rmpp_agents_;  ///< By their numbers.
    std::string last_warning_;
};

}  // namespace ibwire::tool
