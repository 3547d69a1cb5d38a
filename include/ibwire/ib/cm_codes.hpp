// The codes in connection management messages.
#pragma once

#include <ibwire/core/names.hpp>

namespace ibwire {

/// What a connection is for, as far as its REQ shows. These are not wire codes.
enum class CmProtocol : u8 { unknown, nvme, lustre, nfs, iser, srp, ipoib };

inline constexpr Name cm_protocol_names[] = {
    {CmProtocol::nvme, "NVMe-oF"}, {CmProtocol::lustre, "Lustre"}, {CmProtocol::nfs, "NFS"},
    {CmProtocol::iser, "iSER"},    {CmProtocol::srp, "SRP"},       {CmProtocol::ipoib, "IPoIB"},
};
constexpr Names names_of(CmProtocol /*tag*/) { return cm_protocol_names; }

enum class TransportService : u8 { rc = 0, uc = 1, rd = 2, extended = 3 };

inline constexpr Name transport_service_names[] = {
    {TransportService::rc, "RC"},
    {TransportService::uc, "UC"},
    {TransportService::rd, "RD"},
    {TransportService::extended, "Extended"},
};
constexpr Names names_of(TransportService /*tag*/) { return transport_service_names; }

/// What an MRA acknowledges.
enum class AcknowledgedMessage : u8 { req = 0, rep = 1, lap = 2 };

inline constexpr Name acknowledged_message_names[] = {
    {AcknowledgedMessage::req, "REQ"},
    {AcknowledgedMessage::rep, "REP"},
    {AcknowledgedMessage::lap, "LAP"},
};
constexpr Names names_of(AcknowledgedMessage /*tag*/) { return acknowledged_message_names; }

/// What a REJ rejects.
enum class RejectedMessage : u8 { req = 0, rep = 1, other = 2 };

inline constexpr Name rejected_message_names[] = {
    {RejectedMessage::req, "REQ"},
    {RejectedMessage::rep, "REP"},
    {RejectedMessage::other, "Other"},
};
constexpr Names names_of(RejectedMessage /*tag*/) { return rejected_message_names; }

enum class RejectReason : u16 {
    no_qp = 1,
    no_eec = 2,
    no_resources = 3,
    timeout = 4,
    unsupported = 5,
    invalid_comm_id = 6,
    invalid_comm_instance = 7,
    invalid_service_id = 8,
    invalid_transport_type = 9,
    stale_connection = 10,
    no_rdc = 11,
    invalid_gid = 12,
    invalid_lid = 13,
    invalid_sl = 14,
    invalid_traffic_class = 15,
    invalid_hop_limit = 16,
    invalid_packet_rate = 17,
    invalid_alternate_gid = 18,
    invalid_alternate_lid = 19,
    invalid_alternate_sl = 20,
    invalid_alternate_traffic_class = 21,
    invalid_alternate_hop_limit = 22,
    invalid_alternate_packet_rate = 23,
    port_and_cm_redirect = 24,
    port_redirect = 25,
    invalid_mtu = 26,
    insufficient_responder_resources = 27,
    consumer = 28,
    invalid_rnr_retry = 29,
    duplicate_local_comm_id = 30,
    unsupported_class_version = 31,
    invalid_flow_label = 32,
    invalid_alternate_flow_label = 33,
    vendor_option_not_supported = 35,
};

inline constexpr Name reject_reason_names[] = {
    {RejectReason::no_qp, "No QP available"},
    {RejectReason::no_eec, "No EEC available"},
    {RejectReason::no_resources, "No resources available"},
    {RejectReason::timeout, "Timeout"},
    {RejectReason::unsupported, "Unsupported request"},
    {RejectReason::invalid_comm_id, "Invalid communication ID"},
    {RejectReason::invalid_comm_instance, "Invalid communication instance"},
    {RejectReason::invalid_service_id, "Invalid service ID"},
    {RejectReason::invalid_transport_type, "Invalid transport service type"},
    {RejectReason::stale_connection, "Stale connection"},
    {RejectReason::no_rdc, "RDC does not exist"},
    {RejectReason::invalid_gid, "Primary GID rejected"},
    {RejectReason::invalid_lid, "Primary LID rejected"},
    {RejectReason::invalid_sl, "Invalid primary SL"},
    {RejectReason::invalid_traffic_class, "Invalid primary traffic class"},
    {RejectReason::invalid_hop_limit, "Invalid primary hop limit"},
    {RejectReason::invalid_packet_rate, "Invalid primary packet rate"},
    {RejectReason::invalid_alternate_gid, "Alternate GID rejected"},
    {RejectReason::invalid_alternate_lid, "Alternate LID rejected"},
    {RejectReason::invalid_alternate_sl, "Invalid alternate SL"},
    {RejectReason::invalid_alternate_traffic_class, "Invalid alternate traffic class"},
    {RejectReason::invalid_alternate_hop_limit, "Invalid alternate hop limit"},
    {RejectReason::invalid_alternate_packet_rate, "Invalid alternate packet rate"},
    {RejectReason::port_and_cm_redirect, "Port and CM redirection"},
    {RejectReason::port_redirect, "Port redirection"},
    {RejectReason::invalid_mtu, "Invalid path MTU"},
    {RejectReason::insufficient_responder_resources, "Insufficient responder resources"},
    {RejectReason::consumer, "Consumer reject"},
    {RejectReason::invalid_rnr_retry, "RNR retry count rejected"},
    {RejectReason::duplicate_local_comm_id, "Duplicate local communication ID"},
    {RejectReason::unsupported_class_version, "Unsupported class version"},
    {RejectReason::invalid_flow_label, "Invalid primary flow label"},
    {RejectReason::invalid_alternate_flow_label, "Invalid alternate flow label"},
    {RejectReason::vendor_option_not_supported, "Vendor option not supported"},
};
constexpr Names names_of(RejectReason /*tag*/) { return reject_reason_names; }

enum class AlternatePathStatus : u8 {
    loaded = 0,
    invalid_comm_id = 1,
    unsupported = 2,
    rejected = 3,
    redirect = 4,
    is_current = 5,
    invalid_qpn = 6,
    invalid_lid = 7,
    invalid_gid = 8,
    invalid_flow_label = 9,
    invalid_traffic_class = 10,
    invalid_hop_limit = 11,
    invalid_packet_rate = 12,
    invalid_sl = 13,
};

inline constexpr Name alternate_path_status_names[] = {
    {AlternatePathStatus::loaded, "Loaded"},
    {AlternatePathStatus::invalid_comm_id, "Invalid communication ID"},
    {AlternatePathStatus::unsupported, "Unsupported"},
    {AlternatePathStatus::rejected, "Rejected"},
    {AlternatePathStatus::redirect, "Redirect"},
    {AlternatePathStatus::is_current, "Same as the primary path"},
    {AlternatePathStatus::invalid_qpn, "QPN or EECN does not match"},
    {AlternatePathStatus::invalid_lid, "LID rejected"},
    {AlternatePathStatus::invalid_gid, "GID rejected"},
    {AlternatePathStatus::invalid_flow_label, "Flow label rejected"},
    {AlternatePathStatus::invalid_traffic_class, "Traffic class rejected"},
    {AlternatePathStatus::invalid_hop_limit, "Hop limit rejected"},
    {AlternatePathStatus::invalid_packet_rate, "Packet rate rejected"},
    {AlternatePathStatus::invalid_sl, "SL rejected"},
};
constexpr Names names_of(AlternatePathStatus /*tag*/) { return alternate_path_status_names; }

enum class SidrStatus : u8 {
    success = 0,
    unsupported = 1,
    rejected = 2,
    no_qp = 3,
    redirect = 4,
    unsupported_version = 5,
};

inline constexpr Name sidr_status_names[] = {
    {SidrStatus::success, "Success"},   {SidrStatus::unsupported, "Service ID not supported"},
    {SidrStatus::rejected, "Rejected"}, {SidrStatus::no_qp, "No QP available"},
    {SidrStatus::redirect, "Redirect"}, {SidrStatus::unsupported_version, "Unsupported class version"},
};
constexpr Names names_of(SidrStatus /*tag*/) { return sidr_status_names; }

}  // namespace ibwire
