// The queries of an Omni-Path SA. Each sends what its counterpart in libopamgt does.
#pragma once

#include <ibwire/client/calls/opa_selectors.hpp>
#include <ibwire/client/calls/sa.hpp>

namespace ibwire::opa {

/// The SA wants to be told which part of a cable's memory to read: this is the 128 bytes that
/// describe the cable, which come back as two records.
inline constexpr Query<CableInfoRecord> cable_description =
    Query<CableInfoRecord>{}.set(&CableInfoRecord::length, 127).set(&CableInfoRecord::address, 128);

/// Up to 32 reversible paths from `source`.
constexpr Query<PathRecord> paths_from(Gid source) {
    return Query<PathRecord>{}
        .set(&PathRecord::sgid, source)
        .set(&PathRecord::reversible, true)
        .set(&PathRecord::numb_path, 32);
}

/// What a query for `R` holds before any selector narrows it.
template <Record R>
inline constexpr Query<R> unnarrowed{};
template <>
inline constexpr Query<CableInfoRecord> unnarrowed<CableInfoRecord> = cable_description;

/// A record that an Omni-Path SA lists. Paths and traces need a source: see `paths` and `trace`.
template <class R>
concept Listable =
    (R::attribute.dialect == Dialect::omni_path || attribute_info<R>.usage.on_omni_path) &&
    detail::mask_of(*attribute_info<R>.query().record, Role::source) == 0;

/// `query`, with the field that `selector` stands for.
template <class R, SelectorOf<R> S>
constexpr Query<R> narrowed(Query<R> query, const S& selector) {
    Selects<R, S>::apply(query, selector);
    return query;
}

/// Every record that `selector` matches.
///
///     client.call(opa::records<opa::NodeRecord>(opa::by::NodeType{NodeType::switch_}))
template <Listable R, SelectorOf<R> S = by::All>
Call<R, Records<R>> records(const S& selector = {}) {
    constexpr Method method = *attribute_info<R>.read_method();
    return sa::request(method, narrowed(unnarrowed<R>, selector), sa::read_matches<R>);
}

/// A port selector names the destination. For full control, give `sa::get_table` a query.
template <SelectorOf<PathRecord> S = by::All>
Call<PathRecord, Records<PathRecord>> paths(Gid source, const S& selector = {}) {
    return sa::get_table(narrowed(paths_from(source), selector));
}

/// The nodes along the path that `path` selects, from its source on.
template <std::same_as<TraceRecord::AskedBy> R = PathRecord>
Call<R, Records<TraceRecord>> trace(const Query<R>& path) {
    return make_call<R>({},
                        {Method::get_trace_table, path.record().bytes(), 0, path.component_mask()},
                        read_table<TraceRecord>, TraceRecord::attribute);
}

/// The same along a path from `source`.
template <class S>
    requires(std::same_as<S, by::PortGid> || std::same_as<S, by::PortGuid> ||
             std::same_as<S, by::IbLid>)
Call<PathRecord, Records<TraceRecord>> trace(Gid source, const S& destination) {
    return trace(narrowed(paths_from(source), destination));
}

/// One field of each node record, as a range that owns the records. Duplicates are kept.
template <auto... Path>
class Projection {
    struct Column {
        Table<NodeRecord> table;

        auto operator[](std::size_t index) const { return table[index].get(Path...); }
    };

public:
    explicit Projection(Records<NodeRecord> nodes) : nodes_{std::move(nodes)} {}

    template <SelectorOf<NodeRecord> S>
    static Call<NodeRecord, Projection> call(const S& selector) {
        return {records<NodeRecord>(selector).mad, read};
    }

    std::size_t size() const { return nodes_.size(); }
    bool empty() const { return nodes_.empty(); }

    /// Of a temporary, `[]` gives a copy, and what would only point into it does not compile.
    auto operator[](std::size_t index) const& { return nodes_[index].get(Path...); }
    auto operator[](std::size_t index) const&& { return Value{nodes_[index]}.get(Path...); }
    IndexIterator<Column> begin() const& { return {{nodes_.table()}, 0}; }
    IndexIterator<Column> end() const& { return {{nodes_.table()}, size()}; }
    void begin() const&& = delete;
    void end() const&& = delete;

    using Temporary = detail::SizeOnly<Projection>;

private:
    static Result<Projection> read(const Reply& reply) {
        Result<Records<NodeRecord>> nodes = sa::read_matches<NodeRecord>(reply);
        if (!nodes) return nodes.error();
        return Projection{std::move(*nodes)};
    }

    Records<NodeRecord> nodes_;
};

template <SelectorOf<NodeRecord> S = by::All>
auto lids(const S& selector = {}) {
    return Projection<&NodeRecord::lid>::call(selector);
}

template <SelectorOf<NodeRecord> S = by::All>
auto node_descriptions(const S& selector = {}) {
    return Projection<&NodeRecord::node_description>::call(selector);
}

template <SelectorOf<NodeRecord> S = by::All>
auto system_image_guids(const S& selector = {}) {
    return Projection<&NodeRecord::node_info, &NodeInfo::system_image_guid>::call(selector);
}

template <SelectorOf<NodeRecord> S = by::All>
auto node_guids(const S& selector = {}) {
    return Projection<&NodeRecord::node_info, &NodeInfo::node_guid>::call(selector);
}

template <SelectorOf<NodeRecord> S = by::All>
auto port_guids(const S& selector = {}) {
    return Projection<&NodeRecord::node_info, &NodeInfo::port_guid>::call(selector);
}

}  // namespace ibwire::opa
