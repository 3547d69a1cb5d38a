// Sends MADs from several simulated nodes. ibsim ties a process to one node, so each node has a
// process that relays between a pair of pipes and libibumad.
#pragma once

#include <ibwire/adapters/fake/detail/node/reply.hpp>
#include <ibwire/adapters/umad.hpp>

#include <cstdio>

namespace ibwire::test {

using fake::detail::Buffer;

/// Each message is its length, then its bytes.
class Pipes {
public:
    Pipes(int in, int out)
        : in_{fdopen(in, "r"), std::fclose}, out_{fdopen(out, "w"), std::fclose} {}

    void write(ByteSpan message) {
        const std::size_t size = message.size();
        std::fwrite(&size, sizeof size, 1, out_.get());
        if (size != 0) std::fwrite(message.data(), 1, size, out_.get());
        std::fflush(out_.get());
    }

    /// Ends the process when the other side has ended.
    Buffer read(int exit_status) {
        std::size_t size = 0;
        if (std::fread(&size, sizeof size, 1, in_.get()) != 1) std::exit(exit_status);
        Buffer message(size);
        if (size != 0 && std::fread(message.data(), 1, size, in_.get()) != size) std::exit(1);
        return message;
    }

private:
    std::unique_ptr<FILE, int (*)(FILE*)> in_;
    std::unique_ptr<FILE, int (*)(FILE*)> out_;
};

/// The next message that arrives within `patience`, whatever it answers. Empty if none does.
inline Buffer exchange(Transport auto& transport, const Address& to, ByteSpan request,
                       Duration patience) {
    if (!transport.send(to, request, std::chrono::minutes{5})) std::abort();
    const auto received = transport.receive(patience);
    if (!received) std::abort();
    if (!*received || (*received)->timed_out) return {};
    return {(*received)->mad.begin(), (*received)->mad.end()};
}

/// A request comes after a byte that says whether silence is expected. That shortens the wait and
/// hides nothing, because a late reply would be taken for the next request's and fail it.
[[noreturn]] inline void relay() {
    Result<Umad> umad = Umad::open({.device = "ibsim0"});
    if (!umad) std::exit((std::fprintf(stderr, "%s\n", umad.error().message.c_str()), 1));
    const Address sa{umad->port()->sm_lid};
    for (Pipes pipes{0, 1};;) {
        const Buffer message = pipes.read(0);
        const std::chrono::milliseconds patience{message[0] != std::byte{} ? 10 : 5'000};
        pipes.write(exchange(*umad, sa, ByteSpan{message}.subspan(1), patience));
    }
}

}  // namespace ibwire::test
