// The other end's half of RMPP (IBA 13.6), for an agent that does its own.
#pragma once

#include <ibwire/mad/owned_message.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>

#include <map>

namespace ibwire::tool {

/// The fabric carries whole messages. This cuts them up for one agent, and joins those it sends.
class UserRmpp {
public:
    /// Takes a datagram for the agent, as coming from `peer`.
    using ToAgent = FunctionRef<void(const Address& peer, ByteSpan datagram)>;

    /// Gives the agent the first segment. It gets the others as its ACKs ask for them.
    void start(const Address& from, Mad whole, ToAgent to_agent);

    /// Takes a datagram with an active RMPP header. Returns the message that it completes, if any.
    std::vector<std::byte> take(const Address& to, Mad datagram, ToAgent to_agent);

private:
    struct Transfer {
        OwnedMessage whole;
        u32 sent;
        u32 acknowledged;
    };

    void go_on(const Address& to, Mad ack, ToAgent to_agent);

    std::map<std::pair<AnyLid, u64>, Transfer> transfers_;  ///< By the peer and the TID.
    RmppReassembler reassembler_;
};

}  // namespace ibwire::tool
