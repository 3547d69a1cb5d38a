// The table of management classes: all that ibwire knows of a class, whatever its attribute.
#pragma once

#include <ibwire/mad/headers.hpp>

namespace ibwire {

/// One row of the table, which `class_info` finds.
struct ClassInfo {
    /// What sets a class apart.
    enum Trait : u8 {
        rmpp = 1,          ///< It has an RMPP header, and so messages of any length.
        oui = 2,           ///< Its header names a vendor, and its attributes are that vendor's.
        vendor = 4,        ///< The specification leaves its attributes to vendors.
        asks_in_data = 8,  ///< The payload of a Get says what is wanted.
        tables = 16,       ///< It answers with tables, whose stride is where the SA has it.
    };

    u8 version = 1;       ///< The one that an attribute has, unless its layout names another.
    u8 data_offset = 24;  ///< The size of the headers, which is where the attribute starts.
    u8 traits = 0;
    u8 key_offset = 0;  ///< The byte at which the header has an 8-byte key, or zero if it has none.
    /// Those that an attribute takes, unless its layout names others.
    Methods methods = {Method::get, Method::set};
    /// What the class adds to the common header, or null. A vendor's key lies within the data.
    const RecordInfo* header = nullptr;

    /// Whether the class has `trait`.
    constexpr bool has(Trait trait) const { return (traits & trait) != 0; }

    /// Whether the key takes the first bytes of the data, as a vendor's does. Nothing then says
    /// where an attribute lies that all classes share.
    constexpr bool has_key_in_data() const { return key_offset == data_offset; }
};

namespace detail {

struct ClassRow {
    u8 first;
    u8 last;
    ClassInfo facts;
    Dialect dialect = Dialect::infiniband;
};

constexpr ClassInfo bare(u8 version, u8 data_offset, unsigned traits = 0,
                         Methods methods = {Method::get, Method::set}) {
    return {version, data_offset, static_cast<u8>(traits), 0, methods};
}

template <Record Header>
constexpr ClassInfo with(ClassInfo facts) {
    facts.header = &info<Header>;
    for (const FieldInfo& field : fields<Header>) {
        if (field.secret) facts.key_offset = static_cast<u8>(field.offset / 8);
    }
    return facts;
}

inline constexpr unsigned vendors = ClassInfo::vendor | ClassInfo::asks_in_data;
inline constexpr unsigned administers = ClassInfo::rmpp | ClassInfo::tables;

// IBA 13.4.4. A later row overrides an earlier one. Omni-Path has InfiniBand's, but for its own.
// clang-format off
inline constexpr ClassRow class_rows[] = {
    {0x01, 0x01, with<SmpHeader>(bare(1, 64))},
    {0x81, 0x81, with<DirectedRouteHeader>(bare(1, 64))},
    {0x03, 0x03, with<SaHeader>(bare(2, 56, administers, {Method::get, Method::get_table}))},
    {0x04, 0x04, with<PerfHeader>(bare(1, 64, ClassInfo::asks_in_data))},
    {0x05, 0x05, with<BaseboardHeader>(bare(1, 64))},
    {0x06, 0x06, bare(1, 64, ClassInfo::rmpp)},
    {0x07, 0x07, bare(2, 24, 0, {Method::send})},
    {0x09, 0x0F, bare(1, 24, vendors)},
    {0x09, 0x0C, with<VendorKeyHeader>(bare(1, 24, vendors))},
    {0x10, 0x10, bare(1, 64, ClassInfo::rmpp)},
    {0x12, 0x12, bare(1, 64, ClassInfo::rmpp)},
    {0x21, 0x21, with<CongestionHeader>(bare(2, 64))},
    {0x30, 0x4F, with<VendorHeader>(bare(1, 40, vendors | ClassInfo::rmpp | ClassInfo::oui))},

    {0x01, 0x01, with<opa::SmpHeader>(bare(0x80, 32)), Dialect::omni_path},
    {0x81, 0x81, with<opa::DirectedRouteHeader>(bare(0x80, 176)), Dialect::omni_path},
    {0x04, 0x04, bare(0x80, 24, ClassInfo::asks_in_data), Dialect::omni_path},
    {0x32, 0x32, with<opa::PaHeader>(bare(0x80, 56, administers | ClassInfo::oui | ClassInfo::asks_in_data)), Dialect::omni_path},
};
// clang-format on

/// The facts of each class, by its code: InfiniBand's, then Omni-Path's.
struct ClassTable {
    ClassInfo facts[2][256];

    constexpr ClassTable() {
        for (const ClassRow& row : class_rows) {
            for (unsigned code = row.first; code <= row.last; ++code) {
                if (row.dialect == Dialect::infiniband) facts[0][code] = row.facts;
                facts[1][code] = row.facts;
            }
        }
        for (ClassInfo& each : facts[1]) each.version = static_cast<u8>(Dialect::omni_path);
    }
};

inline constexpr ClassTable class_table;

}  // namespace detail

/// The facts of a class. One that ibwire does not know has only the common header.
constexpr const ClassInfo& class_info(MgmtClass mgmt_class, Dialect dialect = Dialect::infiniband) {
    const bool opa = dialect == Dialect::omni_path;
    return detail::class_table.facts[opa ? 1 : 0][static_cast<u8>(mgmt_class)];
}

/// Whether a class is one of the two that subnet management has, which travel on QP0.
constexpr bool is_smp(MgmtClass c) { return c == MgmtClass::subn || c == MgmtClass::subn_directed; }

/// Whether it is in the second vendor range, 0x30 to 0x4F, which has RMPP and an OUI.
constexpr bool is_oui_vendor(MgmtClass c) { return class_info(c).has(ClassInfo::oui); }

/// Whether it is in the first vendor range, 0x09 to 0x0F.
constexpr bool is_vendor(MgmtClass c) {
    return class_info(c).has(ClassInfo::vendor) && !is_oui_vendor(c);
}

/// Whether its MADs have an RMPP header.
constexpr bool uses_rmpp(MgmtClass c) { return class_info(c).has(ClassInfo::rmpp); }

/// The class version whose attributes ibwire declares.
constexpr u8 class_version(MgmtClass c, Dialect dialect = Dialect::infiniband) {
    return class_info(c, dialect).version;
}

/// The size of a class's headers, which is where its attribute starts.
constexpr std::size_t data_offset(MgmtClass c, Dialect dialect = Dialect::infiniband) {
    return class_info(c, dialect).data_offset;
}

}  // namespace ibwire
