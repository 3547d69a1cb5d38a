// The IP addresses and ports that RDMA CM puts in a service id and in private data.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

/// The port that an RDMA CM service id names, or nothing for any other service.
constexpr std::optional<u16> rdma_cm_port(u64 service_id) {
    if (service_id >> 24 != 1) return std::nullopt;
    return static_cast<u16>(service_id);
}

/// What RDMA CM takes of a request's private data. The rest is its user's.
inline constexpr std::size_t rdma_cm_header_size = 36;

/// The `Size` bytes of private data of a request over IPv4.
template <unsigned Size>
struct RdmaCmIpv4 : Layout<RdmaCmIpv4<Size>, Size> {
    static constexpr About about{"RdmaCmIpv4", "A11.4"};

    Field<u8, 0, 4>                   major_version{this, "major_version"};
    Field<u8, 4, 4>                   minor_version{this, "minor_version"};
    Field<u8, 8, 4>                   ip_version{this, "ip_version"};
    Reserved<12, 4>                   reserved_12{this};
    Field<u16, 16, 16>                source_port{this, "source_port", Summary::always};
    Reserved<32, 96>                  reserved_32{this};
    Field<Ipv4, 128, 32>              source_ip{this, "source_ip", Summary::always};
    Reserved<160, 96>                 reserved_160{this};
    Field<Ipv4, 256, 32>              destination_ip{this, "destination_ip", Summary::always};
    Field<Bytes, 288, Size * 8 - 288> consumer_data{this, "consumer_data"};
};

/// The same over IPv6.
template <unsigned Size>
struct RdmaCmIpv6 : Layout<RdmaCmIpv6<Size>, Size> {
    static constexpr About about{"RdmaCmIpv6", "A11.4"};

    Field<u8, 0, 4>                   major_version{this, "major_version"};
    Field<u8, 4, 4>                   minor_version{this, "minor_version"};
    Field<u8, 8, 4>                   ip_version{this, "ip_version"};
    Reserved<12, 4>                   reserved_12{this};
    Field<u16, 16, 16>                source_port{this, "source_port", Summary::always};
    Field<Gid, 32, 128>               source_ip{this, "source_ip", Summary::always};
    Field<Gid, 160, 128>              destination_ip{this, "destination_ip", Summary::always};
    Field<Bytes, 288, Size * 8 - 288> consumer_data{this, "consumer_data"};
};

/// The layout of a request's private data, or null if it is not RDMA CM's.
template <ByteLike Byte, std::size_t Size>
constexpr const RecordInfo* rdma_cm_layout(u64 service_id, std::span<Byte, Size> private_data) {
    using Ipv4Data = RdmaCmIpv4<Size>;
    const View<Ipv4Data, Byte> data{private_data};
    if (!rdma_cm_port(service_id) || data.get(&Ipv4Data::major_version) != 0) return nullptr;
    switch (data.get(&Ipv4Data::ip_version)) {
    case 4: return info_of<Ipv4Data>();
    case 6: return info_of<RdmaCmIpv6<Size>>();
    default: return nullptr;
    }
}

}  // namespace ibwire
