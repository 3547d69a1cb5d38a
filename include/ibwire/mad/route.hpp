// The way of a directed-route SMP, which reaches a node that has no LID.
#pragma once

#include <ibwire/mad/headers.hpp>

namespace ibwire {

/// The port by which an SMP leaves each node on its way. With none, it stays at the local node.
class Route {
public:
    static constexpr std::size_t most_hops = 63;

    /// The ports of a route, in order. It is a copy, and so may outlive the route.
    class Ports {
    public:
        constexpr std::size_t size() const { return size_; }
        constexpr bool empty() const { return size_ == 0; }
        constexpr u8 back() const { return (*this)[size() - 1]; }
        constexpr auto begin() const { return IndexIterator<Ports>{*this, 0}; }
        constexpr auto end() const { return IndexIterator<Ports>{*this, size()}; }

        /// An index out of range is the caller's bug, and aborts.
        constexpr u8 operator[](std::size_t index) const {
            if (index >= size()) std::abort();
            return numbers_[index];
        }

        friend constexpr bool operator==(const Ports&, const Ports&) = default;

    private:
        friend Route;

        std::array<u8, most_hops> numbers_{};
        u8 size_ = 0;
    };

    /// As infiniband-diags write it: "0,1,3", where the 0 stands for the local node.
    static std::optional<Route> parse(std::string_view text) {
        std::string ports;
        const auto take = [&](u8 port) { ports += static_cast<char>(port); };
        if (!detail::parse_byte_list(text, ",", take) || ports[0] != 0) return std::nullopt;
        std::optional route = Route{};
        for (std::size_t hop = 1; route && hop < ports.size(); ++hop) {
            route = route->then(static_cast<u8>(ports[hop]));
        }
        return route;
    }

    /// One hop further. Nothing if an SMP has no room for it.
    constexpr std::optional<Route> then(u8 port) const {
        if (hops() == most_hops) return std::nullopt;
        Route longer = *this;
        longer.ports_.numbers_[longer.ports_.size_++] = port;
        return longer;
    }

    constexpr std::size_t hops() const { return ports_.size(); }
    constexpr Ports ports() const { return ports_; }

    /// Makes a request take this route, out and back.
    constexpr void write_to(MutableView<DirectedRouteHeader> header) const {
        write_with(header, Lid::permissive);
    }

    /// The same on Omni-Path.
    constexpr void write_to(MutableView<opa::DirectedRouteHeader> header) const {
        write_with(header, opa::DirectedRouteHeader::permissive);
    }

    friend constexpr bool operator==(const Route&, const Route&) = default;

    /// The text that `parse` reads.
    friend std::string to_string(const Route& route) {
        std::string text = "0";
        for (const u8 port : route.ports_) text.append(",").append(std::to_string(port));
        return text;
    }

    template <class Traits>
    friend auto& operator<<(std::basic_ostream<char, Traits>& out, const Route& route) {
        return out << to_string(route);
    }

private:
    template <Record Header>
    constexpr void write_with(MutableView<Header> header, auto permissive) const {
        header.set(&Header::dr_slid, permissive);
        header.set(&Header::dr_dlid, permissive);
        header.set(&Header::hop_count, ports_.size_);
        for (std::size_t hop = 0; hop < hops(); ++hop) {
            header.get(&Header::initial_path).set(hop + 1, ports_[hop]);
        }
    }

    Ports ports_;
};

}  // namespace ibwire
