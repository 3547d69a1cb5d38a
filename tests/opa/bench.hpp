// libopamgt and our client side by side, before one SA.
#pragma once

#include <ibwire/client/client.hpp>
#include <ibwire/client/opa_queries.hpp>

#include <doctest/doctest.h>

#include <set>

// clang-format off
#include "opa/library_fields.hpp"
// clang-format on

namespace ibwire::test {

namespace by = opa::by;

/// What the selectors ask for. The first five are of one host.
struct Sought {
    opa::Lid lid;
    Guid port_guid;
    Guid node_guid;
    Guid system_image_guid;
    std::string name;
    Lid short_lid;  ///< Its LID too, where a record has 16 bits.
    opa::Lid switch_lid;
    Gid source;
    opa::Lid subscriber;
    Gid mgid;
    opa::Lid mlid;
    PKey p_key;
    u8 sl;
    u8 base_sl;
    u64 service_id;
    u16 vf_index;
    std::string vf_name;
    std::string device_group;
    u32 flow_label;
    Mtu mtu;

    Gid destination() const { return {source.prefix, port_guid}; }
};

inline IB_GID theirs(Gid gid) {
    IB_GID converted{};
    converted.Type.Global.SubnetPrefix = gid.prefix;
    converted.Type.Global.InterfaceID = gid.guid.value();
    return converted;
}

/// One of their selectors. `fill` is given its union of values, which is called `v` in `SELECT`.
omgt_sa_selector_t selector(QUERY_INPUT_TYPE type, auto fill) {
    omgt_sa_selector_t made;
    std::memset(&made, 0, sizeof made);
    made.InputType = type;
    fill(made.InputValue);
    return made;
}

#define SELECT(type, ...) selector(InputType##type, [&]([[maybe_unused]] auto& v) { __VA_ARGS__; })

template <class Theirs>
using Function = OMGT_STATUS_T (*)(omgt_port*, omgt_sa_selector_t*, int32_t*, Theirs**);

/// One record, or one value of a projection, from either library.
template <class T>
Fields fields_of(const T& item) {
    Fields fields;
    if constexpr (requires { typename T::record_type; })
        read(info<typename T::record_type>, item.bytes(), fields);
    else if constexpr (StrongNumber<T>) fields["value"] = {item.value()};
    else if constexpr (std::integral<T>) fields["value"] = {item};
    else if constexpr (std::convertible_to<T, std::string_view>)
        fields["value"] = numbers(std::as_bytes(std::span{std::string_view{item}}));
    else if constexpr (std::same_as<T, STL_NODE_DESCRIPTION>)
        return fields_of(TextView<u8>{item.NodeString});
    else read(item, fields);
    return fields;
}

inline std::string listed(const std::vector<u64>& values) {
    std::string text;
    for (const u64 value : values) text += to_hex(value) + ' ';
    return text;
}

class Bench {
public:
    Bench(Client client, Sought sought) : at{std::move(sought)}, client_{std::move(client)} {}
    Bench(const Bench&) = delete;
    virtual ~Bench() { omgt_close_port(library); }

    template <class Theirs, class R, class T>
    void agree(Function<Theirs> function, omgt_sa_selector_t their_selector,
               const Call<R, T>& call) {
        using Answer =
            std::conditional_t<std::same_as<T, Records<opa::TraceRecord>>, opa::TraceRecord, R>;
        INFO(Answer::about.name << ", selector " << their_selector.InputType);
        const Mad request = *Mad::over(call.mad.bytes());
        prepare(attribute_info<Answer>, request);
        const auto ours = [&] {
            const Result<T> found = client_.call(call);
            REQUIRE_MESSAGE(found, found.error().message);
            std::vector<Fields> records;
            for (const auto& record : *found) records.push_back(fields_of(record));
            return records;
        };
        const std::vector<Fields> before = ours();

        int32_t count = 0;
        Theirs* records = nullptr;
        REQUIRE(function(library, &their_selector, &count, &records) == OMGT_STATUS_SUCCESS);
        std::vector<Fields> expected;
        for (const Theirs& record : std::span{records, records + count})
            expected.push_back(fields_of(record));
        omgt_sa_free_records(records);
        check_sent(request);

        CHECK(expected.empty() == stays_empty(Answer::attribute));
        if (before != expected) compare(before, expected, ours());
        ++pairs;
        functions.insert(reinterpret_cast<void*>(function));
    }

    /// For a record that has no selector but, perhaps, a LID: by default a switch's.
    template <class R, class Theirs>
    void agree(Function<Theirs> function, [[maybe_unused]] std::optional<opa::Lid> of = {}) {
        agree(function, SELECT(NoInput), opa::records<R>());
        // Every such member of their union has the LID at its start.
        if constexpr (opa::SelectorOf<by::Lid, R>) {
            const opa::Lid lid = of.value_or(at.switch_lid);
            agree(function, SELECT(Lid, v.PortInfoRecord.Lid = lid.value()),
                  opa::records<R>(by::Lid{lid}));
        }
    }

    template <class Theirs>
    void agree_on_nodes(Function<Theirs> function, auto call) {
        agree(function, SELECT(NoInput), call(by::All{}));
        agree(function, SELECT(Lid, v.NodeRecord.Lid = at.lid.value()), call(by::Lid{at.lid}));
        agree(function, SELECT(PortGuid, v.NodeRecord.PortGUID = at.port_guid.value()),
              call(by::PortGuid{at.port_guid}));
        agree(function, SELECT(NodeGuid, v.NodeRecord.NodeGUID = at.node_guid.value()),
              call(by::NodeGuid{at.node_guid}));
        agree(function,
              SELECT(SystemImageGuid, v.NodeRecord.SystemImageGUID = at.system_image_guid.value()),
              call(by::SystemImageGuid{at.system_image_guid}));
        agree(function, SELECT(NodeType, v.NodeRecord.NodeType = IBA_NODE_SWITCH),
              call(by::NodeType{NodeType::switch_}));
        agree(function, SELECT(NodeDesc, std::strcpy(v.NodeRecord.NodeDesc, at.name.c_str())),
              call(*by::NodeDescription::from(at.name)));
    }

    const Sought at;
    omgt_port* library = nullptr;
    std::size_t pairs = 0;
    std::set<void*> functions;

protected:
    /// Before either library asks for records of `answer`.
    virtual void prepare(const AttributeInfo& /*answer*/, Mad /*request*/) {}

    /// opa-fm reads this map only from ports that say they have one, and none does.
    virtual bool stays_empty(Attribute answer) const {
        return answer == opa::SCtoVLrMappingTableRecord::attribute;
    }

    /// After libopamgt has sent its counterpart of `request`.
    virtual void check_sent(Mad /*request*/) {}

private:
    /// We asked before and after them, so a clock or a count that moves must lie in between.
    static void compare(const std::vector<Fields>& before, const std::vector<Fields>& expected,
                        const std::vector<Fields>& after) {
        REQUIRE(before.size() == expected.size());
        REQUIRE(after.size() == expected.size());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            CHECK(before[i].size() == expected[i].size());
            for (const auto& field : before[i]) {
                INFO(field.first);
                REQUIRE(expected[i].contains(field.first));
                const std::vector<u64>& value = expected[i].at(field.first);
                const auto [low, high] = std::minmax(field.second, after[i].at(field.first));
                if (value < low || high < value) REQUIRE(listed(field.second) == listed(value));
            }
        }
    }

    Client client_;
};

}  // namespace ibwire::test
