#pragma once

#include <ibwire/adapters/umad/choice.hpp>
#include <ibwire/core/detail/join.hpp>

#include <infiniband/umad.h>

namespace ibwire {
namespace detail {

inline bool matches(const PortChoice& choice, const LocalPort& port) {
    return (choice.device.empty() || choice.device == port.device) &&
           choice.number.value_or(port.number) == port.number &&
           choice.guid.value_or(port.guid) == port.guid;
}

struct PortHalves {
    const LocalPort* general = nullptr;
    const LocalPort* smi = nullptr;
};

inline PortHalves with_other_half(const LocalPort& port, std::span<const Device> devices) {
    const LocalPort* other = nullptr;
    for (const Device& device : devices) {
        for (const LocalPort& each : device.ports) {
            const bool is_half = each.guid == port.guid && port.guid != Guid{} &&
                                 each.device != port.device && !each.is_ethernet &&
                                 each.sends_smps != port.sends_smps;
            if (is_half && (other == nullptr || each.state > other->state)) other = &each;
        }
    }
    if (other == nullptr || port.is_ethernet) return {&port};
    return port.sends_smps ? PortHalves{other, &port} : PortHalves{&port, other};
}

/// From worst to best.
enum class Readiness { ethernet, down, unmanaged, ready };

inline Readiness readiness(const LocalPort& port) {
    if (port.is_ethernet) return Readiness::ethernet;
    if (port.state <= PortState::down) return Readiness::down;
    const bool managed = port.state >= PortState::active && (port.sm_lid != Lid{} || port.sm_gid);
    return managed ? Readiness::ready : Readiness::unmanaged;
}

[[gnu::cold]] inline Error why_not_ready(const LocalPort& port) {
    const std::string name = port.name();
    switch (readiness(port)) {
    case Readiness::ethernet:
        return Error::transport(join(name, " is an Ethernet port, which has no subnet manager: "
                                           "use an InfiniBand or Omni-Path port"),
                                std::errc::protocol_not_supported);
    case Readiness::down:
        return Error::transport(join(name, " is down (", to_string(port.physical_state),
                                     "): check its cable, and that both ends are enabled"),
                                std::errc::network_down);
    default:
        return Error::transport(join("no subnet manager has set up ", name,
                                     ": start one, such as opensm, on this fabric"),
                                std::errc::network_unreachable);
    }
}

[[gnu::cold]] inline Error why_no_match(const PortChoice& choice, std::span<const Device> devices) {
    if (devices.empty()) {
        return Error::transport("no InfiniBand device: check that its driver, such as mlx5_ib, is "
                                "loaded, and that " SYS_INFINIBAND " is visible here",
                                std::errc::no_such_device);
    }
    std::string text =
        join("there is no ", choice.device, choice.device.empty() ? "port" : " port");
    if (choice.number) text += join(" ", *choice.number);
    if (choice.guid) text += join(" with GUID ", to_string(*choice.guid));
    const char* separator = ": choose from ";
    for (const Device& device : devices) {
        if (device.error && (choice.device.empty() || choice.device == device.name)) {
            return *device.error;
        }
        for (const LocalPort& port : device.ports) {
            text += join(std::exchange(separator, ", "), port.name());
            if (choice.guid) text += join(" (", to_string(port.guid), ")");
        }
    }
    return Error::transport(std::move(text), std::errc::no_such_device);
}

}  // namespace detail

[[gnu::cold]] IBWIRE_INLINE Result<ChosenPort> choose_port(const PortChoice& choice,
                                                           std::span<const Device> devices) {
    using detail::readiness;
    detail::PortHalves best;
    for (const Device& device : devices) {
        for (const LocalPort& port : device.ports) {
            if (!detail::matches(choice, port)) continue;
            const detail::PortHalves whole = detail::with_other_half(port, devices);
            if (best.general == nullptr || readiness(*whole.general) > readiness(*best.general)) {
                best = whole;
            }
        }
    }
    if (best.general == nullptr) return detail::why_no_match(choice, devices);

    const bool named = !choice.device.empty() || choice.guid;
    const bool will_do = !choice.needs_sm && (named || !best.general->is_ethernet);
    if (!will_do && readiness(*best.general) != detail::Readiness::ready) {
        return detail::why_not_ready(*best.general);
    }
    ChosenPort chosen{*best.general, std::nullopt};
    if (best.smi != nullptr) chosen.smi.emplace(*best.smi);
    return chosen;
}

}  // namespace ibwire
