// The state of the nodes, in Omni-Path's terms. A fact that InfiniBand has too, such as a LID or a
// route, is kept only in its records, which the wire, the links and the built-in manager go by. The
// other facts lie beside those, in the same store.
#pragma once

#include <ibwire/adapters/fake/detail/node/nodes.hpp>
#include <ibwire/adapters/fake/detail/sm/opa_presets.hpp>

namespace ibwire::fake::detail::omni_path {

/// One fact, in the record of each dialect.
struct Twin {
    FieldInfo own;
    FieldInfo home;
};

inline constexpr Twin address_twins[] = {
    {field_info(&opa::PortInfo::lid), field_info(&PortInfo::lid)},
    {field_info(&opa::PortInfo::lmc), field_info(&PortInfo::lmc)},
    {field_info(&opa::PortInfo::subnet_prefix), field_info(&PortInfo::gid_prefix)},
    {field_info(&opa::PortInfo::master_sm_lid), field_info(&PortInfo::master_sm_lid)},
    {field_info(&opa::PortInfo::master_sm_sl), field_info(&PortInfo::master_sm_sl)},
    {field_info(&opa::PortInfo::subnet_timeout), field_info(&PortInfo::subnet_timeout)},
    {field_info(&opa::PortInfo::m_key), field_info(&PortInfo::m_key)},
    {field_info(&opa::PortInfo::m_key_protect_bits), field_info(&PortInfo::m_key_protect_bits)},
    {field_info(&opa::PortInfo::m_key_lease_period), field_info(&PortInfo::m_key_lease_period)}};

inline constexpr Twin violation_twins[] = {
    {field_info(&opa::PortInfo::m_key_violations), field_info(&PortInfo::m_key_violations)},
    {field_info(&opa::PortInfo::p_key_violations), field_info(&PortInfo::p_key_violations)},
    {field_info(&opa::PortInfo::q_key_violations), field_info(&PortInfo::q_key_violations)}};

inline constexpr Twin switch_twins[] = {
    {field_info(&opa::SwitchInfo::linear_fdb_cap), field_info(&SwitchInfo::linear_fdb_cap)},
    {field_info(&opa::SwitchInfo::multicast_fdb_cap), field_info(&SwitchInfo::multicast_fdb_cap)},
    {field_info(&opa::SwitchInfo::linear_fdb_top), field_info(&SwitchInfo::linear_fdb_top)},
    {field_info(&opa::SwitchInfo::life_time_value), field_info(&SwitchInfo::life_time_value)},
    {field_info(&opa::SwitchInfo::port_state_change), field_info(&SwitchInfo::port_state_change)},
    {field_info(&opa::SwitchInfo::enhanced_port0), field_info(&SwitchInfo::enhanced_port0)}};

/// The block of a table that has a mask of ports, of which each position has 64.
constexpr u32 block_at(u32 number, u32 position) { return number << 2 | position; }

inline constexpr u32 masks_per_block = opa::MulticastForwardingTable::wire_size / sizeof(u64);

/// A block of the congestion control table. The table's limit is kept as one block more.
using ControlBlock = std::array<std::byte, opa::HFICongestionControlTable::block_size>;
inline constexpr u32 control_limit_block = 256;

/// It has nothing of its own, so make one wherever it is needed.
class State {
public:
    State(Nodes& nodes, const Cabling& cabling) : nodes_{nodes}, cabling_{cabling} {}

    Nodes& nodes() const { return nodes_; }
    const Fabric& fabric() const { return nodes_.fabric(); }

    /// One block of an attribute. `port` is port 0 for what a whole switch has. `block` is the
    /// input port of an SC-to-SC map, the section of a VL arbitration table, and from `block_at` if
    /// there are positions.
    template <Record R>
    Value<R> read(const NodePort& port, u32 block = 0) const {
        using Tag = std::type_identity<R>;
        if constexpr (requires { shared(port, block, Tag{}); }) return shared(port, block, Tag{});
        else return own<R>(port, block);
    }

    template <Record R>
    void write(const NodePort& port, u32 block, const Value<R>& record) const {
        if constexpr (requires { share(port, block, record); }) share(port, block, record);
        else keep(port, R::attribute.id, block, record.bytes());
    }

    /// What is kept beside InfiniBand's records: of PortInfo and SwitchInfo, only a part.
    template <Record R>
    Value<R> own(const NodePort& port, u32 block = 0) const {
        Value<R> record;
        if (recall(port, R::attribute.id, block, record.bytes())) return record;
        switch_on(record, fabric(), port, block);
        if (nodes_.has_presets()) preset(record, fabric(), port, block);
        return record;
    }

    /// With the link as it is now, and as told to a request that came in through port `entry`.
    Value<opa::PortInfo> port_info(const NodePort& port, u8 entry) const {
        using P = opa::PortInfo;
        const Value<PortInfo> home = nodes_.port_info(port, entry);
        Value<P> info = own<P>(port);
        if (!fabric().node_of(port).is_switch() || port.number == 0) {
            show(address_twins, home.bytes(), info.bytes());
            show(violation_twins, home.bytes(), info.bytes());
            info.set(&P::capability_mask, capabilities(home.get(&PortInfo::capability_mask)));
        }
        info.set(&P::local_port_num, entry).set(&P::led_enabled, is_lit(port));
        show_link(info, port);
        return info;
    }

    /// Unlike InfiniBand's, a switch's port 0 waits to be armed and activated.
    PortState state(const NodePort& port) const {
        const PortState shared = nodes_.state(port);
        if (port.number != 0 || shared == PortState::down || nodes_.manager() != nullptr)
            return shared;
        return own<opa::PortInfo>(port).get(&opa::PortInfo::port_state);
    }

    /// Whether the other end of the link has been armed.
    bool is_neighbor_normal(const NodePort& port) const {
        const NodePort* peer = fabric().peer_of(port);
        return peer == nullptr || nodes_.state(*peer) >= PortState::armed;
    }

    /// Fills `bytes` with what was kept, if anything was. A long block lies in several pieces.
    bool recall(const NodePort& port, u16 id, u32 block, MutableByteSpan bytes) const {
        for (u32 piece = 0; !bytes.empty(); ++piece) {
            const Store::Block* kept = nodes_.store().find(key_of(port, id, block, piece));
            if (kept == nullptr) return false;
            const std::size_t size = std::min(bytes.size(), kept->size());
            std::copy_n(kept->begin(), size, bytes.begin());
            bytes = bytes.subspan(size);
        }
        return true;
    }

    void keep(const NodePort& port, u16 id, u32 block, ByteSpan bytes) const {
        for (u32 piece = 0; !bytes.empty(); ++piece) {
            const std::size_t size = std::min(bytes.size(), sizeof(Store::Block));
            nodes_.store().put(key_of(port, id, block, piece), bytes.first(size));
            bytes = bytes.subspan(size);
        }
    }

private:
    /// No attribute that the InfiniBand nodes keep has an id from 0x8000 to 0x80FF.
    static Store::Key key_of(const NodePort& port, u16 id, u32 block, u32 piece) {
        return {port, static_cast<u16>(0x8000 | id), block << 5 | piece};
    }

    static void show(std::span<const Twin> twins, ByteSpan home, MutableByteSpan record) {
        for (const Twin& twin : twins)
            write_bits(record, twin.own.offset, twin.own.width, twin.home.read(home));
    }

    bool is_lit(const NodePort& port) const {
        return own<opa::LedInfo>(port).get(&opa::LedInfo::led_mask);
    }

    void show_link(Value<opa::PortInfo>& info, const NodePort& port) const {
        using P = opa::PortInfo;
        const PortState now = state(port);
        set_checked(info, &P::port_state, now);
        if (now == PortState::down) {
            info.set(&P::port_physical_state, opa::PhysicalState::polling)
                .set(&P::is_sm_configuration_started, false);
            if (!cabling_.has(port, Cabling::disabled)) return;
            info.set(&P::port_physical_state, opa::PhysicalState::disabled)
                .set(&P::offline_disabled_reason, opa::OfflineReason::sma_disabled);
            return;
        }
        const opa::LinkWidth width = width_of(cabling_.link(port));
        info.set(&P::port_physical_state, opa::PhysicalState::link_up)
            .set(&P::link_speed_active, opa::speed_of(cabling_.link(port)))
            .set(&P::link_width_active, width)
            .set(&P::link_width_downgrade_tx_active, width)
            .set(&P::link_width_downgrade_rx_active, width);
        if (now > PortState::init) info.set(&P::is_sm_configuration_started, true);
        const NodePort* peer = fabric().peer_of(port);
        if (peer == nullptr) return;
        const Node& neighbor = fabric().node_of(*peer);
        info.set(&P::neighbor_node_guid, neighbor.guid)
            .set(&P::neighbor_port_num, peer->number)
            .set(&P::neighbor_normal, is_neighbor_normal(port));
        if (neighbor.is_switch()) info.set(&P::neighbor_node_type, opa::NeighborType::switch_);
    }

    Value<opa::NodeInfo> shared(const NodePort& port, u32 /*block*/,
                                std::type_identity<opa::NodeInfo> /*tag*/) const {
        return identity_of(fabric(), port);
    }

    Value<opa::PortInfo> shared(const NodePort& port, u32 /*block*/,
                                std::type_identity<opa::PortInfo> /*tag*/) const {
        return port_info(port, port.number);
    }

    Value<opa::SwitchInfo> shared(const NodePort& port0, u32 /*block*/,
                                  std::type_identity<opa::SwitchInfo> /*tag*/) const {
        const Value<SwitchInfo> home = nodes_.read<SwitchInfo>(port0);
        Value<opa::SwitchInfo> info = own<opa::SwitchInfo>(port0);
        show(switch_twins, home.bytes(), info.bytes());
        return info;
    }

    /// Both dialects lay these two tables out alike.
    template <class R>
    using Alike =
        std::conditional_t<std::same_as<R, opa::PKeyTable>, PKeyTable, LinearForwardingTable>;

    template <OneOf<opa::PKeyTable, opa::LinearForwardingTable> R>
    Value<R> shared(const NodePort& port, u32 block, std::type_identity<R> /*tag*/) const {
        const Value<Alike<R>> home = nodes_.read<Alike<R>>(port, block);
        Value<R> table{*view<R>(home.bytes())};
        if (nodes_.has_presets() && !nodes_.was_set<Alike<R>>(port))
            preset(table, fabric(), port, block);
        return table;
    }

    template <OneOf<opa::PKeyTable, opa::LinearForwardingTable> R>
    void share(const NodePort& port, u32 block, const Value<R>& table) const {
        std::ranges::copy(table.bytes(), nodes_.edit<Alike<R>>(port, block).bytes().begin());
    }

    /// A block of 8 masks of 64 ports is a quarter of each of four blocks of InfiniBand's, which
    /// have 32 masks of 16 ports. Calls `act(that block, its first mask, the shift of its ports)`.
    static void for_each_quarter(u32 block, auto act) {
        const u32 first = (block >> 2) * masks_per_block;
        for (u32 quarter = 0; quarter < 4; ++quarter) {
            act(MulticastBlock::of((block & 3) * 4 + quarter, first / mlids_per_block).modifier,
                first % mlids_per_block, 16 * quarter);
        }
    }

    Value<opa::MulticastForwardingTable>
    shared(const NodePort& port0, u32 block,
           std::type_identity<opa::MulticastForwardingTable> /*tag*/) const {
        using Home = MulticastForwardingTable;
        Value<opa::MulticastForwardingTable> table;
        const auto masks = table.get(&opa::MulticastForwardingTable::port_mask_block);
        for_each_quarter(block, [&](u32 home_block, u32 first, unsigned shift) {
            const Value<Home> home = nodes_.read<Home>(port0, home_block);
            for (u32 i = 0; i < masks_per_block; ++i)
                masks.set(i, masks[i] | u64{home.get(&Home::port_mask_block)[first + i]} << shift);
        });
        return table;
    }

    void share(const NodePort& port0, u32 block,
               const Value<opa::MulticastForwardingTable>& table) const {
        using Home = MulticastForwardingTable;
        const auto masks = table.get(&opa::MulticastForwardingTable::port_mask_block);
        for_each_quarter(block, [&](u32 home_block, u32 first, unsigned shift) {
            const auto home = nodes_.edit<Home>(port0, home_block).get(&Home::port_mask_block);
            for (u32 i = 0; i < masks_per_block; ++i)
                home.set(first + i, static_cast<u16>(masks[i] >> shift));
        });
    }

    Nodes& nodes_;
    const Cabling& cabling_;
};

}  // namespace ibwire::fake::detail::omni_path
