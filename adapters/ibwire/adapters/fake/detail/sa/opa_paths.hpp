// Paths and traces, by the rules of opa-fm.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_ports.hpp>
#include <ibwire/fabric/opa_link.hpp>

namespace ibwire::fake::detail::omni_path {

constexpr unsigned lanes_of(const Link& link) {
    return static_cast<unsigned>(std::bit_width(static_cast<u16>(opa::width_of(link))));
}

constexpr bool is_fast(const Link& link) { return opa::speed_of(link) == opa::LinkSpeed::gbps_25; }

/// As its link runs now. The rate is the nearest that InfiniBand has a code for.
inline Capacity capacity_of(const Subnet& subnet, const NodePort& port) {
    constexpr Rate fast[] = {Rate::gbps_25, Rate::gbps_56, Rate::gbps_80, Rate::gbps_100};
    constexpr Rate slow[] = {Rate::gbps_14, Rate::gbps_25, Rate::gbps_40, Rate::gbps_56};
    const Link& link = subnet.cabling().link(port);
    const Rate rate = (is_fast(link) ? fast : slow)[lanes_of(link) - 1];
    return {static_cast<Rank>(mtu_cap(port)), rank_of(rate)};
}

/// More than any port has.
inline constexpr Capacity unlimited{static_cast<Rank>(Mtu::bytes_10240)};

/// The terms of a PathRecord in a request. Its bounds must make sense, but bound nothing.
template <class R = PathRecord>
class PathRequest {
public:
    explicit PathRequest(Inquiry& inquiry)
        : inquiry_{inquiry}, subnet_{subnet_of(inquiry)}, wanted_{inquiry.wanted<R>()},
          p_key_{inquiry.selected(&R::p_key).value_or(PKey{})} {}

    Status paths() {
        if (const Status status = check_terms(); !status.is_ok()) return status;
        const auto sgid = inquiry_.selected(&R::sgid);
        if (sgid && sgid->prefix != subnet_.settings().prefix) return Status::success;
        const NodePort* source =
            sgid ? subnet_.port(sgid->guid) : subnet_.port(wanted_.get(&R::slid));
        if (source == nullptr) return sgid ? sa_status::invalid_gid : invalid;
        if (!is_member(*source) || !inquiry_.may_see(*source)) return invalid;

        inquiry_.match_only(masks(&R::raw_traffic, &R::flow_label, &R::hop_limit, &R::t_class,
                                  &R::qos_class, &R::preference));
        const auto dgid = inquiry_.selected(&R::dgid);
        if (!dgid && !inquiry_.selects(&R::dlid)) {
            inquiry_.for_each_end_port(std::optional<Lid>{},
                                       [&](const NodePort& each) { offer(*source, each); });
            return Status::success;
        }
        if (dgid && dgid->guid == Guid{}) return sa_status::invalid_gid;
        const NodePort* destination =
            dgid ? subnet_.port(dgid->guid) : subnet_.port(wanted_.get(&R::dlid));
        if (destination != nullptr && !inquiry_.may_see(*destination)) return invalid;
        if (destination != nullptr) offer(*source, *destination);
        else if (dgid) offer_group(*source, *dgid);
        return Status::success;
    }

    /// Here a LID counts before a GID. With an LMC only LIDs will do.
    Status trace() {
        const bool has_lmc = subnet_.sm().lmc != 0;
        const auto is_named = [&](auto lid, auto gid) {
            return inquiry_.selects(lid) ? wanted_.get(lid).is_unicast()
                                         : inquiry_.selects(gid) && !has_lmc;
        };
        if (!is_named(&R::slid, &R::sgid) || !is_named(&R::dlid, &R::dgid) || !has_sound_bounds())
            return invalid;
        const auto port_of = [&](auto lid, auto gid) {
            return inquiry_.selects(lid) ? subnet_.port(wanted_.get(lid))
                                         : subnet_.port(wanted_.get(gid).guid);
        };
        const NodePort* from = port_of(&R::slid, &R::sgid);
        const NodePort* to = port_of(&R::dlid, &R::dgid);
        if (inquiry_.selects(&R::slid) && from == nullptr) return invalid;
        if (!inquiry_.selects(&R::slid) &&
            (from == nullptr || subnet_.gid_of(*from) != wanted_.get(&R::sgid)))
            return sa_status::invalid_gid;
        if (to == nullptr) return Status::success;
        if (!inquiry_.may_see(*from) || !inquiry_.may_see(*to) ||
            (from != to && !subnet_.shared_key(*from, *to, inquiry_.selected(&R::p_key))))
            return invalid;
        for (const Hop hop : subnet_.routes().hops(*from, *to))
            put_hop(hop.entry != nullptr ? *hop.entry : *from, hop);
        return Status::success;
    }

private:
    static constexpr Status invalid = sa_status::invalid_request;

    /// Whether `selector` and `value` leave room for any value from `least` to `most`.
    bool is_sound(auto selector, auto value, auto least, auto most) const {
        const Selector how = wanted_.get(selector);
        if (!inquiry_.selects_all(masks(selector, value)) || how == Selector::best) return true;
        const auto code = static_cast<u8>(wanted_.get(value));
        return code >= static_cast<u8>(least) + (how == Selector::less_than ? 1 : 0) &&
               code <= static_cast<u8>(most) - (how == Selector::greater_than ? 1 : 0);
    }

    bool has_sound_bounds() const {
        // It lets "less than" the least MTU pass, and refuses "greater than" it.
        const Selector how = wanted_.get(&R::mtu_selector);
        const bool is_least = inquiry_.selects_all(masks(&R::mtu_selector, &R::mtu)) &&
                              wanted_.get(&R::mtu) == Mtu::bytes_256;
        return (is_least ? how != Selector::greater_than
                         : is_sound(&R::mtu_selector, &R::mtu, Mtu::bytes_256, Mtu::bytes_10240)) &&
               is_sound(&R::rate_selector, &R::rate, Rate::gbps_2_5, Rate::gbps_300);
    }

    Status check_terms() const {
        if (!has_sound_bounds()) return invalid;
        if (!inquiry_.selects(&R::sgid) && !inquiry_.selects(&R::slid))
            return sa_status::insufficient_components;
        if (inquiry_.mad.method() == Method::get) return Status::success;
        if (inquiry_.selected(&R::sgid) == Gid{}) return sa_status::invalid_gid;
        const bool is_void =
            inquiry_.selected(&R::slid) == Lid{} || inquiry_.selected(&R::numb_path) == 0;
        return is_void ? invalid : Status::success;
    }

    bool is_member(const NodePort& port) const { return subnet_.is_in(port, p_key_); }

    /// Each partition is a virtual fabric, on SL 0. `own` is the source's key.
    bool serves(PKey own, const NodePort& source, const NodePort& destination) const {
        const auto keys = subnet_.fabric().p_keys(source);
        const bool has_better =
            own != own.as_full() && std::ranges::count(keys, own.as_full()) != 0;
        const auto service = inquiry_.selected(&R::service_id);
        return own.is_valid() && !has_better && inquiry_.selected(&R::sl).value_or(0) == 0 &&
               (p_key_ == PKey{} || p_key_.base() == own.base()) &&
               (!service || (*service == opa_fm::admin_service_id) == opa_fm::is_admin(own)) &&
               (&source == &destination || subnet_.shared_key(source, destination, own));
    }

    /// Without its addresses. A switch's port 0 is the slowest of all and has no path to
    /// itself, unless it is enhanced.
    std::optional<Value<R>> way(const NodePort& source, const NodePort& destination) const {
        const std::vector<Hop> hops = subnet_.routes().hops(source, destination);
        if (hops.empty()) return std::nullopt;
        Capacity capacity = unlimited;
        for (const NodePort* end : {&source, &destination}) {
            const bool is_base = is_base_port0(subnet_.fabric(), *end);
            const Capacity slowest{rank_of(Mtu::bytes_2048), rank_of(Rate::gbps_2_5)};
            if (is_base && &source == &destination) return std::nullopt;
            capacity = capacity & (is_base ? slowest : capacity_of(subnet_, *end));
        }
        std::size_t switches = 0;
        for (const Hop hop : hops) {
            if (hop.exit != nullptr) capacity = capacity & capacity_of(subnet_, *hop.exit);
            const NodePort* any = hop.entry != nullptr ? hop.entry : hop.exit;
            if (any != nullptr && subnet_.fabric().node_of(*any).is_switch()) ++switches;
        }
        // Two hosts back to back count as one switch.
        if (&source != &destination) switches = std::max<std::size_t>(switches, 1);
        Value<R> record;
        set_capacity(record, capacity);
        set_checked(record, &R::packet_life_time, opa_fm::lifetime_over(switches));
        return record.set(&R::service_id, inquiry_.selected(&R::service_id).value_or(0))
            .set(&R::reversible, true);
    }

    /// In each partition, the pairs of LIDs at equal offsets, as far as `numb_path` allows.
    void offer(const NodePort& source, const NodePort& destination) {
        std::optional<Value<R>> path = way(source, destination);
        if (!path) return;
        path->set(&R::sgid, subnet_.gid_of(source)).set(&R::dgid, subnet_.gid_of(destination));
        const auto slid = inquiry_.selected(&R::slid);
        const auto dlid = inquiry_.selected(&R::dlid);
        const auto stated = slid ? slid : dlid;
        const unsigned first =
            stated ? stated->value() % (slid ? source : destination).lid_count() : 0;
        const unsigned pairs = stated ? 1 : std::min(source.lid_count(), destination.lid_count());
        const auto at = [](const NodePort& port, unsigned offset) {
            return Lid{static_cast<u16>(port.lid.value() + offset % port.lid_count())};
        };
        const bool just_one = inquiry_.mad.method() == Method::get;
        const std::size_t end =
            inquiry_.count() + (just_one ? 1 : inquiry_.selected(&R::numb_path).value_or(127));
        for (const PKey key : subnet_.fabric().p_keys(source)) {
            if (!serves(key, source, destination)) continue;
            for (unsigned i = first; i < first + pairs && inquiry_.count() < end; ++i) {
                inquiry_.offer(path->set(&R::p_key, key)
                                   .set(&R::slid, slid.value_or(at(source, i)))
                                   .set(&R::dlid, dlid.value_or(at(destination, i))));
            }
        }
    }

    /// Only for a member.
    void offer_group(const NodePort& source, Gid mgid) {
        using M = MCMemberRecord;
        const Group* group = registered(inquiry_).groups.find(mgid);
        if (group == nullptr || group->member(source.guid) == nullptr) return;
        const View<M> from = group->record;
        Value<R> path;
        path.set(&R::dgid, mgid)
            .set(&R::sgid, subnet_.gid_of(source))
            .set(&R::slid, source.lid)
            .set(&R::reversible, true)
            .copy(&R::dlid, from, &M::mlid)
            .copy(&R::p_key, from, &M::p_key)
            .copy(&R::sl, from, &M::sl)
            .copy(&R::hop_limit, from, &M::hop_limit)
            .copy(&R::mtu, from, &M::mtu)
            .copy(&R::rate, from, &M::rate)
            .copy(&R::packet_life_time, from, &M::packet_life_time);
        mark_exact(path);
        inquiry_.offer(path);
    }

    /// A host has only its port's GUID, and a switch only its two port numbers.
    void put_hop(const NodePort& port, Hop hop) {
        using T = opa::TraceRecord;
        const Node& node = subnet_.fabric().node_of(port);
        const auto number = [&](const NodePort* each) {
            return each != nullptr && node.is_switch() ? each->number : u8{0};
        };
        inquiry_.put(Value<T>{}
                         .set(&T::id_generation, 0xFF)
                         .set(&T::node_type, node.type)
                         .set(&T::node_id, node.guid.value())
                         .set(&T::chassis_id, node.system_image_guid.value())
                         .set(&T::entry_port_id, node.is_switch() ? 0 : port.guid.value())
                         .set(&T::exit_port_id, 0)
                         .set(&T::entry_port, number(hop.entry))
                         .set(&T::exit_port, number(hop.exit))
                         .bytes());
    }

    Inquiry& inquiry_;
    Subnet& subnet_;
    View<R> wanted_;
    PKey p_key_;  ///< Zero for any.
};

template <class R = PathRecord>
void path_records(Inquiry& inquiry) {
    inquiry.refuse(PathRequest<R>{inquiry}.paths());
}

template <class R = PathRecord>
void trace_records(Inquiry& inquiry) {
    inquiry.refuse(PathRequest<R>{inquiry}.trace());
}

}  // namespace ibwire::fake::detail::omni_path
