// Reading, writing and printing PortInfo, beside libibmad and hand-written loads.
#include "report.hpp"

#include <ibwire/ibwire.hpp>
#include <ibwire/print/record.hpp>

#include <endian.h>
#include <infiniband/mad.h>

#include <random>

using namespace ibwire;
using bench::row;
using bench::seconds_per_call;

namespace {

using P = PortInfo;

/// The fields that libibmad has too.
constexpr std::tuple fields{&P::m_key,
                            &P::gid_prefix,
                            &P::lid,
                            &P::master_sm_lid,
                            &P::capability_mask,
                            &P::diag_code,
                            &P::m_key_lease_period,
                            &P::local_port_num,
                            &P::link_width_enabled,
                            &P::link_width_supported,
                            &P::link_width_active,
                            &P::link_speed_supported,
                            &P::port_state,
                            &P::port_physical_state,
                            &P::link_down_default_state,
                            &P::m_key_protect_bits,
                            &P::lmc,
                            &P::link_speed_active,
                            &P::link_speed_enabled,
                            &P::neighbor_mtu,
                            &P::master_sm_sl,
                            &P::vl_cap,
                            &P::init_type,
                            &P::vl_high_limit,
                            &P::vl_arbitration_high_cap,
                            &P::vl_arbitration_low_cap,
                            &P::init_type_reply,
                            &P::mtu_cap,
                            &P::vl_stall_count,
                            &P::hoq_life,
                            &P::operational_vls,
                            &P::partition_enforcement_inbound,
                            &P::partition_enforcement_outbound,
                            &P::filter_raw_inbound,
                            &P::filter_raw_outbound,
                            &P::m_key_violations,
                            &P::p_key_violations,
                            &P::q_key_violations,
                            &P::guid_cap,
                            &P::client_reregister,
                            &P::multicast_p_key_trap_suppression_enabled,
                            &P::subnet_timeout,
                            &P::resp_time_value,
                            &P::local_phy_errors,
                            &P::overrun_errors,
                            &P::max_credit_hint,
                            &P::link_round_trip_latency};
constexpr std::size_t field_count = std::tuple_size_v<decltype(fields)>;
static_assert(field_count == IB_PORT_LAST_F - IB_PORT_FIRST_F);

constexpr std::size_t port_count = 256;
using Ports = std::array<std::array<u8, 64>, port_count>;

/// Ports as a fabric has them: alike, but for addresses, counters and the odd link that is down.
Ports some_ports() {
    std::mt19937 random{1};
    Ports ports{};
    for (auto& bytes : ports) {
        const auto port = *view<P>(bytes);
        port.set(&P::gid_prefix, Gid::link_local_prefix);
        port.set(&P::lid, Lid{static_cast<u16>(random() % 0xC000)});
        port.set(&P::master_sm_lid, Lid{1});
        port.set(&P::capability_mask, Flags<PortCapability>{0x2651'E848});
        port.set(&P::local_port_num, static_cast<u8>(1 + random() % 40));
        port.set(&P::link_width_supported, Flags<LinkWidth>{0x13});
        port.set(&P::link_width_enabled, Flags<LinkWidth>{0x13});
        port.set(&P::link_width_active, LinkWidth{2});
        port.set(&P::link_speed_supported, Flags<BaseSpeed>{7});
        port.set(&P::link_speed_enabled, Flags<BaseSpeed>{7});
        port.set(&P::link_speed_active, BaseSpeed{4});
        if (random() % 16 == 0) port.set(&P::port_state, PortState{1});
        else port.set(&P::port_state, PortState{4});
        port.set(&P::port_physical_state, PhysicalState{5});
        port.set(&P::link_down_default_state, PhysicalState{2});
        port.set(&P::neighbor_mtu, Mtu{5});
        port.set(&P::mtu_cap, Mtu{5});
        port.set(&P::vl_cap, VirtualLanes{3});
        port.set(&P::operational_vls, VirtualLanes{3});
        port.set(&P::subnet_timeout, 18);
        port.set(&P::resp_time_value, 16);
        port.set(&P::guid_cap, 8);
        port.set(&P::p_key_violations, static_cast<u16>(random() % 3));
    }
    return ports;
}

/// The seconds that `work` takes for one port.
double per_port(Ports& ports, auto work) {
    return seconds_per_call([&] {
               for (auto& bytes : ports) {
                   std::span<u8> unknown{bytes};
                   benchmark::DoNotOptimize(unknown);
                   work(unknown);
               }
           }) /
           port_count;
}

template <class T, unsigned Offset, unsigned Width>
u64 number(View<P, u8> port, Field<T, Offset, Width> P::* field) {
    return Coding<T>::encode(port.get(field));
}

template <class T, unsigned Offset, unsigned Width>
bool store(View<P, u8> port, Field<T, Offset, Width> P::* field, u64 wire) {
    return port.try_set(field, Coding<T>::decode(wire));
}

void read_four(Ports& ports) {
    const double ours = per_port(ports, [](std::span<u8> bytes) {
        if (const auto port = view<P>(bytes)) {
            benchmark::DoNotOptimize(number(*port, &P::lid) + number(*port, &P::lmc) +
                                     number(*port, &P::port_state) +
                                     number(*port, &P::capability_mask));
        }
    });
    const double by_hand = per_port(ports, [](std::span<u8> bytes) {
        if (bytes.size() < 64) return;
        u16 lid = 0;
        u32 mask = 0;
        std::memcpy(&lid, &bytes[16], 2);
        std::memcpy(&mask, &bytes[20], 4);
        benchmark::DoNotOptimize(u64{be16toh(lid)} + (bytes[34] & 7U) + (bytes[32] & 15U) +
                                 be32toh(mask));
    });
    const double libibmad = per_port(ports, [](std::span<u8> bytes) {
        u64 sum = 0;
        for (const auto field :
             {IB_PORT_LID_F, IB_PORT_LMC_F, IB_PORT_STATE_F, IB_PORT_CAPMASK_F}) {
            sum += mad_get_field(bytes.data(), 0, field);
        }
        benchmark::DoNotOptimize(sum);
    });
    row("Read 4 PortInfo fields", "s", ours, "libibmad", libibmad, 10);
    row("Read 4 PortInfo fields", "s", ours, "hand-written loads", by_hand,
        bench::within_10_percent);
}

MAD_FIELDS libibmad_field(std::size_t index) {
    return static_cast<MAD_FIELDS>(IB_PORT_FIRST_F + index);
}

void read_and_write_all(Ports ports) {
    std::array<u64, field_count> values{};
    const double read = per_port(ports, [&](std::span<u8> bytes) {
        const auto port = *view<P>(bytes);
        std::apply([&](auto... field) { values = {number(port, field)...}; }, fields);
        benchmark::DoNotOptimize(values);
    });
    const double libibmad_read = per_port(ports, [&](std::span<u8> bytes) {
        for (std::size_t i = 0; i < 2; ++i)
            values[i] = mad_get_field64(bytes.data(), 0, libibmad_field(i));
        for (std::size_t i = 2; i < field_count; ++i)
            values[i] = mad_get_field(bytes.data(), 0, libibmad_field(i));
        benchmark::DoNotOptimize(values);
    });
    const double write = per_port(ports, [&](std::span<u8> bytes) {
        const auto port = *view<P>(bytes);
        const u64* next = values.data();
        benchmark::DoNotOptimize(std::apply(
            [&](auto... field) { return (store(port, field, *next++) && ...); }, fields));
    });
    const double libibmad_write = per_port(ports, [&](std::span<u8> bytes) {
        for (std::size_t i = 0; i < 2; ++i)
            mad_set_field64(bytes.data(), 0, libibmad_field(i), values[i]);
        for (std::size_t i = 2; i < field_count; ++i)
            mad_set_field(bytes.data(), 0, libibmad_field(i), static_cast<u32>(values[i]));
    });
    row("Read all PortInfo fields", "s", read, "libibmad", libibmad_read, 10);
    row("Write all PortInfo fields", "s", write, "libibmad", libibmad_write, 10);
}

void print_as_text(Ports& ports) {
    Output out;
    const double ours = per_port(ports, [&](std::span<u8> bytes) {
        out.clear();
        print(out, *view<P>(bytes));
        benchmark::DoNotOptimize(out.text().data());
    });
    std::array<char, 4096> text{};
    const double libibmad = per_port(ports, [&](std::span<u8> bytes) {
        mad_dump_portinfo(text.data(), text.size(), bytes.data(), 64);
    });
    row("Print a PortInfo as text", "s", ours, "mad_dump_portinfo", libibmad, 20);
}

}  // namespace

int main() {
    Ports ports = some_ports();
    read_four(ports);
    read_and_write_all(ports);
    print_as_text(ports);
}
