// The life of a request: TIDs, deadlines, retries, back-off, redirection and failover.
#pragma once

#include <ibwire/client/addressing.hpp>
#include <ibwire/client/any_transport.hpp>
#include <ibwire/client/detail/schedule.hpp>

#include <algorithm>

namespace ibwire::detail {

class Engine {
    using Handle = Schedule::Handle;

public:
    Engine(AnyTransport transport, const ClientOptions& options)
        : transport_{std::move(transport)}, options_{options},
          schedule_{options.window, options.node_window},
          // From the clock, so that a late reply to an earlier client matches nothing.
          last_tid_{static_cast<u32>(transport_.now() / std::chrono::microseconds{1})} {}

    AnyTransport& transport() { return transport_; }
    const ClientOptions& options() const { return options_; }
    std::size_t pending() const { return schedule_.size(); }

    void submit(const Request& request, Completion done) {
        const std::optional<Mad> mad = Mad::over(request.mad);
        Transaction& added = schedule_.add(mad ? lane_of(request, *mad) : Schedule::sa_lane);
        added.bytes.assign(request.mad.begin(), request.mad.end());
        added.to = request.to.value_or(Address{});
        added.follows_sm = !request.to;
        added.repeatable = request.repeatable;
        added.done = std::move(done);
        if (!mad) {
            added.failure = Mad::parse(request.mad).error();
            added.bytes.resize(MadHeader::wire_size);
        } else if (!request.has_key) {
            add_key(added, mad->mgmt_class());
        }
        fill_window();
    }

    /// Until the next request is due; nothing if none is pending.
    std::optional<Duration> time_left() {
        const auto next = schedule_.earliest();
        if (!next) return std::nullopt;
        const Duration now = transport_.now();
        return (*next)->progress.due > now ? (*next)->progress.due - now : Duration::zero();
    }

    /// Waits at most `wait` for one message or deadline, and acts on it. Others' requests go to
    /// `unsolicited`. Returns whether anything happened.
    Result<bool> step(Duration wait, auto&& unsolicited) {
        fill_window();  // A completion may be waiting here, for a request that it made room for.
        const Duration left = time_left().value_or(Duration::max());
        // A reply that is already queued is in time, however late the caller comes to read it.
        // The count keeps a flood of messages from holding off a deadline for ever.
        read_while_due_ = left == Duration::zero() ? read_while_due_ + 1 : 0;
        if (read_while_due_ > schedule_.started() + most_strays) return expire();

        const auto received = transport_.receive(left < wait ? left : wait);
        if (!received) {
            fail_started(received.error());
            return received.error();
        }
        if (!*received) return expire();
        const Received& message = **received;
        const auto header = view<MadHeader>(message.mad);
        if (!header) return true;
        if (!message.timed_out && !is_response(header->get(&MadHeader::method))) {
            unsolicited(message);
        } else if (const auto request = schedule_.awaiting(*header)) {  // Else late, or a repeat.
            if (message.timed_out) retry(*request);
            else answer(*request, message);
            fill_window();
        }
        return true;
    }

private:
    static constexpr std::size_t most_strays = 1024;
    static constexpr unsigned most_doublings = 10;

    static u64 lane_of(const Request& request, Mad mad) {
        if (!request.to || mad.sa()) return Schedule::sa_lane;
        u64 lane = request.to->lid.value() + 1U;
        for (const std::byte port : hops_of(mad)) lane = lane * 65'599 + static_cast<u8>(port);
        return lane;
    }

    void add_key(Transaction& request, MgmtClass mgmt_class) const {
        const auto fill = [&](const FieldInfo& field, u64 key) {
            if (key != 0) store_big<8>(request.bytes.data() + field.offset / 8, key);
        };
        if (mgmt_class == MgmtClass::subn_adm) fill(field_info(&SaHeader::sm_key), options_.sm_key);
        if (is_smp(mgmt_class)) fill(field_info(&SmpHeader::m_key), options_.m_key);
    }

    void fill_window() {
        while (const auto next = schedule_.start_next()) begin(*next);
    }

    /// Sends under a fresh TID, so that a repeat of an earlier answer is not taken for this one's.
    void begin(Handle request) {
        if (request->failure) return schedule_.set_due(request, Duration::min());
        if (request->follows_sm) {
            if (!sa_) {
                if (const Result<> found = find_sa(); !found) return fail(request, found.error());
            }
            request->to = *sa_;
        }
        if (++last_tid_ == 0) ++last_tid_;
        view<MadHeader>(request->bytes)->set(&MadHeader::tid, last_tid_);
        request->progress.unanswered = 0;
        request->progress.backing_off = false;
        send(request);
    }

    void send(Handle request) {
        const Duration timeout = timeout_of(*request);
        const Result<> sent = transport_.send(request->to, request->bytes, timeout);
        if (!sent) return fail(request, sent.error());
        // Linux refuses a TID that it still holds, so its timer, which is coarse, must fire first.
        const Duration grace = timeout / 8 + std::chrono::milliseconds{100};
        schedule_.set_due(request, transport_.now() + timeout + grace);
    }

    Duration timeout_of(const Transaction& request) const {
        constexpr Duration shortest = std::chrono::milliseconds{1};  // Zero awaits no reply.
        constexpr Duration longest = std::chrono::hours{24};
        const Method reply = response_to(request.mad().method());
        const bool table = reply == Method::get_table_resp || reply == Method::get_multi_resp;
        const bool patient = table || !request.repeatable;
        return std::clamp(patient ? options_.long_timeout : options_.timeout, shortest, longest);
    }

    Result<> find_sa() {
        const Result<Port> port = transport_.port();
        if (!port) return port.error();
        if (port->sm_lid == Lid{}) {
            return Error::transport("the port has no subnet manager: start one, such as OpenSM",
                                    std::errc::network_unreachable);
        }
        sa_ = sa_address(*port);
        return success();
    }

    /// Begins again if the port now names another subnet manager. Nothing announces a failover.
    bool follow_failover(Handle request) {
        if (!request->follows_sm || !find_sa() || *sa_ == request->to) return false;
        if (request->progress.redirects++ >= options_.redirects) return false;
        begin(request);
        return true;
    }

    bool expire() {
        const Duration now = transport_.now();
        const auto next = schedule_.earliest();
        if (!next || (*next)->progress.due > now) return false;
        const auto request = *next;
        if (request->failure) finish(request, *std::exchange(request->failure, std::nullopt));
        else if (request->progress.backing_off) begin(request);
        else retry(request);
        fill_window();
        return true;
    }

    /// Keeps the TID, as Linux does, so that a slow reply to an earlier attempt still counts.
    void retry(Handle request) {
        Transaction::Progress& progress = request->progress;
        ++progress.unanswered;
        progress.resent = true;
        schedule_.leave_window(request);
        if (request->repeatable) {
            if (follow_failover(request)) return;
            if (progress.unanswered <= options_.retries) return send(request);
        } else if (request->follows_sm) {
            sa_.reset();
        }
        finish(request, silence(*request));
    }

    Error silence(const Transaction& request) const {
        const unsigned attempts = request.progress.unanswered;
        std::string text = request.follows_sm ? "no reply from the SA at " : "no reply from ";
        text += destination_text(request.to, request.mad()) + " after " + std::to_string(attempts);
        text += attempts == 1 ? " attempt of " : " attempts of ";
        text += std::to_string(timeout_of(request) / std::chrono::milliseconds{1}) + " ms";
        if (!request.repeatable) text += "; the request may have taken effect";
        if (const auto sa = request.mad().sa(); sa && sa->get(&SaHeader::sm_key) != 0) {
            text += "; an SA ignores a request with a wrong SM_Key";
        }
        return Error::transport(std::move(text), std::errc::timed_out);
    }

    void answer(Handle request, const Received& message) {
        const std::optional<Mad> reply = Mad::over(message.mad);
        if (!reply) return finish(request, Mad::parse(message.mad).error());
        if (!reply->status().is_ok() && try_again(request, *reply)) return;
        finish(request, Reply{*reply, message.from, request->progress.resent});
    }

    /// Acts on a status that is not the final word, while the options allow.
    bool try_again(Handle request, Mad reply) {
        Transaction::Progress& progress = request->progress;
        if (reply.status().is_busy()) {
            if (progress.busy_replies >= options_.busy_retries) return false;
            const unsigned doublings = std::min(progress.busy_replies++, unsigned{most_doublings});
            progress.backing_off = true;
            schedule_.leave_window(request);
            schedule_.set_due(request, transport_.now() + options_.busy_delay * (1 << doublings));
            return true;
        }
        if (reply.status().is_redirect()) {
            const std::optional<Address> to = ibwire::redirection(reply, request->to);
            if (!to || progress.redirects++ >= options_.redirects) return false;
            request->to = *to;
            request->follows_sm = false;
            begin(request);
            return true;
        }
        // This is how the kernel of a host answers once its subnet manager has gone.
        return reply.status() == Status::unsupported_attribute && follow_failover(request);
    }

    /// Completes later, so that `submit` never calls back.
    void fail(Handle request, const Error& error) {
        request->failure = error;
        schedule_.set_due(request, Duration::min());
    }

    void fail_started(const Error& error) {
        for (std::size_t left = schedule_.started(); left > 0; --left) {
            const auto next = schedule_.earliest();
            if (next) finish(*next, std::exchange((*next)->failure, std::nullopt).value_or(error));
        }
        fill_window();
    }

    void finish(Handle request, const Result<Reply>& result) {
        const Completion done = std::move(request->done);
        schedule_.remove(request);
        if (done) done(result);
    }

    AnyTransport transport_;
    ClientOptions options_;
    Schedule schedule_;
    std::optional<Address> sa_;
    u32 last_tid_;
    std::size_t read_while_due_ = 0;
};

}  // namespace ibwire::detail
