#include "support/sample_layout.hpp"

#include <ibwire/fields/walk.hpp>
#include <ibwire/fuzz/corpus.hpp>
#include <ibwire/fuzz/mutate.hpp>
#include <ibwire/mad/rmpp_reassembler.hpp>

#include <doctest/doctest.h>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

constexpr Registry with_ours = registry.with<test::Sample>();

void check_valid(const RecordInfo& record, ByteSpan bytes) {
    for_each_leaf(record, [&](const FieldInfo& field) {
        INFO(field.name, " at ", field.offset);
        if (field.kind == Kind::enumeration)
            CHECK_FALSE(find_name(field.names, field.read(bytes)).empty());
        if (field.kind == Kind::reserved)
            CHECK(read_bits(bytes, field.offset, std::min<u16>(field.width, 56)) == 0);
    });
}

}  // namespace

TEST_CASE("each record, a user's own too, generates MADs that decode as it, with valid fields") {
    for (const Registry::Entry& entry : with_ours.entries()) {
        INFO(entry.record->name);
        for (u64 seed = 0; seed < 4; ++seed) {
            const Input mad = generate(entry, seed, with_ours);
            const Message message{0, 0, {}, {}, mad, {}};
            const Dissection seen{message, with_ours};
            CHECK(seen.error().empty());
            REQUIRE(seen.layout() == entry.record);
            REQUIRE(seen.records().size() == entry.count_in(seen.mad()->modifier()));
            check_valid(*entry.record, seen.records()[0]);
            CHECK(mad == generate(entry, seed, with_ours));
        }
    }
}

TEST_CASE("a generated table has its records, and a trailing array fits its MAD") {
    for (const std::size_t count : {0U, 1U, 40U}) {
        const Input table = generate_table<NodeRecord>(count, 1);
        CHECK(Mad::over(table)->table<NodeRecord>()->size() == count);
    }
    for (u64 seed = 0; seed < 20; ++seed) {
        const Input mad = generate<MultiPathRecord>(seed);
        CHECK(trailing(&MultiPathRecord::sdgid, Mad::over(mad)->payload()));
    }
}

TEST_CASE("mutation reaches every field, the length, the stride and the mask") {
    const Input table = generate_table<NodeRecord>(1, 1);
    Input changed_bits(table.size());
    std::set<std::size_t> sizes;
    Random random{1};
    for (int round = 0; round < 3000; ++round) {
        Input input = table;
        mutate(input, random);
        if (Mad::over(input) && Mad::over(input)->tid() != Mad::over(table)->tid()) continue;
        sizes.insert(input.size());
        for (std::size_t i = 0; i < table.size() && input.size() == table.size(); ++i)
            changed_bits[i] |= input[i] ^ table[i];
    }
    const auto changed = [&](const FieldInfo& field, std::size_t start) {
        return read_bits(ByteSpan{changed_bits}.subspan(start), field.offset,
                         std::min<u16>(field.width, 56)) != 0;
    };
    for_each_leaf(info<NodeRecord>,
                  [&](const FieldInfo& field) { CHECK_MESSAGE(changed(field, 56), field.name); });
    CHECK(changed(field_info(&SaHeader::attribute_offset), 0));
    CHECK(changed(field_info(&SaHeader::component_mask), 0));
    for (const std::size_t size : {55U, 56U, 56U + 107, 56U + 108, 56U + 224})
        CHECK(sizes.contains(size));
}

TEST_CASE("mutation dwells on the fields that count an array's entries") {
    const auto times_changed = [](const Input& start, std::size_t at) {
        Random random{1};
        int times = 0;
        for (int round = 0; round < 1000; ++round) {
            Input input = start;
            mutate(input, random);
            times += input.size() == start.size() && input[at] != start[at] ? 1 : 0;
        }
        return times;
    };
    Input routed = generate<NodeInfo>(1);
    view<MadHeader>(routed)->set(&MadHeader::mgmt_class, MgmtClass::subn_directed);
    CHECK(times_changed(routed, field_info(&DirectedRouteHeader::hop_count).offset / 8) > 120);
    CHECK(times_changed(generate<MultiPathRecord>(1),
                        56U + field_info(&MultiPathRecord::sgid_count).offset / 8U) > 70);
}

TEST_CASE("mutated sequences hold whole transfers, and stopped and unfinished ones") {
    std::set<std::string> fates;
    Random random{2};
    for (int round = 0; round < 300; ++round) {
        Input sequence;
        for (int change = 0; change < 6; ++change) mutate_sequence(sequence, random);
        RmppReassembler reassembler;
        const auto note = [&](const Message& message) {
            if (message.error.empty() && message.bytes.size() > ib_mad_size) fates.insert("whole");
            for (const char* fate : {"stopped", "aborted", "never finished"}) {
                if (message.error.find(fate) != std::string::npos) fates.insert(fate);
            }
        };
        for (const Input& datagram : fuzz::detail::split_datagrams(sequence))
            reassembler.push({0, 0, {}, {}, datagram, {}}, note);
        reassembler.finish(note);
    }
    CHECK(fates.size() == 4);
}

TEST_CASE("the seeds decode whole, and reach the layouts of requests and variants too") {
    std::set<const RecordInfo*> reached;
    for (const Seed& seed : seeds()) {
        const Message message{0, 0, {}, {}, seed.bytes, {}};
        const Dissection seen{message};
        CHECK_MESSAGE(seen.error().empty(), seed.name);
        if (!seen.records().empty()) reached.insert(seen.layout());
    }
    for (const Registry::Entry& entry : registry.entries()) {
        for (const Registry::Entry* form : {&entry, entry.asked_by, entry.variant}) {
            if (form != nullptr) CHECK_MESSAGE(reached.contains(form->record), form->record->name);
        }
    }
}

TEST_CASE("the corpus has a seed for each record, and the dictionary their words") {
    std::set<std::string> names;
    for (const Seed& seed : seeds(with_ours)) CHECK(names.insert(seed.name).second);
    CHECK(names.size() > with_ours.entries().size());
    CHECK(dictionary(with_ours).find(R"("\xff\x00")") != std::string::npos);
    CHECK(dictionary().find(R"("\x01\x03\x02\x92")") != std::string::npos);
}
