// Management classes and methods, and what identifies an attribute.
#pragma once

#include <ibwire/core/layout.hpp>

namespace ibwire {

/// The base version, which decides how long a MAD may be.
enum class Dialect : u8 { infiniband = 0x01, omni_path = 0x80 };

inline constexpr std::size_t ib_mad_size = 256;
inline constexpr std::size_t opa_mad_size = 2048;

/// The size of every InfiniBand MAD, or of the longest Omni-Path one.
constexpr std::size_t mad_size(Dialect dialect) {
    return dialect == Dialect::omni_path ? opa_mad_size : ib_mad_size;
}

/// IBA 13.4.4.
enum class MgmtClass : u8 {
    any = 0x00,  ///< Reserved on the wire. Marks an attribute that every class has.
    subn = 0x01,
    subn_adm = 0x03,
    perf = 0x04,
    baseboard = 0x05,
    dev_mgt = 0x06,
    cm = 0x07,
    snmp = 0x08,
    dev_adm = 0x10,
    boot_mgt = 0x11,
    bis = 0x12,
    congestion = 0x21,
    subn_directed = 0x81,
};

inline constexpr Name mgmt_class_names[] = {
    {MgmtClass::subn_directed, "SubnDR"},
    {MgmtClass::subn, "Subn"},
    {MgmtClass::subn_adm, "SubnAdm"},
    {MgmtClass::perf, "PerfMgt"},
    {MgmtClass::cm, "CM"},
    {MgmtClass::baseboard, "BM"},
    {MgmtClass::dev_mgt, "DevMgt"},
    {MgmtClass::snmp, "SNMP"},
    {MgmtClass::dev_adm, "DevAdm"},
    {MgmtClass::boot_mgt, "BootMgt"},
    {MgmtClass::bis, "BIS"},
    {MgmtClass::congestion, "CC"},
};
constexpr Names names_of(MgmtClass /*tag*/) { return mgmt_class_names; }

constexpr bool is_smp(MgmtClass c) { return c == MgmtClass::subn || c == MgmtClass::subn_directed; }

/// The first vendor range, which has no header of its own.
constexpr bool is_vendor(MgmtClass c) { return c >= MgmtClass{0x09} && c <= MgmtClass{0x0F}; }

/// The second vendor range, which has RMPP and an OUI.
constexpr bool is_oui_vendor(MgmtClass c) { return c >= MgmtClass{0x30} && c <= MgmtClass{0x4F}; }

constexpr bool uses_rmpp(MgmtClass c) {
    return c == MgmtClass::subn_adm || c == MgmtClass::dev_mgt || c == MgmtClass::dev_adm ||
           c == MgmtClass::bis || is_oui_vendor(c);
}

/// The class version whose attributes ibwire declares.
constexpr u8 class_version(MgmtClass c, Dialect dialect = Dialect::infiniband) {
    if (dialect == Dialect::omni_path) return 0x80;
    return c == MgmtClass::subn_adm || c == MgmtClass::cm || c == MgmtClass::congestion ? 2 : 1;
}

/// The size of a class's headers, which is where its attribute starts.
constexpr std::size_t data_offset(MgmtClass c, Dialect dialect = Dialect::infiniband) {
    const bool opa = dialect == Dialect::omni_path;
    switch (c) {
    case MgmtClass::subn: return opa ? 32 : 64;
    case MgmtClass::subn_directed: return opa ? 176 : 64;
    case MgmtClass::perf: return opa ? 24 : 64;
    case MgmtClass::subn_adm: return 56;
    case MgmtClass::baseboard:
    case MgmtClass::dev_mgt:
    case MgmtClass::dev_adm:
    case MgmtClass::bis:
    case MgmtClass::congestion: return 64;
    default: return is_oui_vendor(c) ? 40 : 24;
    }
}

/// IBA 13.4.5, with the response bit. Those from `get_table` on belong to the SA.
enum class Method : u8 {
    get = 0x01,
    set = 0x02,
    send = 0x03,
    trap = 0x05,
    report = 0x06,
    trap_repress = 0x07,
    get_resp = 0x81,
    report_resp = 0x86,
    get_table = 0x12,
    get_trace_table = 0x13,
    get_multi = 0x14,
    delete_ = 0x15,
    get_table_resp = 0x92,
    get_multi_resp = 0x94,
    delete_resp = 0x95,
};

inline constexpr Name method_names[] = {
    {Method::get, "Get"},
    {Method::get_resp, "GetResp"},
    {Method::set, "Set"},
    {Method::send, "Send"},
    {Method::get_table, "GetTable"},
    {Method::get_table_resp, "GetTableResp"},
    {Method::trap, "Trap"},
    {Method::trap_repress, "TrapRepress"},
    {Method::report, "Report"},
    {Method::report_resp, "ReportResp"},
    {Method::get_trace_table, "GetTraceTable"},
    {Method::get_multi, "GetMulti"},
    {Method::get_multi_resp, "GetMultiResp"},
    {Method::delete_, "Delete"},
    {Method::delete_resp, "DeleteResp"},
};
constexpr Names names_of(Method /*tag*/) { return method_names; }

inline constexpr u8 response_bit = 0x80;

/// TrapRepress answers a Trap, although its response bit is clear.
constexpr bool is_response(Method method) {
    return (static_cast<u8>(method) & response_bit) != 0 || method == Method::trap_repress;
}

/// The method that answers `request`.
constexpr Method response_to(Method request) {
    switch (request) {
    case Method::set: return Method::get_resp;
    case Method::trap: return Method::trap_repress;
    case Method::get_trace_table: return Method::get_table_resp;
    default: return Method{static_cast<u8>(static_cast<u8>(request) | response_bit)};
    }
}

/// Where a record travels. An id means something only with its class and versions.
struct Attribute {
    MgmtClass mgmt_class = MgmtClass::any;  ///< `subn` stands for both kinds of SMP.
    u16 id = 0;
    Dialect dialect = Dialect::infiniband;
    u8 starts_at = 0;  ///< Its byte in the MAD, if that is not the class's `data_offset`.

    constexpr std::size_t offset_in(MgmtClass carrier) const {
        return starts_at != 0 ? starts_at : data_offset(carrier, dialect);
    }

    friend constexpr bool operator==(const Attribute&, const Attribute&) = default;
};

/// A record that declares `static constexpr Attribute attribute`, and so can be a MAD's payload.
template <class R>
concept AttributeRecord = Record<R> && requires { Attribute{R::attribute}; };

}  // namespace ibwire
