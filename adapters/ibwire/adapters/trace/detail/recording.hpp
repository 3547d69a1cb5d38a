// The requests of a capture, each with what became of it, indexed by their meaning.
#pragma once

#include <ibwire/adapters/trace/detail/meaning.hpp>
#include <ibwire/core/aging_map.hpp>
#include <ibwire/mad/owned_message.hpp>

#include <deque>
#include <unordered_map>

namespace ibwire::detail {

/// A turn is one request on the wire, and a retry is another. They are numbered from 1.
class Recording {
public:
    using TurnId = u32;
    static constexpr TurnId no_turn = 0;

    /// A Report, a Trap, or another port's request.
    struct Event {
        TurnId after;  ///< The request that it followed.
        AnyLid to;
        OwnedMessage message;
    };

    struct Taken {
        TurnId turn;
        bool fresh;  ///< It is taken for the first time.
    };

    explicit Recording(const Registry& records) : records_{records} {}

    /// `keyed` says whether the request had a key in its header. One that is `incoming` from
    /// another port answers only where the port itself never asked the same.
    TurnId add_request(u64 frame, const Address& to, Mad request, bool keyed,
                       bool incoming = false) {
        const TurnId id = add_turn(frame);
        Meaning{to, request, records_}.write_key(key_);
        auto* const found = questions_.find({key_});
        Question& question =
            (found != nullptr ? *found : questions_.insert({kept_key()}, {id})).value;
        turns_[id].question = question.first;
        if (incoming && question.asked_itself) return id;
        if (!incoming && !std::exchange(question.asked_itself, true)) question.queues = {};
        Queue& queue = question.queues[keyed ? 1 : 0];
        (queue.last == no_turn ? queue.next : turns_[queue.last].next) = id;
        queue.last = id;
        return id;
    }

    /// For a request that was not captured. It answers only where no captured one does.
    void add_implied(const Message& reply, Mad request) {
        Meaning{reply.source, request, records_}.write_key(key_);
        if (questions_.find({key_}) != nullptr || implied_.contains(key_)) return;
        const TurnId id = add_turn(reply.frame);
        implied_.emplace(kept_key(), id);
        set_reply(id, reply.bytes);
    }

    void set_reply(TurnId id, ByteSpan reply) {
        std::byte* const room = arena_.allocate(packed_size(reply));
        pack(reply, room);
        turns_[id].reply = room;
    }

    /// Says why the reply to a turn cannot be given.
    void set_fault(TurnId id, std::string_view fault) {
        faults_.insert_or_assign(id, fault);
        loose_memory_ += entry_size + sizeof(std::string) + fault.size();
    }

    /// `event.after` never falls from one call to the next.
    void add_event(Event event) {
        loose_memory_ += sizeof event + event.message.bytes.size();
        events_.push_back(std::move(event));
    }

    /// The number of turns, and so of the latest.
    TurnId size() const { return static_cast<TurnId>(turns_.size() - 1); }

    bool mean_the_same(TurnId a, TurnId b) const {
        return turns_[a].question == turns_[b].question;
    }

    /// About how many bytes all this takes.
    std::size_t memory() const {
        return arena_.memory() + loose_memory_ + turns_.size() * sizeof(Turn) +
               (questions_.size() + implied_.size()) * entry_size;
    }

    /// The next turn of the requests that mean the same, and after the last that one again. Those
    /// that had a key are apart from those that had none, unless there is only one kind.
    Result<Taken> take(const Address& to, Mad request, bool keyed) {
        const Meaning meaning{to, request, records_};
        meaning.write_key(key_);
        auto* const found = questions_.find({key_});
        if (found == nullptr) {
            const auto implied = implied_.find(key_);
            if (implied == implied_.end()) return missing(meaning);
            return Taken{implied->second, false};
        }
        auto& [plain, with_key] = found->value.queues;
        Queue& queue =
            plain.last == no_turn || (keyed && with_key.last != no_turn) ? with_key : plain;
        if (queue.next == no_turn) return Taken{queue.last, false};
        return Taken{std::exchange(queue.next, turns_[queue.next].next), true};
    }

    /// Leaves `bytes` empty if no reply came.
    Result<> read_reply(TurnId id, std::vector<std::byte>& bytes) const {
        if (const auto fault = faults_.find(id); fault != faults_.end()) {
            return Error::malformed("the reply to frame " + std::to_string(turns_[id].frame) +
                                    " of the trace " + fault->second);
        }
        bytes.clear();
        if (turns_[id].reply != nullptr) unpack(turns_[id].reply, bytes);
        return success();
    }

    /// With `no_turn`, the events before the first request.
    void for_each_event_after(TurnId id, auto&& visit) const {
        auto each = std::ranges::lower_bound(events_, id, {}, &Event::after);
        for (; each != events_.end() && each->after == id; ++each) visit(*each);
    }

private:
    /// `nearest` looks at this many requests on either side of the one that is missing.
    static constexpr std::ptrdiff_t reach = 512;
    /// What an entry of a hash table costs, with its bucket and its share of the heap's overhead.
    static constexpr std::size_t entry_size = 80;

    struct Turn {
        u64 frame = 0;
        const std::byte* reply = nullptr;  // Packed.
        TurnId question = no_turn;         // The first turn with this meaning.
        TurnId next = no_turn;             // In its queue.
    };

    struct Queue {
        TurnId next = no_turn;  // To be taken.
        TurnId last = no_turn;
    };

    struct Question {
        TurnId first = no_turn;
        std::array<Queue, 2> queues{};  // Without a key, and with one.
        bool asked_itself = false;
    };

    struct Key {
        std::string_view text;

        u64 hash() const { return std::hash<std::string_view>{}(text); }
        bool operator==(const Key&) const = default;
    };

    /// A question's key, and its first turn.
    using Asked = std::pair<std::string_view, TurnId>;

    TurnId add_turn(u64 frame) {
        turns_.push_back({frame});
        return size();
    }

    std::string_view kept_key() {
        auto* const room = reinterpret_cast<char*>(arena_.allocate(key_.size()));
        return {room, key_.copy(room, key_.size())};
    }

    Error missing(const Meaning& wanted) {
        std::string text = "the trace has no " + to_string(wanted);
        if (const Asked* const near = nearest(wanted)) {
            const Meaning recorded{near->first, records_};
            text += "; the nearest is frame " + std::to_string(turns_[near->second].frame) + ", " +
                    to_string(recorded);
            std::string_view separator = "; they differ in ";
            for (const Difference& each : wanted.differences(recorded)) {
                text.append(std::exchange(separator, ", ")).append(each.path);
                text += " (" + each.left + ", recorded " + each.right + ")";
            }
        } else {
            text += ", nor any other request";
        }
        return Error::transport(std::move(text), std::errc::no_message);
    }

    /// `key_` is that of `wanted`.
    const Asked* nearest(const Meaning& wanted) {
        if (sorted_.size() != questions_.size()) {
            sorted_.clear();
            questions_.for_each([this](Key key, const Question& question) {
                sorted_.emplace_back(key.text, question.first);
            });
            std::sort(sorted_.begin(), sorted_.end());
        }
        const auto place = std::partition_point(sorted_.begin(), sorted_.end(),
                                                [&](Asked each) { return each.first < key_; });
        const auto last = place + std::min(reach, sorted_.end() - place);
        std::pair<const Asked*, std::size_t> best{nullptr, SIZE_MAX};
        for (auto each = place - std::min(reach, place - sorted_.begin()); each != last; ++each) {
            const std::size_t distance = wanted.distance({each->first, records_});
            if (distance < best.second) best = {&*each, distance};
        }
        return best.first;
    }

    Registry records_;
    Arena arena_;  // Keys and replies.
    std::deque<Turn> turns_ = std::deque<Turn>(1);
    AgingMap<Key, Question> questions_;  // Its entries lie in the order of the capture.
    std::unordered_map<std::string_view, TurnId> implied_;
    std::unordered_map<TurnId, std::string> faults_;
    std::deque<Event> events_;
    std::size_t loose_memory_ = 0;  // Of faults and events.
    std::vector<Asked> sorted_;     // Made at the first miss.
    std::string key_;               // Of the request in hand.
};

}  // namespace ibwire::detail
