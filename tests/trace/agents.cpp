// A plain libibumad program whose agents each count their TIDs from 1, as Linux allows.
//
//     agents ports|agents|again|paths|threads|send FILE
#include <infiniband/umad.h>

#include <array>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int mad_size = 256;
constexpr int patience_ms = 60'000;
using Mad = std::array<unsigned char, mad_size>;

/// Only the stand-in has a device of this name.
int open_port() {
    const int port = umad_open_port("ibwire0", 0);
    if (port < 0) std::_Exit(1);
    return port;
}

Mad node_description(int tid = 1) {
    Mad mad{1, 1, 1, 1};
    mad[14] = static_cast<unsigned char>(tid >> 8);
    mad[15] = static_cast<unsigned char>(tid);
    mad[17] = 0x10;
    return mad;
}

/// From LID 1.
Mad path_to(unsigned char lid) {
    Mad mad{1, 3, 2, 1};
    mad[15] = 1;
    mad[17] = 0x35;
    mad[55] = 0x30;
    mad[56 + 41] = lid;
    mad[56 + 43] = 1;
    return mad;
}

int add_agent(int port, const Mad& mad) { return umad_register(port, mad[1], mad[2], 0, nullptr); }

void send(int port, int agent, int lid, const Mad& mad, int timeout_ms = patience_ms) {
    std::vector<char> umad(umad_size() + mad_size);
    std::memcpy(umad_get_mad(umad.data()), mad.data(), mad_size);
    umad_set_addr(umad.data(), lid, mad[1] == 1 ? 0 : 1, 0, 0);
    if (umad_send(port, agent, umad.data(), mad_size, timeout_ms, 0) != 0) std::_Exit(1);
}

void await_reply(int port) {
    std::vector<char> umad(umad_size() + mad_size);
    int length = mad_size;
    if (umad_recv(port, umad.data(), &length, patience_ms) < 0 || umad_status(umad.data()) != 0)
        std::_Exit(1);
}

/// Both requests are on their way at once.
void ask_both(std::array<int, 2> ports, std::array<int, 2> lids, const std::array<Mad, 2>& mads) {
    for (const std::size_t i : {0U, 1U})
        send(ports[i], add_agent(ports[i], mads[i]), lids[i], mads[i]);
    for (const int port : ports) await_reply(port);
}

/// The second agent gets the id of the first, which awaited no reply.
void register_again() {
    const int port = open_port();
    const int first = add_agent(port, node_description());
    send(port, first, 1, node_description(), 0);
    umad_unregister(port, first);
    send(port, add_agent(port, node_description()), 1, node_description());
    await_reply(port);
}

void ask_from_threads() {
    std::vector<std::jthread> threads;
    threads.reserve(64);
    while (threads.size() < 64) {
        threads.emplace_back([] {
            const int port = open_port();
            const int agent = add_agent(port, node_description());
            for (int tid = 1; tid <= 300; ++tid) {
                send(port, agent, 1, node_description(tid));
                await_reply(port);
            }
        });
    }
}

void send_file(const char* path) {
    Mad mad{};
    std::ifstream{path}.read(reinterpret_cast<char*>(mad.data()), mad_size);
    const int port = open_port();
    send(port, add_agent(port, mad), 1, mad, 0);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string way = argc > 1 ? argv[1] : "";
    if (way == "ports") {
        ask_both({open_port(), open_port()}, {1, 2}, {node_description(), node_description()});
    } else if (way == "agents") {
        const int port = open_port();
        ask_both({port, port}, {1, 1}, {node_description(), node_description()});
    } else if (way == "paths") {
        ask_both({open_port(), open_port()}, {1, 1}, {path_to(2), path_to(3)});
    } else if (way == "again") {
        register_again();
    } else if (way == "threads") {
        ask_from_threads();
    } else if (way == "send" && argc > 2) {
        send_file(argv[2]);
    } else {
        return 2;
    }
}
