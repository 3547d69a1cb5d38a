// Every Omni-Path record. Paths, services and multicast members keep their InfiniBand layouts.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/opa/congestion.hpp>
#include <ibwire/opa/fabric.hpp>
#include <ibwire/opa/node.hpp>
#include <ibwire/opa/port.hpp>
#include <ibwire/opa/port_tables.hpp>
#include <ibwire/opa/switch.hpp>

namespace ibwire::opa {

using AllRecords =
    RecordList<ClassPortInfo, NodeRecord, PortInfoRecord, SCtoSCMappingTableRecord, SwitchInfoRecord, LinearForwardingTableRecord,
               MulticastForwardingTableRecord, SMInfoRecord, LinkRecord, PKeyTableRecord, VLArbitrationTableRecord, TraceRecord,
               SLtoSCMappingTableRecord, SCtoSLMappingTableRecord, SCtoVLntMappingTableRecord, SCtoVLtMappingTableRecord,
               SCtoVLrMappingTableRecord, PortGroupForwardingTableRecord, CableInfoRecord, VFInfoRecord, PortGroupTableRecord,
               BufferControlTableRecord, FabricInfoRecord, QuarantinedNodeRecord, CongestionInfoRecord, SwitchCongestionSettingRecord,
               SwitchPortCongestionSettingRecord, HFICongestionSettingRecord, HFICongestionControlTableRecord, DeviceGroupMemberRecord,
               DeviceGroupNameRecord, DeviceTreeMemberRecord, SwitchCostRecord, InformInfoRecord>;

/// The layouts that an `Overlay` field may hold.
using Overlays = RecordList<VLWeights, PreemptionMatrix>;

}  // namespace ibwire::opa
