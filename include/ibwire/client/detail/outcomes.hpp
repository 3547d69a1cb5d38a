// Requests that have ended, and whose callbacks have yet to run.
#pragma once

#include <ibwire/client/detail/transaction.hpp>

namespace ibwire::detail {

/// A callback that drains the client runs other callbacks, which may do the same. So that the
/// stack does not grow with the requests pending, one that is nested deeply opens a scope: until
/// it returns, only the requests that were submitted inside it are called back.
class Outcomes {
public:
    static constexpr std::size_t freely_nested = 16;

    explicit Outcomes(Pool& pool) : pool_{pool} {}

    bool in_callback() const { return !running_.empty(); }

    /// Those that `run_one` may run now.
    std::size_t ready() const { return innermost_->ready.size(); }

    /// Where the request that was submitted as `serial` waits for its callback.
    Line& line_for(u64 serial) {
        Scope* scope = innermost_;
        while (scope->first_serial > serial) scope = scope->outer;
        return scope->ready;
    }

    bool run_one() {
        if (ready() == 0) return false;
        Transaction& ended = innermost_->ready.front();
        running_.splice(running_.end(), innermost_->ready, ended.self);
        if (running_.size() < freely_nested) {
            call_back(ended);
        } else {
            Scope own{pool_.next_serial(), innermost_, {}};
            innermost_ = &own;
            call_back(ended);
            innermost_ = own.outer;
            innermost_->ready.splice(innermost_->ready.end(), own.ready);
        }
        pool_.take_back(running_, ended);
        return true;
    }

private:
    struct Scope {
        u64 first_serial = 0;
        Scope* outer = nullptr;
        Line ready;
    };

    static void call_back(Transaction& ended) {
        Completion done = std::move(ended.done);
        if (!done) return;
        if (ended.failure) done(std::move(*ended.failure));
        else done(Reply{ended.reply.mad(), ended.reply.peer, ended.resent, ended.request.bytes});
    }

    Pool& pool_;
    Scope outermost_;
    Scope* innermost_ = &outermost_;
    Line running_;
};

}  // namespace ibwire::detail
