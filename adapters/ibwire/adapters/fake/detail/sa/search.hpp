// What the SA knows of an inquiry, and a user's source does not.
#pragma once

#include <ibwire/adapters/fake/detail/node/reply.hpp>
#include <ibwire/adapters/fake/detail/sa/matcher.hpp>
#include <ibwire/adapters/fake/detail/sm/subnet.hpp>

namespace ibwire::fake::detail {

/// The request is long enough for a record of `layout`. Records are appended to `reply`.
struct Search {
    Subnet& subnet;
    Delivery request;
    const RecordInfo& layout;
    Matcher& matcher;
    Buffer& reply;

    std::size_t stride() const { return table_stride(layout.size); }
};

}  // namespace ibwire::fake::detail
