#pragma once

#include <ibwire/fabric/capture.hpp>
#include <ibwire/fabric/detail/overheard.hpp>

namespace ibwire {

class CapturedSweep::Heard {
public:
    detail::OverheardRoutes routes;
    detail::OverheardSa<InfiniBandRecords> sa;
    detail::OverheardSa<OmniPathRecords> opa_sa;
};

IBWIRE_INLINE CapturedSweep::CapturedSweep() : heard_{std::make_unique<Heard>()} {}
IBWIRE_INLINE CapturedSweep::CapturedSweep(CapturedSweep&&) noexcept = default;
IBWIRE_INLINE CapturedSweep& CapturedSweep::operator=(CapturedSweep&&) noexcept = default;
IBWIRE_INLINE CapturedSweep::~CapturedSweep() = default;

IBWIRE_INLINE void CapturedSweep::add(const Message& message) {
    const auto mad = Mad::over(message.bytes);
    if (!mad || !message.error.empty() || !mad->is_response() || !mad->status().is_ok()) return;
    heard_->routes.add(message, *mad);
    if (mad->dialect() == Dialect::omni_path) heard_->opa_sa.add(message, *mad);
    else heard_->sa.add(message, *mad);
}

/// A capture may hold both kinds of sweep, or one and a stray request of the other kind.
IBWIRE_INLINE Result<Discovery> CapturedSweep::finish(std::optional<unsigned> max_hops) const {
    Result<Discovery> by_route = heard_->routes.finish(max_hops);
    Result<Discovery> by_sa = heard_->sa.finish(max_hops);
    if (!by_sa) by_sa = heard_->opa_sa.finish(max_hops);
    const auto size = [](const Result<Discovery>& found) {
        return found ? found->topology.nodes().size() : 0;
    };
    return size(by_sa) > size(by_route) ? std::move(by_sa) : std::move(by_route);
}

}  // namespace ibwire
