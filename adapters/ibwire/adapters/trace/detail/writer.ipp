#pragma once

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/adapters/trace/detail/key_marks.hpp>
#include <ibwire/adapters/trace/detail/port_text.hpp>
#include <ibwire/adapters/trace/writer.hpp>
#include <ibwire/capture/writer.hpp>
#include <ibwire/client/detail/destination.hpp>
#include <ibwire/fields/keys.hpp>

#include <sys/stat.h>

#include <cerrno>
#include <mutex>

namespace ibwire {

struct TraceWriter::State {
    static constexpr int write_flags = O_WRONLY | O_APPEND;

    std::string path;
    TraceOptions options;
    Descriptor file;
    Write write = ::write;
    u32 first_agent = 1;

    std::mutex mutex;
    Port port;
    bool begun = false;
    u64 messages = 0;
    Result<> status = success();
    std::vector<std::byte> mad;
    std::vector<std::byte> blocks;

    State(std::string its_path, const TraceOptions& its_options)
        : path{std::move(its_path)}, options{its_options} {}

    /// Writers know nothing of each other, and neither threads nor containers have a process id of
    /// their own. The number is far from zero, which would mean that a TID has no upper half.
    static u32 random_agent() {
        auto bits = static_cast<u32>(::getpid());
        [[maybe_unused]] const int failed = ::getentropy(&bits, sizeof bits);
        return bits / 2 + 0x1'0000;
    }

    Error failure(std::string_view verb) const {
        const int cause = errno;
        return os_error("cannot " + std::string{verb} + " the trace " + printable(path), cause);
    }

    /// Nothing for a pipe or a device.
    std::optional<off_t> file_size() const {
        struct stat facts{};
        if (::fstat(*file, &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
        return facts.st_size;
    }

    /// Two writers may both find the file empty. It then has two sections, which pcapng allows.
    Result<> begin(const Port* described = nullptr) {
        if (std::exchange(begun, true) || file_size() > 0) return status;
        blocks.clear();
        append_capture_header(blocks, described != nullptr ? detail::port_text(*described) : "");
        return flush();
    }

    Result<> add(const Address& remote, ByteSpan bytes, bool outgoing, u64 time_ns, u32 agent) {
        const std::scoped_lock lock{mutex};
        if (!begin()) return status;
        mad.assign(bytes.begin(), bytes.end());
        if (!options.show_keys) hide_keys(mad, options.registry);
        mark_own_transaction(outgoing, agent);

        const std::optional<Mad> parsed = Mad::over(bytes);
        Message message;
        message.frame = ++messages;  // Its PSN, by which readers tell a retry from a copy.
        message.time_ns = time_ns;
        message.bytes = mad;
        std::tie(message.source, message.destination) = ends(remote, parsed);
        if (!outgoing) std::swap(message.source, message.destination);
        blocks.clear();
        const bool hid_key = !options.show_keys && parsed && detail::is_keyed_request(*parsed);
        const Result<> framed = append_message(blocks, message, port.dialect,
                                               hid_key ? detail::hidden_key_comment : "");
        return framed ? flush() : framed;
    }

    /// Linux puts its agent's number in the upper half of a request's TID, but a program sees that
    /// only in the reply. A number of our own in both lets readers pair them.
    void mark_own_transaction(bool outgoing, u32 agent) {
        const auto header = view<MadHeader>(mad);
        if (!header || is_response(header->get(&MadHeader::method)) == outgoing) return;
        header->set(&MadHeader::tid, u64{first_agent + agent} << 32 |
                                         detail::own_half(header->get(&MadHeader::tid)));
    }

    /// The local end, and the remote one.
    std::pair<Address, Address> ends(Address remote, std::optional<Mad> parsed) const {
        Address local{port.lid, 1, remote.sl, remote.p_key};
        // A GID that stands for a LID is not on the wire.
        if (port.dialect == Dialect::omni_path) opa::complete_lid(remote);
        if (port.dialect == Dialect::omni_path && opa::has_lid_in_gid(remote)) remote.gid.reset();
        if (remote.gid) local.gid = port.gid();
        if (parsed && is_smp(parsed->mgmt_class())) local.qp = remote.qp = 0;
        const std::optional<Way> way = parsed ? way_of(*parsed) : std::nullopt;
        if (way && way->dr_slid.is_permissive()) local.lid = remote.lid = Lid::permissive;
        return {local, remote};
    }

    Result<> flush() {
        if (status && !write_all(*file, blocks, write)) status = failure("write");
        return status;
    }
};

IBWIRE_INLINE TraceWriter::TraceWriter(std::unique_ptr<State> state) : state_{std::move(state)} {}
IBWIRE_INLINE TraceWriter::TraceWriter(TraceWriter&& other) noexcept = default;
IBWIRE_INLINE TraceWriter& TraceWriter::operator=(TraceWriter&& other) noexcept = default;
IBWIRE_INLINE TraceWriter::~TraceWriter() = default;

IBWIRE_INLINE Result<TraceWriter> TraceWriter::create(const std::string& path,
                                                      const TraceOptions& options) {
    constexpr mode_t owner_only = 0600;
    auto state = std::make_unique<State>(path, options);
    const int flags = State::write_flags | O_CREAT | (options.replace ? 0 : O_EXCL);
    state->file = open_descriptor(path, flags, owner_only);
    if (!state->file) return state->failure("create");
    if (state->file_size() &&
        (::fchmod(*state->file, owner_only) != 0 || ::ftruncate(*state->file, 0) != 0)) {
        return state->failure("replace");
    }
    return TraceWriter{std::move(state)};
}

IBWIRE_INLINE Result<TraceWriter> TraceWriter::append(const std::string& path,
                                                      const TraceOptions& options, Write write) {
    auto state = std::make_unique<State>(path, options);
    state->file = open_descriptor(path, State::write_flags);
    if (!state->file) return state->failure("open");
    state->write = std::move(write);
    state->first_agent = State::random_agent();
    return TraceWriter{std::move(state)};
}

IBWIRE_INLINE Result<> TraceWriter::describe(const Port& port) {
    const std::scoped_lock lock{state_->mutex};
    state_->port = port;
    return state_->begin(&port);
}

IBWIRE_INLINE Result<> TraceWriter::finish() {
    const std::scoped_lock lock{state_->mutex};
    return state_->begin();
}

IBWIRE_INLINE Result<> TraceWriter::sent(const Address& to, ByteSpan mad, u64 time_ns, u32 agent) {
    return state_->add(to, mad, true, time_ns, agent);
}

IBWIRE_INLINE Result<> TraceWriter::received(const Received& message, u64 time_ns, u32 agent) {
    if (message.timed_out) return status();
    return state_->add(message.from, message.mad, false, time_ns, agent);
}

IBWIRE_INLINE Result<> TraceWriter::status() const {
    const std::scoped_lock lock{state_->mutex};
    return state_->status;
}

}  // namespace ibwire
