// What each real SA does with a request before it looks for records, and how it words a reply.
#pragma once

#include <ibwire/adapters/fake/detail/sa/shelf.hpp>
#include <ibwire/client/detail/destination.hpp>

namespace ibwire::fake::detail {

inline bool has_usual_version(Mad mad) {
    return mad.header().get(&MadHeader::class_version) == mad.facts().version;
}

namespace opensm {

inline Status objection(const Shelf& shelf, Mad request) {
    const Method method = request.method();
    if (method != Method::get && shelf.is_singular() && !shelf.about().has_mask())
        return sa_status::invalid_request;
    if (method == Method::get_multi && !shelf.about().takes(method))
        return Status::unsupported_attribute;
    return Status::success;
}

/// OpenSM is careless with the attributes that all classes have: it leaves the offset zero for
/// one that is read, and rounds it down for one that is set.
inline std::size_t attribute_offset(const Shelf& shelf, std::size_t records) {
    const std::size_t size = shelf.answer().record->size;
    const bool is_common = !shelf.about().has_mask();
    if (records == 0 || (is_common && shelf.is_singular())) return 0;
    return (is_common ? size : table_stride(size)) / 8;
}

/// OpenSM gives the request's RMPP header back too.
inline void refuse(Buffer& reply, Mad request, Status status) {
    write_echo(reply, request, status);
    const ByteSpan rmpp =
        request.bytes().first(RmppHeader::wire_size).subspan(MadHeader::wire_size);
    std::copy(rmpp.begin(), rmpp.end(), reply.data() + MadHeader::wire_size);
}

}  // namespace opensm

namespace opa_fm {

constexpr Dialect other(Dialect dialect) {
    return dialect == Dialect::omni_path ? Dialect::infiniband : Dialect::omni_path;
}

inline bool has_version_of(Mad mad, Dialect dialect) {
    return mad.header().get(&MadHeader::class_version) ==
           class_version(MgmtClass::subn_adm, dialect);
}

/// Whether Linux gives the request to opa-fm.
inline bool claims(Mad request) {
    constexpr Methods methods{
        Method::get,    Method::set, Method::get_table, Method::get_multi, Method::get_trace_table,
        Method::delete_};
    return methods.has(request.method()) && (has_version_of(request, Dialect::infiniband) ||
                                             has_version_of(request, Dialect::omni_path));
}

/// It takes no SM_Key, not even its own, nor a mixture of the dialects' versions. It keeps most
/// records for management nodes.
inline bool drops(const Subnet& subnet, const Delivery& request) {
    const Mad mad = request.mad;
    const auto keys = subnet.fabric().p_keys(request.sender);
    const bool is_manager = request.from.p_key == PKey::default_full &&
                            (keys.empty() || std::ranges::count(keys, PKey::default_full) != 0);
    return mad.sa()->get(&SaHeader::sm_key) != 0 || !has_usual_version(mad) ||
           (!is_manager && ibwire::detail::needs_management_node(mad));
}

/// `shelf` has the request's attribute id, if only in the other dialect.
inline Status objection(const Shelf* shelf, Mad request) {
    if (shelf == nullptr) return sa_status::invalid_request;
    const AttributeInfo& about = shelf->about();
    if (!shelf->hears(request.method()) || !about.takes(request.method()))
        return Status::unsupported_method;
    if (about.attribute.dialect != request.dialect()) return Status::unsupported_version;
    const bool is_short = request.payload().size() < about.query().record->size;
    return is_short && !shelf->is_singular() ? sa_status::invalid_request : Status::success;
}

}  // namespace opa_fm
}  // namespace ibwire::fake::detail
