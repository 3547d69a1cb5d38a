// The one way to build a request, whether its record is known to the compiler or not.
#pragma once

#include <ibwire/mad/buffer.hpp>
#include <ibwire/mad/message.hpp>
#include <ibwire/mad/route.hpp>

namespace ibwire {

/// Whom a request is for: one class's agent on a node, or by default the SA.
struct Recipient {
    MgmtClass mgmt_class = MgmtClass::subn_adm;
    std::optional<Address> address = std::nullopt;  ///< Nothing means the SA, wherever it is.
    std::optional<Route> route = std::nullopt;      ///< Of a directed-route SMP.

    /// The agent of `mgmt_class` at a LID.
    static constexpr Recipient at(AnyLid node, MgmtClass mgmt_class) {
        return {mgmt_class, Address{.lid = node, .qp = is_smp(mgmt_class) ? 0U : 1U}};
    }

    /// The subnet management agent at the end of a route.
    static constexpr Recipient at(const Route& route) {
        return {MgmtClass::subn_directed, Address{.lid = Lid::permissive, .qp = 0}, route};
    }
};

/// What a request says of its attribute.
struct Question {
    Method method = Method::get;
    ByteSpan record{};  ///< May be empty, which sends zeros.
    u32 modifier = 0;
    u64 component_mask = 0;  ///< For the SA.
};

namespace detail {

/// `mad` is zero, and has room for the class's headers and the record.
constexpr void write_request(MutableByteSpan mad, const Attribute& attribute, const Recipient& to,
                             const Question& question) {
    write_headers(mad, attribute, to.mgmt_class, question.method, 0);
    view<MadHeader>(mad)->set(&MadHeader::attribute_modifier, question.modifier);
    if (to.route && attribute.dialect == Dialect::omni_path)
        to.route->write_to(*view<opa::DirectedRouteHeader>(mad));
    else if (to.route) to.route->write_to(*view<DirectedRouteHeader>(mad));
    if (question.component_mask != 0) {
        view<SaHeader>(mad)->set(&SaHeader::component_mask, question.component_mask);
    }
    std::size_t at = attribute.offset_in(to.mgmt_class);
    for (const std::byte each : question.record) mad[at++] = each;
}

/// Gives the reason if `mad` has no place for a key, and otherwise no text.
constexpr std::string_view write_key(MutableByteSpan mad, u64 key) {
    const Mad request = *Mad::over(mad);
    const ClassInfo facts = request.facts();
    if (facts.key_offset == 0) return "the request's class has no key";
    if (key != 0 && facts.has_key_in_data() && is_common_attribute(request.attribute_id()))
        return "in this class a key would lie over the record";
    store_big<8>(&mad[facts.key_offset], key);
    return {};
}

}  // namespace detail
}  // namespace ibwire
