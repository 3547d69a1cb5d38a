#include "query/nodes.hpp"

#include "common/command.hpp"

#include <ibwire/client/calls/counters.hpp>
#include <ibwire/client/calls/sa.hpp>
#include <ibwire/fabric/discover.hpp>
#include <ibwire/fabric/records.hpp>
#include <ibwire/fabric/route_to.hpp>

namespace ibwire::tool {
namespace {

using Nodes = std::vector<ChosenNode>;

/// Finds nodes by GUID or by name. One small query to the SA is enough for a GUID or a whole name.
/// For anything else, and without an SA, the fabric is discovered, once.
template <class R>
class Finder {
    using NodeRecord = typename R::NodeRecord;
    using NodeInfo = typename R::NodeInfo;

public:
    Finder(Client& client, const Plan& plan) : client_{client}, plan_{plan} {}

    Result<Nodes> find(Guid guid) {
        for (const auto& query :
             {Query<NodeRecord>{}.set(&NodeRecord::node_info, &NodeInfo::port_guid, guid),
              Query<NodeRecord>{}.set(&NodeRecord::node_info, &NodeInfo::node_guid, guid)}) {
            if (Nodes found = ask_sa(query); !found.empty()) return found;
        }
        return search(guid);
    }

    Result<Nodes> find(const std::string& name) {
        Query<NodeRecord> query;
        Nodes found = query.try_set(&NodeRecord::node_description, name) ? ask_sa(query) : Nodes{};
        return found.empty() ? search(name) : found;
    }

private:
    Nodes ask_sa(const Query<NodeRecord>& query) {
        Nodes found;
        if (discovery_) return found;
        const Result<Records<NodeRecord>> records = client_.call(sa::get_table(query));
        if (!records) return found;
        for (const View<NodeRecord> each : *records) {
            found.push_back(
                {each.get(&NodeRecord::lid), each.get(&NodeRecord::node_description).str()});
        }
        return found;
    }

    Result<Nodes> search(const Where& where) {
        if (!discovery_) discovery_ = discover(client_);
        if (!*discovery_) return discovery_->error();
        const Topology& topology = (*discovery_)->topology;
        const Result<const NodePort*> found = topology.find(where);
        if (!found) return found.error();
        const NodePort& port = **found;
        const std::string& name = topology.node_of(port).name;
        if (port.whole_lid().is_unicast()) return Nodes{{port.whole_lid(), name}};
        const std::optional<Route> route = plan_.is_smp() ? route_to(topology, port) : std::nullopt;
        if (route) return Nodes{{*route, name}};
        return Error::malformed(topology.label(port) + " has no LID");
    }

    Client& client_;
    const Plan& plan_;
    std::optional<Result<Discovery>> discovery_;
};

Result<Nodes> local_node(Client& client, const Plan& plan) {
    if (plan.is_smp()) return Nodes{{Route{}}};
    const Result<Port> port = client.port();
    if (!port) return port.error();
    if (!port->lid.is_unicast()) return Error::malformed("the local port has no LID");
    Nodes nodes{{port->lid}};
    if (plan.needs_port()) nodes[0].ports = {static_cast<u8>(port->number)};
    return nodes;
}

/// A host answers for one port at each of its LIDs, except to PortInfo and its kin. A switch's
/// port 0 has no link, and so nothing to count.
std::vector<u8> ports_to_read(const Plan& plan, View<NodeInfo> node) {
    const bool is_switch = node.get(&NodeInfo::node_type) == NodeType::switch_;
    if (!plan.all_ports || (!is_switch && plan.attribute.usage.modifier != Modifier::port))
        return {perf::owning_port(node)};
    std::vector<u8> ports;
    for (unsigned port = is_switch && plan.is_smp() ? 0 : 1; port <= node.get(&NodeInfo::num_ports);
         ++port) {
        ports.push_back(static_cast<u8>(port));
    }
    return ports;
}

/// Asks each node which ports it has, or which of them owns its LID.
void ask_for_ports(Client& client, const Plan& plan, Nodes& nodes, int& status) {
    std::vector<smp::Target> targets;
    for (const ChosenNode& node : nodes) targets.push_back(node.target);
    const std::vector<Result<Value<NodeInfo>>> infos = perf::identify(client, targets);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        ChosenNode& node = nodes[i];
        if (infos[i]) {
            node.ports = ports_to_read(plan, *infos[i]);
        } else if (plan.all_ports) {
            node.ports.clear();
            status = fail(exit_failed, node.label() + ": " + node.reason(infos[i].error()));
        } else {
            node.ports = {1};
            node.port_is_guess = true;
        }
    }
    std::erase_if(nodes, [](const ChosenNode& node) { return node.ports.empty(); });
}

template <class R>
Nodes choose_in(Client& client, const Plan& plan, int& status) {
    Nodes nodes;
    for (const u32 lid : plan.lids) nodes.push_back({AnyLid{opa::Lid{lid}}});
    for (const Route& route : plan.routes) nodes.push_back({route});
    const auto add = [&](const Result<Nodes>& found) {
        if (found) nodes.insert(nodes.end(), found->begin(), found->end());
        else status = fail(exit_failed, found.error().message);
    };
    Finder<R> finder{client, plan};
    const bool is_local = nodes.empty() && plan.guids.empty() && plan.names.empty();
    if (is_local) add(local_node(client, plan));
    for (const Guid guid : plan.guids) add(finder.find(guid));
    for (const std::string& name : plan.names) add(finder.find(name));

    if (!plan.ports.empty()) {
        std::vector<u8> ports;
        ports.reserve(plan.ports.size());
        for (const u32 port : plan.ports) ports.push_back(static_cast<u8>(port));
        for (ChosenNode& node : nodes) node.ports = ports;
    } else if (plan.all_ports || (plan.needs_port() && !is_local)) {
        ask_for_ports(client, plan, nodes, status);
    }
    return nodes;
}

}  // namespace

std::string ChosenNode::label() const {
    return target.route ? "route " + to_string(*target.route)
                        : "LID " + to_string(target.address->lid);
}

std::string ChosenNode::reason(const Error& error) const {
    const std::string silence = "no reply from " + label() + ' ';
    if (!error.message.starts_with(silence)) return error.message;
    return "no reply " + error.message.substr(silence.size());
}

Nodes choose_nodes(Client& client, const Plan& plan, int& status) {
    return plan.dialect == Dialect::omni_path ? choose_in<OmniPathRecords>(client, plan, status)
                                              : choose_in<InfiniBandRecords>(client, plan, status);
}

}  // namespace ibwire::tool
