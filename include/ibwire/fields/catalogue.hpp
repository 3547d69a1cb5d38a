// Every layout that ibwire declares: the registry's attributes, the headers, and their parts.
#pragma once

#include <ibwire/registry.hpp>

namespace ibwire {

/// A layout in the catalogue.
struct CatalogueEntry {
    const RecordInfo* record = nullptr;
    Dialect dialect = Dialect::infiniband;
    std::optional<Attribute> attribute = std::nullopt;  ///< Nothing for a header or a part.
    bool has_mask = false;  ///< Whether queries select its fields with a component mask.
    bool is_header = false;

    /// With `opa::` before an Omni-Path record's.
    std::string name() const;

    /// Empty for a header or a part, and "any" for an attribute of every class.
    std::string mgmt_class() const;

    /// Such as "SubnAdm attribute 0x0035, 64 bytes, IBA 15.2.5.16".
    std::string description() const;
};

/// The headers, then the attributes of `known`, then the layouts that occur only inside others.
std::vector<CatalogueEntry> catalogue(const Registry& known = registry);

/// Every layout that an overlay, or the private data of a CM message, may hold.
std::vector<const RecordInfo*> inner_layouts();

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/fields/detail/catalogue.ipp>
#endif
