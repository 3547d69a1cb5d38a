// The transport for real ports. Link with -libumad.
#pragma once

#include <ibwire/adapters/umad/address.hpp>
#include <ibwire/adapters/umad/channel.hpp>
#include <ibwire/adapters/umad/choice.hpp>

#include <sys/epoll.h>
#include <unistd.h>

namespace ibwire {

/// An open local port, for one thread at a time. The kernel does RMPP.
///
///     auto port = Umad::open();                                   // the first active one
///     auto port = Umad::open({.device = "mlx5_0", .number = 1});
class Umad {
public:
    static Result<Umad> open(const PortChoice& choice = {}) {
        umad_init();
        const auto devices = list_devices();
        if (!devices) return devices.error();
        const Result<ChosenPort> chosen = choose_port(choice, *devices);
        if (!chosen) return chosen.error();

        Umad umad{chosen->general};
        Result<> opened = umad.add_channel(chosen->general);
        if (opened && chosen->smi) opened = umad.add_channel(*chosen->smi);
        if (opened && chosen->smi) opened = umad.watch_channels();
        if (!opened) return opened.error();
        return umad;
    }

    Result<> send(const Address& to, ByteSpan bytes, Duration timeout) {
        const Result<Mad> mad = Mad::parse(bytes);
        if (!mad) return mad.error();
        if (bytes.size() > (mad->rmpp() ? max_message_size : mad_size(mad->dialect()))) {
            return os_error("cannot send " + std::to_string(bytes.size()) + " bytes", EMSGSIZE);
        }
        detail::UmadChannel& channel = channel_for(mad->mgmt_class());
        const Result<int> agent = channel.agent_for(*mad);
        if (!agent) return agent.error();
        const Result<u16> key_index = index_of(to.p_key);
        if (!key_index) return key_index.error();

        outgoing_.assign(umad_size() + std::max(bytes.size(), RmppHeader::wire_size), {});
        std::ranges::copy(bytes, mad_in(outgoing_));
        const auto send_to = [&](const Address& address) {
            *umad_get_mad_addr(outgoing_.data()) = detail::to_umad_address(address, *key_index);
            const int retries = mad->rmpp() && mad->is_response() ? segment_retries : 0;
            return umad_send(channel.id(), *agent, outgoing_.data(), room_in(outgoing_),
                             milliseconds_in(timeout), retries) == 0;
        };
        if (send_to(to)) return success();

        // libibumad does not tell which ports need a GRH: they show it by refusing.
        const int cause = errno;
        if (cause == EINVAL && mad->sa() && !to.gid) {
            Address global = to;
            global.gid = Gid{local_.prefix, well_known_sa_guid};
            if (send_to(global)) return success();
        }
        return os_error("cannot send on " + local_.name(), cause);
    }

    Result<std::optional<Received>> receive(Duration timeout) {
        const Duration start = now();
        for (Duration left = timeout;;) {
            const int cause = read(milliseconds_in(left));
            if (cause == 0) return std::optional{received()};
            if (cause != ETIMEDOUT && cause != EAGAIN && cause != EINTR) {
                return os_error("cannot receive on " + local_.name(), cause);
            }
            const Duration spent = now() - start;
            if (spent >= timeout) return std::optional<Received>{};
            left = timeout - spent;
        }
    }

    Result<Port> port() {
        Result<LocalPort> fresh = detail::read_again(local_);
        if (!fresh) return fresh.error();
        local_ = *std::move(fresh);
        return Port{local_};
    }

    /// Claims others' requests of one method. Only one program on a port can have each.
    Result<> listen(MgmtClass mgmt_class, Method method) {
        return channel_for(mgmt_class)
            .listen(mgmt_class, class_version(mgmt_class, local_.dialect), method);
    }

    static Duration now() { return std::chrono::steady_clock::now().time_since_epoch(); }
    int descriptor() const { return watcher_ ? *watcher_ : umad_get_fd(channels_.front().id()); }

    /// The port that was chosen, as it was at the last `open` or `port`.
    const LocalPort& local_port() const { return local_; }

private:
    static constexpr Guid well_known_sa_guid{2};
    static constexpr int segment_retries = 3;
    static constexpr std::size_t max_message_size = 1U << 30;

    explicit Umad(LocalPort local) : local_{std::move(local)} {}

    static int milliseconds_in(Duration time) {
        using std::chrono::milliseconds;
        constexpr Duration longest = milliseconds{std::numeric_limits<int>::max()};
        return static_cast<int>(ceil<milliseconds>(std::clamp(time, {}, longest)).count());
    }

    static std::byte* mad_in(std::vector<std::byte>& buffer) { return buffer.data() + umad_size(); }
    static int room_in(const std::vector<std::byte>& buffer) {
        return static_cast<int>(buffer.size() - umad_size());
    }

    Result<> add_channel(const LocalPort& port) {
        Result<detail::UmadChannel> channel = detail::UmadChannel::open(port);
        if (!channel) return channel.error();
        channels_.push_back(*std::move(channel));
        incoming_.resize(umad_size() + opa_mad_size);  // umad_size() grows with the first open.
        return success();
    }

    /// A split port has two files, and a caller's poll loop wants one.
    Result<> watch_channels() {
        watcher_ = Descriptor{epoll_create1(EPOLL_CLOEXEC)};
        for (const detail::UmadChannel& channel : channels_) {
            epoll_event event{.events = EPOLLIN, .data = {.fd = channel.id()}};
            if (!watcher_ ||
                epoll_ctl(*watcher_, EPOLL_CTL_ADD, umad_get_fd(channel.id()), &event) != 0) {
                return os_error("cannot watch " + local_.name(), errno);
            }
        }
        return success();
    }

    detail::UmadChannel& channel_for(MgmtClass mgmt_class) {
        return is_smp(mgmt_class) ? channels_.back() : channels_.front();
    }

    Result<u16> index_of(PKey key) {
        auto index = detail::p_key_index(key, local_.p_keys);
        if (!index && port()) index = detail::p_key_index(key, local_.p_keys);
        if (index) return *index;
        return Error::transport(local_.name() + " is not in partition " + to_string(key),
                                std::errc::permission_denied);
    }

    /// Fills `incoming_` and `length_`. Returns 0, or the errno.
    int read(int wait_ms) {
        int id = channels_.front().id();
        if (watcher_) {
            epoll_event event{};
            const int ready = epoll_wait(*watcher_, &event, 1, std::exchange(wait_ms, 0));
            if (ready <= 0) return ready == 0 ? ETIMEDOUT : errno;
            id = event.data.fd;
        }
        while (true) {
            length_ = room_in(incoming_);
            const int result = umad_recv(id, incoming_.data(), &length_, std::exchange(wait_ms, 0));
            if (result >= 0) return 0;
            if (result == -EIO && errno == EINTR) return EINTR;
            if (result != -ENOSPC || length_ <= room_in(incoming_)) return -result;
            // The table is still at the head of the queue, and now we know its length.
            incoming_.resize(umad_size() + static_cast<std::size_t>(length_));
        }
    }

    Received received() {
        return {detail::from_umad_address(*umad_get_mad_addr(incoming_.data()), local_.p_keys),
                {mad_in(incoming_), static_cast<std::size_t>(length_)},
                umad_status(incoming_.data()) != 0};
    }

    LocalPort local_;
    std::vector<detail::UmadChannel> channels_;  ///< The last is for SMPs, the first for the rest.
    Descriptor watcher_;
    std::vector<std::byte> outgoing_;
    std::vector<std::byte> incoming_;
    int length_ = 0;
};

static_assert(Listening<Umad> && Pollable<Umad>);

}  // namespace ibwire
