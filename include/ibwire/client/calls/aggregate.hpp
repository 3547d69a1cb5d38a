// Several of an Omni-Path node's attributes, read or set with one SMP.
#pragma once

#include <ibwire/client/calls/smp.hpp>
#include <ibwire/opa/aggregate.hpp>

namespace ibwire::smp {

/// An attribute that an Aggregate can hold.
template <class R>
concept Part = Served<R> && R::attribute.dialect == Dialect::omni_path &&
               R::attribute.id != opa::Aggregate::attribute.id;

/// The parts of an Aggregate: those to read, or else those to set.
///
///     smp::Parts parts;
///     parts.add<opa::NodeInfo>().add<opa::PortInfo>({.port = 1, .count = 4});
///     auto answers = client.call(smp::get(node, parts));
class Parts {
public:
    /// One to read.
    template <Part R>
    Parts& add(const ModifierParts& where = {}) {
        ++to_read_;
        const Value<R> zeros;
        return add(attribute_info<R>, {Method::get, zeros.bytes()}, where);
    }

    /// One to set.
    template <Part R>
    Parts& add(const Value<R>& record, const ModifierParts& where = {}) {
        return add(attribute_info<R>, {Method::set, record.bytes()}, where);
    }

    /// One to set, with its tail.
    template <Part R, ByteLike Byte>
    Parts& add(WholeView<R, Byte> record, const ModifierParts& where = {}) {
        return add(attribute_info<R>, {Method::set, std::as_bytes(record.whole_bytes())}, where);
    }

    std::size_t size() const { return count_; }

    /// The payload of their SMP.
    ByteSpan bytes() const& { return bytes_; }

    /// Why they cannot be sent with `method`, or else no text.
    std::string_view fault(Method method) const {
        if (!fault_.empty()) return fault_;
        if (method == Method::get) return to_read_ == count_ ? "" : "a Get cannot set a part";
        return to_read_ == 0 ? "" : "a part of a Set has no record";
    }

private:
    Parts& add(const AttributeInfo& entry, Question part, const ModifierParts& where) {
        using opa::Aggregate;
        ++count_;
        const std::optional<u32> named = modifier_of(entry, where);
        part.modifier = completed_modifier(entry, named.value_or(0));
        const std::string_view fault =
            named ? detail::smp_fault(entry, part, 8 * Aggregate::most_words)
                  : detail::no_such_part;
        if (!fault.empty()) return fault_ = fault, *this;

        const std::size_t size = table_stride(entry.count_in(part.modifier) *
                                              entry.extent(part.record.data(), part.modifier));
        Value<Aggregate> head;
        head.set(&Aggregate::part_attribute_id, entry.attribute.id)
            .set(&Aggregate::part_modifier, part.modifier);
        if (!head.try_set(&Aggregate::part_words, size / 8))
            detail::caller_bug("a part is too long");
        const std::size_t end = bytes_.size() + Aggregate::wire_size + size;
        bytes_.insert(bytes_.end(), head.bytes().begin(), head.bytes().end());
        if (part.method == Method::set)
            bytes_.insert(bytes_.end(), part.record.begin(), part.record.end());
        bytes_.resize(end);
        return *this;
    }

    std::vector<std::byte> bytes_;
    std::size_t count_ = 0;
    std::size_t to_read_ = 0;
    std::string_view fault_;
};

/// What a node answered to each part of an Aggregate.
class Answers {
public:
    explicit Answers(Records<opa::Aggregate> parts) : parts_{std::move(parts)} {}

    /// The number of parts.
    std::size_t size() const { return parts_.size(); }

    /// The records of one part: none, unless it holds an `R`. An index out of range is the caller's
    /// bug, and aborts.
    template <Part R>
    std::vector<One<R>> part(std::size_t index) const {
        std::vector<One<R>> found;
        add_part<R>(found, index);
        return found;
    }

    /// Every `R` in them, in order.
    template <Part R>
    std::vector<One<R>> all() const {
        std::vector<One<R>> found;
        for (std::size_t i = 0; i < size(); ++i) add_part<R>(found, i);
        return found;
    }

    /// Reads a reply. The error of a refusal names the part that failed.
    static Result<Answers> read(const Reply& reply) {
        Result<Records<opa::Aggregate>> parts = read_table<opa::Aggregate>(reply);
        RawTable raw;
        if (reply.mad.carries(opa::Aggregate::attribute))
            reply.mad.scan(attribute_info<opa::Aggregate>, raw);
        for (std::size_t i = 0; i < raw.size(); ++i) {
            const View<opa::Aggregate> part = *view<opa::Aggregate>(raw[i]);
            if (!part.get(&opa::Aggregate::part_failed)) continue;
            const Status status = reply.mad.status();
            return Error::remote(detail::join("part ", i + 1, ", ",
                                              to_string(part.get(&opa::Aggregate::part_attribute)),
                                              ": ",
                                              status.is_ok() ? "failed" : reply.mad.status_text()),
                                 status);
        }
        if (!parts) return std::move(parts).error();
        // The caller knows how many it asked for, and `part` trusts its index.
        const std::optional<Mad> request = Mad::over(reply.request);
        if (request &&
            parts->size() != attribute_info<opa::Aggregate>.count_in(request->modifier()))
            return Error::malformed("the reply has another number of parts than the request");
        return Answers{*std::move(parts)};
    }

private:
    template <Part R>
    void add_part(std::vector<One<R>>& found, std::size_t index) const {
        const auto part = parts_.whole(index);
        if (!part) return;
        for (const WholeView<R> record : part->template tail_of<R>()) found.emplace_back(record);
    }

    Records<opa::Aggregate> parts_;
};

}  // namespace ibwire::smp

namespace ibwire::detail {

inline Call<opa::Aggregate, smp::Answers> aggregate_call(const smp::Target& node, Method method,
                                                         const smp::Parts& parts) {
    auto call = smp_call<opa::Aggregate>(node, {method, parts.bytes()}, 0, smp::Answers::read,
                                         parts.size());
    if (const std::string_view fault = parts.fault(method); !fault.empty()) call.refusal = fault;
    return call;
}

}  // namespace ibwire::detail

namespace ibwire::smp {

/// Reads all of `parts` with one SMP.
inline Call<opa::Aggregate, Answers> get(const Target& node, const Parts& parts) {
    return detail::aggregate_call(node, Method::get, parts);
}

/// Sets all of `parts` with one SMP, in order. If one fails, those before it have taken effect.
inline Call<opa::Aggregate, Answers> set(const Target& node, const Parts& parts) {
    return detail::aggregate_call(node, Method::set, parts);
}

}  // namespace ibwire::smp
