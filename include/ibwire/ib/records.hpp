// Every InfiniBand attribute.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/ib/cm.hpp>
#include <ibwire/ib/congestion.hpp>
#include <ibwire/ib/counters.hpp>
#include <ibwire/ib/device.hpp>
#include <ibwire/ib/lane_counters.hpp>
#include <ibwire/ib/multicast.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/ib/notice.hpp>
#include <ibwire/ib/path.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/ib/port_tables.hpp>
#include <ibwire/ib/samples.hpp>
#include <ibwire/ib/service.hpp>
#include <ibwire/ib/sm.hpp>
#include <ibwire/ib/switch.hpp>

namespace ibwire {

using IbRecords = RecordList<
    // Every class
    ClassPortInfo, Notice, InformInfo,
    // Subnet management
    NodeDescription, NodeInfo, SwitchInfo, GUIDInfo, PortInfo, PKeyTable, SLtoVLMappingTable, VLArbitrationTable, LinearForwardingTable,
    RandomForwardingTable, MulticastForwardingTable, LinkSpeedWidthPairsTable, SMInfo, VendorDiag, LedInfo, PortInfoExtended,
    MlnxExtendedPortInfo,
    // Subnet administration
    SaNotice, NodeRecord, PortInfoRecord, SLtoVLMappingTableRecord, SwitchInfoRecord, LinearForwardingTableRecord,
    RandomForwardingTableRecord, MulticastForwardingTableRecord, SMInfoRecord, LinkRecord, GUIDInfoRecord, ServiceRecord, PKeyTableRecord,
    PathRecord, VLArbitrationTableRecord, MCMemberRecord, TraceRecord, MultiPathRecord, ServiceAssociationRecord, InformInfoRecord,
    // Performance
    PortSamplesControl, PortSamplesResult, PortCounters, PortRcvErrorDetails, PortXmitDiscardDetails, PortOpRcvCounters,
    PortFlowCtlCounters, PortVLOpPackets, PortVLOpData, PortVLXmitFlowCtlUpdateErrors, PortVLXmitWaitCounters, PortCountersExtended,
    PortSamplesResultExtended, PortExtendedSpeedsCounters, SwPortVLCongestion, PortRcvConCtrl, PortSLRcvFECN, PortSLRcvBECN,
    PortXmitConCtrl, PortVLXmitTimeCong, PortXmitDataSL, PortRcvDataSL,
    // Baseboard and device management
    BaseboardNotice, IOUnitInfo, IOControllerProfile, ServiceEntries, DiagnosticTimeout, PrepareToTest, TestDeviceOnce, TestDeviceLoop,
    DiagCode,
    // Connection management
    CmReq, CmMra, CmRej, CmRep, CmRtu, CmDreq, CmDrep, CmSidrReq, CmSidrRep, CmLap, CmApr,
    // Congestion control
    CongestionNotice, CongestionInfo, CongestionKeyInfo, CongestionLog, SwitchCongestionSetting, SwitchPortCongestionSetting,
    CACongestionSetting, CongestionControlTable, TimeStamp>;

/// The layouts that an `Overlay` field may hold.
using IbOverlays =
    RecordList<GidTrap, LinkStateTrap, PortErrorTrap, LocalChangesTrap, SystemImageTrap, BadMKeyTrap, BadKeyTrap, BadSwitchPKeyTrap,
               BadBKeyTrap, BadCCKeyTrap, RdmaCmIpv4<92>, RdmaCmIpv6<92>, SwitchCongestionLog, CACongestionLog>;

/// Other sizes of those, which the catalogue does not list again.
using IbOverlayVariants = RecordList<RdmaCmIpv4<216>, RdmaCmIpv6<216>>;

}  // namespace ibwire
