// A MAD with its time and both ends, as seen on a link.
#pragma once

#include <ibwire/core/gid.hpp>
#include <ibwire/mad/any_lid.hpp>

namespace ibwire {

/// One end of a datagram.
struct Address {
    AnyLid lid;  ///< Zero on RoCE; permissive on a directed route.
    u32 qp = 1;  ///< 0 for SMPs.
    u8 sl = 0;
    PKey p_key = PKey::default_full;
    std::optional<Gid> gid = std::nullopt;  ///< From the GRH or the IP header, if there is one.

    friend constexpr bool operator==(const Address&, const Address&) = default;
};

/// One MAD, or one whole RMPP transfer. Its views last until its source yields the next.
struct Message {
    u64 frame = 0;    ///< Wireshark's number for the frame that completed it.
    u64 time_ns = 0;  ///< Of that frame, since 1970.
    Address source;
    Address destination;
    ByteSpan bytes;          ///< For `Mad::parse`. A transfer has its headers once, then all data.
    std::string_view error;  ///< Empty, or why `bytes` is damaged or incomplete.
};

}  // namespace ibwire
