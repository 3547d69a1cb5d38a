// Which node a LID, a GUID or a route stands for.
#pragma once

#include <ibwire/fields/record_view.hpp>
#include <ibwire/mad/way.hpp>

namespace ibwire {

/// A node that has a name.
struct NamedNode {
    Guid guid;         ///< Its node GUID.
    std::string name;  ///< Text from the wire or from a file, so escape it.
};

/// The nodes that send and receive a message. Each is null if it is unknown.
struct NamedEnds {
    const NamedNode* source = nullptr;
    const NamedNode* destination = nullptr;
};

/// In JSON and CSV, the name of the node that `lid` stands for is under `lid_name`.
inline constexpr std::string_view node_name_suffix = "_name";

/// Whether a field's value may stand for a node: a LID, a GUID or a GID.
constexpr bool may_name_node(const FieldInfo& field) {
    const bool is_id =
        field.role == Role::lid || field.role == Role::guid || field.role == Role::source;
    return !field.is_array() && (is_id || field.kind == Kind::gid);
}

/// Names for the traffic of one fabric. `FabricDirectory` makes them from a topology. A look-up
/// gives null for what is unknown, and changes nothing, so threads may share a directory.
class NodeDirectory {
public:
    virtual ~NodeDirectory() = default;

    /// The node that has this LID.
    virtual const NamedNode* at(AnyLid lid) const = 0;

    /// The node that has this port GUID or node GUID.
    virtual const NamedNode* at(Guid guid) const = 0;

    /// Where a directed route ends that leaves each node by the next of `ports`. It starts at
    /// `start` or, if that is permissive, at the port where the capture was made.
    virtual const NamedNode* follow(AnyLid start, ByteSpan ports) const = 0;

    /// By the GID if there is one, since a router's LID stands for many hosts.
    const NamedNode* node_at(const Address& address) const {
        const NamedNode* const by_gid = address.gid ? at(address.gid->guid) : nullptr;
        return by_gid != nullptr ? by_gid : at(address.lid);
    }

    /// The node that a field of `record` stands for, if it `may_name_node`.
    const NamedNode* node_in(RecordView record, const FieldInfo& field) const {
        if (!may_name_node(field)) return nullptr;
        if (field.kind == Kind::gid) {
            const std::byte* const gid = field.slice(record.bytes()).data();
            return gid[0] == std::byte{0xFF} ? nullptr : at(Gid::load(gid).guid);  // A group's.
        }
        const u64 number = record.number(field);
        if (field.kind == Kind::hex) return at(Guid{number});
        return at(AnyLid::numbered(static_cast<u32>(number), field.width > 16));
    }

    /// The node that sends a message, if `source`, or else the one that receives it. The message
    /// may be routed by LID, by ports, or partly by each.
    const NamedNode* end_of(const Message& message, bool source) const {
        const Address& end = source ? message.source : message.destination;
        const auto mad = Mad::over(message.bytes);
        const auto way = mad ? captured_way_of(*mad) : std::nullopt;
        if (!way) return is_directed(message) ? nullptr : node_at(end);
        const bool is_asker = source != way->returning;
        if (is_asker) return follow(way->dr_slid, {});
        if (!way->dr_dlid.is_permissive()) return at(way->dr_dlid);
        if (way->hops > Route::most_hops || way->is_cut()) return nullptr;
        return follow(way->dr_slid.is_permissive() ? way->dr_slid : end.lid, way->ports());
    }

    /// Both ends of a message.
    NamedEnds ends_of(const Message& message) const {
        return {end_of(message, true), end_of(message, false)};
    }

private:
    /// Even if it ends inside its headers. Its LIDs may then be those of a switch on the way.
    static bool is_directed(const Message& message) {
        const auto header = view<MadHeader>(message.bytes);
        return header && header->get(&MadHeader::mgmt_class) == MgmtClass::subn_directed;
    }
};

}  // namespace ibwire
