// What the SA knows of an inquiry, and a user's source does not.
#pragma once

#include <ibwire/adapters/fake/detail/node/reply.hpp>
#include <ibwire/adapters/fake/detail/sa/matcher.hpp>
#include <ibwire/adapters/fake/detail/sm/subnet.hpp>

namespace ibwire::fake::detail {

struct Registrations;

/// Records of `layout` are appended to `reply`.
struct Search {
    Subnet& subnet;
    Registrations& registrations;
    Delivery request;
    const RecordInfo& layout;
    bool request_is_alike;  ///< It holds a whole record of `layout` too, and not another kind.
    Matcher& matcher;
    Buffer& reply;

    std::size_t stride() const { return table_stride(layout.size); }
};

}  // namespace ibwire::fake::detail
