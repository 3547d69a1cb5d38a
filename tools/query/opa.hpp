// What `ibwire sa` does differently on Omni-Path.
#pragma once

#include "query/query.hpp"

#include <ibwire/client/untyped.hpp>

namespace ibwire::tool {

/// Takes the names of opasaquery's five lists, each of which is one field of the node records.
void take_list_names(SaOptions& options);

/// Adds to `query` what an Omni-Path SA needs in one of `layout`, and was not given.
void complete_for_omni_path(const RecordInfo& layout, UntypedQuery& query, Gid local);

}  // namespace ibwire::tool
