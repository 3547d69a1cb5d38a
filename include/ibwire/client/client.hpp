// One client over any transport: blocking, pipelined, or driven from the caller's poll loop.
#pragma once

#include <ibwire/client/any_transport.hpp>
#include <ibwire/client/calls/call.hpp>
#include <ibwire/client/incoming.hpp>

namespace ibwire {

namespace detail {
class Engine;
class Reports;
class Switchboard;
}  // namespace detail

/// A request together with a way to read its reply, such as a `Call`.
template <class T>
concept TypedCall = requires(const T& typed, const Reply& reply) {
    { typed.request() } -> std::convertible_to<Request>;
    { typed.read(reply) } -> std::convertible_to<typename T::result_type>;
};

/// Sends requests over a transport, and does the matching, retrying and pipelining.
///
/// Not thread-safe: give each thread a client and a transport of its own, or lock. It starts no
/// thread, and calls back only from `call`, `call_all`, `process`, `wait_until_pending` and
/// `drain`.
///
/// Each way to ask takes `within`, a deadline from now that covers queueing and all attempts. Past
/// it the result is an error with the cause `std::errc::timed_out`.
///
///     Client client{transport};
///     Result<Value<PathRecord>> path = client.call(sa::path(Lid{1}, Lid{5}));
class Client {
public:
    /// While the window is full, `call_all` keeps at most this many requests queued.
    static constexpr std::size_t backlog = 1024;
    /// `process` returns after this many events, so that a flood cannot hold the caller's loop.
    static constexpr std::size_t most_events = 1024;
    /// A `within` that leaves it to the options to end a request.
    static constexpr Duration no_deadline = Duration::max();

    /// Borrows a transport that is an lvalue, and owns one that is an rvalue.
    explicit Client(AnyTransport transport IBWIRE_LIFETIMEBOUND, const ClientOptions& options = {});

    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;
    ~Client();

    /// Those that it was made with.
    const ClientOptions& options() const;

    /// The local port, read afresh.
    Result<Port> port();

    /// That of the local port. If that cannot be read, InfiniBand.
    Dialect dialect();

    /// The clock of the transport, which may be virtual.
    Duration now();

    /// Waits for the result. Requests that were submitted earlier go on meanwhile. Inside a
    /// callback it runs no other callback: those wait their turn.
    template <TypedCall Typed>
    typename Typed::result_type call(const Typed& typed, Duration within = no_deadline) {
        std::optional<typename Typed::result_type> result;
        start(typed.request(), store_in(result, typed.read), within);
        return await(result);
    }

    /// Waits for the reply, whatever its status. Its bytes last until the client is next driven.
    Result<Reply> call(const Request& request, Duration within = no_deadline);

    /// Pipelines a container of calls, and gives each one's result in their order.
    template <class Calls>
    auto call_all(const Calls& calls, Duration within = no_deadline) {
        using Each = typename std::remove_cvref_t<decltype(*std::begin(calls))>::result_type;
        std::vector<std::optional<Each>> slots(std::size(calls));
        auto slot = slots.begin();
        for (const auto& typed : calls) {
            if (within == no_deadline) make_room();  // A deadline counts from the submission.
            start(typed.request(), store_in(*slot++, typed.read), within);
        }
        std::vector<Each> results;
        results.reserve(slots.size());
        for (std::optional<Each>& each : slots) results.push_back(await(each));
        return results;
    }

    /// Sends as soon as the window has room, and returns at once. `done` is given the result,
    /// exactly once. It need not be copyable.
    template <TypedCall Typed, std::invocable<typename Typed::result_type> Done>
    Ticket submit(const Typed& typed, Done done, Duration within = no_deadline) {
        using Outcome = typename Typed::result_type;
        auto read_it = [read = typed.read,
                        then = std::move(done)](const Result<Reply>& reply) mutable {
            then(reply ? Outcome{read(*reply)} : Outcome{reply.error()});
        };
        return submit(typed.request(), std::move(read_it), within);
    }

    /// The same for raw bytes. `done` is given the reply, whatever its status.
    Ticket submit(const Request& request, Completion done, Duration within = no_deadline);

    /// Ends a request with the cause `std::errc::operation_canceled`, which its callback is given
    /// when the client is next driven. One that was already sent may still take effect. Returns
    /// false, and changes nothing, if the request already has its result.
    bool cancel(Ticket ticket);

    /// Cancels every request that has no result yet, and returns their number.
    std::size_t cancel_all();

    /// Requests whose callbacks are yet to run. Those left when the client is destroyed never do.
    std::size_t pending() const;

    /// Drives the client until at most `count` requests are pending.
    void wait_until_pending(std::size_t count);

    /// Drives the client until no request is pending.
    void drain() { wait_until_pending(0); }

    /// Waits at most `wait` for something to happen, then handles all that is ready. An error is
    /// the transport's failure to receive, which the requests on their way were given too.
    Result<> process(Duration wait = Duration::zero());

    /// For a poll loop: call `process` when this is readable, or when `time_left` has passed.
    int descriptor();

    /// How long a poll loop may sleep before it calls `process`. Nothing while no request is
    /// pending. On a virtual clock it is zero, and the next `process` passes the time instead.
    std::optional<Duration> time_left();

    /// From now on answers every Report of the SA, and gives each to `handler` once. It holds an
    /// `SaNotice` on either fabric, unless `form` asks for Omni-Path's as an `opa::Notice`, which
    /// has room for every LID.
    Result<> on_report(ReportHandler handler, Dialect form = Dialect::infiniband);

    /// Gives `handler` other ports' requests of one kind, as bytes. Without an `attribute_id` it
    /// takes those that no other handler does. An empty handler takes none. See also
    /// `agent::serve`.
    Result<> on_request(const Claim& claim, std::optional<u16> attribute_id,
                        RequestHandler handler);

private:
    template <class Outcome, class Read>
    static Completion store_in(std::optional<Outcome>& slot, Read read) {
        return [&slot, read](const Result<Reply>& reply) {
            if (reply) slot.emplace(read(*reply));
            else slot.emplace(reply.error());
        };
    }

    template <class Outcome>
    Outcome await(std::optional<Outcome>& slot) {
        while (!slot) block();
        return std::move(*slot);
    }

    /// As `submit`, for a `store` that does not use the client and so may run at any moment.
    void start(const Request& request, Completion&& store, Duration within);
    /// One step of a blocking call.
    void block();
    /// Waits until `call_all` may add a request.
    void make_room();

    std::unique_ptr<detail::Engine> engine_;
    // Shared pointers, so that their code is made only for programs that listen.
    std::shared_ptr<detail::Switchboard> switchboard_;
    std::shared_ptr<detail::Reports> reports_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/client/detail/client.ipp>
#endif
