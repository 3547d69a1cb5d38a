// Printing one large table on several threads.
#pragma once

#include <ibwire/print/message.hpp>

namespace ibwire {

/// For `MessageOptions::sharing`. It starts threads for each table, and keeps nothing between
/// tables, so any number of printers may use one.
class TableThreads final : public TableSharing {
public:
    /// `threads` counts the caller's. Zero is as many as the cores that the process may use. Four
    /// are the most that it takes.
    explicit TableThreads(unsigned threads = 0) : threads_{threads} {}

    void print(Output& out, std::size_t count, PrintRun print_run) const override;

private:
    unsigned threads_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/adapters/detail/table_threads.ipp>
#endif
