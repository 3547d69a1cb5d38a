// Services and subscriptions, by the rules of opa-fm.
#pragma once

#include <ibwire/adapters/fake/detail/opa/traps.hpp>
#include <ibwire/adapters/fake/detail/sa/stock.hpp>
#include <ibwire/client/detail/opa_reports.hpp>
#include <ibwire/opa/records.hpp>

namespace ibwire::fake::detail::omni_path {

/// A Set takes the whole record, whatever its mask. So one without a lease ends at once.
template <class R = ServiceRecord>
void service_records(Inquiry& inquiry) {
    Services& services = registered(inquiry).services;
    if (inquiry.mad.method() == Method::delete_) return services.remove(inquiry);
    if (inquiry.mad.method() == Method::set) {
        services.adopt(inquiry.wanted<R>());
        return inquiry.put(inquiry.wanted<R>().bytes());
    }
    inquiry.match_only(masks(&R::service_id, &R::service_gid, &R::service_p_key, &R::service_lease,
                             &R::service_key, &R::service_name));
    services.for_each(inquiry.selected(&R::service_id), [&](Value<R> record, auto time_left) {
        if (!inquiry.matches(record.bytes())) return;
        if (time_left)
            record.set(&R::service_lease, static_cast<u32>(*time_left / std::chrono::seconds{1}));
        inquiry.put(record.bytes());
    });
}

/// opa-fm's Report ends 32 bytes early. It names a group as the issuer, and back to front.
template <class N = opa::Notice>
Buffer own_report(Mad report) {
    const Value<SaNotice> same{*view<SaNotice>(report.payload())};
    Value<N> notice = ibwire::detail::restated<N>(same);
    const MutableByteSpan details = notice.get(&N::data_details);
    const View<Notice> inner = same.get(&SaNotice::notice);
    const Gid gid = view<GidTrap>(inner.get(&Notice::data_details))->get(&GidTrap::gid_addr);
    if (notice.get(&N::trap_number) == trap::link_state_changed) {
        translate_details(inner, details);
        notice.set(&N::issuer_gid, Gid{});
    } else if (gid.is_multicast()) {
        notice.set(&N::issuer_gid,
                   Gid{swap_bytes(gid.guid.value(), 8), Guid{swap_bytes(gid.prefix, 8)}});
    } else {
        view<opa::GidTrap>(details)->set(&opa::GidTrap::gid_addr, gid);
    }
    Buffer bytes = ibwire::detail::carrying(report, notice);
    bytes.resize(MadHeader::wire_size + N::wire_size);
    return bytes;
}

/// A port's subscription to a trap replaces its earlier one. One in InfiniBand's form is kept, but
/// opa-fm fails to send its Reports.
template <Record R>
void subscribe(Inquiry& inquiry) {
    using I = InformInfo;
    Value<R> wanted{inquiry.wanted<R>()};
    const u8 subscribes = wanted.get(&R::subscribe);
    if (subscribes == 1) set_checked(wanted, &R::qpn, inquiry.from.qp & all_ones(24));
    // It finds no port by the GID of a subscription.
    if (subscribes > 1 || (subscribes == 1 && !wanted.get(&R::gid).is_zero()))
        return inquiry.refuse(sa_status::invalid_request);

    Subscription asked{&inquiry.requester, inquiry.from, ibwire::detail::restated<I>(wanted)};
    if constexpr (!std::same_as<R, I>) asked.translate = own_report<>;
    const auto is_alike = [&](const Subscription& held) {
        return held.port == asked.port && held.address.p_key == asked.address.p_key &&
               held.has_same(asked, &I::trap_number, &I::qpn, &I::producer_type,
                             &I::resp_time_value);
    };
    if (!registered(inquiry).subscriptions.change(asked, is_alike))
        return inquiry.refuse(sa_status::no_records);
    inquiry.put(wanted.bytes());
}

template <Record R>
void subscription_records(Inquiry& inquiry) {
    for (const Subscription& each : registered(inquiry).subscriptions.all()) {
        Value<R> record = Value<R>{}.set(&R::enumeration, each.number);
        if constexpr (std::same_as<R, InformInfoRecord>) {
            record.set(&R::subscriber_gid, subnet_of(inquiry).gid_of(*each.port))
                .set(&R::inform_info, each.info);
        } else {
            record.set(&R::subscriber_lid, opa::Lid{each.port->lid})
                .set(&R::inform_info, ibwire::detail::restated<opa::InformInfo>(each.info));
        }
        inquiry.offer(record);
    }
}

}  // namespace ibwire::fake::detail::omni_path
