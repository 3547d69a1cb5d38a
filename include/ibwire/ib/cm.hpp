// Connection management. The vendor ids belong to enhanced connection establishment.
// Private data is an Overlay throughout, so that its JSON has one type; only requests have layouts for it.
#pragma once

#include <ibwire/core/record_list.hpp>
#include <ibwire/ib/cm_codes.hpp>
#include <ibwire/ib/rate.hpp>
#include <ibwire/ib/rdma_cm.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire {

/// What a CM message waits for. The first data packet of a connection can stand in for an RTU.
enum class Awaits : u8 { nothing, answer, answer_or_data };

/// The part that a CM message plays in an exchange. Each starts with its sender's id and, if it answers, the other end's.
struct CmPart {
    std::array<u16, 3> answers{};  ///< The attributes that it may answer, the likeliest first.
    Awaits             awaits = Awaits::nothing;
    bool               repeats_id = false;  ///< Its one id is that of the message that it answers.
    bool               defers = false;      ///< The real answer is still to come.
    bool               withdraws = false;   ///< It may instead end its sender's own wait.
};

struct CmPath : Layout<CmPath, 44> {
    static constexpr About about{"CmPath"};

    Field<Lid, 0, 16>      local_port_lid{this, "local_port_lid"};
    Field<Lid, 16, 16>     remote_port_lid{this, "remote_port_lid"};
    Field<Gid, 32, 128>    local_port_gid{this, "local_port_gid"};
    Field<Gid, 160, 128>   remote_port_gid{this, "remote_port_gid"};
    Field<u32, 288, 20>    flow_label{this, "flow_label"};
    Reserved<308, 6>       reserved_308{this};
    Field<Rate, 314, 6>    packet_rate{this, "packet_rate"};
    Field<u8, 320, 8>      traffic_class{this, "traffic_class"};
    Field<u8, 328, 8>      hop_limit{this, "hop_limit"};
    Field<u8, 336, 4>      sl{this, "sl"};
    Field<bool, 340, 1>    subnet_local{this, "subnet_local"};
    Reserved<341, 3>       reserved_341{this};
    Field<Timeout, 344, 5> local_ack_timeout{this, "local_ack_timeout"};
    Reserved<349, 3>       reserved_349{this};
};

/// `destination_port` is RDMA CM's, from the service id, and zero for any other service.
struct CmReq : Layout<CmReq, 232> {
    static constexpr About     about{"REQ", "12.6.5"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0010};
    static constexpr CmPart    part{.awaits = Awaits::answer};

    Field<Hex<u32>, 0, 32>          local_comm_id{this, "local_comm_id", Summary::always};
    Reserved<32, 8>                 reserved_32{this};
    Field<Hex<u32>, 40, 24>         vendor_id{this, "vendor_id"};
    Field<Hex<u64>, 64, 64>         service_id{this, "service_id", Summary::always};
    Field<Guid, 128, 64>            local_ca_guid{this, "local_ca_guid"};
    Reserved<192, 32>               reserved_192{this};
    Field<Hex<u32>, 224, 32>        local_q_key{this, "local_q_key"};
    Field<u32, 256, 24>             local_qpn{this, "local_qpn", Role::qpn, Summary::always};
    Field<u8, 280, 8>               responder_resources{this, "responder_resources"};
    Field<u32, 288, 24>             local_eecn{this, "local_eecn"};
    Field<u8, 312, 8>               initiator_depth{this, "initiator_depth"};
    Field<u32, 320, 24>             remote_eecn{this, "remote_eecn"};
    Field<Timeout, 344, 5>          remote_cm_response_timeout{this, "remote_cm_response_timeout"};
    Field<TransportService, 349, 2> transport_service_type{this, "transport_service_type"};
    Field<bool, 351, 1>             end_to_end_flow_control{this, "end_to_end_flow_control"};
    Field<u32, 352, 24>             starting_psn{this, "starting_psn"};
    Field<Timeout, 376, 5>          local_cm_response_timeout{this, "local_cm_response_timeout"};
    Field<u8, 381, 3>               retry_count{this, "retry_count"};
    Field<PKey, 384, 16>            partition_key{this, "partition_key"};
    Field<Mtu, 400, 4>              path_packet_payload_mtu{this, "path_packet_payload_mtu"};
    Field<bool, 404, 1>             rdc_exists{this, "rdc_exists"};
    Field<u8, 405, 3>               rnr_retry_count{this, "rnr_retry_count"};
    Field<u8, 408, 4>               max_cm_retries{this, "max_cm_retries"};
    Field<bool, 412, 1>             srq{this, "srq"};
    Field<u8, 413, 3>               extended_transport_type{this, "extended_transport_type"};
    Field<CmPath, 416, 352>         primary{this, "primary"};
    Field<CmPath, 768, 352>         alternate{this, "alternate"};
    Field<Overlay, 1120, 736>       private_data{this, "private_data", Summary::always};
    Field<Derived<u16>, 1856, 0>    destination_port{this, "destination_port", Summary::if_nonzero};

    static constexpr const RecordInfo* overlay(auto self) {
        return rdma_cm_layout(self.get(&CmReq::service_id), self.get(&CmReq::private_data));
    }
    static constexpr u16 derive(auto self) { return rdma_cm_port(self.get(&CmReq::service_id)).value_or(0); }
};

struct CmRep : Layout<CmRep, 232> {
    static constexpr About     about{"REP", "12.6.8"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0013};
    static constexpr CmPart    part{.answers = {CmReq::attribute.id}, .awaits = Awaits::answer_or_data};

    Field<Hex<u32>, 0, 32>    local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>   remote_comm_id{this, "remote_comm_id", Summary::always};
    Field<Hex<u32>, 64, 32>   local_q_key{this, "local_q_key"};
    Field<u32, 96, 24>        local_qpn{this, "local_qpn", Role::qpn, Summary::always};
    Field<Hex<u8>, 120, 8>    vendor_id_high{this, "vendor_id_high"};
    Field<u32, 128, 24>       local_ee_context_number{this, "local_ee_context_number"};
    Field<Hex<u8>, 152, 8>    vendor_id_middle{this, "vendor_id_middle"};
    Field<u32, 160, 24>       starting_psn{this, "starting_psn"};
    Field<Hex<u8>, 184, 8>    vendor_id_low{this, "vendor_id_low"};
    Field<u8, 192, 8>         responder_resources{this, "responder_resources"};
    Field<u8, 200, 8>         initiator_depth{this, "initiator_depth"};
    Field<Timeout, 208, 5>    target_ack_delay{this, "target_ack_delay"};
    Field<u8, 213, 2>         failover_accepted{this, "failover_accepted"};
    Field<bool, 215, 1>       end_to_end_flow_control{this, "end_to_end_flow_control"};
    Field<u8, 216, 3>         rnr_retry_count{this, "rnr_retry_count"};
    Field<bool, 219, 1>       srq{this, "srq"};
    Reserved<220, 4>          reserved_220{this};
    Field<Guid, 224, 64>      local_ca_guid{this, "local_ca_guid"};
    Field<Overlay, 288, 1568> private_data{this, "private_data"};
};

struct CmRtu : Layout<CmRtu, 232> {
    static constexpr About     about{"RTU", "12.6.9"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0014};
    static constexpr CmPart    part{.answers = {CmRep::attribute.id}};

    Field<Hex<u32>, 0, 32>   local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>  remote_comm_id{this, "remote_comm_id", Summary::always};
    Field<Overlay, 64, 1792> private_data{this, "private_data"};
};

struct CmDreq : Layout<CmDreq, 232> {
    static constexpr About     about{"DREQ", "12.6.10"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0015};
    static constexpr CmPart    part{.awaits = Awaits::answer};

    Field<Hex<u32>, 0, 32>   local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>  remote_comm_id{this, "remote_comm_id", Summary::always};
    Field<u32, 64, 24>       remote_qpn_eecn{this, "remote_qpn_eecn", Role::qpn, Summary::always};
    Reserved<88, 8>          reserved_88{this};
    Field<Overlay, 96, 1760> private_data{this, "private_data"};
};

struct CmDrep : Layout<CmDrep, 232> {
    static constexpr About     about{"DREP", "12.6.11"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0016};
    static constexpr CmPart    part{.answers = {CmDreq::attribute.id}};

    Field<Hex<u32>, 0, 32>   local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>  remote_comm_id{this, "remote_comm_id", Summary::always};
    Field<Overlay, 64, 1792> private_data{this, "private_data"};
};

struct CmSidrReq : Layout<CmSidrReq, 232> {
    static constexpr About     about{"SIDR_REQ", "12.11.1"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0017};
    static constexpr CmPart    part{.awaits = Awaits::answer};

    Field<Hex<u32>, 0, 32>       request_id{this, "request_id", Summary::always};
    Field<PKey, 32, 16>          partition_key{this, "partition_key"};
    Reserved<48, 16>             reserved_48{this};
    Field<Hex<u64>, 64, 64>      service_id{this, "service_id", Summary::always};
    Field<Overlay, 128, 1728>    private_data{this, "private_data", Summary::always};
    Field<Derived<u16>, 1856, 0> destination_port{this, "destination_port", Summary::if_nonzero};

    static constexpr const RecordInfo* overlay(auto self) {
        return rdma_cm_layout(self.get(&CmSidrReq::service_id), self.get(&CmSidrReq::private_data));
    }
    static constexpr u16 derive(auto self) { return rdma_cm_port(self.get(&CmSidrReq::service_id)).value_or(0); }
};

struct CmSidrRep : Layout<CmSidrRep, 232> {
    static constexpr About     about{"SIDR_REP", "12.11.2", "One source: Linux. python-rdma's layout differs."};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0018};
    static constexpr CmPart    part{.answers = {CmSidrReq::attribute.id}, .repeats_id = true};

    Field<Hex<u32>, 0, 32>    request_id{this, "request_id", Summary::always};
    Field<SidrStatus, 32, 8>  sidr_status{this, "sidr_status", Summary::always};
    Field<u8, 40, 8>          additional_information_length{this, "additional_information_length"};
    Field<Hex<u16>, 48, 16>   vendor_id_high{this, "vendor_id_high"};
    Field<u32, 64, 24>        qpn{this, "qpn", Role::qpn, Summary::always};
    Field<Hex<u8>, 88, 8>     vendor_id_low{this, "vendor_id_low"};
    Field<Hex<u64>, 96, 64>   service_id{this, "service_id"};
    Field<Hex<u32>, 160, 32>  q_key{this, "q_key"};
    Field<Bytes, 192, 576>    additional_information{this, "additional_information"};
    Field<Overlay, 768, 1088> private_data{this, "private_data"};

    static constexpr auto refusal(auto self) { return detail::unless(SidrStatus::success, self.get(&CmSidrRep::sidr_status)); }
};

struct CmLap : Layout<CmLap, 232> {
    static constexpr About     about{"LAP", "12.8.1"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0019};
    static constexpr CmPart    part{.awaits = Awaits::answer};

    Field<Hex<u32>, 0, 32>    local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>   remote_comm_id{this, "remote_comm_id", Summary::always};
    Reserved<64, 32>          reserved_64{this};
    Field<u32, 96, 24>        remote_qpn_eecn{this, "remote_qpn_eecn", Role::qpn};
    Field<Timeout, 120, 5>    remote_cm_response_timeout{this, "remote_cm_response_timeout"};
    Reserved<125, 35>         reserved_125{this};
    Field<Lid, 160, 16>       alternate_local_port_lid{this, "alternate_local_port_lid", Summary::always};
    Field<Lid, 176, 16>       alternate_remote_port_lid{this, "alternate_remote_port_lid", Summary::always};
    Field<Gid, 192, 128>      alternate_local_port_gid{this, "alternate_local_port_gid"};
    Field<Gid, 320, 128>      alternate_remote_port_gid{this, "alternate_remote_port_gid"};
    Field<u32, 448, 20>       alternate_flow_label{this, "alternate_flow_label"};
    Reserved<468, 4>          reserved_468{this};
    Field<u8, 472, 8>         alternate_traffic_class{this, "alternate_traffic_class"};
    Field<u8, 480, 8>         alternate_hop_limit{this, "alternate_hop_limit"};
    Reserved<488, 2>          reserved_488{this};
    Field<Rate, 490, 6>       alternate_packet_rate{this, "alternate_packet_rate"};
    Field<u8, 496, 4>         alternate_sl{this, "alternate_sl"};
    Field<bool, 500, 1>       alternate_subnet_local{this, "alternate_subnet_local"};
    Reserved<501, 3>          reserved_501{this};
    Field<Timeout, 504, 5>    alternate_local_ack_timeout{this, "alternate_local_ack_timeout"};
    Reserved<509, 3>          reserved_509{this};
    Field<Overlay, 512, 1344> private_data{this, "private_data"};
};

struct CmApr : Layout<CmApr, 232> {
    static constexpr About     about{"APR", "12.8.2"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x001A};
    static constexpr CmPart    part{.answers = {CmLap::attribute.id}};

    Field<Hex<u32>, 0, 32>            local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>           remote_comm_id{this, "remote_comm_id", Summary::always};
    Field<u8, 64, 8>                  additional_information_length{this, "additional_information_length"};
    Field<AlternatePathStatus, 72, 8> ap_status{this, "ap_status", Summary::always};
    Reserved<80, 16>                  reserved_80{this};
    Field<Bytes, 96, 576>             additional_information{this, "additional_information"};
    Field<Overlay, 672, 1184>         private_data{this, "private_data"};

    static constexpr auto refusal(auto self) { return detail::unless(AlternatePathStatus::loaded, self.get(&CmApr::ap_status)); }
};

struct CmMra : Layout<CmMra, 232> {
    static constexpr About     about{"MRA", "12.6.6"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0011};
    static constexpr CmPart    part{.answers = {CmReq::attribute.id, CmLap::attribute.id, CmRep::attribute.id}, .defers = true};

    Field<Hex<u32>, 0, 32>            local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>           remote_comm_id{this, "remote_comm_id", Summary::always};
    Field<AcknowledgedMessage, 64, 2> message_mraed{this, "message_mraed", Summary::always};
    Reserved<66, 6>                   reserved_66{this};
    Field<Timeout, 72, 5>             service_timeout{this, "service_timeout", Summary::always};
    Reserved<77, 3>                   reserved_77{this};
    Field<Overlay, 80, 1776>          private_data{this, "private_data"};
};

struct CmRej : Layout<CmRej, 232> {
    static constexpr About     about{"REJ", "12.6.7"};
    static constexpr Attribute attribute{MgmtClass::cm, 0x0012};
    static constexpr CmPart    part{.answers = {CmReq::attribute.id, CmRep::attribute.id}, .withdraws = true};

    Field<Hex<u32>, 0, 32>        local_comm_id{this, "local_comm_id", Summary::always};
    Field<Hex<u32>, 32, 32>       remote_comm_id{this, "remote_comm_id", Summary::always};
    Field<RejectedMessage, 64, 2> message_rejected{this, "message_rejected", Summary::always};
    Reserved<66, 6>               reserved_66{this};
    Field<u8, 72, 7>              reject_info_length{this, "reject_info_length"};
    Reserved<79, 1>               reserved_79{this};
    Field<RejectReason, 80, 16>   reason{this, "reason", Summary::always};
    Field<Bytes, 96, 576>         ari{this, "ari"};
    Field<Overlay, 672, 1184>     private_data{this, "private_data"};

    static constexpr std::optional<RejectReason> refusal(auto self) { return self.get(&CmRej::reason); }
};

/// Every CM message.
using CmRecords = RecordList<CmReq, CmMra, CmRej, CmRep, CmRtu, CmDreq, CmDrep, CmSidrReq, CmSidrRep, CmLap, CmApr>;

}  // namespace ibwire
