// What a topology file states, gathered line by line, then checked and made into a topology.
#pragma once

#include <ibwire/core/escape.hpp>
#include <ibwire/fabric/builder.hpp>
#include <ibwire/fabric/detail/lines.hpp>

#include <deque>
#include <functional>
#include <unordered_map>

namespace ibwire::detail {

class Survey {
public:
    /// What a line says of one port. Zero is "not stated".
    struct End {
        Index node = nowhere;
        u64 number = 0;
        Guid guid = {};
        u64 lid = 0;
        u64 lmc = 0;
    };

    /// Either half may be unknown.
    struct Rating {
        LinkWidth width{};
        LinkSpeed speed{};
    };

    struct Entry {
        std::string_view id;
        TextPlace first_mention;
        std::optional<Node> node = {};  ///< Once it is defined.
        bool lacks_ports =
            false;  ///< Its form lists every link under both nodes, and it has none yet.
    };

    /// The node that the file calls `id`, which outlives the survey.
    Index mention(std::string_view id, const TextPlace& line) {
        const auto [place, is_new] = by_id_.try_emplace(id, static_cast<Index>(entries_.size()));
        if (is_new) entries_.push_back({id, line});
        return place->second;
    }

    Index mention_copy(std::string id, const TextPlace& line) {
        const auto found = by_id_.find(id);
        return found != by_id_.end() ? found->second
                                     : mention(owned_ids_.emplace_back(std::move(id)), line);
    }

    Entry& operator[](Index index) { return entries_[index]; }
    bool is_empty() const { return defined_.empty(); }

    void define(Index index, Node node, const TextPlace& line) {
        node.name.resize(std::min(node.name.size(), node.name.find('\0')));
        if (node.name.size() > NodeDescription::wire_size) {
            warn(line, "the name " + in_quotes(node.name) + " is cut to 64 bytes");
            node.name.resize(NodeDescription::wire_size);
        }
        entries_[index].node = std::move(node);
        defined_.push_back({index, line});
    }

    /// A port, as its own node's line or record tells it.
    void state(const TextPlace& line, const End& near) {
        statements_.push_back({line, near, {}, {}});
    }

    void state(const TextPlace& line, const End& near, const End& far, Rating rating) {
        statements_.push_back({line, near, far, rating});
    }

    void warn(const TextPlace& line, const std::string& message) {
        builder_.warn(line.prefix() + message);
    }

    /// `home` is a port GUID, or zero. ibsim's short form starts at its first node, and need not
    /// list a link from both ends.
    Result<Topology> build(Guid home, bool is_short_form) && {
        if (Result<> added = add_nodes(); !added) return added.error();
        for (const Statement& each : statements_) {
            if (Result<> noted = note(each); !noted) return noted.error();
        }
        if (is_short_form) builder_.set_home({0});
        else warn_of_halves();
        for (const Definition& each : defined_) {
            wire(each.entry, home);
        }
        return std::move(builder_).build();
    }

private:
    using Identity = TopologyBuilder::Identity;
    using Socket = TopologyBuilder::Socket;

    struct Definition {
        Index entry;
        TextPlace line;
    };

    struct Statement {
        TextPlace line;
        End near;
        End far;
        Rating rating;
    };

    /// All that has been said of one port.
    struct Facts {
        const Statement* link = nullptr;  ///< The first to give it a peer.
        const End* peer = nullptr;
        Identity identity;
        Rating rating;
        bool is_listed = false;  ///< Some line starts from this port.
    };

    struct Placed {
        Socket socket;
        std::size_t first_facts = 0;
    };

    Result<> add_nodes() {
        for (const Entry& entry : entries_) {
            if (entry.node) continue;
            return entry.first_mention.error("node " + in_quotes(entry.id) +
                                             " is never defined; is the file cut off?");
        }
        placed_.resize(entries_.size());
        std::size_t ports = 0;
        for (const auto& [index, line] : defined_) {
            if (entries_[index].lacks_ports)
                return line.error("this node lists no port; is the file cut off?");
            placed_[index] = {builder_.add(*entries_[index].node), ports};
            if (builder_.error()) return line.error(builder_.error()->message);
            ports += entries_[index].node->port_count + 1U;
        }
        facts_.resize(ports);
        return success();
    }

    Facts& facts_of(Index node, u64 number) { return facts_[placed_[node].first_facts + number]; }
    Facts& facts_of(const End& end) { return facts_of(end.node, end.number); }

    std::string label(const End& end) const {
        return "port " + std::to_string(end.number) + " of " +
               in_quotes(entries_[end.node].node->name);
    }

    Result<> note(const Statement& statement) {
        const auto& [line, near, far, rating] = statement;
        const bool is_link = far.node != nowhere;
        for (const End* end : {&near, &far}) {
            if (end->node == nowhere) continue;
            if (end->number > entries_[end->node].node->port_count ||
                (is_link && end->number == 0)) {
                return line.error("there is no " + label(*end) + " to link");
            }
            note_identity(line, *end, end == &near);
        }
        if (!is_link) return success();
        if (&facts_of(near) == &facts_of(far)) {
            return line.error(label(near) + " is linked to itself");
        }
        for (const auto& [end, other] : {std::pair{&near, &far}, std::pair{&far, &near}}) {
            Facts& facts = facts_of(*end);
            if (facts.link == nullptr) {
                facts.link = &statement;
                facts.peer = other;
            } else if (&facts_of(*facts.peer) != &facts_of(*other)) {
                return line.error(label(*end) + " leads to " + label(*other) + ", but on line " +
                                  std::to_string(facts.link->line.number) + " to " +
                                  label(*facts.peer));
            }
        }
        const Rating lower = lower_of(facts_of(near).rating, statement);
        facts_of(near).rating = facts_of(far).rating = lower;
        facts_of(near).is_listed = true;
        return success();
    }

    /// What a node says of itself counts for more than what its peers say of it.
    void note_identity(const TextPlace& line, const End& end, bool is_own) {
        const bool is_switch = entries_[end.node].node->is_switch();
        Identity& known = facts_of(end.node, is_switch ? 0 : end.number).identity;
        if (end.guid != Guid{} && (is_own || known.guid == Guid{})) known.guid = end.guid;
        if (end.lmc > TopologyBuilder::max_lmc)
            warn(line, "an LMC is at most 7; " + label(end) + " gets 0");
        else if (end.lmc != 0) known.lmc = static_cast<u8>(end.lmc);
        if (end.lid == 0) return;
        const AnyLid lid = AnyLid::numbered(static_cast<u32>(std::min(end.lid, all_ones(32))));
        if (known.lid != Lid{} && known.lid != lid) {
            warn(line, label(end) + " has LID " + to_string(lid) + " here, and " +
                           to_string(known.lid) + " before");
        }
        if (is_own || known.lid == Lid{}) known.lid = lid;
    }

    Rating lower_of(Rating before, const Statement& statement) {
        const Rating now = statement.rating;
        bool differ = false;
        const auto lower = [&]<class T>(T a, T b, auto size) {
            if (a == T{} || b == T{}) return a == T{} ? b : a;
            differ = differ || a != b;
            return size(a) < size(b) ? a : b;
        };
        const Rating result{lower(before.width, now.width, lanes),
                            lower(before.speed, now.speed, std::identity{})};
        if (differ) {
            const Link taken{result.width, result.speed};
            warn(statement.line, "the ends of the link at " + label(statement.near) +
                                     " disagree; it is taken as " + taken.width_name() + " " +
                                     std::string{taken.speed_name()});
        }
        return result;
    }

    /// The only sign that output of `-p` has lost whole lines.
    void warn_of_halves() {
        for (const Statement& each : statements_) {
            if (each.far.node == nowhere || facts_of(each.far).is_listed) continue;
            return warn(each.line,
                        label(each.far) + " has no line of its own; is part of the file missing?");
        }
    }

    void wire(Index index, Guid home) {
        const Entry& entry = entries_[index];

        for (unsigned number = entry.node->first_port_number(); number <= entry.node->port_count;
             ++number) {
            const Facts& facts = facts_of(index, number);
            const Socket socket = placed_[index].socket[number];
            if (number == 0 || !entry.node->is_switch()) builder_.identify(socket, facts.identity);
            if (home != Guid{} && facts.identity.guid == home) builder_.set_home(socket);

            if (facts.link == nullptr || facts.peer != &facts.link->far) continue;
            const auto [width, speed] = facts.rating;
            builder_.link(
                socket, placed_[facts.peer->node].socket[static_cast<unsigned>(facts.peer->number)],
                {width, speed, Mtu{}});
        }
    }

    TopologyBuilder builder_;
    std::deque<std::string> owned_ids_;
    std::unordered_map<std::string_view, Index> by_id_;
    std::vector<Entry> entries_;
    std::vector<Definition> defined_;
    std::vector<Statement> statements_;
    std::vector<Placed> placed_;
    std::vector<Facts> facts_;
};

}  // namespace ibwire::detail
