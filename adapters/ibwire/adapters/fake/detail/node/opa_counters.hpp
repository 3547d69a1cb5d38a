// The performance agent of an Omni-Path node. A host's follows Linux's hfi1.
#pragma once

#include <ibwire/adapters/fake/detail/net/cabling.hpp>
#include <ibwire/adapters/fake/detail/node/counters.hpp>
#include <ibwire/core/whole.hpp>
#include <ibwire/opa/pma.hpp>

namespace ibwire::fake::detail::omni_path {

/// No counter, but a test sets it like one. Zero stands for a link that is as good as can be.
inline constexpr FieldInfo link_quality = field_info(&opa::PortStatus::link_quality_indicator);

/// The counters that Omni-Path clears when a link comes up.
inline constexpr std::string_view of_one_link_up[] = {
    field_info(&opa::PortStatus::port_rcv_errors).name,
    field_info(&opa::PortStatus::link_error_recovery_counter).name,
    field_info(&opa::PortStatus::local_link_integrity_errors).name,
    field_info(&opa::PortStatus::excessive_buffer_overrun_errors).name};

/// What a test can set. A counter that InfiniBand has too keeps its id, since hfi1 shows it in
/// both.
inline std::vector<CounterSlot> pma_slots() {
    const std::vector<CounterSlot> shared = counter_slots();
    u8 last_id = std::ranges::max(shared, {}, &CounterSlot::id).id;
    std::vector<CounterSlot> slots;
    const auto add = [&](const FieldInfo& field, u8 vl, u8 select_bit) {
        const auto same = std::ranges::find(shared, field.name, &CounterSlot::name);
        slots.push_back({opa::PortStatus::attribute.id, field.name, field.offset, field.width, vl,
                         same != shared.end() ? same->id : ++last_id, select_bit,
                         std::ranges::count(of_one_link_up, field.name) != 0});
    };
    u8 select_bit = 32;
    for (const FieldInfo& field : info<opa::PortStatus>.fields) {
        if (!is_counter(field.role)) continue;
        add(field, 0, --select_bit);
        // A port's counter is cleared together with those of its VLs.
        for (const FieldInfo& of_vl : info<opa::VLStatus>.fields) {
            if (!field.name.ends_with(ibwire::detail::join("port", of_vl.name.substr(2)))) continue;
            for (u8 vl = 0; vl < 32; ++vl) {
                if ((opa::every_vl >> vl & 1) != 0) add(of_vl, vl, select_bit);
            }
        }
    }
    add(link_quality, 0, 32);
    slots.back().grades = static_cast<u8>(opa::LinkQuality::excellent);
    return slots;
}

/// One Get or Set that came into its node through `entry`.
class PmaRequest {
public:
    static void answer(Counters& counters, const Cabling& cabling, const NodePort& entry,
                       Mad request, Buffer& reply) {
        // Linux hands its agent a whole MAD, in which what was not sent is zero.
        write_echo(reply, request);
        reply.resize(opa_mad_size);
        PmaRequest pma{counters, cabling, entry, request,
                       MutableByteSpan{reply}.subspan(request.headers_size())};
        const Status status = pma.serve();
        if (status.is_ok()) reply.resize(request.headers_size() + pma.size_);
        else write_echo(reply, request, status);
    }

private:
    static constexpr Status invalid = Status::invalid_field;

    PmaRequest(Counters& counters, const Cabling& cabling, const NodePort& entry, Mad request,
               MutableByteSpan data)
        : counters_{counters}, cabling_{cabling}, entry_{entry}, request_{request}, data_{data} {}

    const Topology& fabric() const { return cabling_.topology(); }
    bool is_switch() const { return fabric().node_of(entry_).is_switch(); }
    u32 count() const { return request_.modifier() >> 24; }

    template <AttributeRecord R>
    bool asks_for() const {
        return request_.carries(R::attribute) && attribute_info<R>.takes(request_.method());
    }

    Status serve() {
        if (request_.header().get(&MadHeader::class_version) != static_cast<u8>(Dialect::omni_path))
            return Status::unsupported_version;
        if (asks_for<opa::ClassPortInfo>()) return class_port_info();
        if (asks_for<opa::PortStatus>()) return port_status();
        if (asks_for<opa::ClearPortStatus>()) return clear();
        if (asks_for<opa::DataPortCounters>()) return of_ports<opa::DataPortCounters>();
        if (asks_for<opa::ErrorPortCounters>()) return of_ports<opa::ErrorPortCounters>();
        if (asks_for<opa::ErrorInfo>()) return of_ports<opa::ErrorInfo>();
        return Status::unsupported_attribute;
    }

    /// Null if the node has no such port. A host answers only for the one that was asked through.
    const NodePort* port_numbered(u8 number) const {
        const NodePort* const port = fabric().port(fabric().node_of(entry_), number);
        return is_switch() || port == &entry_ ? port : nullptr;
    }

    /// None, unless the node has them all.
    std::vector<const NodePort*> ports_in(opa::PortSet mask) const {
        std::vector<const NodePort*> ports;
        for (const NodePort& port : fabric().ports_of(fabric().node_of(entry_))) {
            if (mask.has(port.number) && port_numbered(port.number) != nullptr)
                ports.push_back(&port);
        }
        if (ports.size() != mask.size()) ports.clear();
        return ports;
    }

    /// The reply, which keeps the request's masks and is zero after them. Nothing if it is too
    /// long.
    template <Record R>
    std::optional<WholeView<R, std::byte>> blank_reply() {
        std::ranges::fill(data_.subspan(R::AskedBy::wire_size), std::byte{});
        size_ = info<R>.whole_size(data_.data(), request_.modifier());
        return whole<R>(data_);
    }

    Status class_port_info() {
        using R = opa::ClassPortInfo;
        constexpr auto version = static_cast<u8>(Dialect::omni_path);
        constexpr auto info = Value<R>{}
                                  .set(&R::base_version, version)
                                  .set(&R::class_version, version)
                                  .set(&R::resp_time_value, 18);
        std::ranges::copy(info.bytes(), data_.begin());
        size_ = R::wire_size;
        return request_.modifier() == 0 ? Status::success : invalid;
    }

    Status port_status() {
        using R = opa::PortStatus;
        const auto reply = blank_reply<R>();
        if (!reply) return opa::pma_status::reply_too_large;
        const u8 number = reply->get(&R::port_number);
        const NodePort* const port = number == 0 && !is_switch() ? &entry_ : port_numbered(number);
        const u32 vls = reply->get(&R::vl_select_mask);
        if (count() != 1 || port == nullptr || (vls & ~opa::every_vl) != 0) return invalid;
        fill(*reply, *port, vls);
        return Status::success;
    }

    Status clear() {
        using R = opa::ClearPortStatus;
        const View<R> asked = *view<R>(data_);
        const auto ports = ports_in(opa::PortSet::of(asked.get(&R::port_select_mask)));
        if (count() != 1 || ports.empty()) return invalid;
        const u64 selected = asked.get(&R::counter_select).value();
        for (const NodePort* port : ports) {
            for (const CounterSlot& slot : counters_.settable()) {
                if ((selected >> slot.select_bit & 1) != 0 && counters_.has(*port, slot.id))
                    counters_.set(*port, slot.id, 0);
            }
        }
        size_ = R::wire_size;
        return Status::success;
    }

    /// No packet is ever bad here, so ErrorInfo has nothing recorded, and nothing to clear.
    template <Record R>
    Status of_ports() {
        const View<R> asked = *view<R>(data_);
        const auto ports = ports_in(opa::PortSet::of(asked.get(&R::port_select_mask)));
        u32 vls = 0;
        if constexpr (requires { &R::vl_select_mask; }) vls = asked.get(&R::vl_select_mask);
        if (ports.empty() || (vls & ~opa::every_vl) != 0) return invalid;
        if (ports.size() != count())
            return is_switch() ? opa::pma_status::wrong_port_count : invalid;
        const auto reply = blank_reply<R>();
        if (!reply) return opa::pma_status::reply_too_large;
        for (std::size_t i = 0; i < ports.size(); ++i)
            fill(reply->tail(&R::port_entries)[i], *ports[i], vls);
        return Status::success;
    }

    template <Record R>
    void fill(WholeView<R, std::byte> record, const NodePort& port,
              [[maybe_unused]] u32 vls) const {
        record.set(&R::port_number, port.number);
        write_counts(info<R>, record.bytes(), port, 0);
        if constexpr (requires { &R::link_quality_indicator; }) {
            if (!record.try_set(&R::link_quality_indicator, quality_of(port))) std::abort();
        }
        if constexpr (requires { &R::port_error_counter_summary; })
            record.set(&R::port_error_counter_summary, error_summary(port));
        if constexpr (requires { &R::vls; }) {
            for (const auto entry : record.tail(&R::vls)) {
                write_counts(*field_info(&R::vls).record, entry.bytes(), port,
                             static_cast<u8>(std::countr_zero(vls)));
                vls &= vls - 1;
            }
        }
    }

    /// As far as the field goes.
    u64 count_of(const NodePort& port, const FieldInfo& field, u8 vl = 0) const {
        if (!counters_.has_any(port)) return 0;
        for (const CounterSlot& slot : counters_.settable()) {
            if (slot.entry == vl && slot.name == field.name)
                return std::min(counters_.value(port, slot.id), all_ones(field.width));
        }
        return 0;
    }

    void write_counts(const RecordInfo& layout, MutableByteSpan record, const NodePort& port,
                      u8 vl) const {
        for (const FieldInfo& field : layout.fields) {
            if (is_counter(field.role))
                write_bits(record, field.offset, field.width, count_of(port, field, vl));
        }
    }

    opa::LinkQuality quality_of(const NodePort& port) const {
        if (port.number != 0 && cabling_.across(port) == nullptr) return opa::LinkQuality::none;
        const u64 chosen = count_of(port, link_quality);
        return chosen != 0 ? static_cast<opa::LinkQuality>(chosen) : opa::LinkQuality::excellent;
    }

    u64 error_summary(const NodePort& port) const {
        using R = opa::ErrorCountersOfPort;
        const View<opa::DataCountersRequest> asked = *view<opa::DataCountersRequest>(data_);
        const unsigned integrity =
            asked.get(&opa::DataCountersRequest::local_link_integrity_resolution);
        const unsigned recovery =
            asked.get(&opa::DataCountersRequest::link_error_recovery_resolution);
        u64 sum = 0;
        for (const FieldInfo& field : info<R>.fields) {
            u64 count = is_counter(field.role) ? count_of(port, field) : 0;
            if (integrity != 0 &&
                field.offset == field_info(&R::local_link_integrity_errors).offset)
                count >>= integrity + 8;
            if (recovery != 0 && field.offset == field_info(&R::link_error_recovery_counter).offset)
                count >>= recovery + 2;
            sum += count;
        }
        return sum;
    }

    Counters& counters_;
    const Cabling& cabling_;
    const NodePort& entry_;
    Mad request_;
    MutableByteSpan data_;  // The request's payload at first, and then the reply's.
    std::size_t size_ = 0;
};

}  // namespace ibwire::fake::detail::omni_path
