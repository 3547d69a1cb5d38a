// Calls to the performance agent of an Omni-Path node, for one attribute at a time.
#pragma once

#include <ibwire/client/calls/perf.hpp>
#include <ibwire/opa/pma.hpp>

namespace ibwire::detail {

/// A Get or a Set of `R` for some ports. One whose reply no MAD has room for is not sent.
template <AttributeRecord R, class Asking = typename R::AskedBy>
Call<Asking, WholeValue<R>> pma_call(AnyLid node, Method method, const opa::PortSet& ports,
                                     Value<Asking> asking) {
    ports.write_to(asking.get(&Asking::port_select_mask));
    const auto count = static_cast<u32>(ports.size());
    auto call = make_call<Asking>(Recipient::at(node, MgmtClass::perf),
                                  {method, asking.bytes(), count << 24}, read_whole<R>);
    // The reply starts as the request does.
    if (R::attribute.offset_in(MgmtClass::perf) + info<R>.whole_size(asking.bytes().data(), 0) >
        opa_mad_size)
        call.refusal = "the reply would not fit one MAD: ask for fewer ports or VLs";
    if (count == 0) call.refusal = "the set of ports is empty";
    return call;
}

}  // namespace ibwire::detail

/// A host answers only for the port that has the LID. `vls` has a bit for each VL whose own
/// counters are wanted too, or is `every_vl`.
namespace ibwire::opa::pma {

inline Call<ClassPortInfo, Value<ClassPortInfo>> class_port_info(AnyLid node) {
    return make_call<ClassPortInfo>(Recipient::at(node, MgmtClass::perf), {},
                                    read_record<ClassPortInfo>);
}

/// Every counter of one port. A number that no port can have fails, and sends nothing.
Call<PortStatusRequest, WholeValue<PortStatus>> port_status(AnyLid node, std::integral auto port,
                                                            u32 vls = 0) {
    Value<PortStatusRequest> asking;
    const bool fits = asking.set(&PortStatusRequest::vl_select_mask, vls)
                          .try_set(&PortStatusRequest::port_number, port);
    auto call = make_call<PortStatusRequest>(Recipient::at(node, MgmtClass::perf),
                                             {Method::get, asking.bytes(), 1U << 24},
                                             read_whole<PortStatus>);
    if (!fits) call.refusal = detail::no_such_port;
    return call;
}

/// The traffic of as many ports as one MAD holds: 14, or one with every VL.
inline Call<DataCountersRequest, WholeValue<DataPortCounters>>
data_counters(AnyLid node, const PortSet& ports, u32 vls = 0) {
    return detail::pma_call<DataPortCounters>(
        node, Method::get, ports,
        Value<DataCountersRequest>{}.set(&DataCountersRequest::vl_select_mask, vls));
}

/// The errors of up to 20 ports, or 11 with every VL.
inline Call<ErrorCountersRequest, WholeValue<ErrorPortCounters>>
error_counters(AnyLid node, const PortSet& ports, u32 vls = 0) {
    return detail::pma_call<ErrorPortCounters>(
        node, Method::get, ports,
        Value<ErrorCountersRequest>{}.set(&ErrorCountersRequest::vl_select_mask, vls));
}

/// The first error of each kind, of up to 27 ports.
inline Call<ErrorInfoRequest, WholeValue<ErrorInfo>> error_info(AnyLid node, const PortSet& ports) {
    return detail::pma_call<ErrorInfo>(
        node, Method::get, ports,
        Value<ErrorInfoRequest>{}.set(&ErrorInfoRequest::error_info_select, every_error_info));
}

/// Lets the ports record the next error of these kinds.
inline Call<ErrorInfoRequest, WholeValue<ErrorInfo>>
clear_error_info(AnyLid node, const PortSet& ports,
                 Flags<ErrorInfoSelect> kinds = every_error_info) {
    return detail::pma_call<ErrorInfo>(
        node, Method::set, ports,
        Value<ErrorInfoRequest>{}.set(&ErrorInfoRequest::error_info_select, kinds));
}

/// Clears counters of any number of ports, and of their VLs.
inline Call<ClearPortStatus, Value<ClearPortStatus>>
clear_port_status(AnyLid node, const PortSet& ports,
                  Flags<CounterSelect> counters = every_counter) {
    Value<ClearPortStatus> clearing;
    ports.write_to(clearing.set(&ClearPortStatus::counter_select, counters)
                       .get(&ClearPortStatus::port_select_mask));
    return make_call<ClearPortStatus>(Recipient::at(node, MgmtClass::perf),
                                      {Method::set, clearing.bytes(), 1U << 24},
                                      read_record<ClearPortStatus>);
}

}  // namespace ibwire::opa::pma
