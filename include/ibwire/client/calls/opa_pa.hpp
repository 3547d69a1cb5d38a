// Calls to Omni-Path's performance administrator (PA). Each sends what libopamgt does.
#pragma once

#include <ibwire/client/calls/call.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/opa/pa.hpp>

namespace ibwire::opa {

/// Names one image, which is what one sweep found. The default is the latest.
struct Image {
    u64 number = 0;
    std::int32_t offset = 0;  ///< In sweeps from `number`: -1 is the one before.
    u32 time = 0;

    /// The one that a reply names in its `image_id`.
    static constexpr Image of(ViewArgument<PaImageId> id) {
        return {id.get(&PaImageId::image_number),
                static_cast<std::int32_t>(id.get(&PaImageId::image_offset)),
                id.get(&PaImageId::image_time)};
    }

    /// The one that covers a time, given in seconds since 1970.
    static constexpr Image at(u32 seconds) { return {~u64{0}, 0, seconds}; }

    /// As a request has it.
    constexpr Value<PaImageId> id() const {
        return Value<PaImageId>{}
            .set(&PaImageId::image_number, number)
            .set(&PaImageId::image_offset, static_cast<u32>(offset))
            .set(&PaImageId::image_time, time);
    }

    friend constexpr bool operator==(const Image&, const Image&) = default;
};

/// Calls to the PA at one address. Like any call, each does nothing until a `Client` is given it.
/// A name or description of more than 63 bytes fails, and sends nothing.
///
///     const Result<opa::Pa> pa = opa::Pa::find(client);
///     const auto busiest = client.call(pa->group_focus("All", {opa::Focus::high_utilization}));
class Pa {
public:
    /// A port, by the LID of its node.
    struct PortAt {
        Lid lid;
        u8 number = 0;
    };

    /// Which of a port's counts are wanted.
    enum class Counts : u8 {
        total,  ///< Since the port's counters were last cleared.
        delta,  ///< Their growth in one image.
        user,   ///< The totals that the `clear_` calls reset. Only the latest image has them.
    };

    /// Links in the order of `focus`, and which part of that list.
    struct Ranking {
        Focus focus;
        u32 start = 0;
        u32 range = 10;
    };

    /// Compares one figure of a link with a number.
    struct Condition {
        Focus focus;
        FocusComparator comparator;
        u64 argument;
    };

    /// The links that meet up to eight conditions, in the order of the first.
    struct Filter {
        std::vector<Condition> conditions;
        FocusOperator meet = FocusOperator::all;
        u32 start = 0;
        u32 range = 10;
    };

    /// The nodes that have all that is given.
    struct Nodes {
        Lid lid{};
        Guid guid{};
        std::string_view description{};
    };

    /// The id under which a performance manager registers with the SA.
    static constexpr u64 service_id = 0x1100'D03C'3484'5555;

    constexpr explicit Pa(const Address& address) : address_{address} {}

    /// Asks the SA which performance manager is the master, and for a path to it.
    static Result<Pa> find(Client& client);

    constexpr const Address& address() const { return address_; }

    Call<ClassPortInfo, Value<ClassPortInfo>> class_port_info() const;
    Call<PaConfig, Value<PaConfig>> config() const;
    Call<PaImageInfo, Value<PaImageInfo>> image_info(Image image = {}) const;

    /// Keeps an image until it is released or its lease ends, and yields its new name.
    Call<PaFreezeImage, Image> freeze_image(Image image = {}) const;
    /// Releases `frozen`, freezes `next`, and yields the new name of that.
    Call<PaMoveFreeze, Image> move_freeze(Image frozen, Image next) const;
    /// Starts the lease again.
    Call<PaRenewImage, Value<PaRenewImage>> renew_image(Image frozen) const;
    Call<PaReleaseImage, void> release_image(Image frozen) const;

    /// The groups as they are now, or as an image has them.
    Call<PaEmptyRequest, Records<PaGroupList>> groups() const;
    Call<PaImageId, Records<PaGroupList2>> groups(Image image) const;
    Call<PaGroupRequest, Value<PaGroupInfo>> group_info(std::string_view group,
                                                        Image image = {}) const;
    Call<PaGroupRequest, Records<PaGroupConfig>> group_ports(std::string_view group,
                                                             Image image = {}) const;
    Call<PaNodeRequest, Records<PaGroupNodeInfo>> group_nodes(std::string_view group,
                                                              Image image = {}) const;
    Call<PaNodeRequest, Records<PaGroupNodeInfo>>
    group_nodes(std::string_view group, const Nodes& nodes, Image image = {}) const;
    Call<PaLinkRequest, Records<PaGroupLinkInfo>> group_links(std::string_view group,
                                                              Image image = {}) const;
    /// The link of one port, or with the number 255 those of all of a node's.
    Call<PaLinkRequest, Records<PaGroupLinkInfo>> group_links(std::string_view group, PortAt port,
                                                              Image image = {}) const;
    Call<PaFocusRequest, Records<PaFocusPorts>> group_focus(std::string_view group, Ranking ranking,
                                                            Image image = {}) const;
    Call<PaMultiFocusRequest, Records<PaMultiFocusPorts>>
    group_filter(std::string_view group, const Filter& filter, Image image = {}) const;

    /// The virtual fabrics as they are now, or as an image has them.
    Call<PaEmptyRequest, Records<PaVFList>> vfs() const;
    Call<PaImageId, Records<PaVFList2>> vfs(Image image) const;
    Call<PaVFRequest, Value<PaVFInfo>> vf_info(std::string_view vf, Image image = {}) const;
    Call<PaVFRequest, Records<PaVFConfig>> vf_ports(std::string_view vf, Image image = {}) const;
    Call<PaVFFocusRequest, Records<PaVFFocusPorts>> vf_focus(std::string_view vf, Ranking ranking,
                                                             Image image = {}) const;

    Call<PaPortCounters, Value<PaPortCounters>>
    port_counters(PortAt port, Counts counts = Counts::total, Image image = {}) const;
    Call<PaVFPortCounters, Value<PaVFPortCounters>> vf_port_counters(std::string_view vf,
                                                                     PortAt port,
                                                                     Counts counts = Counts::total,
                                                                     Image image = {}) const;

    /// These three reset `Counts::user`, and nothing in the ports themselves.
    Call<PaClearPortCounters, Value<PaClearPortCounters>>
    clear_port_counters(PortAt port, Flags<CounterSelect> counters = every_counter) const;
    Call<PaClearAllPortCounters, Value<PaClearAllPortCounters>>
    clear_all_port_counters(Flags<CounterSelect> counters = every_counter) const;
    Call<PaClearVFPortCounters, Value<PaClearVFPortCounters>>
    clear_vf_port_counters(std::string_view vf, PortAt port,
                           Flags<VFCounterSelect> counters = every_vf_counter) const;

private:
    Address address_;
};

}  // namespace ibwire::opa

#ifndef IBWIRE_COMPILED
#include <ibwire/client/calls/detail/opa_pa.ipp>
#endif
