// A node's own agent, which answers SMPs from its state.
#pragma once

#include <ibwire/adapters/fake/detail/node/port_change.hpp>

namespace ibwire::fake::detail {

/// One Get or Set that came into its node through `entry`.
class SmpRequest {
public:
    SmpRequest(Nodes& nodes, Links& links, const Cabling& cabling, const NodePort& entry,
               Mad request, Buffer& reply)
        : nodes_{nodes}, links_{links}, cabling_{cabling}, fabric_{nodes.fabric()}, entry_{entry},
          end_port_{fabric_.end_port_of(entry)}, request_{request}, reply_{reply} {}

    void answer(bool shows_m_key) {
        shows_m_key_ = shows_m_key;
        const bool is_known =
            request_.header().get(&MadHeader::class_version) == request_.facts().version;
        const Status status = is_known ? dispatch() : Status::unsupported_attribute;
        if (!status.is_ok()) write_echo(reply_, request_, status);
    }

private:
    static constexpr Status invalid = Status::invalid_field;

    bool is_set() const { return request_.method() == Method::set; }
    bool is_switch() const { return end_port_.number == 0; }

    /// Only a switch takes a port's number from the modifier of a table.
    const NodePort* table_port(u32 number) const { return is_switch() ? port(number) : &entry_; }
    const NodePort* port(u32 number) const { return numbered_port(fabric_, entry_, number); }

    template <Record R>
    View<R> asked() const {
        return *view<R>(request_.payload());
    }

    Status with(ByteSpan record) { return answer_with(reply_, request_, record), Status::success; }

    Status dispatch() {
        const u32 modifier = request_.modifier();
        switch (request_.attribute_id()) {
        case NodeInfo::attribute.id: return read_only(node_info(fabric_, entry_));
        case NodeDescription::attribute.id:
            return read_only(node_description(fabric_.node_of(entry_)));
        case PortInfo::attribute.id: return port_info(port(modifier & 0xFFFF));
        case MlnxExtendedPortInfo::attribute.id: return mlnx_port_info(port(modifier));
        case PortInfoExtended::attribute.id: return port_info_extended(port(modifier));
        case PKeyTable::attribute.id: return p_keys(table_port(modifier >> 16), modifier & 0xFFFF);
        case GUIDInfo::attribute.id: return guids(modifier);
        case SLtoVLMappingTable::attribute.id:
            return lanes_of_levels(modifier >> 8 & 0xFF, modifier & 0xFF);
        case VLArbitrationTable::attribute.id:
            return arbitration(table_port(modifier & 0xFFFF), modifier >> 16);
        case LedInfo::attribute.id: return table<LedInfo>(end_port_, 0, 0, 1);
        default: return is_switch() ? dispatch_to_switch(modifier) : Status::unsupported_attribute;
        }
    }

    Status dispatch_to_switch(u32 modifier) {
        switch (request_.attribute_id()) {
        case SwitchInfo::attribute.id: return switch_info();
        case LinearForwardingTable::attribute.id:
            if (modifier > Lid::last_unicast.value() / lids_per_block) return invalid;
            return table<LinearForwardingTable>(end_port_, modifier);
        case MulticastForwardingTable::attribute.id: return multicast(MulticastBlock{modifier});
        default: return Status::unsupported_attribute;
        }
    }

    template <Record R>
    Status read_only(const Value<R>& record) {
        return is_set() ? Status::unsupported_attribute : with(record.bytes());
    }

    /// A Set changes the bytes from `first` to `end`.
    template <Record R>
    Status table(const NodePort& owner, u32 block, std::size_t first = 0,
                 std::size_t end = R::wire_size) {
        if (is_set()) {
            const std::byte* const asked = request_.payload().data();
            std::copy(asked + first, asked + end,
                      nodes_.edit<R>(owner, block).bytes().data() + first);
        }
        const Value<R> now = nodes_.read<R>(owner, block);
        return with(now.bytes());
    }

    /// A host's other ports can be read, but each is set only through itself.
    bool may_change(const NodePort* target) const { return is_switch() || target == &entry_; }

    Status port_info(const NodePort* target) {
        if (target == nullptr) return invalid;
        const bool knows_extended_speeds = request_.modifier() >> 31 != 0;
        if (is_set() &&
            !(may_change(target) &&
              PortChange{nodes_, *target, asked<PortInfo>(), knows_extended_speeds}.apply(
                  links_))) {
            return invalid;
        }
        Value<PortInfo> info = nodes_.port_info(*target, entry_.number);
        if (!shows_m_key_) info.set(&PortInfo::m_key, 0);
        return with(info.bytes());
    }

    Status mlnx_port_info(const NodePort* target) {
        using R = MlnxExtendedPortInfo;
        if (target == nullptr || (is_set() && !may_change(target))) return invalid;
        if (is_set()) {
            const MutableView<R> held = nodes_.edit<R>(*target);
            held.set(&R::link_speed_enabled,
                     asked<R>().get(&R::link_speed_enabled) & held.get(&R::link_speed_supported));
        }
        Value<R> info = nodes_.read<R>(*target);
        if (cabling_.link(*target).speed == LinkSpeed::fdr10)
            info.set(&R::link_speed_active, MlnxSpeed::fdr10);
        return with(info.bytes());
    }

    /// For each speed, a mask of the error corrections that it has, and then one of those enabled.
    Status port_info_extended(const NodePort* target) {
        using R = PortInfoExtended;
        constexpr std::size_t first_mask = field_info(&R::fdr_fec_mode_supported).offset / 8;
        if (target == nullptr || (is_set() && !may_change(target))) return invalid;
        for (std::size_t at = first_mask; is_set() && at < R::wire_size; at += 4) {
            std::byte* const masks = nodes_.edit<R>(*target).bytes().data() + at;
            const u16 wanted = load_big<2>(request_.payload().data() + at + 2);
            if (wanted != 0) store_big<2>(masks + 2, wanted & load_big<2>(masks));
        }
        const Value<R> now = nodes_.read<R>(*target);
        return with(now.bytes());
    }

    Status p_keys(const NodePort* target, u32 block) {
        if (target == nullptr || block * p_keys_per_block >= partition_cap(*target)) return invalid;
        return table<PKeyTable>(*target, block, 0,
                                std::min<std::size_t>(partition_cap(*target), p_keys_per_block) *
                                    sizeof(u16));
    }

    /// The first GUID is the port's own, and stays.
    Status guids(u32 block) {
        if (u64{block} * guids_per_block >= guid_cap(end_port_)) return invalid;
        return table<GUIDInfo>(end_port_, block, block == 0 ? sizeof(u64) : 0,
                               std::min<std::size_t>(guid_cap(end_port_), guids_per_block) *
                                   sizeof(u64));
    }

    Status lanes_of_levels(u32 input, u32 output) {
        if (table_port(input) == nullptr || table_port(output) == nullptr) return invalid;
        return table<SLtoVLMappingTable>(*table_port(output), is_switch() ? input : 0);
    }

    Status arbitration(const NodePort* target, u32 block) {
        if (target == nullptr || (block != low_priority_block && block != high_priority_block))
            return invalid;
        return table<VLArbitrationTable>(*target, block, 0, arbitration_cap * VLWeight::wire_size);
    }

    Status multicast(MulticastBlock block) {
        const unsigned cap = nodes_.read<SwitchInfo>(end_port_).get(&SwitchInfo::multicast_fdb_cap);
        if (block.number() * mlids_per_block >= cap ||
            block.position() * 16 > fabric_.node_of(entry_).port_count)
            return invalid;
        return table<MulticastForwardingTable>(
            end_port_, MulticastBlock::of(block.position(), block.number()).modifier);
    }

    /// Writing a one to `port_state_change` clears it.
    Status switch_info() {
        using S = SwitchInfo;
        static constexpr FieldInfo settable[] = {field_info(&S::linear_fdb_top),
                                                 field_info(&S::default_port),
                                                 field_info(&S::default_multicast_primary_port),
                                                 field_info(&S::default_multicast_not_primary_port),
                                                 field_info(&S::life_time_value),
                                                 field_info(&S::multicast_fdb_top)};
        if (is_set()) {
            if (asked<S>().get(&S::linear_fdb_top) > Lid::last_unicast) return invalid;
            const MutableView<S> held = nodes_.edit<S>(end_port_);
            for (const FieldInfo& field : settable) {
                write_bits(held.bytes(), field.offset, field.width, field.read(request_.payload()));
            }
            if (asked<S>().get(&S::port_state_change)) held.set(&S::port_state_change, false);
        }
        const Value<S> now = nodes_.read<S>(end_port_);
        return with(now.bytes());
    }

    Nodes& nodes_;
    Links& links_;
    const Cabling& cabling_;
    const Fabric& fabric_;
    const NodePort& entry_;
    const NodePort& end_port_;
    Mad request_;
    Buffer& reply_;
    bool shows_m_key_ = true;
};

}  // namespace ibwire::fake::detail
