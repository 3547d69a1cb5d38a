// A fake Omni-Path SA with records of every type, for the tests of other programs.
//
//     stocked_sa TRACE
//
// It first records one query of each type in TRACE. It then prints the TCP port of its Fabric
// Executive and the GIDs of two hosts, and serves until its standard input ends.
#include "opa/fabric_executive.hpp"

#include <ibwire/adapters/trace.hpp>
#include <ibwire/client.hpp>
#include <ibwire/client/opa_queries.hpp>
#include <ibwire/fields/walk.hpp>

#include <iostream>
#include <random>

using namespace ibwire;

namespace {

template <class T>
T required(Result<T> result) {
    if (!result) {
        std::cerr << result.error().message << '\n';
        std::exit(1);
    }
    return std::move(result).value();
}

/// Random but for its text and its LID, and for what opasaquery needs before it prints anything.
template <class R>
Value<R> sample(std::mt19937& random) {
    Value<R> record;
    test::randomise(record.bytes(), random);
    for_each_leaf(info<R>, [&](const FieldInfo& field) {
        if (field.kind != Kind::text) return;
        const MutableByteSpan text = field.slice(MutableByteSpan{record.bytes()});
        std::ranges::fill(text, std::byte{});
        std::ranges::copy(std::as_bytes(std::span{"sample"}), text.begin());
    });
    if constexpr (requires { record.set(&R::lid, opa::Lid{}); })
        record.set(&R::lid, opa::Lid{0xA1B2CU});
    if constexpr (std::same_as<R, opa::VLArbitrationTableRecord>) record.set(&R::block_num, 1);
    if constexpr (std::same_as<R, opa::CableInfoRecord>)
        record.set(&R::length, 63).set(&R::address, 128);
    if constexpr (std::same_as<R, ServiceRecord>) record.set(&R::service_p_key, PKey::default_full);
    return record;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    FakeSa sa{required(fake::fat_tree({.leaves = 3, .spines = 2, .hosts_per_leaf = 8})),
              {.dialect = Dialect::omni_path}};
    const Gid source = required(sa.connect().port()).gid();
    const Gid destination = required(required(sa.connect("node23")).port()).gid();
    {
        Client plain{sa.connect()};
        Client recorded{required(Recorder::open(sa.connect(), argv[1]))};
        const Gid group =
            required(plain.call(opa::records<MCMemberRecord>()))[0].get(&MCMemberRecord::mgid);
        required(plain.call(multicast::join(multicast::membership(group, source))));
        std::mt19937 random{7};
        const auto stock_and_ask = [&]<class R>(std::type_identity<R> /*tag*/) {
            if constexpr (opa::Listable<R>) {
                if (required(plain.call(opa::records<R>())).empty())
                    required(sa.add(sample<R>(random)));
                required(recorded.call(opa::records<R>()));
            }
        };
        opa::AllRecords::for_each(stock_and_ask);
        RecordList<ServiceRecord, MCMemberRecord>::for_each(stock_and_ask);
        required(recorded.call(opa::paths(source, opa::by::PortGid{destination})));
        required(recorded.call(opa::trace(source, opa::by::PortGid{destination})));

        const auto subscription =
            Value<InformInfoRecord>{}.set(&InformInfoRecord::subscriber_gid, destination);
        required(sa.add(subscription));
        required(recorded.call(opa::records<InformInfoRecord>(opa::by::PortGid{destination})));
    }

    const test::FabricExecutive executive{sa};
    std::cout << executive.port() << ' ' << source << ' ' << destination << '\n' << std::flush;
    std::cin.ignore(std::numeric_limits<std::streamsize>::max());
}
