// Which handler takes another port's request, and the status of one that none takes.
#pragma once

#include <ibwire/client/detail/engine.hpp>
#include <ibwire/mad/reply.hpp>

#include <map>

namespace ibwire {
class Incoming;
}

namespace ibwire::detail {

/// A sender and class, and a TID. A resend has the same.
using RequestKey = std::pair<u64, u64>;

inline RequestKey key_of(const Address& from, Mad request) {
    return {Digest{}.add(from).add(static_cast<u8>(request.mgmt_class())).next(), request.tid()};
}

class Switchboard {
public:
    using Handler = Callback<Incoming&>;

    /// Beyond this many unanswered requests, the next is told Busy.
    static constexpr std::size_t most_open = 4096;

    std::weak_ptr<Switchboard> self;

    explicit Switchboard(Engine& engine) : engine_{engine} {}

    AnyTransport& transport() { return engine_.transport(); }
    void close(const Address& from, Mad request) { open_.erase(key_of(from, request)); }

    Result<> add(Claim claim, std::optional<u16> attribute_id, std::shared_ptr<Handler> handler) {
        if (claim.version == 0) claim.version = class_version(claim.mgmt_class);
        bool claimed = false;
        for (Route& route : routes_) {
            if (route.claim != claim) continue;
            if (route.attribute_id == attribute_id) return route.handler.swap(handler), success();
            claimed = true;
        }
        if (!claimed) {
            if (Result<> granted = transport().listen(claim); !granted) return granted;
        }
        routes_.push_back({claim, attribute_id, std::move(handler)});
        return success();
    }

    void receive(const Received& message) {
        const std::optional<Mad> request = Mad::over(message.mad);
        if (!request) return;
        const Match match = find(*request);
        if (!match.route) return refuse(message.from, *request, match.status);
        const RequestKey key = key_of(message.from, *request);
        if (open_.contains(key)) return;
        if (open_.size() >= most_open) return refuse(message.from, *request, Status::busy);
        open_[key] = {};
        engine_.defer(message, [this, route = *match.route](const Result<Reply>& kept) {
            hand_over(route, *kept);
        });
    }

private:
    struct Route {
        Claim claim;
        std::optional<u16> attribute_id;   ///< Nothing takes every attribute that is left.
        std::shared_ptr<Handler> handler;  ///< Shared, since it may replace itself.
    };

    struct Match {
        std::optional<std::size_t> route;
        std::optional<Status> status;  ///< Why there is none, if the class is served at all.
    };

    /// The status names the first thing that no handler has: version, method or attribute.
    Match find(Mad request) const {
        Match match;
        const auto at_least = [&](Status status) {
            if (!match.status || match.status->value() < status.value()) match.status = status;
        };
        for (std::size_t index = 0; index < routes_.size(); ++index) {
            const auto& [claim, attribute_id, handler] = routes_[index];
            if (!*handler || claim.mgmt_class != request.mgmt_class()) continue;
            if (claim.oui != 0 && claim.oui != request.oui()) continue;
            if (claim.version != request.header().get(&MadHeader::class_version)) {
                at_least(Status::unsupported_version);
            } else if (claim.method != request.method()) {
                at_least(Status::unsupported_method);
            } else if (!attribute_id) {
                match.route = index;
            } else if (*attribute_id == request.attribute_id()) {
                return {index, std::nullopt};
            } else {
                at_least(Status::unsupported_attribute);
            }
        }
        return match;
    }

    /// A Send awaits no reply, and one to a Trap or a Report would pass for its delivery. If the
    /// reply cannot be sent the requester asks again, which is the only remedy there is.
    void refuse(const Address& from, Mad request, std::optional<Status> status) {
        const Method method = request.method();
        if (method == Method::send || method == Method::trap || method == Method::report) return;
        if (status) write_echo(refusal_, request, *status);
        else if (!write_unclaimed(refusal_, request)) return;
        static_cast<void>(transport().send(from, refusal_, Duration::zero()));
    }

    void hand_over(std::size_t route, const Reply& kept);

    Engine& engine_;
    std::vector<Route> routes_;
    std::map<RequestKey, Duration> open_;  // A set, but of a type that is compiled anyway.
    std::vector<std::byte> refusal_;
};

}  // namespace ibwire::detail
