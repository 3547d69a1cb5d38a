// What a handler gives back, and the reply that is made of it.
#pragma once

#include <ibwire/client/calls/records.hpp>
#include <ibwire/mad/reply.hpp>

namespace ibwire {

/// Makes `reply` the answer to `request` that holds one `record` of `attribute`. A record that is
/// too long for one MAD makes it an RMPP transfer, and is an error in a class that has none.
Result<> write_record_reply(std::vector<std::byte>& reply, Mad request, const Attribute& attribute,
                            ByteSpan record);

/// Makes `reply` the answer to `request` that holds `records` of `size` bytes each. Where the
/// request wants one record and they are none or several, the SA's status says so.
Result<> write_table_reply(std::vector<std::byte>& reply, Mad request, const Attribute& attribute,
                           const RawTable& records, std::size_t size);

/// Marks a whole reply, whose class has RMPP, as a transfer. It gets the RMPP header of its first
/// segment, which is how Linux takes one and hands one on.
void finish_transfer(MutableByteSpan reply);

/// A record, a table of them, a status, or nothing at all. Each converts to it.
template <AttributeRecord R>
class Answer {
public:
    /// No reply is sent, and the requester times out.
    static Answer silence() { return {}; }

    /// A refusal. With `Status::success`, the request gets its own payload back.
    Answer(Status status) : status_{status} {}

    /// One record. To a request for a table, it is a table of one.
    Answer(View<R> record) : Answer{Table<R>{record.bytes()}} {}
    /// The same.
    Answer(const Value<R>& record) : Answer{record.view()} {}

    /// Any number of records. To a request for one, none is `sa_status::no_records`, and several
    /// are `sa_status::too_many_records`.
    template <class Range>
        requires requires(const Range& range) { View<R>{*range.begin()}; }
    Answer(const Range& records) : has_records_{true} {
        for (const auto& each : records) {
            const auto bytes = View<R>{each}.bytes();
            records_.insert(records_.end(), bytes.begin(), bytes.end());
        }
    }

    /// Passes on what a call yielded. Another agent's refusal keeps its status, and any other
    /// failure is silence, so that the requester tries again.
    template <class T>
        requires std::is_convertible_v<const T&, Answer>
    Answer(const Result<T>& result) {
        if (result) *this = *result;
        else if (result.error().kind == Error::Kind::remote) status_ = result.error().status;
    }

    /// Makes `reply` this answer to `request`. It is left empty for silence.
    Result<> write(std::vector<std::byte>& reply, Mad request) const {
        reply.clear();
        if (status_) write_echo(reply, request, *status_);
        if (!has_records_) return success();
        const RawTable records{records_, R::wire_size, R::wire_size};
        return write_table_reply(reply, request, R::attribute, records, R::wire_size);
    }

private:
    Answer() = default;

    std::optional<Status> status_;
    bool has_records_ = false;
    std::vector<std::byte> records_;  // Without padding.
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/agent/detail/answer.ipp>
#endif
