// Every member of libopamgt's structs for the PA, under the name of our field for it.
#pragma once

#include "opa/library_fields.hpp"

#include <opamgt_pa.h>

namespace ibwire::test {

// clang-format off
inline void read(const STL_PA_IMAGE_ID_DATA& r, Fields& fields) {
    ONE(image_number, imageNumber); ONE(image_time, imageTime.absoluteTime);
    fields["image_offset"].push_back(static_cast<u32>(r.imageOffset));
}

inline void read(const STL_PA_PM_CFG_DATA& r, Fields& fields) {
    ONE(sweep_interval, sweepInterval); ONE(max_clients, maxClients);
    ONE(size_history, sizeHistory); ONE(size_freeze, sizeFreeze); ONE(lease, lease);
    ONE(pm_flags, pmFlags); ONE(port_xmit_wait, congestionWeights.PortXmitWait);
    ONE(sw_port_congestion, congestionWeights.SwPortCongestion);
    ONE(port_rcv_fecn, congestionWeights.PortRcvFECN);
    ONE(port_rcv_becn, congestionWeights.PortRcvBECN);
    ONE(port_xmit_time_cong, congestionWeights.PortXmitTimeCong);
    ONE(port_mark_fecn, congestionWeights.PortMarkFECN);
    ONE(integrity, categoryThresholds.integrityErrors);
    ONE(congestion, categoryThresholds.congestion);
    ONE(sma_congestion, categoryThresholds.smaCongestion); ONE(bubble, categoryThresholds.bubble);
    ONE(security, categoryThresholds.securityErrors);
    ONE(routing, categoryThresholds.routingErrors);
    ONE(local_link_integrity_errors, integrityWeights.LocalLinkIntegrityErrors);
    ONE(port_rcv_errors, integrityWeights.PortRcvErrors);
    ONE(excessive_buffer_overrun_errors, integrityWeights.ExcessiveBufferOverruns);
    ONE(link_error_recovery_counter, integrityWeights.LinkErrorRecovery);
    ONE(link_downed_counter, integrityWeights.LinkDowned);
    ONE(uncorrectable_errors, integrityWeights.UncorrectableErrors);
    ONE(fm_config_errors, integrityWeights.FMConfigErrors);
    ONE(poor_link_quality, integrityWeights.LinkQualityIndicator);
    ONE(link_width_downgrade, integrityWeights.LinkWidthDowngrade);
    ONE(memory_footprint, memoryFootprint); ONE(max_attempts, maxAttempts);
    ONE(resp_timeout, respTimeout); ONE(min_resp_timeout, minRespTimeout);
    ONE(max_parallel_nodes, maxParallelNodes); ONE(pma_batch_size, pmaBatchSize);
    ONE(error_clear, errorClear);
}

inline void read(const STL_PA_IMAGE_INFO_DATA& r, Fields& fields) {
    read(r.imageId, fields); ONE(sweep_start, sweepStart); ONE(sweep_duration, sweepDuration);
    ONE(num_hfi_ports, numHFIPorts); ONE(num_switch_nodes, numSwitchNodes);
    ONE(num_switch_ports, numSwitchPorts); ONE(num_links, numLinks); ONE(num_sms, numSMs);
    ONE(num_no_resp_nodes, numNoRespNodes); ONE(num_no_resp_ports, numNoRespPorts);
    ONE(num_skipped_nodes, numSkippedNodes); ONE(num_skipped_ports, numSkippedPorts);
    ONE(num_unexpected_clear_ports, numUnexpectedClearPorts); ONE(image_interval, imageInterval);
    for (u32 i = 0; i < r.numSMs && i < 2; ++i) {
        ONE(managers.lid, SMInfo[i].lid); ONE(managers.priority, SMInfo[i].priority);
        ONE(managers.sm_state, SMInfo[i].state); ONE(managers.port_number, SMInfo[i].portNumber);
        ONE(managers.port_guid, SMInfo[i].smPortGuid);
        BYTES(managers.node_description, SMInfo[i].smNodeDesc);
    }
}

inline void read(const STL_PA_GROUP_LIST& r, Fields& fields) {
    BYTES(group_name, groupName);
}

inline void read(const STL_PA_GROUP_LIST2& r, Fields& fields) {
    BYTES(group_name, groupName); read(r.imageId, fields);
}

inline void read(const STL_PA_VF_LIST& r, Fields& fields) {
    BYTES(vf_name, vfName);
}

inline void read(const STL_PA_VF_LIST2& r, Fields& fields) {
    BYTES(vf_name, vfName); read(r.imageId, fields);
}

inline void read(const STL_PA_PM_UTIL_STATS& r, Fields& fields) {
    ONE(total_mbps, totalMBps); ONE(total_kpps, totalKPps); ONE(avg_mbps, avgMBps);
    ONE(min_mbps, minMBps); ONE(max_mbps, maxMBps); ONE(num_bw_buckets, numBWBuckets);
    ONE(avg_kpps, avgKPps); ONE(min_kpps, minKPps); ONE(max_kpps, maxKPps);
    ONE(pma_no_resp_ports, pmaNoRespPorts); ONE(topology_incomplete_ports, topoIncompPorts);
    EACH(bw_buckets, 10, BWBuckets[i]);
}

inline void read(const STL_PM_CATEGORY_STATS& r, Fields& fields) {
    ONE(integrity, categoryMaximums.integrityErrors); ONE(congestion, categoryMaximums.congestion);
    ONE(sma_congestion, categoryMaximums.smaCongestion); ONE(bubble, categoryMaximums.bubble);
    ONE(security, categoryMaximums.securityErrors); ONE(routing, categoryMaximums.routingErrors);
    ONE(utilization_pct10, categoryMaximums.utilizationPct10);
    ONE(discards_pct10, categoryMaximums.discardsPct10);
    EACH(buckets.integrity, 5, ports[i].integrityErrors);
    EACH(buckets.congestion, 5, ports[i].congestion);
    EACH(buckets.sma_congestion, 5, ports[i].smaCongestion);
    EACH(buckets.bubble, 5, ports[i].bubble); EACH(buckets.security, 5, ports[i].securityErrors);
    EACH(buckets.routing, 5, ports[i].routingErrors);
}

inline void read(const STL_PA_PM_GROUP_INFO_DATA& r, Fields& fields) {
    BYTES(group_name, groupName); read(r.imageId, fields);
    ONE(num_internal_ports, numInternalPorts); ONE(num_external_ports, numExternalPorts);
    read(r.internalUtilStats, fields); read(r.sendUtilStats, fields); read(r.recvUtilStats, fields);
    read(r.internalCategoryStats, fields); read(r.externalCategoryStats, fields);
    ONE(max_internal_rate, maxInternalRate); ONE(min_internal_rate, minInternalRate);
    ONE(max_external_rate, maxExternalRate); ONE(min_external_rate, minExternalRate);
    ONE(max_internal_mbps, maxInternalMBps); ONE(max_external_mbps, maxExternalMBps);
}

inline void read(const STL_PA_VF_INFO_DATA& r, Fields& fields) {
    BYTES(vf_name, vfName); read(r.imageId, fields); ONE(num_ports, numPorts);
    read(r.internalUtilStats, fields); read(r.internalCategoryStats, fields);
    ONE(max_internal_rate, maxInternalRate); ONE(min_internal_rate, minInternalRate);
    ONE(max_internal_mbps, maxInternalMBps);
}

inline void read(const STL_PA_PM_GROUP_CFG_RSP& r, Fields& fields) {
    read(r.imageId, fields); ONE(node_guid, nodeGUID); BYTES(node_description, nodeDesc);
    ONE(lid, nodeLid); ONE(port_number, portNumber);
}

inline void read(const STL_PA_VF_CFG_RSP& r, Fields& fields) {
    read(r.imageId, fields); ONE(node_guid, nodeGUID); BYTES(node_description, nodeDesc);
    ONE(lid, nodeLid); ONE(port_number, portNumber);
}

inline void read(const STL_PA_GROUP_NODEINFO_RSP& r, Fields& fields) {
    read(r.imageId, fields); ONE(node_guid, nodeGUID); BYTES(node_description, nodeDesc);
    ONE(lid, nodeLID); ONE(node_type, nodeType); EACH(port_select_mask, 4, portSelectMask[i]);
}

inline void read(const STL_PA_GROUP_LINKINFO_RSP& r, Fields& fields) {
    read(r.imageId, fields); ONE(from_lid, fromLID); ONE(to_lid, toLID); ONE(from_port, fromPort);
    ONE(to_port, toPort); ONE(mtu, mtu); ONE(link_speed_active, activeSpeed);
    ONE(link_width_downgrade_tx_active, txLinkWidthDowngradeActive);
    ONE(link_width_downgrade_rx_active, rxLinkWidthDowngradeActive); ONE(local_status, localStatus);
    ONE(neighbor_status, neighborStatus);
}

inline void read(const STL_FOCUS_PORTS_RSP& r, Fields& fields) {
    read(r.imageId, fields); ONE(lid, nodeLid); ONE(port_number, portNumber); ONE(rate, rate);
    ONE(mtu, maxVlMtu); ONE(local_status, localStatus); ONE(neighbor_status, neighborStatus);
    ONE(node_guid, nodeGUID); BYTES(node_description, nodeDesc); ONE(neighbor_lid, neighborLid);
    ONE(neighbor_port_number, neighborPortNumber); ONE(neighbor_node_guid, neighborGuid);
    BYTES(neighbor_node_description, neighborNodeDesc); ONE(focus_value, value);
    ONE(neighbor_focus_value, neighborValue);
}

inline void read(const STL_PA_VF_FOCUS_PORTS_RSP& r, Fields& fields) {
    read(r.imageId, fields); ONE(lid, nodeLid); ONE(port_number, portNumber); ONE(rate, rate);
    ONE(mtu, maxVlMtu); ONE(local_status, localStatus); ONE(neighbor_status, neighborStatus);
    ONE(node_guid, nodeGUID); BYTES(node_description, nodeDesc); ONE(neighbor_lid, neighborLid);
    ONE(neighbor_port_number, neighborPortNumber); ONE(neighbor_node_guid, neighborGuid);
    BYTES(neighbor_node_description, neighborNodeDesc); ONE(focus_value, value);
    ONE(neighbor_focus_value, neighborValue);
}

inline void read(const STL_FOCUS_PORTS_MULTISELECT_RSP& r, Fields& fields) {
    read(r.imageId, fields); ONE(lid, nodeLid); ONE(port_number, portNumber); ONE(rate, rate);
    ONE(mtu, maxVlMtu); ONE(local_status, localStatus); ONE(neighbor_status, neighborStatus);
    ONE(node_guid, nodeGUID); BYTES(node_description, nodeDesc); ONE(neighbor_lid, neighborLid);
    ONE(neighbor_port_number, neighborPortNumber); ONE(neighbor_node_guid, neighborGuid);
    BYTES(neighbor_node_description, neighborNodeDesc); EACH(focus_values, 8, value[i]);
    EACH(neighbor_focus_values, 8, neighborValue[i]);
}

inline void read(const STL_PORT_COUNTERS_DATA& r, Fields& fields) {
    ONE(lid, nodeLid); ONE(port_number, portNumber); ONE(counter_flags, flags);
    read(r.imageId, fields); ONE(port_xmit_data, portXmitData); ONE(port_rcv_data, portRcvData);
    ONE(port_xmit_pkts, portXmitPkts); ONE(port_rcv_pkts, portRcvPkts);
    ONE(port_multicast_xmit_pkts, portMulticastXmitPkts);
    ONE(port_multicast_rcv_pkts, portMulticastRcvPkts); ONE(port_xmit_wait, portXmitWait);
    ONE(sw_port_congestion, swPortCongestion); ONE(port_rcv_fecn, portRcvFECN);
    ONE(port_rcv_becn, portRcvBECN); ONE(port_xmit_time_cong, portXmitTimeCong);
    ONE(port_xmit_wasted_bw, portXmitWastedBW); ONE(port_xmit_wait_data, portXmitWaitData);
    ONE(port_rcv_bubble, portRcvBubble); ONE(port_mark_fecn, portMarkFECN);
    ONE(local_link_integrity_errors, localLinkIntegrityErrors);
    ONE(fm_config_errors, fmConfigErrors); ONE(port_rcv_errors, portRcvErrors);
    ONE(excessive_buffer_overrun_errors, excessiveBufferOverruns);
    ONE(port_rcv_constraint_errors, portRcvConstraintErrors);
    ONE(port_rcv_switch_relay_errors, portRcvSwitchRelayErrors);
    ONE(port_xmit_discards, portXmitDiscards);
    ONE(port_xmit_constraint_errors, portXmitConstraintErrors);
    ONE(port_rcv_remote_physical_errors, portRcvRemotePhysicalErrors);
    ONE(link_error_recovery_counter, linkErrorRecovery); ONE(link_downed_counter, linkDowned);
    ONE(uncorrectable_errors, uncorrectableErrors); ONE(num_lanes_down, lq.s.numLanesDown);
    ONE(link_quality_indicator, lq.s.linkQualityIndicator);
}

inline void read(const STL_PA_VF_PORT_COUNTERS_DATA& r, Fields& fields) {
    ONE(lid, nodeLid); ONE(port_number, portNumber); ONE(counter_flags, flags);
    read(r.imageId, fields); BYTES(vf_name, vfName); ONE(port_vf_xmit_data, portVFXmitData);
    ONE(port_vf_rcv_data, portVFRcvData); ONE(port_vf_xmit_pkts, portVFXmitPkts);
    ONE(port_vf_rcv_pkts, portVFRcvPkts); ONE(port_vf_xmit_discards, portVFXmitDiscards);
    ONE(sw_port_vf_congestion, swPortVFCongestion); ONE(port_vf_xmit_wait, portVFXmitWait);
    ONE(port_vf_rcv_fecn, portVFRcvFECN); ONE(port_vf_rcv_becn, portVFRcvBECN);
    ONE(port_vf_xmit_time_cong, portVFXmitTimeCong);
    ONE(port_vf_xmit_wasted_bw, portVFXmitWastedBW);
    ONE(port_vf_xmit_wait_data, portVFXmitWaitData); ONE(port_vf_rcv_bubble, portVFRcvBubble);
    ONE(port_vf_mark_fecn, portVFMarkFECN);
}

inline void read(const STL_CLR_PORT_COUNTERS_DATA& r, Fields& fields) {
    ONE(lid, NodeLid); ONE(port_number, PortNumber); ONE(counter_select, CounterSelectMask.AsReg32);
}

inline void read(const STL_CLR_ALL_PORT_COUNTERS_DATA& r, Fields& fields) {
    ONE(counter_select, CounterSelectMask.AsReg32);
}

inline void read(const STL_PA_CLEAR_VF_PORT_COUNTERS_DATA& r, Fields& fields) {
    ONE(lid, nodeLid); ONE(port_number, portNumber); BYTES(vf_name, vfName);
    ONE(counter_select, vfCounterSelectMask.AsReg32);
}
// clang-format on

}  // namespace ibwire::test
