// The requests of a capture, each with what became of it, indexed by their meaning.
#pragma once

#include <ibwire/adapters/trace/meaning.hpp>
#include <ibwire/adapters/trace/port_guess.hpp>
#include <ibwire/core/aging_map.hpp>

#include <deque>
#include <unordered_map>

namespace ibwire {

class Recording {
public:
    /// A Report or a Trap.
    struct Event {
        Address from;
        Lid to;
        std::vector<std::byte> bytes;
    };

    /// One request on the wire. A retry is another.
    struct Turn {
        u64 frame = 0;
        std::vector<std::byte> reply{};  ///< Empty if none came.
        std::string damage{};            ///< Why the capture lacks part of the reply.
        std::vector<Event> events{};     ///< Those that came before the next request.
    };

    /// `nearest` looks at this many requests on either side of the one that is missing.
    static constexpr std::ptrdiff_t reach = 512;

    /// Takes the messages of a capture, in order.
    void add(const Message& message) {
        const std::optional<Mad> mad = Mad::over(message.bytes);
        if (!mad) return;
        guess_.add(message, *mad);
        if (mad->is_response()) add_reply(message, *mad);
        else if (message.error.empty()) add_request(message, *mad);
    }

    /// The port that the capture seems to have been taken on.
    Port likely_port() const { return guess_.port(); }

    /// The events before the first request.
    const std::vector<Event>& first_events() const { return turns_.front().events; }

    /// The next turn of the requests that mean the same. After the last, that one again, but
    /// `fresh` is then false.
    struct Taken {
        const Turn* turn;
        bool fresh;
    };

    Result<Taken> take(const Address& to, Mad request) {
        const detail::Meaning meaning{to, request};
        const auto found = questions_.find(meaning);
        if (found == questions_.end()) {
            const auto implied = implied_.find(meaning);
            if (implied == implied_.end()) return missing(meaning);
            return Taken{&turns_[implied->second], false};
        }
        auto& [turns, taken] = found->second;
        const bool fresh = taken < turns.size();
        return Taken{&turns_[fresh ? turns[taken++] : turns.back()], fresh};
    }

private:
    struct Asked {
        std::vector<std::size_t> turns;
        std::size_t taken = 0;
    };
    using Questions = std::unordered_map<detail::Meaning, Asked, detail::Meaning::Hash>;
    using Question = const Questions::value_type*;

    /// What a reply has in common with its request.
    struct Exchange {
        Lid requester;
        Gid on_roce;
        MgmtClass mgmt_class;
        u64 tid;

        Exchange(const Address& end, Mad mad, u64 tid_part)
            : requester{mad.route() ? Lid::permissive : end.lid},
              on_roce{requester == Lid{} ? end.gid.value_or(Gid{}) : Gid{}},
              mgmt_class{mad.mgmt_class()}, tid{tid_part} {}

        friend bool operator==(const Exchange&, const Exchange&) = default;

        struct Hash {
            std::size_t operator()(const Exchange& key) const {
                return detail::hash_words(key.requester.value(), key.on_roce.guid.value(), key.tid);
            }
        };
    };
    using Open = std::unordered_map<Exchange, std::size_t, Exchange::Hash>;

    void add_request(const Message& message, Mad mad) {
        if (mad.method() == Method::report || mad.method() == Method::trap) {
            turns_[latest_].events.push_back({message.source,
                                              message.destination.lid,
                                              {message.bytes.begin(), message.bytes.end()}});
        } else {
            latest_ = turns_.size();
        }
        sorted_.clear();
        questions_[{message.destination, mad}].turns.push_back(turns_.size());
        by_tid_.insert_or_assign({message.source, mad, mad.tid()}, turns_.size());
        by_own_half_.insert_or_assign({message.source, mad, own_half(mad.tid())}, turns_.size());
        turns_.push_back({message.frame});
    }

    /// A capture made above the kernel has requests whose TIDs lack their upper half.
    void add_reply(const Message& message, Mad mad) {
        const auto exact = by_tid_.find({message.destination, mad, mad.tid()});
        const auto loose = by_own_half_.find({message.destination, mad, own_half(mad.tid())});
        if (exact == by_tid_.end() && loose == by_own_half_.end())
            return add_lone_reply(message, mad);
        const std::size_t index = exact != by_tid_.end() ? exact->second : loose->second;
        turns_[index].reply.assign(message.bytes.begin(), message.bytes.end());
        turns_[index].damage = message.error;
        if (!message.error.empty()) return;  // It may yet come whole.
        if (exact != by_tid_.end()) by_tid_.erase(exact);
        if (loose != by_own_half_.end() && loose->second == index) by_own_half_.erase(loose);
    }

    /// A capture may start late, or hold one direction only. A node's reply shows what was asked,
    /// and so does the SA's to a query without a mask.
    void add_lone_reply(const Message& message, Mad mad) {
        const bool table = mad.method() == Method::get_table_resp;
        const bool telling = mad.sa()
                                 ? mad.sa()->get(&SaHeader::component_mask) == 0
                                 : is_smp(mad.mgmt_class()) || mad.mgmt_class() == MgmtClass::perf;
        if (!telling || (!table && mad.method() != Method::get_resp)) return;
        if (!mad.status().is_ok() || !message.error.empty()) return;
        const ByteSpan start =
            message.bytes.first(std::min(message.bytes.size(), mad_size(mad.dialect())));
        std::vector<std::byte> request{start.begin(), start.end()};
        view<MadHeader>(request)->set(&MadHeader::method, table ? Method::get_table : Method::get);
        if (implied_.try_emplace({message.source, *Mad::over(request)}, turns_.size()).second) {
            turns_.push_back({message.frame, {message.bytes.begin(), message.bytes.end()}});
        }
    }

    Error missing(const detail::Meaning& wanted) {
        std::string text = "the trace has no " + to_string(wanted);
        if (const Question near = nearest(wanted)) {
            text += "; the nearest is frame " +
                    std::to_string(turns_[near->second.turns[0]].frame) + ", " +
                    to_string(near->first);
            std::string_view separator = "; they differ in ";
            for (const Difference& each : wanted.differences(near->first)) {
                text.append(std::exchange(separator, ", ")).append(each.path);
                text += " (" + each.left + ", recorded " + each.right + ")";
            }
        } else {
            text += ", nor any other request";
        }
        return Error::transport(std::move(text), std::errc::no_message);
    }

    Question nearest(const detail::Meaning& wanted) {
        if (sorted_.empty()) {
            for (const auto& each : questions_) sorted_.push_back(&each);
            std::sort(sorted_.begin(), sorted_.end(),
                      [](Question a, Question b) { return a->first.precedes(b->first); });
        }
        const auto place = std::partition_point(sorted_.begin(), sorted_.end(), [&](Question each) {
            return each->first.precedes(wanted);
        });
        const auto last = place + std::min(reach, sorted_.end() - place);
        std::pair<Question, std::size_t> best{nullptr, SIZE_MAX};
        for (auto each = place - std::min(reach, place - sorted_.begin()); each != last; ++each) {
            const std::size_t distance = wanted.distance((*each)->first);
            if (distance < best.second) best = {*each, distance};
        }
        return best.first;
    }

    std::deque<Turn> turns_ = std::deque<Turn>(1);  // The first holds only events.
    std::size_t latest_ = 0;
    Questions questions_;
    std::vector<Question> sorted_;  // Made at the first miss.
    std::unordered_map<detail::Meaning, std::size_t, detail::Meaning::Hash> implied_;
    Open by_tid_;
    Open by_own_half_;
    detail::PortGuess guess_;
};

}  // namespace ibwire
