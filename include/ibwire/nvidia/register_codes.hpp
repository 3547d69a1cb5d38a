// The registers of NVIDIA's devices that tools read and write in band, and how that can fail.
#pragma once

#include <ibwire/core/names.hpp>

namespace ibwire::nvidia {

/// Those that start with P are about a port, and those with M about managing the device.
enum class Register : u16 {
    pmlp = 0x5002,
    ptys = 0x5004,
    paos = 0x5006,
    ppcnt = 0x5008,
    plib = 0x500A,
    pmaos = 0x5012,
    sltp = 0x5027,
    pddr = 0x5031,
    pphcr = 0x503E,
    ppaos = 0x5040,
    pcnr = 0x5050,
    pguid = 0x5066,
    ppsls = 0x50E3,
    mtcap = 0x9009,
    mtmp = 0x900A,
    mfpa = 0x9010,
    mfba = 0x9011,
    mfbe = 0x9012,
    mfmc = 0x9013,
    mcia = 0x9014,
    mgir = 0x9020,
    mrsr = 0x9023,
    mnvda = 0x9024,
    mnvdi = 0x9025,
    mfrl = 0x9028,
    mvts = 0x902C,
    mnvqc = 0x9030,
    mnvia = 0x9033,
    mnvgc = 0x9034,
    mnvgn = 0x9035,
    mpein = 0x9050,
    mpir = 0x9059,
    mcqs = 0x9060,
    mcqi = 0x9061,
    mcc = 0x9062,
    mcda = 0x9063,
    mqis = 0x9064,
    mcam = 0x907F,
    mgpir = 0x9100,
    mmta = 0x9113,
    mddt = 0x9160,
    mddq = 0x9161,
    mirc = 0x9162,
};

inline constexpr Name register_names[] = {
    {Register::pmlp, "PMLP"},   {Register::ptys, "PTYS"},   {Register::paos, "PAOS"},   {Register::ppcnt, "PPCNT"},
    {Register::plib, "PLIB"},   {Register::pmaos, "PMAOS"}, {Register::sltp, "SLTP"},   {Register::pddr, "PDDR"},
    {Register::pphcr, "PPHCR"}, {Register::ppaos, "PPAOS"}, {Register::pcnr, "PCNR"},   {Register::pguid, "PGUID"},
    {Register::ppsls, "PPSLS"}, {Register::mtcap, "MTCAP"}, {Register::mtmp, "MTMP"},   {Register::mfpa, "MFPA"},
    {Register::mfba, "MFBA"},   {Register::mfbe, "MFBE"},   {Register::mfmc, "MFMC"},   {Register::mcia, "MCIA"},
    {Register::mgir, "MGIR"},   {Register::mrsr, "MRSR"},   {Register::mnvda, "MNVDA"}, {Register::mnvdi, "MNVDI"},
    {Register::mfrl, "MFRL"},   {Register::mvts, "MVTS"},   {Register::mnvqc, "MNVQC"}, {Register::mnvia, "MNVIA"},
    {Register::mnvgc, "MNVGC"}, {Register::mnvgn, "MNVGN"}, {Register::mpein, "MPEIN"}, {Register::mpir, "MPIR"},
    {Register::mcqs, "MCQS"},   {Register::mcqi, "MCQI"},   {Register::mcc, "MCC"},     {Register::mcda, "MCDA"},
    {Register::mqis, "MQIS"},   {Register::mcam, "MCAM"},   {Register::mgpir, "MGPIR"}, {Register::mmta, "MMTA"},
    {Register::mddt, "MDDT"},   {Register::mddq, "MDDQ"},   {Register::mirc, "MIRC"},
};
constexpr Names names_of(Register /*tag*/) { return register_names; }

enum class RegisterMethod : u8 { query = 1, write = 2 };

inline constexpr Name register_method_names[] = {
    {RegisterMethod::query, "Query"},
    {RegisterMethod::write, "Write"},
};
constexpr Names names_of(RegisterMethod /*tag*/) { return register_method_names; }

enum class RegisterStatus : u8 {
    success = 0,
    busy = 1,
    unsupported_version = 2,
    unknown_tlv = 3,
    unsupported_register = 4,
    unsupported_class = 5,
    unsupported_method = 6,
    bad_parameter = 7,
    no_resource = 8,
    received = 9,
    bad_configuration = 0x20,
    erase_limit = 0x21,
    corrupt_configuration = 0x22,
    too_short = 0x24,
    internal_error = 0x70,
};

inline constexpr Name register_status_names[] = {
    {RegisterStatus::success, "Success"},
    {RegisterStatus::busy, "Device busy"},
    {RegisterStatus::unsupported_version, "Version not supported"},
    {RegisterStatus::unknown_tlv, "Unknown TLV"},
    {RegisterStatus::unsupported_register, "Register not supported"},
    {RegisterStatus::unsupported_class, "Class not supported"},
    {RegisterStatus::unsupported_method, "Method not supported"},
    {RegisterStatus::bad_parameter, "Bad parameter"},
    {RegisterStatus::no_resource, "Resource not available"},
    {RegisterStatus::received, "Received, not yet done"},
    {RegisterStatus::bad_configuration, "Bad configuration"},
    {RegisterStatus::erase_limit, "Erased too often"},
    {RegisterStatus::corrupt_configuration, "Corrupt configuration"},
    {RegisterStatus::too_short, "Length too small"},
    {RegisterStatus::internal_error, "Internal error"},
};
constexpr Names names_of(RegisterStatus /*tag*/) { return register_status_names; }

}  // namespace ibwire::nvidia
