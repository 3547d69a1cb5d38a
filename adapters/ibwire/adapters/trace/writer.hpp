// The file of a trace: what one port sends and receives, as the wire would show it.
#pragma once

#include <ibwire/adapters/trace/keys.hpp>
#include <ibwire/adapters/trace/port_text.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/client/request.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>

namespace ibwire {

struct TraceOptions {
    bool replace = false;    ///< Else a file that exists is an error.
    bool show_keys = false;  ///< Else keys are recorded as zeros.
};

/// Thread-safe. Each message is one `write` to the end of the file, so that it outlives the process
/// and several processes can share a trace. After one write has failed, all do.
class TraceWriter {
public:
    /// As POSIX's `write`.
    using Write = ssize_t (*)(int descriptor, const void* bytes, std::size_t size);

    /// Only its owner can read the file.
    static Result<TraceWriter> create(const std::string& path, const TraceOptions& options = {}) {
        constexpr mode_t owner_only = 0600;
        const int flags = write_flags | O_CREAT | (options.replace ? 0 : O_EXCL);
        const int descriptor = ::open(path.c_str(), flags, owner_only);
        if (descriptor < 0) return failure("create", path);
        TraceWriter writer{descriptor, path, options, 1};
        if (writer.file_size() &&
            (::fchmod(descriptor, owner_only) != 0 || ::ftruncate(descriptor, 0) != 0)) {
            return failure("replace", path);
        }
        return writer;
    }

    /// Adds to a trace that `create` has made, perhaps in another process. All bytes go through
    /// `write`, which may gather them.
    static Result<TraceWriter> append(const std::string& path, const TraceOptions& options = {},
                                      Write write = ::write) {
        const int descriptor = ::open(path.c_str(), write_flags);
        if (descriptor < 0) return failure("open", path);
        TraceWriter writer{descriptor, path, options, static_cast<u32>(::getpid())};
        writer.state_->write = write;
        return writer;
    }

    /// Names the local end of the messages that follow. The first port that is described to an
    /// empty file goes into its header.
    Result<> describe(const Port& port) {
        const std::scoped_lock lock{state_->mutex};
        state_->port = port;
        return begin(detail::port_text(port));
    }

    /// Makes a file to which nothing was written a capture of no frames.
    Result<> finish() {
        const std::scoped_lock lock{state_->mutex};
        return begin({});
    }

    Result<> sent(const Address& to, ByteSpan mad, u64 time_ns = wall_clock()) {
        return write(to, mad, true, time_ns);
    }

    /// A timeout is not on the wire, and so is not written.
    Result<> received(const Received& message, u64 time_ns = wall_clock()) {
        return message.timed_out ? status() : write(message.from, message.mad, false, time_ns);
    }

    /// The first failure to write, if there was one.
    Result<> status() const {
        const std::scoped_lock lock{state_->mutex};
        return state_->status;
    }

    static u64 wall_clock() {
        return static_cast<u64>(
            Duration{std::chrono::system_clock::now().time_since_epoch()}.count());
    }

private:
    static constexpr int write_flags = O_WRONLY | O_APPEND | O_CLOEXEC;

    struct State {
        int descriptor = -1;
        Write write = ::write;
        std::string path;
        bool show_keys = false;
        u32 agent = 0;
        std::mutex mutex;
        Port port;
        bool begun = false;
        Result<> status = success();
        std::vector<std::byte> mad;
        std::vector<std::byte> blocks;

        ~State() { ::close(descriptor); }
    };

    TraceWriter(int descriptor, const std::string& path, const TraceOptions& options, u32 agent)
        : state_{std::make_unique<State>()} {
        state_->descriptor = descriptor;
        state_->path = path;
        state_->show_keys = options.show_keys;
        state_->agent = agent;
    }

    static Error failure(const std::string& verb, const std::string& path) {
        const std::errc cause{errno};
        return Error::transport("cannot " + verb + " the trace " + printable(path) + ": " +
                                    std::make_error_code(cause).message(),
                                cause);
    }

    /// Nothing for a pipe or a device.
    std::optional<off_t> file_size() const {
        struct stat facts{};
        if (::fstat(state_->descriptor, &facts) != 0 || !S_ISREG(facts.st_mode))
            return std::nullopt;
        return facts.st_size;
    }

    /// Two processes may both find the file empty. It then has two sections, which pcapng allows.
    Result<> begin(std::string_view description) {
        if (std::exchange(state_->begun, true) || file_size() > 0) return state_->status;
        state_->blocks.clear();
        append_capture_header(state_->blocks, description);
        return flush();
    }

    Result<> write(const Address& remote, ByteSpan bytes, bool outgoing, u64 time_ns) {
        State& state = *state_;
        const std::scoped_lock lock{state.mutex};
        if (!begin({})) return state.status;
        state.mad.assign(bytes.begin(), bytes.end());
        if (!state.show_keys) hide_keys(state.mad);
        mark_own_transaction(outgoing);

        Message message;
        message.time_ns = time_ns;
        message.bytes = state.mad;
        std::tie(message.source, message.destination) = ends(remote, Mad::over(bytes));
        if (!outgoing) std::swap(message.source, message.destination);
        state.blocks.clear();
        const Result<> framed = append_message(state.blocks, message, state.port.dialect);
        return framed ? flush() : framed;
    }

    /// Linux puts its agent's number in the upper half of a request's TID, but a program sees that
    /// only in the reply. A number of our own in both lets readers pair them.
    void mark_own_transaction(bool outgoing) {
        const auto header = view<MadHeader>(state_->mad);
        if (!header || is_response(header->get(&MadHeader::method)) == outgoing) return;
        header->set(&MadHeader::tid,
                    u64{state_->agent} << 32 | own_half(header->get(&MadHeader::tid)));
    }

    /// The local end, and the remote one.
    std::pair<Address, Address> ends(Address remote, std::optional<Mad> mad) const {
        Address local{state_->port.lid, 1, remote.sl, remote.p_key};
        if (remote.gid) local.gid = state_->port.gid();
        if (mad && is_smp(mad->mgmt_class())) local.qp = remote.qp = 0;
        if (const auto route = mad ? mad->route() : std::nullopt) {
            if (route->get(&DirectedRouteHeader::dr_slid).is_permissive()) {
                local.lid = remote.lid = Lid::permissive;
            }
        }
        return {local, remote};
    }

    Result<> flush() {
        for (ByteSpan rest = state_->blocks; !rest.empty() && state_->status;) {
            const ssize_t size = state_->write(state_->descriptor, rest.data(), rest.size());
            if (size >= 0) rest = rest.subspan(static_cast<std::size_t>(size));
            else if (errno != EINTR) state_->status = failure("write", state_->path);
        }
        return state_->status;
    }

    std::unique_ptr<State> state_;
};

}  // namespace ibwire
