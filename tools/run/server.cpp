#include "run/server.hpp"

#include "common/command.hpp"

#include <ibwire/adapters/umad/address.hpp>

namespace ibwire::tool {
namespace {

/// An adapter cannot say when its next timeout or Report is due, so it is asked this often.
constexpr int tick_ms = 5;

Duration real_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace

Server::Topic Server::Topic::of(ByteSpan mad) {
    const auto common = *view<MadHeader>(mad);
    const MgmtClass mgmt_class = common.get(&MadHeader::mgmt_class);
    const auto vendor = view<VendorHeader>(mad);
    return {mgmt_class, common.get(&MadHeader::class_version),
            vendor && is_oui_vendor(mgmt_class) ? vendor->get(&VendorHeader::oui) : 0,
            common.get(&MadHeader::method)};
}

Server::Server(Listener listener, StandIn stand_in)
    : listener_{std::move(listener)}, stand_in_{std::move(stand_in)},
      p_keys_(stand_in_.greeting.p_keys.begin(), stand_in_.greeting.p_keys.end()),
      epoch_{real_time() - stand_in_.transport.now()} {}

int Server::watch(std::vector<pollfd>& watched) const {
    watched.push_back({listener_.descriptor(), POLLIN, 0});
    for (const auto& [number, connection] : connections_) {
        const int events = connection.output.empty() ? POLLIN : POLLIN | POLLOUT;
        watched.push_back({*connection.socket, static_cast<short>(events), 0});
    }
    return awaited_.empty() && claims_.empty() ? -1 : tick_ms;
}

void Server::serve() {
    while (Descriptor socket = listener_.accept()) {
        const ByteSpan greeting = std::as_bytes(std::span{&stand_in_.greeting, 1});
        connections_.emplace(++last_connection_,
                             Connection{std::move(socket), {}, {greeting.begin(), greeting.end()}});
    }
    catch_up();
    for (auto each = connections_.begin(); each != connections_.end();) {
        const u32 number = each->first;
        if (read_frames(number, each->second)) {
            ++each;
        } else {
            forget([&](Agent agent) { return agent.connection == number; });
            each = connections_.erase(each);
        }
    }
    catch_up();
    for (auto& [number, connection] : connections_) flush(connection);
}

/// False once the connection is over.
bool Server::read_frames(u32 number, Connection& connection) {
    std::array<std::byte, 1 << 16> chunk;
    const ssize_t size = recv(*connection.socket, chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (size <= 0) return size < 0 && errno == EAGAIN;
    std::vector<std::byte>& input = connection.input;
    input.insert(input.end(), chunk.begin(), chunk.begin() + size);

    ByteSpan rest = input;
    while (rest.size() >= frame_header_size) {
        ib_user_mad_t header{};
        std::memcpy(&header, rest.data(), frame_header_size);
        const std::size_t mad_size = header.length - frame_header_size;
        if (mad_size > max_sent_size) return false;
        if (rest.size() < header.length) break;
        obey({number, header.agent_id}, header, rest.subspan(frame_header_size, mad_size));
        rest = rest.subspan(header.length);
    }
    input.erase(input.begin(), input.end() - std::ssize(rest));
    return true;
}

void Server::obey(Agent agent, const ib_user_mad_t& header, ByteSpan mad) {
    const Verb verb{header.status};
    if (verb == Verb::release) return forget([&](Agent each) { return each == agent; });
    const auto common = view<MadHeader>(mad);
    if (!common) return;
    const MgmtClass mgmt_class = common->get(&MadHeader::mgmt_class);
    const Method method = common->get(&MadHeader::method);
    if (verb == Verb::claim) {
        if (stand_in_.transport.listen(mgmt_class, method)) claims_.emplace(Topic::of(mad), agent);
        return;
    }

    Request request{agent,
                    header.addr,
                    std::chrono::milliseconds{header.timeout_ms},
                    stand_in_.resends ? header.retries : 0,
                    {from_umad_address(header.addr, p_keys_), {mad.begin(), mad.end()}}};
    if (!is_response(method)) {
        const u32 agent_number = agent.connection * UMAD_CA_MAX_AGENTS + agent.id;
        const u32 own = static_cast<u32>(common->get(&MadHeader::tid));
        view<MadHeader>(request.message.bytes)->set(&MadHeader::tid, u64{agent_number} << 32 | own);
    }
    send(std::move(request));
}

void Server::forget(auto&& is_gone) {
    std::erase_if(awaited_, [&](const auto& entry) { return is_gone(entry.second.agent); });
    std::erase_if(claims_, [&](const auto& entry) { return is_gone(entry.second); });
}

void Server::send(Request request) {
    const OwnedMessage& message = request.message;
    const Result<> sent = stand_in_.transport.send(message.peer, message.bytes, request.timeout);
    // Programs retry, and once is enough to hear why.
    if (!sent && std::exchange(last_warning_, sent.error().message) != sent.error().message) {
        warn(last_warning_);
    }
    const auto header = *view<MadHeader>(message.bytes);
    if (request.timeout == Duration::zero() || is_response(header.get(&MadHeader::method))) return;
    if (!sent) return time_out(request);
    const RequestKey key{header.get(&MadHeader::mgmt_class), header.get(&MadHeader::tid)};
    awaited_.emplace(key, std::move(request));
}

void Server::time_out(const Request& request) {
    deliver(request.agent, request.raw_peer,
            ByteSpan{request.message.bytes}.first(MadHeader::wire_size), ETIMEDOUT);
}

/// Moves the adapter's clock on to the real time, which is what the programs live by.
void Server::catch_up() {
    const Duration target = real_time() - epoch_;
    while (true) {
        const Duration behind = std::max(target - stand_in_.transport.now(), Duration::zero());
        const auto message = stand_in_.transport.receive(behind);
        if (!message || !*message) return;
        route(**message);
    }
}

void Server::route(const Received& message) {
    const auto header = view<MadHeader>(message.mad);
    if (!header) return;
    const MgmtClass mgmt_class = header->get(&MadHeader::mgmt_class);
    const Method method = header->get(&MadHeader::method);
    const ib_mad_addr_t from =
        to_umad_address(message.from, p_key_index(message.from.p_key, p_keys_).value_or(0));

    if (!message.timed_out && !is_response(method)) {
        const auto [first, end] = claims_.equal_range(Topic::of(message.mad));
        for (auto claim = first; claim != end; ++claim) deliver(claim->second, from, message.mad);
        return;
    }
    const auto found = awaited_.find({mgmt_class, header->get(&MadHeader::tid)});
    if (found == awaited_.end()) return;
    Request request = std::move(awaited_.extract(found).mapped());
    if (!message.timed_out) deliver(request.agent, from, message.mad);
    else if (request.retries-- > 0) send(std::move(request));
    else time_out(request);
}

void Server::deliver(Agent agent, const ib_mad_addr_t& from, ByteSpan mad, u32 status) {
    ib_user_mad_t header{};
    header.agent_id = agent.id;
    header.status = status;
    header.addr = from;
    append_frame(connections_.at(agent.connection).output, header, mad);
}

/// A program that does not read holds up no other: what its socket refuses waits here.
void Server::flush(Connection& connection) {
    const ByteSpan rest = ByteSpan{connection.output}.subspan(connection.written);
    if (rest.empty()) return;
    const ssize_t size =
        ::send(*connection.socket, rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size > 0) connection.written += static_cast<std::size_t>(size);
    if (2 * connection.written >= connection.output.size()) {
        const auto done = static_cast<std::ptrdiff_t>(std::exchange(connection.written, 0));
        connection.output.erase(connection.output.begin(), connection.output.begin() + done);
    }
}

}  // namespace ibwire::tool
