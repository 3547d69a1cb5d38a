// Statistics as one JSON object.
#pragma once

#include <ibwire/print/statistics.hpp>

namespace ibwire {

/// What `ibwire stats --json` prints. With `names`, findings and connections have their nodes'
/// names.
void print_json(Output& out, const Statistics& all, const SiteNames& names = {});

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/statistics_json.ipp>
#endif
