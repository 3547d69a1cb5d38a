// GetMulti: the paths from some GIDs to others.
#pragma once

#include <ibwire/adapters/fake/detail/sa/paths.hpp>

namespace ibwire::fake::detail {

/// At most NumbPath paths in all, for one pair of GIDs after another.
inline void multipath_records(Inquiry& inquiry) {
    using R = MultiPathRecord;
    if (!inquiry.mad.rmpp()) return inquiry.refuse(sa_status::invalid_request);
    if (inquiry.mad.method() != Method::get_multi) {
        return inquiry.refuse(Status::unsupported_attribute);
    }
    if (!inquiry.selects_all(masks(&R::sgid_count, &R::dgid_count))) {
        return inquiry.refuse(sa_status::insufficient_components);
    }
    if (refuse_if_malformed<R>(inquiry, masks(&R::service_id_8msb, &R::service_id_56lsb))) return;
    const auto gids = trailing(&R::sdgid, inquiry.mad.payload());
    if (!gids) return inquiry.refuse(sa_status::invalid_request);
    std::vector<PathEnd> ends;
    for (const Gid gid : *gids) {
        if (!ends.emplace_back(subnet_of(inquiry), gid, std::nullopt).exists) {
            return inquiry.refuse(sa_status::invalid_gid);
        }
    }
    const std::size_t sources = inquiry.wanted<R>().get(&R::sgid_count);
    if (sources == 0 || sources == ends.size()) return inquiry.refuse(sa_status::invalid_request);

    const std::size_t limit = inquiry.selected(&R::numb_path).value_or(127);
    const PathTerms terms{inquiry, std::type_identity<R>{}};
    for (const PathEnd& from : std::span{ends}.first(sources)) {
        for (const PathEnd& to : std::span{ends}.subspan(sources)) {
            const auto path = terms.path(*from.port, *to.port);
            if (!path) continue;
            for_each_lid_pair(
                *path, from, *from.port, to, *to.port, limit - inquiry.count(),
                [&](const Value<PathRecord>& record) { inquiry.put(record.bytes()); });
        }
    }
}

}  // namespace ibwire::fake::detail
