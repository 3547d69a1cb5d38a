// The private data of NVMe over Fabrics.
#pragma once

#include <ibwire/core/view.hpp>

namespace ibwire {

inline constexpr u16 nvme_rdma_port = 4420;

/// Queue 0 is the admin queue. The send queue's size counts from zero.
struct NvmeRdmaRequest : Layout<NvmeRdmaRequest, 32> {
    static constexpr About about{"NvmeRdmaRequest"};

    Field<LittleEndian<u16>, 0, 16>  record_format{this, "record_format"};
    Field<LittleEndian<u16>, 16, 16> queue_id{this, "queue_id", Summary::always};
    Field<LittleEndian<u16>, 32, 16> host_receive_queue_size{this, "host_receive_queue_size"};
    Field<LittleEndian<u16>, 48, 16> host_send_queue_size{this, "host_send_queue_size"};
    Field<LittleEndian<u16>, 64, 16> controller_id{this, "controller_id"};
    Reserved<80, 176>                reserved_80{this};
};

struct NvmeRdmaReply : Layout<NvmeRdmaReply, 32> {
    static constexpr About about{"NvmeRdmaReply"};

    Field<LittleEndian<u16>, 0, 16>  record_format{this, "record_format"};
    Field<LittleEndian<u16>, 16, 16> controller_receive_queue_size{this, "controller_receive_queue_size", Summary::always};
    Reserved<32, 224>                reserved_32{this};
};

enum class NvmeRdmaStatus : u16 {
    none = 0,
    invalid_length = 1,
    invalid_record_format = 2,
    invalid_queue_id = 3,
    invalid_send_queue_size = 4,
    invalid_receive_queue_size = 5,
    no_resources = 6,
    invalid_ird = 7,
    invalid_ord = 8,
    invalid_controller_id = 9,
};

inline constexpr Name nvme_rdma_status_names[] = {
    {NvmeRdmaStatus::invalid_length, "Invalid private data length"},
    {NvmeRdmaStatus::invalid_record_format, "Invalid record format"},
    {NvmeRdmaStatus::invalid_queue_id, "Invalid queue ID"},
    {NvmeRdmaStatus::invalid_send_queue_size, "Invalid host send queue size"},
    {NvmeRdmaStatus::invalid_receive_queue_size, "Invalid host receive queue size"},
    {NvmeRdmaStatus::no_resources, "No resources"},
    {NvmeRdmaStatus::invalid_ird, "Invalid IRD"},
    {NvmeRdmaStatus::invalid_ord, "Invalid ORD"},
    {NvmeRdmaStatus::invalid_controller_id, "Invalid controller ID"},
};
constexpr Names names_of(NvmeRdmaStatus /*tag*/) { return nvme_rdma_status_names; }

struct NvmeRdmaReject : Layout<NvmeRdmaReject, 4> {
    static constexpr About about{"NvmeRdmaReject"};

    Field<LittleEndian<u16>, 0, 16>             record_format{this, "record_format"};
    Field<LittleEndian<NvmeRdmaStatus>, 16, 16> nvme_status{this, "nvme_status", Summary::if_nonzero};

    static constexpr auto refusal(auto self) { return detail::unless(NvmeRdmaStatus::none, self.get(&NvmeRdmaReject::nvme_status)); }
};

}  // namespace ibwire
