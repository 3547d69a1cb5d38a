// Choosing messages.
#pragma once

#include <ibwire/capture/node_directory.hpp>
#include <ibwire/capture/transactions.hpp>
#include <ibwire/dissection.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace ibwire {

/// The numbers from `first` to `last`.
struct NumberRange {
    u64 first = 0;
    u64 last = ~u64{0};

    /// Whether `number` is one of them.
    constexpr bool has(u64 number) const { return number >= first && number <= last; }
};

/// A message passes if it matches some entry of each list that has any.
struct Filter {
    std::vector<MgmtClass> classes;
    std::vector<Method> methods;
    std::vector<Attribute> attributes;  ///< `MgmtClass::any` takes the id in every class.
    std::vector<Lid> lids;              ///< At either end.
    std::vector<u64> tids;              ///< One of 32 bits matches the lower half, as logs give it.
    bool errors_only = false;           ///< An error status, a reject, or damage.

    std::vector<NumberRange> lid_ranges = {};  ///< One list with `lids`, and for long LIDs too.
    std::vector<NumberRange> frames = {};
    std::vector<Guid> nodes = {};          ///< Node GUIDs, at either end of a LID or a route.
    const NodeDirectory* names = nullptr;  ///< Says where `nodes` are. It must outlive the filter.
    /// Any further test, such as a `MessageCondition`'s.
    std::function<bool(const Dissection&, const Pairing&)> where = {};
    /// Only requests that get no reply. No one message tells, so this is for `Statistics`; to see
    /// the requests themselves, use `WaitingRequests`.
    bool unanswered_only = false;

    /// `pairing` matters only to `where`.
    bool passes(const Dissection& seen, const Pairing& pairing = {}) const {
        return (!errors_only || seen.failed() || seen.refusal()) && selects(seen, pairing);
    }

    /// As `passes`, but for `errors_only`.
    bool selects(const Dissection& seen, const Pairing& pairing = {}) const {
        const u64 frame = seen.message().frame;
        return any(frames, [&](NumberRange range) { return range.has(frame); }) &&
               ((lids.empty() && lid_ranges.empty()) || has_lid(seen)) && has_header(seen) &&
               (nodes.empty() || has_node(seen)) && (!where || where(seen, pairing));
    }

    /// Whether it `selects` every message.
    bool selects_all() const {
        return classes.empty() && methods.empty() && attributes.empty() && lids.empty() &&
               tids.empty() && lid_ranges.empty() && frames.empty() && nodes.empty() && !where;
    }

private:
    bool has_header(const Dissection& seen) const {
        if (!seen.mad())
            return classes.empty() && methods.empty() && attributes.empty() && tids.empty();
        const Mad mad = *seen.mad();
        return any(classes, [&](MgmtClass wanted) { return wanted == mad.mgmt_class(); }) &&
               any(methods, [&](Method wanted) { return wanted == mad.method(); }) &&
               any(attributes, [&](Attribute wanted) { return is_named(mad, wanted); }) &&
               any(tids,
                   [&](u64 tid) { return tid == mad.tid() || tid == static_cast<u32>(mad.tid()); });
    }

    static bool any(const auto& wanted, auto matches) {
        return wanted.empty() || std::any_of(wanted.begin(), wanted.end(), matches);
    }

    static bool is_named(Mad mad, Attribute attribute) {
        return attribute.mgmt_class == MgmtClass::any ? attribute.id == mad.attribute_id()
                                                      : mad.names(attribute);
    }

    [[gnu::noinline]] bool has_lid(const Dissection& seen) const {
        const auto wanted = [this](AnyLid lid) {
            const auto within = [lid](NumberRange range) { return range.has(lid.value()); };
            return std::find(lids.begin(), lids.end(), lid) != lids.end() ||
                   std::any_of(lid_ranges.begin(), lid_ranges.end(), within);
        };
        if (wanted(seen.message().source.lid) || wanted(seen.message().destination.lid))
            return true;
        const auto way = seen.mad() ? captured_way_of(*seen.mad()) : std::nullopt;
        return way && (wanted(way->dr_slid) || wanted(way->dr_dlid));
    }

    [[gnu::noinline]] bool has_node(const Dissection& seen) const {
        const NamedEnds ends = names != nullptr ? names->ends_of(seen.message()) : NamedEnds{};
        return any(nodes, [&](Guid guid) {
            return (ends.source != nullptr && ends.source->guid == guid) ||
                   (ends.destination != nullptr && ends.destination->guid == guid);
        });
    }
};

}  // namespace ibwire
