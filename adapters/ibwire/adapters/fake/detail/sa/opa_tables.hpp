// Omni-Path's records that are a node's attribute, after eight bytes that say whose it is.
#pragma once

#include <ibwire/adapters/fake/detail/sa/opa_ports.hpp>

namespace ibwire::fake::detail::omni_path {

template <Record R>
Value<R> record_of(const NodePort& end_port, ByteSpan attribute) {
    constexpr std::size_t id_size = 8;
    Value<R> record = Value<R>{}.set(&R::lid, opa::Lid{end_port.lid});
    std::ranges::copy(attribute.first(std::min(attribute.size(), R::wire_size - id_size)),
                      &record.bytes()[id_size]);
    return record;
}

template <Record R, Record Attribute>
Value<R> record_of(const Inquiry& inquiry, const NodePort& port, u32 block = 0) {
    const Value<Attribute> attribute = state_of(inquiry).read<Attribute>(port, block);
    return record_of<R>(inquiry.fabric.end_port_of(port), attribute.bytes());
}

/// Which ports have an attribute.
using Holders = bool (*)(const NodePort&);
constexpr bool any_port(const NodePort& /*port*/) { return true; }
constexpr bool switch_port0(const NodePort& port) { return port.number == 0; }
constexpr bool cabled_port(const NodePort& port) { return port.number != 0; }

/// One record for each end port that `Has` the attribute.
template <Record R, Record Attribute, Holders Has = any_port>
void node_table(Inquiry& inquiry) {
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        if (Has(port)) inquiry.offer(record_of<R, Attribute>(inquiry, port));
    });
}

/// The same for every port that is up.
template <Record R, Record Attribute, Holders Has = any_port>
void port_table(Inquiry& inquiry) {
    for_each_active_port(inquiry, &R::lid, [&](auto& /*end_port*/, const NodePort& port) {
        if (Has(port))
            inquiry.offer(record_of<R, Attribute>(inquiry, port).set(&R::port, port.number));
    });
}

/// A port's number counts only together with a LID.
template <class R = opa::BufferControlTableRecord>
void buffer_records(Inquiry& inquiry) {
    if (!inquiry.selects(&R::lid)) inquiry.ignore(mask(&R::port));
    port_table<R, opa::BufferControlTable, cabled_port>(inquiry);
}

template <class R = opa::SCtoSCMappingTableRecord>
void channel_map_records(Inquiry& inquiry) {
    for_each_active_port(inquiry, &R::lid, [&](auto& /*end_port*/, const NodePort& input) {
        if (input.is_end_port()) return;
        for (const NodePort& output : inquiry.fabric.ports_of(inquiry.fabric.node_of(input))) {
            if (output.is_end_port() || !is_active(subnet_of(inquiry), output)) continue;
            inquiry.offer(record_of<R, opa::SCtoSCMappingTable>(inquiry, output, input.number)
                              .set(&R::input_port, input.number)
                              .set(&R::output_port, output.number));
        }
    });
}

template <class R = opa::VLArbitrationTableRecord>
void arbitration_records(Inquiry& inquiry) {
    for_each_active_port(inquiry, &R::lid, [&](auto& /*end_port*/, const NodePort& port) {
        for (u8 block = 0; port.number != 0 && block <= R::matrix_block; ++block) {
            inquiry.offer(record_of<R, opa::VLArbitrationTable>(inquiry, port, block)
                              .set(&R::output_port_num, port.number)
                              .set(&R::block_num, block));
        }
    });
}

/// One block holds all of a port's keys.
template <class R = opa::PKeyTableRecord>
void p_key_records(Inquiry& inquiry) {
    for_each_active_port(inquiry, &R::lid, [&](auto& /*end_port*/, const NodePort& port) {
        inquiry.offer(record_of<R, opa::PKeyTable>(inquiry, port).set(&R::port_num, port.number));
    });
}

/// The length and the address say what to read of a cable's upper page, which comes back in parts
/// of 64 bytes.
template <class R = opa::CableInfoRecord>
void cable_records(Inquiry& inquiry) {
    constexpr u64 stretch = masks(&R::length, &R::address);
    constexpr std::size_t part = 64;
    if (!inquiry.selects_all(stretch)) return inquiry.refuse(sa_status::insufficient_components);
    const std::size_t first = inquiry.wanted<R>().get(&R::address);
    const std::size_t end = first + inquiry.wanted<R>().get(&R::length) + 1;
    if (first < sizeof(CableMemory) / 2 || end > sizeof(CableMemory))
        return inquiry.refuse(sa_status::invalid_request);

    inquiry.match_only(mask(&R::port));
    for_each_active_port(inquiry, &R::lid, [&](const NodePort& end_port, const NodePort& port) {
        if (port.peer == nowhere) return;
        const CableMemory memory = cable_memory(inquiry.fabric, port);
        for (std::size_t at = first; at < end; at += part) {
            const ByteSpan bytes = ByteSpan{memory}.subspan(at, std::min(part, end - at));
            Value<R> record = record_of<R>(end_port, bytes).set(&R::port, port.number);
            set_checked(record, &R::length, bytes.size() - 1);
            set_checked(record, &R::address, at);
            set_checked(record, &R::port_type, opa::PortType::standard);
            inquiry.offer(record);
        }
    });
}

inline void added_cable_infos(Inquiry& inquiry, Added records) {
    inquiry.ignore(masks(&opa::CableInfoRecord::length, &opa::CableInfoRecord::address));
    offer_each(inquiry, records);
}

/// For all the ports of a switch, whichever was asked for.
template <class R = opa::SwitchPortCongestionSettingRecord>
void port_congestion_records(Inquiry& inquiry) {
    inquiry.match_only(0);
    for_each_active_port(inquiry, &R::lid, [&](const NodePort& end_port, const NodePort& port) {
        if (end_port.number != 0) return;
        inquiry.offer(record_of<R, opa::SwitchPortCongestionSetting>(inquiry, port)
                          .set(&R::port, port.number));
    });
}

/// The blocks up to that of the table's limit.
template <class R = opa::HFICongestionControlTableRecord>
void control_table_records(Inquiry& inquiry) {
    constexpr u16 id = opa::HFICongestionControlTable::attribute.id;
    constexpr unsigned entries_per_block = sizeof(ControlBlock) / sizeof(u16);
    const auto only = inquiry.selects(&R::lid) ? inquiry.selected(&R::block_num) : std::nullopt;
    inquiry.match_only(0);
    inquiry.for_each_end_port(&R::lid, [&](const NodePort& port) {
        if (port.number == 0) return;
        std::array<std::byte, sizeof(u16) + sizeof(ControlBlock)> table{};
        const MutableByteSpan limit = std::span{table}.first(sizeof(u16));
        state_of(inquiry).recall(port, id, control_limit_block, limit);
        const auto last = static_cast<u16>(load_big<2>(limit.data()) / entries_per_block);
        if (only > last) return inquiry.refuse(sa_status::invalid_request);
        for (u16 block = only.value_or(0); block <= only.value_or(last); ++block) {
            const MutableByteSpan entries = std::span{table}.subspan(limit.size());
            if (!state_of(inquiry).recall(port, id, block, entries))
                std::ranges::fill(entries, std::byte{});
            inquiry.offer(record_of<R>(port, table).set(&R::block_num, block));
        }
    });
}

}  // namespace ibwire::fake::detail::omni_path
