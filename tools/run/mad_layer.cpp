#include "run/mad_layer.hpp"

#include "common/command.hpp"

#include <ibwire/adapters/umad/address.hpp>
#include <ibwire/mad/rmpp_linux.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

namespace ibwire::tool {

MadLayer::Topic MadLayer::Topic::of(ByteSpan mad) {
    const auto common = *view<MadHeader>(mad);
    const std::optional<Mad> whole = Mad::over(mad);
    return {common.get(&MadHeader::mgmt_class), common.get(&MadHeader::class_version),
            whole ? whole->oui() : 0, common.get(&MadHeader::method)};
}

MadLayer::MadLayer(Wire& wire) : wire_{wire} {
    wire_.arrived = [this](const Received& message) { return route(message); };
}

/// A program learns the indexes of P_Keys only from here, so this is when their table is read.
Result<Greeting> MadLayer::describe() {
    Result<Greeting> greeting = wire_.describe();
    if (greeting) {
        const auto keys = std::span{greeting->p_keys}.first(greeting->port.pkeys_size);
        p_keys_ = std::vector<PKey>(keys.begin(), keys.end());
    }
    return greeting;
}

bool MadLayer::set_sm(bool runs) {
    if (std::exchange(has_sm_, runs) == runs) return false;
    wire_.set_sm(runs);
    return true;
}

void MadLayer::obey(Channel& channel, const ib_user_mad_t& header, ByteSpan mad, Time now) {
    const Agent agent{&channel, header.agent_id};
    const Verb verb{header.status};
    if (verb == Verb::claim)
        return channel.give(claim(agent, mad) ? Verdict::granted : Verdict::refused);
    if (verb == Verb::release) {
        forget([&](Agent each) { return each.number() == agent.number(); });
        return channel.give(Verdict::granted);
    }
    if (verb == Verb::own_rmpp) return void(rmpp_agents_.emplace(agent.number(), RmppAgent{agent}));
    const auto common = view<MadHeader>(mad);
    if (!common) return;

    std::vector<std::byte> room;
    mad = from_linux_form(mad, room);
    Request request{agent,
                    header.addr,
                    std::chrono::milliseconds{header.timeout_ms},
                    wire_.resends() ? header.retries : 0,
                    {from_umad_address(header.addr, p_keys_), {mad.begin(), mad.end()}}};
    if (is_response(common->get(&MadHeader::method))) {
        request.timeout = {};
    } else {
        const u64 tid = u64{agent.number()} << 32 | static_cast<u32>(common->get(&MadHeader::tid));
        view<MadHeader>(request.message.bytes)->set(&MadHeader::tid, tid);
    }
    if (make_whole(request)) send(std::move(request), now);
}

void MadLayer::close(const Channel& channel) {
    forget([&](Agent agent) { return agent.channel == &channel; });
}

bool MadLayer::claim(Agent agent, ByteSpan registration) {
    Registration wanted{};
    if (registration.size() != sizeof wanted) return false;
    std::memcpy(&wanted, registration.data(), sizeof wanted);
    std::vector<Topic> topics;
    for (u8 method = 0; method < response_bit; ++method) {
        if (!wanted.methods[method]) continue;
        topics.push_back({wanted.mgmt_class, wanted.version, wanted.oui, Method{method}});
        const auto held = claims_.find(topics.back());
        if (held != claims_.end() && !held->second.channel->is_closed()) return false;
    }
    for (const Topic& topic : topics) {
        claims_.insert_or_assign(topic, agent);
        wire_.listen(topic.mgmt_class, topic.method);
    }
    return true;
}

void MadLayer::forget(FunctionRef<bool(Agent)> is_gone) {
    std::erase_if(awaited_, [&](const auto& entry) { return is_gone(entry.second.agent); });
    std::erase_if(claims_, [&](const auto& entry) { return is_gone(entry.second); });
    std::erase_if(rmpp_agents_, [&](const auto& entry) { return is_gone(entry.second.agent); });
}

/// Makes a transfer what its receiver's kernel would give: one message, with the RMPP header of
/// the first segment. False while there is none to send.
bool MadLayer::make_whole(Request& request) {
    std::vector<std::byte>& bytes = request.message.bytes;
    const std::optional<Mad> mad = Mad::over(bytes);
    if (!mad || !mad->rmpp()) return true;
    if (const auto own = rmpp_agents_.find(request.agent.number()); own != rmpp_agents_.end()) {
        bytes = own->second.rmpp.take(request.message.peer, *mad, [&](const auto&... datagram) {
            post(request.agent, datagram...);
        });
        return !bytes.empty();
    }
    RmppSegments::Buffer buffer;
    std::ranges::copy(RmppSegments{*mad}.write(1, buffer).first(RmppHeader::wire_size),
                      bytes.begin());
    return true;
}

void MadLayer::send(Request request, Time now) {
    const bool awaits_reply = request.timeout != Duration::zero();
    const auto header = *view<MadHeader>(request.message.bytes);
    const Awaited::key_type key{header.get(&MadHeader::mgmt_class), header.get(&MadHeader::tid)};
    const OwnedMessage message = request.message;  // The reply may come, and end it, at once.
    if (awaits_reply) {
        request.deadline = now + request.timeout;
        earliest_ = std::min(earliest_, request.deadline);
        awaited_.emplace(key, std::move(request));
    }
    const Result<> sent = wire_.send(message.peer, message.bytes, awaits_reply);
    if (sent) return;
    // Programs retry, and once is enough to hear why.
    if (std::exchange(last_warning_, sent.error().message) != sent.error().message)
        warn(last_warning_);
    if (!awaits_reply) return;
    Request& failed = std::prev(awaited_.upper_bound(key))->second;
    failed.retries = 0;
    failed.deadline = earliest_ = Time::min();
}

void MadLayer::expire(Time now) {
    while (earliest_ <= now) {
        earliest_ = Time::max();
        std::vector<Request> due;
        for (auto each = awaited_.begin(); each != awaited_.end();) {
            if (each->second.deadline <= now)
                due.push_back(std::move(awaited_.extract(each++).mapped()));
            else earliest_ = std::min(earliest_, each++->second.deadline);
        }
        for (Request& request : due) {
            if (request.retries-- > 0) {
                send(std::move(request), now);
                continue;
            }
            ib_user_mad_t header{};
            header.agent_id = request.agent.id;
            header.status = ETIMEDOUT;
            header.addr = request.raw_peer;
            request.agent.channel->post(
                header, ByteSpan{request.message.bytes}.first(MadHeader::wire_size));
        }
    }
}

MadLayer::Awaited::iterator MadLayer::find_awaited(View<MadHeader> header) {
    return awaited_.find({header.get(&MadHeader::mgmt_class), header.get(&MadHeader::tid)});
}

bool MadLayer::route(const Received& message) {
    const auto header = view<MadHeader>(message.mad);
    if (!header) return false;
    if (!message.timed_out && !is_response(header->get(&MadHeader::method))) {
        const auto held = claims_.find(Topic::of(message.mad));
        if (held != claims_.end()) deliver(held->second, message.from, message.mad);
        return held != claims_.end();
    }
    if (const auto found = find_awaited(*header); found != awaited_.end()) {
        if (message.timed_out) found->second.deadline = earliest_ = Time::min();
        else deliver(awaited_.extract(found).mapped().agent, message.from, message.mad);
        return true;
    }
    // An agent that does its own RMPP keeps its own timers too, so Linux gives it any transfer.
    const auto own = rmpp_agents_.find(static_cast<u32>(header->get(&MadHeader::tid) >> 32));
    const std::optional<Mad> mad = Mad::over(message.mad);
    if (own == rmpp_agents_.end() || message.timed_out || !mad || !mad->rmpp()) return false;
    deliver(own->second.agent, message.from, message.mad);
    return true;
}

void MadLayer::deliver(Agent agent, const Address& from, ByteSpan mad) {
    const auto own = rmpp_agents_.find(agent.number());
    const std::optional<Mad> whole = own != rmpp_agents_.end() ? Mad::over(mad) : std::nullopt;
    if (!whole || !whole->rmpp()) return post(agent, from, mad);
    own->second.rmpp.start(from, *whole, [&](const auto&... segment) { post(agent, segment...); });
}

void MadLayer::post(Agent agent, const Address& from, ByteSpan mad) const {
    ib_user_mad_t header{};
    header.agent_id = agent.id;
    header.addr = to_umad_address(from, p_key_index(from.p_key, p_keys_).value_or(0));
    std::vector<std::byte> room;
    agent.channel->post(header, to_linux_form(mad, room));
}

}  // namespace ibwire::tool
