// Every field in libibmad's own list, read and written by both libraries on random bytes.
#include "catalogue/libibmad_pairs.hpp"

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// `theirs` and `ours` start out equal. Both must read the same, and write the same.
void compare_number(MAD_FIELDS id, const FieldInfo& field, Buffer& theirs, Buffer& ours,
                    u64 value) {
    const bool wide = field.width > 32;
    const u64 read =
        wide ? mad_get_field64(theirs.data(), 0, id) : mad_get_field(theirs.data(), 0, id);
    CHECK(field.read(ours) == read);
    if (wide) mad_set_field64(theirs.data(), 0, id, value);
    else mad_set_field(theirs.data(), 0, id, static_cast<u32>(value));
    CHECK(field.write(ours, value));
}

void compare_bytes(MAD_FIELDS id, const FieldInfo& field, Buffer& theirs, Buffer& ours,
                   Buffer value) {
    const MutableByteSpan place =
        MutableByteSpan{ours}.subspan(field.offset / 8U, field.width / 8U);
    Buffer read(ours.size());
    mad_get_array(theirs.data(), 0, id, read.data());
    CHECK(hex(place) == hex(ByteSpan{read}.first(place.size())));
    mad_set_array(theirs.data(), 0, id, value.data());
    std::copy_n(value.begin(), place.size(), place.begin());
}

}  // namespace

TEST_CASE("each of libibmad's fields agrees with ours, or is excused") {
    std::mt19937 random{1};
    const std::vector<LibibmadPair> pairs = libibmad_pairs();
    CHECK(pairs.size() >= 599);
    for (const LibibmadPair& pair : pairs) {
        INFO(pair.record->name << " " << std::string{mad_field_name(pair.id)});
        const auto& [id, record, field] = pair;
        CHECK(field);
        if (!field) continue;
        for (int round = 0; round < 32; ++round) {
            Buffer theirs = random_bytes(ib_mad_size, random);
            Buffer ours = theirs;
            const Buffer value = random_bytes(ib_mad_size, random);
            if (field->is_number() && !field->is_array()) {
                compare_number(id, *field, theirs, ours,
                               read_bits(ByteSpan{value}, 0, field->width));
            } else {
                compare_bytes(id, *field, theirs, ours, value);
            }
            CHECK(ours == theirs);
        }
    }
}

TEST_CASE("what libibmad has as fields and we have as functions agrees too") {
    std::mt19937 random{2};
    for (int round = 0; round < 32; ++round) {
        Buffer bytes = random_bytes(ib_mad_size, random);
        const auto theirs = [&](MAD_FIELDS id) { return mad_get_field(bytes.data(), 0, id); };
        const Gid gid = Gid::load(bytes.data());
        CHECK(gid.prefix == mad_get_field64(bytes.data(), 0, IB_GID_PREFIX_F));
        CHECK(gid.guid.value() == mad_get_field64(bytes.data(), 0, IB_GID_GUID_F));

        const auto rmpp = *view<RmppHeader>(bytes);
        const u32 flags = theirs(IB_SA_RMPP_FLAGS_F);
        CHECK(rmpp.get(&RmppHeader::active) == ((flags & IB_RMPP_FLAG_ACTIVE) != 0));
        CHECK(rmpp.get(&RmppHeader::first) == ((flags & IB_RMPP_FLAG_FIRST) != 0));
        CHECK(rmpp.get(&RmppHeader::last) == ((flags & IB_RMPP_FLAG_LAST) != 0));

        mad_set_field(bytes.data(), 0, IB_MAD_BASEVER_F, 1);
        mad_set_field(bytes.data(), 0, IB_MAD_MGMTCLASS_F, IB_SMI_DIRECT_CLASS);
        const Mad mad = *Mad::over(bytes);
        CHECK(mad.status().value() == theirs(IB_DRSMP_STATUS_F));
        CHECK(static_cast<u8>(mad.method()) ==
              (theirs(IB_MAD_RESPONSE_F) << 7 | theirs(IB_MAD_METHOD_F)));
    }
    CHECK(data_offset(MgmtClass::subn) == IB_SMP_DATA_OFFS);
    CHECK(data_offset(MgmtClass::subn_adm) == IB_SA_DATA_OFFS);
    CHECK(data_offset(MgmtClass::perf) == IB_PC_DATA_OFFS);
    CHECK(data_offset(MgmtClass::baseboard) == IB_BM_DATA_OFFS);
    CHECK(data_offset(MgmtClass::congestion) == IB_CC_DATA_OFFS);
    CHECK(data_offset(MgmtClass{IB_VENDOR_RANGE1_START_CLASS}) == IB_VENDOR_RANGE1_DATA_OFFS);
    CHECK(data_offset(MgmtClass{IB_VENDOR_RANGE2_START_CLASS}) == IB_VENDOR_RANGE2_DATA_OFFS);
    CHECK(CongestionLog::attribute.offset_in(MgmtClass::congestion) == IB_CC_LOG_DATA_OFFS);
}

TEST_CASE("the attribute ids that OpenSM's header lacks are libibmad's") {
    const std::pair<Attribute, int> ids[] = {
        {LinkSpeedWidthPairsTable::attribute, IB_ATTR_LINKSPEEDWIDTHPAIRSTBL},
        {PortInfoExtended::attribute, IB_ATTR_PORT_INFO_EXT},
        {RandomForwardingTableRecord::attribute, IB_SA_ATTR_RFTRECORD},
        {PortRcvErrorDetails::attribute, IB_GSI_PORT_RCV_ERROR_DETAILS},
        {PortXmitDiscardDetails::attribute, IB_GSI_PORT_XMIT_DISCARD_DETAILS},
        {PortOpRcvCounters::attribute, IB_GSI_PORT_PORT_OP_RCV_COUNTERS},
        {PortFlowCtlCounters::attribute, IB_GSI_PORT_PORT_FLOW_CTL_COUNTERS},
        {PortVLOpPackets::attribute, IB_GSI_PORT_PORT_VL_OP_PACKETS},
        {PortVLOpData::attribute, IB_GSI_PORT_PORT_VL_OP_DATA},
        {PortVLXmitFlowCtlUpdateErrors::attribute, IB_GSI_PORT_PORT_VL_XMIT_FLOW_CTL_UPDATE_ERRORS},
        {PortVLXmitWaitCounters::attribute, IB_GSI_PORT_PORT_VL_XMIT_WAIT_COUNTERS},
        {PortExtendedSpeedsCounters::attribute, IB_GSI_PORT_EXT_SPEEDS_COUNTERS},
        {SwPortVLCongestion::attribute, IB_GSI_SW_PORT_VL_CONGESTION},
        {PortRcvConCtrl::attribute, IB_GSI_PORT_RCV_CON_CTRL},
        {PortSLRcvFECN::attribute, IB_GSI_PORT_SL_RCV_FECN},
        {PortSLRcvBECN::attribute, IB_GSI_PORT_SL_RCV_BECN},
        {PortXmitConCtrl::attribute, IB_GSI_PORT_XMIT_CON_CTRL},
        {PortVLXmitTimeCong::attribute, IB_GSI_PORT_VL_XMIT_TIME_CONG},
    };
    for (const auto& [ours, theirs] : ids) CHECK(ours.id == theirs);
}
