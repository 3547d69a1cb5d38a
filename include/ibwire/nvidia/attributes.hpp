// NVIDIA's attributes that ibwire knows only by name. Their ids are those of openly licensed sources.
#pragma once

#include <ibwire/mad/mad.hpp>

namespace ibwire::nvidia {

/// An attribute that has no layout. Its payload is shown as bytes.
struct NamedAttribute {
    Attribute        attribute;
    std::string_view name;
};

inline constexpr NamedAttribute named_attributes[] = {
    {{MgmtClass::subn, 0xFF10}, "PrivateLFTInfo"},
    {{MgmtClass::subn, 0xFF11}, "PrivateLFTDef"},
    {{MgmtClass::subn, 0xFF12}, "PrivateLFTMap"},
    {{MgmtClass::subn, 0xFF14}, "PortSLToPrivateLFTMap"},
    {{MgmtClass::subn, 0xFF17}, "GeneralInfo"},
    {{MgmtClass::subn, 0xFF20}, "AdaptiveRoutingInfo"},
    {{MgmtClass::subn, 0xFF21}, "ARGroupTable"},
    {{MgmtClass::subn, 0xFF22}, "ARLinearForwardingTable"},
    {{MgmtClass::subn, 0xFF23}, "ARLinearForwardingTableSX"},
    {{MgmtClass::subn, 0xFF40}, "TemperatureSensing"},
    {{MgmtClass::subn, 0xFF50}, "CRSpaceAccess"},
    {{MgmtClass::subn, 0xFF53}, "SemaphoreLock"},
    {{MgmtClass::subn, 0xFF82}, "QosConfigSL"},
    {{MgmtClass::subn, 0xFF91}, "ExtendedSwitchInfo"},
    {{MgmtClass::subn, 0xFFB0}, "VirtualizationInfo"},
    {{MgmtClass::subn, 0xFFB1}, "VPortInfo"},
    {{MgmtClass::subn, 0xFFB2}, "VNodeInfo"},
    {{MgmtClass::subn, 0xFFB3}, "VPortState"},
    {{MgmtClass::subn, 0xFFB4}, "VNodeDescription"},
    {{MgmtClass::subn, 0xFFB6}, "VPortPKeyTable"},
    {{MgmtClass::subn, 0xFFB8}, "RNGenStringTable"},
    {{MgmtClass::subn, 0xFFB9}, "RNRcvString"},
    {{MgmtClass::subn, 0xFFBA}, "RNSubGroupDirectionTable"},
    {{MgmtClass::subn, 0xFFBC}, "RNXmitPortMask"},
    {{MgmtClass::subn, 0xFFBD}, "ARGroupTableCopy"},
    {{MgmtClass::subn, 0xFFBE}, "RNGenBySubGroupPriority"},
    {{MgmtClass::subn, 0xFFD0}, "RouterInfo"},
    {{MgmtClass::subn, 0xFFD1}, "NextHopTable"},
    {{MgmtClass::subn, 0xFFD2}, "AdjacentSiteLocalSubnetsTable"},
    {{MgmtClass::nvidia_cr_space, 0x0050}, "CRSpaceAccess"},
    {{MgmtClass::nvidia_vendor, 0x0012}, "SwReset"},
    {{MgmtClass::nvidia_vendor, 0x0013}, "ExtPortInfo"},
    {{MgmtClass::nvidia_vendor, 0x0050}, "ConfigSpaceAccess"},
    {{MgmtClass::nvidia_vendor, 0x0060}, "PortRcvDataVL"},
    {{MgmtClass::nvidia_vendor, 0x0061}, "PortXmitDataVL"},
    {{MgmtClass::nvidia_vendor, 0x0062}, "PortRcvPktVL"},
    {{MgmtClass::nvidia_vendor, 0x0063}, "PortXmitPktVL"},
    {{MgmtClass::nvidia_vendor, 0x0068}, "PortLLRStatistics"},
    {{MgmtClass::nvidia_vendor, 0x0073}, "PortRcvDataVLExt"},
    {{MgmtClass::nvidia_vendor, 0x0074}, "PortXmitDataVLExt"},
    {{MgmtClass::nvidia_vendor, 0x0075}, "PortRcvPktVLExt"},
    {{MgmtClass::nvidia_vendor, 0x0076}, "PortXmitPktVLExt"},
    {{MgmtClass::nvidia_vendor, 0x0077}, "PortXmitWaitVLExt"},
    {{MgmtClass::nvidia_vendor, 0x0078}, "DiagnosticData"},
    {{MgmtClass::nvidia_vendor, 0x0082}, "PortRNCounters"},
    {{MgmtClass::nvidia_vendor, 0x0090}, "CounterGroupInfo"},
    {{MgmtClass::nvidia_vendor, 0x0091}, "ConfigCounterGroup"},
    {{MgmtClass::nvidia_aggregation, 0x0020}, "ANInfo"},
    {{MgmtClass::nvidia_aggregation, 0x0021}, "QPAllocation"},
    {{MgmtClass::nvidia_aggregation, 0x0022}, "QPCConfig"},
    {{MgmtClass::nvidia_aggregation, 0x0023}, "TreeConfig"},
    {{MgmtClass::nvidia_aggregation, 0x0024}, "QuotaConfig"},
    {{MgmtClass::nvidia_aggregation, 0x0040}, "ResourceCleanup"},
    {{MgmtClass::nvidia_aggregation, 0x0050}, "PerformanceCounters"},
    {{MgmtClass::perf, 0x0038}, "PortXmitDataSLExt"},
    {{MgmtClass::perf, 0x0039}, "PortRcvDataSLExt"},
};

/// Empty if the attribute is not one of those.
constexpr std::string_view attribute_name(MgmtClass mgmt_class, u16 id, Dialect dialect = Dialect::infiniband) {
    const Attribute wanted{is_smp(mgmt_class) ? MgmtClass::subn : mgmt_class, id, dialect};
    for (const NamedAttribute& named : named_attributes) {
        if (named.attribute == wanted) return named.name;
    }
    return {};
}

/// The same for the attribute of `mad`.
constexpr std::string_view attribute_name(Mad mad) { return attribute_name(mad.mgmt_class(), mad.attribute_id(), mad.dialect()); }

}  // namespace ibwire::nvidia
