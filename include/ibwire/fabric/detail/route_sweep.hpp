// Discovery by directed route: each answer brings the next questions.
#pragma once

#include <ibwire/client/calls/detail/errands.hpp>
#include <ibwire/client/calls/smp.hpp>
#include <ibwire/fabric/detail/assembly.hpp>

#include <deque>

namespace ibwire::detail {

template <class Records>
class RouteSweep {
    using NodeInfo = typename Records::NodeInfo;

public:
    RouteSweep(Client& client, std::optional<unsigned> max_hops)
        : client_{client}, max_hops_{max_hops} {}

    /// Fails only if the node at the end of `start` does not answer.
    Result<> run(const Route& start) {
        const Result<Value<NodeInfo>> info = client_.call(smp::get<NodeInfo>(start));
        const Result<Place> entry = info ? findings_.meet(View<NodeInfo>{*info}) : info.error();
        if (!entry) return entry.error();
        home_ = findings_.end_port_of(*entry);
        enter(*entry, {start});
        while (!tasks_.empty()) {
            pump();
            errands_.wait_until(0);
            tasks_.swap(next_level_);
        }
        return success();
    }

    /// Whether a switch at which something failed is no longer where it was found. The failure then
    /// says nothing of what lies beyond, which another route may reach.
    bool has_lost_a_switch() {
        std::vector<Call<NodeInfo, Value<NodeInfo>>> calls;
        std::vector<Guid> expected;
        for (const auto& [place, cause] : findings_.failures()) {
            const Place near =
                findings_.node(place).is_switch() ? place : ways_[place.node]->through;
            if (!near || !findings_.node(near).is_switch()) continue;
            if (!expected.empty() && expected.back() == findings_.node(near).guid) continue;
            calls.push_back(smp::get<NodeInfo>(ways_[near.node]->route));
            expected.push_back(findings_.node(near).guid);
        }
        auto guid = expected.begin();
        for (const Result<Value<NodeInfo>>& info : client_.call_all(calls)) {
            if (!info || info->get(&NodeInfo::node_guid) != *guid++) return true;
        }
        return false;
    }

    Result<Discovery> finish() const { return Assembly{findings_, {home_, max_hops_}}.finish(); }

private:
    struct Way {
        Route route;
        unsigned hops = 0;   ///< From the start.
        Place through = {};  ///< The last port that it leaves by.
    };

    enum class Ask : u8 { name, switch_info, port_info, fdr10, beyond };

    /// Small, since a whole level of a large fabric waits at once.
    struct Task {
        Place place;
        Ask ask;
    };

    /// A host answers for a port only through that port.
    const Way& way_to(Place place) const {
        const auto other = other_ways_.find(place);
        return other != other_ways_.end() ? other->second : *ways_[place.node];
    }

    /// Keeps so many open that the requests for dead nodes leave room for the others.
    void pump() {
        for (; errands_.open() < Client::backlog && !tasks_.empty(); tasks_.pop_front())
            start(tasks_.front());
    }

    template <class R, class T>
    void submit(const Call<R, T>& call, auto then) {
        errands_.submit(call, [this, then](const Result<T>& answer) {
            then(answer);
            pump();
        });
    }

    void start(Task task) {
        switch (task.ask) {
        case Ask::name: return read<typename Records::NodeDescription>(task);
        case Ask::switch_info: return read<typename Records::SwitchInfo>(task);
        case Ask::port_info: return read<typename Records::PortInfo>(task, task.place.number);
        case Ask::fdr10: return read<MlnxExtendedPortInfo>(task, task.place.number);
        case Ask::beyond: return look_beyond(task.place);
        }
    }

    template <class R>
    void read(Task task, u32 modifier = 0) {
        submit(smp::get<R>(way_to(task.place).route, modifier),
               [this, task](const Result<Value<R>>& answer) {
                   if (answer) findings_.note(task.place, View<R>{*answer});
                   else if (!is_optional(task, answer.error()))
                       findings_.fail({task.place.node}, answer.error());
                   if (task.ask == Ask::port_info) follow_up(task.place);
               });
    }

    static bool is_optional(Task task, const Error& error) {
        return task.ask == Ask::fdr10 && error.kind == Error::Kind::remote;
    }

    void follow_up(Place place) {
        const Node& node = findings_.node(place);
        // Port 0 goes first, since it says which speed fields of the others count.
        for (unsigned number = 1; place.number == 0 && number <= node.port_count; ++number) {
            tasks_.push_back({{place.node, static_cast<u8>(number)}, Ask::port_info});
        }
        if (place.number == 0 || !findings_.port(place).is_up()) return;
        if (findings_.may_hide_fdr10(place)) tasks_.push_back({place, Ask::fdr10});
        if (findings_.port(place).leads_to || (!node.is_switch() && place != home_)) return;
        // With a limit, levels take turns: a node that was first met the long way round would end
        // the search too early.
        if (!max_hops_) tasks_.push_back({place, Ask::beyond});
        else if (way_to(place).hops < *max_hops_) next_level_.push_back({place, Ask::beyond});
    }

    void look_beyond(Place near) {
        const Way& way = way_to(near);
        if (!findings_.node(near).is_switch() && way.route.hops() != 0) return step_back(near);
        const std::optional<Route> longer = way.route.then(near.number);
        if (longer) return probe({*longer, way.hops + 1, near});
        findings_.fail(near, Error::malformed("a directed route has at most 63 hops"));
    }

    /// A host passes on no SMP from elsewhere, but its peer is the hop before it.
    void step_back(Place host) {
        const Route::Ports ports = way_to(host).route.ports();
        Route shorter;
        for (std::size_t hop = 0; hop + 1 < ports.size(); ++hop)
            shorter = *shorter.then(ports[hop]);
        probe({shorter, 1, host}, ports.back());
    }

    /// `entry` is the port at the cable's far end, if the SMP will come in by another.
    void probe(const Way& way, std::optional<u8> entry = {}) {
        submit(smp::get<NodeInfo>(way.route), [this, way,
                                               entry](const Result<Value<NodeInfo>>& info) {
            const Result<Place> met = info ? findings_.meet(View<NodeInfo>{*info}) : info.error();
            if (!met) return findings_.fail(way.through, met.error());
            const Place far{met->node, entry.value_or(met->number)};
            if (!findings_.has(far) || far.number == 0) {
                return findings_.fail(way.through, Error::malformed("its peer has no such port"));
            }
            const bool is_unused = findings_.port(far).sweep == 0 && far != home_;
            const bool is_new = far.node >= ways_.size() || !ways_[far.node];
            findings_.link(way.through, far, is_new);
            if (is_new) return enter(far, way);
            if (findings_.node(far).is_switch() || !is_unused) return;
            other_ways_.try_emplace(far, way);
            tasks_.push_back({far, Ask::port_info});
        });
    }

    void enter(Place entry, const Way& way) {
        ways_.resize(findings_.nodes().size());
        ways_[entry.node] = way;
        tasks_.push_back({entry, Ask::name});
        if (findings_.node(entry).is_switch()) tasks_.push_back({entry, Ask::switch_info});
        tasks_.push_back({findings_.end_port_of(entry), Ask::port_info});
    }

    Client& client_;
    Errands errands_{client_};
    std::optional<unsigned> max_hops_;
    FoundFabric findings_;
    Place home_;
    /// By which each node was first entered. One that named no port for that has none.
    std::vector<std::optional<Way>> ways_;
    std::map<Place, Way> other_ways_;  ///< To the further ports of hosts.
    std::deque<Task> tasks_;
    std::deque<Task> next_level_;
};

}  // namespace ibwire::detail
