// Addresses as the kernel writes them, with an index into the port's table for a P_Key.
#pragma once

#include <ibwire/opa/lid.hpp>

#include <infiniband/umad.h>

namespace ibwire {

/// Where `wanted` is in a port's table, or else its partition's other membership.
inline std::optional<u16> p_key_index(PKey wanted, std::span<const PKey> table) {
    for (const PKey key : {wanted, wanted.as_full(), wanted.as_limited()}) {
        for (std::size_t index = 0; index < table.size(); ++index) {
            if (table[index] == key && key.is_valid()) return static_cast<u16>(index);
        }
    }
    // Before a subnet manager has filled the table, entry 0 stands for the default partition.
    return wanted.as_full() == PKey::default_full ? std::optional<u16>{0} : std::nullopt;
}

/// What `umad_send` needs to reach `address`. `key_index` is from `p_key_index`.
/// Linux has room for 16 bits of a LID, and finds a long one in the GID.
inline ib_mad_addr_t to_umad_address(const Address& address, u16 key_index) {
    constexpr u32 general_services_q_key = 0x8001'0000;
    ib_mad_addr_t raw{};
    raw.qpn = htobe32(address.qp);
    raw.qkey = address.qp == 0 ? 0 : htobe32(general_services_q_key);
    raw.lid = htobe16(static_cast<u16>(address.lid.value()));
    raw.sl = address.sl;
    raw.pkey_index = key_index;
    const std::optional<Gid> gid = address.gid || !address.lid.is_long()
                                       ? address.gid
                                       : opa::address_of(opa::Lid{address.lid}, {}).gid;
    if (gid) {
        raw.grh_present = 1;
        // A GID that only stands for a long Omni-Path LID never leaves the subnet.
        raw.hop_limit = gid->guid.oui() == opa::lid_gid_oui ? 1 : 64;
        gid->store(raw.gid);
    }
    return raw;
}

/// The address in a umad header, on a port whose P_Keys are `table`.
inline Address from_umad_address(const ib_mad_addr_t& raw, std::span<const PKey> table) {
    Address address{Lid{be16toh(raw.lid)}, be32toh(raw.qpn), raw.sl};
    if (raw.pkey_index < table.size() && table[raw.pkey_index].is_valid()) {
        address.p_key = table[raw.pkey_index];
    }
    if (raw.grh_present != 0) address.gid = Gid::load(raw.gid);
    opa::complete_lid(address);
    return address;
}

}  // namespace ibwire
