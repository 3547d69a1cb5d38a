#include "run/child.hpp"

#include "common/command.hpp"

#include <ibwire/print/text.hpp>

#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <csignal>

namespace ibwire::tool {
namespace {

/// Job control stops the program and this process together.
sigset_t signals_to_pass() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int stops : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, stops);
    return signals;
}

/// A terminal signals its whole foreground group, and so has reached the program already.
bool is_from_terminal(const signalfd_siginfo& signal) {
    const auto number = static_cast<int>(signal.ssi_signo);
    return signal.ssi_code == SI_KERNEL &&
           (number == SIGINT || number == SIGQUIT || number == SIGWINCH);
}

}  // namespace

Result<Child> Child::start(const std::string& path, std::vector<std::string> arguments) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    const sigset_t passed = signals_to_pass();
    sigset_t inherited_mask;
    sigprocmask(SIG_BLOCK, &passed, &inherited_mask);
    const auto inherited_action = std::signal(SIGCHLD, SIG_DFL);  // Ignored, it leaves no status.
    Descriptor signals{signalfd(-1, &passed, SFD_CLOEXEC | SFD_NONBLOCK)};
    const pid_t parent = getpid();
    const pid_t id = signals ? fork() : -1;
    if (id < 0) return os_error("cannot start " + printable(path), errno);
    if (id > 0) return Child{id, std::move(signals)};

    prctl(PR_SET_PDEATHSIG, SIGKILL);  // The one signal that cannot be passed on.
    if (getppid() != parent) _exit(exit_failed);
    std::signal(SIGCHLD, inherited_action);
    sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
    execvp(path.c_str(), pointers.data());
    _exit(fail(exit_usage, os_error("cannot run " + printable(path), errno).message));
}

std::optional<int> Child::pass_signals() const {
    signalfd_siginfo signal{};
    while (read(*signals_, &signal, sizeof signal) > 0) {
        const auto number = static_cast<int>(signal.ssi_signo);
        const auto sender = static_cast<pid_t>(signal.ssi_pid);
        if (number == SIGCHLD) {
            if (int status = 0; waitpid(id_, &status, WNOHANG) == id_) return status;
        } else if (sender != id_ && sender != getpid() && !is_from_terminal(signal)) {
            kill(id_, number);
        }
    }
    return std::nullopt;
}

int Child::end_like(int status) {
    if (!WIFSIGNALED(status)) return WEXITSTATUS(status);
    const int number = WTERMSIG(status);
    prctl(PR_SET_DUMPABLE, 0);  // A core of this process would replace the program's.
    std::signal(number, SIG_DFL);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, number);
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    std::raise(number);
    return 128 + number;  // The first process of a container survives that.
}

}  // namespace ibwire::tool
