#pragma once

#include <ibwire/mad/mad.hpp>

namespace ibwire {

IBWIRE_INLINE Error Mad::why_no_mad() const {
    if (bytes_.size() < MadHeader::wire_size || has_known_dialect())
        return ends_inside("its headers");
    return Error::malformed(
        detail::join("unknown base version ", to_hex(load_big<1>(bytes_.data()), 2)));
}

IBWIRE_INLINE Error Mad::why_no_record(const AttributeInfo& entry) const {
    const std::string_view name = entry.record->name;
    if (Result<> held = holds(entry.attribute, name); !held) return std::move(held).error();
    if (!entry.describes(modifier())) {
        return Error::malformed(detail::join("the block that the modifier names is no ", name),
                                field_info(&MadHeader::attribute_modifier).offset / 8U);
    }
    if (Result<RawTable> raw = records(entry); !raw) return std::move(raw).error();
    return Error::malformed("the table is empty", bytes_.size());
}

IBWIRE_INLINE Error Mad::why_not_held(std::string_view name) const {
    if (!status().is_ok()) return Error::remote(status_text(), status());
    return Error::malformed(detail::join("attribute ", to_hex(attribute_id(), 4), " of class ",
                                         to_string(mgmt_class()), " is no ", name),
                            field_info(&MadHeader::attribute_id).offset / 8U);
}

IBWIRE_INLINE Error Mad::explain(Fault fault, const RawTable& whole, std::size_t size) const {
    if (fault == Fault::tail_too_long) {
        return Error::malformed(
            detail::join("record ", whole.size() + 1, " is too short for what it says it holds"));
    }
    if (fault == Fault::cut_short && (!is_table() || whole.stride() != 0)) {
        return ends_inside(detail::join("record ", whole.size() + 1));
    }
    return Error::malformed(detail::join("AttributeOffset puts records of ", size, " bytes only ",
                                         whole.stride(), " apart"),
                            field_info(&SaHeader::attribute_offset).offset / 8U);
}

IBWIRE_INLINE Error Mad::ends_inside(std::string_view part) const {
    return Error::malformed(
        detail::join("the MAD ends after ", bytes_.size(), " bytes, inside ", part), bytes_.size());
}

}  // namespace ibwire
