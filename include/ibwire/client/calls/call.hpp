// A typed request: what to send, and how to read the reply. `sa::`, `smp::` and `perf::` make them.
#pragma once

#include <ibwire/client/calls/question.hpp>
#include <ibwire/client/calls/records.hpp>
#include <ibwire/client/request.hpp>

namespace ibwire {
namespace detail {

/// The request of a copy of `call`, which lasts as long as the request does.
template <class AnyCall>
Request owning_request(const AnyCall& call) {
    const auto copy = std::make_shared<const AnyCall>(call);
    Request request = copy->request();
    request.owner = copy;
    return request;
}

}  // namespace detail

/// Sends an `R` and yields a `T`. It is plain data: nothing happens until a `Client` is given it.
template <AttributeRecord R, class T>
struct Call {
    using result_type = Result<T>;

    MadBuffer<R> mad;
    Result<T> (*read)(const Reply&);
    std::optional<Address> to = std::nullopt;
    bool repeatable = true;
    bool has_key = false;
    std::string_view refusal{};  ///< If not empty, nothing is sent, and this is the error.
    ForOmniPath for_omni_path{};

    /// The request alone, for a reply that is to stay unread. That of a temporary owns its bytes.
    Request request() const& IBWIRE_LIFETIMEBOUND {
        return {.mad = mad.bytes(),
                .to = to,
                .repeatable = repeatable,
                .has_key = has_key,
                .refusal = refusal,
                .for_omni_path = for_omni_path};
    }
    Request request() const&& { return detail::owning_request(*this); }

    /// With another attribute modifier.
    Call with_modifier(u32 modifier) const {
        Call copy = *this;
        copy.mad.header().set(&MadHeader::attribute_modifier, modifier);
        return copy;
    }

    /// With the key of its class, such as an SM_Key, M_Key or CC_Key, in place of the client's.
    Call with_key(u64 key) const {
        Call copy = *this;
        copy.has_key = true;
        const std::string_view fault = detail::write_key(copy.mad.bytes(), key);
        if (!fault.empty()) copy.refusal = fault;
        return copy;
    }
};

/// Any question about an `R`, with any reading of its reply. `attribute` differs from that of `R`
/// only where one record asks for another.
template <AttributeRecord R, class T>
Call<R, T> make_call(const Recipient& to, const Question& question, Result<T> (*read)(const Reply&),
                     const Attribute& attribute = R::attribute) {
    Call<R, T> call{{to.mgmt_class, question.method, 0}, read, to.address};
    if (call.mad.resize(std::max(R::wire_size, question.record.size())))
        detail::write_request(call.mad.bytes(), attribute, to, question);
    else call.refusal = "the records do not fit one MAD";
    return call;
}

/// Reads the one record of a reply.
template <AttributeRecord R>
Result<Value<R>> read_record(const Reply& reply) {
    const Result<View<R>> record = reply.mad.record<R>();
    if (!record) return record.error();
    return Value<R>{*record};
}

/// Reads the records of a reply, as they are on the wire.
template <AttributeRecord R>
Result<Records<R>> read_table(const Reply& reply) {
    const Result<Table<R>> table = reply.mad.table<R>();
    if (!table) return table.error();
    if (table->empty()) return Records<R>{};
    return Records<R>{detail::evenly_spaced(table->raw()), table->raw().stride()};
}

/// Reads the one record of a reply, with its tail.
template <AttributeRecord R>
Result<WholeValue<R>> read_whole(const Reply& reply) {
    if (const Result<View<R>> head = reply.mad.record<R>(); !head) return head.error();
    const Result<Table<R>> table = reply.mad.table<R>();
    const auto record = whole<R>(table->raw()[0]);
    if (!record) return Error::malformed("the record is too short for what it says it holds");
    return WholeValue<R>{*record};
}

/// For a request that removes something. If its first reply is lost, the second attempt finds
/// nothing to remove and is refused with `Gone`, although the request has succeeded.
template <const Status& Gone>
Result<> read_removal(const Reply& reply) {
    const Status status = reply.mad.status();
    if (status.is_ok() || (reply.resent && status == Gone)) return success();
    return Error::remote(reply.mad.status_text(), status);
}

}  // namespace ibwire
