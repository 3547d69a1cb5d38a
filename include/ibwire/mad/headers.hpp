// The headers of each class. Every one is laid over the start of the MAD.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/core/view.hpp>
#include <ibwire/mad/codes.hpp>

namespace ibwire {

struct MadHeader : Layout<MadHeader, 24> {
    static constexpr About about{"MadHeader", "13.4.3"};
    Field<u8, 0, 8> base_version{this, "base_version"};
    Field<MgmtClass, 8, 8> mgmt_class{this, "mgmt_class"};
    Field<u8, 16, 8> class_version{this, "class_version"};
    Field<Method, 24, 8> method{this, "method"};
    Field<Status, 32, 16> status{this, "status"};
    Field<Hex<u16>, 48, 16> class_specific{this, "class_specific"};
    Field<Hex<u64>, 64, 64> tid{this, "tid"};
    Field<Hex<u16>, 128, 16> attribute_id{this, "attribute_id"};
    Reserved<144, 16> reserved_144{this};
    Field<u32, 160, 32> attribute_modifier{this, "attribute_modifier"};
};

struct SmpHeader : Layout<SmpHeader, 64> {
    static constexpr About about{"SmpHeader", "14.2.1.1"};
    Elsewhere<0, 192> common{this};
    Field<Secret<Hex<u64>>, 192, 64> m_key{this, "m_key"};
    Reserved<256, 256> reserved_256{this};
};

namespace opa {

/// Of an SMP that is routed by LID.
struct SmpHeader : Layout<SmpHeader, 32> {
    static constexpr About about{"SmpHeader"};
    Elsewhere<0, 192> common{this};
    Field<Secret<Hex<u64>>, 192, 64> m_key{this, "m_key"};
};

/// As InfiniBand's, but with 32-bit LIDs, and with the paths before the data.
struct DirectedRouteHeader : Layout<DirectedRouteHeader, 176> {
    static constexpr About about{"DirectedRouteHeader"};
    Elsewhere<0, 32> versions{this};
    Field<bool, 32, 1> direction{this, "direction"};
    Elsewhere<33, 15> status{this};
    Field<u8, 48, 8> hop_pointer{this, "hop_pointer"};
    Field<u8, 56, 8> hop_count{this, "hop_count"};
    Elsewhere<64, 128> common{this};
    Field<Secret<Hex<u64>>, 192, 64> m_key{this, "m_key"};
    Field<u32, 256, 32> dr_slid{this, "dr_slid", Role::lid};
    Field<u32, 288, 32> dr_dlid{this, "dr_dlid", Role::lid};
    Field<Array<u8, 8>, 320, 512> initial_path{this, "initial_path"};
    Field<Array<u8, 8>, 832, 512> return_path{this, "return_path"};
    Reserved<1344, 64> reserved_1344{this};

    /// In `dr_slid` or `dr_dlid`: that end of the way is not routed by LID.
    static constexpr u32 permissive = 0xFFFF'FFFF;

    static constexpr std::size_t entries_in_use(auto self) {
        return self.get(&DirectedRouteHeader::hop_count) + 1U;
    }
};

}  // namespace opa

/// In a directed-route SMP the top bit of the status word is the direction.
inline constexpr u16 smp_direction_bit = 0x8000;
inline constexpr u16 smp_status_mask = 0x7FFF;

/// Entry 0 of each path is unused; entry n is the port at hop n.
struct DirectedRouteHeader : Layout<DirectedRouteHeader, 256> {
    static constexpr About about{"DirectedRouteHeader", "14.2.1.2"};
    Elsewhere<0, 32> versions{this};
    Field<bool, 32, 1> direction{this, "direction"};
    Elsewhere<33, 15> status{this};
    Field<u8, 48, 8> hop_pointer{this, "hop_pointer"};
    Field<u8, 56, 8> hop_count{this, "hop_count"};
    Elsewhere<64, 128> common{this};
    Field<Secret<Hex<u64>>, 192, 64> m_key{this, "m_key"};
    Field<Lid, 256, 16> dr_slid{this, "dr_slid"};
    Field<Lid, 272, 16> dr_dlid{this, "dr_dlid"};
    Reserved<288, 224> reserved_288{this};
    Elsewhere<512, 512> data{this};
    Field<Array<u8, 8>, 1024, 512> initial_path{this, "initial_path"};
    Field<Array<u8, 8>, 1536, 512> return_path{this, "return_path"};

    static constexpr std::size_t entries_in_use(auto self) {
        return self.get(&DirectedRouteHeader::hop_count) + 1U;
    }
};

enum class RmppType : u8 { none = 0, data = 1, ack = 2, stop = 3, abort = 4 };

inline constexpr Name rmpp_type_names[] = {
    {RmppType::none, "None"}, {RmppType::data, "Data"},   {RmppType::ack, "Ack"},
    {RmppType::stop, "Stop"}, {RmppType::abort, "Abort"},
};
constexpr Names names_of(RmppType /*tag*/) { return rmpp_type_names; }

/// Why a transfer was stopped or aborted.
enum class RmppStatus : u8 {
    normal = 0,
    resources_exhausted = 1,
    took_too_long = 118,
    bad_length = 119,
    bad_segment_number = 120,
    bad_type = 121,
    window_too_small = 122,
    segment_too_big = 123,
    bad_status = 124,
    unsupported_version = 125,
    too_many_retries = 126,
    unspecified = 127,
};

inline constexpr Name rmpp_status_names[] = {
    {RmppStatus::normal, "normal"},
    {RmppStatus::resources_exhausted, "resources exhausted"},
    {RmppStatus::took_too_long, "took too long"},
    {RmppStatus::bad_length, "inconsistent length"},
    {RmppStatus::bad_segment_number, "inconsistent segment number"},
    {RmppStatus::bad_type, "bad RMPP type"},
    {RmppStatus::window_too_small, "window too small"},
    {RmppStatus::segment_too_big, "segment number too big"},
    {RmppStatus::bad_status, "illegal status"},
    {RmppStatus::unsupported_version, "unsupported version"},
    {RmppStatus::too_many_retries, "too many retries"},
    {RmppStatus::unspecified, "unspecified"},
};
constexpr Names names_of(RmppStatus /*tag*/) { return rmpp_status_names; }

/// In an ACK, `payload_length` is the last segment of the new window.
struct RmppHeader : Layout<RmppHeader, 36> {
    static constexpr About about{"RmppHeader", "13.6.2.1"};
    Elsewhere<0, 192> common{this};
    Field<u8, 192, 8> rmpp_version{this, "rmpp_version"};
    Field<RmppType, 200, 8> rmpp_type{this, "rmpp_type"};
    Field<u8, 208, 5> r_resp_time{this, "r_resp_time"};
    Field<bool, 213, 1> last{this, "last"};
    Field<bool, 214, 1> first{this, "first"};
    Field<bool, 215, 1> active{this, "active"};
    Field<RmppStatus, 216, 8> rmpp_status{this, "rmpp_status"};
    Field<u32, 224, 32> segment_number{this, "segment_number"};
    Field<u32, 256, 32> payload_length{this, "payload_length"};
};

/// `attribute_offset` is the distance between the records of a table, in 8-byte words.
struct SaHeader : Layout<SaHeader, 56> {
    static constexpr About about{"SaHeader", "15.2.1.1"};
    Elsewhere<0, 288> common_and_rmpp{this};
    Field<Secret<Hex<u64>>, 288, 64> sm_key{this, "sm_key"};
    Field<u16, 352, 16> attribute_offset{this, "attribute_offset"};
    Reserved<368, 16> reserved_368{this};
    Field<Hex<u64>, 384, 64> component_mask{this, "component_mask"};
};

struct PerfHeader : Layout<PerfHeader, 64> {
    static constexpr About about{"PerfHeader", "16.1.1",
                                 "NVIDIA's agents have a key. No open source says where, so it "
                                 "is taken to lie where every other class has it."};
    Elsewhere<0, 192> common{this};
    Field<Secret<Hex<u64>>, 192, 64> pm_key{this, "pm_key"};
    Reserved<256, 256> reserved_256{this};
};

/// Connection management adds nothing to the common header.
using CmHeader = MadHeader;

struct BaseboardHeader : Layout<BaseboardHeader, 64> {
    static constexpr About about{"BaseboardHeader", "16.2.1"};
    Elsewhere<0, 192> common{this};
    Field<Secret<Hex<u64>>, 192, 64> b_key{this, "b_key"};
    Reserved<256, 256> reserved_256{this};
};

/// The 32 bytes after the key are the start of a CongestionLog, and otherwise reserved.
struct CongestionHeader : Layout<CongestionHeader, 32> {
    static constexpr About about{"CongestionHeader", "A10.4.1"};
    Elsewhere<0, 192> common{this};
    Field<Secret<Hex<u64>>, 192, 64> cc_key{this, "cc_key"};
};

/// Of classes 0x09 to 0x0C. Their data starts with the key, as far as the specification goes.
struct VendorKeyHeader : Layout<VendorKeyHeader, 32> {
    static constexpr About about{
        "VendorKeyHeader", {}, "mstflint has the key here in 0x09 and 0x0A; the rest is a guess."};
    Elsewhere<0, 192> common{this};
    Field<Secret<Hex<u64>>, 192, 64> vendor_key{this, "vendor_key"};
};

/// Of classes 0x30 to 0x4F.
struct VendorHeader : Layout<VendorHeader, 40> {
    static constexpr About about{"VendorHeader", "16.5.1"};
    Elsewhere<0, 288> common_and_rmpp{this};
    Reserved<288, 8> reserved_288{this};
    Field<Hex<u32>, 296, 24> oui{this, "oui"};
};

namespace opa {

/// The vendor whose class the performance administrator (PA) is.
inline constexpr u32 pa_oui = 0x00066A;

/// The SA's header, with an OUI in place of the key, and no component mask.
struct PaHeader : Layout<PaHeader, 56> {
    static constexpr About about{"PaHeader"};
    Elsewhere<0, 288> common_and_rmpp{this};
    Reserved<288, 8> reserved_288{this};
    Field<Hex<u32>, 296, 24> oui{this, "oui"};
    Reserved<320, 32> reserved_320{this};
    Field<u16, 352, 16> attribute_offset{this, "attribute_offset"};
    Reserved<368, 80> reserved_368{this};
};

}  // namespace opa

/// Every header of InfiniBand.
using Headers =
    RecordList<MadHeader, SmpHeader, DirectedRouteHeader, RmppHeader, SaHeader, PerfHeader,
               BaseboardHeader, CongestionHeader, VendorKeyHeader, VendorHeader>;

}  // namespace ibwire
