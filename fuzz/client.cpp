// The client, fed datagrams end to end as replies, and as requests for its handlers.
#include "checks.hpp"

#include <ibwire/agent.hpp>

#include <algorithm>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

/// A datagram's TID says which request it answers, how long it is, and whether it is a timeout.
class Hostile {
public:
    explicit Hostile(ByteSpan script) : script_{script} {}

    Result<> send(const Address& to, ByteSpan mad, Duration /*timeout*/) {
        const Result<Mad> request = Mad::parse(mad);
        require(bool{request}, "the client sends whole MADs");
        if (request->is_response()) return success();
        require(sent_.size() < 1000, "retries and redirects end");
        sent_.push_back({to, request->tid()});
        return success();
    }

    Result<std::optional<Received>> receive(Duration timeout) {
        if (script_.size() < ib_mad_size) return now_ += timeout, std::optional<Received>{};
        reply_.assign(script_.begin(), script_.begin() + ib_mad_size);
        script_ = script_.subspan(ib_mad_size);

        const auto header = *view<MadHeader>(reply_);
        const u64 choice = header.get(&MadHeader::tid);
        const auto& [to, tid] = sent_[choice % 256 % sent_.size()];
        header.set(&MadHeader::tid, tid);
        if ((choice >> 8 & 7) == 0) reply_.resize(choice >> 16 & 255);
        return std::optional{Received{to, reply_, (choice >> 24 & 7) == 0}};
    }

    Result<Port> port() {
        Port own;
        own.lid = Lid{2};
        own.sm_lid = Lid{script_.size() % 512 == 0 ? u16{1} : u16{3}};
        return own;
    }

    Duration now() const { return now_; }
    Result<> listen(MgmtClass /*mgmt_class*/, Method /*method*/) { return success(); }

private:
    ByteSpan script_;
    std::vector<std::pair<Address, u64>> sent_;
    std::vector<std::byte> reply_;
    Duration now_{};
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    Client client{Hostile{bytes_of(data, size)}};
    require(bool{client.on_report([](const auto&...) {})}, "listening works");
    std::vector<Requested<PathRecord>> waiting;
    const auto keep = [&](Requested<PathRecord> asked) { waiting.push_back(std::move(asked)); };
    const auto nodes = [](const Requested<NodeRecord>& asked) {
        return std::vector(asked.mad().modifier() % 4, asked.record());
    };
    const auto same = [](const Requested<PortInfo>& asked) { return asked.record(); };
    for (const Method method : {Method::get, Method::set, Method::get_table}) {
        require(agent::serve<PathRecord>(client, method, keep) &&
                    agent::serve<NodeRecord>(client, method, nodes) &&
                    agent::serve<PortInfo>(client, method, same),
                "serving works");
    }

    std::array<int, 12> endings{};
    auto submit = [&, next = std::size_t{0}](const auto& call,
                                             Duration within = Client::no_deadline) mutable {
        return client.submit(
            call,
            [&count = endings[next++]](const auto& result) {
                ++count;
                if (!result) require(!result.error().message.empty(), "an error says why");
                if (!result) require_harmless_text(result.error().message);
            },
            within);
    };
    submit(sa::path(Lid{2}, Lid{5}));
    submit(sa::get_table<NodeRecord>());
    submit(multicast::mlid_of(Gid{0xFF12'0000'0000'0000, Guid{1}}));
    submit(sa::unsubscribe(sa::notices()));
    submit(smp::get<PortInfo>(Lid{5}));
    // More than a node has places for, so that some are parked, queued, cancelled or too late.
    const Ticket first = submit(perf::get<PortCounters>(Lid{5}, 1));
    submit(perf::get<PortCounters>(Lid{5}, 2), std::chrono::seconds{2});
    for (u8 port = 3; port <= 7; ++port) submit(perf::get<PortCounters>(Lid{5}, port));
    client.wait_until_pending(size % endings.size());
    client.cancel(first);
    client.drain();
    for (auto& asked : waiting) require(bool{asked.answer(asked.record())}, "an answer is sent");
    require(std::ranges::count(endings, 1) == std::ssize(endings),
            "each request ends exactly once");
    return 0;
}
