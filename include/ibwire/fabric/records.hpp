// The records that describe nodes and cables, under the same names in both dialects.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/ib/switch.hpp>
#include <ibwire/opa/fabric.hpp>
#include <ibwire/opa/node.hpp>
#include <ibwire/opa/sma_port.hpp>
#include <ibwire/opa/sma_switch.hpp>
#include <ibwire/opa/switch.hpp>

namespace ibwire {

/// A template argument for code that serves both dialects. See `OmniPathRecords`.
struct InfiniBandRecords {
    using NodeInfo = ibwire::NodeInfo;
    using NodeDescription = ibwire::NodeDescription;
    using SwitchInfo = ibwire::SwitchInfo;
    using PortInfo = ibwire::PortInfo;
    using LinearForwardingTable = ibwire::LinearForwardingTable;
    using ClassPortInfo = ibwire::ClassPortInfo;
    using NodeRecord = ibwire::NodeRecord;
    /// Together they hold the whole topology.
    using SaTables = RecordList<NodeRecord, PortInfoRecord, SwitchInfoRecord, LinkRecord>;
};

/// The counterpart of `InfiniBandRecords`. Fields that mean the same have the same name.
struct OmniPathRecords {
    using NodeInfo = opa::NodeInfo;
    using NodeDescription = opa::NodeDescription;
    using SwitchInfo = opa::SwitchInfo;
    using PortInfo = opa::PortInfo;
    using LinearForwardingTable = opa::LinearForwardingTable;
    using ClassPortInfo = opa::ClassPortInfo;
    using NodeRecord = opa::NodeRecord;
    /// Together they hold the whole topology.
    using SaTables =
        RecordList<NodeRecord, opa::PortInfoRecord, opa::SwitchInfoRecord, opa::LinkRecord>;
};

}  // namespace ibwire
