// One open umad file and the agents registered on it.
#pragma once

#include <ibwire/adapters/umad/detail/port_error.hpp>
#include <ibwire/mad/mad.hpp>

#include <fcntl.h>
#include <infiniband/umad.h>

namespace ibwire::detail {

class UmadChannel {
public:
    bool needs_no_grh = false;  ///< Known once it has sent a MAD without one.

    [[gnu::cold]] Result<> open(const LocalPort& port) {
        errno = 0;
        const int opened = umad_open_port(port.device.c_str(), static_cast<int>(port.number));
        if (opened < 0) return why_not_open(port, opened == -EIO && errno != 0 ? errno : -opened);
        id_ = Handle<umad_close_port>{opened};
        fcntl(umad_get_fd(opened), F_SETFD, FD_CLOEXEC);
        return success();
    }

    int id() const { return *id_; }

    /// The agent that sends `mad`, registered on first use.
    Result<int> agent_for(Mad mad) {
        Service service{mad.mgmt_class(), mad.header().get(&MadHeader::class_version)};
        if (is_oui_vendor(service.mgmt_class)) {
            service.oui = view<VendorHeader>(mad.bytes())->get(&VendorHeader::oui);
        }
        const Agent* first = nullptr;
        for (const Agent& agent : agents_) {
            if (agent.service != service) continue;
            // The kernel hands the ACKs of a long reply to the agent that took the request.
            if (agent.takes && response_to(*agent.takes) == mad.method()) return agent.id;
            if (first == nullptr) first = &agent;
        }
        if (first != nullptr) return first->id;
        if (const Result<> added = add_agent(service, std::nullopt); !added) return added.error();
        return agents_.back().id;
    }

    [[gnu::cold]] Result<> listen(const Claim& claim) {
        const Service service{claim.mgmt_class,
                              claim.version != 0 ? claim.version : class_version(claim.mgmt_class),
                              is_oui_vendor(claim.mgmt_class) ? claim.oui : 0};
        for (const Agent& agent : agents_) {
            if (agent.service == service && agent.takes == claim.method) return success();
        }
        return add_agent(service, claim.method);
    }

private:
    struct Service {
        MgmtClass mgmt_class;
        u8 version;
        u32 oui = 0;

        bool operator==(const Service&) const = default;
    };

    struct Agent {
        Service service;
        std::optional<Method> takes;  ///< Replies need no claim.
        int id;
    };

    static const char* advice_for(int cause) {
        switch (cause) {
        case EOPNOTSUPP: return "ib_umad is not loaded: run `modprobe ib_umad` as root";
        case EACCES:
        case EPERM: return "no permission: run as root, or get access to /dev/infiniband/umad*";
        case ENOENT: return "its /dev/infiniband/umad* file is missing: pass it to this container";
        case EINVAL: return "it takes no management datagrams: choose another port";
        default: return nullptr;
        }
    }

    [[gnu::cold]] static Error why_not_open(const LocalPort& port, int cause) {
        const char* const advice = advice_for(cause);
        if (advice == nullptr) return port_error("cannot open ", port, cause);
        return Error::transport(join("cannot open ", port.name(), ": ", advice), std::errc{cause});
    }

    /// Linux refuses these with the EINVAL that otherwise means a claim of another program.
    static const char* fault_of(Service service, std::optional<Method> takes) {
        constexpr u8 versions = 0x83;     // MAX_MGMT_VERSION
        constexpr MgmtClass classes{80};  // MAX_MGMT_CLASS
        const MgmtClass mgmt_class = service.mgmt_class;
        if (is_oui_vendor(mgmt_class) && (service.oui == 0 || service.oui > 0xFF'FFFF)) {
            return ": it needs its vendor's OUI, of 24 bits";
        }
        if (service.version >= versions) return ": Linux knows no class version above 0x82";
        if (mgmt_class == MgmtClass::any || (mgmt_class >= classes && !is_smp(mgmt_class))) {
            return ": Linux has no agents for it";
        }
        return takes && is_response(*takes) ? ": a reply cannot be claimed" : nullptr;
    }

    [[gnu::cold]] static Error why_no_agent(MgmtClass mgmt_class, std::optional<Method> takes,
                                            int cause) {
        const std::string name = to_string(mgmt_class);
        if (takes && cause == EINVAL) {
            return Error::transport(join("another program already takes ", name, " ",
                                         to_string(*takes), " on this port, and only one may"),
                                    std::errc::address_in_use);
        }
        if (is_smp(mgmt_class) && cause == EPROTONOSUPPORT) {
            return Error::transport("this port cannot send SMPs: it has no QP0", std::errc{cause});
        }
        return os_error(join("cannot register for class ", name), cause);
    }

    [[gnu::cold]] Result<> add_agent(Service service, std::optional<Method> takes) {
        if (const char* const fault = fault_of(service, takes)) {
            return Error::transport(
                join("cannot register for class ", to_string(service.mgmt_class), fault),
                std::errc::invalid_argument);
        }
        umad_reg_attr wanted{};
        wanted.mgmt_class = static_cast<u8>(service.mgmt_class);
        wanted.mgmt_class_version = service.version;
        wanted.oui = service.oui;
        wanted.rmpp_version = uses_rmpp(service.mgmt_class) ? 1 : 0;
        if (takes) {
            const unsigned bit = static_cast<u8>(*takes) % response_bit;
            wanted.method_mask[bit / 64] = u64{1} << bit % 64;
        }
        u32 agent = 0;
        const int cause = umad_register2(id(), &wanted, &agent);
        if (cause != 0) return why_no_agent(service.mgmt_class, takes, cause);
        agents_.push_back({service, takes, static_cast<int>(agent)});
        return success();
    }

    Handle<umad_close_port> id_;
    std::vector<Agent> agents_;
};

}  // namespace ibwire::detail
