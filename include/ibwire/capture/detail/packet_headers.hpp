// The headers around a MAD. Omni-Path's 9B packets have InfiniBand's.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire::detail::packet {

/// The record header of Endace's format, in which ibdump and opapacketcapture store packets.
struct Erf : Layout<Erf, 16> {
    static constexpr About about{"Erf"};
    Field<LittleEndian<u64>, 0, 64> timestamp{this, "timestamp"};  // Seconds, 32.32 fixed point.
    Field<bool, 64, 1> extended{this, "extended"};
    Field<u8, 65, 7> type{this, "type"};
    Field<u8, 72, 8> flags{this, "flags"};
    Field<u16, 80, 16> record_length{this, "record_length"};
    Field<u16, 96, 16> loss_count{this, "loss_count"};
    Field<u16, 112, 16> wire_length{this, "wire_length"};

    static constexpr u8 infiniband = 21, infiniband_link = 25, opa_snoop = 28, opa_9b = 29;
    static constexpr u8 varying_length = 0x04;

    static constexpr bool is_ethernet(u8 code) {
        return code == 2 || code == 11 || code == 16 || code == 20;
    }
};

/// What the Omni-Path driver puts before a snooped packet.
struct OpaSnoop : Layout<OpaSnoop, 16> {
    static constexpr About about{"OpaSnoop"};
    Field<u8, 0, 8> port{this, "port"};
    Field<u8, 8, 8> direction{this, "direction"};
    Reserved<16, 48> reserved_16{this};
    Field<LittleEndian<u64>, 64, 64> hardware_status{this, "hardware_status"};

    static constexpr u64 sent_bypass = u64{1} << 28;

    /// Whether the packet is not a 9B one, and so in practice a 16B one.
    static constexpr bool is_bypass(auto self) {
        const u64 status = self.get(&OpaSnoop::hardware_status);
        const u8 way = self.get(&OpaSnoop::direction);
        return way == 0 ? (status & sent_bypass) != 0 : way == 1 && (status >> 12 & 7) == 4;
    }
};

struct Lrh : Layout<Lrh, 8> {
    static constexpr About about{"Lrh", "7.7"};
    Field<u8, 0, 4> vl{this, "vl"};
    Field<u8, 4, 4> link_version{this, "link_version"};
    Field<u8, 8, 4> sl{this, "sl"};
    Reserved<12, 2> reserved_12{this};
    Field<u8, 14, 2> next_header{this, "next_header"};
    Field<Lid, 16, 16> dlid{this, "dlid"};
    Reserved<32, 4> reserved_32{this};
    // In words, up to and with the ICRC. The top bit is Omni-Path's, and zero on InfiniBand.
    Field<u16, 36, 12> packet_length{this, "packet_length"};
    Field<Lid, 48, 16> slid{this, "slid"};

    static constexpr u8 raw_follows = 0, bth_follows = 2, grh_follows = 3;
};

/// The raw header of a packet that a switch mirrors, and the word between it and that packet.
struct MirrorHeader : Layout<MirrorHeader, 8> {
    static constexpr About about{"MirrorHeader"};
    Reserved<0, 16> reserved_0{this};
    Field<u16, 16, 16> ether_type{this, "ether_type"};
    Reserved<32, 32> reserved_32{this};

    static constexpr u16 mirrored = 0x1123;
};

/// Also the IPv6 header.
struct Grh : Layout<Grh, 40> {
    static constexpr About about{"Grh", "8.3"};
    Field<u8, 0, 4> ip_version{this, "ip_version"};
    Field<u8, 4, 8> traffic_class{this, "traffic_class"};
    Field<u32, 12, 20> flow_label{this, "flow_label"};
    Field<u16, 32, 16> payload_length{this, "payload_length"};
    Field<u8, 48, 8> next_header{this, "next_header"};
    Field<u8, 56, 8> hop_limit{this, "hop_limit"};
    Field<Gid, 64, 128> sgid{this, "sgid"};
    Field<Gid, 192, 128> dgid{this, "dgid"};

    static constexpr u8 bth_follows = 0x1B;
};

struct Bth : Layout<Bth, 12> {
    static constexpr About about{"Bth", "9.2"};
    Field<u8, 0, 8> opcode{this, "opcode"};
    Elsewhere<8, 1> solicited_event{this};
    Field<bool, 9, 1> four_more_pads{this, "four_more_pads"};  // Only in a 16B packet.
    Field<u8, 10, 2> pad_count{this, "pad_count"};
    Field<u8, 12, 4> version{this, "version"};
    Field<PKey, 16, 16> p_key{this, "p_key"};
    Elsewhere<32, 8> congestion{this};
    Field<u32, 40, 24> destination_qp{this, "destination_qp"};
    Elsewhere<64, 8> acknowledge_request{this};
    Field<u32, 72, 24> psn{this, "psn"};

    static constexpr u32 no_psn = 1 << 24;  // Stands for that of a packet without a BTH.
    static constexpr u8 ud_send = 0x64;

    /// Whether `code` is an opcode of RC, UC or XRC.
    static constexpr bool is_connected(u8 code) { return code < 0x40 || code >> 5 == 5; }
};

struct Deth : Layout<Deth, 8> {
    static constexpr About about{"Deth", "9.3.2"};
    Field<u32, 0, 32> q_key{this, "q_key"};
    Reserved<32, 8> reserved_32{this};
    Field<u32, 40, 24> source_qp{this, "source_qp"};

    static constexpr u32 gsi_q_key = 0x8001'0000;
};

struct Ipv4Header : Layout<Ipv4Header, 20> {
    static constexpr About about{"Ipv4Header"};
    Field<u8, 0, 4> version{this, "version"};
    Field<u8, 4, 4> header_words{this, "header_words"};
    Elsewhere<8, 43> service_to_flags{this};
    Field<u16, 51, 13> fragment_offset{this, "fragment_offset"};
    Field<u8, 64, 8> time_to_live{this, "time_to_live"};
    Field<u8, 72, 8> protocol{this, "protocol"};
    Field<u16, 80, 16> checksum{this, "checksum"};
    Field<u32, 96, 32> source{this, "source"};
    Field<u32, 128, 32> destination{this, "destination"};
};

struct Udp : Layout<Udp, 8> {
    static constexpr About about{"Udp"};
    Field<u16, 0, 16> source_port{this, "source_port"};
    Field<u16, 16, 16> destination_port{this, "destination_port"};
    Field<u16, 32, 16> length{this, "length"};
    Field<u16, 48, 16> checksum{this, "checksum"};

    static constexpr u8 ip_protocol = 17;
    static constexpr u16 roce_port = 4791, vxlan_port = 4789;
    static constexpr std::size_t vxlan_header_size = 8;
};

/// RFC 2784 and RFC 2890. Each of the three flags adds a word to it.
struct Gre : Layout<Gre, 4> {
    static constexpr About about{"Gre"};
    Field<bool, 0, 1> has_checksum{this, "has_checksum"};
    Field<bool, 1, 1> has_routing{this, "has_routing"};
    Field<bool, 2, 1> has_key{this, "has_key"};
    Field<bool, 3, 1> has_sequence{this, "has_sequence"};
    Reserved<4, 9> reserved_4{this};
    Field<u8, 13, 3> version{this, "version"};
    Field<u16, 16, 16> protocol{this, "protocol"};

    static constexpr u8 ip_protocol = 47;
    static constexpr u16 ethernet = 0x6558, erspan = 0x88BE, erspan_3 = 0x22EB, nvidia = 0x8949;
    static constexpr std::size_t erspan_2_header_size = 8, nvidia_header_size = 22;
};

struct Erspan3 : Layout<Erspan3, 12> {
    static constexpr About about{"Erspan3"};
    Elsewhere<0, 81> session_and_time{this};
    Field<u8, 81, 5> frame_type{this, "frame_type"};
    Elsewhere<86, 9> hardware_and_direction{this};
    Field<bool, 95, 1> has_subheader{this, "has_subheader"};

    static constexpr u8 ethernet = 0, ip = 2;
    static constexpr std::size_t subheader_size = 8;
};

inline constexpr std::size_t icrc_size = 4;

}  // namespace ibwire::detail::packet
