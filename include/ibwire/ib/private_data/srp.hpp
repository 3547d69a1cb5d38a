// The login of the SCSI RDMA Protocol. An IU is one of its messages; `it` is from initiator to target.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

enum class SrpBufferFormat : u16 { direct = 2, indirect = 4 };

inline constexpr Name srp_buffer_format_names[] = {
    {SrpBufferFormat::direct, "Direct"},
    {SrpBufferFormat::indirect, "Indirect"},
};
constexpr Names names_of(SrpBufferFormat /*tag*/) { return srp_buffer_format_names; }

struct SrpLogin : Layout<SrpLogin, 64> {
    static constexpr About about{"SrpLogin", {}, "One source: Linux."};
    static constexpr u8    own_opcode = 0x00;

    Field<Hex<u8>, 0, 8>                   srp_opcode{this, "srp_opcode"};
    Reserved<8, 56>                        reserved_8{this};
    Field<Hex<u64>, 64, 64>                srp_tag{this, "srp_tag"};
    Field<u32, 128, 32>                    max_it_iu_length{this, "max_it_iu_length"};
    Reserved<160, 32>                      reserved_160{this};
    Field<Flags<SrpBufferFormat>, 192, 16> buffer_formats{this, "buffer_formats"};
    Field<Hex<u8>, 208, 8>                 srp_flags{this, "srp_flags"};
    Reserved<216, 8>                       reserved_216{this};
    Field<u16, 224, 16>                    immediate_data_offset{this, "immediate_data_offset"};
    Reserved<240, 16>                      reserved_240{this};
    Field<Bytes, 256, 128>                 initiator_port_id{this, "initiator_port_id"};
    Field<Bytes, 384, 128>                 target_port_id{this, "target_port_id", Summary::always};
};

/// The same, packed into what RDMA CM's header leaves.
struct SrpRdmaLogin : Layout<SrpRdmaLogin, 56> {
    static constexpr About about{"SrpRdmaLogin", {}, "One source: Linux."};
    static constexpr u8    own_opcode = 0x00;

    Field<Hex<u64>, 0, 64>                srp_tag{this, "srp_tag"};
    Field<Flags<SrpBufferFormat>, 64, 16> buffer_formats{this, "buffer_formats"};
    Field<Hex<u8>, 80, 8>                 srp_flags{this, "srp_flags"};
    Field<Hex<u8>, 88, 8>                 srp_opcode{this, "srp_opcode"};
    Field<u32, 96, 32>                    max_it_iu_length{this, "max_it_iu_length"};
    Field<Bytes, 128, 128>                initiator_port_id{this, "initiator_port_id"};
    Field<Bytes, 256, 128>                target_port_id{this, "target_port_id", Summary::always};
    Field<u16, 384, 16>                   immediate_data_offset{this, "immediate_data_offset"};
    Reserved<400, 48>                     reserved_400{this};
};

struct SrpLoginResponse : Layout<SrpLoginResponse, 52> {
    static constexpr About about{"SrpLoginResponse", {}, "One source: Linux."};
    static constexpr u8    own_opcode = 0xC0;

    Field<Hex<u8>, 0, 8>                   srp_opcode{this, "srp_opcode"};
    Reserved<8, 24>                        reserved_8{this};
    Field<u32, 32, 32>                     request_limit_delta{this, "request_limit_delta", Summary::always};
    Field<Hex<u64>, 64, 64>                srp_tag{this, "srp_tag"};
    Field<u32, 128, 32>                    max_it_iu_length{this, "max_it_iu_length"};
    Field<u32, 160, 32>                    max_ti_iu_length{this, "max_ti_iu_length"};
    Field<Flags<SrpBufferFormat>, 192, 16> buffer_formats{this, "buffer_formats"};
    Field<Hex<u8>, 208, 8>                 srp_flags{this, "srp_flags"};
    Reserved<216, 200>                     reserved_216{this};
};

enum class SrpReason : u32 {
    no_channel = 0x1'0000,
    no_resources = 0x1'0001,
    iu_too_long = 0x1'0002,
    no_association = 0x1'0003,
    buffer_format = 0x1'0004,
    one_channel_only = 0x1'0005,
    channel_limit = 0x1'0006,
};

inline constexpr Name srp_reason_names[] = {
    {SrpReason::no_channel, "Unable to establish the channel"},  {SrpReason::no_resources, "Insufficient resources"},
    {SrpReason::iu_too_long, "Requested IU length too large"},   {SrpReason::no_association, "Unable to associate the channel"},
    {SrpReason::buffer_format, "Unsupported descriptor format"}, {SrpReason::one_channel_only, "Multiple channels unsupported"},
    {SrpReason::channel_limit, "Channel limit reached"},
};
constexpr Names names_of(SrpReason /*tag*/) { return srp_reason_names; }

struct SrpLoginReject : Layout<SrpLoginReject, 32> {
    static constexpr About about{"SrpLoginReject", {}, "One source: Linux."};
    static constexpr u8    own_opcode = 0xC2;

    Field<Hex<u8>, 0, 8>                   srp_opcode{this, "srp_opcode"};
    Reserved<8, 24>                        reserved_8{this};
    Field<SrpReason, 32, 32>               srp_reason{this, "srp_reason", Summary::always};
    Field<Hex<u64>, 64, 64>                srp_tag{this, "srp_tag"};
    Reserved<128, 64>                      reserved_128{this};
    Field<Flags<SrpBufferFormat>, 192, 16> buffer_formats{this, "buffer_formats"};
    Reserved<208, 48>                      reserved_208{this};

    static constexpr std::optional<SrpReason> refusal(auto self) { return self.get(&SrpLoginReject::srp_reason); }
};

}  // namespace ibwire
