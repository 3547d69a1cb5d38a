// Where a request is going, and which request a reply belongs to.
#pragma once

#include <ibwire/core/detail/join.hpp>
#include <ibwire/mad/way.hpp>
#include <ibwire/opa/lid.hpp>

namespace ibwire::detail {

/// The half of a TID that is the sender's own. Linux overwrites the other.
constexpr u32 own_half(u64 tid) { return static_cast<u32>(tid); }

/// The ports by which a directed-route SMP leaves each node. Empty for any other MAD.
inline ByteSpan hops_of(Mad mad) {
    const std::optional<Way> way = way_of(mad);
    return way ? way->ports() : ByteSpan{};
}

/// The byte at which `mad` has the 8-byte key of its class, or zero if it has none.
inline std::size_t key_offset_in(Mad mad) {
    const std::size_t at = mad.facts().key_offset;
    return at + 8 <= mad.bytes().size() ? at : 0;
}

/// Whether opa-fm drops this SA request, without a word, unless it comes with P_Key 0xFFFF
/// (`sa_filter_validate_mad`).
inline bool needs_management_node(Mad request) {
    // ClassPortInfo, Notice, InformInfo, and the Node, Service, Path, MCMember, MultiPath, VFInfo
    // and InformInfo records.
    for (const int open_to_all : {0x01, 0x02, 0x03, 0x11, 0x31, 0x35, 0x38, 0x3A, 0x89, 0xF3}) {
        if (request.attribute_id() == open_to_all) return false;
    }
    constexpr u16 port_info_record = 0x12;
    return request.attribute_id() != port_info_record || request.dialect() != Dialect::infiniband;
}

/// All of the LID that `mad` is sent to. A long one of Omni-Path's travels in the GID.
constexpr u32 whole_lid(const Address& to, Mad mad) {
    return mad.dialect() == Dialect::omni_path ? opa::lid_of(to).value() : to.lid.value();
}

/// "LID 5" or "route 0,1,3".
[[gnu::cold]] inline std::string destination_text(u32 lid, Mad mad) {
    if (mad.mgmt_class() != MgmtClass::subn_directed) return join("LID ", lid);
    std::string text = "route 0";
    for (const std::byte port : hops_of(mad)) text += join(",", static_cast<unsigned>(port));
    return text;
}

[[gnu::cold]] inline std::string destination_text(const Address& to, Mad mad) {
    return destination_text(whole_lid(to, mad), mad);
}

}  // namespace ibwire::detail
