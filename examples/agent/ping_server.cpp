// ping_server [DEVICE]: answers `ibping`, with this machine's name.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/agent.hpp>

#include <unistd.h>

#include <iostream>

using namespace ibwire;

/// ibping's one attribute, in a vendor class with OpenIB's OUI.
struct Ping : Layout<Ping, 216> {
    static constexpr About about{"Ping"};
    static constexpr Attribute attribute{.mgmt_class = MgmtClass{0x32}, .id = 0, .oui = 0x001405};

    Field<Text, 0, 1728> host{this, "host", Summary::always};
};

int fail(const Error& error) {
    std::cerr << error << '\n';
    return 1;
}

int main(int argc, char** argv) {
    Result<Umad> port = Umad::open({.device = argc > 1 ? argv[1] : "", .needs_sm = false});
    if (!port) return fail(port.error());
    Client client{*port};

    std::array<char, 65> host{};
    Value<Ping> pong;
    if (gethostname(host.data(), host.size()) != 0 || !pong.try_set(&Ping::host, host.data()))
        return 1;

    Result<> going =
        agent::serve<Ping>(client, Method::get, [&](const Requested<Ping>&) { return pong; });
    if (going) std::cout << "answering on " << port->local_port().name() << '\n' << std::flush;
    while (going) going = client.process(std::chrono::hours{1});
    return fail(going.error());
}
