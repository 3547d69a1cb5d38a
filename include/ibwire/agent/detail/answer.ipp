#pragma once

#include <ibwire/agent/answer.hpp>
#include <ibwire/mad/rmpp_segments.hpp>

#include <algorithm>

namespace ibwire {

IBWIRE_INLINE void finish_transfer(MutableByteSpan reply) {
    RmppSegments::Buffer buffer;
    const ByteSpan first = RmppSegments{*Mad::parse(reply)}.write(1, buffer);
    std::copy_n(first.begin(), RmppHeader::wire_size, reply.begin());
}

IBWIRE_INLINE Result<> write_record_reply(std::vector<std::byte>& reply, Mad request,
                                          const Attribute& attribute, ByteSpan record) {
    constexpr std::size_t smp_data_end = 128;  // A directed route follows, and must go back.
    const bool padded = request.dialect() == Dialect::infiniband;
    const bool bounded = padded && is_smp(request.mgmt_class());
    const std::size_t start = attribute.offset_in(request.mgmt_class());
    const std::size_t room = bounded ? smp_data_end : mad_size(request.dialect());
    const bool fits = start + record.size() <= room;
    if (!fits && !request.facts().has(ClassInfo::rmpp)) {
        return Error::malformed(detail::join("a reply of class ", to_string(request.mgmt_class()),
                                             " has no room for ", record.size(), " bytes"));
    }
    if (bounded) {
        write_echo(reply, request);
        std::fill(reply.data() + start, reply.data() + room, std::byte{});
    } else {
        begin_reply(reply, request);
        reply.resize(start);
        reply.resize(padded && fits ? room
                                    : std::max(start + record.size(), request.headers_size()));
    }
    std::copy(record.begin(), record.end(), reply.data() + start);
    view<MadHeader>(reply)->set(&MadHeader::attribute_id, attribute.id);
    if (request.sa()) {
        const auto words = static_cast<u16>(table_stride(record.size()) / 8);
        view<SaHeader>(reply)->set(&SaHeader::attribute_offset, words);
    }
    if (!fits) finish_transfer(reply);
    return success();
}

IBWIRE_INLINE Result<> write_table_reply(std::vector<std::byte>& reply, Mad request,
                                         const Attribute& attribute, const RawTable& records,
                                         std::size_t size) {
    begin_reply(reply, request);
    if (!Mad::over(reply)->is_table()) {
        if (records.size() == 1) {
            return write_record_reply(reply, request, attribute, records[0].first(size));
        }
        if (!request.facts().has(ClassInfo::tables))
            return Error::malformed("only the SA answers with tables");
        write_echo(reply, request,
                   records.empty() ? sa_status::no_records : sa_status::too_many_records);
        return success();
    }
    // The last record is padded too: libibmad and libopamgt divide the length by the stride.
    const std::size_t stride = table_stride(size);
    reply.resize(SaHeader::wire_size + records.size() * stride);
    for (std::size_t row = 0; row < records.size(); ++row) {
        std::copy_n(records[row].data(), size, reply.data() + SaHeader::wire_size + row * stride);
    }
    view<MadHeader>(reply)->set(&MadHeader::attribute_id, attribute.id);
    view<SaHeader>(reply)->set(&SaHeader::attribute_offset, static_cast<u16>(stride / 8));
    finish_transfer(reply);
    return success();
}

}  // namespace ibwire
