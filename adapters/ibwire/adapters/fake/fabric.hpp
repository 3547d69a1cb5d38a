// The fabric that a fake imagines: a topology, and what a subnet manager would have set in it.
#pragma once

#include <ibwire/fabric/builder.hpp>
#include <ibwire/mad/codes.hpp>

namespace ibwire::fake {

using ibwire::Link;
using ibwire::max_topology_bytes;
using ibwire::Node;
using ibwire::NodePort;
using ibwire::Where;
using Identity = TopologyBuilder::Identity;
using Socket = TopologyBuilder::Socket;

/// The most ports that a fabric may have.
inline constexpr std::size_t max_ports = Topology::max_ports;

/// A topology in which every end port has a LID and P_Keys, and every link a rate and an MTU.
class Fabric : public Topology {
public:
    static constexpr std::size_t max_p_keys = 64;

    /// Keeps the topology's LIDs where it can, and gives out others as OpenSM would. What a link
    /// does not state is as on ibsim. Passes an error on.
    static Result<Fabric> from(Result<Topology> topology);

    /// In the order of OpenSM's tables, which is that of GUIDs read from their last byte.
    std::span<const Index> listed_nodes() const { return listed_nodes_; }
    std::span<const Index> listed_end_ports() const { return listed_end_ports_; }

    /// Whether the port's LID is the topology's own, and was not given out here.
    bool has_stated_lid(const NodePort& port) const { return has_stated_lid_[index_of(port)]; }

    /// The port's P_Key table.
    std::span<const PKey> p_keys(const NodePort& port) const {
        return key_tables_[table_of_.empty() ? 0 : table_of_[index_of(port)]];
    }

    /// Replaces a port's table, which starts as `{0xffff}`. An empty one is blind to partitions.
    Result<> set_p_keys(const Where& where, const std::vector<PKey>& keys);

    /// Gives every link one MTU, which topology files do not state.
    Result<> set_mtu(Mtu mtu);

    /// The fabric with GUIDs that opa-fm takes, which those of an Omni-Path fabric are already. A
    /// node's gets 0x00117501 if its upper half is zero, and loses bits 30 and 31. A host's port
    /// has its node's, with one less than its number in those bits.
    Result<Fabric> with_omni_path_guids() &&;

    /// The fabric as a fake of this dialect has it. On Omni-Path, a table of P_Keys that is still
    /// `{0xffff}` becomes `{0x8001, 0x7fff, 0xffff}`, as under opa-fm.
    Fabric of_dialect(Dialect dialect) &&;

    /// The first LID of an end port, and its LMC.
    using Lids = std::pair<Lid, u8>;

    /// For a manager that takes over. Each end port keeps what `held` has at its index, unless that
    /// LID is zero, invalid or taken. Changes nothing if the others would not fit beside them.
    void keep_lids(std::span<const Lids> held);

private:
    explicit Fabric(Topology topology) : Topology{std::move(topology)} {}

    void complete_links();
    void list();
    Result<> assign_lids();

    std::vector<bool> has_stated_lid_;
    std::vector<Index> listed_nodes_;
    std::vector<Index> listed_end_ports_;
    std::vector<std::vector<PKey>> key_tables_{{PKey::default_full}};
    std::vector<u16> table_of_;  ///< For each port. Empty while all have the first.
};

/// Builds a `Fabric`, whose ports are given the LIDs that `identify` leaves zero.
class Builder : public TopologyBuilder {
public:
    /// The fabric, or the first mistake.
    Result<Fabric> build() const&;
    Result<Fabric> build() &&;
};

/// The shape of a two-level tree in which every leaf has a cable to every spine.
struct FatTree {
    unsigned leaves = 2;
    unsigned spines = 2;
    unsigned hosts_per_leaf = 2;
    Link link = {};
};

/// Nodes are called `leaf0`, `spine0` and `node0` upwards. `node0` is the home.
IBWIRE_INLINE Result<Fabric> fat_tree(const FatTree& shape);

/// The fabric of a topology's text: see `topology_from_text`.
IBWIRE_INLINE Result<Fabric> parse_topology(std::string_view text);

/// The fabric of a topology file: see `load_topology`.
IBWIRE_INLINE Result<Fabric> read_topology(const std::string& path);

}  // namespace ibwire::fake

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/fake/detail/fabric.ipp>
#endif
