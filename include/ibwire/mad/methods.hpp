// What a MAD does to its attribute.
#pragma once

#include <ibwire/core/names.hpp>

#include <initializer_list>

namespace ibwire {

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

/// A set of request methods.
class Methods {
public:
    constexpr Methods() = default;
    constexpr Methods(std::initializer_list<Method> methods) {
        for (const Method method : methods) bits_ |= bit_of(method);
    }

    constexpr bool empty() const { return bits_ == 0; }
    constexpr bool has(Method method) const { return (bits_ & bit_of(method)) != 0; }

private:
    static constexpr u32 bit_of(Method method) {
        return method < Method{32} ? u32{1} << static_cast<u8>(method) : 0;
    }

    u32 bits_ = 0;
};

}  // namespace ibwire
