#pragma once

#include <ibwire/adapters/detail/cores.hpp>
#include <ibwire/adapters/detail/turns.hpp>
#include <ibwire/adapters/table_threads.hpp>

#include <future>

namespace ibwire {
namespace detail {

/// Each thread prints a run of records to a buffer of its own, and passes that on in its turn.
class TableRuns {
public:
    TableRuns(Output& out, std::size_t count, TableSharing::PrintRun print_run)
        : out_{out}, count_{count}, print_run_{print_run} {}

    void print() {
        Output own;
        while (!abandoned_) {
            const Place place{*this, drawn_++};
            const std::size_t from = place.number * run_length;
            if (from >= count_) return;
            own.clear();
            print_run_(own, from, std::min(from + run_length, count_));
            place.reach();
            if (!abandoned_) out_.pass_through(own.text());
        }
    }

private:
    static constexpr std::size_t run_length = 256;

    /// A run's place in the queue. It is given up even where an exception ends the printing.
    struct Place {
        TableRuns& runs;
        std::size_t number;
        int exceptions = std::uncaught_exceptions();

        void reach() const { runs.gate_.wait(number, TurnClock::now()); }
        ~Place() {
            reach();
            if (std::uncaught_exceptions() != exceptions) runs.abandoned_ = true;
            runs.gate_.admit_next();
        }
    };

    Gate gate_;
    Output& out_;
    std::size_t count_;
    TableSharing::PrintRun print_run_;
    std::atomic<std::size_t> drawn_ = 0;
    std::atomic<bool> abandoned_ = false;
};

}  // namespace detail

IBWIRE_INLINE void TableThreads::print(Output& out, std::size_t count, PrintRun print_run) const {
    constexpr unsigned most = 4;  // Beyond that, writing the text is the limit.
    const unsigned threads = std::min(threads_ != 0 ? threads_ : detail::usable_cores(), most);
    if (threads < 2) return print_run(out, 0, count);
    detail::TableRuns runs{out, count, print_run};
    std::array<std::future<void>, most - 1> room;
    const std::span helpers{room.data(), threads - 1};
    for (std::future<void>& helper : helpers) helper = std::async([&runs] { runs.print(); });
    runs.print();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace ibwire
