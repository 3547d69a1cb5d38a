// One attribute that an Omni-Path node is asked for: a whole SMP's, or a part of an Aggregate.
#pragma once

#include <ibwire/adapters/fake/detail/opa/port_change.hpp>

namespace ibwire::fake::detail::omni_path {

/// The ports or blocks that a modifier selects.
struct Run {
    u32 first = 0;
    u32 count = 1;
    u32 end = 1;          ///< One past the last that the node has.
    bool to_end = false;  ///< A Set repeats its records for all that follow.
};

struct Request {
    static constexpr Status invalid = Status::invalid_field;

    State state;
    const NodePort& entry;
    const AttributeInfo& about;
    bool is_set;
    u32 modifier;
    ByteSpan asked;            ///< The data that came, which only a Set has need of.
    MutableByteSpan answer;    ///< It starts as zeros.
    std::size_t answered = 0;  ///< How many of its bytes count.
    const NodePort& end_port = state.fabric().end_port_of(entry);
    const Node& node = state.fabric().node_of(entry);

    bool has(u32 flag) const { return (modifier & flag) != 0; }
    u32 part(u32 Modifier::* bits) const {
        return Modifier::read(modifier, about.usage.modifier.*bits);
    }
    u32 count() const { return part(&Modifier::count_bits); }
    u32 block() const { return part(&Modifier::block_bits); }

    /// `all` is the flag for every port from the first on. A host takes no notice of the number: it
    /// means the port that the request came in by.
    Run ports(u32 all, u32 Modifier::* first = &Modifier::port_bits) const {
        if (!node.is_switch()) return {entry.number, count(), entry.number + 1U};
        return {part(first), count(), node.port_count + 1U, has(all)};
    }

    /// Of a table that has `entries` in all, and `per_block` in each block.
    template <Record R>
    Run blocks(u32 entries, u32 per_block) const {
        return {block(), count(), (entries + per_block - 1) / per_block, has(R::all_blocks)};
    }

    const NodePort& port(u32 number) const { return *state.fabric().port(node, number); }

    /// Whether there is room for an answer of `size` bytes, and a Set has brought as many.
    bool reserve(std::size_t size) {
        if (size > answer.size() || (is_set && size > asked.size())) return false;
        return answered = size, true;
    }

    Status with(ByteSpan record) {
        if (!reserve(record.size())) return invalid;
        std::ranges::copy(record, answer.begin());
        return Status::success;
    }

    /// Calls `set(number, record)` for each of a run until one gives false, and then answers with
    /// each `get(number)`. So a refusal too shows how things stand.
    template <Record R>
    Status each(Run run, auto set, auto get) {
        const std::size_t stride = about.extent(nullptr, modifier);
        if (run.count == 0 || u64{run.first} + run.count > run.end || (run.to_end && !is_set) ||
            !reserve(stride * (run.count - 1) + R::wire_size))
            return invalid;
        answered = std::min(stride * run.count, answer.size());
        const u32 changed = !is_set ? 0 : run.to_end ? run.end - run.first : run.count;
        bool is_valid = true;
        for (u32 i = 0; is_valid && i < changed; ++i)
            is_valid =
                set(run.first + i, Value<R>{*view<R>(asked.subspan(i % run.count * stride))});
        for (u32 i = 0; i < run.count; ++i) {
            const Value<R> now = get(run.first + i);
            std::ranges::copy(now.bytes(), answer.subspan(i * stride).begin());
        }
        return is_valid ? Status::success : invalid;
    }

    /// A table with a block for each port.
    template <Record R>
    Status of_ports(Run run) {
        return each<R>(
            run,
            [&](u32 n, const Value<R>& next) { return state.write(port(n), block(), next), true; },
            [&](u32 n) { return state.read<R>(port(n), block()); });
    }

    /// A table of the whole node. `key(number)` is the block as `State` has it.
    template <Record R>
    Status of_node(Run run, auto key) {
        return each<R>(
            run,
            [&](u32 n, const Value<R>& next) { return state.write(end_port, key(n), next), true; },
            [&](u32 n) { return state.read<R>(end_port, key(n)); });
    }

    template <Record R>
    Status of_node(Run run = {}) {
        return of_node<R>(run, std::identity{});
    }
};

}  // namespace ibwire::fake::detail::omni_path
