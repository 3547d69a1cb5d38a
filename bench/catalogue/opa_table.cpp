// Reading a table of 10,000 Omni-Path nodes, through views and through hand-written loads.
#include "report.hpp"

#include <ibwire/ibwire.hpp>

#include <endian.h>

#include <cstring>
#include <random>

using namespace ibwire;

namespace {

constexpr std::size_t node_count = 10'000;
constexpr std::size_t headers_size = 56;

std::vector<std::byte> node_table() {
    constexpr std::size_t stride = table_stride(opa::NodeRecord::wire_size);
    MadBuffer<opa::NodeRecord> head{Method::get_table_resp, 1};
    head.header<SaHeader>().set(&SaHeader::attribute_offset, stride / 8);
    std::vector<std::byte> bytes(headers_size + node_count * stride);
    std::mt19937 random{1};
    std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<std::byte>(random()); });
    std::copy_n(head.bytes().begin(), headers_size, bytes.begin());
    return bytes;
}

[[gnu::noinline]] u64 sum_with_views(ByteSpan reply) {
    using opa::NodeInfo;
    u64 sum = 0;
    const Table<opa::NodeRecord> nodes = *Mad::parse(reply)->table<opa::NodeRecord>();
    for (const auto node : nodes) {
        const auto about = node.get(&opa::NodeRecord::node_info);
        sum += node.get(&opa::NodeRecord::lid).value();
        sum += static_cast<u8>(about.get(&NodeInfo::node_type));
        sum += about.get(&NodeInfo::num_ports);
        sum += about.get(&NodeInfo::node_guid).value();
        sum += about.get(&NodeInfo::port_guid).value();
        sum += about.get(&NodeInfo::vendor_id);
    }
    return sum;
}

template <class T>
T load(const std::byte* at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

[[gnu::noinline]] u64 sum_by_hand(ByteSpan reply) {
    const std::size_t stride = be16toh(load<u16>(&reply[44])) * std::size_t{8};
    u64 sum = 0;
    for (std::size_t at = headers_size; at + stride <= reply.size(); at += stride) {
        const std::byte* const node = &reply[at];
        sum += be32toh(load<u32>(node));
        sum += load<u8>(node + 10);
        sum += load<u8>(node + 11);
        sum += be64toh(load<u64>(node + 24));
        sum += be64toh(load<u64>(node + 32));
        sum += be32toh(load<u32>(node + 48)) & 0xFF'FFFF;
    }
    return sum;
}

}  // namespace

int main() {
    const std::vector<std::byte> reply = node_table();
    if (sum_with_views(reply) != sum_by_hand(reply)) {
        std::fputs("the two readers disagree\n", stderr);
        return 1;
    }
    const auto seconds = [&reply](auto sum) {
        return bench::seconds_per_call([&] {
            benchmark::DoNotOptimize(sum(reply));
            benchmark::ClobberMemory();
        });
    };
    bench::row("read 10,000 Omni-Path nodes", "s", seconds(sum_with_views), "hand-written loads",
               seconds(sum_by_hand), bench::within_10_percent);
}
