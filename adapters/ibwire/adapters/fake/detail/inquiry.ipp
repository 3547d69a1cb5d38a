#pragma once

#include <ibwire/adapters/fake/detail/sa/search.hpp>
#include <ibwire/adapters/fake/inquiry.hpp>

namespace ibwire::fake {

IBWIRE_INLINE Inquiry::Inquiry(detail::Search& state)
    : fabric{state.subnet.fabric()}, mad{state.request.mad}, requester{state.request.sender},
      from{state.request.from}, search_{state}, payload_{mad.payload()},
      mask_{mad.sa()->get(&SaHeader::component_mask)} {
    match_only(~u64{0});
}

IBWIRE_INLINE bool Inquiry::is_trusted() const {
    return mad.sa()->get(&SaHeader::sm_key) != 0 || search_.subnet.is_omni_path();
}

IBWIRE_INLINE bool Inquiry::may_see(const NodePort& port) const {
    return search_.subnet.sees(requester, port);
}

IBWIRE_INLINE void Inquiry::ignore(u64 bits) {
    matched_ &= ~bits;
    aimed_ = false;
}

IBWIRE_INLINE void Inquiry::match_only(u64 bits) {
    matched_ = search_.request_is_alike ? mask_ & bits : 0;
    aimed_ = false;
}

IBWIRE_INLINE bool Inquiry::matches(ByteSpan record) {
    if (!fits(record)) return false;
    if (!std::exchange(aimed_, true)) search_.matcher.aim(search_.layout, payload_, matched_);
    return search_.matcher(record);
}

IBWIRE_INLINE void Inquiry::put(ByteSpan record) {
    if (is_settled() || !fits(record)) return;
    if (count_ == 1 && mad.method() == Method::get) return refuse(sa_status::too_many_records);
    if (!has_room_for(count_ + 1)) return refuse(sa_status::no_resources);
    ++count_;
    detail::append(search_.reply, record, search_.stride());
}

IBWIRE_INLINE bool Inquiry::has_room_for(u64 records) const {
    return records * search_.stride() <= search_.subnet.settings().max_table_bytes;
}

IBWIRE_INLINE bool Inquiry::fits(ByteSpan record) {
    if (record.size() != search_.layout.size) refuse(sa_status::invalid_request);
    return record.size() == search_.layout.size;
}

IBWIRE_INLINE bool Inquiry::advance(Cursor& cursor, bool with_switch_ports) const {
    while (!cursor.left.empty() || take_node(cursor)) {
        const NodePort& port = cursor.left.front();
        cursor.left = cursor.left.subspan(1);
        if (port.number == 0) {
            const bool goes_on = with_switch_ports && search_.subnet.in_service(port);
            cursor.left =
                goes_on ? fabric.ports_of(fabric.node_of(port)).subspan(1) : cursor.left.first(0);
        }
        if (port.is_end_port()) cursor.end_port = &port;
        else if (!fabric.node_of(port).is_switch()) continue;
        cursor.port = &port;
        if (search_.subnet.in_service(*cursor.end_port) && may_see(port)) return true;
    }
    return false;
}

IBWIRE_INLINE bool Inquiry::take_node(Cursor& cursor) const {
    const std::size_t next = cursor.nodes_done++;
    if (cursor.key) {
        if (next == 0 && *cursor.key != nullptr) cursor.left = {*cursor.key, 1};
    } else if (next < fabric.listed_nodes().size() && !is_settled()) {
        cursor.left = fabric.ports_of(fabric.nodes()[fabric.listed_nodes()[next]]);
    }
    return !cursor.left.empty();
}

}  // namespace ibwire::fake
