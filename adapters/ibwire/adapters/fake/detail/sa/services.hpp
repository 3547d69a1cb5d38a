// ServiceRecords and their leases. `answer` has the rules of OpenSM.
#pragma once

#include <ibwire/adapters/fake/detail/sa/source.hpp>
#include <ibwire/ib/service.hpp>

#include <map>

namespace ibwire::fake::detail {

class Services {
    using R = ServiceRecord;

public:
    explicit Services(const Subnet& subnet) : subnet_{subnet} {}

    /// Registers a service, whose lease starts now.
    void adopt(View<R> record) {
        const u32 lease = record.get(&R::service_lease);
        // OpenSM looks at leases once a second, so even one of zero lasts until then.
        const Duration end = subnet_.now() + std::chrono::seconds{std::max(lease, 1U)};
        services_[key_of(record)] = {Value<R>{record},
                                     lease == R::indefinite_lease ? Duration::max() : end};
    }

    void clear() { services_.clear(); }

    /// Calls `visit(record, time_left)` for each service with `id`, or for all. The time is
    /// nothing if the lease has no end.
    void for_each(std::optional<u64> id, auto&& visit) const {
        for (auto at = services_.lower_bound({id.value_or(0), {}, {}}); at != services_.end();
             ++at) {
            const auto& [record, end] = at->second;
            if (id && *id != record.get(&R::service_id)) return;
            if (subnet_.now() >= end) continue;
            visit(record,
                  end != Duration::max() ? std::optional{end - subnet_.now()} : std::nullopt);
        }
    }

    /// Answers a Delete.
    void remove(Inquiry& inquiry) {
        const auto found = services_.extract(key_of(inquiry.wanted<R>()));
        if (!found || subnet_.now() >= found.mapped().end) {
            return inquiry.refuse(sa_status::no_records);
        }
        inquiry.put(found.mapped().record.bytes());
    }

    void answer(Inquiry& inquiry) {
        const Method method = inquiry.mad.method();
        if (method != Method::set && method != Method::delete_) return list(inquiry);
        if (!is_in_partition(inquiry)) return inquiry.refuse(sa_status::invalid_request);
        if (method == Method::set) set(inquiry);
        else remove(inquiry);
    }

private:
    using Key = std::tuple<u64, Gid, PKey>;

    struct Service {
        Value<R> record;
        Duration end;
    };

    static Key key_of(View<R> record) {
        return {record.get(&R::service_id), record.get(&R::service_gid),
                record.get(&R::service_p_key)};
    }

    /// A P_Key that is selected must be the requester's, and that of the service's port.
    bool is_in_partition(const Inquiry& inquiry) const {
        const auto p_key = inquiry.selected(&R::service_p_key);
        const auto gid = inquiry.selected(&R::service_gid);
        if (!p_key) return true;
        if (!subnet_.is_in(inquiry.requester, *p_key)) return false;
        if (!gid || gid->is_multicast()) return true;
        const NodePort* port = subnet_.port(gid->guid);
        return port != nullptr && subnet_.is_in(*port, *p_key);
    }

    void list(Inquiry& inquiry) const {
        inquiry.ignore(mask(&R::service_lease));
        for_each(inquiry.selected(&R::service_id), [&](const Value<R>& record, auto /*time_left*/) {
            if (subnet_.is_in(inquiry.requester, record.get(&R::service_p_key)))
                inquiry.offer(record);
        });
    }

    void set(Inquiry& inquiry) {
        if (!inquiry.selects_all(masks(&R::service_id, &R::service_gid))) {
            return inquiry.refuse(sa_status::invalid_request);
        }
        Value<R> record{inquiry.wanted<R>()};
        if (!inquiry.selects(&R::service_lease)) record.set(&R::service_lease, R::indefinite_lease);
        adopt(record);
        // Only the echo has the default key, so that a Delete of the echo misses.
        if (!inquiry.selects(&R::service_p_key)) record.set(&R::service_p_key, PKey::default_full);
        inquiry.put(record.bytes());
    }

    const Subnet& subnet_;
    std::map<Key, Service> services_;
};

}  // namespace ibwire::fake::detail
