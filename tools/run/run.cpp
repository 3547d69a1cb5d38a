#include "run/run.hpp"

#include "common/adapters.hpp"
#include "run/child.hpp"
#include "run/isolation.hpp"
#include "run/loader.hpp"
#include "run/server.hpp"
#include "run/spool.hpp"
#include "run/traces.hpp"

#include <ibwire/adapters/trace/writer.hpp>

#include <sys/resource.h>

namespace ibwire::tool {
namespace {

/// The programs write the trace themselves, but for what a burst leaves in the spool.
struct Recording {
    TraceWriter trace;
    Listener complaints;
    Descriptor file;
    Spool* spool = Spool::create(*file);

    void finish() {
        if (spool != nullptr) check(spool->abandon(*file));
        if (const Result<> finished = trace.finish(); !finished) warn(finished.error().message);
    }

    static void check(bool written) {
        if (!written) warn(os_error("not all is recorded", errno).message);
    }

    void tend() const {
        if (spool != nullptr) check(spool->try_flush(*file));
        while (const Descriptor program = complaints.accept()) {
            std::array<char, 4096> text{};
            const ssize_t size = read(*program, text.data(), text.size());
            if (size > 0) warn(printable({text.data(), static_cast<std::size_t>(size)}));
        }
    }
};

Result<Server> start_server(const RunOptions& options) {
    if (const Result<> loaded = preload("fabric.so"); !loaded) return loaded.error();
    Result<std::unique_ptr<StandIn>> stand_in =
        options.fake ? fake_stand_in(options) : replay_stand_in(*options.replay);
    if (!stand_in) return stand_in.error();
    // Only libopamgt needs it, and a build without libibverbs' header has none.
    if (const Result<> loaded = (*stand_in)->is_omni_path() ? preload("verbs.so") : success();
        !loaded)
        warn(loaded.error().message + ", so programs that use libopamgt will find no device");
    if (const Result<> hidden = options.preload_only ? success() : hide_real_devices(); !hidden)
        return hidden.error();
    Result<Listener> listener = Listener::open(fabric_variable);
    if (!listener) return listener.error();
    RunTrace::disown_inherited();
    return Server{*std::move(listener), *std::move(stand_in)};
}

Result<Recording> start_recording(const RunOptions& options) {
    if (const Result<> loaded = preload("recorder.so"); !loaded) return loaded.error();
    Result<Listener> complaints = Listener::open(complaints_variable);
    if (!complaints) return complaints.error();

    Result<TraceWriter> trace = create_trace(
        options, [&] { return TraceWriter::create(*options.record, {.replace = options.force}); });
    if (!trace) return trace.error();

    Descriptor file{open(options.record->c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)};
    Recording recording{*std::move(trace), *std::move(complaints), std::move(file)};
    std::error_code unknown;
    RunTrace{.path = std::filesystem::absolute(*options.record, unknown),
             .spool = recording.spool != nullptr ? recording.spool->id() : -1,
             .shows_keys = options.show_keys,
             .has_all_programs = options.fake.has_value()}
        .bequeath();
    return recording;
}

/// Each port that a program opens takes a descriptor here. The programs keep the usual limit.
void allow_many_ports() {
    rlimit files{};
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

/// Returns the program's status, as `waitpid` gives it.
int supervise(const Child& child, Server* server, Recording* recording) {
    std::vector<pollfd> watched;
    std::optional<int> status;
    while (!status) {
        watched.assign(1, {child.descriptor(), POLLIN, 0});
        if (recording != nullptr)
            watched.push_back({recording->complaints.descriptor(), POLLIN, 0});
        const std::size_t own = watched.size();
        int wait_ms = server != nullptr ? server->carry(watched) : -1;
        if (recording != nullptr && wait_ms < 0) wait_ms = Spool::linger_ms;
        poll(watched.data(), watched.size(), wait_ms);

        if (watched[0].revents != 0) status = child.pass_signals();
        if (server != nullptr) server->attend(std::span{watched}.subspan(own));
        if (recording != nullptr) recording->tend();
    }
    return *status;
}

}  // namespace

int run_program(const RunOptions& options) {
    const bool stands_in = options.fake || options.replay;
    if (!stands_in && !options.record) return fail(exit_usage, "give --fake, --replay or --record");
    if (!stands_in && options.preload_only)
        return fail(exit_usage, "--preload-only needs --fake or --replay");
    const Result<std::string> program = find_program(options.command.front());
    if (!program) return fail(exit_usage, program.error().message);
    if (const Result<> takes = check_takes_preloads(*program); !takes) {
        const std::string& fault = takes.error().message;
        if (stands_in)
            return fail(exit_usage, fault + ", so it would reach the real fabric or none");
        warn(fault + ", so its own traffic is not recorded");
    }

    // The recorder comes second, so that it is loaded in front of the stand-in.
    std::optional<Result<Server>> server;
    if (stands_in && !server.emplace(start_server(options))) {
        return fail(exit_usage, server->error().message);
    }
    std::optional<Result<Recording>> recording;
    if (options.record && !recording.emplace(start_recording(options))) {
        return fail(exit_usage, recording->error().message);
    }
    const Result<Child> child = Child::start(*program, options.command);
    if (!child) return fail(exit_usage, child.error().message);
    allow_many_ports();

    const int status = supervise(*child, server ? &server->value() : nullptr,
                                 recording ? &recording->value() : nullptr);
    if (recording) (*recording)->finish();
    return Child::end_like(status);
}

}  // namespace ibwire::tool
