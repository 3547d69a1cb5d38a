// Sends the same seeded requests to OpenSM and to the fake SA, and compares the replies.
// opensm_test.py starts it once for each node as `relay`, and once to compare.
#include "fake/judge.hpp"
#include "fake/relay.hpp"
#include "fake/requests.hpp"

namespace {

using namespace ibwire;
using namespace ibwire::test;

/// The fields that a topology file cannot supply, and those where ibsim departs from hardware.
std::vector<FieldInfo> unknowable(Attribute attribute, bool routes_are_unique) {
    using P = PortInfo;
    const auto within = [](auto outer, auto... fields) {
        return std::vector{field_info(outer, fields)...};
    };
    if (attribute == PortInfoRecord::attribute) {
        auto fields =
            within(&PortInfoRecord::port_info, &P::m_key_lease_period, &P::link_width_enabled,
                   &P::link_width_supported, &P::link_speed_supported, &P::link_speed_ext_supported,
                   &P::vl_stall_count, &P::hoq_life, &P::subnet_timeout, &P::resp_time_value);
        if (!routes_are_unique) {
            fields.push_back(field_info(&PortInfoRecord::port_info, &P::local_port_num));
        }
        return fields;
    }
    if (attribute == SwitchInfoRecord::attribute) {
        return within(&SwitchInfoRecord::switch_info, &SwitchInfo::linear_fdb_cap);
    }
    if (attribute == SMInfoRecord::attribute) {
        return within(&SMInfoRecord::sm_info, &SMInfo::act_count);
    }
    if (attribute == LinearForwardingTableRecord::attribute && !routes_are_unique) {
        return {field_info(&LinearForwardingTableRecord::linear_forwarding_table)};
    }
    return {};
}

/// OpenSM writes two fields as its host's compiler lays them out.
void repair(Attribute attribute, MutableByteSpan record) {
    if (attribute == PKeyTableRecord::attribute) {
        const auto keys = *view<PKeyTableRecord>(record);
        keys.set(&PKeyTableRecord::block_num,
                 boost::endian::native_to_big(keys.get(&PKeyTableRecord::block_num)));
    } else if (attribute == MCMemberRecord::attribute) {
        std::byte& proxy_join = record[field_info(&MCMemberRecord::proxy_join).offset / 8];
        if (proxy_join == std::byte{0x01}) proxy_join = std::byte{0x80};
    }
}

/// Requests that OpenSM gets wrong, and the fake does not. docs/fake-sa.md lists them.
bool differs_on_purpose(const fake::Fabric& fabric, Mad request) {
    const auto wanted = [&]<class R, class F>(F R::* field) {
        const bool is_selected = request.carries(R::attribute) &&
                                 (request.sa()->get(&SaHeader::component_mask) & mask(field)) != 0;
        return is_selected ? std::optional{view<R>(request.payload())->get(field)} : std::nullopt;
    };
    const auto is_unaligned_switch = [&](std::optional<Lid> lid) {
        const fake::NodePort* port = lid ? fabric.port(*lid) : nullptr;
        return port != nullptr && port->lid.base(fabric.home().lmc) != port->lid;
    };
    u8 ports = 0xFF;
    for (const Node& node : fabric.nodes()) {
        if (node.is_switch()) ports = std::min(ports, node.port_count);
    }
    return is_unaligned_switch(wanted(&LinkRecord::from_lid)) ||
           is_unaligned_switch(wanted(&LinkRecord::to_lid)) ||
           wanted(&SLtoVLMappingTableRecord::input_port_num) > ports ||
           wanted(&SLtoVLMappingTableRecord::output_port_num) > ports ||
           (request.carries(GUIDInfoRecord::attribute) && request.method() == Method::delete_) ||
           wanted(&GUIDInfoRecord::lid) == Lid{} || wanted(&GUIDInfoRecord::block_num) == 0xFF ||
           wanted(&GUIDInfoRecord::guid_info) || wanted(&MCMemberRecord::proxy_join) == true ||
           (request.carries(PortInfoRecord::attribute) && !wanted(&PortInfoRecord::endport_lid) &&
            (request.sa()->get(&SaHeader::component_mask) &
             mask(&PortInfoRecord::port_info, &PortInfo::lid)) != 0);
}

/// Another such request: a port that holds both kinds of full membership gives up the first.
bool leaves_a_full_sender(const FakeSa& sa, Guid requester, Mad request) {
    using R = MCMemberRecord;
    if (!request.carries(R::attribute) || request.method() != Method::delete_) return false;
    const View<R> leaving = *view<R>(request.payload());
    const auto member = Query<R>{}
                            .set(&R::mgid, leaving.get(&R::mgid))
                            .set(&R::port_gid, leaving.get(&R::port_gid));
    const auto held = Client{*sa.connect(requester), {.sm_key = 1}}.call(sa::get(member));
    const Flags<JoinState> given_up = leaving.get(&R::join_state);
    return held && held->get(&R::join_state).has(fake::detail::full_states) &&
           given_up.has(JoinState::full_member) && !given_up.has(fake::detail::full_states);
}

struct Requester {
    FakePort fake;
    Pipes real;
};

class Comparison final : Judge {
public:
    Comparison(FakeSa sa, bool routes_are_unique)
        : Judge{subjects_of(sa)}, sa_{std::move(sa)}, routes_are_unique_{routes_are_unique} {
        for (Subject& subject : subjects) {
            for (const FieldInfo& field : unknowable(subject.attribute, routes_are_unique)) {
                subject.components &= ~field.mask();
            }
        }
    }

    /// Prints the counts, and returns whether all replies were equal.
    bool run(std::vector<Requester>& requesters, u64 seed, u64 count) {
        std::vector<Gid> ports;
        for (const Index index : sa_.fabric().listed_end_ports()) {
            ports.push_back({sa_.connect().port()->prefix, sa_.fabric().ports()[index].guid});
        }
        RequestMaker maker{seed, subjects, ports};
        u64 sent = 0;
        while (sent < count && !has_seen_enough()) {
            Requester& requester = requesters[maker.below(requesters.size())];
            const Port port = *requester.fake.port();
            Buffer request = maker.next(port.gid());
            const Mad mad = *Mad::over(request);
            if (differs_on_purpose(sa_.fabric(), mad) || leaves_a_full_sender(sa_, port.guid, mad))
                continue;
            view<MadHeader>(request)->set(&MadHeader::tid, ++sent);
            const Buffer ours = test::exchange(requester.fake, {port.sm_lid}, request, {});
            Buffer message{std::byte{ours.empty()}};
            message.insert(message.end(), request.begin(), request.end());
            requester.real.write(message);
            compare(mad, port.lid, ours, requester.real.read(1), maker);
        }
        return verdict();
    }

private:
    void tidy(Attribute attribute, MutableByteSpan record, bool is_real) const override {
        if (is_real) repair(attribute, record);
        for (const FieldInfo& field : unknowable(attribute, routes_are_unique_))
            blank(field, record);
    }

    FakeSa sa_;
    bool routes_are_unique_;
};

}  // namespace

/// Standard input has one instruction a line, with `topology` first and `run` last.
int main(int argc, char** /*argv*/) {
    if (argc > 1) relay();
    std::string word;
    std::string text;
    std::cin >> word >> text;
    fake::Fabric fabric = must(fake::read_topology(text));
    fake::Settings settings;
    while (std::cin >> word && (word == "p_keys" || word == "prefix")) {
        std::cin >> text;
        if (word == "prefix") {
            settings.prefix = *parse_number(text);
            continue;
        }
        std::vector<PKey> keys;
        while (std::cin.peek() != '\n' && std::cin >> word) keys.push_back(*PKey::parse(word));
        must(fabric.set_p_keys(text, keys));
    }
    FakeSa sa{std::move(fabric), settings};
    std::vector<Requester> requesters;
    for (; word != "run"; std::cin >> word) {
        int first = 0;
        int second = 0;
        std::cin >> text >> first;
        if (word == "down") must(sa.take_down({text, static_cast<u8>(first)}));
        else if (std::cin >> second) {
            requesters.push_back({must(sa.connect(text)), {first, second}});
        } else return 2;
    }
    u64 seed = 0;
    u64 count = 0;
    std::cin >> seed >> count >> word;
    return Comparison{sa, word == "unique"}.run(requesters, seed, count) ? 0 : 1;
}
