#pragma once

#include <ibwire/client/calls/detail/answers.hpp>
#include <ibwire/client/calls/query.hpp>
#include <ibwire/client/untyped.hpp>
#include <ibwire/fields/modifier.hpp>

namespace ibwire {
namespace detail {

/// Puts the port and the VLs into the fields that a request has for them. False if one is too
/// narrow.
inline bool write_selection(const RecordInfo& layout, MutableByteSpan record,
                            const Selection& part) {
    const u8 port = part.port.value_or(0);
    bool fits = true;
    for (const FieldInfo& field : layout.fields) {
        if (field.role == Role::port) fits = fits && field.write(record, port);
        if (field.role == Role::vl_mask) fits = fits && field.write(record, part.vls);
        if (field.role != Role::port_mask) continue;
        fits = fits && port < field.width;
        if (fits) write_bits(record, field.offset + field.width - 1 - port, 1, 1);
    }
    return fits;
}

/// The attribute modifier that names `part`, or nothing if it has no room for that.
inline std::optional<u32> modifier_for(const AttributeInfo& attribute, const Selection& part) {
    const Modifier& form = attribute.usage.modifier;
    ModifierParts parts{.block = part.block, .rest = part.modifier};
    if (form.port_bits != 0) parts.port = part.port;
    // These blocks count from 1.
    if (form == Modifier::block_and_port && !part.block && part.modifier >> 16 == 0)
        parts.block = 1;
    const std::optional<u32> modifier = modifier_of(attribute, parts);
    return modifier ? std::optional{completed_modifier(attribute, *modifier)} : std::nullopt;
}

/// A hint at the first field that an SA can select by, and whose name ends in `name`.
inline std::string selectable_like(const RecordInfo& layout, std::string_view name) {
    for (const FieldInfo& field : layout.fields) {
        if (field.mask() != 0 && field.name != name && field.name.ends_with(name))
            return join("; did you mean ", field.name, "?");
    }
    return {};
}

inline Result<> check_recipient(const AttributeInfo& entry, const Recipient& to) {
    const Attribute& attribute = entry.attribute;
    const MgmtClass theirs = is_smp(to.mgmt_class) ? MgmtClass::subn : to.mgmt_class;
    if (attribute.mgmt_class != MgmtClass::any && attribute.mgmt_class != theirs) {
        return Error::malformed(
            join(entry.record->name, " is no attribute of class ", to_string(to.mgmt_class)));
    }
    if (to.route.has_value() != (to.mgmt_class == MgmtClass::subn_directed))
        return Error::malformed("only an SMP of class SubnDR has a directed route");
    return success();
}

}  // namespace detail

IBWIRE_INLINE Result<UntypedQuery> parse_query(const RecordInfo& layout,
                                               std::span<const std::string> assignments) {
    UntypedQuery query{std::vector<std::byte>(layout.size)};
    for (const std::string& each : assignments) {
        const Result<u64> bits = assign(layout, query.record, each);
        if (!bits) return bits.error();
        const std::string name = in_quotes(each.substr(0, each.find('=')));
        if (*bits == 0) {
            return Error::malformed(
                detail::join("an SA cannot select records by ", name,
                             detail::selectable_like(layout, each.substr(0, each.find('=')))));
        }
        if ((query.component_mask & *bits) != 0) {
            return Error::malformed(detail::join(name, " is given twice"));
        }
        query.component_mask |= *bits;
    }
    for (const FieldInfo& field : layout.fields) {
        const FieldInfo selector = detail::selector_of(layout, field);
        if (selector.width == 0 || (query.component_mask & field.mask()) == 0) continue;
        detail::select_exactly(selector, query.record, query.component_mask);
    }
    return query;
}

IBWIRE_INLINE bool has_ports(const AttributeInfo& attribute) {
    return attribute.usage.modifier.port_bits != 0 || needs_port(attribute);
}

IBWIRE_INLINE bool needs_port(const AttributeInfo& attribute) {
    const RecordInfo& asking = *attribute.query().record;
    return asking.field_with(Role::port) != nullptr ||
           asking.field_with(Role::port_mask) != nullptr;
}

IBWIRE_INLINE bool has_vls(const AttributeInfo& attribute) {
    return attribute.query().record->field_with(Role::vl_mask) != nullptr;
}

IBWIRE_INLINE bool has_blocks(const AttributeInfo& attribute) {
    return attribute.usage.modifier.block_bits != 0;
}

IBWIRE_INLINE Result<UntypedCall> UntypedCall::make(const AttributeInfo& attribute,
                                                    const Recipient& to, const Question& question) {
    if (attribute.record == nullptr) return Error::malformed("the attribute has no layout");
    if (const Result<> fit = detail::check_recipient(attribute, to); !fit) return fit.error();
    if (question.component_mask != 0 && to.mgmt_class != MgmtClass::subn_adm) {
        return Error::malformed("only a request to the SA has a component mask");
    }
    const RecordInfo& layout = *attribute.query().record;
    if (!question.record.empty()) {
        const Result<RecordView> whole = RecordView::parse(layout, question.record);
        if (!whole) return whole.error();
    }
    const Dialect dialect = attribute.attribute.dialect;
    const std::size_t size = attribute.attribute.offset_in(to.mgmt_class) +
                             std::max(layout.size, question.record.size());
    if (size > mad_size(dialect) && !uses_rmpp(to.mgmt_class)) {
        return Error::malformed(detail::join("a MAD of class ", to_string(to.mgmt_class),
                                             " has no room for ", layout.name));
    }

    UntypedCall call;
    const std::size_t least =
        dialect == Dialect::infiniband ? ib_mad_size : data_offset(to.mgmt_class, dialect);
    call.bytes_.resize(std::max(size, least));
    detail::write_request(call.bytes_, attribute.attribute, to, question);
    call.to_ = to.address;
    const bool searches = question.method == Method::get || question.method == Method::get_table;
    call.read = {attribute.answered_by != nullptr ? *attribute.answered_by : attribute,
                 searches && to.mgmt_class == MgmtClass::subn_adm};
    if (question.method == Method::get_table) call.withheld_ = attribute.usage.miscompared;
    return call;
}

IBWIRE_INLINE Result<UntypedCall> UntypedCall::sa(const AttributeInfo& attribute,
                                                  const UntypedQuery& query) {
    if (attribute.record == nullptr) return make(attribute, {}, {});
    const std::optional<Method> method = attribute.read_method();
    if (!method) return Error::malformed(detail::join(attribute.record->name, " cannot be read"));
    const u64 capabilities = detail::mask_of(*attribute.query().record, Role::capabilities);
    const u32 modifier = detail::query_modifier(query.component_mask, capabilities);
    return make(attribute, {}, {*method, query.record, modifier, query.component_mask});
}

IBWIRE_INLINE Result<UntypedCall> UntypedCall::get(const AttributeInfo& attribute,
                                                   const Recipient& node, const Selection& part) {
    if (attribute.record == nullptr) return make(attribute, node, {});
    const RecordInfo& layout = *attribute.record;
    if ((part.port && !has_ports(attribute)) || (part.block && !has_blocks(attribute))) {
        const bool of_port = part.port && !has_ports(attribute);
        return Error::malformed(
            detail::join(of_port ? "a port" : "a block", " does not apply to ", layout.name));
    }
    if (part.vls != 0 && !has_vls(attribute))
        return Error::malformed(detail::join("a VL does not apply to ", layout.name));
    std::vector<std::byte> record(attribute.query().record->size);
    if (!detail::write_selection(*attribute.query().record, record, part)) {
        return Error::malformed(detail::join(layout.name, " has no room for that port's number"));
    }
    const std::optional<u32> modifier = detail::modifier_for(attribute, part);
    if (!modifier) return Error::malformed(detail::join(layout.name, " has no such block"));
    return make(attribute, node, {Method::get, record, *modifier});
}

IBWIRE_INLINE Result<UntypedCall> UntypedCall::with_key(u64 key) const {
    UntypedCall copy = *this;
    copy.has_key_ = true;
    const std::string_view fault = detail::write_key(copy.bytes_, key);
    if (fault.empty()) return copy;
    return Error::malformed(std::string{fault});
}

IBWIRE_INLINE Result<UntypedRecords> UntypedCall::Reader::operator()(const Reply& reply) const {
    const AttributeInfo& form = attribute.as_of(reply.mad.modifier());
    const RecordInfo& layout = *form.record;
    if (const Result<> held = reply.mad.holds(attribute.attribute, layout.name); !held) {
        return held.error();
    }
    const Result<RawTable> table = reply.mad.records(form);
    if (!table) return table.error();
    Reply exchange = reply;
    if (!sifts) exchange.request = {};
    return UntypedRecords{layout, detail::answers(layout, *table, exchange), table->stride()};
}

}  // namespace ibwire
