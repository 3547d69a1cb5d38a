// The attributes that have been set. All others are worked out when they are read.
#pragma once

#include <ibwire/core/value.hpp>
#include <ibwire/fabric/topology.hpp>
#include <ibwire/ib/port.hpp>

#include <algorithm>
#include <map>

namespace ibwire::fake::detail {

class Store {
public:
    /// An SMP's payload.
    using Block = std::array<std::byte, 64>;

    /// One attribute of a port, or one block of a table.
    struct Key {
        const NodePort& port;
        u16 attribute;
        u32 block = 0;
    };

    explicit Store(const Topology& topology) : topology_{topology} {}

    /// Null if it was never set.
    Block* find(const Key& key) {
        if (nodes_.empty()) return nullptr;
        if (is_busiest(key)) return shortcuts_[topology_.index_of(key.port)];
        const auto found = nodes_[key.port.node].find(packed(key));
        return found != nodes_[key.port.node].end() ? &found->second : nullptr;
    }

    /// Whether any block of it was set.
    bool has(const NodePort& port, u16 attribute) const {
        if (nodes_.empty()) return false;
        if (is_busiest({port, attribute})) return shortcuts_[topology_.index_of(port)] != nullptr;
        const u64 first = packed({port, attribute});
        const auto found = nodes_[port.node].lower_bound(first);
        return found != nodes_[port.node].end() && found->first >> 32 == first >> 32;
    }

    /// The block stays where it is until it is erased.
    Block& put(const Key& key, ByteSpan record) {
        nodes_.resize(topology_.nodes().size());
        shortcuts_.resize(topology_.ports().size());
        Block made{};
        std::copy(record.begin(), record.end(), made.begin());
        Block& kept = nodes_[key.port.node][packed(key)] = made;
        if (is_busiest(key)) shortcuts_[topology_.index_of(key.port)] = &kept;
        return kept;
    }

    /// Calls `keep(key, block)` for all that was set, and erases that for which it gives false.
    void revise(auto keep) {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            for (auto each = nodes_[node].begin(); each != nodes_[node].end();) {
                const u64 bits = each->first;
                const Key key{*topology_.port(topology_.nodes()[node], bits >> 32 & 0xFF),
                              static_cast<u16>(bits >> 40), static_cast<u32>(bits)};
                const bool stays = keep(key, each->second);
                if (!stays && is_busiest(key)) shortcuts_[topology_.index_of(key.port)] = nullptr;
                each = stays ? std::next(each) : nodes_[node].erase(each);
            }
        }
    }

private:
    static u64 packed(const Key& key) {
        return u64{key.attribute} << 40 | u64{key.port.number} << 32 | key.block;
    }

    /// Every SMP reads a PortInfo, for its M_Key, so that is found without a search.
    static bool is_busiest(const Key& key) {
        return key.attribute == PortInfo::attribute.id && key.block == 0;
    }

    const Topology& topology_;
    std::vector<Block*> shortcuts_;            ///< To that attribute of each port.
    std::vector<std::map<u64, Block>> nodes_;  ///< Empty until the first Set.
};

}  // namespace ibwire::fake::detail
