// A number for each umad agent of one open port, as Linux has one for the upper half of its TIDs.
#pragma once

#include <ibwire/mad/headers.hpp>

#include <infiniband/umad.h>

#include <map>
#include <set>

namespace ibwire::tool {

/// A program names an agent by an id, which is used again once it is unregistered. A number is not.
class AgentNumbers {
public:
    u32 of_sent(int id, ByteSpan mad, bool awaits_reply) {
        const u32 number = number_of(id);
        const auto header = view<MadHeader>(mad);
        if (header && awaits_reply && !is_response(header->get(&MadHeader::method)))
            awaited_.insert(request_of(*header, number));
        return number;
    }

    /// Linux gives a reply to the agent that asked, but ibsim to the latest agent of its class.
    u32 of_received(int id, ByteSpan mad, bool timed_out) {
        const u32 receiver = number_of(id);
        const auto header = view<MadHeader>(mad);
        if (!header || !(timed_out || is_response(header->get(&MadHeader::method))))
            return receiver;
        if (awaited_.erase(request_of(*header, receiver)) != 0) return receiver;
        const auto other = awaited_.lower_bound(request_of(*header, 0));
        if (other == awaited_.end() || *other != request_of(*header, other->number))
            return receiver;
        return awaited_.extract(other).value().number;
    }

    void unregister(int id) {
        const u32 number = number_of(id);
        std::erase_if(awaited_, [&](const Request& each) { return each.number == number; });
        ++generations_[id];
    }

private:
    struct Request {
        MgmtClass mgmt_class;
        u32 own_tid;
        u32 number;

        auto operator<=>(const Request&) const = default;
    };

    static Request request_of(View<MadHeader> header, u32 number) {
        return {header.get(&MadHeader::mgmt_class), static_cast<u32>(header.get(&MadHeader::tid)),
                number};
    }

    /// It depends on no traffic, so that a forked process gives an agent the same.
    u32 number_of(int id) { return generations_[id] * UMAD_CA_MAX_AGENTS + static_cast<u32>(id); }

    std::map<int, u32> generations_;
    std::set<Request> awaited_;
};

}  // namespace ibwire::tool
