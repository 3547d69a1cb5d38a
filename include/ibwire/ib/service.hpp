// Services that ports advertise through the SA.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

struct ServiceRecord : Layout<ServiceRecord, 176> {
    static constexpr About     about{"ServiceRecord", "15.2.5.14"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x0031};
    static constexpr Usage     usage{
            .methods = {Method::get, Method::get_table, Method::set, Method::delete_}, .on_omni_path = true, .short_names = "SR"};

    Field<Hex<u64>, 0, 64>                service_id{this, "service_id", Summary::always};
    Field<Gid, 64, 128>                   service_gid{this, "service_gid", Summary::always};
    Field<PKey, 192, 16>                  service_p_key{this, "service_p_key"};
    Reserved<208, 16>                     reserved_208{this};
    Field<u32, 224, 32>                   service_lease{this, "service_lease"};
    Field<Secret<Bytes>, 256, 128>        service_key{this, "service_key"};
    Field<Text, 384, 512>                 service_name{this, "service_name", Summary::always};
    Field<Array<u8, 8>, 896, 128>         service_data8{this, "service_data8", MaskBits{16}};
    Field<Array<u16, 16>, 1024, 128>      service_data16{this, "service_data16", MaskBits{8}};
    Field<Array<u32, 32>, 1152, 128>      service_data32{this, "service_data32", MaskBits{4}};
    Field<Array<Hex<u64>, 64>, 1280, 128> service_data64{this, "service_data64", MaskBits{2}};

    /// Any other lease is in seconds.
    static constexpr u32 indefinite_lease = 0xFFFF'FFFF;
};

struct ServiceAssociationRecord : Layout<ServiceAssociationRecord, 80> {
    static constexpr About     about{"ServiceAssociationRecord", "15.2.5.15"};
    static constexpr Attribute attribute{MgmtClass::subn_adm, 0x003B};

    Field<Secret<Bytes>, 0, 128> service_key{this, "service_key"};
    Field<Text, 128, 512>        service_name{this, "service_name", Summary::always};
};

}  // namespace ibwire
