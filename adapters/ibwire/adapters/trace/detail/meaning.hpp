// What a request asks, without what makes no difference to the answer.
#pragma once

#include <ibwire/client/detail/destination.hpp>
#include <ibwire/core/detail/packed.hpp>
#include <ibwire/fields/keys.hpp>
#include <ibwire/fields/walk.hpp>
#include <ibwire/print/diff.hpp>

namespace ibwire::detail {

/// The request with its TID, its keys and every meaningless byte set to zero, and its destination.
class Meaning {
public:
    Meaning(const Address& to, Mad request, const Registry& records)
        : records_{&records}, lid_{whole_lid(to, request)} {
        bytes_.resize(std::max(request.bytes().size(), mad_size(request.dialect())));
        keep(request, 0, 4);
        keep(request, field_info(&MadHeader::attribute_id));
        keep(request, field_info(&MadHeader::attribute_modifier));
        if (request.sa()) {
            lid_ = 0;  // Whichever port has the SA.
            keep(request, field_info(&SaHeader::component_mask));
        }
        if (request.facts().has(ClassInfo::oui)) keep(request, field_info(&VendorHeader::oui));
        if (request.mgmt_class() == MgmtClass::subn_directed) keep_route(request);
        keep_payload(request);
        hide_keys(bytes_, records);
    }

    /// The reverse of `write_key`.
    Meaning(std::string_view key, const Registry& records)
        : records_{&records}, lid_{static_cast<u32>(load_big<4>(&bytes_of(key)[lid_at]))} {
        unpack(&bytes_of(key)[packed_at], bytes_);
    }

    /// A short form that is equal for equal meanings, and sorts like requests together.
    void write_key(std::string& key) const {
        key.resize(packed_at + packed_size(bytes_));
        auto* const out = reinterpret_cast<std::byte*>(key.data());
        store_big<2>(out, mad().attribute_id());
        store_big<1>(out + 2, static_cast<u8>(mad().mgmt_class()));
        store_big<4>(out + lid_at, lid_);
        pack(bytes_, out + packed_at);
    }

    /// Roughly, how many things differ.
    std::size_t distance(const Meaning& other) const {
        constexpr std::size_t another_question = 10'000;
        std::size_t count = lid_ == other.lid_ ? 0 : 1;
        if (mad().mgmt_class() != other.mad().mgmt_class()) count += another_question;
        if (mad().attribute_id() != other.mad().attribute_id()) count += 2 * another_question;
        for (std::size_t i = 0; i < std::min(bytes_.size(), other.bytes_.size()); ++i) {
            count += bytes_[i] == other.bytes_[i] ? 0U : 1U;
        }
        return count;
    }

    /// "SubnAdm Get PathRecord dlid=5 slid=1", "Subn Get PortInfo modifier=3 to LID 5"
    friend std::string to_string(const Meaning& meaning) {
        const Mad mad = meaning.mad();
        const Registry::Entry* const named = meaning.records_->find(mad);
        Output out;
        out << to_string(mad.mgmt_class()) << ' ' << to_string(mad.method()) << ' '
            << (named != nullptr ? std::string{named->record->name}
                                 : to_hex(mad.attribute_id(), 4));
        if (mad.modifier() != 0) out << " modifier=" << mad.modifier();
        if (const RecordInfo* const layout = meaning.layout_of(mad);
            layout != nullptr && mad.sa()) {
            print(out, *RecordView::parse(*layout, mad.payload()), Style::summary,
                  {.mask = mad.sa()->get(&SaHeader::component_mask)});
        }
        if (!mad.sa()) out << " to " << meaning.destination();
        return std::string{out.text()};
    }

    std::vector<Difference> differences(const Meaning& other) const {
        const Mad ours = mad();
        const Mad theirs = other.mad();
        std::vector<Difference> found = diff(ours.header(), theirs.header());
        if (ours.mgmt_class() != theirs.mgmt_class()) return found;
        const auto add = [&](const std::vector<Difference>& more) {
            found.insert(found.end(), more.begin(), more.end());
        };
        if (destination() != other.destination())
            add({{"destination", destination(), other.destination()}});
        if (ours.sa()) add(diff(*ours.sa(), *theirs.sa()));
        if (const RecordInfo* const layout = layout_of(ours);
            layout != nullptr && layout == layout_of(theirs)) {
            add(diff(*RecordView::parse(*layout, ours.payload()),
                     *RecordView::parse(*layout, theirs.payload())));
        }
        if (found.empty()) add({{"data", "these bytes", "others"}});
        return found;
    }

private:
    static constexpr std::size_t lid_at = 3;
    static constexpr std::size_t packed_at = 7;

    static ByteSpan bytes_of(std::string_view key) { return std::as_bytes(std::span{key}); }

    Mad mad() const { return *Mad::over(bytes_); }
    std::string destination() const { return destination_text(lid_, mad()); }

    /// Null if it is unknown, or is not simply at the start of the payload.
    const RecordInfo* layout_of(Mad mad) const {
        const Registry::Entry* const entry = records_->payload_of(mad, records_->find(mad));
        const bool plain = entry != nullptr && entry->attribute.starts_at == 0 &&
                           entry->record->size <= mad.payload().size();
        return plain ? entry->record : nullptr;
    }

    void keep(Mad request, std::size_t offset, std::size_t size) {
        const ByteSpan part = request.bytes().subspan(offset, size);
        std::copy(part.begin(), part.end(), bytes_.begin() + static_cast<std::ptrdiff_t>(offset));
    }

    /// `field` is of a record at byte `start`.
    void keep(Mad request, const FieldInfo& field, std::size_t start = 0) {
        const ByteSpan from = request.bytes().subspan(start);
        if (field.is_number() && !field.is_array()) {
            const u64 bits = read_bits(from, field.offset, field.width);
            return write_bits(MutableByteSpan{bytes_}.subspan(start), field.offset, field.width,
                              bits);
        }
        const bool text = field.kind == Kind::text && !field.is_array();
        keep(request, start + field.offset / 8U,
             text ? TextView<std::byte>{field.slice(from)}.size() : field.width / 8U);
    }

    void keep_route(Mad request) {
        keep(request, field_info(&DirectedRouteHeader::hop_count));
        const std::optional<Way> way = way_of(request);
        if (way && way->dr_slid.is_permissive()) lid_ = Lid::permissive.value();
        // Omni-Path's route lies between the M_Key and the payload.
        if (!request.route()) return keep(request, 32, request.headers_size() - 32);
        keep(request, field_info(&DirectedRouteHeader::dr_dlid));
        keep(request, field_info(&DirectedRouteHeader::initial_path).offset / 8U + 1,
             hops_of(request).size());
    }

    void keep_payload(Mad request) {
        const std::size_t start = request.headers_size();
        const bool get = request.method() == Method::get;
        const Registry::Entry* const named = records_->find(request);
        if (get && is_smp(request.mgmt_class()) && !lists_parts(request, named)) return;
        if (const Registry::Entry* const entry = Registry::payload_of(request, named);
            entry != nullptr && !entry->is_plain() && keep_records(request, *entry))
            return;
        const RecordInfo* const layout = layout_of(request);
        if (layout == nullptr) {
            const bool port_only = get && asks_by_port(request) && request.payload().size() > 1;
            return port_only ? keep(request, start + 1, 1)
                             : keep(request, start, request.payload().size());
        }
        const RecordView record = *RecordView::over(*layout, request.payload());
        const Selection selection = selection_of(request, *layout);
        walk(record, [&](const FieldStep& step) {
            const FieldInfo& field = step.field;
            if (field.is_filler() || field.is_derived()) return false;
            if (field.is_trailing()) {
                keep(request, start + layout->size, record.entries(field) * field.entry_width / 8);
                return false;
            }
            if (field.is_array() || field.is_nested()) return true;
            if (selection.has(field)) keep(request, field, start);
            return false;
        });
    }

    /// Keeps every byte of records whose number or size varies. False if they are not whole.
    bool keep_records(Mad request, const AttributeInfo& entry) {
        RawTable records;
        if (request.scan(entry, records) != Mad::Fault::none) return false;
        for (const ByteSpan record : records) {
            keep(request, static_cast<std::size_t>(record.data() - request.bytes().data()),
                 entry.record->whole_size != nullptr ? record.size() : entry.record->size);
        }
        return true;
    }

    /// InfiniBand's PerfMgt is asked only for a port, which each attribute has in its second byte.
    static bool asks_by_port(Mad request) {
        return request.mgmt_class() == MgmtClass::perf && request.dialect() == Dialect::infiniband;
    }

    /// The fields of a request's record that make a difference.
    struct Selection {
        bool all = false;
        u64 mask = 0;
        bool port = false;
        bool counter_select = false;

        bool has(const FieldInfo& field) const {
            return all || (field.mask() & mask) != 0 || (port && field.role == Role::port) ||
                   (counter_select && field.role == Role::counter_select);
        }
    };

    static Selection selection_of(Mad request, const RecordInfo& layout) {
        const Method method = request.method();
        if (const auto sa = request.sa()) {
            const u64 mask = sa->get(&SaHeader::component_mask);
            // InformInfo, for one, is set without a mask.
            return {mask == 0 && (method == Method::set || method == Method::report), mask};
        }
        if (method == Method::get) {
            if (asks_by_port(request)) return {.port = true};
            return {.all = request.facts().has(ClassInfo::asks_in_data) &&
                           !is_common_attribute(request.attribute_id())};
        }
        // To set counters is to clear those that are selected.
        const bool clears = layout.field_with(Role::counter_select) != nullptr;
        return {.all = !clears, .port = true, .counter_select = true};
    }

    const Registry* records_;
    u32 lid_;
    std::vector<std::byte> bytes_;
};

}  // namespace ibwire::detail
