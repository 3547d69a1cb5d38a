// What `ibwire sa` does differently on Omni-Path.
#pragma once

#include "query/query.hpp"

#include <ibwire/client/transport.hpp>

namespace ibwire::tool {

/// Takes opasaquery's names for records and its five lists, and adds to the query what an
/// Omni-Path SA needs but was not given. Mistakes are left for the caller's parsing to report.
void adapt_to_omni_path(SaOptions& options, const Port& local);

}  // namespace ibwire::tool
