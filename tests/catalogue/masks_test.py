"""Every component-mask constant in OpenSM's and libopamgt's installed headers."""

import os
import re
import unittest
from pathlib import Path

from catalogue.layouts import find_field, layout, pairs

INCLUDE = Path(os.environ["PEER_INCLUDES"])

# For each prefix: the record, and `THEIRS=ours` where the names differ. A final number counts from
# the field's first bit.
PATH = """SERVICEID_MSB=service_id:0 SERVICEID_LSB=service_id:1 MTUSELEC=mtu_selector
    RATESELEC=rate_selector PKTLIFETIMESELEC=packet_life_time_selector
    PKTLIFETIME=packet_life_time """
OPENSM = {
    "PR": ("PathRecord", PATH),
    "MPR": ("MultiPathRecord", PATH + """SERVICEID_MSB=service_id_8msb
        SERVICEID_LSB=service_id_56lsb INDEPSELEC=independence_selector"""),
    "LR": ("LinkRecord", ""),
    "VLA": ("VLArbitrationTableRecord", "OUT_PORT=output_port_num BLOCK=block_num"),
    "SLVL": ("SLtoVLMappingTableRecord", "IN_PORT=input_port_num OUT_PORT=output_port_num"),
    "PKEY": ("PKeyTableRecord", "BLOCK=block_num PORT=port_num"),
    "SWIR": ("SwitchInfoRecord", ""),
    "LFTR": ("LinearForwardingTableRecord", "BLOCK=block_num"),
    "MFTR": ("MulticastForwardingTableRecord", "BLOCK=block_num"),
    "NR": ("NodeRecord", """SYSIMAGEGUID=system_image_guid PARTCAP=partition_cap DEVID=device_id
        REV=revision PORTNUM=local_port_num VENDID=vendor_id NODEDESC=node_description"""),
    "SR": ("ServiceRecord", """SID=service_id SGID=service_gid SPKEY=service_p_key
        SLEASE=service_lease SKEY=service_key SNAME=service_name """ + " ".join(
        f"SDATA{width}_{i}=service_data{width}:{i}"
        for width in (8, 16, 32, 64) for i in range(128 // width))),
    "PIR": ("PortInfoRecord", """LID=endport_lid GIDPRE=gid_prefix BASELID=lid SMLID=master_sm_lid
        CAPMASK=capability_mask MKEYLEASEPRD=m_key_lease_period LNKWIDTHSUPPORT=link_width_supported
        LNKWIDTHACTIVE=link_width_active LNKSPEEDSUPPORT=link_speed_supported
        PORTPHYSTATE=port_physical_state LINKDWNDFLTSTATE=link_down_default_state
        MKEYPROTBITS=m_key_protect_bits LINKSPEEDENABLE=link_speed_enabled
        VLARBHIGHCAP=vl_arbitration_high_cap VLARBLOWCAP=vl_arbitration_low_cap
        VLSTALLCNT=vl_stall_count OPVLS=operational_vls PARENFIN=partition_enforcement_inbound
        PARENFOUT=partition_enforcement_outbound FILTERRAWIN=filter_raw_inbound
        FILTERRAWOUT=filter_raw_outbound MKEYVIO=m_key_violations PKEYVIO=p_key_violations
        QKEYVIO=q_key_violations CLIENTREREG=client_reregister SUBNTO=subnet_timeout
        RESV3=multicast_p_key_trap_suppression_enabled RESPTIME=resp_time_value
        LOCALPHYERR=local_phy_errors OVERRUNERR=overrun_errors MAXCREDHINT=max_credit_hint
        LINKRTLAT=link_round_trip_latency CAPMASK2=capability_mask2
        LINKSPDEXTACT=link_speed_ext_active LINKSPDEXTSUPP=link_speed_ext_supported
        LINKSPDEXTENAB=link_speed_ext_enabled"""),
    "MCR": ("MCMemberRecord", """GID=mgid MTU_SEL=mtu_selector RATE_SEL=rate_selector
        LIFE_SEL=packet_life_time_selector LIFE=packet_life_time FLOW=flow_label HOP=hop_limit
        PROXY=proxy_join"""),
    "GIR": ("GUIDInfoRecord", " ".join(f"GID{i}=guid_block:{i}" for i in range(8))),
    "SMIR": ("SMInfoRecord", ""),
    "IIR": ("InformInfoRecord", """ENUM=enumeration TRAPNUMB=trap_number DEVICEID=trap_number
        RESPTIME=resp_time_value PRODTYPE=producer_type VENDID=producer_type"""),
}

# `-` is for a bit that has no field.
OPAMGT = {
    "STL_NODE_RECORD_COMP": ("NodeRecord",
                             "SYSIMAGEGUID=system_image_guid NODEDESC=node_description"),
    "STL_PORTINFO_RECORD_COMP": ("PortInfoRecord", "OPTIONS=-"),
    "STL_PKEYTABLE_RECORD_COMP": ("PKeyTableRecord", ""),
    "STL_SC2SC_RECORD_COMP": ("SCtoSCMappingTableRecord", ""),
    "STL_SL2SC_RECORD_COMP": ("SLtoSCMappingTableRecord", ""),
    "STL_SC2SL_RECORD_COMP": ("SCtoSLMappingTableRecord", ""),
    "STL_SC2VL_R_RECORD_COMP": ("SCtoVLrMappingTableRecord", ""),
    "STL_SWITCHINFO_RECORD_COMP": ("SwitchInfoRecord", """LFDBCAP=linear_fdb_cap
        MFDBCAP=multicast_fdb_cap LFDBTOP=linear_fdb_top MFDBTOP=multicast_fdb_top
        COLLCAP=collective_cap COLLTOP=collective_top IPPRIMARY=ip_addr_ipv6
        IPSECONDARY=ip_addr_ipv4
        PORTSTATECHG=port_state_change LIFETIME=life_time_value PENFCAP=partition_enforcement_cap
        RMODESUPPORTEED=routing_mode_supported RMODEENABLED=routing_mode_enabled EP0=enhanced_port0
        COLLMASK=collective_mask MCMASK=multicast_mask ARLOSTONLY=adaptive_routing_lost_routes_only
        ARPAUSE=adaptive_routing_pause ARENABLE=adaptive_routing_enable
        ARALGORITHM=adaptive_routing_algorithm ARFREQ=adaptive_routing_frequency
        ARTHRESHOLD=adaptive_routing_threshold CAPMASK=capability_mask
        CMCOLLECTIVES=capability_mask_collectives"""),
    "STL_LFT_RECORD_COMP": ("LinearForwardingTableRecord", ""),
    "STL_MFTB_RECORD_COMP": ("MulticastForwardingTableRecord", ""),
    "STL_PGTB_RECORD_COMP": ("PortGroupTableRecord", ""),
    "STL_PGFWDTB_RECORD_COMP": ("PortGroupForwardingTableRecord", ""),
    "STL_VLARB_COMPONENTMASK": ("VLArbitrationTableRecord", "OUTPORTNUM=output_port_num"),
    "STL_SMINFO_RECORD_COMP": ("SMInfoRecord", """GUID=port_guid ETIME=elapsed_time
        SMSTATEELEV=elevated_priority SMSTATEINIT=initial_priority SMSTATECURR=sm_state"""),
    "STL_INFORM_INFO_REC_COMP": ("InformInfoRecord", """SUBSCRIBER_ENUM=enumeration
        LID_RANGE_GENERIC=is_generic LID_RANGE_SUBSCRIBE=subscribe LID_RANGE_TYPE=type
        LID_TRAP_NUMBER=trap_number LID_QPN=qpn LID_RESP_TIME=resp_time_value
        LID_PRODUCER_TYPE=producer_type"""),
    "STL_LINK_REC_COMP": ("LinkRecord", "ERROR_MASK=-"),
    "STL_CIR_COMP": ("CableInfoRecord", "LEN=length ADDR=address"),
    "STL_VFINFO_REC_COMP": ("VFInfoRecord", "INDEX=vf_index NAME=vf_name SL=sl_base"),
    "CIR_COMPONENTMASK_COMP": ("CongestionInfoRecord", ""),
    "SWCSR_COMPONENTMASK_COMP": ("SwitchCongestionSettingRecord", ""),
    "SWPCSR_COMPONENTMASK_COMP": ("SwitchPortCongestionSettingRecord", ""),
    "HCSR_COMPONENTMASK_COMP": ("HFICongestionSettingRecord", ""),
    "HCCTR_COMPONENTMASK_COMP": ("HFICongestionControlTableRecord", "BLOCK=block_num"),
    "BFCTRL_COMPONENTMASK_COMP": ("BufferControlTableRecord", ""),
    "STL_DEVICE_GROUP_COMPONENTMASK": ("DeviceGroupMemberRecord",
                                       "DGNAME=device_group_name NODEDESC=node_description"),
    "STL_DEVICE_TREE_COMPONENTMASK": ("DeviceTreeMemberRecord", """PORTSTATEMASKACT=port_mask_active
        PORTSTATEMASKETH=- SYSIMAGEGUID=system_image_guid NODEDESC=node_description"""),
    "STL_SWITCH_COST_REC_COMP": ("SwitchCostRecord", ""),
}
# libopamgt asks for these two in their InfiniBand form.
NOT_QUERIED = ("STL_MCMEMBER_COMPONENTMASK", "STL_SERVICE_RECORD_COMP")


class Masks(unittest.TestCase):
    def check(self, record, names, constant, theirs):
        name, _, index = pairs(names).get(constant, constant).partition(":")
        with self.subTest(record=record["name"], constant=constant):
            if name == "-" or re.fullmatch(r"RES(V|ERVED)?\d", name):
                holders = [f["name"] for f in record["fields"] if int(f["mask"], 0) & theirs]
                self.assertIn(holders, ([], [""]))
                return
            ours = int(find_field(record, name)["mask"], 0)
            self.assertEqual(ours & (ours & -ours) << int(index) if index else ours, theirs)

    def test_opensm(self):
        header = (INCLUDE / "infiniband/iba/ib_types.h").read_text()
        constants = re.findall(r"#define\s+IB_(\w+)_COMPMASK_(\w+)\s.*<<\s*(\d+)", header)
        # The other two are the unions of a service id's two bits.
        self.assertEqual(len(constants) + 2, len(re.findall(r"#define\s+\w+_COMPMASK_", header)))
        for prefix, constant, bit in constants:
            record, names = OPENSM[prefix]
            self.check(layout(record), names, constant, 1 << int(bit))

    def test_libopamgt(self):
        header = (INCLUDE / "opamgt/iba/stl_sa_types.h").read_text(errors="replace")
        constants = re.findall(r"#define\s+(\w+_COMP(?:ONENTMASK)?)_(\w+?)l?\s+(0x[0-9a-fA-F]+)",
                               header)
        self.assertEqual({prefix for prefix, _, _ in constants}, {*OPAMGT, *NOT_QUERIED})
        for prefix, constant, value in constants:
            if prefix not in NOT_QUERIED:
                record, names = OPAMGT[prefix]
                self.check(layout("opa::" + record), names, constant, int(value, 0))


if __name__ == "__main__":
    unittest.main()
