// Requests for a record that is known only at run time, as on a command line.
#pragma once

#include <ibwire/client/calls/smp.hpp>
#include <ibwire/print/parse.hpp>
#include <ibwire/registry.hpp>

#include <algorithm>

namespace ibwire {

/// A `Query` for any layout.
struct UntypedQuery {
    std::vector<std::byte> record;
    u64 component_mask = 0;
};

/// From "field=value" texts. An MTU, rate or lifetime means "exactly" unless its selector is given,
/// because an SA ignores one that has none.
inline Result<UntypedQuery> parse_query(const RecordInfo& layout,
                                        std::span<const std::string> assignments) {
    UntypedQuery query{std::vector<std::byte>(layout.size)};
    for (const std::string& each : assignments) {
        const Result<u64> bits = assign(layout, query.record, each);
        if (!bits) return bits.error();
        const std::string name = in_quotes(each.substr(0, each.find('=')));
        if (*bits == 0) return Error::malformed("an SA cannot select records by " + name);
        if ((query.component_mask & *bits) != 0) return Error::malformed(name + " is given twice");
        query.component_mask |= *bits;
    }
    const std::vector<NamedField> fields = named_fields(layout);
    for (std::size_t i = 1; i < fields.size(); ++i) {
        const FieldInfo& selector = fields[i - 1].field;
        const bool lacks_selector = fields[i - 1].path == fields[i].path + "_selector" &&
                                    (query.component_mask & fields[i].field.mask()) != 0 &&
                                    (query.component_mask & selector.mask()) == 0;
        if (lacks_selector && selector.write(query.record, static_cast<u8>(Selector::exactly))) {
            query.component_mask |= selector.mask();
        }
    }
    return query;
}

/// Reads an attribute of the registry. Give `request()` to a `Client`, and its result to `read`.
class UntypedCall {
public:
    /// The layout of the query for an SA record: its own, except that a trace follows a path.
    static const RecordInfo& query_layout(const Registry::Entry& entry) {
        return method_for(entry.attribute) == Method::get_trace_table ? info<PathRecord>
                                                                      : *entry.record;
    }

    /// Every record that matches.
    static UntypedCall sa(const Registry::Entry& entry, const UntypedQuery& query) {
        UntypedCall call{entry, MgmtClass::subn_adm, method_for(entry.attribute), query.record};
        view<SaHeader>(call.bytes_)->set(&SaHeader::component_mask, query.component_mask);
        return call;
    }

    static UntypedCall smp(const Registry::Entry& entry, const smp::Target& node, u32 modifier) {
        UntypedCall call{entry, node.mgmt_class, Method::get, {}, node.address, modifier};
        if (node.route) node.route->write_to(*view<DirectedRouteHeader>(call.bytes_));
        return call;
    }

    /// `port` is for an attribute that has a `port_select`.
    static UntypedCall perf(const Registry::Entry& entry, Lid node, u8 port, u32 modifier) {
        std::vector<std::byte> record(entry.record->size);
        if (const FieldInfo* const select = port_select_of(*entry.record)) {
            record[select->offset / 8U] = std::byte{port};
        }
        return {entry, MgmtClass::perf, Method::get, record, Address{node}, modifier};
    }

    static const FieldInfo* port_select_of(const RecordInfo& record) {
        for (const FieldInfo& field : record.fields) {
            if (field.name == "port_select") return &field;
        }
        return nullptr;
    }

    Request request() const { return {bytes_, to_}; }

    /// The records, which last as long as the reply. An error status is an error.
    Result<RawTable> read(const Result<Reply>& reply) const {
        if (!reply) return reply.error();
        const Mad mad = reply->mad;
        if (!mad.status().is_ok()) {
            return Error::remote(status_text(mad.status(), mad.mgmt_class()), mad.status());
        }
        if (!mad.carries(entry_.attribute)) {
            return Error::malformed("the reply holds no " + std::string{entry_.record->name});
        }
        return mad.records(entry_.attribute, entry_.record->size);
    }

private:
    UntypedCall(const Registry::Entry& entry, MgmtClass mgmt_class, Method method, ByteSpan record,
                std::optional<Address> to = std::nullopt, u32 modifier = 0)
        : entry_{entry}, to_{to} {
        const std::size_t start = entry.attribute.offset_in(mgmt_class);
        const bool padded = entry.attribute.dialect == Dialect::infiniband;
        bytes_.resize(start + record.size());
        std::copy_backward(record.begin(), record.end(), bytes_.end());
        if (padded && bytes_.size() < ib_mad_size) bytes_.resize(ib_mad_size);
        write_header(*view<MadHeader>(bytes_), entry.attribute, mgmt_class, method, 0);
        view<MadHeader>(bytes_)->set(&MadHeader::attribute_modifier, modifier);
    }

    static Method method_for(Attribute attribute) {
        if (attribute.id == TraceRecord::attribute.id) return Method::get_trace_table;
        return is_singular(attribute) ? Method::get : Method::get_table;
    }

    Registry::Entry entry_;
    std::optional<Address> to_;
    std::vector<std::byte> bytes_;
};

}  // namespace ibwire
