#include <ibwire/adapters/table_threads.hpp>

#include <doctest/doctest.h>

#include <mutex>
#include <set>
#include <thread>

using namespace ibwire;

namespace {

void count_out(Output& out, std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) out << i << ' ';
}

}  // namespace

TEST_CASE("runs come in order, between what precedes and follows the table") {
    for (const std::size_t count : {0U, 1U, 256U, 257U, 20'000U}) {
        Output wanted;
        count_out(wanted << '[', 0, count);
        wanted << ']';
        for (const unsigned threads : {0U, 1U, 2U, 8U}) {
            std::string text;
            Output drained{[&](std::string_view part) { text += part; }, 100}, kept;
            for (Output* const out : {&drained, &kept}) {
                TableThreads{threads}.print(*out << '[', count, count_out);
                (*out << ']').flush();
                CHECK(out->count() == wanted.count());
            }
            CHECK((text == wanted.text()));
            CHECK((kept.text() == wanted.text()));
        }
    }
}

TEST_CASE("two threads print at the same time") {
    std::mutex mutex;
    std::set<std::thread::id> printers;
    const auto both_came = [&] {
        const std::scoped_lock lock{mutex};
        printers.insert(std::this_thread::get_id());
        return printers.size() >= 2;
    };
    Output out;
    TableThreads{2}.print(out, 1000, [&](Output&, std::size_t, std::size_t) {
        while (!both_came()) std::this_thread::yield();
    });
    CHECK(printers.size() == 2);
}

TEST_CASE("an exception on any thread comes out, and no text follows a gap") {
    for (const std::size_t fatal : {0U, 300U, 600U, 4999U}) {
        Output wanted, out;
        count_out(wanted, 0, fatal);
        const auto failing = [fatal](Output& part, std::size_t from, std::size_t to) {
            if (from <= fatal && fatal < to) throw std::runtime_error{"no"};
            count_out(part, from, to);
        };
        CHECK_THROWS_AS(TableThreads{4}.print(out, 5000, failing), std::runtime_error);
        CHECK(wanted.text().starts_with(out.text()));
    }
}
