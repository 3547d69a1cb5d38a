// The M_Key check, with its lease (IBA 14.2.4).
#pragma once

#include <ibwire/adapters/fake/detail/node/links.hpp>

namespace ibwire::fake::detail {

class MKeys {
    using P = PortInfo;

public:
    enum class Access : u8 { none, without_key, full };

    MKeys(Nodes& nodes, Links& links, const Duration& now)
        : nodes_{nodes}, links_{links}, now_{now} {}

    /// A wrong key is counted and reported, and starts the lease. If the right one is not shown
    /// before that ends, anyone may read it.
    Access check(const NodePort& end_port, Mad smp, Lid sender) {
        if (!nodes_.was_set<P>(end_port)) return Access::full;
        const u64 key = nodes_.read<P>(end_port).get(&P::m_key);
        const u64 shown = load_big<8>(&smp.bytes()[smp.facts().key_offset]);
        const Index index = nodes_.fabric().index_of(end_port);
        if (key == 0 || key == shown) return lease_ends_.erase(index), Access::full;

        const MutableView<P> info = nodes_.edit<P>(end_port);
        if (const auto lease = lease_ends_.find(index);
            lease != lease_ends_.end() && now_ >= lease->second) {
            info.set(&P::m_key_protect_bits, 0);
            lease_ends_.erase(lease);
        }
        const u8 protection = info.get(&P::m_key_protect_bits);
        if (smp.method() == Method::get && protection < 2)
            return protection == 0 ? Access::full : Access::without_key;

        count(info, &P::m_key_violations);
        if (const u16 period = info.get(&P::m_key_lease_period)) {
            lease_ends_.insert({index, now_ + std::chrono::seconds{period}});
        }
        report(end_port, smp, sender, shown);
        return Access::none;
    }

private:
    void report(const NodePort& end_port, Mad smp, Lid sender, u64 shown) {
        using T = BadMKeyTrap;
        const MutableView<T> details =
            *view<T>(links_.raise(end_port, trap::bad_m_key, NoticeType::security));
        details.set(&T::lid_addr, sender);
        details.set(&T::method, smp.method());
        details.set(&T::attribute_id, smp.attribute_id());
        details.set(&T::attribute_modifier, smp.modifier());
        details.set(&T::m_key, shown);
    }

    Nodes& nodes_;
    Links& links_;
    const Duration& now_;
    std::map<Index, Duration> lease_ends_;
};

}  // namespace ibwire::fake::detail
