// Answering other ports' requests for a record, beside the client's own requests.
#pragma once

#include <ibwire/agent/answer.hpp>
#include <ibwire/client/calls/query.hpp>
#include <ibwire/client/client.hpp>

#include <cstring>

namespace ibwire {

namespace detail {

template <class R>
struct RequestRecord : std::type_identity<R> {};
template <class R>
    requires requires { typename R::AskedBy; }
struct RequestRecord<R> : std::type_identity<typename R::AskedBy> {};

template <class R>
struct ReplyRecord : std::type_identity<R> {};
template <class R>
    requires requires { typename R::AnsweredBy; }
struct ReplyRecord<R> : std::type_identity<typename R::AnsweredBy> {};

}  // namespace detail

/// A request for an `R` that has come in. As an `Incoming`, it can be kept and answered later.
template <AttributeRecord R>
class Requested : public Incoming {
public:
    /// What the request holds: an `R`, unless its layout names another as `AskedBy`.
    using Question = typename detail::RequestRecord<R>::type;
    /// What the reply holds: an `R`, unless its layout names another as `AnsweredBy`.
    using Row = typename detail::ReplyRecord<R>::type;

    /// Gives a raw request its types.
    explicit Requested(Incoming request) : Incoming{std::move(request)} {}

    /// Whether the request is long enough for its record.
    bool is_whole() const { return payload().size() >= Question::wire_size; }

    /// A copy of the request's record, with zeros for what a short Get leaves out.
    Value<Question> record() const {
        std::array<std::byte, Question::wire_size> bytes{};
        const ByteSpan given = payload();
        if (!given.empty())
            std::memcpy(bytes.data(), given.data(), std::min(given.size(), bytes.size()));
        return Value<Question>{*view<Question>(ByteSpan{bytes})};
    }

    /// The record with its component mask, which is zero in any class but the SA's.
    Query<Question> query() const {
        const Value<Question> asked = record();
        const auto sa = mad().sa();
        return {asked.view(), sa ? sa->get(&SaHeader::component_mask) : 0};
    }

    /// Sends the reply. It is an error to answer twice, or once the client is gone.
    Result<> answer(const Answer<Row>& given) {
        if (!is_open()) return echo();  // Which says why not.
        std::vector<std::byte> reply;
        if (Result<> written = given.write(reply, mad()); !written) return written;
        if (!reply.empty()) return send(reply);
        ignore();
        return success();
    }

private:
    ByteSpan payload() const {
        const ByteSpan whole = mad().bytes();
        return whole.subspan(std::min(whole.size(), R::attribute.offset_in(mad().mgmt_class())));
    }
};

namespace agent {

/// A handler of requests for `R`. It either takes a `const Requested<R>&` and returns what converts
/// to an `Answer`, or takes the `Requested<R>` itself, returns nothing, and calls `answer` now or
/// later.
template <class F, class R>
concept HandlerOf = std::invocable<F&, Requested<R>>;

}  // namespace agent

namespace detail {

template <AttributeRecord R, class Handler>
RequestHandler typed_handler(std::shared_ptr<Handler> handler) {
    return [handler](Incoming& request) {
        Requested<R> asked{std::move(request)};
        // If a reply cannot be sent the requester asks again, which is the only remedy there is.
        if (!asked.is_whole() && asked.mad().method() != Method::get) {
            const bool of_sa = bool{asked.mad().sa()};
            static_cast<void>(
                asked.echo(of_sa ? sa_status::invalid_request : Status::invalid_field));
        } else if constexpr (std::is_void_v<std::invoke_result_t<Handler&, Requested<R>>>) {
            (*handler)(std::move(asked));
        } else {
            static_cast<void>(asked.answer((*handler)(std::as_const(asked))));
        }
    };
}

}  // namespace detail

namespace agent {

/// Has `handler` answer the requests for `R` that `claim` describes. This form is for a record that
/// every class has: `serve<ClassPortInfo>(client, {MgmtClass::perf, Method::get}, handler)`.
template <AttributeRecord R, HandlerOf<R> Handler>
Result<> serve(Client& client, Claim claim, Handler handler) {
    if (claim.version == 0) claim.version = R::attribute.version_in(claim.mgmt_class);
    const auto shared = std::make_shared<Handler>(std::move(handler));
    Result<> served = client.on_request(claim, R::attribute.id, detail::typed_handler<R>(shared));
    if (!served || claim.mgmt_class != MgmtClass::subn) return served;
    claim.mgmt_class = MgmtClass::subn_directed;
    return client.on_request(claim, R::attribute.id, detail::typed_handler<R>(shared));
}

/// Has `handler` answer each request of `method` for `R`, in place of any handler before. It runs
/// whenever the client is driven, and may make calls of its own. An SMP may come by either routing.
///
///     agent::serve<Ping>(client, Method::get, [](const Requested<Ping>&) { return pong; });
template <AttributeRecord R, HandlerOf<R> Handler>
    requires(R::attribute.mgmt_class != MgmtClass::any)
Result<> serve(Client& client, Method method, Handler handler) {
    const Claim claim{R::attribute.mgmt_class, method, 0, R::attribute.oui};
    return serve<R>(client, claim, std::move(handler));
}

}  // namespace agent
}  // namespace ibwire
