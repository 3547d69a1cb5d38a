// The client's loop: it takes requests in, waits for what is next, and ends each exactly once.
#pragma once

#include <ibwire/client/detail/exchange.hpp>
#include <ibwire/client/detail/outcomes.hpp>

#include <map>

namespace ibwire::detail {

class Engine {
public:
    /// Is given others' requests. It must not drive the engine, but may `defer`.
    Callback<const Received&> on_request;
    bool skips_sleep = false;   ///< `time_left` told a poll loop not to sleep.
    OwnedMessage last_request;  ///< Of the latest blocking raw call,
    OwnedMessage last_reply;    ///< as is this.

    Engine(AnyTransport transport, const ClientOptions& options)
        : transport_{std::move(transport)}, options_{options}, schedule_{options},
          exchange_{transport_, options_, schedule_,
                    [this](Transaction& request, const Result<Reply>& result) {
                        finish(request, result);
                    }} {}

    AnyTransport& transport() { return transport_; }
    const ClientOptions& options() const { return options_; }
    Outcomes& outcomes() { return outcomes_; }
    std::size_t pending() const { return unanswered_ + outcomes_.ready(); }
    bool is_full() const { return schedule_.is_full(); }

    Ticket submit(const Request& given, Completion&& done, Duration within, bool at_once) {
        Transaction& request = pool_.add_to(passing_);
        const Ticket ticket{request.slot, request.serial};
        request.request.assign(given.to.value_or(Address{}), given.mad);
        request.follows_sm = !given.to;
        request.repeatable = given.repeatable;
        request.has_key = given.has_key;
        request.for_omni_path = given.for_omni_path;
        request.at_once = at_once;
        request.done = std::move(done);
        ++unanswered_;

        const std::optional<Mad> mad = Mad::over(given.mad);
        if (!mad || !given.refusal.empty()) return tell(request, refusal_of(given)), ticket;
        if (within != Duration::max()) set_deadline(request, within);
        request.mgmt_class = mad->mgmt_class();
        request.reply_method = response_to(mad->method());
        request.is_smp = is_smp(mad->mgmt_class());
        const u64 lane = lane_of(given, *mad);
        if (!given.has_key) add_key(request, *mad);
        const bool to_sa = !given.to || mad->sa();
        schedule_.add(passing_, request, lane, to_sa ? options_.window : options_.node_window);
        exchange_.fill_window();
        return ticket;
    }

    /// Has `done` called with a copy of `message`, when callbacks next run.
    void defer(const Received& message, Completion done) {
        Transaction& kept = pool_.add_to(outcomes_.line_for(0));
        kept.request.bytes.clear();
        kept.reply.assign(message.from, message.mad);
        kept.done = std::move(done);
    }

    bool cancel(Ticket ticket) {
        Transaction* const request = pool_.find(ticket);
        if (request == nullptr || !cancel(*request)) return false;
        exchange_.fill_window();
        return true;
    }

    std::size_t cancel_all() {
        std::size_t count = 0;
        for (std::size_t slot = 0; slot < pool_.size(); ++slot)
            count += cancel(pool_[slot]) ? 1U : 0U;
        return count;
    }

    /// Until something is due. The longest of durations if nothing ever is.
    Duration time_left() {
        Duration due = schedule_.next_overdue();
        if (const Transaction* next = schedule_.earliest()) due = std::min(due, next->due);
        if (!deadlines_.empty()) due = std::min(due, deadlines_.begin()->first.first);
        if (due == Duration::max()) return due;
        const Duration now = transport_.now();
        return due > now ? due - now : Duration::zero();
    }

    /// Waits at most `wait` for one message or deadline, and acts on it. It runs no callback.
    /// Returns whether anything happened.
    Result<bool> step(Duration wait) {
        const Duration left = time_left();
        // A reply that is already queued is in time, however late the caller comes to read it.
        // The count keeps a flood of messages from holding off a deadline for ever.
        read_while_due_ = left == Duration::zero() ? read_while_due_ + 1 : 0;
        if (read_while_due_ > schedule_.started() + most_strays) return expire();

        const auto received = transport_.receive(std::min(left, wait));
        if (!received) return fail_started(received.error()), received.error();
        if (!*received) return expire();
        const Received& message = **received;
        const auto header = view<MadHeader>(message.mad);
        if (!header) return true;
        if (message.timed_out || is_response(header->get(&MadHeader::method))) {
            exchange_.receive(message, *header);
            exchange_.fill_window();
        } else if (on_request) {
            on_request(message);
        }
        return true;
    }

private:
    static constexpr std::size_t most_strays = 1024;

    [[gnu::cold]] static Error refusal_of(const Request& given) {
        if (given.refusal.empty()) return Mad::parse(given.mad).error();
        return Error::malformed(std::string{given.refusal});
    }

    /// Requests share a lane if silence to one says that the others would meet it too. An agent
    /// may be dead beside a live one, and ignores a wrong key.
    static u64 lane_of(const Request& given, Mad mad) {
        const std::size_t at = key_offset_in(mad);
        const u64 key = at != 0 ? load_big<8>(&given.mad[at]) : 0;
        if (!given.to && key == 0 && !given.has_key) return Schedule::sa_lane;
        Digest lane;
        lane.add(given.to.value_or(Address{})).add(static_cast<u8>(mad.mgmt_class()));
        return lane.add(key).add(u64{given.has_key}).add(hops_of(mad)).next();
    }

    void add_key(Transaction& request, Mad mad) const {
        const bool to_sa = request.mgmt_class == MgmtClass::subn_adm;
        const u64 key = to_sa ? options_.sm_key : request.is_smp ? options_.m_key : 0;
        if (key != 0) store_big<8>(request.request.bytes.data() + key_offset_in(mad), key);
    }

    [[gnu::cold]] void set_deadline(Transaction& request, Duration within) {
        request.deadline = transport_.now() + std::min(within, Duration::max() / 4);
        deadlines_[{request.deadline, request.serial}] = &request;
    }

    [[gnu::cold]] bool expire() {
        const Duration now = transport_.now();
        Transaction* const next = schedule_.earliest();
        if (!deadlines_.empty() && deadlines_.begin()->first.first <= now) {
            // All of them, lest the place of one go to another that is just as late.
            while (!deadlines_.empty() && deadlines_.begin()->first.first <= now) {
                miss_deadline(*deadlines_.begin()->second);
            }
        } else if (next != nullptr && next->due <= now) {
            exchange_.expire(*next);
        } else if (schedule_.next_overdue() <= now) {
            schedule_.release_oldest();
        } else {
            return false;
        }
        exchange_.fill_window();
        return true;
    }

    void miss_deadline(Transaction& request) {
        const std::string whom =
            request.follows_sm ? "the SA" : destination_text(request.request.peer, request.mad());
        abandon(request, join("no reply from ", whom, " before the deadline"),
                std::errc::timed_out);
    }

    bool cancel(Transaction& request) {
        if (request.stage == Stage::outside || request.abandoned) return false;
        abandon(request, "the request was cancelled", std::errc::operation_canceled);
        return true;
    }

    /// A MAD cannot be called back, so one that is on its way keeps its place until it is answered
    /// or times out. Otherwise cancelling would get round the windows.
    [[gnu::cold]] void abandon(Transaction& request, std::string why, std::errc cause) {
        if (request.tid == 0) why += "; it was not sent";
        const Result<Reply> result = Error::transport(std::move(why), cause);
        if (request.stage != Stage::sent) return finish(request, result);
        Transaction& messenger = pool_.add_to(passing_);
        messenger.serial = request.serial;
        messenger.deadline = std::exchange(request.deadline, Duration::max());
        messenger.at_once = request.at_once;
        messenger.done = std::move(request.done);
        request.abandoned = true;
        tell(messenger, result);
    }

    [[gnu::cold]] void fail_started(const Error& error) {
        const Result<Reply> result = error;
        while (Transaction* next = schedule_.earliest()) finish(*next, result);
        exchange_.fill_window();
    }

    void finish(Transaction& request, const Result<Reply>& result) {
        schedule_.remove(request, passing_);
        if (request.abandoned) pool_.take_back(passing_, request);
        else tell(request, result);
    }

    /// Callbacks may drive the engine, so they run later, with a copy of the reply.
    void tell(Transaction& request, const Result<Reply>& result) {
        --unanswered_;
        if (request.deadline != Duration::max())
            deadlines_.erase({request.deadline, request.serial});
        if (request.at_once) {
            request.done(result);
            request.done.clear();
            return pool_.take_back(passing_, request);
        }
        if (result) request.reply.assign(result->from, result->mad.bytes());
        else request.failure.emplace(result.error());
        Line& line = outcomes_.line_for(request.serial);
        line.splice(line.end(), passing_, request.self);
    }

    AnyTransport transport_;
    ClientOptions options_;
    Pool pool_;
    Line passing_;  // On its way into or out of the schedule.
    Schedule schedule_;
    Exchange exchange_;
    Outcomes outcomes_{pool_};
    std::map<std::pair<Duration, u64>, Transaction*> deadlines_;  // By time and serial.
    std::size_t unanswered_ = 0;
    std::size_t read_while_due_ = 0;
};

}  // namespace ibwire::detail
