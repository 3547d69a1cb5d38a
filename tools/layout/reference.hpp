// The record reference, as Markdown for people and as JSON for programs.
#pragma once

#include <ibwire/fields/catalogue.hpp>
#include <ibwire/print/diagram.hpp>
#include <ibwire/print/text.hpp>

namespace ibwire::tool {

inline constexpr std::string_view reference_introduction = R"(# Record reference

`ibwire layout --markdown > docs/records.md` writes this page from the declarations, and
`ibwire layout NAME` draws one record. [References](references.md) says what each layout was compared
with. A layout that rests on one source says so here.

- A field's name is its C++ member, its JSON key and its name on the command line. A record's C++ type is
  `ibwire::NAME`, except that REQ is `CmReq`, SIDR_REP is `CmSidrRep` and so on, and that a Notice of the SA,
  of baseboard management or of congestion control is `SaNotice`, `BaseboardNotice` or `CongestionNotice`.
- Byte `12.3` is three bits into byte 12, counting from its top bit. Bits that are not listed are reserved.
- The mask is a field's bits in the SA component mask. A field without one cannot be selected.
- A timeout of n is 4.096 µs × 2^n. A derived field has no bits of its own. An overlay holds one of the
  layouts under [Parts](#parts), as the record's other fields decide.
)";

inline std::string section_of(const CatalogueEntry& listed) {
    if (!listed.attribute) return listed.is_header ? "Headers" : "Parts";
    if (listed.dialect == Dialect::omni_path) return "Omni-Path";
    const bool common = listed.attribute->mgmt_class == MgmtClass::any;
    return common ? "Every class" : "Class " + listed.mgmt_class();
}

inline void print_markdown_row(Output& out, const NamedField& named, bool with_mask) {
    const FieldInfo& field = named.field;
    out << "| `" << named.path << "` | " << offset_text(field) << " | " << width_text(field);
    if (with_mask) out << " | " << mask_text(field);
    out << " | " << type_text(field);
    std::string_view before = ": ";
    for (const Name& name : field.names) {
        out << std::exchange(before, ", ");
        out << (field.kind == Kind::flags ? to_hex(name.code) : std::to_string(name.code));
        out << " = " << name.text;
    }
    out << " |\n";
}

inline void print_markdown(Output& out, const std::vector<CatalogueEntry>& layouts) {
    out << reference_introduction;
    std::string section;
    for (const CatalogueEntry& listed : layouts) {
        if (std::exchange(section, section_of(listed)) != section_of(listed)) {
            out << "\n## " << section << '\n';
        }
        out << "\n### " << listed.name() << "\n\n" << listed.description() << '.';
        if (!listed.record->note.empty()) out << ' ' << listed.record->note;
        out << '\n';
        if (listed.record->fields.empty()) continue;

        if (listed.has_mask) out << "\n| Field | Byte | Bits | Mask | Type |\n|---";
        else out << "\n| Field | Byte | Bits | Type |\n";
        out << "|---|---|---|---|\n";
        for (const NamedField& named : named_fields(*listed.record, Fields::all)) {
            if (!named.field.is_filler()) print_markdown_row(out, named, listed.has_mask);
        }
    }
}

/// Offsets and widths are in bits.
inline void print_json_field(Output& out, const NamedField& named, bool with_mask) {
    const FieldInfo& field = named.field;
    print_json_string(out << R"({"name":)", named.path);
    print_json_string(out << R"(,"type":)", kind_text(field));
    out << R"(,"offset":)" << field.offset << R"(,"width":)" << field.width;
    if (field.is_array()) out << R"(,"entry_width":)" << field.entry_width;
    if (with_mask) out << R"(,"mask":")" << HexDigits{field.mask(), 16} << '"';
    if (field.secret) out << R"(,"secret":true)";
    if (field.little_endian) out << R"(,"little_endian":true)";
    if (field.scramble != 0) out << R"(,"xor":")" << to_hex(field.scramble) << '"';
    std::string_view before = R"(,"values":{)";
    for (const Name& name : field.names) {
        print_json_string(out << std::exchange(before, ","), name.text);
        out << ':' << name.code;
    }
    if (!field.names.empty()) out << '}';
    out << '}';
}

inline void print_json(Output& out, const CatalogueEntry& listed) {
    print_json_string(out << R"({"name":)", listed.name());
    if (listed.attribute) {
        print_json_string(out << R"(,"class":)", listed.mgmt_class());
        out << R"(,"attribute_id":")" << HexDigits{listed.attribute->id, 4} << '"';
    }
    out << R"(,"size":)" << listed.record->size << R"(,"fields":[)";
    std::string_view before;
    for (const NamedField& named : named_fields(*listed.record, Fields::all)) {
        print_json_field(out << std::exchange(before, ","), named, listed.has_mask);
    }
    out << "]}\n";
}

}  // namespace ibwire::tool
