// The attributes of an Omni-Path node's subnet management agent. Their `Aggregate` is in aggregate.hpp.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/opa/fabric.hpp>
#include <ibwire/opa/node.hpp>
#include <ibwire/opa/notice.hpp>
#include <ibwire/opa/sma_congestion.hpp>
#include <ibwire/opa/sma_port.hpp>
#include <ibwire/opa/sma_switch.hpp>
#include <ibwire/opa/switch.hpp>

namespace ibwire::opa {

/// The attributes that an SMP carries alone, or as a part of an `Aggregate`.
using SmaParts =
    RecordList<Notice, NodeDescription, NodeInfo, SwitchInfo, PortInfo, PKeyTable, SLtoSCMappingTable, VLArbitrationTable,
               LinearForwardingTable, MulticastForwardingTable, SMInfo, LedInfo, CableInfo, SCtoSCMappingTable, SCtoSLMappingTable,
               SCtoVLrMappingTable, SCtoVLtMappingTable, SCtoVLntMappingTable, PortStateInfo, PortGroupForwardingTable, PortGroupTable,
               BufferControlTable, CongestionInfo, SwitchCongestionLog, SwitchCongestionSetting, SwitchPortCongestionSetting,
               HFICongestionLog, HFICongestionSetting, HFICongestionControlTable, SCtoSCMultiSet>;

}  // namespace ibwire::opa
