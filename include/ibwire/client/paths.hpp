// Paths between two ports, named by LID or by GID.
#pragma once

#include <ibwire/client/calls/sa.hpp>
#include <ibwire/ib/path.hpp>

namespace ibwire::sa {

/// What can name an end of a path.
template <class T>
concept PathEnd = std::derived_from<T, Lid> || std::same_as<T, Gid>;

/// Reversible paths, as a connection needs. Set more fields to ask for more.
template <PathEnd Source, PathEnd Destination>
constexpr Query<PathRecord> between(Source source, Destination destination) {
    Query<PathRecord> query;
    if constexpr (std::derived_from<Source, Lid>) query.set(&PathRecord::slid, source);
    else query.set(&PathRecord::sgid, source);
    if constexpr (std::derived_from<Destination, Lid>) query.set(&PathRecord::dlid, destination);
    else query.set(&PathRecord::dgid, destination);
    const auto is_long = [](const auto& end) {
        if constexpr (requires { end.is_long(); }) return end.is_long();
        else return false;
    };
    // A PathRecord has 16 bits for a LID.
    if (is_long(source) || is_long(destination))
        query.refuse("a path to or from a LID above 0xBFFF is asked for by GID");
    return query.set(&PathRecord::reversible, true);
}

/// The path that the SA prefers.
Call<PathRecord, Value<PathRecord>> path(PathEnd auto source, PathEnd auto destination) {
    // Every SA heeds these fields, so the reply needs no sifting.
    const auto query = between(source, destination).set(&PathRecord::numb_path, 1);
    return request(Method::get, query, read_record<PathRecord>);
}

/// As many paths as a query can ask for. There are several where a port has several LIDs.
Call<PathRecord, Records<PathRecord>> paths(PathEnd auto source, PathEnd auto destination) {
    return get_table(between(source, destination).set(&PathRecord::numb_path, 127));
}

}  // namespace ibwire::sa
