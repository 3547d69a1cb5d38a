// Findings from the SA's tables, which know a port by its LID.
#pragma once

#include <ibwire/fabric/detail/assembly.hpp>
#include <ibwire/mad/table.hpp>

namespace ibwire::detail {

/// The nodes must come first. A record of a LID that no node has is passed over: the tables are not
/// of one instant, and the gap that it leaves is reported.
class SaFindings {
public:
    FoundFabric findings;

    /// Port `number` of the node that has `lid`, if there is one.
    Place place(AnyLid lid, u8 number) const {
        const Place found{owner(lid).node, number};
        return findings.has(found) && (number != 0 || findings.node(found).is_switch()) ? found
                                                                                        : Place{};
    }

    /// The end port whose base LID this is, if there is one.
    Place owner(AnyLid lid) const {
        if (lid.value() < owners_.size()) return owners_[lid.value()];
        const auto found = long_owners_.find(lid);
        return found != long_owners_.end() ? found->second : Place{};
    }

    /// Any of the four records, of either dialect. Each is known by a field that only it has.
    template <class R>
    void add(View<R> record) {
        if constexpr (requires { &R::node_info; }) {
            const Result<Place> met = findings.meet(record.get(&R::node_info));
            if (met) add_owner(record.get(&R::lid), *met, record.get(&R::node_description).str());
        } else if constexpr (requires { &R::port_info; }) {
            const Place at = place(record.get(&R::endport_lid), record.get(&R::port_num));
            if (at) findings.note(at, record.get(&R::port_info));
        } else if constexpr (requires { &R::switch_info; }) {
            const Place at = place(record.get(&R::lid), 0);
            if (at) findings.note(at, record.get(&R::switch_info));
        } else {
            const Place near = place(record.get(&R::from_lid), record.get(&R::from_port));
            const Place far = place(record.get(&R::to_lid), record.get(&R::to_port));
            if (near.number != 0 && far.number != 0) findings.link(near, far, false);
        }
    }

    Result<Discovery> finish(AnyLid start, std::optional<unsigned> max_hops) const {
        const Place home = owner_among_all(start);
        if (!home) return Error::malformed("the SA lists no port with LID " + to_string(start));
        return Assembly{findings, {home, max_hops, true}}.finish();
    }

private:
    void add_owner(AnyLid lid, Place port, std::string name) {
        if (lid.value() < owners_.size()) owners_[lid.value()] = findings.end_port_of(port);
        else if (lid.is_unicast()) long_owners_[lid] = findings.end_port_of(port);
        else return;
        findings.name(port, std::move(name));
    }

    /// With an LMC, a port's base LID is that of any of its others without the low bits.
    Place owner_among_all(AnyLid lid) const {
        for (u8 lmc = 0; lmc <= TopologyBuilder::max_lmc; ++lmc) {
            const Place found = owner(lid.base(lmc));
            if (!found) continue;
            return findings.port(found).identity().lmc >= lmc ? found : Place{};
        }
        return {};
    }

    std::vector<Place> owners_ = std::vector<Place>(Lid::first_multicast.value());
    std::map<AnyLid, Place> long_owners_;
};

}  // namespace ibwire::detail
