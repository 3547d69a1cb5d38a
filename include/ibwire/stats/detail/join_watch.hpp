// Multicast joins that fail, and what they asked for that the group does not have.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/ib/multicast.hpp>
#include <ibwire/stats/detail/ledger.hpp>

namespace ibwire::detail {

class JoinWatch {
public:
    using Member = MCMemberRecord;

    explicit JoinWatch(std::ptrdiff_t& room) : failed_{FindingKind::failed_join, room} {}

    void see_join(const Sighting& now, View<Member> asked, u64 mask) {
        open_[{now.message.frame}] = {Value<Member>{asked}, mask, {}};
    }

    /// Takes a record of a good reply.
    void see_group(View<Member> group) { groups_[id_of(group)] = Value<Member>{group}; }

    /// Takes any reply about a group, with the frame of its request.
    void see_answer(const Sighting& now, u64 request_frame) {
        std::optional<Join> join = open_.take({request_frame});
        if (!join || now.mad.status().is_ok()) return;
        join->status = now.mad.status();
        const Site site{now.message.destination.lid, join->asked.get(&Member::port_gid).guid};
        const Id id{hash_words(id_of(join->asked).value, site.guid.value(), join->status.value())};
        auto* const line = failed_.add(id, now, site);
        if (line != nullptr && line->seen.count == 1) static_cast<Join&>(*line) = *join;
    }

    void report(std::vector<Finding>& all) {
        failed_.report(all, [this](const Join& failed, Site&) {
            std::string text = join("cannot join ", to_string(failed.asked.get(&Member::mgid)),
                                    " (", status_text(failed.status, MgmtClass::subn_adm), ")");
            const Value<Member>* const group = groups_.find(id_of(failed.asked));
            return group != nullptr ? text + differences(failed, *group) : text;
        });
    }

private:
    struct Join {
        Value<Member> asked;
        u64 mask = 0;
        Status status;
    };

    static Id id_of(View<Member> record) {
        const Gid mgid = record.get(&Member::mgid);
        return {hash_words(mgid.prefix, mgid.guid.value())};
    }

    /// The fields that the request selects and the group does not meet. Those of the role
    /// `parameter` are the member's own.
    static std::string differences(const Join& failed, View<Member> group) {
        std::string text;
        Selector next = Selector::exactly;
        for (const FieldInfo& field : info<Member>.fields) {
            const Selector selector = std::exchange(next, Selector::exactly);
            if (!field.is_number() || field.role == Role::parameter ||
                (field.mask() & failed.mask) == 0)
                continue;
            const u64 wanted = field.read(failed.asked.bytes());
            const u64 offered = field.read(group.bytes());
            if (field.role == Role::selector) next = static_cast<Selector>(wanted);
            if (field.role == Role::selector || meets(field, offered, selector, wanted)) continue;
            const char* const bound = selector == Selector::exactly     ? " "
                                      : selector == Selector::less_than ? " under "
                                                                        : " over ";
            text +=
                join(text.empty() ? ": " : "; ", "it asks for ", field.name, bound,
                     value_text(field, wanted), ", and the group has ", value_text(field, offered));
        }
        return text;
    }

    static bool meets(const FieldInfo& field, u64 offered, Selector selector, u64 wanted) {
        if (field.role == Role::p_key) return ((offered ^ wanted) & PKey::base_mask) == 0;
        // The codes of rates are not in order.
        const bool is_rate = field.names.data() == names_of(Rate{}).data();
        return is_rate ? satisfies(static_cast<Rate>(offered), selector, static_cast<Rate>(wanted))
                       : satisfies(offered, selector, wanted);
    }

    static std::string value_text(const FieldInfo& field, u64 value) {
        const std::string_view name = find_name(field.names, value);
        return !name.empty()             ? std::string{name}
               : field.kind == Kind::hex ? to_hex(value)
                                         : std::to_string(value);
    }

    Memory<Join> open_;  // By the frame of the request.
    Memory<Value<Member>> groups_;
    Ledger<Join> failed_;
};

}  // namespace ibwire::detail
