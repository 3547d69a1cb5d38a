// Choosing messages.
#pragma once

#include <ibwire/dissection.hpp>

#include <algorithm>
#include <vector>

namespace ibwire {

/// A message passes if it matches some entry of each list that has any.
struct Filter {
    std::vector<MgmtClass> classes;
    std::vector<Method> methods;
    std::vector<Attribute> attributes;  ///< `MgmtClass::any` takes the id in every class.
    std::vector<Lid> lids;              ///< At either end.
    std::vector<u64> tids;              ///< One of 32 bits matches the lower half, as logs give it.
    bool errors_only = false;           ///< An error status, a reject, or damage.

    bool passes(const Dissection& seen) const {
        return (!errors_only || seen.failed() || seen.refusal()) && selects(seen);
    }

    /// As `passes`, but for `errors_only`.
    bool selects(const Dissection& seen) const {
        if (!any(lids, [&](Lid lid) { return involves(seen, lid); })) return false;
        if (!seen.mad())
            return classes.empty() && methods.empty() && attributes.empty() && tids.empty();
        const Mad mad = *seen.mad();
        return any(classes, [&](MgmtClass wanted) { return wanted == mad.mgmt_class(); }) &&
               any(methods, [&](Method wanted) { return wanted == mad.method(); }) &&
               any(attributes, [&](Attribute wanted) { return names(mad, wanted); }) &&
               any(tids,
                   [&](u64 tid) { return tid == mad.tid() || tid == static_cast<u32>(mad.tid()); });
    }

private:
    static bool any(const auto& wanted, auto matches) {
        return wanted.empty() || std::any_of(wanted.begin(), wanted.end(), matches);
    }

    static bool names(Mad mad, Attribute attribute) {
        return attribute.mgmt_class == MgmtClass::any ? attribute.id == mad.attribute_id()
                                                      : mad.names(attribute);
    }

    static bool involves(const Dissection& seen, Lid lid) {
        if (seen.message().source.lid == lid || seen.message().destination.lid == lid) return true;
        const auto route = seen.mad() ? seen.mad()->route() : std::nullopt;
        return route && (route->get(&DirectedRouteHeader::dr_slid) == lid ||
                         route->get(&DirectedRouteHeader::dr_dlid) == lid);
    }
};

}  // namespace ibwire
