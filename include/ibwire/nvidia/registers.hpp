// The envelopes in which a register of an NVIDIA device is read or written. Its content stays bytes.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>
#include <ibwire/nvidia/register_codes.hpp>

namespace ibwire::nvidia {

/// An operation TLV, then a register TLV. Their lengths count 4-byte words, headers included.
template <MgmtClass Class, unsigned Size>
struct BasicAccessRegister : Layout<BasicAccessRegister<Class, Size>, Size> {
    static constexpr About     about{"AccessRegister", {}, "One source: mstflint."};
    static constexpr Attribute attribute{Class, 0xFF52, Dialect::infiniband, is_smp(Class) ? 0 : 32};

    Field<u8, 0, 5>                   operation_type{this, "operation_type"};
    Field<u16, 5, 11>                 operation_length{this, "operation_length"};
    Field<bool, 16, 1>                direct_route{this, "direct_route"};
    Field<RegisterStatus, 17, 7>      register_status{this, "register_status", Summary::if_nonzero};
    Reserved<24, 8>                   reserved_24{this};
    Field<Register, 32, 16>           register_id{this, "register_id", Summary::always};
    Field<bool, 48, 1>                is_response{this, "is_response"};
    Field<RegisterMethod, 49, 7>      register_method{this, "register_method", Summary::always};
    Field<u8, 56, 8>                  operation_class{this, "operation_class"};
    Field<Hex<u64>, 64, 64>           operation_tid{this, "operation_tid"};
    Field<u8, 128, 5>                 register_type{this, "register_type"};
    Field<u16, 133, 11>               register_length{this, "register_length"};
    Reserved<144, 16>                 reserved_144{this};
    Field<Bytes, 160, Size * 8 - 160> register_data{this, "register_data"};

    static constexpr auto refusal(auto self) {
        return ibwire::detail::unless(RegisterStatus::success, self.get(&BasicAccessRegister::register_status));
    }
};

using SmpAccessRegister = BasicAccessRegister<MgmtClass::subn, 64>;
using AccessRegister = BasicAccessRegister<MgmtClass::nvidia_vendor, 224>;

/// A block of a register of any size. It starts at the MAD's modifier, which names the register; the status is the MAD's.
struct AccessRegisterGMP : Layout<AccessRegisterGMP, 236> {
    static constexpr About     about{"AccessRegisterGMP", {}, "One source: mstflint."};
    static constexpr Attribute attribute{MgmtClass::nvidia_vendor, 0x0051, Dialect::infiniband, 20};

    Reserved<0, 16>                 reserved_0{this};
    Field<Register, 16, 16>         register_id{this, "register_id", Summary::always};
    Field<Secret<Hex<u64>>, 32, 64> vendor_key{this, "vendor_key"};
    Field<u16, 96, 16>              register_block{this, "register_block", Summary::if_nonzero};
    Reserved<112, 16>               reserved_112{this};
    Field<Bytes, 128, 1760>         register_data{this, "register_data"};
};

}  // namespace ibwire::nvidia
