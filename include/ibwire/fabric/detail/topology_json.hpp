// The parts of a topology in JSON. Keys are those of the records that the values come from.
#pragma once

#include <ibwire/fabric/compare.hpp>
#include <ibwire/print/text.hpp>

namespace ibwire::detail {

/// Each function prints members, without the braces around them.
class TopologyJson {
public:
    TopologyJson(Output& out, const Topology& topology) : out_{out}, topology_{topology} {}

    void node(const Node& node) {
        identity(node);
        text(",\"node_type\":", name_of(node.type));
        out_ << ",\"num_ports\":" << u64{node.port_count};
        text(",\"system_image_guid\":", to_string(node.system_image_guid));
        text(",\"vendor_id\":", to_hex(node.vendor_id, 6));
        text(",\"device_id\":", to_hex(node.device_id, 4));
        out_ << ",\"end_ports\":[";
        std::string_view separator;
        for (const NodePort& port : topology_.ports_of(node)) {
            if (!port.is_end_port()) continue;
            out_ << std::exchange(separator, ",") << '{';
            address(port);
            out_ << ",\"lmc\":" << u64{port.lmc} << '}';
        }
        out_ << ']';
    }

    void port(const NodePort& port) {
        identity(topology_.node_of(port));
        out_ << ',';
        address(port);
    }

    void cable(const NodePort& end) {
        out_ << "\"from\":{", port(end);
        out_ << "},\"to\":{", port(*topology_.peer_of(end));
        out_ << "},\"link\":", link(end.link);
        if (const std::optional<Link> best = could_be(topology_, end))
            out_ << ",\"could_be\":", link(*best);
    }

private:
    void text(std::string_view key, std::string_view value) {
        print_json_string(out_ << key, value);
    }

    void identity(const Node& node) {
        text("\"node_guid\":", to_string(node.guid));
        text(",\"node_description\":", node.name);
    }

    void address(const NodePort& port) {
        out_ << "\"port_num\":" << u64{port.number};
        text(",\"port_guid\":", to_string(port.guid));
        out_ << ",\"lid\":" << u64{topology_.end_port_of(port).whole_lid().value()};
    }

    void link(const Link& link) {
        text("{\"link_width_active\":", link.width_name());
        text(",\"link_speed\":", link.speed_name());
        out_ << '}';
    }

    Output& out_;
    const Topology& topology_;
};

}  // namespace ibwire::detail
