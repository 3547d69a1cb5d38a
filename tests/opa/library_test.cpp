// Each query of opamgt_sa.h with each selector: libopamgt and our client must send the same
// request, and read the same from the fake SA's answer, whose records are random.
#include "opa/fabric_executive.hpp"

#include <ibwire/client/client.hpp>
#include <ibwire/client/opa_queries.hpp>
#include <ibwire/fields/walk.hpp>

#include <doctest/doctest.h>

#include <random>
#include <set>

// clang-format off
#include "opa/library_fields.hpp"
// clang-format on

using namespace ibwire;
using namespace ibwire::test;
namespace by = opa::by;

namespace {

constexpr opa::Lid lid{0xA1B2CU};
constexpr Lid short_lid{0x1A2B};
constexpr Guid guid{0x0011'7501'D1D2'D3D4};
constexpr Gid source{0xFE80'0000'00A1'A2A3, Guid{0x0011'7501'5152'5354}};
constexpr Gid destination{source.prefix, guid};
constexpr Gid mgid{0xFF12'401B'8001'0000, Guid{0xC1C2'C3C4}};
constexpr PKey p_key{0x8A5B};
constexpr u64 service_id = 0x1000'1175'00E1'E2E3;
constexpr char name[] = "node7 hfi1_0";

IB_GID theirs(Gid gid) {
    IB_GID converted{};
    converted.Type.Global.SubnetPrefix = gid.prefix;
    converted.Type.Global.InterfaceID = gid.guid.value();
    return converted;
}

/// One of their selectors. `fill` is given its union of values, which is called `v` in `SELECT`.
omgt_sa_selector_t selector(QUERY_INPUT_TYPE type, auto fill) {
    omgt_sa_selector_t made;
    std::memset(&made, 0, sizeof made);
    made.InputType = type;
    fill(made.InputValue);
    return made;
}

#define SELECT(type, ...) selector(InputType##type, []([[maybe_unused]] auto& v) { __VA_ARGS__; })

template <class Theirs>
using Function = OMGT_STATUS_T (*)(omgt_port*, omgt_sa_selector_t*, int32_t*, Theirs**);

/// One record, or one value of a projection, from either library.
template <class T>
Fields fields_of(const T& item) {
    Fields fields;
    if constexpr (requires { typename T::record_type; })
        read(info<typename T::record_type>, item.bytes(), fields);
    else if constexpr (StrongNumber<T>) fields["value"] = {item.value()};
    else if constexpr (std::integral<T>) fields["value"] = {item};
    else if constexpr (std::convertible_to<T, std::string_view>)
        fields["value"] = numbers(std::as_bytes(std::span{std::string_view{item}}));
    else if constexpr (std::same_as<T, STL_NODE_DESCRIPTION>)
        return fields_of(TextView<u8>{item.NodeString});
    else read(item, fields);
    return fields;
}

std::string listed(const std::vector<u64>& values) {
    std::string text;
    for (const u64 value : values) text += to_hex(value) + ' ';
    return text;
}

/// Without its TID, and without the zeros that pad it to `size`.
std::string comparable(ByteSpan request, std::size_t size) {
    Buffer bytes{request.begin(), request.end()};
    while (bytes.size() > size && bytes.back() == std::byte{}) bytes.pop_back();
    view<MadHeader>(bytes)->set(&MadHeader::tid, 0);
    return hex(bytes);
}

/// An SA with no records, and both libraries connected to it.
class Bench {
public:
    Bench() {
        char host[] = "127.0.0.1";
        omgt_oob_input input{};
        input.host = host;
        input.port = executive_.port();
        REQUIRE(omgt_oob_connect(&library_, &input, nullptr) == OMGT_STATUS_SUCCESS);
        omgt_set_timeout(library_, 20'000);
    }
    ~Bench() { omgt_close_port(library_); }

    template <class Theirs, class R, class T>
    void agree(Function<Theirs> function, omgt_sa_selector_t their_selector,
               const Call<R, T>& call) {
        INFO(R::about.name << ", selector " << their_selector.InputType);
        if constexpr (std::same_as<T, Records<opa::TraceRecord>>) stock<opa::TraceRecord>({}, 0);
        else
            stock<R>(call.mad.bytes().subspan(SaHeader::wire_size),
                     view<SaHeader>(call.mad.bytes())->get(&SaHeader::component_mask));

        int32_t count = 0;
        Theirs* records = nullptr;
        REQUIRE(function(library_, &their_selector, &count, &records) == OMGT_STATUS_SUCCESS);
        std::vector<Fields> expected;
        for (const Theirs& record : std::span{records, records + count})
            expected.push_back(fields_of(record));
        omgt_sa_free_records(records);
        const Buffer sent = executive_.take_request();
        CHECK(comparable(call.mad.bytes(), sent.size()) == comparable(sent, sent.size()));

        const Result<T> ours = client_.call(call);
        REQUIRE(ours);
        REQUIRE(!expected.empty());
        REQUIRE(ours->size() == expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i)
            compare(fields_of((*ours)[i]), expected[i]);
        ++pairs;
        functions.insert(reinterpret_cast<void*>(function));
    }

    /// For a record that has no selector but, perhaps, a LID.
    template <class R, class Theirs>
    void agree(Function<Theirs> function) {
        agree(function, SELECT(NoInput), opa::records<R>());
        // Every such member of their union has the LID at its start.
        if constexpr (opa::SelectorOf<by::Lid, R>)
            agree(function, SELECT(Lid, v.PortInfoRecord.Lid = lid.value()),
                  opa::records<R>(by::Lid{lid}));
    }

    template <class Theirs>
    void agree_on_nodes(Function<Theirs> function, auto call) {
        agree(function, SELECT(NoInput), call(by::All{}));
        agree(function, SELECT(Lid, v.NodeRecord.Lid = lid.value()), call(by::Lid{lid}));
        agree(function, SELECT(PortGuid, v.NodeRecord.PortGUID = guid.value()),
              call(by::PortGuid{guid}));
        agree(function, SELECT(NodeGuid, v.NodeRecord.NodeGUID = guid.value()),
              call(by::NodeGuid{guid}));
        agree(function, SELECT(SystemImageGuid, v.NodeRecord.SystemImageGUID = guid.value()),
              call(by::SystemImageGuid{guid}));
        agree(function, SELECT(NodeType, v.NodeRecord.NodeType = IBA_NODE_SWITCH),
              call(by::NodeType{NodeType::switch_}));
        agree(function, SELECT(NodeDesc, std::strcpy(v.NodeRecord.NodeDesc, name)),
              call(by::NodeDescription{name}));
    }

    std::size_t pairs = 0;
    std::set<void*> functions;

private:
    /// Adds random records, of which every other one has the fields that a request selects.
    template <class R>
    void stock(ByteSpan wanted, u64 component_mask) {
        for (u8 i = 0; i < 8; ++i) {
            Value<R> record;
            randomise(record.bytes(), random_);
            if constexpr (std::same_as<R, opa::VLArbitrationTableRecord>)
                record.set(&R::block_num, static_cast<u8>(i % 4));
            for_each_leaf(info<R>, [&](const FieldInfo& field) {
                if (i % 2 == 0 || (field.mask() & component_mask) == 0) return;
                if (field.is_number()) REQUIRE(field.write(record.bytes(), field.read(wanted)));
                else
                    std::ranges::copy(field.slice(wanted),
                                      field.slice(MutableByteSpan{record.bytes()}).begin());
            });
            REQUIRE(sa_.add(record));
        }
    }

    static void compare(const Fields& ours, const Fields& expected) {
        CHECK(ours.size() == expected.size());
        for (const auto& field : ours) {
            INFO(field.first);
            REQUIRE(expected.contains(field.first));
            CHECK(listed(field.second) == listed(expected.at(field.first)));
        }
    }

    std::mt19937 random_{6};
    FakeSa sa_{{.dialect = Dialect::omni_path}};
    FabricExecutive executive_{sa_};
    Client client_{sa_.connect(), {.sm_key = FabricExecutive::sa_key}};
    omgt_port* library_ = nullptr;
};

void agree_on_plain_records(Bench& bench) {
    bench.agree<opa::PortInfoRecord>(omgt_sa_get_portinfo_records);
    bench.agree<opa::ClassPortInfo>(omgt_sa_get_classportinfo_records);
    bench.agree<opa::SMInfoRecord>(omgt_sa_get_sminfo_records);
    bench.agree<opa::LinkRecord>(omgt_sa_get_link_records);
    bench.agree<opa::SCtoSCMappingTableRecord>(omgt_sa_get_scsc_table_records);
    bench.agree<opa::SLtoSCMappingTableRecord>(omgt_sa_get_slsc_table_records);
    bench.agree<opa::SCtoSLMappingTableRecord>(omgt_sa_get_scsl_table_records);
    bench.agree<opa::SCtoVLtMappingTableRecord>(omgt_sa_get_scvlt_table_records);
    bench.agree<opa::SCtoVLrMappingTableRecord>(omgt_sa_get_scvlr_table_records);
    bench.agree<opa::SCtoVLntMappingTableRecord>(omgt_sa_get_scvlnt_table_records);
    bench.agree<opa::DeviceGroupNameRecord>(omgt_sa_get_devicegroupname_records);
    bench.agree<opa::DeviceTreeMemberRecord>(omgt_sa_get_devicetreemember_records);
    bench.agree<opa::SwitchInfoRecord>(omgt_sa_get_switchinfo_records);
    bench.agree<opa::LinearForwardingTableRecord>(omgt_sa_get_lfdb_records);
    bench.agree<opa::MulticastForwardingTableRecord>(omgt_sa_get_mcfdb_records);
    bench.agree<opa::VLArbitrationTableRecord>(omgt_sa_get_vlarb_records);
    bench.agree<opa::PKeyTableRecord>(omgt_sa_get_pkey_table_records);
    bench.agree<opa::FabricInfoRecord>(omgt_sa_get_fabric_info_records);
    bench.agree<opa::QuarantinedNodeRecord>(omgt_sa_get_quarantinenode_records);
    bench.agree<opa::CongestionInfoRecord>(omgt_sa_get_conginfo_records);
    bench.agree<opa::SwitchCongestionSettingRecord>(omgt_sa_get_swcong_records);
    bench.agree<opa::SwitchPortCongestionSettingRecord>(omgt_sa_get_swportcong_records);
    bench.agree<opa::HFICongestionSettingRecord>(omgt_sa_get_hficong_records);
    bench.agree<opa::HFICongestionControlTableRecord>(omgt_sa_get_hficongctrl_records);
    bench.agree<opa::BufferControlTableRecord>(omgt_sa_get_buffctrl_records);
    bench.agree<opa::CableInfoRecord>(omgt_sa_get_cableinfo_records);
    bench.agree<opa::PortGroupTableRecord>(omgt_sa_get_portgroup_records);
    bench.agree<opa::PortGroupForwardingTableRecord>(omgt_sa_get_portgroupfwd_records);
    bench.agree<opa::SwitchCostRecord>(omgt_sa_get_switchcost_records);
}

void agree_on_nodes(Bench& bench) {
    bench.agree_on_nodes(omgt_sa_get_node_records,
                         [](auto by) { return opa::records<opa::NodeRecord>(by); });
    bench.agree_on_nodes(omgt_sa_get_lid_records, [](auto by) { return opa::lids(by); });
    bench.agree_on_nodes(omgt_sa_get_nodedesc_records,
                         [](auto by) { return opa::node_descriptions(by); });
    bench.agree_on_nodes(omgt_sa_get_sysimageguid_records,
                         [](auto by) { return opa::system_image_guids(by); });
    bench.agree_on_nodes(omgt_sa_get_nodeguid_records, [](auto by) { return opa::node_guids(by); });
    bench.agree_on_nodes(omgt_sa_get_portguid_records, [](auto by) { return opa::port_guids(by); });
}

void agree_on_paths(Bench& bench) {
    // A trace has the same member of their union as a path.
    const auto guids = [](auto& v) {
        v.IbPathRecord.PortGuid = {source.prefix, source.guid.value(), guid.value()};
    };
    const auto gids = [](auto& v) {
        v.IbPathRecord.GidPair = {theirs(source), theirs(destination)};
    };
    const auto whole = selector(InputTypePathRecord, [](auto& v) {
        auto& given = v.IbPathRecord.PathRecord;
        given.ComponentMask = IB_PATH_RECORD_COMP_SGID | IB_PATH_RECORD_COMP_DLID |
                              IB_PATH_RECORD_COMP_FLOWLABEL | IB_PATH_RECORD_COMP_MTUSELECTOR |
                              IB_PATH_RECORD_COMP_MTU;
        given.PathRecord.SGID = theirs(source);
        given.PathRecord.DLID = short_lid.value();
        given.PathRecord.u1.s.FlowLabel = 0x9ABCD;
        given.PathRecord.MtuSelector = IB_SELECTOR_EQ;
        given.PathRecord.Mtu = IB_MTU_4096;
    });
    const auto query = Query<PathRecord>{}
                           .set(&PathRecord::sgid, source)
                           .set(&PathRecord::dlid, short_lid)
                           .set(&PathRecord::flow_label, 0x9ABCD)
                           .set(&PathRecord::mtu_selector, Selector::exactly)
                           .set(&PathRecord::mtu, Mtu::bytes_4096);

    const auto path = omgt_sa_get_ib_path_records;
    bench.agree(path, SELECT(NoInput, v.IbPathRecord.SourceGid = theirs(source)),
                opa::paths(source));
    bench.agree(path, selector(InputTypePortGuid, guids), opa::paths(source, by::PortGuid{guid}));
    bench.agree(path, selector(InputTypePortGuidPair, guids),
                opa::paths(source, by::PortGuid{guid}));
    bench.agree(path, selector(InputTypePortGid, gids),
                opa::paths(source, by::PortGid{destination}));
    bench.agree(path, selector(InputTypeGidPair, gids),
                opa::paths(source, by::PortGid{destination}));
    bench.agree(path, whole, sa::get_table(query));
    bench.agree(path, SELECT(Lid, v.IbPathRecord.Lid = {theirs(source), short_lid.value()}),
                opa::paths(source, by::IbLid{short_lid}));
    bench.agree(path, SELECT(PKey, v.IbPathRecord.PKey = {theirs(source), p_key.value()}),
                opa::paths(source, by::PKey{p_key}));
    bench.agree(path, SELECT(SL, v.IbPathRecord.SL = {theirs(source), 11}),
                opa::paths(source, by::SL{11}));
    bench.agree(path, SELECT(ServiceId, v.IbPathRecord.ServiceId = {theirs(source), service_id}),
                opa::paths(source, by::ServiceId{service_id}));

    const auto trace = omgt_sa_get_trace_records;
    bench.agree(trace, whole, opa::trace(query));
    bench.agree(trace, selector(InputTypePortGuid, guids), opa::trace(source, by::PortGuid{guid}));
    bench.agree(trace, selector(InputTypePortGid, gids),
                opa::trace(source, by::PortGid{destination}));
    bench.agree(trace, selector(InputTypeGidPair, gids),
                opa::trace(source, by::PortGid{destination}));
}

void agree_on_groups(Bench& bench) {
    using Member = MCMemberRecord;
    const auto members = omgt_sa_get_ib_mcmember_records;
    bench.agree<Member>(members);
    bench.agree(members, SELECT(PortGid, v.IbMcMemberRecord.PortGid = theirs(destination)),
                opa::records<Member>(by::PortGid{destination}));
    bench.agree(members, SELECT(McGid, v.IbMcMemberRecord.McGid = theirs(mgid)),
                opa::records<Member>(by::McGid{mgid}));
    bench.agree(members, SELECT(Lid, v.IbMcMemberRecord.Lid = 0xF000'022B),
                opa::records<Member>(by::IbLid{*opa::Lid{0xF000'022BU}.narrow()}));
    bench.agree(members, SELECT(PKey, v.IbMcMemberRecord.PKey = p_key.value()),
                opa::records<Member>(by::PKey{p_key}));

    using Device = opa::DeviceGroupMemberRecord;
    const auto devices = omgt_sa_get_devicegroupmember_records;
    bench.agree<Device>(devices);
    bench.agree(devices, SELECT(PortGuid, v.DgGrpMemberRecord.Guid = guid.value()),
                opa::records<Device>(by::PortGuid{guid}));
    bench.agree(devices, SELECT(NodeDesc, std::strcpy(v.DgGrpMemberRecord.NodeDesc, name)),
                opa::records<Device>(by::NodeDescription{name}));
    bench.agree(devices, SELECT(DeviceGroup, std::strcpy(v.DgGrpMemberRecord.DeviceGroup, name)),
                opa::records<Device>(by::DeviceGroup{name}));

    using VF = opa::VFInfoRecord;
    const auto fabrics = omgt_sa_get_vfinfo_records;
    bench.agree<VF>(fabrics);
    bench.agree(fabrics, SELECT(PKey, v.VfInfoRecord.PKey = p_key.value()),
                opa::records<VF>(by::PKey{p_key}));
    bench.agree(fabrics, SELECT(SL, v.VfInfoRecord.SL = 27), opa::records<VF>(by::BaseSL{27}));
    bench.agree(fabrics, SELECT(ServiceId, v.VfInfoRecord.ServiceId = service_id),
                opa::records<VF>(by::ServiceId{service_id}));
    bench.agree(fabrics, SELECT(McGid, v.VfInfoRecord.McGid = theirs(mgid)),
                opa::records<VF>(by::McGid{mgid}));
    bench.agree(fabrics, SELECT(Index, v.VfInfoRecord.vfIndex = 0x137),
                opa::records<VF>(by::Index{0x137}));
    bench.agree(fabrics, SELECT(NodeDesc, std::strcpy(v.VfInfoRecord.vfName, name)),
                opa::records<VF>(by::VFName{name}));
}

}  // namespace

TEST_CASE("libopamgt and our client agree on every query and selector") {
    Bench bench;
    agree_on_plain_records(bench);
    agree_on_nodes(bench);
    agree_on_paths(bench);
    agree_on_groups(bench);
    bench.agree<ServiceRecord>(omgt_sa_get_service_records);
    bench.agree(omgt_sa_get_service_records,
                SELECT(PortGid, v.IbServiceRecord.ServiceGid = theirs(destination)),
                opa::records<ServiceRecord>(by::PortGid{destination}));
    bench.agree(omgt_sa_get_informinfo_records, SELECT(NoInput),
                opa::records<opa::InformInfoRecord>());
    CHECK(bench.functions.size() == 42);
    CHECK(bench.pairs == 129);

    INFO("selectors that the library sends, although its header does not list them");
    bench.agree(omgt_sa_get_informinfo_records,
                SELECT(Lid, v.StlInformInfoRecord.SubscriberLID = lid.value()),
                opa::records<opa::InformInfoRecord>(by::Lid{lid}));
    bench.agree(omgt_sa_get_ib_mcmember_records, SELECT(SL, v.IbMcMemberRecord.SL = 11),
                opa::records<MCMemberRecord>(by::SL{11}));
    bench.agree(omgt_sa_get_service_records,
                SELECT(ServiceId, v.IbServiceRecord.ServiceId = service_id),
                opa::records<ServiceRecord>(by::ServiceId{service_id}));
}
