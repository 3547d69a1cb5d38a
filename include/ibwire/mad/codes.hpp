// The base versions and the management classes, by name.
#pragma once

#include <ibwire/mad/methods.hpp>

namespace ibwire {

/// The base version, which decides how long a MAD may be.
enum class Dialect : u8 { infiniband = 0x01, omni_path = 0x80 };

inline constexpr std::size_t ib_mad_size = 256;
inline constexpr std::size_t opa_mad_size = 2048;

/// The size of every InfiniBand MAD, or of the longest Omni-Path one.
constexpr std::size_t mad_size(Dialect dialect) {
    return dialect == Dialect::omni_path ? opa_mad_size : ib_mad_size;
}

/// IBA 13.4.4.
enum class MgmtClass : u8 {
    any = 0x00,  ///< Reserved on the wire. Marks an attribute that every class has.
    subn = 0x01,
    subn_adm = 0x03,
    perf = 0x04,
    baseboard = 0x05,
    dev_mgt = 0x06,
    cm = 0x07,
    snmp = 0x08,
    // The specification gives these four to any vendor. In practice they are NVIDIA's.
    nvidia_cr_space = 0x09,
    nvidia_vendor = 0x0A,
    nvidia_aggregation = 0x0B,
    nvidia_node_to_node = 0x0C,
    dev_adm = 0x10,
    boot_mgt = 0x11,
    bis = 0x12,
    congestion = 0x21,
    /// Omni-Path's PA. It has no name in print, since on InfiniBand the class is any vendor's.
    opa_perf_adm = 0x32,
    subn_directed = 0x81,
};

inline constexpr Name mgmt_class_names[] = {
    {MgmtClass::subn_directed, "SubnDR"},
    {MgmtClass::subn, "Subn"},
    {MgmtClass::subn_adm, "SubnAdm"},
    {MgmtClass::perf, "PerfMgt"},
    {MgmtClass::cm, "CM"},
    {MgmtClass::baseboard, "BM"},
    {MgmtClass::dev_mgt, "DevMgt"},
    {MgmtClass::snmp, "SNMP"},
    {MgmtClass::dev_adm, "DevAdm"},
    {MgmtClass::boot_mgt, "BootMgt"},
    {MgmtClass::bis, "BIS"},
    {MgmtClass::congestion, "CC"},
    {MgmtClass::nvidia_cr_space, "NvidiaCR"},
    {MgmtClass::nvidia_vendor, "NvidiaVS"},
    {MgmtClass::nvidia_aggregation, "NvidiaAM"},
    {MgmtClass::nvidia_node_to_node, "NvidiaN2N"},
};
constexpr Names names_of(MgmtClass /*tag*/) { return mgmt_class_names; }

}  // namespace ibwire
