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
    Place place(Lid lid, u8 number) const {
        const Place found{owner(lid).node, number};
        return findings.has(found) && (number != 0 || findings.node(found).is_switch()) ? found
                                                                                        : Place{};
    }

    /// The end port whose base LID this is, if there is one.
    Place owner(Lid lid) const {
        return lid.value() < owners_.size() ? owners_[lid.value()] : Place{};
    }

    void add(View<NodeRecord> record) {
        const Lid lid = record.get(&NodeRecord::lid);
        const Result<Place> met = findings.meet(record.get(&NodeRecord::node_info));
        if (!met || lid.value() >= owners_.size()) return;
        owners_[lid.value()] = findings.end_port_of(*met);
        findings.name(*met, record.get(&NodeRecord::node_description).str());
    }

    void add(View<PortInfoRecord> record) {
        const Place at =
            place(record.get(&PortInfoRecord::endport_lid), record.get(&PortInfoRecord::port_num));
        if (at) findings.note(at, record.get(&PortInfoRecord::port_info));
    }

    void add(View<SwitchInfoRecord> record) {
        const Place at = place(record.get(&SwitchInfoRecord::lid), 0);
        if (at) findings.note(at, record.get(&SwitchInfoRecord::switch_info));
    }

    void add(View<LinkRecord> record) {
        const Place near =
            place(record.get(&LinkRecord::from_lid), record.get(&LinkRecord::from_port));
        const Place far = place(record.get(&LinkRecord::to_lid), record.get(&LinkRecord::to_port));
        if (near.number != 0 && far.number != 0) findings.link(near, far, false);
    }

    Result<Discovery> finish(Lid start, std::optional<unsigned> max_hops) const {
        const Place home = owner_among_all(start);
        if (!home) return Error::malformed("the SA lists no port with LID " + to_string(start));
        return Assembly{findings, {home, max_hops, true}}.finish();
    }

private:
    /// With an LMC, a port's base LID is that of any of its others without the low bits.
    Place owner_among_all(Lid lid) const {
        for (u8 lmc = 0; lmc <= TopologyBuilder::max_lmc; ++lmc) {
            const Place found = owner(lid.base(lmc));
            if (!found) continue;
            const auto& info = findings.port(found).info;
            return lmc == 0 || (info && info->get(&PortInfo::lmc) >= lmc) ? found : Place{};
        }
        return {};
    }

    std::vector<Place> owners_ = std::vector<Place>(Lid::first_multicast.value());
};

}  // namespace ibwire::detail
