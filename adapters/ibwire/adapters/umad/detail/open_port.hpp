// A port's one or two umad files, and the buffers that go through them.
#pragma once

#include <ibwire/adapters/umad/address.hpp>
#include <ibwire/adapters/umad/choice.hpp>
#include <ibwire/adapters/umad/detail/channel.hpp>
#include <ibwire/mad/rmpp_linux.hpp>

#include <sys/epoll.h>

namespace ibwire::detail {

class OpenPort {
public:
    [[gnu::cold]] Result<> open(const ChosenPort& chosen) {
        local_ = chosen.general;
        reserve_standard_streams();
        if (Result<> opened = general_.open(local_); !opened) return opened;
        incoming_.resize(umad_size() + opa_mad_size);  // umad_size() grows with the first open.
        if (!chosen.smi) return success();
        if (Result<> opened = smi_.open(*chosen.smi); !opened) return opened;
        return watch_both();
    }

    const LocalPort& local() const { return local_; }
    int descriptor() const { return watcher_ ? *watcher_ : umad_get_fd(general_.id()); }

    [[gnu::cold]] Result<> refresh() {
        Result<LocalPort> fresh = read_again(local_);
        if (!fresh) return fresh.error();
        local_ = std::move(*fresh);
        return success();
    }

    Result<> listen(const Claim& claim) { return channel_for(claim.mgmt_class).listen(claim); }

    Result<> send(Address to, ByteSpan bytes, Duration timeout) {
        const Result<Mad> mad = Mad::parse(bytes);
        if (!mad) return mad.error();
        if (to.lid.is_long() || local_.lid.is_long()) [[unlikely]] {
            if (Result<> reachable = put_lid_in_gid(to); !reachable) return reachable;
        }
        if (bytes.size() > (mad->rmpp() ? max_message_size : mad_size(mad->dialect()))) {
            return os_error(join("cannot send ", bytes.size(), " bytes"), EMSGSIZE);
        }
        UmadChannel& channel = channel_for(mad->mgmt_class());
        const Result<int> agent = channel.agent_for(*mad);
        if (!agent) return agent.error();
        auto key_index = p_key_index(to.p_key, local_.p_keys);
        if (!key_index && refresh()) key_index = p_key_index(to.p_key, local_.p_keys);
        if (!key_index) {
            return Error::transport(
                join(local_.name(), " is not in partition ", to_string(to.p_key)),
                std::errc::permission_denied);
        }

        std::vector<std::byte> room;
        bytes = to_linux_form(bytes, room);
        outgoing_.clear();
        outgoing_.resize(umad_size() + std::max(bytes.size(), RmppHeader::wire_size));
        std::memcpy(mad_in(outgoing_), bytes.data(), bytes.size());
        const auto send_to = [&](const Address& address) {
            *umad_get_mad_addr(outgoing_.data()) = to_umad_address(address, *key_index);
            const int retries = mad->rmpp() && mad->is_response() ? segment_retries : 0;
            return umad_send(channel.id(), *agent, outgoing_.data(), room_in(outgoing_),
                             milliseconds_in(timeout), retries) == 0;
        };
        if (send_to(to)) {
            channel.needs_no_grh |= !to.gid;
            return success();
        }

        // libibumad does not tell which ports need a GRH: they show it by refusing.
        const int cause = errno;
        if (cause != EINVAL || to.gid || channel.needs_no_grh) {
            return port_error("cannot send on ", local_, cause);
        }
        if (!mad->sa()) return why_refused(*mad);
        Address global = to;
        global.gid = Gid{local_.prefix, well_known_sa_guid};
        if (send_to(global)) return success();
        return port_error("cannot send on ", local_, cause);
    }

    /// Reads one message, for `received`. Returns 0, or the errno.
    int read(Duration wait) {
        int wait_ms = milliseconds_in(wait);
        int id = general_.id();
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
        return {from_umad_address(*umad_get_mad_addr(incoming_.data()), local_.p_keys),
                from_linux_form({mad_in(incoming_), static_cast<std::size_t>(length_)}, plain_),
                umad_status(incoming_.data()) != 0};
    }

private:
    static constexpr Guid well_known_sa_guid{0x0200'0000'0000'0002};  // IB_SA_WELL_KNOWN_GUID
    static constexpr int segment_retries = 3;
    static constexpr std::size_t max_message_size = 1U << 30;

    static int milliseconds_in(Duration time) {
        using std::chrono::milliseconds;
        constexpr Duration longest = milliseconds{std::numeric_limits<int>::max()};
        const Duration bounded = std::min(std::max(time, Duration::zero()), longest);
        return static_cast<int>(ceil<milliseconds>(bounded).count());
    }

    static std::byte* mad_in(std::vector<std::byte>& buffer) { return buffer.data() + umad_size(); }
    static int room_in(const std::vector<std::byte>& buffer) {
        return static_cast<int>(buffer.size() - umad_size());
    }

    [[gnu::cold]] Result<> put_lid_in_gid(Address& to) const {
        if (local_.dialect != Dialect::omni_path) {
            return Error::malformed(join("LID ", to.lid.value(), " is too long for ", local_.name(),
                                         ", which is not an Omni-Path port"));
        }
        if (to.lid.is_long() && to.gid && !opa::has_lid_in_gid(to))
            return Error::malformed("Linux cannot send to both a GID and a LID above 0xBFFF");
        // As in libopamgt, an SMP that starts out by directed route has no GRH.
        if (!to.gid && !to.lid.is_permissive())
            to.gid = opa::address_of(opa::Lid{to.lid}, opa::Lid{local_.lid}, local_.prefix).gid;
        return success();
    }

    [[gnu::cold]] Error why_refused(Mad mad) const {
        const char* const advice =
            is_smp(mad.mgmt_class())
                ? " needs a GRH, or carries no SMPs, like a virtual function: ask the SA instead"
                : " needs a GRH, like a virtual function: address the node by its GID";
        return Error::transport(join(local_.name(), advice), std::errc::invalid_argument);
    }

    /// A split port has two files, and a caller's poll loop wants one.
    [[gnu::cold]] Result<> watch_both() {
        watcher_ = Descriptor{epoll_create1(EPOLL_CLOEXEC)};
        for (const int id : {general_.id(), smi_.id()}) {
            epoll_event event{.events = EPOLLIN, .data = {.fd = id}};
            if (!watcher_ || epoll_ctl(*watcher_, EPOLL_CTL_ADD, umad_get_fd(id), &event) != 0) {
                return port_error("cannot watch ", local_, errno);
            }
        }
        return success();
    }

    UmadChannel& channel_for(MgmtClass mgmt_class) {
        return watcher_ && is_smp(mgmt_class) ? smi_ : general_;
    }

    LocalPort local_;
    UmadChannel general_;
    UmadChannel smi_;     // Open only on a split port,
    Descriptor watcher_;  // as is this.
    std::vector<std::byte> outgoing_;
    std::vector<std::byte> incoming_;
    std::vector<std::byte> plain_;  // For a message that Linux has in another form.
    int length_ = 0;
};

}  // namespace ibwire::detail
