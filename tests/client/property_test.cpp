// Several clients on one port do all that they may, at random. Whatever happens, each request ends
// once, and a reply is to the very question asked.
#include "tree.hpp"

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/trace.hpp>
#include <ibwire/client/faulty.hpp>

#include <doctest/doctest.h>
#include <sys/mman.h>

#include <deque>
#include <random>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// Hides all but the four functions that a transport must have.
struct Bare {
    AnyTransport inner;

    Result<> send(const Address& to, ByteSpan mad, Duration wait) {
        return inner.send(to, mad, wait);
    }
    Result<std::optional<Received>> receive(Duration timeout) { return inner.receive(timeout); }
    Result<Port> port() { return inner.port(); }
    Duration now() { return inner.now(); }
};

struct Damaged : Tree {
    Damaged() { REQUIRE(sa.take_down("leaf3")); }
};

struct Totals {
    int answered = 0;
    int cancelled = 0;
    int timed_out = 0;
    int refused = 0;  ///< By the transport.
    int deepest = 0;
    std::string story;  ///< Every outcome, in order.
};

class Play {
public:
    Play(AnyTransport& port, const Tree& tree, u64 seed) : port_{port}, random_{seed} {
        for (const auto node : *Client{tree.sa.connect()}.call(sa::get_table<NodeRecord>())) {
            names_[node.get(&NodeRecord::lid).value()] =
                to_string(node.get(&NodeRecord::node_description));
        }
        for (std::size_t i = 0; i < clients_.size(); ++i) renew(i);
    }

    Totals run() {
        for (int turn = 0; turn < 300; ++turn) {
            if (pick(40) == 0) renew(pick(clients_.size()));
            act();
        }
        closing_ = true;
        for (Member& member : clients_) member.client->drain();
        for (const Submitted& each : submitted_) {
            CHECK((each.endings == 1 || (each.endings == 0 && *each.orphaned)));
        }
        return totals_;
    }

private:
    struct Member {
        std::optional<Client> client;
        std::shared_ptr<bool> destroyed;
    };

    struct Submitted {
        Client* client;
        std::shared_ptr<bool> orphaned;
        Ticket ticket{};
        int endings = 0;
        bool cancelled = false;
    };

    std::size_t pick(std::size_t choices) { return random_() % choices; }
    Lid any_lid() { return Lid{static_cast<u16>(1 + pick(Tree::lids))}; }
    Duration any_deadline() { return pick(5) == 0 ? pick(3000) * 1ms : Client::no_deadline; }

    /// The new client finds the replies to the old one's requests on its port.
    void renew(std::size_t index) {
        Member& member = clients_[index];
        if (member.destroyed) *member.destroyed = true;
        member.destroyed = std::make_shared<bool>(false);
        member.client.emplace(port_,
                              ClientOptions{.window = 1 + pick(16), .node_window = 1 + pick(4)});
    }

    void act() {
        Member& member = clients_[pick(clients_.size())];
        switch (pick(10)) {
        case 0: return cancel();
        case 1: CHECK(member.client->process(pick(200) * 1ms)); return;
        case 2: return member.client->wait_until_pending(pick(8));
        default: return ask(member);
        }
    }

    void cancel() {
        if (submitted_.empty()) return;
        Submitted& victim = submitted_.rbegin()[static_cast<int>(pick(submitted_.size()) % 4)];
        if (!*victim.orphaned && victim.client->cancel(victim.ticket)) victim.cancelled = true;
    }

    void ask(Member& member) {
        const Lid lid = any_lid();
        const Lid other = any_lid();
        const auto is_name = [this, lid](const auto& name) {
            return name_in(name) == names_.at(lid.value());
        };
        switch (pick(4)) {
        case 0: return ask(member, ask_name(lid), is_name);
        case 1: return ask(member, ask_name(lid).request(), is_name);
        case 2:
            return ask(member, sa::path(lid, other), [=](const auto& path) {
                return path->get(&PathRecord::slid) == lid && path->get(&PathRecord::dlid) == other;
            });
        default:
            const auto query = Query<NodeRecord>{}.set(&NodeRecord::lid, lid);
            return ask(member, sa::get_table(query), [this, lid](const auto& nodes) {
                if (!names_.contains(lid.value())) return nodes->empty();
                return nodes->size() == 1 && (*nodes)[0].get(&NodeRecord::lid) == lid;
            });
        }
    }

    void ask(Member& member, const auto& call, auto is_right) {
        Client& client = *member.client;
        if (pick(4) == 0) return judge(client.call(call, any_deadline()), is_right);
        Submitted& entry = submitted_.emplace_back(Submitted{&client, member.destroyed});
        const auto done = [this, &entry, is_right](const auto& result) {
            ++entry.endings;
            totals_.deepest = std::max(totals_.deepest, ++depth_);
            while (!closing_ && pick(2) == 0) act();
            --depth_;
            CHECK(entry.cancelled ==
                  (!result && result.error().cause == std::errc::operation_canceled));
            judge(result, is_right);  // Only now, to show that the reply has lasted.
        };
        entry.ticket = client.submit(call, done, any_deadline());
    }

    void judge(const auto& result, auto is_right) {
        totals_.story += result ? "ok\n" : result.error().message + '\n';
        if (result) {
            CHECK(is_right(result));
            ++totals_.answered;
        } else if (result.error().cause == std::errc::operation_canceled) {
            ++totals_.cancelled;
        } else if (result.error().cause == std::errc::timed_out) {
            ++totals_.timed_out;
        } else if (result.error().kind != Error::Kind::remote) {
            ++totals_.refused;
        }
    }

    AnyTransport& port_;
    std::mt19937_64 random_;
    std::map<u16, std::string> names_;  // Of the nodes that are up.
    std::array<Member, 3> clients_;
    std::deque<Submitted> submitted_;
    Totals totals_;
    int depth_ = 0;
    bool closing_ = false;
};

Totals play(AnyTransport port, const Tree& tree, u64 seed) { return Play{port, tree, seed}.run(); }

Totals record(u64 seed, const std::string& path) {
    Damaged tree;
    tree.sa.inject(fake::Fault::busy(), 5, [](Mad request) { return !request.sa(); });
    FaultyTransport faulty{tree.sa.connect(), {seed, 0.05, 0.05, 0.2, 0.2, 0.1, 2s}};
    Recorder recorder = *Recorder::open(faulty, path, {.replace = true});
    return seed % 2 == 0 ? play(recorder, tree, seed) : play(Bare{recorder}, tree, seed);
}

}  // namespace

TEST_CASE("every reply is to the very question asked, live and on replay") {
    const Descriptor memory{memfd_create("trace", 0)};
    const std::string path = "/proc/self/fd/" + std::to_string(*memory);
    for (u64 seed = 1; seed <= 20; ++seed) {
        CAPTURE(seed);
        const Totals live = record(seed, path);
        CHECK(live.answered > 100);
        CHECK(live.cancelled > 0);
        CHECK(live.timed_out > 0);
        CHECK(live.refused == 0);
        CHECK(live.deepest > 1);
        if (seed <= 2) CHECK(record(seed, path).story == live.story);

        // Replay has its own timing, so the play takes another course, and may ask what is new.
        CHECK(play(*Replay::open(path), Damaged{}, seed).answered > 50);
    }
}
