// What becomes of one MAD: who takes it where it arrives, and whether the answer comes back.
#pragma once

#include <ibwire/adapters/fake/detail/net/programs.hpp>
#include <ibwire/adapters/fake/detail/net/script.hpp>
#include <ibwire/adapters/fake/detail/net/wire.hpp>
#include <ibwire/adapters/fake/detail/node/congestion.hpp>
#include <ibwire/adapters/fake/detail/node/m_keys.hpp>
#include <ibwire/adapters/fake/detail/node/smp_agent.hpp>
#include <ibwire/adapters/fake/detail/opa/agent.hpp>
#include <ibwire/adapters/fake/detail/sa/administrator.hpp>
#include <ibwire/adapters/fake/detail/sm/manager.hpp>

namespace ibwire::fake::detail {

/// All that a fake fabric is made of, each part after those that it uses.
struct Parts {
    Parts(Fabric given, const Settings& chosen, bool describes_fabric)
        : fabric{std::move(given).of_dialect(chosen.dialect)}, settings{chosen},
          administrator{subnet, describes_fabric} {}

    Fabric fabric;  ///< Only its LIDs change, when the built-in manager takes over.
    const Settings settings;
    const DialectAgent* dialect_agent = settings.dialect.agent();  ///< Null for InfiniBand.
    Duration now{};
    Cabling cabling{fabric};
    Nodes nodes{fabric, cabling, settings.multicast_lids};
    Counters counters{fabric, now,
                      dialect_agent != nullptr ? dialect_agent->counter_slots()
                                               : std::vector<CounterSlot>{}};
    Congestion congestion{fabric, now};
    Links links{cabling, nodes, counters,
                dialect_agent != nullptr ? dialect_agent->train : nullptr};
    MKeys m_keys{nodes, links, now};
    Subnet subnet{nodes, cabling, settings, now};
    Administrator administrator;
    Manager manager{subnet, administrator.groups()};
    Wire wire{subnet};
    Programs programs;
    Script script;
    /// The faults of requests that programs have yet to answer, by TID.
    std::map<u64, Fault> awaiting_faults;
};

class Journey {
public:
    /// `mailbox` is the sender's, unless a tap or a node sends.
    Journey(Parts& parts, const NodePort& sender, Mailbox* mailbox, const Address& to, Mad mad)
        : parts_{parts}, sender_{sender}, mailbox_{mailbox}, to_{to}, mad_{mad},
          entry_{parts.wire.carry(sender, to, mad, trail_)} {
        if (entry_ != nullptr && !is_in_partition()) entry_ = nullptr;
    }

    /// The end port at which it arrives, or null.
    const NodePort* target() const {
        return entry_ != nullptr ? &parts_.fabric.end_port_of(*entry_) : nullptr;
    }

    /// The sender, as the other end sees it.
    Address from() const {
        Address address{source_lid(), to_.qp, to_.sl, to_.p_key};
        if (to_.gid)
            address.gid =
                Gid{parts_.nodes.read<PortInfo>(sender_).get(&PortInfo::gid_prefix), sender_.guid};
        return address;
    }

    bool is_for_built_in_sa() const {
        return entry_ != nullptr && mad_.sa() && target() == parts_.nodes.manager();
    }

    /// Whether `reply` is an answer that comes back at once. One from a program comes by itself.
    bool request(const Fault& fault, Buffer& reply) {
        if (entry_ == nullptr || fault.kind == Fault::Kind::ignore) return false;
        // Where a standby manager would be, there is no SA to refuse anything.
        const bool is_refused =
            fault.kind == Fault::Kind::refuse &&
            (!mad_.sa() || parts_.nodes.manager() == nullptr || is_for_built_in_sa());
        if (is_refused) write_echo(reply, mad_, fault.status);
        else if (!answer(fault, reply)) return false;
        write_return_path(reply);
        return fault.kind != Fault::Kind::lose_reply && has_way_back();
    }

    /// For a ReportResp, which is the only response that it takes.
    bool tell_built_in_sa(Buffer& reply) {
        return parts_.administrator.answer({mad_, sender_, from()}, reply);
    }

private:
    Lid lid_of(const NodePort& port) const {
        return parts_.nodes.is_as_managed() ? port.lid
                                            : parts_.nodes.read<PortInfo>(port).get(&PortInfo::lid);
    }

    /// Of the last part of the way.
    Lid source_lid() const {
        if (trail_.last == nullptr) return lid_of(sender_);
        return trail_.last == target() ? Lid::permissive : lid_of(*trail_.last);
    }

    /// Only a table that was set is enforced: those of `Fabric::set_p_keys` are for the SA to show.
    /// Two limited members do not meet, but a reply may carry the key that it was asked with.
    bool is_in_partition() {
        if (to_.qp == 0 || !parts_.nodes.was_set<PKeyTable>(*target())) return true;
        for (const PKey own : parts_.nodes.p_keys(*target())) {
            if (own.admits(to_.p_key) ||
                (own.base() == to_.p_key.base() && (mad_.is_response() || target() == &sender_)))
                return true;
        }
        count(parts_.nodes.edit<PortInfo>(*target()), &PortInfo::p_key_violations);
        return false;
    }

    /// A reply needs the tables only for the parts of the way that its request went by LID.
    bool has_way_back() {
        if (parts_.nodes.is_as_managed()) return true;
        if (trail_.last == nullptr) return reaches(*target(), sender_);
        return reaches(*target(), *trail_.last) && reaches(*trail_.first, sender_);
    }

    bool reaches(const NodePort& start, const NodePort& goal) {
        if (&start == &goal) return true;
        const NodePort* entry = parts_.wire.by_lid(start, lid_of(goal), to_.qp == 0);
        return entry != nullptr && &parts_.fabric.end_port_of(*entry) == &goal;
    }

    void write_return_path(Buffer& mad) const {
        if (trail_.last == nullptr) return;
        const Way route = *way_of(mad_);
        std::byte* const back = mad.data() + (route.back.data() - mad_.bytes().data());
        for (std::size_t hop = 1; hop <= route.hops; ++hop) back[hop] = std::byte{trail_.back[hop]};
    }

    bool answer(const Fault& fault, Buffer& reply) {
        if (is_for_built_in_sa()) return tell_built_in_sa(reply);
        const bool asks = mad_.method() == Method::get || mad_.method() == Method::set;
        const bool is_for_agent = asks && mad_.dialect() == Dialect::infiniband;
        if (is_for_agent && mad_.mgmt_class() == MgmtClass::perf)
            return parts_.counters.answer(*entry_, mad_, reply), true;
        if (asks && mad_.mgmt_class() == MgmtClass::perf && parts_.dialect_agent != nullptr) {
            parts_.dialect_agent->answer_perf(parts_.counters, parts_.cabling, *entry_, mad_,
                                              reply);
            return true;
        }
        if (is_smp(mad_.mgmt_class()) &&
            (is_for_agent || (asks && parts_.dialect_agent != nullptr))) {
            const MKeys::Access access = parts_.m_keys.check(*target(), mad_, lid_of(sender_));
            if (access == MKeys::Access::none) return false;
            if (answer_smp(access == MKeys::Access::full, reply)) return true;
        }
        if (pass_to_program(fault, reply)) return false;
        if (is_for_agent && mad_.mgmt_class() == MgmtClass::congestion &&
            parts_.dialect_agent == nullptr)
            return parts_.congestion.answer(*target(), mad_, reply), true;
        return refuses_unclaimed() && write_unclaimed(reply, mad_);
    }

    /// False if it is for a program to answer.
    bool answer_smp(bool shows_m_key, Buffer& reply) {
        if (const DialectAgent* agent = parts_.dialect_agent)
            return agent->answer(parts_.subnet, parts_.links, *entry_, mad_, shows_m_key, reply);
        if (!mad_.carries(SMInfo::attribute)) {
            SmpRequest{parts_.nodes, parts_.links, parts_.cabling, *entry_, mad_, reply}.answer(
                shows_m_key);
            return true;
        }
        if (target() != parts_.nodes.manager() || mad_.method() != Method::get) return false;
        const Value<SMInfo> info = sm_info(parts_.subnet);
        return answer_with(reply, mad_, info.bytes()), true;
    }

    /// Vendors' requests go unanswered, as on ibsim, where a tool whose server is absent times out.
    /// While the built-in SA runs, other ports are as silent as a standby manager's.
    bool refuses_unclaimed() const {
        return !mad_.facts().has(ClassInfo::vendor) &&
               (!mad_.sa() || parts_.nodes.manager() == nullptr);
    }

    bool pass_to_program(const Fault& fault, Buffer& copy) {
        copy.clear();
        append(copy, mad_.bytes(), mad_.bytes().size());
        write_return_path(copy);
        u64 tid = mad_.tid();
        if (mailbox_ != nullptr)
            tid = u64{parts_.programs.mark_of(*mailbox_)} << 32 | static_cast<u32>(tid);
        view<MadHeader>(copy)->set(&MadHeader::tid, tid);
        if (!parts_.programs.take_request(*target(), from(), *Mad::over(copy))) return false;
        if (fault.kind != Fault::Kind::none || fault.delay > Duration{})
            parts_.awaiting_faults[tid] = fault;
        return true;
    }

    Parts& parts_;
    const NodePort& sender_;
    Mailbox* mailbox_;
    const Address& to_;
    Mad mad_;
    Wire::Trail trail_;
    const NodePort* entry_;
};

}  // namespace ibwire::fake::detail
