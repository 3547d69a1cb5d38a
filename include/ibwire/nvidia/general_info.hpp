// What an NVIDIA device says of its hardware and firmware.
#pragma once

#include <ibwire/core/view.hpp>
#include <ibwire/mad/attribute.hpp>

namespace ibwire::nvidia {

/// The firmware's version in full, which may not fit GeneralInfo's own three bytes, and the software's.
struct Versions : Layout<Versions, 60> {
    static constexpr About about{"Versions"};

    Field<u32, 0, 32>  fw_extended_major{this, "fw_extended_major", Summary::if_nonzero};
    Field<u32, 32, 32> fw_extended_minor{this, "fw_extended_minor", Summary::if_nonzero};
    Field<u32, 64, 32> fw_extended_sub_minor{this, "fw_extended_sub_minor", Summary::if_nonzero};
    Reserved<96, 136>  reserved_96{this};
    Field<u8, 232, 8>  sw_major{this, "sw_major"};
    Field<u8, 240, 8>  sw_minor{this, "sw_minor"};
    Field<u8, 248, 8>  sw_sub_minor{this, "sw_sub_minor"};
    Reserved<256, 224> reserved_256{this};
};

/// An InfiniScale III has only the software's.
struct Is3Versions : Layout<Is3Versions, 60> {
    static constexpr About about{"Is3Versions", {}, "One source: vendstat."};
    static constexpr u16   device_id = 47396;

    Reserved<0, 8>    reserved_0{this};
    Field<u8, 8, 8>   sw_major{this, "sw_major"};
    Field<u8, 16, 8>  sw_minor{this, "sw_minor"};
    Field<u8, 24, 8>  sw_sub_minor{this, "sw_sub_minor"};
    Reserved<32, 448> reserved_32{this};
};

/// The firmware's date and hour are decimal digits, one to a nibble. It follows the class's key.
struct GeneralInfo : Layout<GeneralInfo, 128> {
    static constexpr About     about{"GeneralInfo"};
    static constexpr Attribute attribute{MgmtClass::nvidia_vendor, 0x0017, Dialect::infiniband, 32};

    Field<Hex<u16>, 0, 16>   hw_revision{this, "hw_revision"};
    Field<Hex<u16>, 16, 16>  device_id{this, "device_id", Summary::if_nonzero};
    Reserved<32, 192>        reserved_32{this};
    Field<u32, 224, 32>      uptime{this, "uptime"};
    Reserved<256, 8>         reserved_256{this};
    Field<u8, 264, 8>        fw_major{this, "fw_major"};
    Field<u8, 272, 8>        fw_minor{this, "fw_minor"};
    Field<u8, 280, 8>        fw_sub_minor{this, "fw_sub_minor"};
    Field<Hex<u32>, 288, 32> fw_build_id{this, "fw_build_id"};
    Field<Hex<u8>, 320, 8>   fw_month{this, "fw_month"};
    Field<Hex<u8>, 328, 8>   fw_day{this, "fw_day"};
    Field<Hex<u16>, 336, 16> fw_year{this, "fw_year"};
    Reserved<352, 16>        reserved_352{this};
    Field<Hex<u16>, 368, 16> fw_hour{this, "fw_hour"};
    Field<Text, 384, 128>    psid{this, "psid", Summary::if_nonzero};
    Field<u32, 512, 32>      ini_file_version{this, "ini_file_version"};
    Field<Overlay, 544, 480> versions{this, "versions", Summary::always};

    static constexpr const RecordInfo* overlay(auto self) {
        return self.get(&GeneralInfo::device_id) == Is3Versions::device_id ? info_of<Is3Versions>() : info_of<Versions>();
    }
};

}  // namespace ibwire::nvidia
