// Each query of the PA as libopamgt asks it, beside our call for it.
#pragma once

#include <ibwire/client/calls/opa_pa.hpp>

#include <doctest/doctest.h>

// clang-format off
#include "opa/pa_fields.hpp"
// clang-format on

// The library exports these for opapaquery, but installs no header for them.
extern "C" {
STL_CLR_PORT_COUNTERS_DATA* iba_pa_single_mad_clr_port_counters_response_query(omgt_port*,
                                                                               uint32_t lid,
                                                                               uint8_t port,
                                                                               uint32_t select);
STL_CLR_ALL_PORT_COUNTERS_DATA*
iba_pa_single_mad_clr_all_port_counters_response_query(omgt_port*, uint32_t select);
STL_PA_CLEAR_VF_PORT_COUNTERS_DATA*
iba_pa_single_mad_clr_vf_port_counters_response_query(omgt_port*, uint32_t lid, uint8_t port,
                                                      uint32_t select, char* vf);
FSTATUS iba_pa_multi_mad_focus_ports_multiselect_response_query(
    omgt_port*, OMGT_QUERY*, char* group, uint32_t start, uint32_t range, QUERY_RESULT_VALUES**,
    STL_PA_IMAGE_ID_DATA*, STL_FOCUS_PORT_TUPLE*, uint8_t logical_operator);
void omgt_free_query_result_buffer(void*);
}

namespace ibwire::test {

/// What either library read from one reply.
using Rows = std::vector<Fields>;

inline Rows rows_of(const RecordHolder auto& record) {
    Rows rows(1);
    read(info<typename std::remove_cvref_t<decltype(record)>::record_type>, record.bytes(),
         rows[0]);
    return rows;
}

template <Record R>
Rows rows_of(const Records<R>& records) {
    Rows rows;
    for (const View<R> record : records) rows.push_back(rows_of(record)[0]);
    return rows;
}

inline Rows rows_of(opa::Image image) { return rows_of(image.id()); }

inline void check_same(const Rows& ours, const Rows& theirs) {
    REQUIRE(!theirs.empty());
    REQUIRE(ours.size() == theirs.size());
    for (std::size_t i = 0; i < ours.size(); ++i) {
        CHECK(ours[i].size() == theirs[i].size());
        for (const auto& field : ours[i]) {
            INFO(field.first);
            CHECK((theirs[i].contains(field.first) && field.second == theirs[i].at(field.first)));
        }
    }
}

inline STL_PA_IMAGE_ID_DATA theirs(opa::Image image) {
    return {image.number, image.offset, {image.time}};
}

template <class T>
Rows their_rows(const T* records, std::size_t count = 1) {
    REQUIRE(records != nullptr);
    Rows rows(count);
    for (std::size_t i = 0; i < count; ++i) read(records[i], rows[i]);
    return rows;
}

/// Of records that the library allocated.
template <class T>
Rows taken_rows(T* records, std::size_t count = 1) {
    Rows rows = their_rows(records, count);
    MemoryDeallocate(records);
    return rows;
}

/// What the queries ask about.
struct PaSubject {
    opa::Image image;
    std::string group, vf;
    opa::Pa::PortAt port;
    opa::Pa::Nodes node;
    u32 start = 0;
};

/// Calls `agree(our_call, their_rows)` for each pair, right after libopamgt has asked.
template <class Agree>
class PaPairs {
public:
    PaPairs(omgt_port* library, const opa::Pa& pa, PaSubject subject, Agree agree)
        : library_{library}, pa_{pa}, s_{std::move(subject)}, agree_{agree} {}

    void of_the_manager() {
        STL_CLASS_PORT_INFO* info = nullptr;
        REQUIRE(omgt_pa_get_classportinfo(library_, &info) == OMGT_STATUS_SUCCESS);
        agree_(pa_.class_port_info(), taken_rows(info));
        agree_(pa_.config(), one<STL_PA_PM_CFG_DATA>(omgt_pa_get_pm_config));
        agree_(pa_.image_info(s_.image), one<STL_PA_IMAGE_INFO_DATA>(omgt_pa_get_image_info, id_));
    }

    void of_groups() {
        char* const group = s_.group.data();
        agree_(pa_.groups(), all<STL_PA_GROUP_LIST>(omgt_pa_get_group_list));
        agree_(pa_.groups(s_.image), all<STL_PA_GROUP_LIST2>(omgt_pa_get_group_list2, id_));
        agree_(pa_.group_info(group, s_.image),
               one<STL_PA_PM_GROUP_INFO_DATA>(omgt_pa_get_group_info, id_, group, nullptr));
        agree_(pa_.group_ports(group, s_.image),
               all<STL_PA_PM_GROUP_CFG_RSP>(omgt_pa_get_group_config, id_, group, nullptr));
        agree_(pa_.group_nodes(group, s_.image),
               all<STL_PA_GROUP_NODEINFO_RSP>(omgt_pa_get_group_nodeinfo, id_, group, 0U, 0U,
                                              nullptr, nullptr));
        std::string description{s_.node.description};
        agree_(pa_.group_nodes(group, s_.node, s_.image),
               all<STL_PA_GROUP_NODEINFO_RSP>(omgt_pa_get_group_nodeinfo, id_, group,
                                              s_.node.lid.value(), s_.node.guid.value(),
                                              description.data(), nullptr));
        agree_(pa_.group_links(group, s_.image),
               all<STL_PA_GROUP_LINKINFO_RSP>(omgt_pa_get_group_linkinfo, id_, group, 0U, u8{255},
                                              nullptr));
        agree_(pa_.group_links(group, s_.port, s_.image),
               all<STL_PA_GROUP_LINKINFO_RSP>(omgt_pa_get_group_linkinfo, id_, group, lid_,
                                              s_.port.number, nullptr));
    }

    void of_vfs() {
        char* const vf = s_.vf.data();
        agree_(pa_.vfs(), all<STL_PA_VF_LIST>(omgt_pa_get_vf_list));
        agree_(pa_.vfs(s_.image), all<STL_PA_VF_LIST2>(omgt_pa_get_vf_list2, id_));
        agree_(pa_.vf_info(vf, s_.image),
               one<STL_PA_VF_INFO_DATA>(omgt_pa_get_vf_info, id_, vf, nullptr));
        agree_(pa_.vf_ports(vf, s_.image),
               all<STL_PA_VF_CFG_RSP>(omgt_pa_get_vf_config, id_, vf, nullptr));
    }

    void of_focus() {
        using enum opa::Focus;
        const std::pair<opa::Focus, u32> kinds[] = {
            {high_utilization, STL_PA_SELECT_UTIL_HIGH},
            {high_packet_rate, STL_PA_SELECT_UTIL_PKTS_HIGH},
            {low_utilization, STL_PA_SELECT_UTIL_LOW},
            {integrity, STL_PA_SELECT_CATEGORY_INTEG},
            {congestion, STL_PA_SELECT_CATEGORY_CONG},
            {sma_congestion, STL_PA_SELECT_CATEGORY_SMA_CONG},
            {bubble, STL_PA_SELECT_CATEGORY_BUBBLE},
            {security, STL_PA_SELECT_CATEGORY_SEC},
            {routing, STL_PA_SELECT_CATEGORY_ROUT}};
        for (const auto& [focus, code] : kinds) {
            agree_(pa_.group_focus(s_.group, {focus, s_.start, range}, s_.image),
                   all<STL_FOCUS_PORTS_RSP>(omgt_pa_get_group_focus, id_, s_.group.data(), code,
                                            s_.start, range, nullptr));
        }
        const std::pair<opa::Focus, u32> vf_kinds[] = {
            {vf_high_utilization, STL_PA_SELECT_VF_UTIL_HIGH},
            {vf_high_packet_rate, STL_PA_SELECT_VF_UTIL_PKTS_HIGH},
            {vf_low_utilization, STL_PA_SELECT_VF_UTIL_LOW},
            {vf_congestion, STL_PA_SELECT_CATEGORY_VF_CONG},
            {vf_bubble, STL_PA_SELECT_CATEGORY_VF_BUBBLE}};
        for (const auto& [focus, code] : vf_kinds) {
            agree_(pa_.vf_focus(s_.vf, {focus, s_.start, range}, s_.image),
                   all<STL_PA_VF_FOCUS_PORTS_RSP>(omgt_pa_get_vf_focus, id_, s_.vf.data(), code,
                                                  s_.start, range, nullptr));
        }
    }

    void of_a_filter() {
        STL_FOCUS_PORT_TUPLE tuples[MAX_NUM_FOCUS_PORT_TUPLES] = {
            {STL_PA_SELECT_UTIL_PKTS_HIGH,
             FOCUS_PORTS_COMPARATOR_LESS_THAN_OR_EQUAL,
             {},
             0x1'0203'0405},
            {STL_PA_SELECT_CATEGORY_INTEG, FOCUS_PORTS_COMPARATOR_GREATER_THAN, {}, 7}};
        OMGT_QUERY query{};
        query.OutputType = OutputTypePaTableRecord;
        QUERY_RESULT_VALUES* result = nullptr;
        REQUIRE(iba_pa_multi_mad_focus_ports_multiselect_response_query(
                    library_, &query, s_.group.data(), s_.start, range, &result, &id_, tuples,
                    FOCUS_PORTS_LOGICAL_OPERATOR_OR) == FSUCCESS);
        const u8* const count_and_records = result->QueryResult;
        u32 count = 0;
        std::memcpy(&count, count_and_records, sizeof count);
        const Rows rows = their_rows(reinterpret_cast<const STL_FOCUS_PORTS_MULTISELECT_RSP*>(
                                         count_and_records + sizeof count),
                                     count);
        omgt_free_query_result_buffer(result);
        const opa::Pa::Filter filter{
            {{opa::Focus::high_packet_rate, opa::FocusComparator::at_most, 0x1'0203'0405},
             {opa::Focus::integrity, opa::FocusComparator::greater, 7}},
            opa::FocusOperator::any,
            s_.start,
            range};
        agree_(pa_.group_filter(s_.group, filter, s_.image), rows);
    }

    void of_counters(opa::Pa::Counts counts) {
        const u32 delta = counts == opa::Pa::Counts::delta ? 1 : 0;
        const u32 user = counts == opa::Pa::Counts::user ? 1 : 0;
        const opa::Image image = user != 0 ? opa::Image{} : s_.image;
        STL_PORT_COUNTERS_DATA of_port{};
        REQUIRE(omgt_pa_get_port_stats2(library_, theirs(image), lid_, s_.port.number, nullptr,
                                        &of_port, nullptr, delta, user) == OMGT_STATUS_SUCCESS);
        agree_(pa_.port_counters(s_.port, counts, image), their_rows(&of_port));
        STL_PA_VF_PORT_COUNTERS_DATA of_vf{};
        REQUIRE(omgt_pa_get_vf_port_stats2(library_, theirs(image), s_.vf.data(), lid_,
                                           s_.port.number, nullptr, &of_vf, nullptr, delta,
                                           user) == OMGT_STATUS_SUCCESS);
        agree_(pa_.vf_port_counters(s_.vf, s_.port, counts, image), their_rows(&of_vf));
    }

    void of_clears() {
        CounterSelectMask_t select{};
        select.s.PortRcvData = select.s.PortMarkFECN = select.s.UncorrectableErrors = 1;
        using enum opa::CounterSelect;
        const auto ours = Flags{port_rcv_data} | port_mark_fecn | uncorrectable_errors;
        agree_(pa_.clear_port_counters(s_.port, ours),
               taken_rows(iba_pa_single_mad_clr_port_counters_response_query(
                   library_, lid_, s_.port.number, select.AsReg32)));
        agree_(pa_.clear_all_port_counters(),
               taken_rows(iba_pa_single_mad_clr_all_port_counters_response_query(library_, ~0U)));
        STLVlCounterSelectMask vf_select{};
        vf_select.s.PortVLXmitDiscards = vf_select.s.PortVLMarkFECN = 1;
        const auto of_vf = Flags{opa::VFCounterSelect::port_vf_xmit_discards} |
                           opa::VFCounterSelect::port_vf_mark_fecn;
        agree_(pa_.clear_vf_port_counters(s_.vf, s_.port, of_vf),
               taken_rows(iba_pa_single_mad_clr_vf_port_counters_response_query(
                   library_, lid_, s_.port.number, vf_select.AsReg32, s_.vf.data())));
    }

    /// All but those that freeze images, whose answers differ from one asker to the next.
    void compare() {
        of_the_manager(), of_groups(), of_vfs(), of_focus(), of_a_filter();
        using enum opa::Pa::Counts;
        of_counters(total), of_counters(delta), of_counters(user), of_clears();
    }

private:
    static constexpr u32 range = 100;

    template <class T>
    Rows one(auto function, auto... arguments) {
        T record{};
        REQUIRE(function(library_, arguments..., &record) == OMGT_STATUS_SUCCESS);
        return their_rows(&record);
    }

    template <class T>
    Rows all(auto function, auto... arguments) {
        u32 count = 0;
        T* records = nullptr;
        REQUIRE(function(library_, arguments..., &count, &records) == OMGT_STATUS_SUCCESS);
        return taken_rows(records, count);
    }

    omgt_port* library_;
    opa::Pa pa_;
    PaSubject s_;
    Agree agree_;
    STL_PA_IMAGE_ID_DATA id_ = theirs(s_.image);
    u32 lid_ = s_.port.lid.value();
};

}  // namespace ibwire::test
