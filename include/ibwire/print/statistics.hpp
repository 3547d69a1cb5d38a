// Statistics as one screen of text, worst first.
#pragma once

#include <ibwire/capture/node_directory.hpp>
#include <ibwire/print/output.hpp>
#include <ibwire/stats/statistics.hpp>

namespace ibwire {

/// Gives the name of a node, or no text if it knows none. The name is escaped when it is printed.
using SiteNames = std::function<std::string(const Site&)>;

/// The names that `directory` has for a site's GUID, LID or route. None if it is null.
SiteNames site_names(const NodeDirectory* directory IBWIRE_LIFETIMEBOUND);

/// The attribute's name, or its id in hexadecimal.
std::string attribute_name(Topic topic, const Registry& known = registry);

/// What `ibwire stats` prints. With `names`, findings and connections show their nodes' names.
void print(Output& out, const Statistics& statistics, const SiteNames& names = {});

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/print/detail/statistics.ipp>
#endif
