#include "support/bytes.hpp"

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/ibwire.hpp>
#include <ibwire/print/statistics_json.hpp>
#include <ibwire/stats/latencies.hpp>
#include <ibwire/stats/timeline.hpp>

#include <doctest/doctest.h>
#include <pcap/pcap.h>

#include <map>
#include <random>

using namespace ibwire;
using namespace ibwire::test;

namespace {

struct Kept {
    u64 time_ns;
    Address source, destination;
    Buffer bytes;

    bool operator==(const Kept&) const = default;
};

/// Single MADs and tables, with and without a GRH.
std::vector<Kept> some_messages() {
    std::mt19937_64 random{7};
    std::vector<Kept> messages;
    for (u64 tid = 1; tid <= 60; ++tid) {
        Kept message{random() >> 3, {Lid{1}}, {Lid{static_cast<u16>(tid)}}, {}};
        if (tid % 2 == 0) message.source.gid = message.destination.gid = Gid{random(), Guid{tid}};
        const MadBuffer<NodeRecord> mad{Method::get_table_resp, tid};
        message.bytes.assign(mad.bytes().begin(), mad.bytes().end());
        if (tid % 3 == 0) message.bytes.resize(56 + 112 * (3 + random() % 9));
        randomise(std::span{message.bytes}.subspan(56), random);
        messages.push_back(message);
    }
    return messages;
}

Buffer capture_of(const std::vector<Kept>& messages) {
    Buffer file;
    append_capture_header(file, "a port");
    for (const Kept& m : messages)
        REQUIRE(append_message(file, {0, m.time_ns, m.source, m.destination, m.bytes, {}}));
    return file;
}

using Frames = std::vector<std::pair<u64, std::string>>;

Frames read_by_us(ByteSpan file) {
    Frames frames;
    FrameReader reader;
    CHECK(reader.feed(
        file, [&](const Frame& frame) { frames.emplace_back(frame.time_ns, hex(frame.bytes)); }));
    CHECK(reader.finish());
    return frames;
}

}  // namespace

TEST_CASE("a capture gives the same messages wherever it is cut into chunks") {
    std::vector<Kept> written = some_messages();
    const Buffer file = capture_of(written);
    const auto without_rmpp_header = [](Kept& m) {
        std::fill_n(m.bytes.begin() + 24, 12, std::byte{});
    };
    for (const std::size_t chunk : {1U, 3U, 13U, 340U, 4096U, 1U << 20}) {
        CaptureReader reader;
        std::vector<Kept> read;
        const auto keep = [&](const Message& m) {
            CHECK(reader.interface_description() == "a port");
            without_rmpp_header(read.emplace_back(
                Kept{m.time_ns, m.source, m.destination, {m.bytes.begin(), m.bytes.end()}}));
        };
        for (std::size_t at = 0; at < file.size(); at += chunk) {
            REQUIRE(
                reader.feed(ByteSpan{file}.subspan(at, std::min(chunk, file.size() - at)), keep));
        }
        CHECK(reader.finish(keep));
        CHECK((read == written));
    }
}

TEST_CASE("libpcap reads our pcapng as we do, and we read its pcap") {
    Buffer file = capture_of(some_messages());
    std::array<char, PCAP_ERRBUF_SIZE> error{};
    pcap_t* const input = pcap_fopen_offline_with_tstamp_precision(
        fmemopen(file.data(), file.size(), "r"), PCAP_TSTAMP_PRECISION_NANO, error.data());
    REQUIRE_MESSAGE(input != nullptr, std::string{error.data()});
    char* copy = nullptr;
    std::size_t copy_size = 0;
    pcap_dumper_t* const output = pcap_dump_fopen(input, open_memstream(&copy, &copy_size));

    Frames expected;
    pcap_pkthdr* header = nullptr;
    for (const u8* data = nullptr; pcap_next_ex(input, &header, &data) == 1;) {
        const auto time = static_cast<u64>(header->ts.tv_sec * 1'000'000'000 + header->ts.tv_usec);
        expected.emplace_back(time, hex(std::as_bytes(std::span{data, header->caplen})));
        pcap_dump(reinterpret_cast<u8*>(output), header, data);
    }
    pcap_dump_close(output);
    pcap_close(input);

    CHECK(expected.size() > 100);
    CHECK((read_by_us(file) == expected));
    CHECK((read_by_us(std::as_bytes(std::span{copy, copy_size})) == expected));
    std::free(copy);
}

TEST_CASE("a file that cannot be opened is a transport error") {
    const Result<> read = read_capture("/no/such/file", [](const Message&) {});
    CHECK(read.error().cause == std::errc::no_such_file_or_directory);
}

TEST_CASE("a finding has its node's name, as text") {
    MadBuffer<PortCounters> reply{Method::get_resp, 1};
    reply.record().set(&PortCounters::symbol_error_counter, u16{7});
    const Message message{1, 0, {Lid{5}}, {Lid{1}}, reply.bytes(), {}};
    Statistics statistics;
    statistics.add(Dissection{message});
    const SiteNames names = [](const Site& site) { return site.lid == Lid{5} ? "leaf\x1B\"" : ""; };
    Output screen, json;
    print(screen, statistics, names);
    print_json(json, statistics, names);
    CHECK(screen.text().find(R"(LID 5 "leaf\x1b\"" port 0: symbol_error_counter is 7)") !=
          std::string_view::npos);
    CHECK(json.text().find(R"("lid":5,"name":"leaf\u001b\"",)") != std::string_view::npos);
}

TEST_CASE("an AgingMap agrees with a std::map, and gives up its oldest entry first") {
    struct Key {
        u64 number = 0;
        u64 hash() const { return number % 5000; }
        bool operator==(const Key&) const = default;
    };
    std::mt19937 random{8};
    detail::AgingMap<Key, int> map;
    std::map<u64, int> plain;
    for (int time = 0; time < 50'000; ++time) {
        const Key key{random() % 20'000};
        auto* const entry = map.find(key);
        REQUIRE((entry != nullptr) == plain.contains(key.number));
        if (entry == nullptr) {
            map.insert(key, plain[key.number] = time);
        } else if (random() % 2 == 0) {
            map.make_newest(*entry);
            entry->value = plain[key.number] = time;
        } else {
            map.erase(*entry);
            plain.erase(key.number);
        }
    }
    CHECK(map.size() == plain.size());
    for (int previous = -1; auto* oldest = map.oldest(); map.erase(*oldest)) {
        REQUIRE(oldest->value == plain.at(oldest->key.number));
        REQUIRE(std::exchange(previous, oldest->value) < oldest->value);
    }
}

TEST_CASE("percentiles are exact for few samples, and close for many") {
    std::mt19937_64 random{9};
    for (const std::size_t count : {std::size_t{100}, 100 * std::size_t{500}}) {
        Latencies latencies;
        std::vector<u64> samples(count);
        for (u64& sample : samples) latencies.add(sample = random() >> (20 + random() % 40), 1);
        std::sort(samples.begin(), samples.end());
        for (const unsigned percent : {1U, 50U, 99U, 100U}) {
            const u64 exact = samples[count * percent / 100 - 1];
            const u64 found = latencies.percentile(percent);
            CHECK(std::max(found, exact) - std::min(found, exact) <=
                  (count <= Latencies::exact_samples ? 0 : exact / 250));
        }
    }
}

TEST_CASE("a timeline puts each time in its interval, in whatever order they come") {
    std::mt19937_64 random{10};
    Timeline timeline;
    std::vector<u64> times;
    for (unsigned n = 0; n < 2000; ++n) {
        const u64 reach = u64{1} << n / 50;
        timeline.add(times.emplace_back((u64{1} << 60) - reach + random() % (2 * reach)));
    }
    std::vector<u64> expected(timeline.counts().size());
    for (const u64 time : times)
        ++expected.at((time - timeline.start_ns()) / timeline.interval_ns());
    CHECK(std::ranges::equal(timeline.counts(), expected));
    CHECK(expected.size() > Timeline::most_intervals / 2);
}
