// The software on the ports: which of it gets a MAD that no node's agent takes.
#pragma once

#include <ibwire/adapters/fake/detail/net/mailbox.hpp>
#include <ibwire/adapters/fake/detail/node/reply.hpp>
#include <ibwire/adapters/fake/tap.hpp>

#include <map>

namespace ibwire::fake::detail {

class Programs {
public:
    /// A version of zero takes every version. Reports go to all who claim them, and any other
    /// request to one: false if it is taken.
    bool claim(Mailbox& mailbox, const Claim& claim) {
        for (auto [each, end] = claims_.equal_range(&mailbox.port); each != end; ++each) {
            const auto& [owner, held] = each->second;
            if (!overlap(held, claim)) continue;
            if (owner == &mailbox) return true;
            if (claim.method != Method::report) return false;
        }
        claims_.insert({&mailbox.port, {&mailbox, claim}});
        return true;
    }

    /// The upper half of the TIDs in a mailbox's requests to other programs, by which their replies
    /// find it, as in Linux.
    u32 mark_of(Mailbox& mailbox) {
        if (mailbox.mark == 0) marked_[mailbox.mark = ++last_mark_] = &mailbox;
        return mailbox.mark;
    }

    void close(Mailbox& mailbox) {
        marked_.erase(mailbox.mark);
        for (auto [each, end] = claims_.equal_range(&mailbox.port); each != end;) {
            each = each->second.owner == &mailbox ? claims_.erase(each) : std::next(each);
        }
    }

    /// False if the port has a tap already.
    bool tap(const NodePort& port, Arrival arrived) {
        return taps_.insert({&port, std::move(arrived)}).second;
    }
    void untap(const NodePort& port) { taps_.erase(&port); }

    /// False if nobody has claimed it.
    bool take_request(const NodePort& port, const Address& from, Mad mad) {
        const Claim wanted{mad.mgmt_class(), mad.method(),
                           mad.header().get(&MadHeader::class_version), mad.oui()};
        bool is_taken = false;
        for (auto [each, end] = claims_.equal_range(&port); each != end; ++each) {
            if (!overlap(each->second.claim, wanted)) continue;
            each->second.owner->post_copy(from, mad.bytes());
            is_taken = true;
        }
        if (is_taken && mad.method() != Method::report) return true;
        return to_tap(port, from, mad.bytes()) || is_taken;
    }

    /// A tap cannot wait, so it is for the caller to delay what goes there: false if it must.
    bool take_response(const NodePort& port, const Address& from, Mad mad, Duration delay) {
        const auto found = marked_.find(static_cast<u32>(mad.tid() >> 32));
        if (found != marked_.end() && &found->second->port == &port)
            return found->second->answer(from, mad, delay), true;
        if (delay > Duration{}) return false;
        return to_tap(port, from, mad.bytes()), true;
    }

    bool to_tap(const NodePort& port, const Address& from, ByteSpan mad) {
        const auto found = taps_.find(&port);
        return found != taps_.end() && found->second(from, mad);
    }

private:
    struct Held {
        Mailbox* owner;
        Claim claim;
    };

    static bool overlap(const Claim& a, const Claim& b) {
        return a.mgmt_class == b.mgmt_class && a.method == b.method &&
               (a.version == 0 || b.version == 0 || (a.version == b.version && a.oui == b.oui));
    }

    std::multimap<const NodePort*, Held> claims_;
    std::map<u32, Mailbox*> marked_;
    std::map<const NodePort*, Arrival> taps_;
    u32 last_mark_ = 0xFA00'0000;  // Far from the numbers that a tap's user counts up from 1.
};

}  // namespace ibwire::fake::detail
