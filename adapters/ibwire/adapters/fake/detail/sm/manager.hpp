// What the built-in manager sets in the nodes.
#pragma once

#include <ibwire/adapters/fake/detail/sa/groups.hpp>

namespace ibwire::fake::detail {

class Manager final : public Presets {
public:
    Manager(Subnet& subnet, const Groups& groups) : subnet_{subnet}, groups_{groups} {}

    void address(const NodePort& end_port, MutableView<PortInfo> info) override {
        info.set(&PortInfo::gid_prefix, subnet_.settings().prefix);
        info.set(&PortInfo::lid, end_port.lid);
        info.set(&PortInfo::master_sm_lid, subnet_.sm().lid);
        set_checked(info, &PortInfo::subnet_timeout,
                    subnet_.is_omni_path() ? opa_fm::longest_lifetime : subnet_timeout);
        set_checked(info, &PortInfo::lmc, end_port.lmc);
    }

    u8 switch_lifetime() const override { return subnet_.is_omni_path() ? 13 : 18; }

    void exits(const NodePort& port0, Lid first, MutableByteSpan entries) override {
        subnet_.routes().exits(port0, first, entries);
    }

    u16 multicast_exits(const NodePort& port0, Lid mlid, unsigned position) override {
        const Group* group = groups_.find(mlid);
        if (group == nullptr) return 0;
        const auto tree = groups_.tree_of(*group);
        u16 exits = 0;
        for (auto at = std::lower_bound(tree.begin(), tree.end(), &port0);
             at != tree.end() && (*at)->node == port0.node; ++at) {
            if ((*at)->number / 16U == position)
                exits = static_cast<u16>(exits | 1U << (*at)->number % 16U);
        }
        return exits;
    }

private:
    Subnet& subnet_;
    const Groups& groups_;
};

}  // namespace ibwire::fake::detail
