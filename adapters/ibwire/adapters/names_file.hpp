// Reading the names of a fabric's nodes from files of any kind that has them.
#pragma once

#include <ibwire/fabric/directory.hpp>

namespace ibwire {

/// Names, and what they lack.
struct LoadedNames {
    FabricDirectory directory;
    std::vector<std::string> warnings;
};

/// Each of `paths` is a topology, a node name map, or a capture that holds a sweep. `captures` are
/// those whose traffic is to be named. If they are files that can be read twice, they say where
/// routes start, and they give the topology where no path does.
Result<LoadedNames> load_names(std::span<const std::string> paths,
                               std::span<const std::string> captures = {});

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/detail/names_file.ipp>
#endif
