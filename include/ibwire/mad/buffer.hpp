// Building a MAD, without allocation.
#pragma once

#include <ibwire/mad/mad.hpp>

namespace ibwire {

/// Fills the common header for `attribute`, carried by `mgmt_class`.
constexpr void write_header(MutableView<MadHeader> header, Attribute attribute,
                            MgmtClass mgmt_class, Method method, u64 tid) {
    header.set(&MadHeader::base_version, static_cast<u8>(attribute.dialect));
    header.set(&MadHeader::mgmt_class, mgmt_class);
    header.set(&MadHeader::class_version, attribute.version_in(mgmt_class));
    header.set(&MadHeader::method, method);
    header.set(&MadHeader::tid, tid);
    header.set(&MadHeader::attribute_id, attribute.id);
}

/// The same at the start of `mad`, and the attribute's OUI if the class has one. That `mad` is too
/// short for the class's headers is the caller's bug, and aborts.
constexpr void write_headers(MutableByteSpan mad, Attribute attribute, MgmtClass mgmt_class,
                             Method method, u64 tid) {
    write_header(*view<MadHeader>(mad), attribute, mgmt_class, method, tid);
    if (is_oui_vendor(mgmt_class) &&
        !view<VendorHeader>(mad)->try_set(&VendorHeader::oui, attribute.oui)) {
        detail::caller_bug("an OUI has 24 bits");
    }
}

/// One MAD that carries an `R`, zero but for its common header.
///
///     MadBuffer<PathRecord> mad{Method::get, tid};
///     mad.record().set(&PathRecord::dlid, Lid{7});
///     mad.header<SaHeader>().set(&SaHeader::component_mask, mask(&PathRecord::dlid));
///     send(mad.bytes());
template <AttributeRecord R>
class MadBuffer {
    static constexpr Dialect dialect = R::attribute.dialect;

public:
    constexpr MadBuffer(Method method, u64 tid)
        requires(R::attribute.mgmt_class != MgmtClass::any)
        : MadBuffer{R::attribute.mgmt_class, method, tid} {}

    /// For a directed route, and for an attribute that every class has.
    constexpr MadBuffer(MgmtClass mgmt_class, Method method, u64 tid)
        : offset_{R::attribute.offset_in(mgmt_class)} {
        if (!resize(R::wire_size)) detail::caller_bug("this class has no room for the record");
        write_headers(bytes_, R::attribute, mgmt_class, method, tid);
    }

    template <Record Header = MadHeader>
    constexpr MutableView<Header> header() & {
        return MutableView<Header>{std::span{bytes_}.template first<Header::wire_size>()};
    }

    constexpr MutableView<R> record() & {
        return MutableView<R>{payload().template first<R::wire_size>()};
    }

    /// The record and the room after it, for `whole` or `trailing`.
    constexpr MutableByteSpan payload() & { return MutableByteSpan{bytes_}.subspan(offset_); }

    /// Makes an Omni-Path MAD end after `size` bytes of `payload()`, as a tail or further records
    /// need. Changes nothing and returns false if there is no room for them.
    [[nodiscard]] constexpr bool resize(std::size_t size) {
        if (size > bytes_.size() - offset_) return false;
        size_ = size;
        return true;
    }

    /// 256 bytes; on Omni-Path, the headers and the record, or as much as `resize` says.
    constexpr ByteSpan bytes() const& {
        const bool padded = dialect == Dialect::infiniband;
        return ByteSpan{bytes_}.first(padded ? bytes_.size() : offset_ + size_);
    }

    constexpr MutableByteSpan bytes() & {
        return MutableByteSpan{bytes_}.first(std::as_const(*this).bytes().size());
    }

    /// A temporary gives a copy, since a span would dangle.
    constexpr std::array<std::byte, ib_mad_size> bytes() const&& {
        static_assert(dialect == Dialect::infiniband, "give this buffer a name");
        return bytes_;
    }

private:
    std::array<std::byte, mad_size(dialect)> bytes_{};
    std::size_t offset_;
    std::size_t size_ = 0;
};

}  // namespace ibwire
