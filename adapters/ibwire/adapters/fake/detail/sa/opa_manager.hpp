// What Omni-Path's manager tells of itself, and of the policy in opa-fm's own configuration file.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_ports.hpp>

namespace ibwire::fake::detail::omni_path {

/// opa-fm 10.10's. InfiniBand's form has the same versions, and fewer capabilities.
template <Record R>
void class_port_info(Inquiry& inquiry) {
    constexpr bool is_own = R::attribute.dialect == Dialect::omni_path;
    inquiry.put(Value<R>{}
                    .set(&R::base_version, smp_version)
                    .set(&R::class_version, class_version(MgmtClass::subn_adm, Dialect::omni_path))
                    .set(&R::capability_mask, 0xA204)
                    .set(&R::capability_mask2, is_own ? 0x100'00CAU : 0xCAU)
                    .set(&R::resp_time_value, 18)
                    .set(&R::redirect_qp, 1)
                    .set(&R::trap_hl, 0xFF)
                    .set(&R::trap_qp, 1)
                    .bytes());
}

template <class R = opa::SMInfoRecord, class S = opa::SMInfo>
void sm_info_records(Inquiry& inquiry) {
    const Value<SMInfo> same = sm_info(subnet_of(inquiry));
    const auto info = Value<S>{}
                          .copy(&S::port_guid, same, &SMInfo::guid)
                          .copy(&S::act_count, same, &SMInfo::act_count)
                          .copy(&S::sm_state, same, &SMInfo::sm_state);
    inquiry.offer(
        Value<R>{}.set(&R::lid, opa::Lid{subnet_of(inquiry).sm().lid}).set(&R::sm_info, info));
}

/// A link is internal if both of its ends have one system image GUID.
template <class R = opa::FabricInfoRecord>
void fabric_info(Inquiry& inquiry) {
    const Fabric& fabric = inquiry.fabric;
    Value<R> record;
    const auto count = [&record](auto field) { record.set(field, record.get(field) + 1); };
    for (const NodePort& port : fabric.ports()) {
        if (!subnet_of(inquiry).in_service(fabric.end_port_of(port))) continue;
        const Node& node = fabric.node_of(port);
        if (port.number == 0) count(&R::num_switches);
        else if (port.is_end_port()) count(&R::num_hfis);

        const NodePort* peer = subnet_of(inquiry).cabling().across(port);
        if (peer == nullptr || peer < &port) continue;
        const Node& neighbor = fabric.node_of(*peer);
        const bool internal = node.system_image_guid == neighbor.system_image_guid;
        if (node.is_switch() && neighbor.is_switch()) {
            internal ? count(&R::num_internal_isls) : count(&R::num_external_isls);
        } else {
            internal ? count(&R::num_internal_hfi_links) : count(&R::num_external_hfi_links);
        }
    }
    inquiry.put(record.bytes());
}

/// "Default" is for applications, and "Admin" for management. A reply repeats the service and the
/// group that were asked for.
template <class R = opa::VFInfoRecord>
void virtual_fabric_records(Inquiry& inquiry) {
    const auto service = inquiry.selected(&R::service_id);
    const auto mgid = inquiry.selected(&R::mgid);
    for (const bool is_admin : {false, true}) {
        if ((service && (*service == opa_fm::admin_service_id) != is_admin) || (mgid && is_admin))
            continue;
        const PKey p_key = is_admin ? PKey::default_limited : opa_fm::application_key;
        Value<R> record;
        record.set(&R::vf_index, u16{is_admin})
            .set(&R::p_key, p_key)
            .set(&R::service_id, service.value_or(0))
            .set(&R::mgid, mgid.value_or(Gid{}))
            .set(&R::mtu, Mtu::bytes_10240)
            .set(&R::rate, Rate::gbps_300)
            .set(&R::pkt_life_specified, true)
            .set(&R::routing_sls, 1)
            .set(&R::hoq_life, 11);
        set_checked(record, &R::vf_name, std::string_view{is_admin ? "Admin" : "Default"});
        if (is_admin) {
            record.set(&R::select_flags, opa::VFSelect::p_key)
                .set(&R::option_flags, opa::VFOption::security);
        }
        inquiry.offer(record);
    }
}

struct DeviceGroup {
    std::string_view name;
    bool (*has)(const Subnet& subnet, const NodePort& port);
};

inline bool is_host(const Subnet& subnet, const NodePort& port) {
    return !subnet.fabric().node_of(port).is_switch();
}

inline bool is_enhanced(const Subnet& subnet, const NodePort& port) {
    return port.number == 0 && subnet.fabric().node_of(port).enhanced_port0;
}

inline constexpr DeviceGroup device_groups[] = {
    {"All", [](auto& /*subnet*/, auto& /*port*/) { return true; }},
    {"AllFIs", is_host},
    {"AllTFIs", [](auto& /*subnet*/, auto& /*port*/) { return false; }},
    {"AllSWs", [](auto& subnet, auto& port) { return !is_host(subnet, port); }},
    {"AllSWE0s", is_enhanced},
    {"AllEndNodes",
     [](auto& subnet, auto& port) { return is_host(subnet, port) || is_enhanced(subnet, port); }},
    {"HFIDirectConnect",
     [](auto& subnet, auto& port) {
         const NodePort* peer = subnet.fabric().peer_of(port);
         return is_host(subnet, port) && peer != nullptr && is_host(subnet, *peer);
     }},
    {"AllMgmtAllowed",
     [](auto& subnet, auto& port) {
         return std::ranges::count(subnet.fabric().p_keys(port), PKey::default_full) != 0;
     }},
    {"Self", [](auto& subnet, auto& port) { return &port == &subnet.sm(); }}};

template <class R = opa::DeviceGroupNameRecord>
void device_group_names(Inquiry& inquiry) {
    for (const DeviceGroup& group : device_groups) {
        Value<R> record;
        set_checked(record, &R::device_group_name, group.name);
        inquiry.offer(record);
    }
}

template <class R = opa::DeviceGroupMemberRecord>
void device_group_members(Inquiry& inquiry) {
    for_each_active_port(inquiry, &R::lid, [&](const NodePort& end_port, const NodePort& port) {
        Value<R> record;
        record.set(&R::lid, opa::Lid{end_port.lid})
            .set(&R::port, port.number)
            .set(&R::guid, end_port.guid);
        set_checked(record, &R::node_description, description_of(inquiry.fabric.node_of(port)));
        for (const DeviceGroup& group : device_groups) {
            if (!group.has(subnet_of(inquiry), port)) continue;
            set_checked(record, &R::device_group_name, group.name);
            inquiry.offer(record);
        }
    });
}

}  // namespace ibwire::fake::detail::omni_path
