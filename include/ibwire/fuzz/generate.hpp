// Valid MADs and tables of any record, from a seed.
#pragma once

#include <ibwire/fields/modifier.hpp>
#include <ibwire/fields/walk.hpp>
#include <ibwire/fuzz/values.hpp>
#include <ibwire/registry.hpp>

#include <vector>

namespace ibwire::fuzz {

using Input = std::vector<std::byte>;

namespace detail {

/// A class in which the attribute's id means this record, and which has room for it.
inline MgmtClass carrier_of(const Registry::Entry& entry, Random& random, const Registry& known) {
    const Attribute attribute = entry.attribute;
    if (attribute.mgmt_class == MgmtClass::subn && random.one_in(2))
        return MgmtClass::subn_directed;
    if (attribute.mgmt_class != MgmtClass::any) return attribute.mgmt_class;
    const Registry::Entry* of_sa = known.find(MgmtClass::subn_adm, attribute.id, attribute.dialect);
    if (of_sa == nullptr || of_sa->record == entry.record) return MgmtClass::subn_adm;
    return entry.record->size <= 64 ? MgmtClass::subn : MgmtClass::perf;
}

/// One whose payload means something.
inline Method method_for(const AttributeInfo& entry, MgmtClass carrier, bool has_mask,
                         Random& random) {
    if (carrier == MgmtClass::cm) return Method::send;
    const bool sa = carrier == MgmtClass::subn_adm;
    if (entry.takes(Method::report)) return sa ? Method::report : Method::trap;
    if (sa ? !has_mask : entry.asked_by != nullptr) return Method::get_resp;
    if (!sa) return random.one_of({Method::set, Method::get_resp});
    return random.one_of({Method::get, Method::get_table, Method::set, Method::delete_,
                          Method::get_resp, Method::get_resp});
}

/// The bits of one to three fields.
inline u64 some_mask(const RecordInfo& record, Random& random) {
    std::vector<u64> masks;
    for_each_leaf(record, [&](const FieldInfo& field) {
        if (!field.is_filler() && field.mask() != 0) masks.push_back(field.mask());
    });
    u64 mask = 0;
    for (std::size_t n = 1 + random.below(3); n > 0 && !masks.empty(); --n)
        mask |= random.pick(masks);
    return mask;
}

inline void set_stride(Input& mad, std::size_t stride) {
    view<SaHeader>(mad)->set(&SaHeader::attribute_offset, static_cast<u16>(stride / 8));
}

template <Record Header>
void fill_route(Input& mad, Method method, Random& random) {
    const auto route = *view<Header>(mad);
    fill(info<Header>, mad, random);
    route.set(&Header::direction, is_response(method));
    route.set(&Header::hop_pointer, 0);
    route.set(&Header::m_key, 0);
}

/// Writes the records of `entry` from byte `start` of `mad` on. If their number or size varies, it
/// also sets the modifier that goes with them, and makes an Omni-Path MAD as long as they are.
inline void fill_records(const AttributeInfo& entry, Input& mad, std::size_t start,
                         Random& random) {
    const RecordInfo& record = *entry.record;
    if (entry.is_plain()) return fill(record, std::span{mad}.subspan(start), random);
    const Modifier& form = entry.usage.modifier;
    const u32 place = static_cast<u32>(random()) & (form.port_bits | form.length_bits);
    u32 modifier = completed_modifier(entry, place, static_cast<u8>(1 + random.below(3)));
    mad.resize(std::max(mad.size(), mad_size(entry.attribute.dialect)));
    std::size_t at = start;
    for (std::size_t left = entry.count_in(modifier); left > 0; --left) {
        const MutableByteSpan room = std::span{mad}.subspan(at, (mad.size() - at) / left);
        if (room.size() < record.size) break;
        fill(record, room, random);
        if (record.tail != nullptr && !entry.repeats())
            modifier = completed_modifier(entry, place, static_cast<u8>(record.tail(room).count));
        const std::size_t size = std::min(entry.extent(room.data(), modifier), room.size());
        std::ranges::fill(room.subspan(size), std::byte{});
        at += size;
    }
    view<MadHeader>(mad)->set(&MadHeader::attribute_modifier, modifier);
    if (entry.attribute.dialect == Dialect::omni_path) mad.resize(at);
}

}  // namespace detail

/// One MAD, a request or a reply, that carries a record of `entry`, or a few if it repeats.
inline Input generate(const Registry::Entry& entry, Random random,
                      const Registry& known = registry) {
    const Attribute attribute = entry.attribute;
    const RecordInfo& record = *entry.record;
    const MgmtClass carrier = detail::carrier_of(entry, random, known);
    const u64 mask = detail::some_mask(record, random);
    const Method method = detail::method_for(entry, carrier, mask != 0, random);
    const std::size_t start = attribute.offset_in(carrier);
    Input mad(
        std::max(start + record.size, attribute.dialect == Dialect::infiniband ? ib_mad_size : 0));

    if (carrier == MgmtClass::subn_directed) {
        if (attribute.dialect == Dialect::infiniband)
            detail::fill_route<DirectedRouteHeader>(mad, method, random);
        else detail::fill_route<opa::DirectedRouteHeader>(mad, method, random);
    } else if (carrier == MgmtClass::subn_adm) {
        view<SaHeader>(mad)->set(&SaHeader::component_mask, mask);
        detail::set_stride(mad, table_stride(record.size));
    }
    write_headers(mad, attribute, carrier, method, random());
    detail::fill_records(entry, mad, start, random);
    return mad;
}

/// A request for `entry`, which has a layout of its own for that, its `asked_by`.
inline Input generate_request(const Registry::Entry& entry, Random random) {
    const MgmtClass carrier = entry.attribute.mgmt_class;
    const RecordInfo& record = *entry.query().record;
    const std::size_t start = entry.attribute.offset_in(carrier);
    Input mad(std::max(start + record.size,
                       entry.attribute.dialect == Dialect::infiniband ? ib_mad_size : 0));
    write_headers(mad, entry.attribute, carrier, entry.read_method().value_or(Method::set),
                  random());
    if (entry.has_mask())
        view<SaHeader>(mad)->set(&SaHeader::component_mask, detail::some_mask(record, random));
    detail::fill_records(entry.query(), mad, start, random);
    return mad;
}

/// A GetTableResp of `count` records, reassembled. `entry` is an attribute of the SA or the PA.
inline Input generate_table(const Registry::Entry& entry, std::size_t count, Random random) {
    const std::size_t stride = table_stride(entry.record->size);
    Input mad(SaHeader::wire_size + count * stride);
    const MgmtClass own = entry.attribute.mgmt_class;
    write_headers(mad, entry.attribute, own == MgmtClass::any ? MgmtClass::subn_adm : own,
                  Method::get_table_resp, random());
    view<RmppHeader>(mad)->set(&RmppHeader::active, true);
    detail::set_stride(mad, count == 0 ? 0 : stride);
    for (std::size_t i = 0; i < count; ++i) {
        fill(*entry.record,
             std::span{mad}.subspan(SaHeader::wire_size + i * stride, entry.record->size), random);
    }
    return mad;
}

template <AttributeRecord R>
Input generate(u64 seed) {
    return generate(attribute_info<R>, seed);
}

template <AttributeRecord R>
Input generate_table(std::size_t count, u64 seed) {
    return generate_table(attribute_info<R>, count, seed);
}

/// A MAD, or in a class that has tables sometimes a short table, of any record in `known`.
inline Input generate_any(Random random, const Registry& known = registry) {
    const Registry::Entry entry = random.pick(known.entries());
    const bool table = entry.attribute.facts().has(ClassInfo::tables) && random.one_in(2);
    return table ? generate_table(entry, random.below(5), random())
                 : generate(entry, random(), known);
}

}  // namespace ibwire::fuzz
