// A typed request: what to send, and how to read the reply. `sa::`, `smp::` and `perf::` make them.
#pragma once

#include <ibwire/client/request.hpp>
#include <ibwire/core/value.hpp>
#include <ibwire/mad/buffer.hpp>

#include <algorithm>

namespace ibwire {

/// The records of a reply. It owns their bytes, and is a range of `View<R>`.
template <Record R>
class Records {
public:
    Records() = default;

    Records(ByteSpan bytes, std::size_t stride)
        : bytes_{bytes.begin(), bytes.end()}, stride_{stride} {}

    Table<R> table() const { return Table<R>{bytes_, stride_}; }

    std::size_t size() const { return table().size(); }
    bool empty() const { return table().empty(); }
    View<R> operator[](std::size_t index) const { return table()[index]; }
    auto begin() const { return table().begin(); }
    auto end() const { return table().end(); }

private:
    std::vector<std::byte> bytes_;
    std::size_t stride_ = 0;
};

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

    void carry(View<R> record) {
        std::copy_n(record.bytes().begin(), R::wire_size, mad.payload().begin());
    }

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

template <AttributeRecord R>
Result<Value<R>> read_record(const Reply& reply) {
    const Result<View<R>> record = reply.mad.record<R>();
    if (!record) return record.error();
    return Value<R>{*record};
}

template <AttributeRecord R>
Result<Records<R>> read_table(const Reply& reply) {
    const Result<Table<R>> table = reply.mad.table<R>();
    if (!table) return table.error();
    if (table->empty()) return Records<R>{};
    const ByteSpan last = table->raw()[table->size() - 1];
    return Records<R>{{table->raw().data(), last.data() + last.size()}, table->raw().stride()};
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
