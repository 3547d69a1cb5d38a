// Which local port to open, or what to tell the user if there is none.
#pragma once

#include <ibwire/adapters/umad/devices.hpp>

namespace ibwire {

/// What is left unset matches any port. The first match that can be used is chosen.
struct PortChoice {
    std::string device{};
    std::optional<unsigned> number{};
    std::optional<Guid> guid{};  ///< The port's, not the node's.
    /// False also takes a port that is not active, where directed routes still work, and an
    /// Ethernet port that is named by its device or GUID.
    bool needs_sm = true;
};

/// Newer adapters show one port as two devices, one for SMPs and one for all other classes.
struct ChosenPort {
    LocalPort general;
    std::optional<LocalPort> smi;  ///< Only on such a split port.
};

namespace detail {

inline bool matches(const PortChoice& choice, const LocalPort& port) {
    return (choice.device.empty() || choice.device == port.device) &&
           choice.number.value_or(port.number) == port.number &&
           choice.guid.value_or(port.guid) == port.guid;
}

inline ChosenPort with_other_half(const LocalPort& port, std::span<const LocalPort> all) {
    const LocalPort* other = nullptr;
    for (const LocalPort& candidate : all) {
        const bool is_half = candidate.guid == port.guid && port.guid != Guid{} &&
                             candidate.device != port.device && !candidate.is_ethernet &&
                             candidate.sends_smps != port.sends_smps;
        if (is_half && (other == nullptr || candidate.state > other->state)) other = &candidate;
    }
    if (other == nullptr || port.is_ethernet) return {port, std::nullopt};
    return port.sends_smps ? ChosenPort{*other, port} : ChosenPort{port, *other};
}

/// From worst to best.
enum class Readiness { ethernet, down, unmanaged, ready };

inline Readiness readiness(const LocalPort& port) {
    if (port.is_ethernet) return Readiness::ethernet;
    if (port.state <= PortState::down) return Readiness::down;
    const bool managed = port.state >= PortState::active && (port.sm_lid != Lid{} || port.sm_gid);
    return managed ? Readiness::ready : Readiness::unmanaged;
}

inline Error why_not_ready(const LocalPort& port) {
    switch (readiness(port)) {
    case Readiness::ethernet:
        return Error::transport(port.name() + " is an Ethernet port, which has no subnet manager: "
                                              "use an InfiniBand or Omni-Path port",
                                std::errc::protocol_not_supported);
    case Readiness::down:
        return Error::transport(port.name() + " is down (" + to_string(port.physical_state) +
                                    "): check its cable, and that both ends are enabled",
                                std::errc::network_down);
    default:
        return Error::transport("no subnet manager has set up " + port.name() +
                                    ": start one, such as opensm, on this fabric",
                                std::errc::network_unreachable);
    }
}

inline Error why_no_match(const PortChoice& choice, std::span<const Device> devices) {
    if (devices.empty()) {
        return Error::transport("no InfiniBand device: check that its driver, such as mlx5_ib, is "
                                "loaded, and that " SYS_INFINIBAND " is visible here",
                                std::errc::no_such_device);
    }
    std::string wanted = choice.device.empty() ? "port" : choice.device + " port";
    if (choice.number) wanted += " " + std::to_string(*choice.number);
    if (choice.guid) wanted += " with GUID " + to_string(*choice.guid);
    std::string present;
    for (const Device& device : devices) {
        if (device.error && (choice.device.empty() || choice.device == device.name)) {
            return *device.error;
        }
        for (const LocalPort& port : device.ports) {
            present += (present.empty() ? ": choose from " : ", ") + port.name();
            if (choice.guid) present += " (" + to_string(port.guid) + ")";
        }
    }
    return Error::transport("there is no " + wanted + present, std::errc::no_such_device);
}

}  // namespace detail

inline Result<ChosenPort> choose_port(const PortChoice& choice, std::span<const Device> devices) {
    using detail::readiness;
    std::vector<LocalPort> all;
    for (const Device& device : devices) {
        all.insert(all.end(), device.ports.begin(), device.ports.end());
    }
    std::optional<ChosenPort> best;
    for (const LocalPort& port : all) {
        if (!detail::matches(choice, port)) continue;
        ChosenPort whole = detail::with_other_half(port, all);
        if (!best || readiness(whole.general) > readiness(best->general)) best = std::move(whole);
    }
    if (!best) return detail::why_no_match(choice, devices);

    const bool named = !choice.device.empty() || choice.guid;
    const bool will_do = !choice.needs_sm && (named || !best->general.is_ethernet);
    if (will_do || readiness(best->general) == detail::Readiness::ready) return *best;
    return detail::why_not_ready(best->general);
}

}  // namespace ibwire
