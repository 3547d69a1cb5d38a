// The state of every node: what was set in it, or else what the built-in manager would have set, or
// else what it is switched on with.
#pragma once

#include <ibwire/adapters/fake/detail/net/cabling.hpp>
#include <ibwire/adapters/fake/detail/node/hardware.hpp>
#include <ibwire/adapters/fake/detail/node/store.hpp>

namespace ibwire::fake::detail {

/// The built-in manager's choices. They are asked for when needed, so that a start costs nothing.
class Presets {
public:
    virtual ~Presets() = default;

    /// Fills in the addresses of an end port.
    virtual void address(const NodePort& end_port, MutableView<PortInfo> info) = 0;
    virtual u8 switch_lifetime() const = 0;
    /// Fills in a switch's forwarding table, from the entry for `first` on.
    virtual void exits(const NodePort& port0, Lid first, MutableByteSpan entries) = 0;
    /// Sixteen of the ports by which a switch sends on a multicast.
    virtual u16 multicast_exits(const NodePort& port0, Lid mlid, unsigned position) = 0;
};

class Nodes {
public:
    Nodes(const Fabric& fabric, const Cabling& cabling, u16 multicast_lids)
        : fabric_{fabric}, cabling_{cabling}, store_{fabric}, multicast_lids_{multicast_lids} {}

    const Fabric& fabric() const { return fabric_; }

    /// The built-in manager's port. Null while it does not run.
    const NodePort* manager() const { return manager_; }

    /// Whether the built-in manager has ever run, and so has set what nobody else has.
    bool has_presets() const { return presets_ != nullptr; }

    /// For the attributes of another dialect.
    Store& store() { return store_; }

    /// Whether MADs go where the built-in manager's routes say, so that nobody need follow tables.
    bool is_as_managed() const { return manager_ != nullptr && !is_rerouted_; }

    /// The built-in manager sweeps: it activates every link, and undoes what others have set of its
    /// addresses and routes.
    void manage(Presets& presets, const NodePort& from) {
        presets_ = &presets;
        manager_ = &from;
        is_rerouted_ = false;
        store_.revise([&](const Store::Key& key, Store::Block& block) {
            if (key.attribute == PortInfo::attribute.id)
                configure(key.port, *view<PortInfo>(block));
            return key.attribute != LinearForwardingTable::attribute.id &&
                   key.attribute != MulticastForwardingTable::attribute.id &&
                   key.attribute != SwitchInfo::attribute.id;
        });
    }

    /// The built-in manager stops. What it has set stays.
    void retire() { manager_ = nullptr; }

    /// `block` is the modifier without the port. `port` is port 0 for what a whole switch has.
    template <Record R>
    Value<R> read(const NodePort& port, u32 block = 0) {
        if (const Store::Block* set = store_.find({port, R::attribute.id, block}))
            return Value<R>{*view<R>(*set)};
        return initial(port, block, std::type_identity<R>{});
    }

    /// To change in place.
    template <Record R>
    MutableView<R> edit(const NodePort& port, u32 block = 0) {
        const Store::Key key{port, R::attribute.id, block};
        is_rerouted_ = is_rerouted_ || std::same_as<R, PortInfo> || std::same_as<R, SwitchInfo> ||
                       std::same_as<R, LinearForwardingTable>;
        if (Store::Block* set = store_.find(key)) return *view<R>(*set);
        const Value<R> before = read<R>(port, block);
        return *view<R>(store_.put(key, before.bytes()));
    }

    /// With the link as it is now, and as told to a request that came in through port `entry`.
    Value<PortInfo> port_info(const NodePort& port, u8 entry) {
        using P = PortInfo;
        Value<P> info = read<P>(port);
        info.set(&P::local_port_num, entry);
        if (&port == manager_)
            info.set(&P::capability_mask, info.get(&P::capability_mask) | PortCapability::sm);
        if (!has_link(port)) {
            const bool is_off = cabling_.has(port, Cabling::disabled);
            info.set(&P::port_state, PortState::down)
                .set(&P::port_physical_state, PhysicalState::polling);
            if (is_off) info.set(&P::port_physical_state, PhysicalState::disabled);
        }
        if (cabling_.link(port) != port.link) show_active(info, cabling_.link(port));
        return info;
    }

    PortState state(const NodePort& port) {
        return has_link(port) ? read<PortInfo>(port).get(&PortInfo::port_state) : PortState::down;
    }

    /// Whether `lid` is one of the LIDs that an end port has now.
    bool owns(const NodePort& end_port, Lid lid) {
        const Value<PortInfo> info = read<PortInfo>(end_port);
        const u8 lmc = info.get(&PortInfo::lmc);
        return lid != Lid{} && lid.base(lmc) == info.get(&PortInfo::lid).base(lmc);
    }

    /// The entry for `lid` in a switch's forwarding table.
    u8 exit(const NodePort& port0, Lid lid) {
        using Table = LinearForwardingTable;
        if (lid > read<SwitchInfo>(port0).get(&SwitchInfo::linear_fdb_top)) return Table::no_port;
        const Store::Block* set =
            store_.find({port0, Table::attribute.id, lid.value() / lids_per_block});
        if (set != nullptr) return static_cast<u8>((*set)[lid.value() % lids_per_block]);
        std::byte entry{Table::no_port};
        if (presets_ != nullptr) presets_->exits(port0, lid, {&entry, 1});
        return static_cast<u8>(entry);
    }

    template <Record R>
    bool was_set(const NodePort& port) {
        return store_.has(port, R::attribute.id);
    }

    /// The port's table as it is now, up to its last key.
    std::vector<PKey> p_keys(const NodePort& port) {
        std::vector<PKey> keys;
        for (u32 block = 0; block * p_keys_per_block < partition_cap(port); ++block) {
            const Value<PKeyTable> table = read<PKeyTable>(port, block);
            for (const PKey key : table.get(&PKeyTable::p_key_block)) keys.push_back(key);
        }
        while (!keys.empty() && !keys.back().is_valid()) keys.pop_back();
        return keys;
    }

private:
    bool has_link(const NodePort& port) const {
        return !cabling_.is_down(port) && (port.peer != nowhere || port.is_end_port());
    }

    void configure(const NodePort& port, MutableView<PortInfo> info) {
        info.set(&PortInfo::port_state, PortState::active);
        if (port.is_end_port()) presets_->address(port, info);
    }

    Value<PortInfo> initial(const NodePort& port, u32 /*block*/,
                            std::type_identity<PortInfo> /*tag*/) {
        Value<PortInfo> info = switched_on(fabric_, port);
        if (presets_ != nullptr) configure(port, info.view());
        return info;
    }

    Value<SwitchInfo> initial(const NodePort& port0, u32 /*block*/,
                              std::type_identity<SwitchInfo> /*tag*/) {
        using S = SwitchInfo;
        Value<S> info = switched_on(fabric_.node_of(port0), multicast_lids_);
        if (presets_ == nullptr) return info;
        set_checked(info, &S::life_time_value, presets_->switch_lifetime());
        return info.set(&S::linear_fdb_top, fabric_.highest_lid())
            .set(&S::port_state_change, false);
    }

    Value<LinearForwardingTable> initial(const NodePort& port0, u32 block,
                                         std::type_identity<LinearForwardingTable> /*tag*/) {
        using Table = LinearForwardingTable;
        Value<Table> table;
        if (presets_ != nullptr)
            presets_->exits(port0, Table::first_lid(static_cast<u16>(block)), table.bytes());
        else std::fill_n(table.bytes().data(), lids_per_block, std::byte{Table::no_port});
        return table;
    }

    Value<MulticastForwardingTable> initial(const NodePort& port0, u32 block,
                                            std::type_identity<MulticastForwardingTable> /*tag*/) {
        using Table = MulticastForwardingTable;
        const MulticastBlock place{block};
        Value<Table> table;
        for (u16 i = 0; presets_ != nullptr && i < mlids_per_block; ++i) {
            const Lid mlid{static_cast<u16>(Table::first_lid(place.number()).value() + i)};
            table.get(&Table::port_mask_block)
                .set(i, presets_->multicast_exits(port0, mlid, place.position()));
        }
        return table;
    }

    template <Record R>
    Value<R> initial(const NodePort& port, u32 block, std::type_identity<R> tag) {
        return switched_on(fabric_, port, block, tag);
    }

    const Fabric& fabric_;
    const Cabling& cabling_;
    Store store_;
    u16 multicast_lids_;
    Presets* presets_ = nullptr;
    const NodePort* manager_ = nullptr;
    bool is_rerouted_ = false;
};

}  // namespace ibwire::fake::detail
