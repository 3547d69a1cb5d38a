// A typed request: what to send, and how to read the reply. `sa::`, `smp::` and `perf::` make them.
#pragma once

#include <ibwire/client/calls/question.hpp>
#include <ibwire/client/calls/records.hpp>
#include <ibwire/client/request.hpp>

namespace ibwire {

/// Sends an `R` and yields a `T`. It is plain data: nothing happens until a `Client` is given it.
template <AttributeRecord R, class T>
struct Call {
    using result_type = Result<T>;

    MadBuffer<R> mad;
    Result<T> (*read)(const Reply&);
    std::optional<Address> to = std::nullopt;
    bool repeatable = true;
    bool has_key = false;

    Request request() const { return {mad.bytes(), to, repeatable, has_key}; }

    /// With another attribute modifier.
    Call with_modifier(u32 modifier) const {
        Call copy = *this;
        copy.mad.header().set(&MadHeader::attribute_modifier, modifier);
        return copy;
    }

    /// With an SM_Key or M_Key of its own, in place of the client's.
    Call with_key(u64 key) const
        requires(R::attribute.mgmt_class == MgmtClass::subn_adm || is_smp(R::attribute.mgmt_class))
    {
        Call copy = *this;
        copy.has_key = true;
        if constexpr (is_smp(R::attribute.mgmt_class)) {
            copy.mad.template header<SmpHeader>().set(&SmpHeader::m_key, key);
        } else {
            copy.mad.template header<SaHeader>().set(&SaHeader::sm_key, key);
        }
        return copy;
    }
};

/// Any question about an `R`, with any reading of its reply. `attribute` differs from that of `R`
/// only where one record asks for another.
template <AttributeRecord R, class T>
Call<R, T> make_call(const Recipient& to, const Question& question, Result<T> (*read)(const Reply&),
                     const Attribute& attribute = R::attribute) {
    Call<R, T> call{{to.mgmt_class, question.method, 0}, read, to.address};
    const MutableByteSpan mad{call.mad.header().bytes().data(), call.mad.bytes().size()};
    detail::write_request(mad, attribute, to, question);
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
    const ByteSpan last = table->raw()[table->size() - 1];
    return Records<R>{ByteSpan{table->raw().data(), last.data() + last.size()},
                      table->raw().stride()};
}

/// For a request that removes something. If its first reply is lost, the second attempt finds
/// nothing to remove and is refused with `Gone`, although the request has succeeded.
template <const Status& Gone>
Result<> read_removal(const Reply& reply) {
    const Status status = reply.mad.status();
    if (status.is_ok() || (reply.resent && status == Gone)) return success();
    return Error::remote(status_text(status, reply.mad.mgmt_class()), status);
}

}  // namespace ibwire
