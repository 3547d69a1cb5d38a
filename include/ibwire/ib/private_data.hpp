// What the protocols above CM put in its private data. Opt-in: `ibwire.hpp` leaves these out.
#pragma once

#include <ibwire/ib/cm.hpp>
#include <ibwire/ib/private_data/lustre.hpp>
#include <ibwire/ib/private_data/nvme.hpp>
#include <ibwire/ib/private_data/small.hpp>
#include <ibwire/ib/private_data/srp.hpp>

namespace ibwire {

/// The layouts that `consumer_of` may find.
using PrivateDataRecords = RecordList<NvmeRdmaRequest, NvmeRdmaReply, NvmeRdmaReject, LustreConnect, LustreReject, RpcRdmaConnect,
                                      IserConnect, SrpLogin, SrpRdmaLogin, SrpLoginResponse, SrpLoginReject, IpoibConnect>;

/// Those in the other byte order, which the catalogue does not list again.
using PrivateDataVariants = RecordList<BasicLustreConnect<false>, BasicLustreReject<false>>;

}  // namespace ibwire
