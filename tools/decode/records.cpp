// `decode --as RECORD`: bare records, with no MAD around them.
#include "decode/options.hpp"
#include "decode/source.hpp"

#include <ibwire/fields/record_names.hpp>
#include <ibwire/paste/pasted.hpp>
#include <ibwire/print/record.hpp>

namespace ibwire::tool {
namespace {

void print_records(Output& out, const RecordInfo& layout, const RawTable& records, u64 number,
                   const DecodeOptions& options) {
    const PrintOptions how{.show_keys = options.show_keys, .indent = 2};
    if (options.json)
        out << R"({"frame":)" << number << R"(,"attribute":")" << layout.name << R"(","records":[)";
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (!options.json) out << layout.name << '\n';
        else if (i > 0) out << ',';
        print(out, *RecordView::parse(layout, records[i]),
              options.json ? Style::json : Style::listing, how);
    }
    if (options.json) out << "]}\n";
}

}  // namespace

int decode_records(const DecodeOptions& options) {
    const Result<Registry::Entry> found = find_record(registry.payloads(), options.as);
    if (!found) return fail(exit_usage, found.error().message);
    const Registry::Entry as = *found;

    StandardOutput out;
    int status = exit_done;
    auto path = options.files.begin();
    const auto report = [&](const Error& error) {
        out.flush();
        status = std::max(status, complain(*path, error));
    };
    u64 blocks = 0;
    const auto take = [&](const HexBlock& block) {
        const Result<RawTable> records = pasted_records(block, as);
        if (records) print_records(out, *as.record, *records, ++blocks, options);
        else report(records.error());
    };

    for (; path != options.files.end() && out.is_open(); ++path) {
        BlockReader reader{
            [&](ByteSpan so_far, ByteSpan) { return fits_as_records(so_far.size(), as); }};
        const Result<> read = read_capture(*path, take, reader, [&](const ChunkedFile&) {
            out.flush();
            return out.is_read();
        });
        if (!read) report(read.error());
    }
    return out.close(status);
}

}  // namespace ibwire::tool
