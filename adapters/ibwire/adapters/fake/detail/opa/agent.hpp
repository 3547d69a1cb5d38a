// An Omni-Path node's own agent: whole SMPs, Aggregates and traps.
#pragma once

#include <ibwire/adapters/fake/detail/node/dialect_agent.hpp>
#include <ibwire/adapters/fake/detail/node/opa_counters.hpp>
#include <ibwire/adapters/fake/detail/opa/attributes.hpp>
#include <ibwire/adapters/fake/detail/opa/traps.hpp>

namespace ibwire::fake::detail {
namespace omni_path {

/// One Get or Set that came into its node through `entry`.
class Agent {
public:
    static bool answer(Subnet& subnet, Links& links, const NodePort& entry, Mad smp,
                       bool shows_m_key, Buffer& reply) {
        return Agent{subnet, links, entry, smp, shows_m_key}.answer(reply);
    }

    static void link_changed(Subnet& subnet, const NodePort& port) {
        PortChange::forget_configuration({subnet.nodes(), subnet.cabling()}, port);
    }

private:
    /// A status, and the size of the data that goes with it.
    struct Outcome {
        Status status;
        std::size_t size = 0;
    };

    Agent(Subnet& subnet, Links& links, const NodePort& entry, Mad smp, bool shows_m_key)
        : subnet_{subnet}, links_{links}, entry_{entry}, smp_{smp}, shows_m_key_{shows_m_key} {}

    bool is_set() const { return smp_.method() == Method::set; }

    /// A reply ends with its attribute.
    bool answer(Buffer& reply) {
        if (smp_.dialect() == Dialect::infiniband) return answer_infiniband(reply), true;
        if (smp_.header().get(&MadHeader::class_version) != smp_version)
            return write_echo(reply, smp_, Status::unsupported_version), true;
        const bool is_for_manager = smp_.attribute_id() == opa::SMInfo::attribute.id;
        if (is_for_manager &&
            (is_set() || &subnet_.fabric().end_port_of(entry_) != subnet_.nodes().manager()))
            return false;

        std::array<std::byte, mad_size(Dialect::omni_path)> room{};
        const MutableByteSpan data = MutableByteSpan{room}.subspan(smp_.headers_size());
        const Outcome outcome =
            is_for_manager ? manager_info(data)
            : smp_.attribute_id() == opa::Aggregate::attribute.id
                ? aggregate(data)
                : serve(smp_.attribute_id(), smp_.modifier(), smp_.payload(), data);
        if (outcome.size == 0) return write_echo(reply, smp_, outcome.status), true;
        begin_reply(reply, smp_, outcome.status);
        append(reply, data.first(outcome.size), outcome.size);
        return true;
    }

    /// A host's driver answers only NodeInfo, by which programs learn that the port is Omni-Path.
    void answer_infiniband(Buffer& reply) const {
        if (is_set() || !smp_.carries(NodeInfo::attribute))
            return write_echo(reply, smp_, Status::unsupported_attribute);
        Value<NodeInfo> info = node_info(subnet_.fabric(), entry_);
        info.set(&NodeInfo::base_version, smp_version)
            .set(&NodeInfo::class_version, smp_version)
            .set(&NodeInfo::partition_cap, p_key_cap(subnet_.fabric().node_of(entry_)));
        answer_with(reply, smp_, info.bytes());
    }

    Outcome serve(u16 id, u32 modifier, ByteSpan asked, MutableByteSpan data) const {
        const AttributeInfo* about = id < opa::parts_by_id.size() ? opa::parts_by_id[id] : nullptr;
        if (about == nullptr || !about->takes(smp_.method()))
            return {Status::unsupported_attribute};
        const State state{subnet_.nodes(), subnet_.cabling()};
        Attributes attributes{
            {state, entry_, *about, is_set(), modifier, asked, data}, links_, shows_m_key_};
        const Status status = attributes.serve();
        return {status, attributes.answered};
    }

    Outcome manager_info(MutableByteSpan data) const {
        using S = opa::SMInfo;
        const Value<SMInfo> same = sm_info(subnet_);
        const MutableView<S> info = *view<S>(data);
        info.copy(&S::port_guid, same, &SMInfo::guid);
        info.copy(&S::act_count, same, &SMInfo::act_count);
        info.copy(&S::sm_state, same, &SMInfo::sm_state);
        return {Status::success, S::wire_size};
    }

    /// Each part keeps the room that was asked for it. The first that fails is marked, and is the
    /// last to be answered.
    Outcome aggregate(MutableByteSpan data) const {
        using Head = opa::Aggregate;
        const ByteSpan asked = smp_.payload();
        const u32 parts = Modifier::read(smp_.modifier(), Head::usage.modifier.count_bits);
        Outcome whole{parts != 0 ? Status::success : Request::invalid};
        for (u32 part = 0; part < parts && whole.status.is_ok(); ++part) {
            const std::size_t start = whole.size + Head::wire_size;
            if (start > asked.size()) return {Request::invalid, whole.size};
            const View<Head> head = *view<Head>(asked.subspan(whole.size));
            const std::size_t size = head.get(&Head::part_words) * std::size_t{8};
            if (start + size > data.size()) return {Request::invalid, whole.size};
            const ByteSpan own = asked.subspan(start, std::min(size, asked.size() - start));
            whole.status = serve(head.get(&Head::part_attribute_id), head.get(&Head::part_modifier),
                                 own, data.subspan(start, size))
                               .status;
            const MutableByteSpan answered = data.subspan(std::exchange(whole.size, start + size));
            std::ranges::copy(head.bytes(), answered.begin());
            view<Head>(answered)->set(&Head::part_failed, !whole.status.is_ok());
        }
        return whole;
    }

    Subnet& subnet_;
    Links& links_;
    const NodePort& entry_;
    Mad smp_;
    bool shows_m_key_;
};

}  // namespace omni_path

template <class Dialect>
const DialectAgent* dialect_agent(Dialect dialect) {
    using omni_path::Agent;
    static constexpr DialectAgent agent{Agent::answer,        omni_path::train,
                                        Agent::link_changed,  omni_path::translate_trap,
                                        omni_path::pma_slots, omni_path::PmaRequest::answer};
    return dialect == Dialect::omni_path ? &agent : nullptr;
}

}  // namespace ibwire::fake::detail
