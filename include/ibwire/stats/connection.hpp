// One CM connection, as a capture shows it.
#pragma once

#include <ibwire/capture/party.hpp>
#include <ibwire/stats/reject.hpp>

namespace ibwire {

/// How far a connection had come when the capture ended. The first four are failures.
enum class Fate : u8 {
    rejected,        ///< One end refused the other's REQ or REP.
    given_up,        ///< One end withdrew its own.
    req_unanswered,  ///< The REQ was sent again, and nothing came back.
    rep_unanswered,  ///< The REP was sent again, and neither an RTU nor data followed.
    requested,       ///< There is a REQ, and no sign yet of how it went.
    accepted,  ///< There is a REP. The data that may stand in for its RTU is not in the capture.
    established,
    closed,
};

inline constexpr Name fate_names[] = {
    {Fate::rejected, "rejected"},
    {Fate::given_up, "given up"},
    {Fate::req_unanswered, "REQ never answered"},
    {Fate::rep_unanswered, "never established"},
    {Fate::requested, "requested"},
    {Fate::accepted, "accepted"},
    {Fate::established, "established"},
    {Fate::closed, "closed"},
};
constexpr Names names_of(Fate /*tag*/) { return fate_names; }

/// Whether there is evidence that the connection could not be set up.
constexpr bool is_failure(Fate fate) { return fate <= Fate::rep_unanswered; }

/// One end of a connection. What the capture does not show is unset.
struct Endpoint {
    Address address;        ///< Of its CM messages.
    std::optional<Gid> ip;  ///< From RDMA CM's header, as is the port.
    u16 port = 0;
    std::optional<u32> qpn;
    std::optional<u32> comm_id;
    u32 resent = 0;  ///< How often it sent its REQ or REP again.

    /// "10.0.0.1:4420", "[fe80::2]:4420" or "LID 4".
    friend std::string to_string(const Endpoint& end) {
        if (!end.ip) return to_string(Party::service(end.address));
        const std::string host = to_string(Party::host({.lid = {}, .gid = end.ip}));
        return end.ip->is_ipv4() ? detail::join(host, ":", end.port)
                                 : detail::join("[", host, "]:", end.port);
    }
};

/// A connection, or an attempt at one.
struct Connection {
    Endpoint client;  ///< The active end, which sends the REQ.
    Endpoint server;
    std::optional<u64> service_id;
    CmProtocol protocol = CmProtocol::unknown;
    u64 frame = 0;       ///< Of its first message.
    u64 last_frame = 0;  ///< Of the one that settled its fate.
    u64 time_ns = 0;     ///< Of its first message.
    /// From the first REQ to the RTU, or to the first data packet if that came sooner.
    std::optional<u64> setup_ns;
    Fate fate = Fate::requested;
    bool ended_by_client = false;  ///< If it was rejected, given up or closed.
    std::optional<Reject> reject;

    /// Its fate in words: "rejected by the server: Invalid service ID".
    std::string outcome() const {
        std::string text{name_of(fate)};
        if (reject || fate == Fate::closed)
            text += ended_by_client ? " by the client" : " by the server";
        if (reject) text += detail::join(": ", to_string(*reject));
        if (fate == Fate::requested) text += "; no answer yet";
        if (fate == Fate::accepted) text += "; no RTU or data seen";
        if (fate == Fate::rep_unanswered) text += ": no RTU came";
        for (const auto& [message, count] :
             {std::pair{"REQ", client.resent}, {"REP", server.resent}}) {
            if (count != 0)
                text += detail::join("; the ", message, " was resent ", count,
                                     count == 1 ? " time" : " times");
        }
        return text;
    }
};

}  // namespace ibwire
