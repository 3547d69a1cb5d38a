// Each field that libibmad also has, read and written by both libraries.
#include "catalogue/libibmad_pairs.hpp"
#include "checks.hpp"

using namespace ibwire;
using namespace ibwire::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const std::vector<test::LibibmadPair> pairs = test::libibmad_pairs();
    const ByteSpan input = bytes_of(data, size);
    const auto mad = Mad::over(input);
    if (!mad) return 0;

    // The headers' fields lie at the start of the MAD, and the records' at that of its payload.
    for (const ByteSpan start : {input, mad->payload()}) {
        std::array<std::byte, ib_mad_size> ours{};
        std::copy_n(start.begin(), std::min(start.size(), ours.size()), ours.begin());
        std::array theirs = ours;
        u64 next = mad->tid();
        for (const auto& [id, record, field] : pairs) {
            if (!field->is_number() || field->is_array()) continue;
            const bool wide = field->width > 32;
            const u64 read =
                wide ? mad_get_field64(theirs.data(), 0, id) : mad_get_field(theirs.data(), 0, id);
            require(field->read(ours) == read, field->name);

            const u64 value = next & all_ones(field->width);
            if (wide) mad_set_field64(theirs.data(), 0, id, value);
            else mad_set_field(theirs.data(), 0, id, static_cast<u32>(value));
            require(field->write(ours, value) && ours == theirs, field->name);
            next = std::rotl(next, 7) ^ read;
        }
    }
    return 0;
}
