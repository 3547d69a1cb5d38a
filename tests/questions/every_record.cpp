// every_record COUNT: prints a capture with COUNT of the fuzzing kit's MADs for each record, and
// with tables and requests.
#include <ibwire/capture/writer.hpp>
#include <ibwire/fuzz/generate.hpp>

#include <cstdio>

using namespace ibwire;

int main(int argc, char** argv) {
    const auto count = argc == 2 ? parse_number(argv[1]) : std::nullopt;
    if (!count) return 2;
    std::vector<std::byte> file;
    append_capture_header(file);
    u64 number = 0;
    bool whole = true;
    const auto add = [&](const fuzz::Input& mad) {
        ++number;
        const u32 qp = is_smp(Mad::over(mad)->mgmt_class()) ? 0 : 1;
        const Address from{Lid{static_cast<u16>(1 + number % 7)}, qp}, to{Lid{9}, qp};
        const u64 time_ns = 1'700'000'000 * ns_per_second + number * 1'000'003;
        whole = append_message(file, {number, time_ns, from, to, mad, {}}) && whole;
    };
    for (const Registry::Entry& entry : registry.entries()) {
        for (u64 turn = 0; turn < *count; ++turn) add(fuzz::generate(entry, number));
        if (entry.attribute.facts().has(ClassInfo::tables) &&
            !is_common_attribute(entry.attribute.id))
            add(fuzz::generate_table(entry, 3, number));
        if (entry.asked_by != nullptr) add(fuzz::generate_request(entry, number));
    }
    return whole && std::fwrite(file.data(), file.size(), 1, stdout) == 1 ? 0 : 1;
}
