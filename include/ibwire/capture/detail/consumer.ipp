#pragma once

#include <ibwire/capture/consumer.hpp>
#include <ibwire/ib/private_data.hpp>

#include <algorithm>

namespace ibwire {
namespace detail {

template <Record R>
Consumer holding(CmProtocol protocol, ByteSpan data) {
    return {protocol, RecordView::over(info<R>, data)};
}

/// Lustre and NFS start with a magic number, whatever their port.
template <template <bool> class Lustre>
std::optional<Consumer> by_magic(ByteSpan data) {
    const u32 magic = load_big<4>(data.data());
    if (magic == swap_bytes(lustre_magic, 4))
        return holding<Lustre<true>>(CmProtocol::lustre, data);
    if (magic == lustre_magic) return holding<Lustre<false>>(CmProtocol::lustre, data);
    if (magic == RpcRdmaConnect::own_magic) return holding<RpcRdmaConnect>(CmProtocol::nfs, data);
    return std::nullopt;
}

/// SRP has no port or service id of its own, so its login must make sense.
template <Record Login>
bool is_srp_login(ByteSpan data) {
    const View<Login> login = *view<Login>(data);
    const Flags<SrpBufferFormat> formats = login.get(&Login::buffer_formats);
    const u32 length = login.get(&Login::max_it_iu_length);
    constexpr u32 least = 64, most = 1 << 20;
    return login.get(&Login::srp_opcode) == Login::own_opcode && formats.any() &&
           !formats.without(SrpBufferFormat::direct).without(SrpBufferFormat::indirect).any() &&
           length >= least && length <= most;
}

/// On another port, NVMe is known by two sizes of one queue, and zeros after them.
inline bool is_nvme_request(ByteSpan data) {
    using R = NvmeRdmaRequest;
    const View<R> request = *view<R>(data);
    const ByteSpan rest = data.subspan(field_info(&R::reserved_80).offset / 8);
    const u16 send_size = request.get(&R::host_send_queue_size);
    return request.get(&R::record_format) == 0 && send_size != 0 &&
           request.get(&R::host_receive_queue_size) == send_size + 1 &&
           std::ranges::all_of(rest, [](std::byte each) { return each == std::byte{}; });
}

inline Consumer consumer_over_ip(u16 port, ByteSpan data) {
    if (const auto known = by_magic<BasicLustreConnect>(data)) return *known;
    if (is_srp_login<SrpRdmaLogin>(data)) return holding<SrpRdmaLogin>(CmProtocol::srp, data);
    if (port == nvme_rdma_port || is_nvme_request(data))
        return holding<NvmeRdmaRequest>(CmProtocol::nvme, data);
    if (port == iser_port) return holding<IserConnect>(CmProtocol::iser, data);
    return {port == lustre_port     ? CmProtocol::lustre
            : port == nfs_rdma_port ? CmProtocol::nfs
                                    : CmProtocol::unknown};
}

inline Consumer consumer_of(View<CmReq> request) {
    const u64 service = request.get(&CmReq::service_id);
    const ByteSpan data = request.get(&CmReq::private_data);
    if (const auto port = rdma_cm_port(service))
        return consumer_over_ip(*port, data.subspan(rdma_cm_header_size));
    if (service >> 24 == IpoibConnect::service_prefix >> 24)
        return holding<IpoibConnect>(CmProtocol::ipoib, data);
    return is_srp_login<SrpLogin>(data) ? holding<SrpLogin>(CmProtocol::srp, data) : Consumer{};
}

inline Consumer consumer_of(View<CmRep> reply, CmProtocol asked) {
    const ByteSpan data = reply.get(&CmRep::private_data);
    if (const auto known = by_magic<BasicLustreConnect>(data)) return *known;
    if (asked == CmProtocol::nvme) return holding<NvmeRdmaReply>(asked, data);
    if (asked == CmProtocol::iser) return holding<IserConnect>(asked, data);
    if (asked == CmProtocol::ipoib) return holding<IpoibConnect>(asked, data);
    const bool logged_in =
        asked == CmProtocol::srp && load_big<1>(data.data()) == SrpLoginResponse::own_opcode;
    return logged_in ? holding<SrpLoginResponse>(asked, data) : Consumer{asked};
}

inline Consumer consumer_of(View<CmRej> reject, CmProtocol asked) {
    if (reject.get(&CmRej::reason) != RejectReason::consumer) return {asked};
    const ByteSpan data = reject.get(&CmRej::private_data);
    if (const auto known = by_magic<BasicLustreReject>(data)) return *known;
    if (asked == CmProtocol::nvme) return holding<NvmeRdmaReject>(asked, data);
    const bool refused =
        asked == CmProtocol::srp && load_big<1>(data.data()) == SrpLoginReject::own_opcode;
    return refused ? holding<SrpLoginReject>(asked, data) : Consumer{asked};
}

}  // namespace detail

IBWIRE_INLINE Consumer consumer_of(Mad mad, CmProtocol asked) {
    const ByteSpan data = mad.payload();
    if (data.size() < CmReq::wire_size) return {};
    if (mad.carries(CmReq::attribute)) return detail::consumer_of(*view<CmReq>(data));
    if (mad.carries(CmRep::attribute)) return detail::consumer_of(*view<CmRep>(data), asked);
    if (mad.carries(CmRej::attribute)) return detail::consumer_of(*view<CmRej>(data), asked);
    return {};
}

}  // namespace ibwire
