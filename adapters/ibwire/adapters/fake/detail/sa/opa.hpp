// The attributes that the SA of an Omni-Path fabric serves, and the source of each. The sources
// are templates, so that only a program that names a dialect compiles them.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_clients.hpp>
#include <ibwire/adapters/fake/detail/sa/opa_manager.hpp>
#include <ibwire/adapters/fake/detail/sa/opa_multicast.hpp>
#include <ibwire/adapters/fake/detail/sa/opa_routes.hpp>

namespace ibwire::fake::detail::omni_path {

template <Record R, Record Attribute, Holders Has = any_port>
inline constexpr Stock of_nodes{&attribute_info<R>, node_table<R, Attribute, Has>};

template <Record R, Record Attribute, Holders Has = any_port>
inline constexpr Stock of_ports{&attribute_info<R>, port_table<R, Attribute, Has>};

template <Record R, Record Table>
inline constexpr Stock of_port_groups{&attribute_info<R>, port_group_records<R, Table>};

/// Nothing is ever quarantined, so that table has only what is added.
template <class R>
void quarantined_nodes(Inquiry& inquiry) {
    if (inquiry.mad.method() == Method::get) inquiry.refuse(Status::unsupported_method);
}

template <class Unused>
std::span<const Stock> stock() {
    static constexpr Stock all[] = {
        // In InfiniBand's form.
        {&attribute_info<ClassPortInfo>, class_port_info<ClassPortInfo>, Stock::plain},
        {&attribute_info<NodeRecord>, infiniband_node_records<>},
        {&attribute_info<PortInfoRecord>, infiniband_port_info_records<>, Stock::of_fabric,
         added_port_infos},
        {&attribute_info<PathRecord>, path_records<>, Stock::of_fabric, added_paths},
        {&attribute_info<MCMemberRecord>, multicast_records<>, Stock::takes_writes, offer_each,
         adopt_group},
        {&attribute_info<ServiceRecord>, service_records<>, Stock::takes_writes, offer_each,
         adopt_service},
        {&attribute_info<InformInfo>, subscribe<InformInfo>, Stock::takes_writes},
        {&attribute_info<InformInfoRecord>, subscription_records<InformInfoRecord>, Stock::plain},

        {&attribute_info<opa::ClassPortInfo>, class_port_info<opa::ClassPortInfo>, Stock::plain},
        {&attribute_info<opa::InformInfo>, subscribe<opa::InformInfo>, Stock::takes_writes},
        {&attribute_info<opa::InformInfoRecord>, subscription_records<opa::InformInfoRecord>,
         Stock::plain},
        {&attribute_info<opa::SMInfoRecord>, sm_info_records<>},
        {&attribute_info<opa::FabricInfoRecord>, fabric_info<>},
        {&attribute_info<opa::VFInfoRecord>, virtual_fabric_records<>},
        {&attribute_info<opa::DeviceGroupNameRecord>, device_group_names<>},
        {&attribute_info<opa::DeviceGroupMemberRecord>, device_group_members<>},
        {&attribute_info<opa::QuarantinedNodeRecord>, quarantined_nodes<Unused>},

        {&attribute_info<opa::NodeRecord>, node_records<>},
        {&attribute_info<opa::PortInfoRecord>, port_info_records<>},
        {&attribute_info<opa::LinkRecord>, link_records<>},
        {&attribute_info<opa::DeviceTreeMemberRecord>, device_tree_records<>},
        {&attribute_info<opa::CableInfoRecord>, cable_records<>, Stock::of_fabric,
         added_cable_infos},
        {&attribute_info<opa::PKeyTableRecord>, p_key_records<>},
        {&attribute_info<opa::VLArbitrationTableRecord>, arbitration_records<>},
        {&attribute_info<opa::BufferControlTableRecord>, buffer_records<>},

        of_nodes<opa::SLtoSCMappingTableRecord, opa::SLtoSCMappingTable>,
        of_nodes<opa::SCtoSLMappingTableRecord, opa::SCtoSLMappingTable>,
        of_ports<opa::SCtoVLtMappingTableRecord, opa::SCtoVLtMappingTable>,
        of_ports<opa::SCtoVLntMappingTableRecord, opa::SCtoVLntMappingTable, cabled_port>,
        {&attribute_info<opa::SCtoVLrMappingTableRecord>},  // No port says that it has one.
        {&attribute_info<opa::SCtoSCMappingTableRecord>, channel_map_records<>},

        of_nodes<opa::SwitchInfoRecord, opa::SwitchInfo, switch_port0>,
        {&attribute_info<opa::LinearForwardingTableRecord>, forwarding_records<>},
        {&attribute_info<opa::MulticastForwardingTableRecord>, multicast_forwarding_records<>},
        of_port_groups<opa::PortGroupTableRecord, opa::PortGroupTable>,
        of_port_groups<opa::PortGroupForwardingTableRecord, opa::PortGroupForwardingTable>,
        {&attribute_info<opa::SwitchCostRecord>, switch_cost_records<>},
        {&attribute_info<opa::TraceRecord>, trace_records<>},

        of_nodes<opa::CongestionInfoRecord, opa::CongestionInfo>,
        of_nodes<opa::SwitchCongestionSettingRecord, opa::SwitchCongestionSetting, switch_port0>,
        {&attribute_info<opa::SwitchPortCongestionSettingRecord>, port_congestion_records<>},
        of_nodes<opa::HFICongestionSettingRecord, opa::HFICongestionSetting, cabled_port>,
        {&attribute_info<opa::HFICongestionControlTableRecord>, control_table_records<>}};
    return all;
}

}  // namespace ibwire::fake::detail::omni_path
