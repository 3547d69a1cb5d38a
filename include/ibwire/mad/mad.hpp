// Reading a whole MAD: its headers, and the records that it carries.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/mad/attribute.hpp>
#include <ibwire/mad/status_text.hpp>
#include <ibwire/mad/table.hpp>

namespace ibwire {

/// A view of one MAD, or of a reassembled RMPP transfer, that is long enough for its headers.
class Mad {
public:
    /// Nothing where `parse` gives an error. For hot paths that have no use for the reason.
    static constexpr std::optional<Mad> over(ByteSpan bytes) {
        if (bytes.size() < MadHeader::wire_size) return std::nullopt;
        const Mad mad{bytes};
        if (!mad.has_known_dialect() || bytes.size() < mad.headers_size()) return std::nullopt;
        return mad;
    }

    static Result<Mad> parse(ByteSpan bytes) {
        if (const auto mad = over(bytes)) return *mad;
        return Mad{bytes}.why_no_mad();
    }

    static Result<Mad> parse(std::span<const u8> bytes) { return parse(std::as_bytes(bytes)); }

    /// A `Mad` only points to its bytes, so a temporary cannot hold them.
    template <ExpiringBytes Buffer>
    static void over(Buffer&& temporary) = delete;
    template <ExpiringBytes Buffer>
    static void parse(Buffer&& temporary) = delete;

    constexpr ByteSpan bytes() const { return bytes_; }
    constexpr View<MadHeader> header() const { return detail::view_at<MadHeader>(bytes_.data()); }

    constexpr Dialect dialect() const { return Dialect{header().get(&MadHeader::base_version)}; }
    constexpr MgmtClass mgmt_class() const { return header().get(&MadHeader::mgmt_class); }
    constexpr Method method() const { return header().get(&MadHeader::method); }
    constexpr u64 tid() const { return header().get(&MadHeader::tid); }
    constexpr u16 attribute_id() const { return header().get(&MadHeader::attribute_id); }
    constexpr u32 modifier() const { return header().get(&MadHeader::attribute_modifier); }
    constexpr bool is_response() const { return ibwire::is_response(method()); }

    /// The row of its class in the table of classes.
    constexpr ClassInfo facts() const { return class_info(mgmt_class(), dialect()); }

    /// The vendor whose attribute it carries, or zero in a class that has no OUI.
    constexpr u32 oui() const {
        if (!is_oui_vendor(mgmt_class())) return 0;
        return detail::view_at<VendorHeader>(bytes_.data()).get(&VendorHeader::oui);
    }

    /// Without the direction bit of a directed route.
    constexpr Status status() const {
        const Status word = header().get(&MadHeader::status);
        if (mgmt_class() != MgmtClass::subn_directed) return word;
        return Status{static_cast<u16>(word.value() & smp_status_mask)};
    }

    /// The RMPP header, if the class has one and it is active.
    constexpr MaybeView<RmppHeader> rmpp() const {
        if (!uses_rmpp(mgmt_class())) return std::nullopt;
        const auto rmpp = detail::view_at<RmppHeader>(bytes_.data());
        return rmpp.get(&RmppHeader::active) ? MaybeView{rmpp} : std::nullopt;
    }

    /// The SA header, if this is an SA MAD.
    constexpr MaybeView<SaHeader> sa() const {
        return mgmt_class() == MgmtClass::subn_adm ? view<SaHeader>(bytes_) : std::nullopt;
    }

    /// The route, if this is a whole directed-route SMP of InfiniBand.
    constexpr MaybeView<DirectedRouteHeader> route() const {
        const bool directed = mgmt_class() == MgmtClass::subn_directed && is_infiniband();
        return directed ? view<DirectedRouteHeader>(bytes_) : std::nullopt;
    }

    /// The route, if this is a directed-route SMP of Omni-Path.
    constexpr MaybeView<opa::DirectedRouteHeader> opa_route() const {
        const bool directed = mgmt_class() == MgmtClass::subn_directed && !is_infiniband();
        return directed ? view<opa::DirectedRouteHeader>(bytes_) : std::nullopt;
    }

    /// Whether the payload is a table of the SA or the PA, of any number of records.
    constexpr bool is_table() const {
        return (method() == Method::get_table_resp || method() == Method::get_multi_resp) &&
               facts().has(ClassInfo::tables);
    }

    /// The distance in bytes between the records of a table, as its header says. Zero in a class
    /// that has no tables.
    constexpr std::size_t stride() const {
        if (!facts().has(ClassInfo::tables)) return 0;
        return detail::view_at<SaHeader>(bytes_.data()).get(&SaHeader::attribute_offset) *
               std::size_t{8};
    }

    /// The status in words.
    std::string status_text() const {
        return ibwire::status_text(status(), mgmt_class(), dialect());
    }

    /// Whether the header names `attribute`, in any version of its class.
    constexpr bool names(Attribute attribute) const {
        return attribute.id == attribute_id() && attribute.dialect == dialect() &&
               (attribute.mgmt_class == MgmtClass::any || attribute.mgmt_class == own_class()) &&
               (attribute.oui == 0 || attribute.oui == oui());
    }

    /// Whether it `names` it in the version whose layout is known.
    constexpr bool carries(Attribute attribute) const {
        return names(attribute) &&
               (attribute.mgmt_class == MgmtClass::any ||
                header().get(&MadHeader::class_version) == attribute.version_in(own_class()));
    }

    constexpr std::size_t headers_size() const { return data_offset(mgmt_class(), dialect()); }
    constexpr ByteSpan headers() const { return bytes_.first(headers_size()); }

    /// What follows the headers.
    constexpr ByteSpan payload() const { return payload_from(headers_size()); }

    using Fault = PayloadFault;

    /// Sets `whole` to the payload as records of `entry`, up to any fault: a table's, as many as
    /// the modifier counts, or else one. A record whose size depends on its content or on the
    /// modifier comes without padding. Checks neither the attribute id nor the status.
    constexpr Fault scan(const AttributeInfo& entry, RawTable& whole) const {
        const u8 starts_at = entry.attribute.starts_at;
        const ByteSpan data = payload_from(starts_at != 0 ? starts_at : headers_size());
        // Some SAs leave AttributeOffset zero for one record, and OpenSM rounds InformInfo's down.
        if (!is_table()) return entry.scan(data, modifier(), whole);
        const std::size_t size = entry.record->size;
        whole = RawTable{data, stride(), size};
        if (stride() != 0 && stride() < size && !data.empty()) return Fault::stride_too_small;
        return rmpp() && !is_padding(whole.leftover()) ? Fault::cut_short : Fault::none;
    }

    /// As `scan`, but a fault is an error.
    Result<RawTable> records(const AttributeInfo& entry) const {
        RawTable whole;
        const Fault fault = scan(entry, whole);
        if (fault == Fault::none) return whole;
        return explain(fault, whole, entry.record->size);
    }

    /// Success if the status is, and if the header names `attribute`, whose layout has `name`.
    Result<> holds(Attribute attribute, std::string_view name) const {
        if (status().is_ok() && carries(attribute)) return success();
        return why_not_held(name);
    }

    /// The records that `scan` finds. An error status is an error.
    template <AttributeRecord R>
    Result<Table<R>> table() const {
        RawTable raw;
        if (finds<R>(raw)) return Table<R>{raw};
        return why_no_record(attribute_info<R>);
    }

    /// The first record, under the rules of `table`.
    template <AttributeRecord R>
    Result<View<R>> record() const {
        RawTable raw;
        if (finds<R>(raw) && !raw.empty()) return detail::view_at<R>(raw.data());
        return why_no_record(attribute_info<R>);
    }

private:
    constexpr explicit Mad(ByteSpan bytes) : bytes_{bytes} {}

    /// SMPs have the same attributes, however they are routed.
    constexpr MgmtClass own_class() const {
        return is_smp(mgmt_class()) ? MgmtClass::subn : mgmt_class();
    }

    constexpr bool is_infiniband() const { return dialect() == Dialect::infiniband; }
    constexpr bool has_known_dialect() const {
        return is_infiniband() || dialect() == Dialect::omni_path;
    }

    constexpr ByteSpan payload_from(std::size_t offset) const {
        constexpr std::size_t smp_data_size = 64;
        const ByteSpan rest = bytes_.subspan(offset < bytes_.size() ? offset : bytes_.size());
        const bool bounded = is_smp(mgmt_class()) && is_infiniband() && rest.size() > smp_data_size;
        return bounded ? rest.first(smp_data_size) : rest;
    }

    static constexpr bool is_padding(ByteSpan bytes) {
        std::byte seen{};
        for (const std::byte byte : bytes) seen |= byte;
        return seen == std::byte{};
    }

    template <AttributeRecord R>
    [[gnu::flatten]] constexpr bool finds(RawTable& whole) const {
        return status().is_ok() && carries(R::attribute) &&
               attribute_info<R>.describes(modifier()) &&
               scan(attribute_info<R>, whole) == Fault::none;
    }

    [[gnu::cold]] Error why_no_mad() const;
    [[gnu::cold]] Error why_no_record(const AttributeInfo& entry) const;
    [[gnu::cold]] Error why_not_held(std::string_view name) const;
    [[gnu::cold]] Error explain(Fault fault, const RawTable& whole, std::size_t size) const;
    [[gnu::cold]] Error ends_inside(std::string_view part) const;

    ByteSpan bytes_;
};

}  // namespace ibwire

#ifndef IBWIRE_COMPILED
#include <ibwire/mad/detail/mad.ipp>
#endif
