// Traps, and the SA's reports of them, in words.
#pragma once

#include <ibwire/ib/notice.hpp>
#include <ibwire/stats/detail/ledger.hpp>

namespace ibwire::detail {

class TrapWatch {
public:
    explicit TrapWatch(std::ptrdiff_t& room) : traps_{FindingKind::trap, room} {}

    /// Takes a Trap or a Report that is no retry. `notice` is of any class.
    [[gnu::noinline]] void see(const Sighting& now, View<Notice> notice) {
        const bool is_report = now.mad.method() == Method::report;
        Site site{notice.get(&Notice::issuer_lid)};
        const std::string what = words(now, notice, site);
        if (what.empty()) return;
        const Id id{
            hash_words(site.lid.value(), site.port.value_or(0), std::hash<std::string>{}(what))};
        // The SA passes one trap on to many subscribers, so only one source of them is counted.
        const Party counted = is_report ? Party::host(now.message.destination) : Party{};
        auto* line = traps_.find(id);
        if (line != nullptr && line->counted != counted) return;
        line = traps_.add(id, now, site);
        if (line != nullptr) static_cast<Notes&>(*line) = {what, counted};
    }

    void report(std::vector<Finding>& all) const {
        traps_.report(all, [](const auto& line, Site&) { return line.what; });
    }

private:
    struct Notes {
        std::string what;
        Party counted;  // The subscriber, or none for the trap itself.
    };

    static std::string words(const Sighting& now, View<Notice> notice, Site& site) {
        const u16 number = notice.get(&Notice::trap_number);
        if (notice.get(&Notice::is_generic) == 0) {
            return join("a trap of vendor ", to_hex(notice.get(&Notice::producer_type), 6),
                        ", device ", to_hex(number, 4));
        }
        const MgmtClass own = now.mad.mgmt_class();
        if (!is_smp(own) && own != MgmtClass::subn_adm)
            return join("trap ", number, " of class ", to_string(own));
        // Hosts and groups arrive all day, and an SM's port tells it that it now has an SM.
        const bool to_itself =
            now.mad.method() == Method::trap && site.lid == now.message.destination.lid;
        if (number == trap::gid_in_service || number == trap::multicast_group_created ||
            number == trap::multicast_group_deleted ||
            (number == trap::local_changes && to_itself)) {
            return {};
        }
        const std::string meaning = meaning_of(number, notice.get(&Notice::data_details), site);
        return join("trap ", number, meaning.empty() ? "" : ": ", meaning);
    }

    static std::string meaning_of(u16 number, ByteSpan details, Site& site) {
        const auto on_port = [&](std::string_view what) {
            site.port = view<PortErrorTrap>(details)->get(&PortErrorTrap::port_no);
            return std::string{what};
        };
        const auto bad_key = [&]<class Trap>(std::string_view key, View<Trap> sent) {
            return join("a packet from LID ", sent.get(&Trap::lid_addr1).value(), " to LID ",
                        sent.get(&Trap::lid_addr2).value(), " had a bad ", key);
        };
        switch (number) {
        case trap::gid_out_of_service: {
            const Gid gid = view<GidTrap>(details)->get(&GidTrap::gid_addr);
            site = {{}, gid.guid};
            return join("port ", to_string(gid), " is out of service");
        }
        case trap::link_state_changed: return "a link of this switch went up or down";
        case trap::link_integrity_threshold: return on_port("too many link integrity errors");
        case trap::buffer_overrun_threshold: return on_port("too many buffer overruns");
        case trap::flow_control_watchdog: return on_port("flow control updates stopped");
        case trap::local_changes: return local_changes(*view<LocalChangesTrap>(details));
        case trap::system_image_guid_changed: return "its system image GUID changed";
        case trap::bad_m_key:
            return join("LID ", view<BadMKeyTrap>(details)->get(&BadMKeyTrap::lid_addr).value(),
                        " sent it a bad M_Key");
        case trap::bad_p_key: return bad_key("P_Key", *view<BadKeyTrap>(details));
        case trap::bad_q_key: return bad_key("Q_Key", *view<BadKeyTrap>(details));
        case trap::bad_switch_p_key:
            site.port = view<BadSwitchPKeyTrap>(details)->get(&BadSwitchPKeyTrap::port_no);
            return bad_key("P_Key", *view<BadSwitchPKeyTrap>(details));
        default: return {};
        }
    }

    static std::string local_changes(View<LocalChangesTrap> sent) {
        std::string changed;
        const u16 flags = sent.get(&LocalChangesTrap::other_local_changes)
                              ? sent.get(&LocalChangesTrap::change_flags).value()
                              : 0;
        for (const Name& name : local_change_names) {
            if ((flags & name.code) != 0)
                changed += join(changed.empty() ? "" : " and ", name.text);
        }
        return join("its ", changed.empty() ? std::string{"capabilities"} : changed, " changed");
    }

    Ledger<Notes> traps_;
};

}  // namespace ibwire::detail
