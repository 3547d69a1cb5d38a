// The private data of Lustre's o2iblnd, which is in its sender's byte order.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

inline constexpr u16 lustre_port = 987;
inline constexpr u32 lustre_magic = 0x0BE9'1B91;

/// The request and its acknowledgement. A NID has the network in its upper half, and an IPv4 address in its lower.
template <bool Little>
struct BasicLustreConnect : Layout<BasicLustreConnect<Little>, 56> {
    static constexpr About about{"LustreConnect"};

    template <class T>
    using Own = std::conditional_t<Little, LittleEndian<T>, T>;

    Field<Own<Hex<u32>>, 0, 32>   magic{this, "magic"};
    Field<Own<Hex<u16>>, 32, 16>  lustre_version{this, "lustre_version"};
    Field<Hex<u8>, 48, 8>         message_type{this, "message_type"};
    Field<u8, 56, 8>              returned_credits{this, "returned_credits"};
    Field<Own<u32>, 64, 32>       message_size{this, "message_size"};
    Field<Own<Hex<u32>>, 96, 32>  message_checksum{this, "message_checksum"};
    Field<Own<Hex<u64>>, 128, 64> source_nid{this, "source_nid"};
    Field<Own<Hex<u64>>, 192, 64> source_incarnation{this, "source_incarnation"};
    Field<Own<Hex<u64>>, 256, 64> destination_nid{this, "destination_nid"};
    Field<Own<Hex<u64>>, 320, 64> destination_incarnation{this, "destination_incarnation"};
    Field<Own<u16>, 384, 16>      queue_depth{this, "queue_depth", Summary::always};
    Field<Own<u16>, 400, 16>      max_fragments{this, "max_fragments", Summary::always};
    Field<Own<u32>, 416, 32>      max_message_size{this, "max_message_size"};
};

enum class LustreReason : u8 {
    race = 1,
    no_resources = 2,
    fatal = 3,
    incompatible_version = 4,
    stale = 5,
    fragments = 6,
    queue_depth = 7,
    invalid_service_id = 8,
    early = 9,
};

inline constexpr Name lustre_reason_names[] = {
    {LustreReason::race, "Lost a connection race"},
    {LustreReason::no_resources, "No resources"},
    {LustreReason::fatal, "Fatal error"},
    {LustreReason::incompatible_version, "Incompatible version"},
    {LustreReason::stale, "Stale connection"},
    {LustreReason::fragments, "RDMA fragment counts differ"},
    {LustreReason::queue_depth, "Queue depths differ"},
    {LustreReason::invalid_service_id, "Invalid service ID"},
    {LustreReason::early, "Network interface not ready yet"},
};
constexpr Names names_of(LustreReason /*tag*/) { return lustre_reason_names; }

/// The last three fields are what the rejecting peer would take.
template <bool Little>
struct BasicLustreReject : Layout<BasicLustreReject<Little>, 24> {
    static constexpr About about{"LustreReject", {}, "One source: Lustre."};

    template <class T>
    using Own = std::conditional_t<Little, LittleEndian<T>, T>;

    Field<Own<Hex<u32>>, 0, 32>  magic{this, "magic"};
    Field<Own<Hex<u16>>, 32, 16> lustre_version{this, "lustre_version"};
    Field<LustreReason, 48, 8>   lustre_reason{this, "lustre_reason", Summary::always};
    Reserved<56, 8>              reserved_56{this};
    Field<Own<Hex<u64>>, 64, 64> source_incarnation{this, "source_incarnation"};
    Field<Own<u16>, 128, 16>     queue_depth{this, "queue_depth", Summary::if_nonzero};
    Field<Own<u16>, 144, 16>     max_fragments{this, "max_fragments", Summary::if_nonzero};
    Field<Own<u32>, 160, 32>     max_message_size{this, "max_message_size"};

    static constexpr std::optional<LustreReason> refusal(auto self) { return self.get(&BasicLustreReject::lustre_reason); }
};

// As a little-endian host sends them.
using LustreConnect = BasicLustreConnect<true>;
using LustreReject = BasicLustreReject<true>;

}  // namespace ibwire
