// What a port remembers of the first error of each kind. It keeps that until a Set of ErrorInfo clears `recorded`.
#pragma once

#include <ibwire/opa/pma_counters.hpp>

namespace ibwire::opa {

enum class ErrorInfoSelect : u32 {
    port_rcv_error = 1U << 31,
    excessive_buffer_overrun = 1U << 30,
    port_xmit_constraint_error = 1U << 29,
    port_rcv_constraint_error = 1U << 28,
    port_rcv_switch_relay_error = 1U << 27,
    uncorrectable_error = 1U << 26,
    fm_config_error = 1U << 25,
};

inline constexpr Name error_info_select_names[] = {
    {ErrorInfoSelect::port_rcv_error, "PortRcvError"},
    {ErrorInfoSelect::excessive_buffer_overrun, "ExcessiveBufferOverrun"},
    {ErrorInfoSelect::port_xmit_constraint_error, "PortXmitConstraintError"},
    {ErrorInfoSelect::port_rcv_constraint_error, "PortRcvConstraintError"},
    {ErrorInfoSelect::port_rcv_switch_relay_error, "PortRcvSwitchRelayError"},
    {ErrorInfoSelect::uncorrectable_error, "UncorrectableError"},
    {ErrorInfoSelect::fm_config_error, "FMConfigError"},
};
constexpr Names names_of(ErrorInfoSelect /*tag*/) { return error_info_select_names; }

inline constexpr Flags<ErrorInfoSelect> every_error_info{0xFE00'0000U};

enum class RcvError : u8 {
    none = 0,
    bad_length = 1,
    too_long = 2,
    too_short = 3,
    bad_slid = 4,
    bad_dlid = 5,
    bad_l2 = 6,
    bad_sc = 7,
    headless = 9,
    bad_preemption = 11,
    vl15_preempted = 12,
    bad_vl_marker = 13,
};

inline constexpr Name rcv_error_names[] = {
    {RcvError::none, "None"},
    {RcvError::bad_length, "BadLength"},
    {RcvError::too_long, "TooLong"},
    {RcvError::too_short, "TooShort"},
    {RcvError::bad_slid, "BadSLID"},
    {RcvError::bad_dlid, "BadDLID"},
    {RcvError::bad_l2, "BadL2"},
    {RcvError::bad_sc, "BadSC"},
    {RcvError::headless, "Headless"},
    {RcvError::bad_preemption, "BadPreemption"},
    {RcvError::vl15_preempted, "VL15Preempted"},
    {RcvError::bad_vl_marker, "BadVLMarker"},
};
constexpr Names names_of(RcvError /*tag*/) { return rcv_error_names; }

enum class ConstraintError : u8 {
    none = 0,
    bad_p_key = 1,
    bad_slid = 2,
    bad_p_key_at_port0 = 3,
};

inline constexpr Name constraint_error_names[] = {
    {ConstraintError::none, "None"},
    {ConstraintError::bad_p_key, "BadPKey"},
    {ConstraintError::bad_slid, "BadSLID"},
    {ConstraintError::bad_p_key_at_port0, "BadPKeyAtPort0"},
};
constexpr Names names_of(ConstraintError /*tag*/) { return constraint_error_names; }

enum class RelayError : u8 {
    bad_dlid = 0,
    bad_egress_port = 2,
    bad_sc_mapping = 3,
};

inline constexpr Name relay_error_names[] = {
    {RelayError::bad_dlid, "BadDLID"},
    {RelayError::bad_egress_port, "BadEgressPort"},
    {RelayError::bad_sc_mapping, "BadSCMapping"},
};
constexpr Names names_of(RelayError /*tag*/) { return relay_error_names; }

enum class UncorrectableError : u8 {
    bad_head = 0,
    bad_body = 1,
    bad_tail = 2,
    bad_link_command = 3,
    internal = 4,
};

inline constexpr Name uncorrectable_error_names[] = {
    {UncorrectableError::bad_head, "BadHead"},  {UncorrectableError::bad_body, "BadBody"},
    {UncorrectableError::bad_tail, "BadTail"},  {UncorrectableError::bad_link_command, "BadLinkCommand"},
    {UncorrectableError::internal, "Internal"},
};
constexpr Names names_of(UncorrectableError /*tag*/) { return uncorrectable_error_names; }

enum class FMConfigError : u8 {
    bad_head_distance = 0,
    bad_tail_distance = 1,
    bad_control_distance = 2,
    bad_credit_ack = 3,
    unsupported_vl_marker = 4,
    bad_preemption = 5,
    bad_control_flit = 6,
    over_multicast_limit = 7,
    bad_marker_distance = 8,
};

inline constexpr Name fm_config_error_names[] = {
    {FMConfigError::bad_head_distance, "BadHeadDistance"},         {FMConfigError::bad_tail_distance, "BadTailDistance"},
    {FMConfigError::bad_control_distance, "BadControlDistance"},   {FMConfigError::bad_credit_ack, "BadCreditAck"},
    {FMConfigError::unsupported_vl_marker, "UnsupportedVLMarker"}, {FMConfigError::bad_preemption, "BadPreemption"},
    {FMConfigError::bad_control_flit, "BadControlFlit"},           {FMConfigError::over_multicast_limit, "OverMulticastLimit"},
    {FMConfigError::bad_marker_distance, "BadMarkerDistance"},
};
constexpr Names names_of(FMConfigError /*tag*/) { return fm_config_error_names; }

/// The first two flits of the packet, each with its 65th bit. A bad VL marker has only one, and its 65th bit is the top one of `flit2`.
struct RcvErrorInfo : Layout<RcvErrorInfo, 24> {
    static constexpr About about{"RcvErrorInfo"};

    Field<bool, 0, 1>       recorded{this, "recorded", Summary::if_nonzero};
    Reserved<1, 3>          reserved_1{this};
    Field<RcvError, 4, 4>   rcv_error{this, "rcv_error", Summary::if_nonzero};
    Field<Hex<u64>, 8, 64>  flit1{this, "flit1"};
    Field<Hex<u64>, 72, 64> flit2{this, "flit2"};
    Field<bool, 136, 1>     flit1_bit{this, "flit1_bit"};
    Field<bool, 137, 1>     flit2_bit{this, "flit2_bit"};
    Reserved<138, 54>       reserved_138{this};
};

struct BufferOverrunInfo : Layout<BufferOverrunInfo, 8> {
    static constexpr About about{"BufferOverrunInfo"};

    Field<bool, 0, 1> recorded{this, "recorded", Summary::if_nonzero};
    Field<u8, 1, 5>   sc{this, "sc"};
    Reserved<6, 58>   reserved_6{this};
};

/// Only an error in what was received has a code.
struct ConstraintErrorInfo : Layout<ConstraintErrorInfo, 8> {
    static constexpr About about{"ConstraintErrorInfo"};

    Field<bool, 0, 1>            recorded{this, "recorded", Summary::if_nonzero};
    Reserved<1, 3>               reserved_1{this};
    Field<ConstraintError, 4, 4> constraint_error{this, "constraint_error", Summary::if_nonzero};
    Reserved<8, 8>               reserved_8{this};
    Field<PKey, 16, 16>          p_key{this, "p_key"};
    Field<Lid, 32, 32>           slid{this, "slid", Summary::if_nonzero};
};

/// `error_detail` starts with a byte for the SC of a bad DLID, or else for the egress port. Then comes the DLID in 24 bits or, for a bad
/// mapping, the SC in 8.
struct RelayErrorInfo : Layout<RelayErrorInfo, 8> {
    static constexpr About about{"RelayErrorInfo"};

    Field<bool, 0, 1>       recorded{this, "recorded", Summary::if_nonzero};
    Field<u8, 1, 3>         routing_control{this, "routing_control"};
    Field<RelayError, 4, 4> relay_error{this, "relay_error"};
    Field<Lid, 8, 24>       slid{this, "slid", Summary::if_nonzero};
    Field<Hex<u32>, 32, 32> error_detail{this, "error_detail"};
};

struct UncorrectableErrorInfo : Layout<UncorrectableErrorInfo, 2> {
    static constexpr About about{"UncorrectableErrorInfo"};

    Field<bool, 0, 1>               recorded{this, "recorded", Summary::if_nonzero};
    Reserved<1, 3>                  reserved_1{this};
    Field<UncorrectableError, 4, 4> uncorrectable_error{this, "uncorrectable_error"};
    Reserved<8, 8>                  reserved_8{this};
};

/// `error_detail` is the distance for a bad distance, the top byte of a bad control flit, the SC over the limit, or else the VL.
struct FMConfigErrorInfo : Layout<FMConfigErrorInfo, 2> {
    static constexpr About about{"FMConfigErrorInfo"};

    Field<bool, 0, 1>          recorded{this, "recorded", Summary::if_nonzero};
    Reserved<1, 3>             reserved_1{this};
    Field<FMConfigError, 4, 4> fm_config_error{this, "fm_config_error"};
    Field<Hex<u8>, 8, 8>       error_detail{this, "error_detail"};
};

struct ErrorInfoOfPort : Layout<ErrorInfoOfPort, 72> {
    static constexpr About about{"ErrorInfoOfPort"};

    Field<u8, 0, 8>                        port_number{this, "port_number", Role::port, Summary::always};
    Reserved<8, 56>                        reserved_8{this};
    Field<RcvErrorInfo, 64, 192>           rcv_error_info{this, "rcv_error_info", Summary::always};
    Field<BufferOverrunInfo, 256, 64>      buffer_overrun_info{this, "buffer_overrun_info", Summary::always};
    Field<ConstraintErrorInfo, 320, 64>    xmit_constraint_info{this, "xmit_constraint_info", Summary::always};
    Field<ConstraintErrorInfo, 384, 64>    rcv_constraint_info{this, "rcv_constraint_info", Summary::always};
    Field<RelayErrorInfo, 448, 64>         relay_error_info{this, "relay_error_info", Summary::always};
    Field<UncorrectableErrorInfo, 512, 16> uncorrectable_info{this, "uncorrectable_info", Summary::always};
    Field<FMConfigErrorInfo, 528, 16>      fm_config_info{this, "fm_config_info", Summary::always};
    Reserved<544, 32>                      reserved_544{this};
};

/// `error_info_select` names what a Set clears.
struct ErrorInfoRequest : Layout<ErrorInfoRequest, 40> {
    static constexpr About     about{"ErrorInfoRequest"};
    static constexpr Attribute attribute = pma_attribute(0x0044);
    static constexpr Usage     usage = pma_usage({Method::get, Method::set});

    Field<Array<Hex<u64>, 64>, 0, 256>     port_select_mask{this, "port_select_mask", Role::port_mask, Summary::always};
    Field<Flags<ErrorInfoSelect>, 256, 32> error_info_select{this, "error_info_select", Summary::if_nonzero};
    Reserved<288, 32>                      reserved_288{this};
};

struct ErrorInfo : Layout<ErrorInfo, 40> {
    static constexpr About     about{"ErrorInfo"};
    static constexpr Attribute attribute = pma_attribute(0x0044);
    static constexpr Usage     usage = pma_usage({Method::get, Method::set}, "geterrorinfo");
    using AskedBy = ErrorInfoRequest;

    Field<Array<Hex<u64>, 64>, 0, 256>         port_select_mask{this, "port_select_mask", Role::port_mask};
    Field<Flags<ErrorInfoSelect>, 256, 32>     error_info_select{this, "error_info_select"};
    Reserved<288, 32>                          reserved_288{this};
    Field<Array<ErrorInfoOfPort, 576>, 320, 0> port_entries{this, "port_entries", Summary::always};

    static constexpr Tail tail(auto self) { return {.count = PortSet::of(self.get(&ErrorInfo::port_select_mask)).size()}; }
};

}  // namespace ibwire::opa
