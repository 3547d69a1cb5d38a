// Every record, with its printers and its parser.
#include "checks.hpp"

#include <ibwire/fields/walk.hpp>
#include <ibwire/print/diff.hpp>
#include <ibwire/print/parse.hpp>
#include <ibwire/print/record.hpp>
#include <ibwire/registry.hpp>

using namespace ibwire;
using namespace ibwire::fuzz;

namespace {

/// Field by field into zeros, reserved bits included.
void require_lossless_rewrite(const RecordInfo& record, ByteSpan bytes) {
    std::vector<std::byte> copy(record.size);
    for_each_leaf(record, [&](const FieldInfo& field) {
        for (unsigned entry = 0; entry < field.width / field.value_width() && field.is_number();
             ++entry) {
            require(field.write(copy, field.read(bytes, entry), entry), "what was read fits");
        }
        for (unsigned done = 0; done < field.width && !field.is_number(); done += 32) {
            const unsigned width = std::min(32U, field.width - done);
            write_bits(std::span{copy}, field.offset + done, width,
                       read_bits(bytes, field.offset + done, width));
        }
    });
    require(std::ranges::equal(copy, bytes.first(record.size)), "rewriting is lossless");
    require(
        diff(*RecordView::parse(record, copy), *RecordView::parse(record, bytes.first(record.size)))
            .empty(),
        "equal records do not differ");
}

void require_printed_numbers_to_parse(const RecordInfo& record, ByteSpan bytes) {
    Output out;
    for_each_leaf(record, [&](const FieldInfo& field) {
        if (!field.is_number() || field.is_array()) return;
        out.clear();
        print_value(out, *RecordView::parse(record, bytes), {field, &record}, Style::json, true);
        std::string text{out.text()};
        std::erase(text, '"');
        const Result<u64> parsed = parse_field_number(field, text);
        require(parsed && *parsed == field.read(bytes), std::string{field.name} + '=' + text);
    });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const auto mad = Mad::over(bytes_of(data, size));
    const Registry::Entry* entry = mad ? Registry::payload_of(*mad, registry.find(*mad)) : nullptr;
    if (entry == nullptr) return 0;
    const RecordInfo& record = *entry->record;
    const Result<RawTable> records = mad->records(*entry);
    if (!records || records->empty()) return 0;

    // An allocation of its own size, so that the sanitizer sees a read past it.
    const ByteSpan last = (*records)[records->size() - 1];
    const std::vector<std::byte> bytes(last.begin(), last.end());
    require_lossless_rewrite(record, bytes);
    require_printed_numbers_to_parse(record, bytes);
    for (const PrintOptions options : {PrintOptions{true}, PrintOptions{false, mad->tid()}}) {
        Output json;
        Output text;
        print(json, *RecordView::parse(record, bytes), Style::json, options);
        print(text, *RecordView::parse(record, bytes), Style::listing, options);
        print(text, *RecordView::parse(record, bytes), Style::summary, options);
        require_json_lines(json.text());
        require_harmless_text(text.text());
    }
    return 0;
}
