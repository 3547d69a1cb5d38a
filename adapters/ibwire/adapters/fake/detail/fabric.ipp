#pragma once

#include <ibwire/adapters/fake/fabric.hpp>
#include <ibwire/adapters/topology_file.hpp>
#include <ibwire/core/detail/join.hpp>

#include <algorithm>

namespace ibwire::fake {

IBWIRE_INLINE Result<Fabric> Fabric::from(Result<Topology> topology) {
    if (!topology) return topology.error();
    Fabric fabric{std::move(*topology)};
    fabric.complete_links();
    fabric.list();
    if (const Result<> assigned = fabric.assign_lids(); !assigned) return assigned.error();
    return fabric;
}

IBWIRE_INLINE void Fabric::complete_links() {
    for (const NodePort& each : ports()) {
        Link& link = edit(each).link;
        if (each.number == 0) link = {LinkWidth::x4, LinkSpeed::sdr, Mtu::bytes_1024};
        else if (each.peer == nowhere && each.is_end_port()) link = {};
        if (link.width == LinkWidth{}) link.width = LinkWidth::x4;
        if (link.speed == LinkSpeed{}) link.speed = LinkSpeed::sdr;
        if (link.mtu == Mtu{}) link.mtu = Mtu::bytes_2048;
        link.mtu = std::min(link.mtu, Mtu::bytes_4096);
    }
}

IBWIRE_INLINE void Fabric::list() {
    std::vector<std::pair<u64, Index>> keyed;
    const auto add = [&](Guid guid, Index index) {
        keyed.emplace_back(swap_bytes(guid.value(), 8), index);
    };
    const auto sort_into = [&](std::vector<Index>& listed) {
        std::sort(keyed.begin(), keyed.end());
        for (const auto& [key, index] : keyed) listed.push_back(index);
        keyed.clear();
    };
    for (Index index = 0; index < nodes().size(); ++index) add(nodes()[index].guid, index);
    sort_into(listed_nodes_);
    for (const NodePort& each : ports()) {
        if (each.is_end_port()) add(each.guid, index_of(each));
    }
    sort_into(listed_end_ports_);
}

/// Stated LIDs stand where they can. Then the home is served, and the rest in listed order.
IBWIRE_INLINE Result<> Fabric::assign_lids() {
    std::vector<u8> taken(Lid::first_multicast.value());
    const auto claim = [&](const NodePort& port, unsigned lid) {
        if (lid == 0 || lid % port.lid_count() != 0 || lid >= taken.size()) return false;
        const std::span<u8> range{&taken[lid], port.lid_count()};
        if (*std::max_element(range.begin(), range.end()) != 0) return false;
        std::fill(range.begin(), range.end(), 1);
        edit(port).set_lid(Lid{static_cast<u16>(lid)});
        return true;
    };
    has_stated_lid_.resize(ports().size());
    std::vector<Index> waiting{nowhere};
    for (const Index index : listed_end_ports_) {
        has_stated_lid_[index] = claim(ports()[index], ports()[index].lid.value());
        if (has_stated_lid_[index]) continue;
        if (index == index_of(home())) waiting.front() = index;
        else waiting.push_back(index);
    }
    std::array<unsigned, TopologyBuilder::max_lmc + 1> tried{};
    for (const Index index : std::span{waiting}.subspan(waiting.front() == nowhere ? 1 : 0)) {
        const NodePort& port = ports()[index];
        const AnyLid stated = port.whole_lid();
        while (!claim(port, tried[port.lmc] += port.lid_count())) {
            if (tried[port.lmc] < taken.size()) continue;
            return Error::malformed("the fabric needs more than the 49151 unicast LIDs");
        }
        if (stated == Lid{}) continue;
        warn(ibwire::detail::join("LID ", stated.value(), " of ", label(port),
                                  " is invalid or taken; it gets ", port.lid.value()));
    }
    index_lids();
    return success();
}

IBWIRE_INLINE void Fabric::keep_lids(std::span<const Lids> held) {
    std::vector<Lids> before;
    for (const NodePort& each : ports()) before.emplace_back(each.lid, each.lmc);
    const auto is_kept = [&](Index index) { return held[index] == before[index]; };
    if (std::ranges::all_of(listed_end_ports_, is_kept)) return;
    for (const std::span<const Lids> wanted : {held, std::span<const Lids>{before}}) {
        for (const Index index : listed_end_ports_) {
            const auto [lid, lmc] = wanted[index];
            NodePort& port = edit(ports()[index]);
            port.set_lid(lid);
            if (lid != Lid{}) port.lmc = lmc;
        }
        if (assign_lids()) return;
    }
}

IBWIRE_INLINE Result<> Fabric::set_p_keys(const Where& where, const std::vector<PKey>& keys) {
    const Result<const NodePort*> found = find(where);
    if (!found) return found.error();
    const auto place = static_cast<std::size_t>(
        std::find(key_tables_.begin(), key_tables_.end(), keys) - key_tables_.begin());
    if (keys.size() > max_p_keys || place > all_ones(16)) {
        return Error::malformed("a port holds at most 64 P_Keys, and a fabric 65536 tables");
    }
    if (place == key_tables_.size()) key_tables_.push_back(keys);
    const NodePort& end_port = end_port_of(**found);
    table_of_.resize(ports().size());
    table_of_[index_of(end_port)] = static_cast<u16>(place);
    // A switch enforces the table of the host that it faces.
    const NodePort* peer = peer_of(end_port);
    if (peer != nullptr && !peer->is_end_port()) table_of_[end_port.peer] = static_cast<u16>(place);
    return success();
}

IBWIRE_INLINE Result<> Fabric::set_mtu(Mtu mtu) {
    if (mtu == Mtu{} || mtu > Mtu::bytes_4096) {
        return Error::malformed(to_string(mtu) + " is no MTU");
    }
    for (const NodePort& each : ports()) {
        if (each.number != 0) edit(each).link.mtu = mtu;
    }
    return success();
}

IBWIRE_INLINE Result<Fabric> Fabric::with_omni_path_guids() && {
    constexpr unsigned port_shift = 30;
    const auto conformed = [](Guid guid) {
        const u64 prefix = guid.value() >> 32 == 0 ? 0x0011'7501'0000'0000 : 0;
        return Guid{(prefix | guid.value()) & ~(u64{3} << port_shift)};
    };
    for (const Node& node : nodes()) {
        if (!node.is_switch() && node.port_count > 4)
            return Error::malformed(label(node) + " has more than an Omni-Path host's 4 ports");
        if (node.system_image_guid == node.guid)
            edit(node).system_image_guid = conformed(node.guid);
        edit(node).guid = conformed(node.guid);
        for (const NodePort& port : ports_of(node)) {
            const u64 place = node.is_switch() ? 0 : port.number - 1U;
            edit(port).guid = Guid{node.guid.value() | place << port_shift};
        }
    }
    if (!index_guids()) {
        return Error::malformed(
            "two nodes' GUIDs differ only in bits 30 and 31, which Omni-Path keeps for ports");
    }
    listed_nodes_.clear();
    listed_end_ports_.clear();
    list();
    return std::move(*this);
}

IBWIRE_INLINE Fabric Fabric::of_dialect(Dialect dialect) && {
    if (dialect == Dialect::omni_path)
        key_tables_.front() = {PKey{0x8001}, PKey::default_limited, PKey::default_full};
    return std::move(*this);
}

IBWIRE_INLINE Result<Fabric> Builder::build() const& { return Builder{*this}.build(); }

IBWIRE_INLINE Result<Fabric> Builder::build() && {
    return Fabric::from(std::move(*this).TopologyBuilder::build());
}

IBWIRE_INLINE Result<Fabric> parse_topology(std::string_view text) {
    return Fabric::from(topology_from_text(text));
}

IBWIRE_INLINE Result<Fabric> read_topology(const std::string& path) {
    return Fabric::from(load_topology(path));
}

IBWIRE_INLINE Result<Fabric> fat_tree(const FatTree& shape) {
    const u64 leaf_ports = u64{shape.hosts_per_leaf} + shape.spines;
    if (std::max<u64>(leaf_ports, shape.leaves) > Builder::max_ports_per_node) {
        return Error::malformed("a switch of this fat tree would have more than 254 ports");
    }
    Builder builder;
    const auto add = [&](NodeType type, const char* kind, unsigned number, u64 ports) {
        return builder.add({type, ibwire::detail::join(kind, number), static_cast<u8>(ports)});
    };
    const auto leaf_at = [&](unsigned number) {
        return Socket{number * (shape.hosts_per_leaf + 1)};
    };
    for (unsigned l = 0; l < shape.leaves; ++l) {
        add(NodeType::switch_, "leaf", l, leaf_ports);
        for (unsigned h = 0; h < shape.hosts_per_leaf; ++h) {
            const Socket host =
                add(NodeType::channel_adapter, "node", l * shape.hosts_per_leaf + h, 1);
            builder.link(host, leaf_at(l), shape.link);
        }
    }
    for (unsigned s = 0; s < shape.spines; ++s) {
        const Socket spine = add(NodeType::switch_, "spine", s, shape.leaves);
        for (unsigned l = 0; l < shape.leaves; ++l) builder.link(leaf_at(l), spine, shape.link);
    }
    return std::move(builder).build();
}

}  // namespace ibwire::fake
