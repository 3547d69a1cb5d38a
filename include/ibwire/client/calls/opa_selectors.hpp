// What an Omni-Path query can select by, and which records take which selector.
#pragma once

#include <ibwire/client/calls/query.hpp>
#include <ibwire/ibwire.hpp>

namespace ibwire::opa {

namespace by {

/// A selector whose value may be too wide. Like `set`, its constructor takes only what is sure to
/// fit; `from` takes anything else, and may refuse. Text is borrowed until the query is made.
template <class Tag, class T, unsigned Width>
struct Bounded {
    constexpr explicit Bounded(Fitting<T, Width> fitting) : value{fitting} {}

    template <detail::Accepted<T, Width> V>
    static constexpr std::optional<Bounded> from(const V& given) {
        const auto [wire, fits] = detail::encode<T, Width>(given);
        if (!fits) return std::nullopt;
        Bounded selector = blank();
        selector.value.wire = wire;
        return selector;
    }

    Fitting<T, Width> value;

private:
    static constexpr Bounded blank() {
        if constexpr (NumberCoded<T>) return Bounded{0};
        else return Bounded{""};
    }
};

// clang-format off
struct All {};  ///< Every record.
struct Lid             { opa::Lid value; };  ///< A port's LID.
struct IbLid           { ibwire::Lid value; };  ///< For the records that have InfiniBand's form.
struct PortGuid        { Guid value; };  ///< A port's GUID.
struct NodeGuid        { Guid value; };  ///< A node's GUID.
struct SystemImageGuid { Guid value; };  ///< The GUID that a system's nodes share.
struct NodeType        { ibwire::NodeType value; };  ///< Hosts or switches.
struct PortGid         { Gid value; };  ///< A port's GID.
struct McGid           { Gid value; };  ///< A multicast group.
struct PKey            { ibwire::PKey value; };  ///< A partition.
struct ServiceId       { u64 value; };  ///< A service.
struct Index           { u16 value; };  ///< A virtual fabric's number.
using NodeDescription = Bounded<struct NodeDescriptionTag, Text, 512>;
using DeviceGroup     = Bounded<struct DeviceGroupTag, Text, 512>;
using VFName          = Bounded<struct VFNameTag, Text, 512>;
using SL              = Bounded<struct SLTag, u8, 4>;
using BaseSL          = Bounded<struct SLTag, u8, 5>;  ///< A virtual fabric's, of which there are 32.
// clang-format on

}  // namespace by

/// The field that selector `S` sets in a record `R`, and the nested record that holds it, if any.
template <class R, class S>
struct Selects;

/// A `Selects` that sets one field.
template <auto... Path>
struct FieldAt {
    template <class R>
    static constexpr void apply(Query<R>& query, const auto& selector) {
        query.set(Path..., selector.value);
    }
};

template <class R>
struct Selects<R, by::All> {
    static constexpr void apply(Query<R>& /*query*/, by::All /*selector*/) {}
};

/// As in libopamgt, the one list that cannot be asked for by LID is that of subnet managers.
template <class R>
    requires(R::attribute.dialect == Dialect::omni_path && !std::same_as<R, SMInfoRecord> &&
             requires { &R::lid; })
struct Selects<R, by::Lid> : FieldAt<&R::lid> {};

// clang-format off
template <> struct Selects<PortInfoRecord, by::Lid>   : FieldAt<&PortInfoRecord::endport_lid> {};
template <> struct Selects<LinkRecord, by::Lid>       : FieldAt<&LinkRecord::from_lid> {};
template <> struct Selects<SwitchCostRecord, by::Lid> : FieldAt<&SwitchCostRecord::slid> {};
template <> struct Selects<InformInfoRecord, by::Lid> : FieldAt<&InformInfoRecord::subscriber_lid> {};

template <> struct Selects<NodeRecord, by::PortGuid>
    : FieldAt<&NodeRecord::node_info, &NodeInfo::port_guid> {};
template <> struct Selects<NodeRecord, by::NodeGuid>
    : FieldAt<&NodeRecord::node_info, &NodeInfo::node_guid> {};
template <> struct Selects<NodeRecord, by::SystemImageGuid>
    : FieldAt<&NodeRecord::node_info, &NodeInfo::system_image_guid> {};
template <> struct Selects<NodeRecord, by::NodeType>
    : FieldAt<&NodeRecord::node_info, &NodeInfo::node_type> {};
template <> struct Selects<NodeRecord, by::NodeDescription>
    : FieldAt<&NodeRecord::node_description> {};

template <> struct Selects<DeviceGroupMemberRecord, by::PortGuid>
    : FieldAt<&DeviceGroupMemberRecord::guid> {};
template <> struct Selects<DeviceGroupMemberRecord, by::NodeDescription>
    : FieldAt<&DeviceGroupMemberRecord::node_description> {};
template <> struct Selects<DeviceGroupMemberRecord, by::DeviceGroup>
    : FieldAt<&DeviceGroupMemberRecord::device_group_name> {};

template <> struct Selects<VFInfoRecord, by::Index>     : FieldAt<&VFInfoRecord::vf_index> {};
template <> struct Selects<VFInfoRecord, by::PKey>      : FieldAt<&VFInfoRecord::p_key> {};
template <> struct Selects<VFInfoRecord, by::VFName>    : FieldAt<&VFInfoRecord::vf_name> {};
template <> struct Selects<VFInfoRecord, by::ServiceId> : FieldAt<&VFInfoRecord::service_id> {};
template <> struct Selects<VFInfoRecord, by::McGid>     : FieldAt<&VFInfoRecord::mgid> {};
template <> struct Selects<VFInfoRecord, by::BaseSL>    : FieldAt<&VFInfoRecord::sl_base> {};

template <> struct Selects<PathRecord, by::PortGid>   : FieldAt<&PathRecord::dgid> {};
template <> struct Selects<PathRecord, by::IbLid>     : FieldAt<&PathRecord::dlid> {};
template <> struct Selects<PathRecord, by::PKey>      : FieldAt<&PathRecord::p_key> {};
template <> struct Selects<PathRecord, by::SL>        : FieldAt<&PathRecord::sl> {};
template <> struct Selects<PathRecord, by::ServiceId> : FieldAt<&PathRecord::service_id> {};

template <> struct Selects<MCMemberRecord, by::PortGid> : FieldAt<&MCMemberRecord::port_gid> {};
template <> struct Selects<MCMemberRecord, by::McGid>   : FieldAt<&MCMemberRecord::mgid> {};
template <> struct Selects<MCMemberRecord, by::IbLid>   : FieldAt<&MCMemberRecord::mlid> {};
template <> struct Selects<MCMemberRecord, by::PKey>    : FieldAt<&MCMemberRecord::p_key> {};
template <> struct Selects<MCMemberRecord, by::SL>      : FieldAt<&MCMemberRecord::sl> {};

template <> struct Selects<ServiceRecord, by::PortGid>   : FieldAt<&ServiceRecord::service_gid> {};
template <> struct Selects<ServiceRecord, by::ServiceId> : FieldAt<&ServiceRecord::service_id> {};

// Only InfiniBand's form of the record has the subscriber's GID.
template <> struct Selects<ibwire::InformInfoRecord, by::PortGid>
    : FieldAt<&ibwire::InformInfoRecord::subscriber_gid> {};
// clang-format on

/// The destination is on the source's subnet.
template <>
struct Selects<PathRecord, by::PortGuid> {
    static constexpr void apply(Query<PathRecord>& query, by::PortGuid selector) {
        query.set(&PathRecord::dgid,
                  Gid{query.record().get(&PathRecord::sgid).prefix, selector.value});
    }
};

/// A selector that the record `R` takes.
template <class S, class R>
concept SelectorOf = requires { sizeof(Selects<R, S>); };

}  // namespace ibwire::opa
