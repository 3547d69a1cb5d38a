#include "common/adapters.hpp"
#include "decode/filters.hpp"
#include "run/stand_in.hpp"

#include <ibwire/fields/spelling.hpp>
#include <ibwire/fields/values.hpp>
#include <ibwire/ib/node.hpp>
#include <ibwire/ib/port.hpp>
#include <ibwire/opa/pma.hpp>

#include <charconv>
#include <cmath>
#include <map>

namespace ibwire::tool {
namespace {

class FakeWire final : public Wire {
public:
    Result<> attach(const FakeSa& sa, const Where& where) {
        Result<FakeTap> tap = sa.tap(where, [this](const Address& from, ByteSpan mad) {
            return arrived && arrived({from, mad});
        });
        if (!tap) return tap.error();
        tap_.emplace(*std::move(tap));
        return success();
    }

    /// It also tells what a real node's driver would ask it.
    Result<Greeting> describe() override {
        Result<Greeting> greeting = greeting_for(tap_->port(), "ibwire fake");
        if (!greeting) return greeting;
        const Value<NodeInfo> node = tap_->node_info();
        const Value<PortInfo> link = tap_->port_info();
        greeting->device.node_type = static_cast<u8>(node.get(&NodeInfo::node_type));
        greeting->device.system_guid = htobe64(node.get(&NodeInfo::system_image_guid).value());
        umad_port_t& port = greeting->port;
        port.state = static_cast<u8>(link.get(&PortInfo::port_state));
        port.phys_state = static_cast<u8>(link.get(&PortInfo::port_physical_state));
        port.capmask = htobe32(link.get(&PortInfo::capability_mask).value());
        port.rate = static_cast<unsigned>(
            gbps(link.get(&PortInfo::link_width_active), link.get(&PortInfo::link_speed)));
        return greeting;
    }

    Result<> send(const Address& to, ByteSpan mad, bool /*awaits_reply*/) override {
        return tap_->send(to, mad);
    }

    void set_sm(bool runs) override { tap_->set_sm(runs); }

private:
    std::optional<FakeTap> tap_;
};

class FakedFabric final : public StandIn {
public:
    FakedFabric(FakeSa sa, std::string own_node)
        : sa_{std::move(sa)}, own_node_{std::move(own_node)} {}

    Result<Wire*> port_of(std::string_view node) override {
        const Result<Where> where = find_port(node.empty() ? own_node_ : node);
        const Result<const NodePort*> port = where ? sa_.fabric().find(*where) : where.error();
        if (!port) return port.error();
        const auto [found, is_new] = wires_.try_emplace(*port);
        if (const Result<> attached = is_new ? found->second.attach(sa_, *where) : success();
            !attached) {
            wires_.erase(found);
            return attached.error();
        }
        return static_cast<Wire*>(&found->second);
    }

    bool is_omni_path() const override {
        return sa_.connect().port()->dialect == Dialect::omni_path;
    }

    void advance(Duration time) override { sa_.advance(time); }

    Result<> change(std::string_view node, const Change& change) override {
        using enum SimOptions::Action;
        const bool has_no_port = node.empty() || change.action == drop;
        const Result<Where> found = has_no_port ? find_node(node) : find_port(node);
        if (!found) return found.error();
        Where where = *found;
        if (change.port >= 0) where.number = static_cast<u8>(change.port);
        switch (change.action) {
        case down: return where.number ? sa_.take_down(where) : sa_.take_node_down(where);
        case up: return where.number ? sa_.bring_up(where) : sa_.bring_node_up(where);
        case counters: return set_counters(where, text_of(change.counters));
        case drop: return start_dropping(where, text_of(change.mgmt_class), change.chance);
        case failover: return sa_.fail_over(where);
        }
        return Error::malformed("the run is of another version of ibwire");
    }

private:
    /// A name comes before a number that is spelled alike.
    Result<Where> find_node(std::string_view words) const {
        const bool is_id = words.size() == 18 && words[1] == '-';  // H-0002c903003421b0
        const std::optional<u64> number =
            parse_number<u64>(is_id ? "0x" + std::string{words.substr(2)} : std::string{words});
        if (!number || sa_.fabric().find(words)) return Where{words};
        if (*number <= Lid::last_unicast.value()) return find_owner(Lid{static_cast<u16>(*number)});
        return Where{Guid{*number}};
    }

    /// The port that has `lid` now. A real manager need not give out the built-in one's LIDs.
    Result<Where> find_owner(Lid lid) const {
        const auto owns = [&](const NodePort& port) {
            const Port now = *sa_.connect(port.guid)->port();
            const auto lmc = static_cast<u8>(now.lmc);
            return now.lid != Lid{} && now.lid.base(lmc) == lid.base(lmc);
        };
        const NodePort* const usual = sa_.fabric().port(lid);
        if (usual != nullptr && owns(*usual)) return Where{usual->guid};
        for (const NodePort& port : sa_.fabric().ports()) {
            if (port.is_end_port() && owns(port)) return Where{port.guid};
        }
        return Error::malformed("no port has LID " + std::to_string(lid.value()));
    }

    /// NODE, or NODE:PORT.
    Result<Where> find_port(std::string_view words) const {
        if (words.empty()) return Where{sa_.fabric().home().guid};
        const std::size_t colon = words.rfind(':');
        const std::optional<u8> number =
            colon != words.npos ? parse_number<u8>(words.substr(colon + 1)) : std::nullopt;
        if (!number || sa_.fabric().find(words)) return find_node(words);
        Result<Where> where = find_node(words.substr(0, colon));
        if (where) where->number = number;
        return where;
    }

    /// They are tried on an empty fake first, so that a mistake in one leaves all unset.
    Result<> set_counters(const Where& where, std::string_view lines) {
        const Result<const NodePort*> port = sa_.fabric().find(where);
        if (port && !where.number && (*port)->number == 0)
            return Error::malformed(Topology::label(sa_.fabric().node_of(**port)) +
                                    " is a switch: give --port");
        FakeSa trial{{.dialect = is_omni_path() ? Dialect::omni_path : Dialect::infiniband}};
        if (Result<> tried = set_each(trial, trial.fabric().home().guid, lines); !tried)
            return tried;
        return set_each(sa_, where, lines);
    }

    static Result<> set_each(FakeSa& sa, const Where& where, std::string_view lines) {
        for (const std::string_view line : split(lines, "\n")) {
            if (Result<> set = set_counter(sa, where, line); !set) return set;
        }
        return success();
    }

    static Result<> set_counter(FakeSa& sa, const Where& where, std::string_view setting) {
        const std::vector<std::string_view> parts = split(setting, "=");
        std::string_view text = parts.back();
        const bool is_rate = text.ends_with("/s");
        if (is_rate) text.remove_suffix(2);
        double rate = -1;
        const bool is_whole = std::from_chars(text.begin(), text.end(), rate).ptr == text.end();
        if (parts.size() == 2 && is_rate && is_whole && rate >= 0 && std::isfinite(rate))
            return sa.set_counter_rate(where, parts.front(), rate);
        if (const auto count = parse_number<u64>(text); parts.size() == 2 && !is_rate && count)
            return sa.set_counter(where, parts.front(), *count);
        if (parts.size() == 2 &&
            same_name(parts.front(), field_info(&opa::PortStatus::link_quality_indicator).name)) {
            const Result<u64> grade = parse_code(opa::link_quality_names, parts.back());
            return grade ? sa.set_counter(where, parts.front(), *grade) : grade.error();
        }
        return Error::malformed(printable(setting) + " is neither FIELD=COUNT nor FIELD=RATE/s");
    }

    Result<> start_dropping(const Where& where, std::string_view class_name, double chance) {
        if (class_name.empty()) return sa_.drop(where, std::nullopt, chance);
        FilterOptions typed;
        typed.classes.emplace_back(class_name);
        const Result<Filter> filter = parse_filter(typed);
        if (!filter) return filter.error();
        for (const MgmtClass each : filter->classes) {
            if (Result<> dropped = sa_.drop(where, each, chance); !dropped) return dropped;
        }
        return success();
    }

    FakeSa sa_;
    std::string own_node_;
    std::map<const NodePort*, FakeWire> wires_;
};

/// With what opa-fm counts on: Omni-Path's GUIDs, and the multicast table of its switches.
Result<FakeSa> load_omni_path(const std::string& topology, const fake::Settings& chosen) {
    Result<fake::Fabric> fabric = fake::read_topology(topology);
    if (fabric) fabric = std::move(*fabric).with_omni_path_guids();
    if (!fabric) return fabric.error();
    for (const std::string& warning : fabric->warnings()) warn(warning);
    fake::Settings settings = chosen;
    settings.dialect = Dialect::omni_path;
    settings.multicast_lids = 8192;
    return FakeSa{*std::move(fabric), settings};
}

/// libopamgt runs only on the first port of a host. Empty for the home.
std::string usual_omni_path_node(const fake::Fabric& fabric) {
    const auto suits = [](const NodePort& port) {
        return port.is_end_port() && port.number == 1 && port.peer != nowhere;
    };
    const auto first = std::ranges::find_if(fabric.ports(), suits);
    return suits(fabric.home()) || first == fabric.ports().end() ? ""
                                                                 : to_string(first->guid) + ":1";
}

}  // namespace

Result<std::unique_ptr<StandIn>> fake_stand_in(const RunOptions& options) {
    const fake::Settings settings{.logged_requests = 0, .managed = !options.no_sm};
    Result<FakeSa> sa = (options.opa ? load_omni_path : load_fake)(*options.fake, settings);
    if (!sa) return sa.error();
    // The option comes before a variable that was set outside the run.
    for (const char* variable : node_variables) {
        if (options.node) unsetenv(variable);
    }
    const Hello hello = Hello::of_own_node(Purpose::describe);

    std::string own_node =
        options.node.value_or(options.opa ? usual_omni_path_node(sa->fabric()) : "");
    auto fabric = std::make_unique<FakedFabric>(*std::move(sa), std::move(own_node));
    const Result<Wire*> first = fabric->port_of(text_of(hello.node));
    if (!first && !text_of(hello.node).empty())
        return Error::malformed(hello.node_variable() + ": " + first.error().message);
    if (!first) return first.error();
    if (const Result<Greeting> shown = (*first)->describe(); !shown) return shown.error();
    return std::unique_ptr<StandIn>{std::move(fabric)};
}

}  // namespace ibwire::tool
