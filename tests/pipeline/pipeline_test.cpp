#include "support/bytes.hpp"

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/detail/turns.hpp>
#include <ibwire/adapters/pipeline.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/print/message.hpp>

#include <doctest/doctest.h>
#include <sys/mman.h>

#include <atomic>
#include <future>
#include <random>
#include <thread>

using namespace ibwire;
using namespace ibwire::test;

namespace {

constexpr std::array thread_counts{1U, 2U, 8U};

template <AttributeRecord R>
void append_exchange(Buffer& file, u64 tid, Method answer, std::size_t size,
                     std::mt19937_64& random) {
    const Address host{Lid{static_cast<u16>(2 + tid % 5)}}, manager{Lid{1}};
    const MadBuffer<R> request{Method::get, tid}, blank{answer, tid};
    Buffer reply{blank.bytes().begin(), blank.bytes().end()};
    reply.resize(size);
    // Some fields stay the same from one reply to the next, and some do not.
    for (int i = 0; i < 8; ++i) reply[64 + random() % (size - 64)] = std::byte(random() % 3);
    REQUIRE(append_message(file, {0, 1000 * tid, host, manager, request.bytes(), {}}));
    REQUIRE(append_message(file, {0, 1000 * tid + 7, manager, host, reply, {}}));
}

/// Requests and replies, some of them tables of up to `most_records`.
Buffer traffic(u64 exchanges, std::size_t most_records = 40) {
    std::mt19937_64 random{19};
    Buffer file;
    append_capture_header(file, "a port");
    for (u64 tid = 1; tid <= exchanges; ++tid) {
        const std::size_t table_size = 56 + 112 * (most_records - random() % 30);
        if (tid % 8 != 0) append_exchange<PortInfo>(file, tid, Method::get_resp, 256, random);
        else append_exchange<NodeRecord>(file, tid, Method::get_table_resp, table_size, random);
    }
    return file;
}

std::string path_of(const Descriptor& file) { return "/dev/fd/" + std::to_string(*file); }

Descriptor file_of(ByteSpan bytes) {
    Descriptor file{memfd_create("capture", 0)};
    REQUIRE(write_all(*file, bytes));
    return file;
}

struct Pipe {
    Descriptor out, in;

    Pipe() {
        std::array<int, 2> ends{};
        REQUIRE(pipe(ends.data()) == 0);
        out = Descriptor{ends[0]};
        in = Descriptor{ends[1]};
    }
};

std::string ending(const Result<>& whole) { return whole ? "whole" : whole.error().message; }

/// With no pipeline, and a new printer for each message.
std::string plainly(const std::string& path, Style style) {
    Output out;
    Transactions transactions;
    const Result<> whole = read_capture(path, [&](const Message& message) {
        const Dissection seen{message};
        MessagePrinter{out, {style}}.print(
            seen, seen.mad() ? transactions.observe(message, *seen.mad()) : Pairing{});
    });
    return std::string{out.text()} + ending(whole);
}

struct Printing {
    Style style = Style::summary;
    Transactions transactions = {};
    std::string text = {};

    Stages stages() {
        return {.observe =
                    [this](Batch batch) {
                        for (Decoded& each : batch) each.pair(transactions);
                    },
                .printer =
                    [this](Output& out) {
                        return [printer = MessagePrinter{out, {style}}](Batch batch) mutable {
                            for (const Decoded& each : batch)
                                printer.print(each.seen, each.pairing);
                        };
                    },
                .write = [this](std::string_view part) { return text += part, true; }};
    }
};

void check_same(ByteSpan capture, Style style, std::size_t chunk_size) {
    const Descriptor file = file_of(capture);
    const std::string wanted = plainly(path_of(file), style);
    for (const unsigned threads : thread_counts) {
        CAPTURE(threads);
        Printing printing{style};
        const Result<> whole =
            Pipeline{printing.stages(), {threads, chunk_size}}.read(path_of(file));
        CHECK((printing.text + ending(whole) == wanted));
    }
}

/// Reads `bytes` from a pipe that stays open and silent after them, until `read` returns.
Result<> read_live(Pipeline pipeline, ByteSpan bytes) {
    const Pipe pipe;
    REQUIRE(fcntl(*pipe.in, F_SETPIPE_SZ, 1 << 18) >= std::ssize(bytes));
    REQUIRE(write_all(*pipe.in, bytes));
    return pipeline.read(path_of(pipe.out));
}

}  // namespace

TEST_CASE("any number of threads writes what a plain loop does") {
    const Buffer capture = traffic(240);
    CHECK(plainly(path_of(file_of(capture)), Style::summary).find("(reply to") !=
          std::string::npos);
    for (const Style style : {Style::summary, Style::listing, Style::json})
        check_same(capture, style, 3000);
    check_same(capture, Style::summary, 97);
    check_same(capture, Style::summary, capture.size());
}

TEST_CASE("a table may be larger than a thread's copies, and its text than a thread's buffer") {
    check_same(traffic(17, 5000), Style::json, 1 << 16);
}

TEST_CASE("damage ends the text at the same place") {
    std::mt19937_64 random{3};
    const Buffer whole = traffic(64);
    for (int round = 0; round < 12; ++round) {
        Buffer damaged = whole;
        if (round % 3 == 0) damaged.resize(random() % whole.size());
        else randomise(std::span{damaged}.subspan(random() % (whole.size() - 400), 400), random);
        CHECK_FALSE(plainly(path_of(file_of(damaged)), Style::summary).ends_with("whole"));
        check_same(damaged, Style::summary, 1000);
    }
    check_same({}, Style::summary, 1000);
}

TEST_CASE("a small file starts no thread, and a large one as many as were asked for") {
    const auto printers = [](u64 exchanges) {
        std::atomic<unsigned> made = 0;
        const Stages counting{.printer = [&](Output&) { return ++made, nullptr; }};
        CHECK(Pipeline{counting, {8, 4096}}.read(path_of(file_of(traffic(exchanges)))));
        return made.load();
    };
    CHECK(printers(7) == 1);
    CHECK(printers(64) == 8);
}

TEST_CASE("a live pipe's message is written before the next one comes") {
    for (const unsigned threads : thread_counts) {
        Pipe capture;
        const Pipe lines;
        Printing printing;
        Stages stages = printing.stages();
        stages.write = [&](std::string_view text) {
            return write_all(*lines.in, std::as_bytes(std::span{text}));
        };
        auto reading = std::async(std::launch::async, [&, path = path_of(capture.out)] {
            return Pipeline{stages, {threads, 512}}.read(path);
        });
        Buffer next;
        append_capture_header(next, "a port");
        for (u64 tid = 1; tid <= 40; ++tid, next.clear()) {
            const MadBuffer<NodeInfo> mad{Method::get, tid};
            REQUIRE(append_message(next, {0, tid, {}, {}, mad.bytes(), {}}));
            REQUIRE(write_all(*capture.in, next));
            std::array<char, 256> line{};
            REQUIRE(read(*lines.out, line.data(), line.size() - 1) > 0);
            CHECK(std::stoul(line.data()) == tid);
        }
        capture.in = Descriptor{};
        CHECK(reading.get());
    }
}

TEST_CASE("a silent pipe holds up neither a refused write nor damage") {
    const Buffer capture = traffic(40);
    for (const unsigned threads : thread_counts) {
        Printing printing;
        Stages stages = printing.stages();
        stages.write = [](std::string_view text) {
            return text.find("GetTableResp NodeRecord tid=0x0000000000000028") == text.npos;
        };
        CHECK(read_live(Pipeline{stages, {threads, 1000}}, capture));

        Buffer damaged = capture;
        damaged.resize(capture.size() + 12, std::byte{0xFF});
        CHECK_FALSE(read_live(Pipeline{Stages{}, {threads, 1000}}, damaged));
    }
}

TEST_CASE("a thread sleeps at a stalled gate, however long it would stay awake") {
    using namespace std::chrono_literals;
    detail::Gate gate;
    gate.stall();
    auto waiter = std::async(std::launch::async, [&] {
        gate.wait(1, detail::TurnClock::now() + 1h);
        return gate.admits(1);
    });
    // Awake, it would yield in a loop, and so never be seen asleep.
    while (!gate.has_sleepers()) std::this_thread::sleep_for(1ms);
    gate.admit_next();
    CHECK(waiter.get());
}

TEST_CASE("a reader's callback can wait for all before it") {
    struct Marking : CaptureReader {
        Pipeline* pipeline = nullptr;
        std::string* text = nullptr;

        Result<> feed(ByteSpan chunk, MessageSink deliver) {
            return CaptureReader::feed(chunk, [&](const Message& message) {
                deliver(message);
                if (message.frame % 25 != 0) return;
                pipeline->catch_up();
                *text += "!";
            });
        }
    };
    const Descriptor file = file_of(traffic(100));
    std::string wanted;
    REQUIRE(read_capture(path_of(file), [&](const Message& message) {
        wanted += std::to_string(message.frame) + (message.frame % 25 == 0 ? " !" : " ");
    }));
    for (const unsigned threads : thread_counts) {
        Printing printing;
        Stages stages = printing.stages();
        stages.printer = [](Output& out) {
            return [&out](Batch batch) {
                for (const Decoded& each : batch) out << each.seen.message().frame << ' ';
            };
        };
        Pipeline pipeline{stages, {threads, 2000}};
        Marking reader;
        reader.pipeline = &pipeline;
        reader.text = &printing.text;
        CHECK(pipeline.read(path_of(file), reader));
        CHECK(printing.text == wanted);
    }
}

TEST_CASE("data packets are observed in their places among the messages") {
    Buffer capture;
    append_capture_header(capture, "a port");
    std::string wanted;
    for (u64 frame = 1; frame <= 200; ++frame) {
        const std::size_t start = capture.size();
        const MadBuffer<NodeInfo> mad{Method::get, frame};
        REQUIRE(append_message(capture, {0, frame, {}, {}, mad.bytes(), {}}));
        const bool is_data = frame % 7 < 3;
        constexpr std::size_t opcode_at = 28 + 16 + 8;  // After the block's, ERF's and the LRH.
        if (is_data) capture[start + opcode_at] = std::byte{4};  // RC Send.
        wanted += (is_data ? "d" : "m") + std::to_string(frame);
    }
    for (const unsigned threads : thread_counts) {
        std::string seen;
        Stages stages;
        stages.observe = [&](Batch batch) {
            for (const Decoded& each : batch)
                seen += "m" + std::to_string(each.seen.message().frame);
        };
        stages.observe_data = [&](const Message& data) {
            seen += "d" + std::to_string(data.frame);
        };
        CHECK(Pipeline{stages, {threads, 2000}}.read(path_of(file_of(capture))));
        CHECK(seen == wanted);
    }
}

TEST_CASE("an exception on any thread comes out of read") {
    const Descriptor file = file_of(traffic(100));
    for (const unsigned threads : thread_counts) {
        for (const int fatal : {2, 20, 21, 22}) {
            const Stages failing{.observe = [left = fatal](Batch) mutable {
                if (--left == 0) throw std::runtime_error{"no"};
            }};
            CHECK_THROWS_AS((void)Pipeline(failing, {threads, 1000}).read(path_of(file)),
                            std::runtime_error);
        }
    }
}

TEST_CASE("a printer that cannot be made ends an endless input") {
    struct Insatiable : CaptureReader {
        static Result<> feed(ByteSpan /*chunk*/, MessageSink /*deliver*/) { return success(); }
    } reader;
    std::atomic<unsigned> made = 0;
    const Stages failing{.printer = [&](Output&) {
        if (++made == 2) throw std::runtime_error{"no"};
        return nullptr;
    }};
    CHECK_THROWS_AS((void)Pipeline(failing, {2, 1000}).read("/dev/zero", reader),
                    std::runtime_error);
}
