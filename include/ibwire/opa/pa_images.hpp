// The performance manager's settings, and its images: what each sweep of the counters found.
#pragma once

#include <ibwire/ib/sm.hpp>
#include <ibwire/opa/common.hpp>
#include <ibwire/opa/pa_codes.hpp>

namespace ibwire::opa {

constexpr Attribute pa_attribute(u16 id) {
    return {.mgmt_class = MgmtClass::opa_perf_adm, .id = id, .dialect = Dialect::omni_path, .oui = pa_oui};
}

/// The attribute of a layout that only asks for others, and takes their ids.
inline constexpr Attribute pa_request = pa_attribute(0);

/// A request that needs to say nothing.
struct PaEmptyRequest : Layout<PaEmptyRequest, 0> {
    static constexpr About     about{"PaEmptyRequest"};
    static constexpr Attribute attribute = pa_request;
};

/// Image 0 is the latest. `image_offset` is signed, and counts sweeps from `image_number`. With a number of all ones, `image_time` picks
/// the image: it is in seconds since 1970 or, if it is negative as a 32-bit number, before now.
struct PaImageId : Layout<PaImageId, 16> {
    static constexpr About     about{"PaImageId"};
    static constexpr Attribute attribute = pa_request;

    Field<Hex<u64>, 0, 64>  image_number{this, "image_number", Summary::always};
    Field<Hex<u32>, 64, 32> image_offset{this, "image_offset", Summary::if_nonzero};
    Field<u32, 96, 32>      image_time{this, "image_time"};
};

/// A number for each of the six kinds of trouble into which the manager sorts the counters.
struct PaCategories : Layout<PaCategories, 24> {
    static constexpr About about{"PaCategories"};

    Field<u32, 0, 32>   integrity{this, "integrity", Summary::if_nonzero};
    Field<u32, 32, 32>  congestion{this, "congestion", Summary::if_nonzero};
    Field<u32, 64, 32>  sma_congestion{this, "sma_congestion", Summary::if_nonzero};
    Field<u32, 96, 32>  bubble{this, "bubble", Summary::if_nonzero};
    Field<u32, 128, 32> security{this, "security", Summary::if_nonzero};
    Field<u32, 160, 32> routing{this, "routing", Summary::if_nonzero};
};

/// What each counter adds to the category of congestion.
struct PaCongestionWeights : Layout<PaCongestionWeights, 8> {
    static constexpr About about{"PaCongestionWeights"};

    Field<u8, 0, 8>  port_xmit_wait{this, "port_xmit_wait"};
    Field<u8, 8, 8>  sw_port_congestion{this, "sw_port_congestion"};
    Field<u8, 16, 8> port_rcv_fecn{this, "port_rcv_fecn"};
    Field<u8, 24, 8> port_rcv_becn{this, "port_rcv_becn"};
    Field<u8, 32, 8> port_xmit_time_cong{this, "port_xmit_time_cong"};
    Field<u8, 40, 8> port_mark_fecn{this, "port_mark_fecn"};
    Reserved<48, 16> reserved_48{this};
};

/// What each counter adds to the category of integrity.
struct PaIntegrityWeights : Layout<PaIntegrityWeights, 16> {
    static constexpr About about{"PaIntegrityWeights"};

    Field<u8, 0, 8>  local_link_integrity_errors{this, "local_link_integrity_errors"};
    Field<u8, 8, 8>  port_rcv_errors{this, "port_rcv_errors"};
    Field<u8, 16, 8> excessive_buffer_overrun_errors{this, "excessive_buffer_overrun_errors"};
    Field<u8, 24, 8> link_error_recovery_counter{this, "link_error_recovery_counter"};
    Field<u8, 32, 8> link_downed_counter{this, "link_downed_counter"};
    Field<u8, 40, 8> uncorrectable_errors{this, "uncorrectable_errors"};
    Field<u8, 48, 8> fm_config_errors{this, "fm_config_errors"};
    Field<u8, 56, 8> poor_link_quality{this, "poor_link_quality"};
    Field<u8, 64, 8> link_width_downgrade{this, "link_width_downgrade"};
    Reserved<72, 56> reserved_72{this};
};

/// `sweep_interval` and `lease` are in seconds, the timeouts in milliseconds, and `error_clear` in eighths of a counter's range.
struct PaConfig : Layout<PaConfig, 104> {
    static constexpr About     about{"PaConfig"};
    static constexpr Attribute attribute = pa_attribute(0x00A6);
    static constexpr Usage     usage{.methods = {Method::get}};
    using AskedBy = PaEmptyRequest;

    Field<u32, 0, 32>                   sweep_interval{this, "sweep_interval", Summary::always};
    Field<u32, 32, 32>                  max_clients{this, "max_clients"};
    Field<u32, 64, 32>                  size_history{this, "size_history", Summary::always};
    Field<u32, 96, 32>                  size_freeze{this, "size_freeze"};
    Field<u32, 128, 32>                 lease{this, "lease"};
    Field<Flags<PmFlag>, 160, 32>       pm_flags{this, "pm_flags"};
    Field<PaCongestionWeights, 192, 64> congestion_weights{this, "congestion_weights"};
    Field<PaCategories, 256, 192>       thresholds{this, "thresholds"};
    Field<PaIntegrityWeights, 448, 128> integrity_weights{this, "integrity_weights"};
    Field<u64, 576, 64>                 memory_footprint{this, "memory_footprint"};
    Field<u32, 640, 32>                 max_attempts{this, "max_attempts"};
    Field<u32, 672, 32>                 resp_timeout{this, "resp_timeout"};
    Field<u32, 704, 32>                 min_resp_timeout{this, "min_resp_timeout"};
    Field<u32, 736, 32>                 max_parallel_nodes{this, "max_parallel_nodes"};
    Field<u32, 768, 32>                 pma_batch_size{this, "pma_batch_size"};
    Field<u8, 800, 8>                   error_clear{this, "error_clear"};
    Reserved<808, 24>                   reserved_808{this};
};

/// A subnet manager, as an image lists it.
struct PaManager : Layout<PaManager, 80> {
    static constexpr About about{"PaManager"};

    Field<Lid, 0, 32>     lid{this, "lid", Summary::always};
    Field<u8, 32, 4>      priority{this, "priority"};
    Field<SmState, 36, 4> sm_state{this, "sm_state", Summary::always};
    Field<u8, 40, 8>      port_number{this, "port_number"};
    Reserved<48, 16>      reserved_48{this};
    Field<Guid, 64, 64>   port_guid{this, "port_guid"};
    Field<Text, 128, 512> node_description{this, "node_description"};
};

/// `sweep_start` is in seconds since 1970, `sweep_duration` in microseconds, and `image_interval` in seconds.
struct PaImageInfo : Layout<PaImageInfo, 232> {
    static constexpr About     about{"PaImageInfo"};
    static constexpr Attribute attribute = pa_attribute(0x00AB);
    static constexpr Usage     usage{.methods = {Method::get_table}};
    using AskedBy = PaImageId;

    Field<PaImageId, 0, 128>                image_id{this, "image_id", Summary::always};
    Field<u64, 128, 64>                     sweep_start{this, "sweep_start"};
    Field<u32, 192, 32>                     sweep_duration{this, "sweep_duration"};
    Field<u16, 224, 16>                     num_hfi_ports{this, "num_hfi_ports", Summary::always};
    Reserved<240, 32>                       reserved_240{this};
    Field<u16, 272, 16>                     num_switch_nodes{this, "num_switch_nodes", Summary::always};
    Field<u32, 288, 32>                     num_switch_ports{this, "num_switch_ports"};
    Field<u32, 320, 32>                     num_links{this, "num_links", Summary::always};
    Field<u32, 352, 32>                     num_sms{this, "num_sms"};
    Field<u32, 384, 32>                     num_no_resp_nodes{this, "num_no_resp_nodes", Summary::if_nonzero};
    Field<u32, 416, 32>                     num_no_resp_ports{this, "num_no_resp_ports", Summary::if_nonzero};
    Field<u32, 448, 32>                     num_skipped_nodes{this, "num_skipped_nodes"};
    Field<u32, 480, 32>                     num_skipped_ports{this, "num_skipped_ports"};
    Field<u32, 512, 32>                     num_unexpected_clear_ports{this, "num_unexpected_clear_ports", Summary::if_nonzero};
    Field<u32, 544, 32>                     image_interval{this, "image_interval"};
    Field<Array<PaManager, 640>, 576, 1280> managers{this, "managers"};

    static constexpr std::size_t entries_in_use(auto self) { return self.get(&PaImageInfo::num_sms); }
};

/// Keeps an image from being overwritten, for the `lease` of PaConfig. The reply names the frozen image.
struct PaFreezeImage : Layout<PaFreezeImage, 16> {
    static constexpr About     about{"PaFreezeImage"};
    static constexpr Attribute attribute = pa_attribute(0x00A7);
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<PaImageId, 0, 128> image_id{this, "image_id", Summary::always};
};

struct PaReleaseImage : Layout<PaReleaseImage, 16> {
    static constexpr About     about{"PaReleaseImage"};
    static constexpr Attribute attribute = pa_attribute(0x00A8);
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<PaImageId, 0, 128> image_id{this, "image_id", Summary::always};
};

struct PaRenewImage : Layout<PaRenewImage, 16> {
    static constexpr About     about{"PaRenewImage"};
    static constexpr Attribute attribute = pa_attribute(0x00A9);
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<PaImageId, 0, 128> image_id{this, "image_id", Summary::always};
};

/// Releases one image and freezes another.
struct PaMoveFreeze : Layout<PaMoveFreeze, 32> {
    static constexpr About     about{"PaMoveFreeze"};
    static constexpr Attribute attribute = pa_attribute(0x00AC);
    static constexpr Usage     usage{.methods = {Method::set}};

    Field<PaImageId, 0, 128>   old_image_id{this, "old_image_id", Summary::always};
    Field<PaImageId, 128, 128> new_image_id{this, "new_image_id", Summary::always};
};

}  // namespace ibwire::opa
