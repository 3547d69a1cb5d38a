// The life of a request on the wire: TIDs, retries, probes, back-off, redirection and failover.
#pragma once

#include <ibwire/client/addressing.hpp>
#include <ibwire/client/any_transport.hpp>
#include <ibwire/client/detail/destination.hpp>
#include <ibwire/client/detail/digest.hpp>
#include <ibwire/client/detail/schedule.hpp>

namespace ibwire::detail {

class Exchange {
public:
    /// Is given each request as it ends, and must take it out of the schedule.
    using Finish = Callback<Transaction&, const Result<Reply>&>;

    Exchange(AnyTransport& transport, const ClientOptions& options, Schedule& schedule,
             Finish finish)
        : transport_{transport}, options_{options}, schedule_{schedule},
          finish_{std::move(finish)} {
        questions_.add(static_cast<u64>(transport.now().count()));
    }

    void fill_window() {
        while (Transaction* next = schedule_.start_next()) begin(*next);
    }

    /// Acts on a reply, or on the transport's word of a timeout. One that is late or repeated
    /// matches nothing. Like Linux, this does not ask who sent it: a redirected node may answer.
    void receive(const Received& message, View<MadHeader> header) {
        Transaction* const request = schedule_.awaiting(own_half(header.get(&MadHeader::tid)));
        if (request == nullptr) return;
        if (header.get(&MadHeader::mgmt_class) != request->mgmt_class) return;
        if (message.timed_out) {
            // Linux also reports a long reply of ours that was never acknowledged.
            const bool of_reply = is_response(header.get(&MadHeader::method));
            if (request->stage == Stage::sent && !of_reply) time_out(*request);
        } else if (header.get(&MadHeader::method) == request->reply_method) {
            answer(*request, message);
        }
    }

    /// Acts on a request whose time has come.
    void expire(Transaction& request) {
        if (request.stage == Stage::backing_off) begin(request);
        else if (request.stage == Stage::sent) time_out(request);
        else if (!follow_failover(request)) resend(request);
    }

private:
    static constexpr unsigned most_doublings = 10;
    static constexpr unsigned most_held = 64;

    /// Sends under a fresh TID, so that a repeat of an earlier answer is not taken for this one's.
    void begin(Transaction& request) {
        if (request.follows_sm && !address_to_sa(request)) return;
        request.tid = fresh_tid(request);
        view<MadHeader>(request.request.bytes)->set(&MadHeader::tid, request.tid);
        request.unanswered = 0;
        request.heard_before = request.lane->replies;
        if (const Result<> sent = send(request); !sent) fail(request, sent.error());
    }

    /// Clients on a transport that does not count share nothing, and its clock may stand still.
    /// There a TID is a digest of all that this client has asked, so that two clients arrive at
    /// the same one only for the same question. Of a key it takes only whether there is one.
    u32 fresh_tid(const Transaction& request) {
        u32 tid = transport_.next_tid();
        if (tid == 0) tid = transport_.next_tid();
        if (tid != 0) return tid;
        const ByteSpan bytes = request.request.bytes;
        const std::size_t key = key_offset_in(request.mad());
        const std::size_t after_key = key == 0 ? 0 : key + 8;
        questions_.add(u64{key != 0 && load_big<8>(&bytes[key]) != 0});
        questions_.add(request.request.peer).add(bytes.first(key)).add(bytes.subspan(after_key));
        while (tid == 0 || schedule_.awaiting(tid) != nullptr) {
            tid = static_cast<u32>(questions_.next() >> 32);
        }
        return tid;
    }

    Result<> send(Transaction& request) {
        Result<> sent =
            transport_.send(request.request.peer, request.request.bytes, timeout_of(request));
        if (sent) await_reply(request);
        return sent;
    }

    void await_reply(Transaction& request) {
        const Duration timeout = timeout_of(request);
        // Linux refuses a TID that it still holds, so its timer, which is coarse, must fire first.
        const Duration grace = timeout / 8 + std::chrono::milliseconds{100};
        request.began = transport_.now();
        schedule_.set_due(request, Stage::sent, request.began + timeout + grace);
    }

    /// Keeps the TID, as Linux does, so that a slow reply to an earlier attempt still counts.
    void resend(Transaction& request) {
        const Result<> sent = send(request);
        if (sent) return;
        // Newer kernels hold back SA requests beyond 16, and start their timers only on sending.
        // The TID is then refused, because the last attempt is not over.
        if (sent.error().cause != std::errc::invalid_argument || request.held++ >= most_held) {
            return fail(request, sent.error());
        }
        --request.unanswered;
        await_reply(request);
    }

    Duration timeout_of(const Transaction& request) const {
        constexpr Duration shortest = std::chrono::milliseconds{1};  // Zero awaits no reply.
        constexpr Duration longest = std::chrono::hours{24};
        const Method reply = request.reply_method;
        const bool table = reply == Method::get_table_resp || reply == Method::get_multi_resp;
        const Duration wanted =
            table || !request.repeatable ? options_.long_timeout : options_.timeout;
        return std::min(std::max(wanted, shortest), longest);
    }

    /// False if the request has failed instead.
    bool address_to_sa(Transaction& request) {
        if (!sa_ || is_barred(request)) {
            if (const Result<> found = find_sa(); !found)
                return fail(request, found.error()), false;
            if (is_barred(request)) return fail(request, not_a_manager()), false;
        }
        request.request.peer = *sa_;
        return !is_omni_path_ || suit_omni_path(request);
    }

    /// opa-fm ignores a request with any SM_Key, so that of the client's options is left out.
    [[gnu::noinline]] bool suit_omni_path(Transaction& request) {
        const ForOmniPath& care = request.for_omni_path;
        if (!care.refusal.empty())
            return fail(request, Error::malformed(std::string{care.refusal})), false;
        if (care.rewrite != nullptr) care.rewrite(request.request.bytes);
        if (!request.mad().sa()) return true;
        const auto header = *view<SaHeader>(request.request.bytes);
        if (!request.has_key && header.get(&SaHeader::sm_key) == options_.sm_key)
            header.set(&SaHeader::sm_key, 0);
        const u64 mask = header.get(&SaHeader::component_mask);
        request.withheld |= mask & care.withheld;
        header.set(&SaHeader::component_mask, mask & ~care.withheld);
        // Only a table has the records among which the reader is to pick.
        if (request.withheld != 0 && request.mad().method() == Method::get) {
            view<MadHeader>(request.request.bytes)->set(&MadHeader::method, Method::get_table);
            request.reply_method = Method::get_table_resp;
        }
        return true;
    }

    /// So that the reader of the reply picks the records which the SA was not asked to.
    [[gnu::cold]] static void restore_components(Transaction& request) {
        const auto header = *view<SaHeader>(request.request.bytes);
        header.set(&SaHeader::component_mask,
                   header.get(&SaHeader::component_mask) | request.withheld);
    }

    bool is_barred(const Transaction& request) const {
        return limited_member_ && needs_management_node(request.mad());
    }

    [[gnu::cold]] static Error not_a_manager() {
        return Error::transport("this is not a management node: its port lacks P_Key 0xffff, "
                                "without which an Omni-Path SA ignores this query",
                                std::errc::permission_denied);
    }

    [[gnu::cold]] Result<> find_sa() {
        const Result<Port> port = transport_.port();
        if (!port) return port.error();
        if (port->sm_lid == Lid{} && !port->sm_gid) {
            return Error::transport("the port has no subnet manager: start one, such as OpenSM",
                                    std::errc::network_unreachable);
        }
        sa_ = sa_address(*port);
        is_omni_path_ = port->dialect == Dialect::omni_path;
        limited_member_ = is_omni_path_ && sa_->p_key != PKey::default_full;
        return success();
    }

    /// Begins again if the port now names another subnet manager. Nothing announces a failover.
    bool follow_failover(Transaction& request) {
        if (!request.follows_sm || !find_sa() || *sa_ == request.request.peer) return false;
        if (request.redirects++ >= options_.redirects) return false;
        begin(request);
        return true;
    }

    /// A node that has answered nothing since a request first went is silent. That request is its
    /// probe, and no other is resent until the node answers or the probe has had all its attempts.
    [[gnu::cold]] void time_out(Transaction& request) {
        ++request.unanswered;
        request.resent = true;
        schedule_.leave_window(request);
        if (request.abandoned || !request.repeatable) {
            if (request.follows_sm) sa_.reset();
            return fail(request, silence(request));
        }
        if (follow_failover(request)) return;

        Lane& lane = *request.lane;
        const bool unheard = lane.replies == request.heard_before && !request.redirected;
        if (lane.probe == nullptr && unheard) lane.probe = &request;
        if (request.unanswered > options_.retries) give_up(request);
        else if (lane.probe == nullptr || lane.probe == &request) resend(request);
        else schedule_.park(request);
    }

    /// A probe speaks for the queue only once all that have a place have been sent.
    void give_up(Transaction& request) {
        const Error error = silence(request);
        Lane& lane = *request.lane;
        if (lane.probe == &request && lane.unsent == 0) {
            Error unsent = error;
            unsent.message += "; this request waited behind them, and was not sent";
            while (!lane.waiting.empty()) fail(lane.waiting.front(), unsent);
            while (Transaction* parked = schedule_.first_parked(lane)) fail(*parked, error);
        }
        fail(request, error);
    }

    [[gnu::cold]] Error silence(const Transaction& request) const {
        const auto sa = request.mad().sa();
        const bool keyed = sa && sa->get(&SaHeader::sm_key) != 0;
        const auto wait_ms = static_cast<u64>(timeout_of(request) / std::chrono::milliseconds{1});
        return Error::transport(
            join("no reply from ", request.follows_sm ? "the SA at " : "",
                 destination_text(request.request.peer, request.mad()), " after ",
                 request.unanswered, request.unanswered == 1 ? " attempt of " : " attempts of ",
                 wait_ms, " ms", request.repeatable ? "" : "; the request may have taken effect",
                 keyed ? "; an SA ignores a request with a wrong SM_Key" : ""),
            std::errc::timed_out);
    }

    void answer(Transaction& request, const Received& message) {
        Lane& lane = *request.lane;
        ++lane.replies;
        if (lane.probe != nullptr) schedule_.end_probe(lane);
        if (!request.resent && request.mgmt_class != MgmtClass::subn_adm) {
            schedule_.note_round_trip(transport_.now() - request.began);
        }
        const std::optional<Mad> reply = Mad::over(message.mad);
        if (!reply) return fail(request, Mad::parse(message.mad).error());
        if (!reply->status().is_ok() && !request.abandoned && try_again(request, *reply)) return;
        if (request.withheld != 0) restore_components(request);
        finish_(request, Reply{*reply, message.from, request.resent, request.request.bytes});
    }

    /// Acts on a status that is not the final word, while the options allow.
    [[gnu::cold]] bool try_again(Transaction& request, Mad reply) {
        if (reply.status().is_busy()) {
            if (request.busy_replies >= options_.busy_retries) return false;
            const unsigned doublings = std::min(request.busy_replies++, unsigned{most_doublings});
            schedule_.leave_window(request);
            schedule_.set_due(request, Stage::backing_off,
                              transport_.now() + options_.busy_delay * (1 << doublings));
            return true;
        }
        if (reply.status().is_redirect()) {
            const std::optional<Address> to = ibwire::redirection(reply, request.request.peer);
            if (!to || request.redirects++ >= options_.redirects) return false;
            request.request.peer = *to;
            request.follows_sm = false;
            request.redirected = true;
            begin(request);
            return true;
        }
        // This is how the kernel of a host answers once its subnet manager has gone.
        return reply.status() == Status::unsupported_attribute && follow_failover(request);
    }

    [[gnu::cold]] void fail(Transaction& request, const Error& error) { finish_(request, error); }

    AnyTransport& transport_;
    const ClientOptions& options_;
    Schedule& schedule_;
    Finish finish_;
    std::optional<Address> sa_;
    bool is_omni_path_ = false;
    bool limited_member_ = false;  // Of an Omni-Path fabric's management partition.
    Digest questions_;
};

}  // namespace ibwire::detail
