// Following CM connections through a capture, in bounded memory.
#pragma once

#include <ibwire/dissection.hpp>
#include <ibwire/stats/connection.hpp>

namespace ibwire {

/// Past this many, the connection that was heard of longest ago keeps the fate that it has.
inline constexpr std::size_t max_open_connections = 8191;

/// Of those that were let go, this many failed ones stay listed. All are counted.
inline constexpr std::size_t max_kept_failures = 4096;

/// Tells what became of each connection, by the states of Linux's CM.
class Connections {
public:
    /// Takes any message. A connection counts if any message of it is `selected`.
    void observe(const Dissection& seen, bool selected = true);

    /// Takes a packet from `CaptureReader::watch_data`, which may stand in for an RTU.
    void observe_data(const Message& packet);

    /// How many connections have this fate, listed or not.
    u64 count(Fate fate) const;

    /// Failures first, and otherwise in the order of their first frames.
    std::vector<const Connection*> list() const;

private:
    /// The two ends and a number: the client's communication id, or the server's QPN.
    struct Key {
        Party client, server;
        u32 number = 0;

        u64 hash() const { return detail::hash_words(client.digest(), server.digest(), number); }
        bool operator==(const Key&) const = default;
    };

    struct Followed : Connection {
        u64 tid = 0;  // Of the REQ, which its answers repeat.
        bool began_with_request = false;
        bool selected = false;
    };

    using Entry = detail::AgingMap<Key, Followed>::Entry;

    static Key key_of(const Message& message, bool from_client, u32 number);

    Entry* step(const Message& message, Mad mad);
    Entry& open(const Message& message, Mad mad, bool from_client, u32 client_id);
    Entry* either_way(const Message& message, u32 own_id, u32 other_id, bool& from_client);
    Entry* request(const Message& message, Mad mad);
    Entry* reply(const Message& message, Mad mad);
    Entry* reject(const Message& message, Mad mad);
    void settle(Entry& entry, Fate fate, const Message& message);
    void establish(Entry& entry, const Message& message);
    void stop_awaiting(const Entry& entry);
    void retire(Entry& entry);

    detail::AgingMap<Key, Followed> open_;
    detail::AgingMap<Key, Key> awaiting_data_;  // By the server's QPN.
    std::vector<Connection> failures_;
    std::array<u64, std::size(fate_names)> retired_{};
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/stats/detail/connections.ipp>
#endif
