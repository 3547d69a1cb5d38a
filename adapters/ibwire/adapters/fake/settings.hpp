// How a fake subnet manager is set up.
#pragma once

#include <ibwire/core/gid.hpp>
#include <ibwire/mad/codes.hpp>

namespace ibwire::fake {

/// The fake subnet manager's options. The defaults are those of OpenSM on ibsim.
struct Settings {
    Dialect dialect = Dialect::infiniband;
    u64 prefix = Gid::link_local_prefix;
    /// Requests that carry it are trusted; those with another nonzero key, dropped.
    u64 sa_key = 1;
    u16 multicast_lids = 1024;
    std::size_t max_table_bytes = std::size_t{256} << 20;  ///< A longer reply is NO_RESOURCES.
    std::size_t logged_requests = 10'000;                  ///< How many of the latest are kept.
};

}  // namespace ibwire::fake
