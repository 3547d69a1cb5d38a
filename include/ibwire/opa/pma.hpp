// Every record of a node's performance agent (PMA), whose ClassPortInfo is `opa::ClassPortInfo`.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/opa/fabric.hpp>
#include <ibwire/opa/pma_error_info.hpp>

namespace ibwire::opa {

using PmaRecords = RecordList<PortStatus, ClearPortStatus, DataPortCounters, ErrorPortCounters, ErrorInfo>;

}  // namespace ibwire::opa
