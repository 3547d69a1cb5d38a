// Each query of opamgt_sa.h with each selector, and our call for the same.
#pragma once

#include "opa/bench.hpp"

namespace ibwire::test {

inline void agree_on_plain_records(Bench& bench) {
    bench.agree<opa::PortInfoRecord>(omgt_sa_get_portinfo_records);
    bench.agree<opa::ClassPortInfo>(omgt_sa_get_classportinfo_records);
    bench.agree<opa::SMInfoRecord>(omgt_sa_get_sminfo_records);
    bench.agree<opa::LinkRecord>(omgt_sa_get_link_records);
    bench.agree<opa::SCtoSCMappingTableRecord>(omgt_sa_get_scsc_table_records);
    bench.agree<opa::SLtoSCMappingTableRecord>(omgt_sa_get_slsc_table_records);
    bench.agree<opa::SCtoSLMappingTableRecord>(omgt_sa_get_scsl_table_records);
    bench.agree<opa::SCtoVLtMappingTableRecord>(omgt_sa_get_scvlt_table_records);
    bench.agree<opa::SCtoVLrMappingTableRecord>(omgt_sa_get_scvlr_table_records);
    bench.agree<opa::SCtoVLntMappingTableRecord>(omgt_sa_get_scvlnt_table_records);
    bench.agree<opa::DeviceGroupNameRecord>(omgt_sa_get_devicegroupname_records);
    bench.agree<opa::DeviceTreeMemberRecord>(omgt_sa_get_devicetreemember_records);
    bench.agree<opa::SwitchInfoRecord>(omgt_sa_get_switchinfo_records);
    bench.agree<opa::LinearForwardingTableRecord>(omgt_sa_get_lfdb_records);
    bench.agree<opa::MulticastForwardingTableRecord>(omgt_sa_get_mcfdb_records);
    bench.agree<opa::VLArbitrationTableRecord>(omgt_sa_get_vlarb_records);
    bench.agree<opa::PKeyTableRecord>(omgt_sa_get_pkey_table_records);
    bench.agree<opa::FabricInfoRecord>(omgt_sa_get_fabric_info_records);
    bench.agree<opa::QuarantinedNodeRecord>(omgt_sa_get_quarantinenode_records);
    bench.agree<opa::CongestionInfoRecord>(omgt_sa_get_conginfo_records);
    bench.agree<opa::SwitchCongestionSettingRecord>(omgt_sa_get_swcong_records);
    bench.agree<opa::SwitchPortCongestionSettingRecord>(omgt_sa_get_swportcong_records);
    bench.agree<opa::HFICongestionSettingRecord>(omgt_sa_get_hficong_records, bench.at.lid);
    bench.agree<opa::HFICongestionControlTableRecord>(omgt_sa_get_hficongctrl_records,
                                                      bench.at.lid);
    bench.agree<opa::BufferControlTableRecord>(omgt_sa_get_buffctrl_records);
    bench.agree<opa::CableInfoRecord>(omgt_sa_get_cableinfo_records);
    bench.agree<opa::PortGroupTableRecord>(omgt_sa_get_portgroup_records);
    bench.agree<opa::PortGroupForwardingTableRecord>(omgt_sa_get_portgroupfwd_records);
    bench.agree<opa::SwitchCostRecord>(omgt_sa_get_switchcost_records);
}

inline void agree_on_nodes(Bench& bench) {
    bench.agree_on_nodes(omgt_sa_get_node_records,
                         [](auto by) { return opa::records<opa::NodeRecord>(by); });
    bench.agree_on_nodes(omgt_sa_get_lid_records, [](auto by) { return opa::lids(by); });
    bench.agree_on_nodes(omgt_sa_get_nodedesc_records,
                         [](auto by) { return opa::node_descriptions(by); });
    bench.agree_on_nodes(omgt_sa_get_sysimageguid_records,
                         [](auto by) { return opa::system_image_guids(by); });
    bench.agree_on_nodes(omgt_sa_get_nodeguid_records, [](auto by) { return opa::node_guids(by); });
    bench.agree_on_nodes(omgt_sa_get_portguid_records, [](auto by) { return opa::port_guids(by); });
}

inline void agree_on_paths(Bench& bench) {
    const Sought& at = bench.at;
    const Gid source = at.source;
    const Gid destination = at.destination();
    // A trace has the same member of their union as a path.
    const auto guids = [&](auto& v) {
        v.IbPathRecord.PortGuid = {source.prefix, source.guid.value(), at.port_guid.value()};
    };
    const auto gids = [&](auto& v) {
        v.IbPathRecord.GidPair = {theirs(source), theirs(destination)};
    };
    const auto whole = selector(InputTypePathRecord, [&](auto& v) {
        auto& given = v.IbPathRecord.PathRecord;
        given.ComponentMask = IB_PATH_RECORD_COMP_SGID | IB_PATH_RECORD_COMP_DLID |
                              IB_PATH_RECORD_COMP_FLOWLABEL | IB_PATH_RECORD_COMP_MTUSELECTOR |
                              IB_PATH_RECORD_COMP_MTU;
        given.PathRecord.SGID = theirs(source);
        given.PathRecord.DLID = at.short_lid.value();
        given.PathRecord.u1.s.FlowLabel = at.flow_label & 0xF'FFFF;
        given.PathRecord.MtuSelector = IB_SELECTOR_EQ;
        given.PathRecord.Mtu = static_cast<u8>(at.mtu) & 0x3F;
    });
    auto query = Query<PathRecord>{}
                     .set(&PathRecord::sgid, source)
                     .set(&PathRecord::dlid, at.short_lid)
                     .set(&PathRecord::mtu_selector, Selector::exactly);
    REQUIRE(query.try_set(&PathRecord::flow_label, at.flow_label));
    REQUIRE(query.try_set(&PathRecord::mtu, at.mtu));

    const auto path = omgt_sa_get_ib_path_records;
    bench.agree(path, SELECT(NoInput, v.IbPathRecord.SourceGid = theirs(source)),
                opa::paths(source));
    bench.agree(path, selector(InputTypePortGuid, guids),
                opa::paths(source, by::PortGuid{at.port_guid}));
    bench.agree(path, selector(InputTypePortGuidPair, guids),
                opa::paths(source, by::PortGuid{at.port_guid}));
    bench.agree(path, selector(InputTypePortGid, gids),
                opa::paths(source, by::PortGid{destination}));
    bench.agree(path, selector(InputTypeGidPair, gids),
                opa::paths(source, by::PortGid{destination}));
    bench.agree(path, whole, sa::get_table(query));
    bench.agree(path, SELECT(Lid, v.IbPathRecord.Lid = {theirs(source), at.short_lid.value()}),
                opa::paths(source, by::IbLid{at.short_lid}));
    bench.agree(path, SELECT(PKey, v.IbPathRecord.PKey = {theirs(source), at.p_key.value()}),
                opa::paths(source, by::PKey{at.p_key}));
    bench.agree(path, SELECT(SL, v.IbPathRecord.SL = {theirs(source), at.sl}),
                opa::paths(source, *by::SL::from(at.sl)));
    bench.agree(path, SELECT(ServiceId, v.IbPathRecord.ServiceId = {theirs(source), at.service_id}),
                opa::paths(source, by::ServiceId{at.service_id}));

    const auto trace = omgt_sa_get_trace_records;
    bench.agree(trace, whole, opa::trace(query));
    bench.agree(trace, selector(InputTypePortGuid, guids),
                opa::trace(source, by::PortGuid{at.port_guid}));
    bench.agree(trace, selector(InputTypePortGid, gids),
                opa::trace(source, by::PortGid{destination}));
    bench.agree(trace, selector(InputTypeGidPair, gids),
                opa::trace(source, by::PortGid{destination}));
}

inline void agree_on_groups(Bench& bench) {
    const Sought& at = bench.at;
    const Gid destination = at.destination();
    using Member = MCMemberRecord;
    const auto members = omgt_sa_get_ib_mcmember_records;
    bench.agree<Member>(members);
    bench.agree(members, SELECT(PortGid, v.IbMcMemberRecord.PortGid = theirs(destination)),
                opa::records<Member>(by::PortGid{destination}));
    bench.agree(members, SELECT(McGid, v.IbMcMemberRecord.McGid = theirs(at.mgid)),
                opa::records<Member>(by::McGid{at.mgid}));
    bench.agree(members, SELECT(Lid, v.IbMcMemberRecord.Lid = at.mlid.value()),
                opa::records<Member>(by::IbLid{*at.mlid.narrow()}));
    bench.agree(members, SELECT(PKey, v.IbMcMemberRecord.PKey = at.p_key.value()),
                opa::records<Member>(by::PKey{at.p_key}));

    using Device = opa::DeviceGroupMemberRecord;
    const auto devices = omgt_sa_get_devicegroupmember_records;
    bench.agree<Device>(devices);
    bench.agree(devices, SELECT(PortGuid, v.DgGrpMemberRecord.Guid = at.port_guid.value()),
                opa::records<Device>(by::PortGuid{at.port_guid}));
    bench.agree(devices,
                SELECT(NodeDesc, std::strcpy(v.DgGrpMemberRecord.NodeDesc, at.name.c_str())),
                opa::records<Device>(*by::NodeDescription::from(at.name)));
    bench.agree(
        devices,
        SELECT(DeviceGroup, std::strcpy(v.DgGrpMemberRecord.DeviceGroup, at.device_group.c_str())),
        opa::records<Device>(*by::DeviceGroup::from(at.device_group)));

    using VF = opa::VFInfoRecord;
    const auto fabrics = omgt_sa_get_vfinfo_records;
    bench.agree<VF>(fabrics);
    bench.agree(fabrics, SELECT(PKey, v.VfInfoRecord.PKey = at.p_key.value()),
                opa::records<VF>(by::PKey{at.p_key}));
    bench.agree(fabrics, SELECT(SL, v.VfInfoRecord.SL = at.base_sl),
                opa::records<VF>(*by::BaseSL::from(at.base_sl)));
    bench.agree(fabrics, SELECT(ServiceId, v.VfInfoRecord.ServiceId = at.service_id),
                opa::records<VF>(by::ServiceId{at.service_id}));
    bench.agree(fabrics, SELECT(McGid, v.VfInfoRecord.McGid = theirs(at.mgid)),
                opa::records<VF>(by::McGid{at.mgid}));
    bench.agree(fabrics, SELECT(Index, v.VfInfoRecord.vfIndex = at.vf_index),
                opa::records<VF>(by::Index{at.vf_index}));
    bench.agree(fabrics, SELECT(NodeDesc, std::strcpy(v.VfInfoRecord.vfName, at.vf_name.c_str())),
                opa::records<VF>(*by::VFName::from(at.vf_name)));
}

inline void agree_on_everything(Bench& bench) {
    const Sought& at = bench.at;
    agree_on_plain_records(bench);
    agree_on_nodes(bench);
    agree_on_paths(bench);
    agree_on_groups(bench);
    bench.agree<ServiceRecord>(omgt_sa_get_service_records);
    bench.agree(omgt_sa_get_service_records,
                SELECT(PortGid, v.IbServiceRecord.ServiceGid = theirs(at.destination())),
                opa::records<ServiceRecord>(by::PortGid{at.destination()}));
    bench.agree(omgt_sa_get_informinfo_records, SELECT(NoInput),
                opa::records<opa::InformInfoRecord>());
    CHECK(bench.functions.size() == 42);
    CHECK(bench.pairs == 129);

    INFO("selectors that the library sends, although its header does not list them");
    bench.agree(omgt_sa_get_informinfo_records,
                SELECT(Lid, v.StlInformInfoRecord.SubscriberLID = at.subscriber.value()),
                opa::records<opa::InformInfoRecord>(by::Lid{at.subscriber}));
    bench.agree(omgt_sa_get_ib_mcmember_records, SELECT(SL, v.IbMcMemberRecord.SL = at.sl),
                opa::records<MCMemberRecord>(*by::SL::from(at.sl)));
    bench.agree(omgt_sa_get_service_records,
                SELECT(ServiceId, v.IbServiceRecord.ServiceId = at.service_id),
                opa::records<ServiceRecord>(by::ServiceId{at.service_id}));
}

}  // namespace ibwire::test
