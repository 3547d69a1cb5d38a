// A list of record types. Naming one costs nothing to compile until it is walked.
#pragma once

#include <ibwire/core/coding.hpp>

namespace ibwire {

/// A list of record types, as `Registry::with` takes one.
template <Record... Records>
struct RecordList {
    /// Calls `visit(std::type_identity<R>{})` for each record.
    static constexpr void for_each(auto&& visit) { (visit(std::type_identity<Records>{}), ...); }

    /// This list, then another.
    template <Record... More>
    constexpr RecordList<Records..., More...> operator+(RecordList<More...> /*more*/) const {
        return {};
    }
};

}  // namespace ibwire
