// Seeded requests for an Omni-Path SA, most of them about things that exist.
#pragma once

#include "fake/dice.hpp"

#include <ibwire/client/calls/notices.hpp>
#include <ibwire/ib/records.hpp>
#include <ibwire/opa/records.hpp>

namespace ibwire::test {

class OpaRequests : public Dice {
public:
    OpaRequests(u64 seed, std::vector<Subject> subjects, std::vector<Gid> ports)
        : Dice{seed, std::move(subjects), std::move(ports), 1} {}

    /// `own` is the sender's GID.
    Buffer next(Gid own) {
        const u64 kind = below(100);
        Buffer request = kind < 50   ? table()
                         : kind < 68 ? path(PathRecord::attribute, reading())
                         : kind < 74 ? path(opa::TraceRecord::attribute, Method::get_trace_table)
                         : kind < 76 ? cable()
                         : kind < 90 ? membership(own)
                         : kind < 96 ? service()
                                     : subscription();
        if (chance(4)) spoil(request);
        return request;
    }

    /// For all that the SA has of `subject`, or for all paths from `own`.
    Buffer everything(const Subject& subject, Gid own) {
        if (subject.attribute == PathRecord::attribute) {
            const auto from = Value<PathRecord>{}.set(&PathRecord::sgid, own);
            return mad(subject.attribute, Method::get_table, from.bytes(), mask(&PathRecord::sgid));
        }
        if (subject.attribute == opa::CableInfoRecord::attribute) return cable(128, 127, 0);
        const bool is_one = subject.attribute == opa::FabricInfoRecord::attribute ||
                            is_common_attribute(subject.attribute.id);
        return mad(subject.attribute, is_one ? Method::get : Method::get_table,
                   Buffer(subject.asked().size), 0);
    }

    template <Record R>
    Buffer subscription(const Value<R>& record) {
        return mad(R::attribute, Method::set, record.bytes(), 0);
    }

    /// Creates a group that no other request names, or leaves it.
    Buffer new_group(Method method, u8 number, Gid own) {
        using R = MCMemberRecord;
        const auto record = Value<R>{}
                                .set(&R::mgid, Gid{0xFF12ULL << 48, Guid{number}})
                                .set(&R::port_gid, own)
                                .set(&R::p_key, PKey{0x8001})
                                .set(&R::join_state, JoinState::full_member);
        return mad(R::attribute, method, record.bytes(),
                   fake::masks(&R::mgid, &R::port_gid, &R::p_key, &R::join_state, &R::q_key, &R::sl,
                               &R::t_class));
    }

    /// To every notice of one trap, in either form.
    template <Record R>
    static Value<R> notices(u16 trap) {
        Value<R> record;
        record.set(&R::lid_range_begin, decltype(record.get(&R::lid_range_begin))::permissive);
        return record.set(&R::is_generic, 1)
            .set(&R::subscribe, 1)
            .set(&R::type, NoticeType::any)
            .set(&R::trap_number, trap)
            .set(&R::qpn, 1)
            .set(&R::resp_time_value, 18)
            .set(&R::producer_type, 0xFF'FFFF);
    }

private:
    PKey p_key() {
        return PKey{one_of<u16>({0x8001, 0x8001, 0x8001, 0xFFFF, 0x7FFF, 1, 0x8777, 0})};
    }

    /// The other kinds of request see to paths and traces.
    Buffer table() {
        const Subject& subject = any_subject();
        return subject.components == 0 ? table() : query(subject);
    }

    Buffer cable(u16 address, u8 length, u64 more) {
        using R = opa::CableInfoRecord;
        Value<R> record = known<R>();
        fake::detail::set_checked(record, &R::address, address);
        fake::detail::set_checked(record, &R::length, length);
        return mad(R::attribute, Method::get_table, record.bytes(),
                   fake::masks(&R::length, &R::address) | more);
    }

    Buffer cable() {
        using R = opa::CableInfoRecord;
        return cable(one_of<u16>({0, 128, 128, 148, 192, 256}), one_of<u8>({0, 15, 63, 99, 127}),
                     some(fake::masks(&R::lid, &R::port), 70));
    }

    Buffer path(Attribute attribute, Method method) {
        using R = PathRecord;
        Value<R> record = known<R>();
        const Value<R> other = known<R>();
        record.set(&R::sgid, other.get(&R::dgid)).set(&R::slid, other.get(&R::dlid));
        record.set(&R::p_key, p_key())
            .set(&R::service_id, one_of<u64>({7, 0x1100'D03C'3484'5555}))
            .set(&R::reversible, chance(50));
        for (const FieldInfo& field : {field_info(&R::sl), field_info(&R::flow_label),
                                       field_info(&R::hop_limit), field_info(&R::t_class)}) {
            if (chance(20)) randomise(record.bytes(), field);
        }
        randomise(record.bytes(), field_info(&R::numb_path), 6);
        u64 selected = bound(record, 15) |
                       some(fake::masks(&R::dgid, &R::sgid, &R::dlid, &R::slid), 65) |
                       some(fake::masks(&R::p_key, &R::reversible, &R::numb_path, &R::sl), 25) |
                       some(fake::masks(&R::flow_label, &R::hop_limit, &R::t_class), 8);
        if (chance(20)) selected |= mask(&R::service_id);
        if (chance(5)) record.set(&R::sgid, port()), selected &= ~mask(&R::slid);
        if (chance(5)) record.set(&R::dgid, port()), selected &= ~mask(&R::dlid);
        if (chance(5)) record.set(&R::dlid, Lid{999}), selected &= ~mask(&R::dgid);
        if (chance(10)) {
            record.set(&R::dgid, known<MCMemberRecord>().get(&MCMemberRecord::mgid));
            selected = (selected & ~mask(&R::dlid)) | mask(&R::dgid);
        }
        return mad(attribute, method, record.bytes(), selected);
    }

    /// Every member is a full one, and names its group: see docs/omni-path-fake-sa.md.
    Buffer membership(Gid own) {
        using R = MCMemberRecord;
        Value<R> record = known<R>().set(&R::proxy_join, false);
        u64 selected = mask(&R::mgid) | some(fake::masks(&R::port_gid, &R::join_state), 97) |
                       some(fake::masks(&R::q_key, &R::p_key, &R::sl, &R::hop_limit, &R::scope), 8);
        const u64 kind = below(100);
        if (kind < 35) {
            const u64 prefix = one_of<u64>({0xFF12'0000, 0xFF12'0000, 0xFF15'1234, 0xFF0E'401B,
                                            0xFF13'0000, 0xFF12'A01B, 0xFF32'0000, 0xFE12'0000});
            record.set(&R::mgid, Gid{prefix << 32, Guid{1 + below(3)}}).set(&R::p_key, p_key());
            for (const FieldInfo& field : {field_info(&R::q_key), field_info(&R::sl),
                                           field_info(&R::hop_limit), field_info(&R::t_class)}) {
                if (chance(15)) randomise(record.bytes(), field, 12);
            }
            selected |= some(fake::masks(&R::q_key, &R::p_key, &R::sl, &R::t_class), 97);
        }
        if (kind < 70 || record.get(&R::port_gid).is_zero())
            record.set(&R::port_gid, chance(70) ? own : port());
        record.set(&R::join_state, JoinState::full_member);
        if (chance(2)) record.set(&R::join_state, Flags<JoinState>{});
        if (chance(15)) {
            randomise(record.bytes(), field_info(&R::mtu_selector));
            randomise(record.bytes(), field_info(&R::mtu), 8);
            selected |= some(fake::masks(&R::mtu_selector, &R::mtu), 92);
        }
        if (chance(25)) {
            randomise(record.bytes(), field_info(&R::rate_selector));
            randomise(record.bytes(), field_info(&R::rate), 22);
            selected |= some(fake::masks(&R::rate_selector, &R::rate), 92);
        }
        return mad(R::attribute, kind < 70 ? Method::set : Method::delete_, record.bytes(),
                   selected);
    }

    Buffer service() {
        using R = ServiceRecord;
        Value<R> record = known<R>();
        const bool sets = chance(65);
        // The first service is opa-fm itself, which would put its record back.
        if (record.get(&R::service_id) >= 6 || chance(sets ? 80 : 10))
            record.set(&R::service_id, below(6))
                .set(&R::service_gid, port())
                .set(&R::service_p_key, p_key());
        // Long enough that no lease ends during the test.
        record.set(&R::service_lease, chance(50) ? R::indefinite_lease : 10'000);
        fake::detail::set_checked(record, &R::service_name,
                                  one_of<std::string_view>({"", "nfs", "nfs4"}));
        record.bytes().back() = static_cast<std::byte>(below(3));
        return mad(R::attribute, sets ? Method::set : Method::delete_, record.bytes(),
                   some(~mask(&R::service_key), 70));
    }

    /// To traps that never come, so that no Report gets in the way.
    Buffer subscription() {
        const auto vary = [&]<class R>(Value<R> record) {
            record.set(&R::subscribe, one_of<u8>({0, 0, 1, 1, 1, 1, 2}));
            if (chance(15)) record.set(&R::gid, port());
            if (chance(15)) record.set(&R::qpn, 0);
            if (chance(15)) record.set(&R::type, NoticeType::security);
            return subscription(record);
        };
        const u16 trap = one_of<u16>({129, 130, 256});
        return chance(50) ? vary(notices<InformInfo>(trap)) : vary(notices<opa::InformInfo>(trap));
    }

    void spoil(Buffer& request) {
        const MutableView<MadHeader> header = *view<MadHeader>(request);
        const bool is_own = Mad::over(request)->dialect() == Dialect::omni_path;
        const bool reads = header.get(&MadHeader::method) == Method::get_table;
        switch (below(6)) {
        case 0: view<SaHeader>(request)->set(&SaHeader::sm_key, 1); break;
        case 1:
            header.set(&MadHeader::attribute_id,
                       one_of<u16>({0x02, 0x16, 0x30, 0x3B, 0x8A, 0x777}));
            break;
        case 2:
            header.set(&MadHeader::class_version, one_of<u8>({1, is_own ? u8{2} : u8{0x80}}));
            break;
        case 3:
            // The other dialect's form, where the SA has none.
            if (!reads) break;
            header.set(&MadHeader::attribute_id, is_own ? one_of<u16>({0x31, 0x35, 0x38})
                                                        : one_of<u16>({0x14, 0x20, 0x33, 0x89}));
            break;
        case 4:
            if (is_own && reads && Mad::over(request)->attribute_id() <= 0x13) request.resize(64);
            break;
        default: header.set(&MadHeader::method, one_of({Method::get_trace_table, Method::send}));
        }
    }
};

}  // namespace ibwire::test
