#pragma once

#include <ibwire/capture/consumer.hpp>
#include <ibwire/capture/transactions.hpp>
#include <ibwire/ib/cm.hpp>

namespace ibwire {
namespace detail {

/// The part that the layout of a CM message states. An unknown message plays none.
template <class... Records>
constexpr CmPart cm_part(u16 attribute_id, RecordList<Records...> /*list*/) {
    CmPart found;
    ((found = Records::attribute.id == attribute_id ? Records::part : found), ...);
    return found;
}

}  // namespace detail

[[gnu::noinline]] IBWIRE_INLINE Transactions::OpenMap::Entry*
Transactions::find_loosely(const Key& key, MgmtClass mgmt_class) {
    // A request that was logged above umad does not yet have the upper half of its TID.
    if (auto* logged = open_.find({key.ends, key.id & all_ones(32), key.topic})) return logged;
    if (is_smp(mgmt_class)) return nullptr;
    // Linux takes a reply from anyone: a service may answer from another of its LIDs, or add a GRH.
    constexpr std::size_t most_searched = 64;
    return open_.find_only(most_searched, [&](const Key& open) {
        return open.id == key.id && open.topic == key.topic &&
               open.ends.requester.may_be(key.ends.requester);
    });
}

[[gnu::noinline]] IBWIRE_INLINE void Transactions::give_up(OpenMap::Entry& entry, Lost unanswered) {
    const Ends& ends = entry.key.ends;
    if (entry.value.needs_answer) unanswered({entry.value.asked, ends.requester, ends.target});
    open_.erase(entry);
}

IBWIRE_HOT_LOOP [[gnu::noinline]] IBWIRE_INLINE void
Transactions::observe_cm(Pairing& pairing, const Message& message, Mad mad, Lost unanswered) {
    const ByteSpan ids = mad.payload();
    if (ids.size() < CmRtu::wire_size) return;
    const CmPart part = detail::cm_part(mad.attribute_id(), CmRecords{});
    const u32 own_id = load_big<4>(&ids[0]);
    const u32 other_id = part.repeats_id ? own_id : load_big<4>(&ids[4]);
    const auto key = [&](u16 opener, bool is_reply) {
        return Key{Ends::of(message, mad, is_reply), is_reply ? other_id : own_id,
                   u64{opener} << 8 | topic_of(mad)};
    };
    const auto waiting = [&](bool is_reply) -> OpenMap::Entry* {
        for (const u16 opener : part.answers) {
            if (auto* entry = opener != 0 ? open_.find(key(opener, is_reply)) : nullptr)
                return entry;
        }
        return nullptr;
    };

    OpenMap::Entry* const answered = waiting(true);
    if (part.defers) {
        if (answered != nullptr) refer(pairing, Role::follow_up, answered->value, message);
        return;
    }
    if (auto* own = answered == nullptr && part.withdraws ? waiting(false) : nullptr) {
        refer(pairing, Role::follow_up, own->value, message);
        return give_up(*own, unanswered);
    }
    if (part.answers[0] != 0) answer(pairing, answered, message);
    if (part.awaits == Awaits::nothing) return;
    Pairing request;
    ask(request, key(mad.attribute_id(), false), message, mad, unanswered,
        part.awaits == Awaits::answer, consumer_of(mad, pairing.request.protocol).protocol);
    pairing.opens = request.opens;
    // A REP is both. It counts as a reply, unless it is only the same REP again.
    const bool resent = pairing.role == Role::stray_reply && request.role == Role::retry;
    if (pairing.role == Role::none || resent) pairing = request;
}

}  // namespace ibwire
