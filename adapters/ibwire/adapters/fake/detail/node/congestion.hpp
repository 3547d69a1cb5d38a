// The nodes' congestion control agents. They keep their settings, but no traffic depends on those.
#pragma once

#include <ibwire/adapters/fake/detail/node/hardware.hpp>
#include <ibwire/client/transport.hpp>
#include <ibwire/ib/class_port_info.hpp>
#include <ibwire/ib/congestion.hpp>

#include <map>

namespace ibwire::fake::detail {

class Congestion {
public:
    Congestion(const Fabric& fabric, const Duration& now) : fabric_{fabric}, now_{now} {}

    /// A Get or a Set. A switch and a host each lack the other's settings.
    void answer(const NodePort& end_port, Mad request, Buffer& reply) {
        write_echo(reply, request);
        const Exchange exchange{end_port, request, reply};
        Status status = of_any_node(exchange);
        if (status == unknown)
            status = end_port.number == 0 ? of_switch(exchange) : of_host(exchange);
        if (!status.is_ok()) write_echo(reply, request, status);
    }

private:
    static constexpr Status unknown = Status::unsupported_attribute;
    static constexpr u8 table_blocks = 2;
    static constexpr unsigned ports_per_block =
        SwitchPortCongestionSetting::wire_size / SwitchPortCongestionElement::wire_size;
    /// TimeStamp counts these.
    static constexpr std::chrono::nanoseconds tick{1024};

    struct Exchange {
        const NodePort& port;
        Mad request;
        Buffer& reply;

        template <Record R>
        bool is_about() const {
            return request.carries(R::attribute);
        }

        template <Record R>
        Status give(const Value<R>& record) const {
            const std::size_t start =
                R::attribute.starts_at != 0 ? R::attribute.starts_at : request.headers_size();
            std::fill(std::copy(record.bytes().begin(), record.bytes().end(), &reply[start]),
                      reply.data() + reply.size(), std::byte{});
            return Status::success;
        }

        Status read_only(const auto& record) const {
            return request.method() == Method::get ? give(record) : unknown;
        }
    };

    Status of_any_node(const Exchange& exchange) {
        const bool is_switch = exchange.port.number == 0;
        const auto ticks = static_cast<u32>(now_ / tick);
        if (exchange.is_about<ClassPortInfo>()) {
            Value<ClassPortInfo> info;
            return exchange.read_only(
                info.set(&ClassPortInfo::base_version, 1)
                    .set(&ClassPortInfo::class_version, class_version(MgmtClass::congestion))
                    .set(&ClassPortInfo::resp_time_value, 18));
        }
        if (exchange.is_about<CongestionInfo>()) {
            Value<CongestionInfo> info;
            if (!is_switch) info.set(&CongestionInfo::control_table_cap, table_blocks);
            return exchange.read_only(info);
        }
        if (exchange.is_about<TimeStamp>())
            return exchange.read_only(Value<TimeStamp>{}.set(&TimeStamp::time_stamp, ticks));
        if (exchange.is_about<CongestionLog>()) {
            using Type = CongestionLogType;
            Value<CongestionLog> log;
            return exchange.read_only(log.set(&CongestionLog::log_type,
                                              is_switch ? Type::switch_ : Type::channel_adapter));
        }
        return exchange.is_about<CongestionKeyInfo>() ? setting<CongestionKeyInfo>(exchange)
                                                      : unknown;
    }

    Status of_switch(const Exchange& exchange) {
        if (exchange.is_about<SwitchCongestionSetting>())
            return setting<SwitchCongestionSetting>(exchange);
        if (!exchange.is_about<SwitchPortCongestionSetting>()) return unknown;
        const unsigned blocks = fabric_.node_of(exchange.port).port_count / ports_per_block + 1;
        return setting<SwitchPortCongestionSetting>(exchange, blocks);
    }

    Status of_host(const Exchange& exchange) {
        if (exchange.is_about<CACongestionSetting>()) return setting<CACongestionSetting>(exchange);
        if (!exchange.is_about<CongestionControlTable>()) return unknown;
        return setting<CongestionControlTable>(exchange, table_blocks);
    }

    template <Record R>
    Status setting(const Exchange& exchange, unsigned blocks = 1) {
        const u32 block = exchange.request.modifier();
        if (block >= blocks) return Status::invalid_field;
        const u64 key =
            u64{fabric_.index_of(exchange.port)} << 32 | u64{R::attribute.id} << 16 | block;
        const MutableView<R> held = *view<R>(settings_[key]);
        if (exchange.request.method() == Method::set)
            take(held, *view<R>(exchange.request.payload()));
        return exchange.give(Value<R>{held});
    }

    template <Record R>
    static void take(MutableView<R> held, View<R> asked) {
        take_bytes(held, asked, 0, R::wire_size);
    }

    /// Each bit of the control map says whether one group of fields is meant.
    static void take(MutableView<SwitchCongestionSetting> held,
                     View<SwitchCongestionSetting> asked) {
        using S = SwitchCongestionSetting;
        constexpr auto at = [](auto field) -> std::size_t { return field_info(field).offset / 8; };
        constexpr std::array starts{at(&S::victim_mask),  at(&S::credit_mask),
                                    at(&S::threshold),    at(&S::cs_threshold),
                                    at(&S::marking_rate), std::size_t{S::wire_size}};
        const u32 meant = asked.get(&S::control_map);
        held.set(&S::control_map, meant);
        for (std::size_t bit = 0; bit + 1 < starts.size(); ++bit) {
            if ((meant >> bit & 1) != 0) take_bytes(held, asked, starts[bit], starts[bit + 1]);
        }
    }

    /// Each bit of the control map says whether one service level is meant.
    static void take(MutableView<CACongestionSetting> held, View<CACongestionSetting> asked) {
        using S = CACongestionSetting;
        constexpr std::size_t first = field_info(&S::entry_list).offset / 8;
        constexpr std::size_t size = CACongestionEntry::wire_size;
        take_bytes(held, asked, 0, first);
        for (std::size_t level = 0, at = first; at < S::wire_size; ++level, at += size) {
            if ((asked.get(&S::control_map) >> level & 1) != 0)
                take_bytes(held, asked, at, at + size);
        }
    }

    static void take_bytes(auto held, auto asked, std::size_t first, std::size_t end) {
        std::copy_n(&asked.bytes()[first], end - first, &held.bytes()[first]);
    }

    const Fabric& fabric_;
    const Duration& now_;
    std::map<u64, std::array<std::byte, CongestionControlTable::wire_size>> settings_;
};

}  // namespace ibwire::fake::detail
