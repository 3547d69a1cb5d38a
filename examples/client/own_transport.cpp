// A transport of your own, here over a socket, and a client that a poll loop drives.
#include <ibwire/client.hpp>

#include <poll.h>
#include <sys/socket.h>

#include <iostream>

using namespace ibwire;
using std::chrono::milliseconds;

/// One MAD in each packet, to and from the one node at the other end.
struct SocketTransport {
    int socket;
    std::array<std::byte, opa_mad_size> buffer{};

    static Error failure() { return Error::transport("the socket failed", std::errc{errno}); }

    Result<> send(const Address& /*to*/, ByteSpan mad, Duration /*timeout*/) const {
        if (::send(socket, mad.data(), mad.size(), MSG_NOSIGNAL) < 0) return failure();
        return success();
    }

    Result<std::optional<Received>> receive(Duration timeout) {
        pollfd wanted{socket, POLLIN, 0};
        const milliseconds wait = std::min(ceil<milliseconds>(timeout), milliseconds{60'000});
        if (::poll(&wanted, 1, static_cast<int>(wait.count())) <= 0) return std::nullopt;
        const ssize_t size = ::recv(socket, buffer.data(), buffer.size(), 0);
        if (size <= 0) return failure();
        return Received{{Lid{2}}, ByteSpan{buffer}.first(static_cast<std::size_t>(size))};
    }

    static Result<Port> port() { return Port{.lid = Lid{1}, .guid = Guid{1}, .sm_lid = Lid{2}}; }
    static Duration now() { return std::chrono::steady_clock::now().time_since_epoch(); }
    int descriptor() const { return socket; }
};

/// Stands in for the node.
void answer_one(SocketTransport node) {
    const auto request = node.receive(milliseconds{1000});
    if (!request || !*request) return;
    MadBuffer<NodeDescription> reply{Method::get_resp, Mad::over((*request)->mad)->tid()};
    reply.record().set(&NodeDescription::node_string, "the other end");
    static_cast<void>(node.send({}, reply.bytes(), {}));
}

int main() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0) return 1;
    Client client{SocketTransport{ends[0]}};

    int status = 1;
    client.submit(smp::get<NodeDescription>(Lid{2}), [&](const auto& description) {
        if (!description) return void(std::cerr << description.error().message << '\n');
        std::cout << description->get(&NodeDescription::node_string) << '\n';
        status = 0;
    });
    answer_one({ends[1]});

    while (const std::optional<Duration> left = client.time_left()) {
        pollfd wanted{client.descriptor(), POLLIN, 0};
        ::poll(&wanted, 1, static_cast<int>(ceil<milliseconds>(*left).count()));
        if (!client.process()) break;
    }
    return status;
}
