// What the declarations of Omni-Path's records share.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>
#include <ibwire/opa/lid.hpp>

namespace ibwire::opa {

constexpr Attribute sa_attribute(u16 id) { return {MgmtClass::subn_adm, id, Dialect::omni_path}; }

constexpr Attribute smp_attribute(u16 id) { return {MgmtClass::subn, id, Dialect::omni_path}; }

/// In a modifier: how many ports or blocks an SMP carries, from the one that it names on.
inline constexpr u32 count_bits = 0xFF00'0000;

/// The modifier of an attribute that each port has one of.
inline constexpr Modifier per_port{.port_bits = 0xFF, .count_bits = count_bits};

/// In the modifier of a Set that is `per_port`: it is for every port from the one named on.
inline constexpr u32 all_ports = 0x100;

/// In the modifier of a PortInfo or PortStateInfo: a manager is starting to configure the port.
inline constexpr u32 start_of_configuration = 0x200;

/// The last member of a layout whose component mask does not follow its fields: it lists the fields
/// that a query can select, each with its bit. A nested record's own bits count from the one given.
class Selectable {
public:
    /// A field, and its bit.
    struct Component {
        std::string_view field;
        u16              bit;
    };

    constexpr Selectable(detail::Roster* record, std::initializer_list<Component> components) {
        FieldInfo* const  fields = record->signed_in;
        const std::size_t count = record->signed_in_count;
        bool              selected[detail::most_fields]{};
        // The search goes on from the last field found: a compiler is slow to compare names.
        std::size_t at = 0;
        for (const Component& component : components) {
            for (std::size_t tried = 0; fields[at].name != component.field; at = (at + 1) % count) {
                if (++tried == count) no_field_has_this_name();
            }
            fields[at].mask_bit = component.bit;
            selected[at] = true;
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (!selected[i]) fields[i].mask_bit = fields[i].mask_bits = 0;
        }
    }

private:
    /// Not constexpr, so reaching it stops compilation, and its name is the message.
    static void no_field_has_this_name() { std::abort(); }
};

inline constexpr std::string_view only_libopamgt = "One source: libopamgt.";

}  // namespace ibwire::opa
