// Seeded SA requests of every kind, most of them about things that exist.
#pragma once

#include "fake/dice.hpp"

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/client/calls/notices.hpp>
#include <ibwire/client/client.hpp>
#include <ibwire/core/record_list.hpp>
#include <ibwire/ib/records.hpp>

namespace ibwire::test {

/// Every attribute that OpenSM serves, with the records that `sa` has now.
inline std::vector<Subject> subjects_of(const FakeSa& sa) {
    std::vector<Subject> subjects{{ClassPortInfo::attribute, &info<ClassPortInfo>},
                                  {InformInfo::attribute, &info<InformInfo>}};
    Client client{sa.connect(), {.sm_key = 1}};
    using Tables = RecordList<NodeRecord, PortInfoRecord, LinkRecord, SwitchInfoRecord,
                              SMInfoRecord, LinearForwardingTableRecord, GUIDInfoRecord,
                              PKeyTableRecord, SLtoVLMappingTableRecord, VLArbitrationTableRecord,
                              PathRecord, MCMemberRecord, ServiceRecord, InformInfoRecord>;
    Tables::for_each([&]<class R>(std::type_identity<R>) {
        subjects.push_back({R::attribute, &info<R>});
        const auto all = client.call(sa::get_table<R>());
        for (const View<R> record : *all) {
            subjects.back().records.emplace_back(record.bytes().begin(), record.bytes().end());
        }
    });
    return subjects;
}

class RequestMaker : public Dice {
public:
    RequestMaker(u64 seed, std::vector<Subject> subjects, std::vector<Gid> ports)
        : Dice{seed, std::move(subjects), std::move(ports), 2} {}

    /// `own` is the sender's GID.
    Buffer next(Gid own) {
        const u64 kind = below(100);
        Buffer request = kind < 36   ? query(any_subject())
                         : kind < 56 ? path()
                         : kind < 60 ? multipath()
                         : kind < 84 ? membership(own)
                         : kind < 95 ? service()
                                     : subscription();
        if (chance(2)) spoil(request);
        return request;
    }

private:
    PKey p_key() {
        return PKey{chance(70) ? u16{0xFFFF}
                               : one_of<u16>({0x7FFF, 0x8010, 0x0010, 0x8020, 0x8777, 0})};
    }
    /// What a PathRecord and a MultiPathRecord have in common.
    template <Record R>
    u64 path_terms(Value<R>& record) {
        record.set(&R::p_key, p_key())
            .set(&R::reversible, chance(50))
            .set(&R::raw_traffic, chance(50));
        for (const FieldInfo& field :
             {field_info(&R::sl), field_info(&R::flow_label), field_info(&R::hop_limit),
              field_info(&R::t_class), field_info(&R::qos_class)}) {
            if (chance(30)) randomise(record.bytes(), field);
        }
        randomise(record.bytes(), field_info(&R::numb_path), 20);
        return bound(record, 18) |
               some(fake::masks(&R::p_key, &R::reversible, &R::numb_path, &R::sl), 25) |
               some(fake::masks(&R::raw_traffic, &R::flow_label, &R::hop_limit, &R::t_class,
                                &R::qos_class),
                    6);
    }

    Buffer path() {
        using R = PathRecord;
        Value<R> record = known<R>();
        u64 selected = path_terms(record) | some(mask(&R::service_id), 2) |
                       some(fake::masks(&R::dgid, &R::sgid, &R::dlid, &R::slid), 60);
        if (chance(8)) record.set(&R::sgid, port());
        if (chance(5)) record.set(&R::dgid, port());
        if (chance(5)) randomise(record.bytes(), field_info(&R::dlid), 64);
        if (chance(10)) {
            record.set(&R::dgid, known<MCMemberRecord>().get(&MCMemberRecord::mgid));
            selected = some(selected, 40) | mask(&R::dgid);
        }
        return mad(R::attribute, reading(), record.bytes(), selected);
    }

    Buffer multipath() {
        using R = MultiPathRecord;
        Value<R> record;
        const u64 selected =
            path_terms(record) | some(fake::masks(&R::sgid_count, &R::dgid_count), 97);
        // Two and two is a request for disjoint routes, which are OpenSM's own choice.
        record.set(&R::sgid_count, one_of<u8>({0, 1, 1, 1, 2, 2, 3}))
            .set(&R::dgid_count, one_of<u8>({1, 3}));
        Buffer request = mad(R::attribute, chance(95) ? Method::get_multi : Method::get_table,
                             record.bytes(), selected);
        const auto gids =
            *trailing(&R::sdgid, MutableByteSpan{request}.subspan(SaHeader::wire_size));
        for (std::size_t i = 0; i < gids.size(); ++i) gids.set(i, port());
        view<RmppHeader>(request)->set(&RmppHeader::active, chance(95));
        return request;
    }

    Gid mgid() {
        const u64 prefix =
            one_of<u64>({0xFF12'0000'0000, 0xFF15'0000'0000, 0xFF0E'1234'0000, 0xFF12'401B'FFFF,
                         0xFF12'601B'FFFF, 0xFF12'401B'8010, 0xFF12'A01B'0000, 0xFF15'A01B'0000,
                         0xFF32'0000'0000, 0xFE12'0000'0000});
        return chance(10) ? Gid{} : Gid{prefix << 16, Guid{one_of<u64>({1, 2, 3, 0xFFFF'FFFF})}};
    }

    Buffer membership(Gid own) {
        using R = MCMemberRecord;
        constexpr u64 to_create =
            fake::masks(&R::q_key, &R::p_key, &R::sl, &R::flow_label, &R::t_class);
        Value<R> record = known<R>().set(&R::proxy_join, false);
        u64 selected =
            some(fake::masks(&R::mgid, &R::port_gid, &R::join_state), 99) | some(~u64{0}, 5);
        const u64 kind = below(100);
        if (kind < 30) {
            record.set(&R::mgid, mgid()).set(&R::p_key, p_key());
            for (const FieldInfo& field :
                 {field_info(&R::q_key), field_info(&R::sl), field_info(&R::scope),
                  field_info(&R::hop_limit), field_info(&R::t_class)}) {
                if (chance(20)) randomise(record.bytes(), field);
            }
            record.set(&R::mlid, Lid{one_of<u16>({0, 0, 0, 0xC005, 0xC3FF, 0xC400})});
            selected |= some(to_create, 98);
        }
        if (kind < 65 || chance(15)) {
            record.set(&R::port_gid, chance(70) ? own : port());
            fake::detail::set_checked(
                record, &R::join_state,
                Flags<JoinState>{chance(55) ? u8{1} : static_cast<u8>(below(16))});
        }
        selected |= bound(record, 12);
        return mad(R::attribute, kind < 65 ? Method::set : Method::delete_, record.bytes(),
                   selected);
    }

    Buffer service() {
        using R = ServiceRecord;
        Value<R> record = known<R>();
        const bool sets = chance(65);
        if (chance(sets ? 80 : 10)) {
            record.set(&R::service_id, below(6))
                .set(&R::service_gid, port())
                .set(&R::service_p_key, p_key());
            // Long enough that no lease ends during the test.
            record.set(&R::service_lease, static_cast<u32>(10'000 + below(9)));
            fake::detail::set_checked(record, &R::service_name,
                                      one_of<std::string_view>({"", "nfs", "nfs4"}));
            for (const std::size_t place :
                 {32U, 112 + 16U * static_cast<unsigned>(below(4)), 175U}) {
                record.bytes()[place] = static_cast<std::byte>(below(3));
            }
        }
        const u64 selected =
            some(fake::masks(&R::service_id, &R::service_gid), 97) | some(~u64{0}, 60);
        return mad(R::attribute, sets ? Method::set : Method::delete_, record.bytes(), selected);
    }

    Buffer subscription() {
        using R = InformInfo;
        Value<R> record = sa::notices(one_of<u16>({64, 65, 256}));
        record.set(&R::subscribe, one_of<u8>({0, 0, 1, 1, 1, 1, 2}));
        if (chance(15)) record.set(&R::gid, port());
        if (chance(15)) record.set(&R::lid_range_begin, Lid{one_of<u16>({1, 4, 8, 5000})});
        if (chance(10)) record.set(&R::lid_range_end, Lid{9});
        if (chance(15)) record.set(&R::qpn, 0);
        return mad(R::attribute, Method::set, record.bytes(), 0);
    }

    void spoil(Buffer& request) {
        const MutableView<MadHeader> header = *view<MadHeader>(request);
        switch (below(4)) {
        case 0: view<SaHeader>(request)->set(&SaHeader::sm_key, 2); break;
        case 1:
            header.set(&MadHeader::attribute_id,
                       one_of<u16>({0x0002, 0x0016, 0x0039, 0x003B, 0x0777}));
            break;
        case 2: header.set(&MadHeader::attribute_id, ClassPortInfo::attribute.id); break;
        default:
            header.set(&MadHeader::method, one_of({Method::get_multi, Method::get_trace_table,
                                                   Method::send, Method::delete_}));
        }
    }
};

}  // namespace ibwire::test
