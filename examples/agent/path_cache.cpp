// path_cache [DEVICE]: answers path queries that are sent to this port. It asks the SA only what it
// has not asked in the last minute, and goes on answering others while it waits.
// Requesters see the paths that this port may see, whatever their own partitions.
#include <ibwire/adapters/umad.hpp>
#include <ibwire/agent.hpp>

#include <iostream>
#include <map>

using namespace ibwire;

class PathCache {
public:
    explicit PathCache(Client& client) : client_{client} {}

    void take(Requested<PathRecord> asked) {
        if (client_.now() - filled_since_ > lifetime || kept_ > most_kept) forget();
        Query<PathRecord> query = asked.query();
        // A Get wants one path, even where a port has several LIDs.
        if (asked.mad().method() == Method::get) query.set(&PathRecord::numb_path, 1);

        const auto bytes = query.record().bytes();
        const Key key{query.component_mask(), {bytes.begin(), bytes.end()}};
        if (const auto found = paths_.find(key); found != paths_.end()) {
            return warn_if_failed(asked.answer(found->second));
        }
        client_.submit(sa::get_table(query),
                       [this, key, waiting = std::move(asked)](const auto& paths) mutable {
                           if (paths && paths_.emplace(key, *paths).second)
                               kept_ += 1 + paths->size();
                           warn_if_failed(waiting.answer(paths));
                       });
    }

private:
    using Key = std::pair<u64, std::vector<std::byte>>;

    static constexpr Duration lifetime = std::chrono::minutes{1};
    static constexpr std::size_t most_kept = 1'000'000;  // Queries and paths.

    static void warn_if_failed(const Result<>& sent) {
        if (!sent) std::cerr << sent.error() << '\n';
    }

    void forget() {
        paths_.clear();
        kept_ = 0;
        filled_since_ = client_.now();
    }

    Client& client_;
    std::map<Key, Records<PathRecord>> paths_;
    std::size_t kept_ = 0;
    Duration filled_since_ = client_.now();
};

int fail(const Error& error) {
    std::cerr << error << '\n';
    return 1;
}

int main(int argc, char** argv) {
    Result<Umad> port = Umad::open({.device = argc > 1 ? argv[1] : "", .needs_sm = false});
    if (!port) return fail(port.error());
    Client client{*port};
    PathCache cache{client};

    const auto take = [&](Requested<PathRecord> asked) { cache.take(std::move(asked)); };
    Result<> going = agent::serve<PathRecord>(client, Method::get, take);
    if (going) going = agent::serve<PathRecord>(client, Method::get_table, take);
    if (going) std::cout << "answering on " << port->local_port().name() << '\n' << std::flush;
    while (going) going = client.process(std::chrono::hours{1});
    return fail(going.error());
}
