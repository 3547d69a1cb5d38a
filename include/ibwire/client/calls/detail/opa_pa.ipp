#pragma once

#include <ibwire/client/calls/opa_pa.hpp>
#include <ibwire/client/paths.hpp>
#include <ibwire/ib/service.hpp>

namespace ibwire::detail {

/// The record of a request to the PA as it is filled, and why it cannot be sent, if it cannot.
template <AttributeRecord R>
struct PaQuestion {
    Value<R> record{};
    std::string_view refusal{};

    /// The PA wants a NUL after a name, and would cut the name to make room for it.
    PaQuestion& text(auto field, std::string_view words) {
        if (words.size() >= field_info(field).width / 8U || !record.try_set(field, words))
            refusal = "the PA takes names of at most 63 bytes";
        return *this;
    }

    PaQuestion& group(std::string_view name) { return text(&R::group_name, name); }
    PaQuestion& vf(std::string_view name) { return text(&R::vf_name, name); }
    PaQuestion& in(opa::Image image) { return record.set(&R::image_id, image.id()), *this; }

    PaQuestion& at(opa::Pa::PortAt port) {
        record.set(&R::lid, port.lid).set(&R::port_number, port.number);
        return *this;
    }

    PaQuestion& by(opa::Pa::Ranking ranking) {
        record.set(&R::focus, ranking.focus)
            .set(&R::start, ranking.start)
            .set(&R::range, ranking.range);
        return *this;
    }

    PaQuestion& counting(opa::Pa::Counts counts) {
        using enum opa::PaCounterFlag;
        if (counts == opa::Pa::Counts::delta) record.set(&R::counter_flags, delta);
        if (counts == opa::Pa::Counts::user) record.set(&R::counter_flags, user_counters);
        return *this;
    }

    PaQuestion& clearing(auto counters) { return record.set(&R::counter_select, counters), *this; }

    /// Sends it as a request for an `Asked`, by the one method that this takes.
    template <AttributeRecord Asked = R, class T>
    Call<R, T> call(const Address& pa, Result<T> (*read)(const Reply&)) const {
        constexpr Method method = attribute_info<Asked>.read_method().value_or(Method::set);
        Call<R, T> made = make_call<R>({MgmtClass::opa_perf_adm, pa}, {method, record.bytes()},
                                       read, opa::pa_attribute(Asked::attribute.id));
        made.refusal = refusal;
        return made;
    }

    template <AttributeRecord Asked = R>
    Call<R, Value<Asked>> one(const Address& pa) const {
        return call<Asked>(pa, read_record<Asked>);
    }

    template <AttributeRecord Asked>
    Call<R, Records<Asked>> all(const Address& pa) const {
        return call<Asked>(pa, read_table<Asked>);
    }

    /// Yields the image that the reply names in `Field`. Sent twice, it would freeze two.
    template <auto Field>
    Call<R, opa::Image> freezing(const Address& pa) const {
        constexpr auto read = [](const Reply& reply) -> Result<opa::Image> {
            const Result<View<R>> frozen = reply.mad.record<R>();
            if (!frozen) return frozen.error();
            return opa::Image::of(frozen->get(Field));
        };
        Call<R, opa::Image> made = call(pa, +read);
        made.repeatable = false;
        return made;
    }
};

inline bool is_master_pm(View<ServiceRecord> service) {
    constexpr u8 master = 1;
    const auto version_and_state = service.get(&ServiceRecord::service_data8);
    return version_and_state[0] >= 1 && version_and_state[1] == master;
}

}  // namespace ibwire::detail

namespace ibwire::opa {

IBWIRE_INLINE Result<Pa> Pa::find(Client& client) {
    const Result<Port> local = client.port();
    if (!local) return local.error();
    const auto managers = client.call(
        sa::get_table(Query<ServiceRecord>{}.set(&ServiceRecord::service_id, service_id)));
    if (!managers) return managers.error();
    for (const View<ServiceRecord> manager : *managers) {
        if (!detail::is_master_pm(manager)) continue;
        const auto query = sa::between(local->gid(), manager.get(&ServiceRecord::service_gid))
                               .set(&PathRecord::service_id, service_id)
                               .set(&PathRecord::numb_path, 1);
        const auto path = client.call(sa::request(Method::get, query, read_record<PathRecord>));
        if (!path) return path.error();
        // A LID of more than 16 bits comes in the GID. The PA answers only full members.
        const Lid lid =
            lid_of({.lid = path->get(&PathRecord::dlid), .gid = path->get(&PathRecord::dgid)});
        return Pa{{.lid = lid, .sl = path->get(&PathRecord::sl)}};
    }
    return Error::remote("no performance manager has registered with the SA",
                         sa_status::no_records);
}

IBWIRE_INLINE Call<ClassPortInfo, Value<ClassPortInfo>> Pa::class_port_info() const {
    return detail::PaQuestion<ClassPortInfo>{}.one(address_);
}

IBWIRE_INLINE Call<PaConfig, Value<PaConfig>> Pa::config() const {
    return detail::PaQuestion<PaConfig>{}.one(address_);
}

IBWIRE_INLINE Call<PaImageInfo, Value<PaImageInfo>> Pa::image_info(Image image) const {
    return detail::PaQuestion<PaImageInfo>{}.in(image).one(address_);
}

IBWIRE_INLINE Call<PaFreezeImage, Image> Pa::freeze_image(Image image) const {
    return detail::PaQuestion<PaFreezeImage>{}.in(image).freezing<&PaFreezeImage::image_id>(
        address_);
}

IBWIRE_INLINE Call<PaMoveFreeze, Image> Pa::move_freeze(Image frozen, Image next) const {
    detail::PaQuestion<PaMoveFreeze> question;
    question.record.set(&PaMoveFreeze::old_image_id, frozen.id())
        .set(&PaMoveFreeze::new_image_id, next.id());
    return question.freezing<&PaMoveFreeze::new_image_id>(address_);
}

IBWIRE_INLINE Call<PaRenewImage, Value<PaRenewImage>> Pa::renew_image(Image frozen) const {
    return detail::PaQuestion<PaRenewImage>{}.in(frozen).one(address_);
}

IBWIRE_INLINE Call<PaReleaseImage, void> Pa::release_image(Image frozen) const {
    return detail::PaQuestion<PaReleaseImage>{}.in(frozen).call(address_,
                                                                read_removal<pa_status::no_image>);
}

IBWIRE_INLINE Call<PaEmptyRequest, Records<PaGroupList>> Pa::groups() const {
    return detail::PaQuestion<PaEmptyRequest>{}.all<PaGroupList>(address_);
}

IBWIRE_INLINE Call<PaImageId, Records<PaGroupList2>> Pa::groups(Image image) const {
    return detail::PaQuestion<PaImageId>{image.id()}.all<PaGroupList2>(address_);
}

IBWIRE_INLINE Call<PaGroupRequest, Value<PaGroupInfo>> Pa::group_info(std::string_view group,
                                                                      Image image) const {
    return detail::PaQuestion<PaGroupRequest>{}.group(group).in(image).one<PaGroupInfo>(address_);
}

IBWIRE_INLINE Call<PaGroupRequest, Records<PaGroupConfig>> Pa::group_ports(std::string_view group,
                                                                           Image image) const {
    return detail::PaQuestion<PaGroupRequest>{}.group(group).in(image).all<PaGroupConfig>(address_);
}

IBWIRE_INLINE Call<PaNodeRequest, Records<PaGroupNodeInfo>> Pa::group_nodes(std::string_view group,
                                                                            Image image) const {
    return group_nodes(group, Nodes{}, image);
}

IBWIRE_INLINE Call<PaNodeRequest, Records<PaGroupNodeInfo>>
Pa::group_nodes(std::string_view group, const Nodes& nodes, Image image) const {
    detail::PaQuestion<PaNodeRequest> question;
    question.record.set(&PaNodeRequest::lid, nodes.lid).set(&PaNodeRequest::node_guid, nodes.guid);
    question.text(&PaNodeRequest::node_description, nodes.description);
    return question.group(group).in(image).all<PaGroupNodeInfo>(address_);
}

IBWIRE_INLINE Call<PaLinkRequest, Records<PaGroupLinkInfo>> Pa::group_links(std::string_view group,
                                                                            Image image) const {
    return group_links(group, PortAt{Lid{}, 0xFF}, image);
}

IBWIRE_INLINE Call<PaLinkRequest, Records<PaGroupLinkInfo>>
Pa::group_links(std::string_view group, PortAt port, Image image) const {
    return detail::PaQuestion<PaLinkRequest>{}.group(group).at(port).in(image).all<PaGroupLinkInfo>(
        address_);
}

IBWIRE_INLINE Call<PaFocusRequest, Records<PaFocusPorts>>
Pa::group_focus(std::string_view group, Ranking ranking, Image image) const {
    return detail::PaQuestion<PaFocusRequest>{}
        .group(group)
        .by(ranking)
        .in(image)
        .all<PaFocusPorts>(address_);
}

IBWIRE_INLINE Call<PaMultiFocusRequest, Records<PaMultiFocusPorts>>
Pa::group_filter(std::string_view group, const Filter& filter, Image image) const {
    using R = PaMultiFocusRequest;
    detail::PaQuestion<R> question;
    question.record.set(&R::start, filter.start).set(&R::range, filter.range);
    question.record.set(&R::focus_operator, filter.meet);
    const auto slots = question.record.get(&R::conditions);
    if (filter.conditions.size() > slots.size())
        question.refusal = "the PA takes at most 8 conditions";
    for (std::size_t i = 0; i < std::min(slots.size(), filter.conditions.size()); ++i) {
        slots[i].set(&PaFocusCondition::focus, filter.conditions[i].focus);
        slots[i].set(&PaFocusCondition::comparator, filter.conditions[i].comparator);
        slots[i].set(&PaFocusCondition::argument, filter.conditions[i].argument);
    }
    return question.group(group).in(image).all<PaMultiFocusPorts>(address_);
}

IBWIRE_INLINE Call<PaEmptyRequest, Records<PaVFList>> Pa::vfs() const {
    return detail::PaQuestion<PaEmptyRequest>{}.all<PaVFList>(address_);
}

IBWIRE_INLINE Call<PaImageId, Records<PaVFList2>> Pa::vfs(Image image) const {
    return detail::PaQuestion<PaImageId>{image.id()}.all<PaVFList2>(address_);
}

IBWIRE_INLINE Call<PaVFRequest, Value<PaVFInfo>> Pa::vf_info(std::string_view vf,
                                                             Image image) const {
    return detail::PaQuestion<PaVFRequest>{}.vf(vf).in(image).one<PaVFInfo>(address_);
}

IBWIRE_INLINE Call<PaVFRequest, Records<PaVFConfig>> Pa::vf_ports(std::string_view vf,
                                                                  Image image) const {
    return detail::PaQuestion<PaVFRequest>{}.vf(vf).in(image).all<PaVFConfig>(address_);
}

IBWIRE_INLINE Call<PaVFFocusRequest, Records<PaVFFocusPorts>>
Pa::vf_focus(std::string_view vf, Ranking ranking, Image image) const {
    return detail::PaQuestion<PaVFFocusRequest>{}.vf(vf).by(ranking).in(image).all<PaVFFocusPorts>(
        address_);
}

IBWIRE_INLINE Call<PaPortCounters, Value<PaPortCounters>>
Pa::port_counters(PortAt port, Counts counts, Image image) const {
    return detail::PaQuestion<PaPortCounters>{}.at(port).counting(counts).in(image).one(address_);
}

IBWIRE_INLINE Call<PaVFPortCounters, Value<PaVFPortCounters>>
Pa::vf_port_counters(std::string_view vf, PortAt port, Counts counts, Image image) const {
    return detail::PaQuestion<PaVFPortCounters>{}.vf(vf).at(port).counting(counts).in(image).one(
        address_);
}

IBWIRE_INLINE Call<PaClearPortCounters, Value<PaClearPortCounters>>
Pa::clear_port_counters(PortAt port, Flags<CounterSelect> counters) const {
    return detail::PaQuestion<PaClearPortCounters>{}.at(port).clearing(counters).one(address_);
}

IBWIRE_INLINE Call<PaClearAllPortCounters, Value<PaClearAllPortCounters>>
Pa::clear_all_port_counters(Flags<CounterSelect> counters) const {
    return detail::PaQuestion<PaClearAllPortCounters>{}.clearing(counters).one(address_);
}

IBWIRE_INLINE Call<PaClearVFPortCounters, Value<PaClearVFPortCounters>>
Pa::clear_vf_port_counters(std::string_view vf, PortAt port,
                           Flags<VFCounterSelect> counters) const {
    return detail::PaQuestion<PaClearVFPortCounters>{}.vf(vf).at(port).clearing(counters).one(
        address_);
}

}  // namespace ibwire::opa
