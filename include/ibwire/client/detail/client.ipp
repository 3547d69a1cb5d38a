#pragma once

#include <ibwire/client/client.hpp>
#include <ibwire/client/detail/engine.hpp>
#include <ibwire/client/detail/reports.hpp>

namespace ibwire {
namespace detail {

/// One step and then one callback, so that neither kind of work starves the other.
inline Result<bool> drive(Engine& engine, Duration wait) {
    Result<bool> happened = engine.step(engine.outcomes().ready() > 0 ? Duration::zero() : wait);
    if (engine.outcomes().run_one() && happened) return true;
    return happened;
}

}  // namespace detail

[[gnu::cold]] IBWIRE_INLINE Client::Client(AnyTransport transport, const ClientOptions& options)
    : engine_{new detail::Engine{std::move(transport), options}} {}

IBWIRE_INLINE Client::Client(Client&& other) noexcept = default;
IBWIRE_INLINE Client& Client::operator=(Client&& other) noexcept = default;
[[gnu::cold]] IBWIRE_INLINE Client::~Client() = default;

IBWIRE_INLINE const ClientOptions& Client::options() const { return engine_->options(); }
IBWIRE_INLINE Dialect Client::dialect() {
    const Result<Port> local = port();
    return local ? local->dialect : Dialect::infiniband;
}

IBWIRE_INLINE Result<Port> Client::port() { return engine_->transport().port(); }
IBWIRE_INLINE Duration Client::now() { return engine_->transport().now(); }
IBWIRE_INLINE bool Client::cancel(Ticket ticket) { return engine_->cancel(ticket); }
IBWIRE_INLINE std::size_t Client::cancel_all() { return engine_->cancel_all(); }
IBWIRE_INLINE std::size_t Client::pending() const { return engine_->pending(); }
IBWIRE_INLINE int Client::descriptor() { return engine_->transport().descriptor(); }

IBWIRE_INLINE Ticket Client::submit(const Request& request, Completion done, Duration within) {
    return engine_->submit(request, std::move(done), within, false);
}

IBWIRE_INLINE void Client::start(const Request& request, Completion&& store, Duration within) {
    engine_->submit(request, std::move(store), within, true);
}

IBWIRE_INLINE Result<Reply> Client::call(const Request& request, Duration within) {
    // Callbacks may make calls of their own before this returns, so the copies start out here.
    OwnedMessage asked;
    OwnedMessage answer;
    const auto keep = [&](const Reply& reply) -> Result<Reply> {
        asked.assign({}, reply.request);
        answer.assign(reply.from, reply.mad.bytes());
        return Reply{answer.mad(), reply.from, reply.resent, asked.bytes};
    };
    std::optional<Result<Reply>> slot;
    start(request, store_in(slot, keep), within);
    Result<Reply> result = await(slot);
    engine_->last_request = std::move(asked);
    engine_->last_reply = std::move(answer);
    return result;
}

// A failure of the transport reaches the caller through the requests that it ends.
IBWIRE_INLINE void Client::block() {
    if (engine_->outcomes().in_callback()) static_cast<void>(engine_->step(Duration::max()));
    else static_cast<void>(detail::drive(*engine_, Duration::max()));
}

// A long queue beside a window with room waits for a few nodes, and the next call may not.
IBWIRE_INLINE void Client::make_room() {
    while (pending() >= backlog && engine_->is_full()) block();
}

IBWIRE_INLINE void Client::wait_until_pending(std::size_t count) {
    while (pending() > count) static_cast<void>(detail::drive(*engine_, Duration::max()));
}

IBWIRE_INLINE Result<> Client::process(Duration wait) {
    if (std::exchange(engine_->skips_sleep, false) && pending() > 0 &&
        engine_->transport().sleep_limit() == Duration::zero()) {
        wait = Duration::max();
    }
    for (std::size_t events = 0; events < most_events; ++events) {
        const Result<bool> happened = detail::drive(*engine_, std::exchange(wait, {}));
        if (!happened) {
            detail::Outcomes& outcomes = engine_->outcomes();
            for (std::size_t left = outcomes.ready(); left > 0; --left) outcomes.run_one();
            return happened.error();
        }
        if (!*happened) break;
    }
    return success();
}

IBWIRE_INLINE std::optional<Duration> Client::time_left() {
    if (pending() == 0) return std::nullopt;
    if (engine_->outcomes().ready() > 0) return Duration::zero();
    const Duration limit = engine_->transport().sleep_limit();
    engine_->skips_sleep = limit == Duration::zero();
    return std::min(limit, engine_->time_left());
}

IBWIRE_INLINE Result<> Client::on_request(const Claim& claim, std::optional<u16> attribute_id,
                                          RequestHandler handler) {
    if (!switchboard_) {
        switchboard_ = std::make_shared<detail::Switchboard>(*engine_);
        switchboard_->self = switchboard_;
        engine_->on_request = [&board = *switchboard_](const Received& request) {
            board.receive(request);
        };
    }
    return switchboard_->add(claim, attribute_id,
                             std::make_shared<RequestHandler>(std::move(handler)));
}

// Linux delivers a request only to a claim of its class version, and opa-fm sends each Report in
// the version of the subscription, which may be InfiniBand's or its own.
IBWIRE_INLINE Result<> Client::on_report(ReportHandler handler, Dialect form) {
    const Result<Port> local = port();
    if (!local) return local.error();
    if (!reports_) reports_ = std::make_shared<detail::Reports>();
    reports_->form = form;
    reports_->handler = std::make_shared<ReportHandler>(std::move(handler));
    for (const Dialect dialect : {Dialect::infiniband, local->dialect}) {
        const Claim claim{MgmtClass::subn_adm, Method::report,
                          class_version(MgmtClass::subn_adm, dialect)};
        Result<> claimed = on_request(claim, std::nullopt,
                                      [&reports = *reports_, &engine = *engine_](Incoming& report) {
                                          reports.receive(report, engine.transport().now());
                                      });
        if (!claimed) return claimed;
    }
    return success();
}

}  // namespace ibwire
