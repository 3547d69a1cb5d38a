#include "run/server.hpp"

#include "common/command.hpp"

namespace ibwire::tool {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// A stand-in cannot say when its next Report or trap is due, so its time moves this often.
constexpr int tick_ms = 5;
constexpr std::chrono::milliseconds longest_turn{1};

}  // namespace

Server::Server(Listener listener, std::unique_ptr<StandIn> stand_in)
    : listener_{std::move(listener)}, stand_in_{std::move(stand_in)},
      advanced_to_{SteadyClock::now()} {}

int Server::carry(std::vector<pollfd>& watched) {
    const auto start = SteadyClock::now();
    bool is_busy = true;
    for (auto now = start; is_busy && now - start < longest_turn; now = SteadyClock::now()) {
        carry_once(now);
        is_busy = spinner_.until([&] { return has_work(); });
    }

    tell_watchers();

    int wait_ms = -1;
    for (const auto& [wire, port] : ports_) wait_ms = port.is_expecting() ? tick_ms : wait_ms;
    watched.push_back({listener_.descriptor(), POLLIN, 0});
    for (Connection& connection : connections_) {
        watched.push_back({*connection.socket, POLLIN, 0});
        if (!connection.channel) continue;
        connection.channel->ring_bell();
        connection.channel->set_asleep(!is_busy);
        if (connection.channel->is_blocked()) wait_ms = 1;
    }
    return is_busy || has_work() ? 0 : wait_ms;
}

bool Server::has_work() const {
    return std::ranges::any_of(connections_, [](const Connection& connection) {
        return connection.channel && connection.channel->has_work();
    });
}

void Server::tell_watchers() {
    for (auto& [wire, watch] : watches_) {
        if (!watch.is_watched()) continue;
        if (const Result<Greeting> now = wire->describe()) watch.tell(*now);
    }
}

void Server::carry_once(MadLayer::Time now) {
    if (now - advanced_to_ >= longest_turn)
        stand_in_->advance(now - std::exchange(advanced_to_, now));
    for (Connection& connection : connections_) read_frames(connection, now);
    for (auto& [wire, port] : ports_) port.expire(now);
    for (Connection& connection : connections_) {
        if (connection.channel) connection.channel->flush();
    }
}

void Server::read_frames(Connection& connection, MadLayer::Time now) {
    if (!connection.channel) return;
    Channel& channel = *connection.channel;
    const bool is_sound = channel.read_frames([&](const ib_user_mad_t& header, ByteSpan mad) {
        connection.port->obey(channel, header, mad, now);
    });
    if (!is_sound) shutdown(*connection.socket, SHUT_RDWR);
}

void Server::attend(std::span<const pollfd> polled) {
    for (Connection& connection : connections_) {
        if (connection.channel) connection.channel->set_asleep(false);
    }
    // What a program sent before it ended comes before whatever its script does next.
    carry_once(SteadyClock::now());
    auto each = connections_.begin();
    for (const pollfd& socket : polled.subspan(1)) {
        if (socket.revents == 0 || hear(*each)) {
            ++each;
        } else {
            end(*each);
            each = connections_.erase(each);
        }
    }
    if (polled.front().revents == 0) return;
    while (Descriptor socket = listener_.accept())
        connections_.emplace_back().socket = std::move(socket);
}

/// Takes a hello, or after that the bytes of a bell. False once the connection is over.
bool Server::hear(Connection& connection) {
    Hello hello{};
    const ssize_t size = recv(*connection.socket, &hello, sizeof hello, MSG_DONTWAIT);
    if (size <= 0) return size < 0 && errno == EAGAIN;
    if (std::exchange(connection.greeted, true)) return true;
    return size == sizeof hello && greet(connection, hello);
}

bool Server::greet(Connection& connection, const Hello& hello) {
    const Result<Greeting> answered = answer(connection, hello);
    Greeting greeting = answered ? *answered : Greeting{};
    if (!answered) {
        const Error& error = answered.error();
        greeting.cause = error.cause == std::errc{} ? ENODEV : static_cast<int>(error.cause);
        set_text(greeting.refusal, error.message);
        // libibumad has no way to tell a program why it has no device.
        const bool is_unheard =
            hello.purpose == Purpose::describe || hello.purpose == Purpose::open_port;
        const std::pair warning{hello.process, error.message};
        if (is_unheard && std::exchange(last_warning_, warning) != warning) warn(error.message);
    }
    const ssize_t sent =
        send(*connection.socket, &greeting, sizeof greeting, MSG_DONTWAIT | MSG_NOSIGNAL);
    return sent == sizeof greeting && (connection.port != nullptr || connection.watch != nullptr);
}

Result<Greeting> Server::answer(Connection& connection, const Hello& hello) {
    if (hello.purpose == Purpose::change_fabric) {
        const Result<> changed = stand_in_->change(text_of(hello.node), hello.change);
        return changed ? Result<Greeting>{Greeting{}} : changed.error();
    }
    const Result<Wire*> wire = stand_in_->port_of(text_of(hello.node));
    if (!wire) return Error::malformed(hello.node_variable() + ": " + wire.error().message);
    MadLayer& port = ports_.try_emplace(*wire, **wire).first->second;
    Result<Greeting> greeting = port.describe();
    if (!greeting || hello.purpose == Purpose::describe) return greeting;

    if (hello.purpose == Purpose::watch_port) {
        connection.watch = &watches_[*wire];
        connection.watch->add(*connection.socket, *greeting);
        return greeting;
    }
    if (hello.purpose == Purpose::be_sm) {
        if (!port.set_sm(true)) return os_error("the port has a subnet manager", EAGAIN);
    } else {
        Rings::Mapping mapping = Rings::create(greeting->rings);
        if (!mapping)
            return os_error("no shared memory for another port (see kernel.shmmni)", errno);
        connection.channel.emplace(++last_channel_, *connection.socket, std::move(mapping));
    }
    connection.port = &port;
    return greeting;
}

void Server::end(Connection& connection) {
    read_frames(connection, SteadyClock::now());
    if (connection.watch != nullptr) connection.watch->remove(*connection.socket);
    if (connection.channel) connection.port->close(*connection.channel);
    else if (connection.port != nullptr) connection.port->set_sm(false);
}

}  // namespace ibwire::tool
