// Names that people bring from other tools, where the nearest spelling would mislead.
#pragma once

#include <ibwire/fields/spelling.hpp>

#include <utility>

namespace ibwire::detail {

/// What to write for `typed`, or nothing. The LRH's `slid`, for one, is not a PathRecord's.
inline std::string_view own_name_for(std::string_view typed) {
    static constexpr std::pair<std::string_view, std::string_view> names[] = {
        {"frame.number", "frame"},
        {"frame.time frame.time_epoch", "time"},
        {"infiniband.lrh.slid", "source.lid"},
        {"infiniband.lrh.dlid", "destination.lid"},
        {"infiniband.lrh.sl", "source.sl"},
        {"infiniband.grh.sgid ip.src ipv6.src source.ip", "source.gid"},
        {"infiniband.grh.dgid ip.dst ipv6.dst destination.ip", "destination.gid"},
        {"ip.addr ipv6.addr", "source.gid or destination.gid"},
        {"infiniband.deth.srcqp", "source.qp"},
        {"infiniband.bth.destqp", "destination.qp"},
        {"infiniband.bth.p_key", "destination.p_key"},
        {"infiniband.mad.mgmtclass", "class"},
        {"infiniband.mad.transactionid", "tid"},
        {"route", "initial_path[1], and so on for each hop"},
    };
    for (const auto& [foreign, own] : names) {
        for (const std::string_view name : split(foreign, " ")) {
            if (same_name(name, typed)) return own;
        }
    }
    return {};
}

}  // namespace ibwire::detail
