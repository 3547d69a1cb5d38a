// What a capture shows to be wrong with the fabric itself.
#pragma once

#include <ibwire/capture/transactions.hpp>
#include <ibwire/dissection.hpp>
#include <ibwire/mad/route.hpp>
#include <ibwire/stats/tally.hpp>

#include <memory>

namespace ibwire {

/// The gravest come first.
enum class FindingKind : u8 { port_down, sm_change, failed_join, error_counter, slow_link, trap };

inline constexpr Name finding_kind_names[] = {
    {FindingKind::port_down, "port_down"},     {FindingKind::sm_change, "sm_change"},
    {FindingKind::failed_join, "failed_join"}, {FindingKind::error_counter, "error_counter"},
    {FindingKind::slow_link, "slow_link"},     {FindingKind::trap, "trap"},
};
constexpr Names names_of(FindingKind /*tag*/) { return finding_kind_names; }

/// A node, and perhaps one of its ports, by all that the capture shows of it. The rest is zero.
struct Site {
    AnyLid lid;
    Guid guid = {};                             ///< Of the node, or of one of its ports.
    std::optional<Route> route = std::nullopt;  ///< By which it was asked.
    std::optional<u8> port = std::nullopt;
};

/// One thing that is wrong, how often it showed, and the first frame in which it did.
struct Finding : Occurrences {
    FindingKind kind{};
    Site site;
    std::string what;  ///< In our own words, with no text from the wire.
};

/// Past this many, further findings are only counted.
inline constexpr std::size_t max_findings = 16'383;

/// Past this many nodes, routes, groups or open joins, one not heard of lately is forgotten.
inline constexpr std::size_t max_watched = 65'535;

/// Watches the traffic of an InfiniBand fabric for traps, ports that go down, error counters, slow
/// links, a change of master SM, and failed joins. A healthy sweep gives none.
class Findings {
public:
    Findings();
    Findings(Findings&& other) noexcept;
    Findings& operator=(Findings&& other) noexcept;
    ~Findings();

    /// Takes any message. It learns from all, and makes findings only of those that are `selected`.
    void observe(const Dissection& seen, const Pairing& pairing, bool selected = true) {
        if (seen.mad() && may_matter(*seen.mad())) watch(seen, pairing, selected);
    }

    /// By kind, and then in the order of their first frames.
    std::vector<Finding> list() const;

    /// How often a finding was left out at the limit.
    u64 left_out() const;

private:
    struct Watches;

    /// Most of a sweep is requests, and tables that show no fault.
    bool may_matter(Mad mad) const {
        if (!is_smp(mad.mgmt_class())) return mad.method() != Method::get;
        return mad.method() != Method::get && mad.method() != Method::set &&
               mad.attribute_id() < 64 && (smp_attributes_ >> mad.attribute_id() & 1) != 0;
    }

    void watch(const Dissection& seen, const Pairing& pairing, bool selected);

    std::unique_ptr<Watches> watches_;
    u64 smp_attributes_;  // A bit for the id of each that is watched.
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/stats/detail/findings.ipp>
#endif
