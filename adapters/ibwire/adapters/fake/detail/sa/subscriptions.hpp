// Subscriptions to events, and the Reports that they bring. `set` and `list` have OpenSM's rules.
#pragma once

#include <ibwire/adapters/fake/detail/sa/source.hpp>
#include <ibwire/ib/notice.hpp>
#include <ibwire/mad/buffer.hpp>

#include <list>

namespace ibwire::fake::detail {

/// A Report that has not been answered yet.
struct Report {
    const NodePort* to;
    Address address;
    Buffer mad;
    Duration due;
    unsigned sendings_left = 4;
};

struct Subscription {
    using I = InformInfo;

    const NodePort* port;
    Address address;
    Value<I> info;
    u16 number = 0;
    Buffer (*translate)(Mad report) = nullptr;  ///< For one that came in another dialect.

    bool has_same(const Subscription& other, auto... fields) const {
        return ((info.get(fields) == other.info.get(fields)) && ...);
    }

    bool repeats(const Subscription& other) const {
        const bool by_gid = !info.get(&I::gid).is_zero();
        return address == other.address &&
               (by_gid ? has_same(other, &I::gid)
                       : has_same(other, &I::lid_range_begin, &I::lid_range_end)) &&
               has_same(other, &I::type, &I::is_generic, &I::trap_number, &I::qpn,
                        &I::resp_time_value, &I::producer_type);
    }

    /// By its GID or by its LID.
    bool names_issuer(View<SaNotice> whole) const {
        if (!info.get(&I::gid).is_zero())
            return info.get(&I::gid) == whole.get(&SaNotice::issuer_gid);
        const Lid first = info.get(&I::lid_range_begin);
        const Lid issuer = whole.get(&SaNotice::notice, &Notice::issuer_lid);
        return first.is_permissive() || (first <= issuer && issuer <= info.get(&I::lid_range_end));
    }

    /// A field of all ones means any value.
    bool wants(View<Notice> notice) const {
        const auto allows = [&](auto field, auto in_notice, auto any) {
            return info.get(field) == any || info.get(field) == notice.get(in_notice);
        };
        return info.get(&I::is_generic) != 0 && allows(&I::type, &Notice::type, NoticeType::any) &&
               allows(&I::trap_number, &Notice::trap_number, trap::any) &&
               allows(&I::producer_type, &Notice::producer_type, all_ones(24));
    }
};

class Subscriptions {
    using I = InformInfo;

public:
    static constexpr Duration report_timeout = std::chrono::milliseconds{200};

    explicit Subscriptions(const Subnet& subnet) : subnet_{subnet} {}

    void clear() {
        subscriptions_.clear();
        reports_.clear();
    }

    const std::list<Subscription>& all() const { return subscriptions_; }

    void evict(const NodePort& port) {
        std::erase_if(subscriptions_, [&](const Subscription& each) { return each.port == &port; });
    }

    /// Adds `asked`, or replaces or ends the one that `is_alike`. False if there is none to end.
    bool change(Subscription asked, auto is_alike) {
        const auto held = std::find_if(subscriptions_.begin(), subscriptions_.end(), is_alike);
        const bool is_held = held != subscriptions_.end();
        if (asked.info.get(&I::subscribe) == 0) {
            if (is_held) subscriptions_.erase(held);
            return is_held;
        }
        asked.number = is_held ? held->number : ++last_number_;
        if (is_held) *held = asked;
        else subscriptions_.push_front(asked);
        return true;
    }

    /// Answers InformInfo, which subscribes and unsubscribes.
    void set(Inquiry& inquiry) {
        if (inquiry.mad.method() != Method::set) {
            return inquiry.refuse(Status::unsupported_attribute);
        }
        const View<I> wanted = inquiry.wanted<I>();
        const u8 subscribes = wanted.get(&I::subscribe);
        const u16 number = wanted.get(&I::trap_number);
        const bool is_security = wanted.get(&I::is_generic) != 0 && number >= trap::bad_m_key &&
                                 number <= trap::bad_switch_p_key;
        if (subscribes > 1 || (is_security && !inquiry.is_trusted())) {
            return inquiry.refuse(sa_status::invalid_request);
        }
        Subscription asked{&inquiry.requester, inquiry.from, Value<I>{wanted}};
        if (subscribes != 0) set_checked(asked.info, &I::qpn, inquiry.from.qp & all_ones(24));
        if ((subscribes != 0 && !may_watch(inquiry)) ||
            !change(asked, [&](const Subscription& held) { return asked.repeats(held); }))
            return inquiry.refuse(sa_status::invalid_request);
        inquiry.put(wanted.bytes());
    }

    /// Answers InformInfoRecord.
    void list(Inquiry& inquiry) const {
        using R = InformInfoRecord;
        inquiry.match_only(masks(&R::subscriber_gid, &R::enumeration));
        for (const Subscription& each : subscriptions_) {
            if (!subnet_.in_service(*each.port) || !inquiry.may_see(*each.port)) continue;
            Value<R> record;
            record.set(&R::subscriber_gid, subnet_.gid_of(*each.port))
                .set(&R::inform_info, each.info);
            if (!inquiry.is_trusted()) record.get(&R::inform_info).set(&I::qpn, 0);
            inquiry.offer(record);
        }
    }

    /// Queues a Report for each subscription that the event meets.
    void report(const Event& event) {
        const Value<SaNotice> notice = notice_of(event);
        for (const Subscription& each : subscriptions_) {
            const bool may_know = event.port != nullptr ? subnet_.sees(*each.port, *event.port)
                                                        : subnet_.is_in(*each.port, event.p_key);
            // opa-fm tells of every issuer, but only in its own dialect.
            const bool is_told = subnet_.is_omni_path() ? each.translate != nullptr
                                                        : may_know && each.names_issuer(notice);
            if (!is_told || !each.wants(notice.get(&SaNotice::notice))) continue;
            MadBuffer<SaNotice> mad{Method::report, ++last_tid_};
            std::copy(notice.bytes().begin(), notice.bytes().end(), mad.payload().begin());
            fresh_.push_back({each.port, each.address,
                              each.translate != nullptr
                                  ? each.translate(*Mad::over(mad.bytes()))
                                  : Buffer{mad.bytes().begin(), mad.bytes().end()},
                              subnet_.now()});
        }
    }

    void acknowledge(const NodePort& from, u64 tid) {
        const auto report = std::find_if(reports_.begin(), reports_.end(), [&](Report& each) {
            return each.to == &from && Mad::over(each.mad)->tid() == tid;
        });
        if (report != reports_.end()) reports_.erase(report);
    }

    /// When a Report is next to be sent again.
    Duration next_due() const { return reports_.empty() ? Duration::max() : reports_.front().due; }

    /// Calls `send(const Report&)` for each Report that is new, or has gone unanswered too long.
    void send_due(auto&& send) {
        for (std::list<Report>* queue : {&reports_, &fresh_}) {
            while (!queue->empty() && queue->front().due <= subnet_.now()) {
                Report& report = queue->front();
                send(report);
                report.due += report_timeout;
                if (--report.sendings_left == 0) queue->pop_front();
                else reports_.splice(reports_.end(), *queue, queue->begin());
            }
        }
    }

private:
    /// A subscriber must be able to see every port that it names.
    bool may_watch(const Inquiry& inquiry) const {
        const View<I> wanted = inquiry.wanted<I>();
        if (!wanted.get(&I::gid).is_zero()) {
            const NodePort* port = subnet_.port(wanted.get(&I::gid).guid);
            return port != nullptr && inquiry.may_see(*port);
        }
        const Lid first = wanted.get(&I::lid_range_begin);
        const Lid highest = subnet_.fabric().highest_lid();
        if (first > highest) return first.is_permissive();
        const Lid end = wanted.get(&I::lid_range_end);
        const Lid last = end == Lid{} ? first : std::min(end, highest);
        for (u16 lid = first.value(); lid <= last.value(); ++lid) {
            const NodePort* port = subnet_.port(Lid{lid});
            if (port != nullptr && !inquiry.may_see(*port)) return false;
        }
        return true;
    }

    Value<SaNotice> notice_of(const Event& event) const {
        constexpr u8 by_switch = 2;
        constexpr u8 by_class_manager = 4;
        const bool of_link = event.trap == trap::link_state_changed;
        const NodePort& issuer = of_link ? *event.port : subnet_.sm();
        Value<Notice> notice;
        notice.set(&Notice::is_generic, 1)
            .set(&Notice::producer_type, of_link ? by_switch : by_class_manager)
            .set(&Notice::trap_number, event.trap)
            .set(&Notice::issuer_lid, issuer.lid);
        const auto details = notice.get(&Notice::data_details);
        if (of_link) {
            notice.set(&Notice::type, NoticeType::urgent);
            MutableView<LinkStateTrap>{details}.set(&LinkStateTrap::lid_addr, issuer.lid);
        } else {
            notice.set(&Notice::type, NoticeType::subnet_management);
            if (subnet_.is_omni_path()) notice.set(&Notice::type, NoticeType::informational);
            MutableView<GidTrap>{details}.set(&GidTrap::gid_addr, event.gid);
        }
        return Value<SaNotice>{}
            .set(&SaNotice::notice, notice)
            .set(&SaNotice::issuer_gid, subnet_.gid_of(issuer));
    }

    const Subnet& subnet_;
    std::list<Subscription> subscriptions_;
    std::list<Report> fresh_;
    std::list<Report> reports_;
    u64 last_tid_ = 0;
    u16 last_number_ = 0;
};

}  // namespace ibwire::fake::detail
