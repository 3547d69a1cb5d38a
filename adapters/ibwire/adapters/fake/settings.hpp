// How a fake subnet manager is set up.
#pragma once

#include <ibwire/core/gid.hpp>
#include <ibwire/mad/codes.hpp>

namespace ibwire::fake {

namespace detail {
struct DialectAgent;
struct Stock;

/// The attributes that an SA of this dialect serves beside InfiniBand's.
template <class Dialect>
std::span<const Stock> extra_stock(Dialect dialect);

/// What answers for the nodes of this dialect, or null for InfiniBand.
template <class Dialect>
const DialectAgent* dialect_agent(Dialect dialect);
}  // namespace detail

/// Stands for a `Dialect`. A program that gives none does not compile the Omni-Path SA.
class DialectSetting {
public:
    constexpr DialectSetting() = default;

    template <std::same_as<Dialect> Given>
    constexpr DialectSetting(Given dialect)
        : dialect_{dialect}, stock_{detail::extra_stock<Given>},
          agent_{detail::dialect_agent<Given>} {}

    constexpr operator Dialect() const { return dialect_; }

    /// For the SA's own use.
    auto stock_function() const { return stock_; }

    /// For the nodes' own use.
    const detail::DialectAgent* agent() const {
        return agent_ != nullptr ? agent_(dialect_) : nullptr;
    }

private:
    Dialect dialect_ = Dialect::infiniband;
    std::span<const detail::Stock> (*stock_)(Dialect) = nullptr;
    const detail::DialectAgent* (*agent_)(Dialect) = nullptr;
};

/// The fake subnet manager's options. The defaults are those of OpenSM on ibsim.
struct Settings {
    DialectSetting dialect = {};  ///< InfiniBand, unless another is given.
    u64 prefix = Gid::link_local_prefix;
    /// Requests that carry it are trusted; those with another nonzero key, dropped.
    u64 sa_key = 1;
    u16 multicast_lids = 1024;
    std::size_t max_table_bytes = std::size_t{256} << 20;  ///< A longer reply is NO_RESOURCES.
    std::size_t logged_requests = 10'000;                  ///< How many of the latest are kept.
    /// False leaves the fabric unconfigured and without an SA, for a subnet manager of your own.
    bool managed = true;
};

}  // namespace ibwire::fake
