// What records mean, and the faults that other MAD code has had, each with the right value.
#include "catalogue/fields.hpp"

#include <ibwire/client/calls/query.hpp>
#include <ibwire/print/record.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::test;

namespace {

/// A record that is zero but for `digits`, from byte `at` on.
template <class R>
Value<R> with_bytes(std::size_t at, const std::string& digits) {
    const Buffer bytes = from_hex(digits);
    REQUIRE(at + bytes.size() <= R::wire_size);
    Value<R> record;
    std::copy(bytes.begin(), bytes.end(), record.bytes().data() + at);
    return record;
}

std::string bytes_of(const auto& record, std::size_t at, std::size_t count) {
    return hex(ByteSpan{record.bytes()}.subspan(at, count));
}

std::string summary(const auto& record) { return to_string(record, Style::summary); }

Value<PortInfo> port_with(Flags<PortCapability> mask, Flags<PortCapability2> mask2 = {}) {
    Value<PortInfo> port;
    return port.set(&PortInfo::capability_mask, mask)
        .set(&PortInfo::capability_mask2, mask2)
        .set(&PortInfo::link_speed_active, BaseSpeed::qdr);
}

}  // namespace

TEST_CASE("known faults: fields in the wrong place") {
    SUBCASE("HDR and NDR FEC modes follow EDR's") {
        const auto port = with_bytes<PortInfoExtended>(12, "0001 0002 0003 0004 0005");
        CHECK(port.get(&PortInfoExtended::edr_fec_mode_enabled) == 1);
        CHECK(port.get(&PortInfoExtended::hdr_fec_mode_supported) == 2);
        CHECK(port.get(&PortInfoExtended::hdr_fec_mode_enabled) == 3);
        CHECK(port.get(&PortInfoExtended::ndr_fec_mode_supported) == 4);
        CHECK(port.get(&PortInfoExtended::ndr_fec_mode_enabled) == 5);
    }
    SUBCASE("QP1Dropped comes before VL15Dropped") {
        const auto counters = with_bytes<PortCounters>(20, "0001 0002");
        CHECK(counters.get(&PortCounters::qp1_dropped) == 1);
        CHECK(counters.get(&PortCounters::vl15_dropped) == 2);
    }
    SUBCASE("ProxyJoin is the top bit of its byte") {
        CHECK(bytes_of(Value<MCMemberRecord>{}.set(&MCMemberRecord::proxy_join, true), 49, 1) ==
              "80");
    }
    SUBCASE("inactive discards come first") {
        CHECK(with_bytes<PortXmitDiscardDetails>(4, "0001 0002")
                  .get(&PortXmitDiscardDetails::port_inactive_discards) == 1);
    }
    SUBCASE("SL 5's counter starts at bit 192") {
        const auto counters = with_bytes<PortXmitDataSL>(24, "12345678");
        CHECK(counters.get(&PortXmitDataSL::port_xmit_data_sl)[5] == 0x12345678);
    }
    SUBCASE("the RMPP version is byte 24, and byte 26 splits five to three") {
        CHECK(bytes_of(Value<RmppHeader>{}.set(&RmppHeader::rmpp_version, 1), 24, 4) == "01000000");
        CHECK(with_bytes<RmppHeader>(26, "f9").get(&RmppHeader::r_resp_time) == 31);
    }
    SUBCASE("a P_Key block number is not a port number") {
        CHECK(bytes_of(Value<PKeyTableRecord>{}.set(&PKeyTableRecord::block_num, 1), 2, 3) ==
              "000100");
    }
    SUBCASE("multicast P_Key trap suppression has two bits") {
        CHECK(with_bytes<PortInfo>(51, "20").get(
                  &PortInfo::multicast_p_key_trap_suppression_enabled) == 1);
    }
    SUBCASE("the SL of traps 257 to 259 shares a word with QP1") {
        const auto trap = with_bytes<BadKeyTrap>(10, "30000001 00000002 fe80");
        CHECK(trap.get(&BadKeyTrap::sl) == 3);
        CHECK(trap.get(&BadKeyTrap::qp1) == 1);
        CHECK(trap.get(&BadKeyTrap::qp2) == 2);
        CHECK(trap.get(&BadKeyTrap::gid_addr1).is_link_local());
        CHECK(with_bytes<BadSwitchPKeyTrap>(8, "30000001").get(&BadSwitchPKeyTrap::sl) == 3);
    }
    SUBCASE("DRNotice is not DRPathTruncated") {
        const auto trap = with_bytes<BadMKeyTrap>(23, "80");
        CHECK(trap.get(&BadMKeyTrap::dr_notice));
        CHECK_FALSE(trap.get(&BadMKeyTrap::dr_path_truncated));
    }
}

TEST_CASE("known faults: byte order, sizes and masks") {
    CHECK(bytes_of(Value<PortInfo>{}.set(&PortInfo::m_key, 1), 0, 8) == "0000000000000001");
    CHECK(with_bytes<MCMemberRecord>(44, "00000100").get(&MCMemberRecord::flow_label) == 1);
    CHECK(with_bytes<PKeyTable>(0, "ffff 8001").get(&PKeyTable::p_key_block)[1] == PKey{0x8001});
    CHECK(MulticastForwardingTable::first_lid(1) == Lid{0xC020});
    CHECK(LinearForwardingTable::first_lid(1) == Lid{64});
    CHECK(std::countr_zero(mask(&ServiceRecord::service_data16)) == 23);
    CHECK(mask(&InformInfoRecord::inform_info, &InformInfo::gid) == 1U << 3);
    CHECK(static_cast<u32>(PerfCapability2::additional_port_counters_extended) == 0x2);
    CHECK(status_text(Status{0x001F}, MgmtClass::subn) ==
          "busy, redirect, invalid attribute or modifier value");
}

TEST_CASE("known faults: no value stands for a field that is not set") {
    Query<PathRecord> path;
    CHECK_FALSE(path.try_set(&PathRecord::qos_class, -1));
    CHECK(path.component_mask() == 0);
    CHECK(path.set(&PathRecord::p_key, PKey{0xFFFF}).component_mask() == 1U << 13);
}

TEST_CASE("known faults: text ends at its first NUL, or at the field's end") {
    const auto junk = with_bytes<NodeDescription>(0, "616263 00 6a756e6b");
    CHECK(junk.get(&NodeDescription::node_string) == "abc");
    const auto full = with_bytes<NodeDescription>(0, std::string(128, '7'));
    CHECK(full.get(&NodeDescription::node_string) == std::string(64, 'w'));
}

TEST_CASE("known faults: AttributeOffset") {
    MadBuffer<PathRecord> one{Method::get_resp, 1};
    CHECK(Mad::parse(one.bytes()).value().table<PathRecord>().value().size() == 1);

    MadBuffer<PathRecord> none{Method::get_table_resp, 1};
    CHECK(Mad::parse(none.bytes()).value().table<PathRecord>().value().empty());

    MadBuffer<InformInfo> odd_size{MgmtClass::subn_adm, Method::get_resp, 1};
    odd_size.header<SaHeader>().set(&SaHeader::attribute_offset, 36 / 8);
    CHECK(Mad::parse(odd_size.bytes()).value().table<InformInfo>().value().size() == 1);
}

TEST_CASE("a port's speed comes from the fields that its capabilities make valid") {
    const auto extended = Flags{PortCapability::extended_speeds} | PortCapability::capability_mask2;
    const auto speed = [](Value<PortInfo> port) {
        port.set(&PortInfo::link_speed_ext_active, ExtendedSpeed::ndr);
        port.bytes()[56] = std::byte{0x20};  // LinkSpeedExtActive2 is 1.
        return port.get(&PortInfo::link_speed);
    };
    CHECK(speed(port_with(PortCapability::trap)) == LinkSpeed::qdr);
    CHECK(speed(port_with(extended)) == LinkSpeed::ndr);
    CHECK(speed(port_with(PortCapability::extended_speeds, PortCapability2::extended_speeds2)) ==
          LinkSpeed::ndr);
    CHECK(speed(port_with(extended, PortCapability2::extended_speeds2)) == LinkSpeed::xdr);
    CHECK(rate_of(LinkWidth::x4, LinkSpeed::ndr) == Rate::gbps_400);
    CHECK(rate_of(LinkWidth::x4, LinkSpeed::xdr) == Rate::gbps_800);
    CHECK(rate_of(LinkWidth::x8, LinkSpeed::xdr) == Rate{25});  // Linux's IB_RATE_1600_GBPS.
    CHECK_FALSE(rate_of(LinkWidth::x12, LinkSpeed::xdr));

    SUBCASE("known fault: a switch's external port has the capabilities of port 0") {
        const auto egress = port_with({}).set(&PortInfo::link_speed_ext_active, ExtendedSpeed::fdr);
        CHECK(PortInfo::speed(egress, port_with(extended)) == LinkSpeed::fdr);
        CHECK(PortInfo::speed(egress, port_with(PortCapability::trap)) == LinkSpeed::qdr);
        CHECK(egress.get(&PortInfo::link_speed) == LinkSpeed::fdr);
    }
}

TEST_CASE("rates, MTUs and lifetimes") {
    CHECK(std::min(Rate::gbps_30, Rate::gbps_5) == Rate::gbps_5);
    CHECK(satisfies(Rate::gbps_100, Selector::greater_than, Rate::gbps_120));
    CHECK_FALSE(satisfies(Rate::gbps_50, Selector::greater_than, Rate::gbps_56));
    CHECK_FALSE(satisfies(Mtu::bytes_2048, Selector::less_than, Mtu::bytes_2048));
    for (const Name& rate : rate_names)
        CHECK(gbps(static_cast<Rate>(rate.code)) == std::stod(std::string{rate.text}));
    for (const Name& mtu : mtu_names)
        CHECK(mtu_bytes(static_cast<Mtu>(mtu.code)) == std::stoul(std::string{mtu.text}));
    CHECK(gbps(Rate{63}) == 0);
    CHECK(mtu_bytes(Mtu{63}) == 0);
    CHECK(timeout_ns(18) == 1'073'741'824);
    CHECK(timeout_ns(63) == ~u64{0});
}

TEST_CASE("a notice shows the details of its trap, but never a key") {
    CHECK(summary(with_bytes<Notice>(0, "81000002 0081 0007 0000 0000 0009 03")) ==
          R"(type=Urgent trap_number=129 ("link integrity threshold") issuer_lid=7 lid_addr=9 )"
          "port_no=3");
    CHECK(summary(with_bytes<Notice>(0, "010002c9 0081 0007 0000 0000 0009 03")) ==
          "type=Urgent trap_number=129 issuer_lid=7");

    const auto hides = []<class R>(std::type_identity<R>, const std::string& trap,
                                   std::size_t key_at) {
        const auto notice = with_bytes<R>(
            0, "82000001" + trap + std::string(2 * (4 + key_at), '0') + "1122334455667788");
        for (const Style style : {Style::listing, Style::json}) {
            CHECK(to_string(notice, style).find("11223344") == std::string::npos);
            CHECK(to_string(notice, style, {.show_keys = true}).find("0x1122334455667788") !=
                  std::string::npos);
        }
    };
    hides(std::type_identity<Notice>{}, "0100", 14);
    hides(std::type_identity<SaNotice>{}, "0100", 14);
    hides(std::type_identity<BaseboardNotice>{}, "0103", 14);
    hides(std::type_identity<CongestionNotice>{}, "0000", 16);
}

TEST_CASE("a connection request shows RDMA CM's addresses") {
    const std::string pad(24, '0');
    auto request = with_bytes<CmReq>(140, "0040 9c40" + pad + "0a000001" + pad + "0a000002");
    request.set(&CmReq::service_id, 0x0000'0000'0106'1144);
    CHECK(summary(request).ends_with(
        "source_port=40000 source_ip=10.0.0.1 destination_ip=10.0.0.2 destination_port=4420"));
    request.set(&CmReq::service_id, 0x1000'0000'0106'1144);
    CHECK(summary(request).ends_with("local_qpn=0x000000"));

    auto lookup = with_bytes<CmSidrReq>(16, "0060 0007 fd00" + pad + "0001 fd00" + pad + "0002");
    lookup.set(&CmSidrReq::service_id, 0x0000'0000'0111'0009);
    CHECK(summary(lookup).ends_with(
        "source_port=7 source_ip=fd00::1 destination_ip=fd00::2 destination_port=9"));
    CHECK(summary(with_bytes<CmRej>(10, "0008")).ends_with("reason=\"Invalid service ID\""));
}

TEST_CASE("a MultiPathRecord's GIDs follow it") {
    Buffer bytes(24 + 3 * 16);
    const auto request = *view<MultiPathRecord>(bytes);
    request.set(&MultiPathRecord::sgid_count, 1);
    request.set(&MultiPathRecord::dgid_count, 2);
    trailing(&MultiPathRecord::sdgid, bytes)->set(2, Gid{1, Guid{2}});
    CHECK(hex(ByteSpan{bytes}.last(16)) == "00000000000000010000000000000002");
    bytes.pop_back();
    CHECK_FALSE(trailing(&MultiPathRecord::sdgid, bytes));
}

TEST_CASE("a congestion log starts after the key, and its type picks its layout") {
    MadBuffer<CongestionLog> mad{Method::get_resp, 1};
    mad.record().set(&CongestionLog::log_type, CongestionLogType::channel_adapter);
    view<CACongestionLog>(mad.record().get(&CongestionLog::log))
        ->set(&CACongestionLog::threshold_event_counter, 5);
    CHECK(bytes_of(mad, 32, 4) == "02000005");
    CHECK(summary(mad.record()) == "log_type=CA threshold_event_counter=5");
}
