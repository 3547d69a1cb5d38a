// A plain libibumad program under `ibwire run --fake`. It opens a device name that only the
// stand-in has.
#pragma once

#include <ibwire/ibwire.hpp>

#include <doctest/doctest.h>
#include <infiniband/umad.h>

#include <algorithm>
#include <vector>

namespace ibwire::test {

inline constexpr const char* device = "ibwire0";
inline constexpr int patience_ms = 30'000;

struct Program {
    int port = umad_open_port(device, 1);
    int agent = umad_register(port, 3, 2, 1, nullptr);
    std::vector<std::byte> umad = std::vector<std::byte>(1 << 16);
    int length = 0;
    bool to_itself = false;  ///< Else it sends to the subnet manager.

    Program() { REQUIRE(agent >= 0); }
    Program(const Program&) = delete;
    ~Program() { umad_close_port(port); }

    int send(ByteSpan mad, int timeout_ms, int retries = 0) {
        umad_port_t own{};
        REQUIRE(umad_get_port(device, 1, &own) == 0);
        umad_set_addr(umad.data(), static_cast<int>(to_itself ? own.base_lid : own.sm_lid), 1, 0,
                      0);
        umad_release_port(&own);
        std::ranges::copy(mad, &umad[umad_size()]);
        return umad_send(port, agent, umad.data(), static_cast<int>(mad.size()), timeout_ms,
                         retries);
    }

    int receive(int room, int timeout_ms = patience_ms) {
        length = room;
        return umad_recv(port, umad.data(), &length, timeout_ms);
    }

    ByteSpan received() const { return {&umad[umad_size()], static_cast<std::size_t>(length)}; }
    u64 tid() const { return view<MadHeader>(received())->get(&MadHeader::tid); }
};

inline const MadBuffer<NodeRecord> all_nodes{Method::get_table, 0xAAAA'AAAA'0000'0007};

}  // namespace ibwire::test
