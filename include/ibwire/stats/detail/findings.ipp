#pragma once

#include <ibwire/stats/detail/counter_watch.hpp>
#include <ibwire/stats/detail/join_watch.hpp>
#include <ibwire/stats/detail/port_watch.hpp>
#include <ibwire/stats/detail/trap_watch.hpp>
#include <ibwire/stats/findings.hpp>

namespace ibwire {

/// Hands each message to the watch that wants it.
struct Findings::Watches {
    std::ptrdiff_t room = max_findings;
    detail::PortWatch ports{room};
    detail::CounterWatch counters{room};
    detail::TrapWatch traps{room};
    detail::JoinWatch joins{room};

    template <class... Records>
    static constexpr u64 ids_of = ((u64{1} << Records::attribute.id) | ...);

    /// Calls `visit(View<R>)` for each record, if they are `R`s.
    template <Record R>
    static bool each(const Dissection& seen, auto&& visit) {
        if (seen.layout() != &info<R>) return false;
        for (const ByteSpan record : seen.records()) visit(detail::view_at<R>(record.data()));
        return true;
    }

    void see_smp_reply(const Dissection& seen, const detail::Sighting& now) {
        const auto see = [&](auto record) { ports.see(now, record); };
        if (each<PortInfo>(seen, see) || each<NodeInfo>(seen, see)) return;
        each<SMInfo>(seen, [&](auto sm) { ports.see(now, sm, now.message.source.lid); });
    }

    [[gnu::noinline]] void see_perf_reply(const Dissection& seen, const detail::Sighting& now) {
        if (each<ClassPortInfo>(seen, [&](auto agent) { counters.see(now, agent); })) return;
        if (!seen.records().empty()) counters.see(now, *seen.attribute(), seen.records()[0]);
    }

    [[gnu::noinline]] void see_sa(const Dissection& seen, const Pairing& pairing,
                                  const detail::Sighting& now) {
        const bool is_reply = now.mad.is_response();
        if (seen.attribute() == nullptr) return;
        if (seen.attribute()->record == &info<MCMemberRecord>) {
            if (pairing.role == Pairing::Role::reply) joins.see_answer(now, pairing.request.frame);
            const bool is_join =
                pairing.role == Pairing::Role::request && now.mad.method() == Method::set;
            each<MCMemberRecord>(seen, [&](auto member) {
                if (is_join) joins.see_join(now, member, *seen.mask());
                else if (is_reply && now.mad.method() != Method::delete_resp)
                    joins.see_group(member);
            });
        } else if (is_reply) {
            each<PortInfoRecord>(seen, [&](auto record) { ports.see(now, record); });
            each<SMInfoRecord>(seen, [&](auto record) {
                ports.see(now, record.get(&SMInfoRecord::sm_info), record.get(&SMInfoRecord::lid));
            });
        }
    }

    [[gnu::noinline]] void see_notice(const Dissection& seen, const Pairing& pairing,
                                      const detail::Sighting& now) {
        // Each class's notice starts with the common one.
        if (pairing.role == Pairing::Role::request &&
            now.mad.attribute_id() == Notice::attribute.id && !seen.records().empty()) {
            if (const auto notice = view<Notice>(seen.records()[0])) traps.see(now, *notice);
        }
    }
};

IBWIRE_INLINE Findings::Findings()
    : watches_{std::make_unique<Watches>()},
      smp_attributes_{Watches::ids_of<PortInfo, NodeInfo, SMInfo, Notice>} {}
IBWIRE_INLINE Findings::Findings(Findings&& other) noexcept = default;
IBWIRE_INLINE Findings& Findings::operator=(Findings&& other) noexcept = default;
IBWIRE_INLINE Findings::~Findings() = default;

IBWIRE_HOT_LOOP [[gnu::noinline]] IBWIRE_INLINE void
Findings::watch(const Dissection& seen, const Pairing& pairing, bool selected) {
    const Mad mad = *seen.mad();
    if (mad.dialect() != Dialect::infiniband && mad.mgmt_class() != MgmtClass::perf) return;
    const detail::Sighting now{seen.message(), mad, selected};
    if (mad.method() == Method::trap || mad.method() == Method::report)
        return watches_->see_notice(seen, pairing, now);
    if (mad.mgmt_class() == MgmtClass::subn_adm) return watches_->see_sa(seen, pairing, now);
    if (mad.method() != Method::get_resp) return;
    if (is_smp(mad.mgmt_class())) watches_->see_smp_reply(seen, now);
    else if (mad.mgmt_class() == MgmtClass::perf) watches_->see_perf_reply(seen, now);
}

IBWIRE_INLINE std::vector<Finding> Findings::list() const {
    std::vector<Finding> all;
    watches_->ports.report(all);
    watches_->counters.report(all);
    watches_->traps.report(all);
    watches_->joins.report(all);
    for (Finding& finding : all) watches_->ports.complete(finding.site);
    std::ranges::sort(all, {}, [](const Finding& each) {
        return std::tie(each.kind, each.frame, each.site.lid, each.site.port, each.what);
    });
    return all;
}

IBWIRE_INLINE u64 Findings::left_out() const {
    return static_cast<u64>(std::max<std::ptrdiff_t>(0, -watches_->room));
}

}  // namespace ibwire
