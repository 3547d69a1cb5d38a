// The program under `ibwire run`, which gets the signals sent here and decides how this one ends.
#pragma once

#include "run/protocol.hpp"

namespace ibwire::tool {

class Child {
public:
    /// It has this process's environment, and does not outlive it.
    static Result<Child> start(const std::string& path, std::vector<std::string> arguments);

    /// Readable when `pass_signals` has work.
    int descriptor() const { return *signals_; }

    /// Gives the status, as `waitpid` does, once the program has ended.
    std::optional<int> pass_signals() const;

    /// Returns the program's exit status, or dies of the signal that it died of.
    static int end_like(int status);

private:
    Child(pid_t id, Descriptor signals) : id_{id}, signals_{std::move(signals)} {}

    pid_t id_;
    Descriptor signals_;
};

}  // namespace ibwire::tool
