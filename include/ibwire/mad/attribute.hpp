// What a layout says of itself as an attribute: where it travels, and how it is asked for.
#pragma once

#include <ibwire/mad/classes.hpp>

namespace ibwire {

/// Where a record travels. An id means something only with its class, versions and OUI.
struct Attribute {
    MgmtClass mgmt_class = MgmtClass::any;  ///< `subn` stands for both kinds of SMP.
    u16 id = 0;
    Dialect dialect = Dialect::infiniband;
    u8 starts_at = 0;  ///< Its byte in the MAD, if that is not the class's `data_offset`.
    u8 version = 0;    ///< Of its class, if that is not the usual `class_version`.
    u32 oui = 0;       ///< Its vendor, in a class that has an OUI. Zero stands for every vendor.

    /// The row of its class in the table of classes.
    constexpr const ClassInfo& facts() const { return class_info(mgmt_class, dialect); }

    /// Its byte in a MAD of the class `carrier`.
    constexpr std::size_t offset_in(MgmtClass carrier) const {
        return starts_at != 0 ? starts_at : data_offset(carrier, dialect);
    }

    /// The class version of a MAD that carries it.
    constexpr u8 version_in(MgmtClass carrier) const {
        return version != 0 ? version : class_version(carrier, dialect);
    }

    friend constexpr bool operator==(const Attribute&, const Attribute&) = default;
};

/// Whether an id is one of the three that mean the same in every class (IBA 13.4.8).
constexpr bool is_common_attribute(u16 id) { return id <= 0x0003; }

/// A record that declares `static constexpr Attribute attribute`, and so can be a MAD's payload.
template <class R>
concept AttributeRecord = Record<R> && requires { Attribute{R::attribute}; };

/// What an attribute's modifier holds.
enum class Modifier : u8 {
    other,           ///< Nothing, or something of the attribute's own.
    port,            ///< A port, in bits 0 to 7.
    block,           ///< A block of a table, in bits 0 to 15.
    port_and_block,  ///< A port in bits 16 to 31, and a block in bits 0 to 15.
    block_and_port,  ///< A block in bits 16 to 31, and a port in bits 0 to 15.
    two_ports,       ///< An input port in bits 8 to 15, and an output port in bits 0 to 7.
};

/// How an attribute is used. A layout that departs from the defaults declares
/// `static constexpr Usage usage`.
struct Usage {
    Methods methods = {};  ///< The requests that it takes. If empty, those usual in its class.
    Modifier modifier = Modifier::other;
    bool on_omni_path = false;  ///< An Omni-Path SA serves this InfiniBand layout too.
    /// What saquery, smpquery, ibccquery and opasaquery call it, with spaces between.
    std::string_view short_names = {};
};

/// All that a layout says of itself as an attribute, for code that works at run time.
struct AttributeInfo {
    Attribute attribute;
    const RecordInfo* record = nullptr;
    Usage usage = {};
    /// What a request for it holds, if that is another record: the layout's `AskedBy`.
    const AttributeInfo* asked_by = nullptr;
    /// What the reply to it holds, if that is another record: the layout's `AnsweredBy`.
    const AttributeInfo* answered_by = nullptr;

    /// Whether it takes a request of this method.
    constexpr bool takes(Method request) const {
        const bool usual = usage.methods.empty();
        return (usual ? class_info(attribute.mgmt_class).methods : usage.methods).has(request);
    }

    /// The method that reads all there is of it. Nothing if it is only ever sent or reported.
    constexpr std::optional<Method> read_method() const {
        for (const Method method :
             {Method::get_table, Method::get_trace_table, Method::get_multi, Method::get}) {
            if (takes(method)) return method;
        }
        return std::nullopt;
    }

    /// Whether queries select its fields with a component mask.
    constexpr bool has_mask() const {
        return attribute.mgmt_class == MgmtClass::subn_adm && !is_common_attribute(attribute.id);
    }

    /// The attribute whose record a request holds.
    constexpr const AttributeInfo& query() const { return asked_by != nullptr ? *asked_by : *this; }
};

namespace detail {
template <AttributeRecord R>
constexpr AttributeInfo describe_attribute();
}

/// The facts of `R` as an attribute. Beside `attribute` and `usage`, its layout may declare:
///
///     using AskedBy = PathRecord;      // a request for it holds one of these
///     using AnsweredBy = PathRecord;   // the reply to it holds these
template <AttributeRecord R>
inline constexpr AttributeInfo attribute_info = detail::describe_attribute<R>();

template <AttributeRecord R>
constexpr AttributeInfo detail::describe_attribute() {
    AttributeInfo facts{R::attribute, &info<R>};
    if constexpr (requires { Usage{R::usage}; }) facts.usage = R::usage;
    if constexpr (requires { typename R::AskedBy; }) {
        facts.asked_by = &attribute_info<typename R::AskedBy>;
    }
    if constexpr (requires { typename R::AnsweredBy; }) {
        facts.answered_by = &attribute_info<typename R::AnsweredBy>;
    }
    return facts;
}

}  // namespace ibwire
