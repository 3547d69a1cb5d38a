// A scripted peer, and a trace of it in a folder of its own.
#pragma once

#include "client/scripted.hpp"

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/trace.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/ibwire.hpp>

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

namespace ibwire::test {

namespace fs = std::filesystem;

struct Fixture {
    std::string folder = fs::temp_directory_path() / "ibwire-trace-XXXXXX";
    std::string path = std::string{::mkdtemp(folder.data())} + "/trace.pcapng";
    Scripted wire;

    ~Fixture() { fs::remove_all(folder); }

    Client recording(const TraceOptions& options = {}, const ClientOptions& patience = {}) {
        return Client{*Recorder::open(wire, path, options), patience};
    }
    Client replaying() const { return Client{*Replay::open(path)}; }

    std::vector<Buffer> messages() const {
        std::vector<Buffer> all;
        CHECK(read_capture(path, [&](const Message& each) {
            CHECK(each.error.empty());
            all.emplace_back(each.bytes.begin(), each.bytes.end());
        }));
        return all;
    }

    std::string contents() const {
        std::ifstream file{path, std::ios::binary};
        return {std::istreambuf_iterator<char>{file}, {}};
    }

    /// Every reply is a table of `count` copies of `record`.
    template <class R>
    void serve_table(const Value<R>& record, std::size_t count) {
        wire.peer = [this, record, count](const Sent& request) {
            constexpr std::size_t stride = table_stride(R::wire_size);
            Buffer reply = request.echo();
            reply.resize(56 + count * stride);
            view<RmppHeader>(reply)->set(&RmppHeader::active, true);
            view<SaHeader>(reply)->set(&SaHeader::attribute_offset, static_cast<u16>(stride / 8));
            for (std::size_t i = 0; i < count; ++i) {
                std::copy_n(record.bytes().begin(), R::wire_size, &reply[56 + i * stride]);
            }
            wire.deliver(request.to, reply);
        };
    }
};

inline auto a_path(u16 to = 3) { return sa::path(Lid{2}, Lid{to}); }

}  // namespace ibwire::test
