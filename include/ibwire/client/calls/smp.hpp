// Calls to the subnet management agent of a node, by LID or by directed route.
#pragma once

#include <ibwire/client/calls/call.hpp>
#include <ibwire/fields/modifier.hpp>

namespace ibwire::smp {

/// A node, by LID or by route.
struct Target : Recipient {
    constexpr Target(Lid lid) : Target{AnyLid{lid}} {}
    constexpr Target(WideLid auto lid) : Target{AnyLid{lid}} {}
    constexpr Target(AnyLid lid) : Recipient{at(lid, MgmtClass::subn)} {}
    constexpr Target(const Route& way) : Recipient{at(way)} {}
};

/// An attribute of subnet management.
template <class R>
concept Served = AttributeRecord<R> && R::attribute.mgmt_class == MgmtClass::subn;

/// An attribute of which one SMP carries several ports or blocks, as many of Omni-Path's are.
template <class R>
concept Repeated = Served<R> && attribute_info<R>.repeats();

/// What a call yields for one `R`: a `Value`, or a `WholeValue` if the size of an `R` varies.
template <Served R>
using One = std::conditional_t<info<R>.whole_size == nullptr, Value<R>, WholeValue<R>>;

}  // namespace ibwire::smp

namespace ibwire::detail {

inline constexpr std::string_view no_such_part =
    "the attribute has no such port, block, length or count";

template <smp::Served R>
Result<smp::One<R>> read_one(const Reply& reply) {
    if constexpr (info<R>.whole_size == nullptr) return read_record<R>(reply);
    else return read_whole<R>(reply);
}

/// Why no SMP can carry `question` or its answer in `room` bytes, or else no text.
constexpr std::string_view smp_fault(const AttributeInfo& entry, const Question& question,
                                     std::size_t room) {
    if (!entry.describes(question.modifier)) return "that block has another layout";
    // No attribute of subnet management takes its size from its content, but the Aggregate.
    const std::size_t size = entry.record->tail != nullptr
                                 ? question.record.size()
                                 : entry.count_in(question.modifier) *
                                       entry.extent(question.record.data(), question.modifier);
    if (size > room) return "so many records do not fit one SMP";
    const bool fits = question.method == Method::get ||
                      table_stride(question.record.size()) == table_stride(size);
    return fits ? "" : "the modifier counts other than the records given";
}

/// `modifier` is nothing if what the caller named does not fit one.
template <smp::Served R, class T>
Call<R, T> smp_call(const smp::Target& node, Question question, std::optional<u32> modifier,
                    Result<T> (*read)(const Reply&), std::size_t count = 1) {
    constexpr const AttributeInfo& entry = attribute_info<R>;
    question.modifier = completed_modifier(entry, modifier.value_or(0), static_cast<u8>(count));
    Call<R, T> call = make_call<R>(node, question, read);
    if (!modifier || count == 0 || count > 0xFF) {
        call.refusal = no_such_part;
    } else if constexpr (!entry.is_plain()) {
        const MutableByteSpan room = call.mad.payload();
        if (question.record.empty()) question.record = room.first(R::wire_size);
        call.refusal = smp_fault(entry, question, room.size());
    }
    return call;
}

}  // namespace ibwire::detail

namespace ibwire::smp {

/// `modifier` is the port of a PortInfo, or the block of a table. Where it has a count, that is
/// made one.
template <Served R>
Call<R, One<R>> get(const Target& node, u32 modifier = 0) {
    return detail::smp_call<R>(node, {}, modifier, detail::read_one<R>);
}

/// The same, with the modifier in parts: `get<opa::PKeyTable>(node, {.port = 3, .block = 1})`.
template <Served R>
Call<R, One<R>> get(const Target& node, const ModifierParts& where) {
    return detail::smp_call<R>(node, {}, modifier_of(attribute_info<R>, where),
                               detail::read_one<R>);
}

/// Sends `record` as it is, and yields the attribute as the node now has it. For InfiniBand's
/// PortInfo, use `change_port`.
template <Served R>
Call<R, One<R>> set(const Target& node, const Value<R>& record, u32 modifier = 0) {
    return detail::smp_call<R>(node, {Method::set, record.bytes()}, modifier, detail::read_one<R>);
}

/// The same, with the modifier in parts.
template <Served R>
Call<R, One<R>> set(const Target& node, const Value<R>& record, const ModifierParts& where) {
    return detail::smp_call<R>(node, {Method::set, record.bytes()},
                               modifier_of(attribute_info<R>, where), detail::read_one<R>);
}

/// The same for a record with its tail, whose size must be the one that `where` gives it.
template <Served R, ByteLike Byte>
Call<R, One<R>> set(const Target& node, WholeView<R, Byte> record,
                    const ModifierParts& where = {}) {
    return detail::smp_call<R>(node, {Method::set, std::as_bytes(record.whole_bytes())},
                               modifier_of(attribute_info<R>, where), detail::read_one<R>);
}

/// How many ports or blocks of `R` fit one SMP to `node`. A route takes some of its room.
template <Repeated R>
constexpr std::size_t most_in_one(const Target& node) {
    const std::size_t room =
        mad_size(R::attribute.dialect) - R::attribute.offset_in(node.mgmt_class);
    return std::min<std::size_t>(room / attribute_info<R>.extent(nullptr, 0), 0xFF);
}

/// `where.count` ports or blocks in one SMP, from the one that `where` names on:
/// `get_many<opa::PortStateInfo>(node, {.port = 1, .count = 48})`.
template <Repeated R>
Call<R, Records<R>> get_many(const Target& node, const ModifierParts& where) {
    return detail::smp_call<R>(node, {}, modifier_of(attribute_info<R>, where), read_table<R>,
                               where.count.value_or(1));
}

/// Sets a port or block for each of `records`, from the one that `where` names on, and yields them
/// as the node now has them. `records` is a range of `Value` or `View`, such as `get_many` yields.
template <class Range, Repeated R = typename std::remove_cvref_t<
                           decltype(*std::begin(std::declval<const Range&>()))>::record_type>
Call<R, Records<R>> set_many(const Target& node, const Range& records, const ModifierParts& where) {
    const std::size_t stride = attribute_info<R>.extent(nullptr, 0);
    std::vector<std::byte> bytes;
    for (const auto& each : records) {
        const ByteSpan own = View<R>{each}.bytes();
        bytes.insert(bytes.end(), own.begin(), own.end());
        bytes.resize(bytes.size() + stride - own.size());
    }
    return detail::smp_call<R>(node, {Method::set, bytes}, modifier_of(attribute_info<R>, where),
                               read_table<R>, bytes.size() / stride);
}

}  // namespace ibwire::smp
