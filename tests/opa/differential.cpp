// Sends the same seeded requests to opa-fm and to the fake SA, and compares the replies and the
// Reports. It runs inside the fabric of real_sa_test.py:
//
//     opa_differential TOPOLOGY unique|several SEED COUNT NODE_TO_LOSE NODE...
#include "fake/judge.hpp"
#include "opa/differences.hpp"
#include "opa/requests.hpp"
#include "support/bytes.hpp"

#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/adapters/umad.hpp>
#include <ibwire/client.hpp>
#include <ibwire/mad/reply.hpp>
#include <ibwire/opa/sma.hpp>

#include <set>
#include <thread>

namespace {

using namespace ibwire;
using namespace ibwire::test;
using namespace std::chrono_literals;

/// Calls `is_done`, which must itself wait a little, until it holds. The machine may be busy.
void await(std::string_view what, auto is_done) {
    const auto deadline = std::chrono::steady_clock::now() + 100s;
    while (!is_done()) {
        if (std::chrono::steady_clock::now() > deadline)
            must(Result<>{Error::malformed("waited in vain for " + std::string{what})});
    }
}

void sim(const std::string& words) {
    if (std::system(("\"$IBWIRE\" sim " + words).c_str()) != 0) std::exit(2);
}

/// A port on one node of both fabrics.
struct Requester {
    FakePort fake;
    Umad real;
    Port port = must(fake.port());
    std::array<std::set<Buffer>, 2> reports = {};  ///< The notices of the fake, and the real ones.

    /// The next reply that arrives within `patience`, whatever it answers. Empty if none does.
    Buffer receive(Transport auto& transport, Duration patience) {
        while (const auto received = must(transport.receive(patience))) {
            if (received->timed_out) continue;
            const Mad mad = *Mad::over(received->mad);
            if (mad.method() != Method::report) return {mad.bytes().begin(), mad.bytes().end()};
            reports[std::same_as<decltype(transport), Umad&>].emplace(mad.payload().begin(),
                                                                      mad.payload().end());
            Buffer answer;
            write_echo(answer, mad);
            must(transport.send(Address{received->from}, answer, {}));
        }
        return {};
    }

    Buffer ask_fake(const Address& to, ByteSpan request) {
        must(fake.send(to, request, 5min));
        return receive(fake, {});
    }

    /// A short wait for silence hides nothing: a late reply would be taken for the next request's.
    Buffer ask_real(const Address& to, ByteSpan request, bool expects_silence = false) {
        for (int attempt = 0;; ++attempt) {
            must(real.send(to, request, 5min));
            Buffer reply = receive(real, expects_silence ? 10ms : 30s);
            // It is busy for a moment of each sweep.
            if (reply.empty() || !Mad::over(reply)->status().is_busy() || attempt == 1000)
                return reply;
            std::this_thread::sleep_for(10ms);
        }
    }
};

std::vector<FieldInfo> left_out(Attribute attribute, bool routes_are_unique) {
    std::vector<FieldInfo> fields = unknowable(attribute);
    if (!routes_are_unique) std::ranges::copy(of_routes(attribute), std::back_inserter(fields));
    return fields;
}

std::vector<Subject> subjects(bool routes_are_unique) {
    std::vector<Subject> all;
    const auto add = [&]<class R>(std::type_identity<R> /*tag*/) {
        const bool has_own_requests =
            attribute_info<R>.asked_by != nullptr || std::same_as<R, PathRecord>;
        u64 components = has_own_requests ? 0 : ~misplaced<R>();
        for (const FieldInfo& field : left_out(R::attribute, routes_are_unique))
            components &= ~field.mask();
        for_each_leaf(info<R>, [&](const FieldInfo& field) {
            if (field.is_filler()) components &= ~field.mask();
        });
        all.push_back({R::attribute, &info<R>, components, {}, attribute_info<R>.query().record});
    };
    opa::AllRecords::for_each(add);
    RecordList<opa::InformInfo, ClassPortInfo, NodeRecord, PortInfoRecord, PathRecord,
               ServiceRecord, MCMemberRecord, InformInfo, InformInfoRecord>::for_each(add);
    return all;
}

class Comparison final : public Judge {
public:
    Comparison(FakeSa sa, std::vector<Requester> requesters, u64 seed, bool routes_are_unique)
        : Judge{::subjects(routes_are_unique)}, routes_are_unique_{routes_are_unique},
          sa_{std::move(sa)}, requesters_{std::move(requesters)}, first_{requesters_.front()},
          last_{requesters_.back()}, dice_{seed, subjects, gids()} {}

    /// The built-in manager sets up neither congestion control nor adaptive routing. So the fake's
    /// nodes are given what opa-fm has set in the others, for its SA to find there.
    void copy_settings() {
        constexpr u32 one = 1U << 24;
        for (const NodePort& port : sa_.fabric().ports()) {
            if (&port == lost_) continue;
            if (port.number == 0) {
                copy<opa::SwitchCongestionSetting>(port, 0);
                copy<opa::SwitchInfo>(port, 0);
                copy<opa::PortGroupTable>(port, one);
                copy<opa::PortGroupForwardingTable>(
                    port, (sa_.fabric().highest_lid().value() / 64U + 1) * one);
            } else if (port.is_end_port()) {
                copy<opa::HFICongestionSetting>(port, 0);
                copy<opa::HFICongestionControlTable>(port, 2 * one);
            }
        }
    }

    /// opa-fm may report a change before its SA shows it, and sets up congestion control last.
    void await_sweep() {
        const std::size_t nodes = sa_.fabric().nodes().size() - (lost_ != nullptr ? 1 : 0);
        const auto is_set_everywhere = [&]<class R, class F>(F R::* field) {
            const Result<Records<R>> all = watcher_.call(sa::get_table<R>());
            return all && !all->empty() &&
                   std::ranges::all_of(*all, [&](View<R> each) { return each.get(field) != 0; });
        };
        await("the end of a sweep", [&] {
            must(watcher_.process(50ms));
            const auto listed = watcher_.call(sa::get_table<opa::NodeRecord>());
            return listed && listed->size() == nodes &&
                   is_set_everywhere(&opa::SwitchCongestionSettingRecord::control_map) &&
                   is_set_everywhere(&opa::HFICongestionSettingRecord::control_map) &&
                   is_set_everywhere(&opa::HFICongestionControlTableRecord::ccti_limit);
        });
    }

    /// Some time after its first sweep opa-fm lists itself as a service, which the fake does not.
    void copy_own_service() {
        const auto ask = [&] { return watcher_.call(sa::get<ServiceRecord>()); };
        await("the manager's service", [&] { return watcher_.process(50ms) && ask(); });
        Value<ServiceRecord> own = must(ask());
        repair({ServiceRecord::attribute, &info<ServiceRecord>}, own.bytes());
        must(sa_.add(own));
    }

    /// Prints how many records each table has.
    void compare_tables() {
        std::string counts;
        for (const Subject& subject : subjects) {
            if (subject.attribute.id == InformInfo::attribute.id ||
                &subject.asked() != subject.layout)
                continue;
            const Buffer ours = compare(first_, dice_.everything(subject, first_.port.gid()));
            const auto table = Mad::over(ours)->records({subject.attribute, subject.layout});
            for (const ByteSpan record : *table)
                dice_.know(subject.attribute, record.first(subject.layout->size));
            const bool is_own = subject.attribute.dialect == Dialect::omni_path;
            counts += (is_own ? ", \"opa::" : ", \"") + std::string{subject.layout->name} +
                      "\": " + std::to_string(table->size());
        }
        std::cout << '{' << counts.substr(2) << "}\n";
    }

    void compare_requests(u64 count) {
        for (u64 i = 0; i < count && !has_seen_enough(); ++i) {
            Requester& requester = requesters_[dice_.below(requesters_.size())];
            const PKey key = dice_.below(30) == 0 ? PKey{0x7FFF} : PKey::default_full;
            compare(requester, dice_.next(requester.port.gid()), key);
        }
    }

    /// One port subscribes in each form, and only Omni-Path's brings Reports.
    void subscribe() {
        must(first_.real.listen(Claim{MgmtClass::subn_adm, Method::report}));
        must(first_.fake.listen(Claim{MgmtClass::subn_adm, Method::report}));
        must(last_.real.listen(Claim{MgmtClass::subn_adm, Method::report, 0x80}));
        must(last_.fake.listen(Claim{MgmtClass::subn_adm, Method::report, 0x80}));
        // opa-fm reports the changes of groups a little later, so the earlier ones must pass.
        const auto marker = OpaRequests::notices<opa::InformInfo>(trap::multicast_group_deleted);
        compare(last_, dice_.subscription(marker));
        come_and_go(0x76);
        await("a group's end", [&] {
            last_.receive(last_.real, 100ms);
            return has_heard_of(last_, 0x76);
        });
        last_.receive(last_.fake, {});
        last_.reports = {};

        for (const u16 trap : std::array<u16, 5>{64, 65, 66, 67, 128}) {
            compare(first_, dice_.subscription(OpaRequests::notices<InformInfo>(trap)));
            compare(last_, dice_.subscription(OpaRequests::notices<opa::InformInfo>(trap)));
        }
    }

    /// A group comes and goes, and `host` goes: traps 66, 67, 65 and 128.
    void lose(const std::string& host) {
        come_and_go(0x77);
        lost_ = must(sa_.fabric().find(host));
        must(sa_.take_down(host));
        sim("down " + host);
        compare_reports(4);
    }

    /// Trap 64 is new, and trap 128 the same as before.
    void regain(const std::string& host) {
        must(sa_.bring_up(host));
        sim("up " + host);
        compare_reports(5);
    }

    bool passes() const { return verdict() && !reports_differ_; }

private:
    std::vector<Gid> gids() const {
        std::vector<Gid> all;
        for (const NodePort& port : sa_.fabric().ports()) {
            const bool takes_data = port.number != 0 || sa_.fabric().node_of(port).enhanced_port0;
            if (port.is_end_port() && takes_data) all.push_back({first_.port.prefix, port.guid});
        }
        return all;
    }

    /// Once opa-fm has sent `count` different ones in all.
    void compare_reports(std::size_t count) {
        await("Reports", [&] {
            last_.receive(last_.real, 100ms);
            return last_.reports[1].size() >= count;
        });
        first_.receive(first_.real, 10ms);
        for (Requester* each : {&first_, &last_}) {
            each->receive(each->fake, {});
            if (each->reports[0] == each->reports[1]) continue;
            for (const auto& side : each->reports) {
                for (const Buffer& notice : side) std::cerr << hex(notice) << '\n';
                std::cerr << (&side == each->reports.data() ? "  fake != real:\n" : "");
            }
            reports_differ_ = true;
        }
    }

    void come_and_go(u8 group) {
        for (const Method method : {Method::set, Method::delete_})
            compare(first_, dice_.new_group(method, group, first_.port.gid()));
    }

    /// The MGID is back to front, so the group's number starts it.
    static bool has_heard_of(const Requester& subscriber, u8 group) {
        return std::ranges::any_of(subscriber.reports[1], [&](const Buffer& notice) {
            return notice[field_info(&opa::Notice::issuer_gid).offset / 8] == std::byte{group};
        });
    }

    template <Record R>
    void copy(const NodePort& port, u32 modifier) {
        Buffer smp(ib_mad_size);
        const MutableView<MadHeader> header = *view<MadHeader>(smp);
        write_header(header, R::attribute, MgmtClass::subn, Method::get, ++tid_);
        header.set(&MadHeader::attribute_modifier, modifier);
        const Address to{port.lid, 0};
        smp = first_.ask_real(to, smp);
        if (!smp.empty()) {
            view<MadHeader>(smp)->set(&MadHeader::method, Method::set);
            smp = first_.ask_fake(to, smp);
        }
        if (smp.empty() || !Mad::over(smp)->status().is_ok())
            must(Result<>{Error::malformed("cannot copy " + std::string{R::about.name})});
    }

    static bool have_same_records(const Buffer& ours, const Buffer& theirs) {
        return ours.empty() ||
               std::ranges::equal(Mad::over(ours)->payload(), Mad::over(theirs)->payload());
    }

    /// Returns the fake's reply.
    Buffer compare(Requester& requester, Buffer request, PKey key = PKey::default_full) {
        view<MadHeader>(request)->set(&MadHeader::tid, ++tid_);
        const Mad mad = *Mad::over(request);
        const Address to{.lid = requester.port.sm_lid, .p_key = key};
        Buffer ours = requester.ask_fake(to, request);
        Buffer theirs = requester.ask_real(to, request, ours.empty());
        // Early in a sweep, which each change of a group brings, opa-fm mixes up its switch costs.
        for (int i = 0; i < 500 && mad.carries(opa::SwitchCostRecord::attribute) &&
                        theirs.size() == ours.size() && !have_same_records(ours, theirs);
             ++i) {
            std::this_thread::sleep_for(20ms);
            view<MadHeader>(request)->set(&MadHeader::tid, ++tid_);
            ours = requester.ask_fake(to, request);
            theirs = requester.ask_real(to, request);
        }
        // opa-fm answers a Delete with another record than the one that has gone, and adds a
        // record to some refusals.
        if (!ours.empty() && !theirs.empty()) {
            if (mad.method() == Method::delete_ && ours.size() == theirs.size())
                std::ranges::copy(Mad::over(ours)->payload(), &theirs[SaHeader::wire_size]);
            if (ours.size() == SaHeader::wire_size && !Mad::over(theirs)->status().is_ok())
                theirs.resize(SaHeader::wire_size);
        }
        Judge::compare(mad, requester.port.lid, ours, theirs, dice_);
        return ours;
    }

    void tidy(Attribute attribute, MutableByteSpan record, bool is_real) const override {
        for (const FieldInfo& field : left_out(attribute, routes_are_unique_)) blank(field, record);
        if (is_real) repair(*std::ranges::find(subjects, attribute, &Subject::attribute), record);
        if (attribute != ServiceRecord::attribute) return;
        // A lease that has an end counts down.
        const auto service = *view<ServiceRecord>(record);
        const u32 lease = service.get(&ServiceRecord::service_lease);
        if (lease > 9'000 && lease < 10'000) service.set(&ServiceRecord::service_lease, 10'000);
    }

    /// In a refusal opa-fm leaves the offset of an earlier reply.
    u16 attribute_offset(Mad reply) const override {
        return reply.status().is_ok() ? Judge::attribute_offset(reply) : u16{0};
    }

    bool routes_are_unique_;
    FakeSa sa_;
    std::vector<Requester> requesters_;
    Requester& first_;
    Requester& last_;
    OpaRequests dice_;
    Client watcher_{must(Umad::open({}))};
    const NodePort* lost_ = nullptr;
    u64 tid_ = 0;
    bool reports_differ_ = false;
};

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words{argv, argv + argc};
    if (words.size() < 8) return 2;
    FakeSa sa =
        must(FakeSa::load(words[1], {.dialect = Dialect::omni_path, .multicast_lids = 8192}));
    std::vector<Requester> requesters;
    for (const std::string& node : std::span{words}.subspan(6)) {
        setenv("IBWIRE_NODE", node.c_str(), 1);
        requesters.push_back({must(sa.connect(node)), must(Umad::open({}))});
    }
    Comparison comparison{sa, std::move(requesters), std::stoull(words[3]), words[2] == "unique"};
    comparison.await_sweep();
    comparison.copy_own_service();
    comparison.copy_settings();
    comparison.compare_tables();
    comparison.compare_requests(std::stoull(words[4]));
    comparison.subscribe();
    comparison.lose(words[5]);
    comparison.await_sweep();
    comparison.copy_settings();
    comparison.compare_tables();
    comparison.regain(words[5]);
    return comparison.passes() ? 0 : 1;
}
