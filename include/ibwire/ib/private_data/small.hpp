// The private data of NFS, iSER and IPoIB: a few bytes, the same both ways, and no reason for a reject.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

inline constexpr u16 nfs_rdma_port = 20049;
inline constexpr u16 iser_port = 3260;

/// RFC 8797. A size code of n stands for n + 1 KiB.
struct RpcRdmaConnect : Layout<RpcRdmaConnect, 8> {
    static constexpr About about{"RpcRdmaConnect"};
    static constexpr u32   own_magic = 0xF6AB'0E18;

    Field<Hex<u32>, 0, 32> magic{this, "magic"};
    Field<u8, 32, 8>       format_version{this, "format_version"};
    Reserved<40, 7>        reserved_40{this};
    Field<bool, 47, 1>     remote_invalidation{this, "remote_invalidation"};
    Field<u8, 48, 8>       send_size_code{this, "send_size_code"};
    Field<u8, 56, 8>       receive_size_code{this, "receive_size_code"};
};

struct IserConnect : Layout<IserConnect, 4> {
    static constexpr About about{"IserConnect", {}, "One source: Linux."};

    Field<bool, 0, 1> no_zero_based_addresses{this, "no_zero_based_addresses"};
    Field<bool, 1, 1> no_send_with_invalidate{this, "no_send_with_invalidate"};
    Reserved<2, 30>   reserved_2{this};
};

/// Of connected mode.
struct IpoibConnect : Layout<IpoibConnect, 8> {
    static constexpr About about{"IpoibConnect", {}, "One source: Linux."};
    static constexpr u64   service_prefix = 0x1000'0000'0000'0000;  ///< A service id is this and a QPN.

    Reserved<0, 8>     reserved_0{this};
    Field<u32, 8, 24>  datagram_qpn{this, "datagram_qpn"};
    Field<u32, 32, 32> receive_mtu{this, "receive_mtu", Summary::always};
};

}  // namespace ibwire
