// What a block of bytes without any framing of its own holds. Its size must fit that exactly,
// since a lost line would otherwise shift every later field.
#pragma once

#include <ibwire/paste/detail/frames.hpp>
#include <ibwire/paste/hex_reader.hpp>
#include <ibwire/registry.hpp>

namespace ibwire {
namespace detail {

inline constexpr std::size_t umad_header_sizes[] = {64, 56};  // With and without the P_Key index.

/// Whether four or more bytes could be the versions, class and method of a MAD.
inline bool starts_like_mad(ByteSpan bytes) {
    if (bytes.size() < 4) return false;
    const Dialect dialect{load_big<1>(&bytes[0])};
    const MgmtClass mgmt_class{load_big<1>(&bytes[1])};
    const bool vendor = is_vendor(mgmt_class) || is_oui_vendor(mgmt_class);
    return (dialect == Dialect::infiniband || dialect == Dialect::omni_path) &&
           (vendor ||
            (!name_of(mgmt_class).empty() && !name_of(Method{load_big<1>(&bytes[3])}).empty()));
}

inline ByteSpan without_umad_header(ByteSpan bytes) {
    if (starts_like_mad(bytes)) return bytes;
    for (const std::size_t size : umad_header_sizes) {
        if (bytes.size() > size && starts_like_mad(bytes.subspan(size))) return bytes.subspan(size);
    }
    return bytes;
}

/// Whether `mad` has the length of a reassembled table: whole records, and as many as its RMPP
/// header says, if it says.
inline bool is_whole_table(Mad mad) {
    const std::size_t size = mad.payload().size();
    const std::size_t stride = mad.stride();
    if (stride == 0 ? size != 0 : size % stride != 0) return false;
    const std::size_t stated = mad.rmpp() ? mad.rmpp()->get(&RmppHeader::payload_length) : 0;
    const std::size_t room = mad_size(mad.dialect()) - SaHeader::wire_size;
    const std::size_t header = SaHeader::wire_size - RmppHeader::wire_size;
    return stated == 0 || stated == size + header ||
           stated == size + header * ((size + room - 1) / room);
}

/// Whether `mad`, which is not 256 bytes long, is as long as umad could have given it.
inline bool has_own_length(Mad mad) {
    if (mad.is_table() && mad.status().is_ok()) return is_whole_table(mad);
    if (!mad.sa() && mad.dialect() == Dialect::infiniband) return false;
    const Registry::Entry* entry = registry.payload_of(mad, registry.find(mad));
    const std::size_t size = mad.payload().size();
    if (entry == nullptr) return mad.dialect() == Dialect::omni_path;
    return size == entry->record->size || size == table_stride(entry->record->size) ||
           (size == 0 && !mad.status().is_ok());
}

/// What a block holds, if it is a frame without a MAD.
inline std::optional<Traffic> other_traffic(ByteSpan bytes, bool may_be_snapped) {
    return starts_like_mad(bytes) ? std::nullopt : as_other_frame(bytes, may_be_snapped);
}

inline bool is_bare_table(std::size_t size, const Registry::Entry& as) {
    return as.attribute.facts().has(ClassInfo::tables) && size % table_stride(as.record->size) == 0;
}

inline Error wrong_block(const HexBlock& block, const std::string& why) {
    if (!block.problem.empty()) return Error::malformed(block.problem);
    const std::string first = std::to_string(block.first_line);
    const std::string place = block.first_line == 0 ? "this is no pcap or pcapng file"
                              : block.first_line == block.last_line
                                  ? "line " + first
                                  : "lines " + first + " to " + std::to_string(block.last_line);
    return Error::malformed(place + ": " + std::to_string(block.bytes.size()) + " bytes " + why);
}

}  // namespace detail

/// For `HexReader`: whether a MAD has ended where other lines interrupt a dump.
inline bool ends_pasted_mad(ByteSpan so_far, ByteSpan next_row) {
    if (detail::as_frame(so_far) || detail::other_traffic(so_far, false)) return true;
    const auto mad = Mad::over(detail::without_umad_header(so_far));
    if (!mad) return so_far.size() != 64 && detail::starts_like_mad(next_row);
    const std::size_t size = mad->bytes().size();
    if (mad->dialect() == Dialect::infiniband && !mad->is_table() && size >= ib_mad_size)
        return true;
    // A record can look like a header, so what came before must be whole too.
    return detail::starts_like_mad(next_row) &&
           (size % ib_mad_size == 0 || detail::has_own_length(*mad));
}

/// Calls `take(Message, bool reassembled)` for each MAD in `block`: one, with or without a umad
/// header; several end to end; a whole table; or a whole frame.
inline Result<> pasted_mads(const HexBlock& block, auto&& take) {
    using namespace detail;
    if (!block.problem.empty()) return wrong_block(block, {});
    if (const auto framed = as_frame(block.bytes)) return take(framed->datagram, false), success();

    const ByteSpan bytes = without_umad_header(block.bytes);
    if (!starts_like_mad(bytes)) {
        return wrong_block(block, "that start neither as a MAD nor as a whole frame with one does; "
                                  "for a bare record, name it with --as");
    }
    bool end_to_end = bytes.size() % ib_mad_size == 0;
    for (std::size_t at = 0; end_to_end && at < bytes.size(); at += ib_mad_size) {
        end_to_end = starts_like_mad(bytes.subspan(at)) && (bytes[at] == std::byte{1});
    }
    Message message;
    if (end_to_end) {
        for (std::size_t at = 0; at < bytes.size(); at += ib_mad_size) {
            message.bytes = bytes.subspan(at, ib_mad_size);
            take(message, false);
        }
        return success();
    }
    const auto mad = Mad::over(bytes);
    if (!mad || !has_own_length(*mad)) {
        return wrong_block(block,
                           "are not a whole MAD or table: is a line missing, or one too many?");
    }
    message.bytes = bytes;
    take(message, true);
    return success();
}

/// Whether `size` bytes are bare records: a table's, or one, perhaps with the rest of the data
/// field of its MAD.
inline bool fits_as_records(std::size_t size, const Registry::Entry& as) {
    const std::size_t own = as.record->size;
    const auto fills = [&](MgmtClass carrier) {
        const bool possible =
            as.attribute.mgmt_class == carrier || as.attribute.mgmt_class == MgmtClass::any;
        return possible &&
               size == (is_smp(carrier) ? 64 : ib_mad_size - as.attribute.offset_in(carrier));
    };
    if (size <= own) return size == own;
    return detail::is_bare_table(size, as) || size == table_stride(own) ||
           fills(as.attribute.mgmt_class) || fills(MgmtClass::subn) || fills(MgmtClass::subn_adm) ||
           fills(MgmtClass::perf);
}

/// The bare records in `block`, which must fit them.
inline Result<RawTable> pasted_records(const HexBlock& block, const Registry::Entry& as) {
    const RecordInfo& record = *as.record;
    if (!block.problem.empty() || !fits_as_records(block.bytes.size(), as)) {
        return detail::wrong_block(block, "do not fit " + std::string{record.name} +
                                              ", which has " + std::to_string(record.size));
    }
    return detail::is_bare_table(block.bytes.size(), as)
               ? RawTable{block.bytes, table_stride(record.size), record.size}
               : RawTable::of_one(block.bytes, record.size);
}

}  // namespace ibwire
