// One client over any transport: blocking, pipelined, or driven from the caller's poll loop.
#pragma once

#include <ibwire/client/calls/call.hpp>
#include <ibwire/client/detail/engine.hpp>
#include <ibwire/client/reports.hpp>

namespace ibwire {

/// Not thread-safe: give each thread a client and a transport of its own, or lock. It starts no
/// thread, and calls back only from `call`, `call_all`, `process` and `drain`.
///
///     Client client{transport};
///     Result<Value<PathRecord>> path = client.call(sa::path(Lid{1}, Lid{5}));
class Client {
public:
    /// `call_all` keeps at most this many requests queued.
    static constexpr std::size_t backlog = 1024;
    /// `process` returns after this many events, so that a flood cannot hold the caller's loop.
    static constexpr std::size_t most_events = 1024;

    /// Borrows a transport that is an lvalue, and owns one that is an rvalue.
    explicit Client(AnyTransport transport, const ClientOptions& options = {})
        : engine_{std::move(transport), options} {}

    const ClientOptions& options() const { return engine_.options(); }
    Result<Port> port() { return engine_.transport().port(); }

    /// Waits for the result. Requests that were submitted earlier go on meanwhile.
    template <class R, class T>
    Result<T> call(const Call<R, T>& typed) {
        std::optional<Result<T>> result;
        submit(typed.request(), store_in(result, typed.read));
        return await(result);
    }

    /// Waits for the reply, whatever its status. Its bytes last until the client is next driven.
    Result<Reply> call(const Request& request) {
        std::optional<Result<Reply>> result;
        submit(request, [&result](const Result<Reply>& reply) { result.emplace(reply); });
        return await(result);
    }

    /// Pipelines a container of calls, and gives each one's result in their order.
    template <class Calls>
    auto call_all(const Calls& calls) {
        using Each = typename std::remove_cvref_t<decltype(*std::begin(calls))>::result_type;
        std::vector<std::optional<Each>> slots(std::size(calls));
        auto slot = slots.begin();
        for (const auto& typed : calls) {
            wait_until_pending(backlog - 1);
            submit(typed.request(), store_in(*slot++, typed.read));
        }
        std::vector<Each> results;
        results.reserve(slots.size());
        for (std::optional<Each>& each : slots) results.push_back(await(each));
        return results;
    }

    /// Sends as soon as the window has room, and returns at once. `done` is given a `Result<T>`.
    template <class R, class T, std::invocable<Result<T>> Done>
    void submit(const Call<R, T>& typed, Done done) {
        submit(typed.request(),
               [read = typed.read, then = std::move(done)](const Result<Reply>& reply) mutable {
                   then(reply ? read(*reply) : Result<T>{reply.error()});
               });
    }

    void submit(const Request& request, Completion done) {
        engine_.submit(request, std::move(done));
    }

    /// Requests that have not completed. Those left when the client is destroyed never do.
    std::size_t pending() const { return engine_.pending(); }

    /// Drives the client until at most `count` requests are pending.
    void wait_until_pending(std::size_t count) {
        while (pending() > count) advance();
    }

    void drain() { wait_until_pending(0); }

    /// Waits at most `wait` for something to happen, then handles all that is ready. An error is
    /// the transport's failure to receive, which the requests on their way were given too.
    Result<> process(Duration wait = Duration::zero()) {
        for (std::size_t events = 0; events < most_events; ++events) {
            const Result<bool> happened = step(events == 0 ? wait : Duration::zero());
            if (!happened) return happened.error();
            if (!*happened) break;
        }
        return success();
    }

    /// For a poll loop: call `process` when this is readable, or when `time_left` has passed.
    int descriptor() { return engine_.transport().descriptor(); }

    /// Until `process` has work even if nothing arrives. Nothing while no request is pending.
    std::optional<Duration> time_left() { return engine_.time_left(); }

    /// From now on answers every Report of the SA, and gives each to `handler` once.
    Result<> on_report(ReportHandler handler) {
        if (!listening_) {
            Result<> asked = engine_.transport().listen(MgmtClass::subn_adm, Method::report);
            if (!asked) return asked;
            listening_ = true;
        }
        reports_.set_handler(std::move(handler));
        return success();
    }

private:
    /// Two pointers, which `std::function` holds without allocating.
    template <class T>
    static Completion store_in(std::optional<Result<T>>& slot, Result<T> (*read)(const Reply&)) {
        return [&slot, read](const Result<Reply>& reply) {
            if (reply) slot.emplace(read(*reply));
            else slot.emplace(reply.error());
        };
    }

    template <class T>
    Result<T> await(std::optional<Result<T>>& slot) {
        while (!slot) advance();
        return std::move(*slot);
    }

    /// A failure of the transport reaches the caller through the requests that it ends.
    void advance() { static_cast<void>(step(Duration::max())); }

    Result<bool> step(Duration wait) {
        return engine_.step(wait, [this](const Received& request) {
            reports_.receive(engine_.transport(), request);
        });
    }

    detail::Engine engine_;
    detail::Reports reports_;
    bool listening_ = false;
};

}  // namespace ibwire
