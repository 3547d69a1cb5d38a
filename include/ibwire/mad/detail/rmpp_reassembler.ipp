#pragma once

#include <ibwire/mad/rmpp_reassembler.hpp>

namespace ibwire {

IBWIRE_INLINE void RmppReassembler::finish(MessageSink deliver) {
    while (auto* oldest = open_.oldest()) abandon(*oldest, "never finished", deliver);
}

IBWIRE_INLINE RmppReassembler::Key RmppReassembler::key_of(const Message& datagram, Mad mad) {
    const Address& from = datagram.source;
    const Address& to = datagram.destination;
    const bool response = (static_cast<u8>(mad.method()) & response_bit) != 0;
    return {mad.tid(),
            from.gid.value_or(Gid{}),
            to.gid.value_or(Gid{}),
            from.lid,
            to.lid,
            mad.mgmt_class(),
            response};
}

// Tells a repeated first segment from another transfer under the same TID.
IBWIRE_INLINE u64 RmppReassembler::fingerprint_of(Mad first) {
    const ByteSpan bytes = first.bytes().subspan(RmppHeader::wire_size - 4);
    const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    return std::hash<std::string_view>{}(text) + first.attribute_id();
}

IBWIRE_INLINE void RmppReassembler::report(Message message, ByteSpan bytes, std::string_view error,
                                           MessageSink deliver) {
    message.bytes = bytes;
    message.error = error;
    deliver(std::as_const(message));
}

[[gnu::noinline]] IBWIRE_INLINE void RmppReassembler::push_rmpp(const Message& datagram, Mad mad,
                                                                MessageSink deliver) {
    const Key key = key_of(datagram, mad);
    // ibsim sets the Active flag and nothing else.
    const RmppType type = mad.rmpp() ? mad.rmpp()->get(&RmppHeader::rmpp_type) : RmppType::none;
    switch (type) {
    case RmppType::none:
        // A request that is asked again is answered again.
        if (auto* answered = finished_.find(key.opposite())) finished_.erase(*answered);
        return deliver(datagram);
    case RmppType::ack: return;
    case RmppType::data: return take_segment(key, datagram, mad, deliver);
    case RmppType::stop:
    case RmppType::abort: return end_early(key, datagram, mad, deliver);
    }
    report(datagram, mad.headers(), detail::join("unknown RMPP type ", to_string(type)), deliver);
}

IBWIRE_INLINE void RmppReassembler::take_segment(const Key& key, const Message& datagram, Mad mad,
                                                 MessageSink deliver) {
    const View<RmppHeader> rmpp = *mad.rmpp();
    const u32 number = rmpp.get(&RmppHeader::segment_number);
    const bool first = number == 1;
    const auto refuse = [&](std::string_view why) {
        report(datagram, first ? datagram.bytes : mad.headers(),
               detail::join("RMPP segment ", number, ": ", why), deliver);
    };
    if (!datagram.error.empty()) return refuse(datagram.error);
    if (number == 0) return refuse("segments count from 1");
    if (first != rmpp.get(&RmppHeader::first)) return refuse("its First flag is wrong");
    if (number > limits_.memory / (mad_size(mad.dialect()) - mad.headers_size()) + 1) {
        return refuse(detail::join("the transfer would pass ", memory_limit()));
    }

    const u64 fingerprint = first ? fingerprint_of(mad) : 0;
    auto* open = open_.find(key);
    if (open == nullptr && repeats_finished(key, datagram.time_ns, fingerprint)) return;
    if (open != nullptr && first && open->value.transfer.has_first() &&
        open->value.fingerprint != fingerprint) {
        abandon(*std::exchange(open, nullptr), "was replaced by one with its TID", deliver);
    }
    if (open == nullptr && first && rmpp.get(&RmppHeader::last)) {
        remember(key, {datagram.time_ns, fingerprint});
        return report(datagram, detail::without_padding(mad), {}, deliver);
    }
    if (open == nullptr) open = &open_.insert(key);
    if (first) open->value.fingerprint = fingerprint;
    extend(*open, datagram, mad, deliver);
}

IBWIRE_INLINE void RmppReassembler::extend(OpenMap::Entry& entry, const Message& datagram, Mad mad,
                                           MessageSink deliver) {
    Open& open = entry.value;
    open.latest = datagram;
    open_.make_newest(entry);
    const bool may_leap = memory_ < limits_.memory / 16;  // So that false claims reserve little.
    memory_ -= open.transfer.memory();
    open.transfer.add(mad, may_leap);
    memory_ += open.transfer.memory();
    if (open.transfer.is_complete()) return close(entry, {}, deliver);

    if (open_.size() > limits_.open_transfers) {
        abandon(*open_.oldest(),
                detail::join("was dropped at the limit of ", limits_.open_transfers, " open ones"),
                deliver);
    }
    while (memory_ > limits_.memory) {
        abandon(*open_.oldest(), detail::join("was dropped at ", memory_limit()), deliver);
    }
}

IBWIRE_INLINE void RmppReassembler::end_early(const Key& key, const Message& datagram, Mad mad,
                                              MessageSink deliver) {
    const View<RmppHeader> rmpp = *mad.rmpp();
    const bool stop = rmpp.get(&RmppHeader::rmpp_type) == RmppType::stop;
    const char* const what = stop ? "was stopped" : "was aborted";
    const std::string why = detail::join(" (", to_string(rmpp.get(&RmppHeader::rmpp_status)), ")");
    auto* const received = open_.find(key.opposite());
    auto* const open = received != nullptr ? received : open_.find(key);
    if (open == nullptr) {
        return report(datagram, mad.headers(), detail::join("an RMPP transfer ", what, why),
                      deliver);
    }
    open->value.latest.frame = datagram.frame;
    open->value.latest.time_ns = datagram.time_ns;
    abandon(*open,
            detail::join(what, open == received ? " by its receiver" : " by its sender", why),
            deliver);
}

IBWIRE_INLINE void RmppReassembler::abandon(OpenMap::Entry& entry, const std::string& fate,
                                            MessageSink deliver) {
    close(entry, detail::join("the RMPP transfer ", fate, ": ", entry.value.transfer.progress()),
          deliver);
}

IBWIRE_INLINE void RmppReassembler::close(OpenMap::Entry& entry, std::string_view error,
                                          MessageSink deliver) {
    const Open& open = entry.value;
    report(open.latest, open.transfer.bytes(), error, deliver);
    // A sender may start again after a failure, so then no first segment counts as a repeat.
    remember(entry.key, {open.latest.time_ns, error.empty() ? open.fingerprint : 0});
    memory_ -= open.transfer.memory();
    open_.erase(entry);
}

IBWIRE_INLINE void RmppReassembler::remember(const Key& key, Finished finished) {
    if (auto* earlier = finished_.find(key)) finished_.erase(*earlier);
    if (finished_.size() == most_finished) finished_.erase(*finished_.oldest());
    finished_.insert(key, finished);
}

IBWIRE_INLINE bool RmppReassembler::repeats_finished(const Key& key, u64 time_ns, u64 fingerprint) {
    const auto* finished = finished_.find(key);
    return finished != nullptr && time_ns - finished->value.time_ns <= finished_lifetime_ns &&
           (fingerprint == 0 || fingerprint == finished->value.fingerprint);
}

IBWIRE_INLINE std::string RmppReassembler::memory_limit() const {
    return detail::join("the reassembly limit of ", limits_.memory >> 20, " MiB");
}

}  // namespace ibwire
