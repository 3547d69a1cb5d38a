// Waiting for one's own requests on a client that others use too.
#pragma once

#include <ibwire/client/client.hpp>

namespace ibwire::detail {

/// Requests that lead to more requests, and the wait for the last of them.
class Errands {
public:
    explicit Errands(Client& client) : client_{client} {}

    void submit(const auto& call, auto done) {
        ++open_;
        client_.submit(call, [this, done](const auto& result) {
            done(result);
            --open_;
        });
    }

    /// How many have not been answered yet, or are being handled.
    std::size_t open() const { return open_; }

    /// Waits until at most `count` are open. Requests that others submitted may stay pending.
    void wait_until(std::size_t count) {
        // A failure of the transport reaches the requests that it ends.
        while (open_ > count) static_cast<void>(client_.process(Duration::max()));
    }

private:
    Client& client_;
    std::size_t open_ = 0;
};

}  // namespace ibwire::detail
