// Filling a fake SA with what a real one answered. Opt-in: it compiles the registry.
#pragma once

#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/adapters/fake_sa.hpp>
#include <ibwire/registry.hpp>

namespace ibwire::fake {

/// Adds the records of a successful SA reply, and returns their number. Any other MAD has none.
/// A DeleteResp has none either: what it names is gone.
inline Result<std::size_t> add_reply(FakeSa& sa, Mad mad, const Registry& known = registry) {
    const bool has_records =
        mad.sa() && mad.status().is_ok() && (mad.is_table() || mad.method() == Method::get_resp);
    const Registry::Entry* entry = has_records ? known.find(mad) : nullptr;
    if (entry == nullptr || !entry->read_method()) return std::size_t{0};
    const Result<RawTable> records = mad.records(*entry);
    if (!records) return records.error();
    for (const ByteSpan record : *records) {
        if (Result<> added = sa.add(*entry, record); !added) {
            return added.error();
        }
    }
    return records->size();
}

/// Adds the records of every whole SA reply in a pcap or pcapng file, and returns their number.
inline Result<std::size_t> add_capture(FakeSa& sa, const std::string& path,
                                       const Registry& known = registry) {
    Result<std::size_t> total = std::size_t{0};
    const Result<> read = read_capture(path, [&](const Message& message) {
        const auto mad = Mad::over(message.bytes);
        if (!total || !mad || !message.error.empty()) return;
        Result<std::size_t> added = add_reply(sa, *mad, known);
        if (added) *added += *total;
        else
            added.error().message.insert(0,
                                         path + ": frame " + std::to_string(message.frame) + ": ");
        total = std::move(added);
    });
    if (!read) return read.error();
    return total;
}

}  // namespace ibwire::fake
