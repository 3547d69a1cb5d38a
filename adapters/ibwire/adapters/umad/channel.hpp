// One open umad file and the agents registered on it.
#pragma once

#include <ibwire/adapters/umad/devices.hpp>
#include <ibwire/mad/mad.hpp>

#include <fcntl.h>

namespace ibwire::detail {

class UmadChannel {
public:
    static Result<UmadChannel> open(const LocalPort& port) {
        errno = 0;
        const int id = umad_open_port(port.device.c_str(), static_cast<int>(port.number));
        if (id < 0) return why_not_open(port, id == -EIO && errno != 0 ? errno : -id);
        fcntl(umad_get_fd(id), F_SETFD, FD_CLOEXEC);
        return UmadChannel{id};
    }

    int id() const { return *id_; }

    /// The agent that sends `mad`, registered on first use.
    Result<int> agent_for(Mad mad) {
        Service service{mad.mgmt_class(), mad.header().get(&MadHeader::class_version)};
        if (is_oui_vendor(service.mgmt_class)) {
            service.oui = view<VendorHeader>(mad.bytes())->get(&VendorHeader::oui);
        }
        // The kernel hands the ACKs of a long reply to the agent that took the request.
        const auto answers = [&](const Agent& agent) {
            return agent.service == service && agent.takes &&
                   response_to(*agent.takes) == mad.method();
        };
        auto agent = std::ranges::find_if(agents_, answers);
        if (agent == agents_.end()) agent = std::ranges::find(agents_, service, &Agent::service);
        return agent != agents_.end() ? agent->id : add_agent(service, std::nullopt);
    }

    Result<> listen(MgmtClass mgmt_class, u8 version, Method method) {
        const Service service{mgmt_class, version};
        const auto takes_it = [&](const Agent& agent) {
            return agent.service == service && agent.takes == method;
        };
        if (std::ranges::any_of(agents_, takes_it)) return success();
        const Result<int> added = add_agent(service, method);
        return added ? success() : added.error();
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

    explicit UmadChannel(int id) : id_{id} {}

    static Error why_not_open(const LocalPort& port, int cause) {
        const auto advise = [&](const std::string& advice) {
            return Error::transport("cannot open " + port.name() + ": " + advice, std::errc{cause});
        };
        switch (cause) {
        case EOPNOTSUPP: return advise("ib_umad is not loaded: run `modprobe ib_umad` as root");
        case EACCES:
        case EPERM:
            return advise("no permission: run as root, or get access to /dev/infiniband/umad*");
        case ENOENT:
            return advise("its /dev/infiniband/umad* file is missing: pass it to this container");
        case EINVAL: return advise("it takes no management datagrams: choose another port");
        default: return os_error("cannot open " + port.name(), cause);
        }
    }

    Result<int> add_agent(Service service, std::optional<Method> takes) {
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
        if (cause == 0)
            return agents_.emplace_back(Agent{service, takes, static_cast<int>(agent)}).id;

        const std::string name = to_string(service.mgmt_class);
        if (takes && cause == EINVAL) {
            return Error::transport("another program already takes " + name + " " +
                                        to_string(*takes) + " on this port, and only one may",
                                    std::errc::address_in_use);
        }
        if (is_smp(service.mgmt_class) && cause == EPROTONOSUPPORT) {
            return Error::transport("this port cannot send SMPs: it has no QP0", std::errc{cause});
        }
        return os_error("cannot register for class " + name, cause);
    }

    Handle<umad_close_port> id_;
    std::vector<Agent> agents_;
};

}  // namespace ibwire::detail
