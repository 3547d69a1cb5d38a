// Changed and damaged messages whose size varies, through the code that serves any record.
#include <ibwire/fields/keys.hpp>
#include <ibwire/fuzz/mutate.hpp>
#include <ibwire/opa/aggregate.hpp>
#include <ibwire/print/diff.hpp>
#include <ibwire/print/message.hpp>

#include <doctest/doctest.h>

using namespace ibwire;

namespace {

std::string printed(const Dissection& seen, Style style) {
    Output out;
    MessagePrinter{out, {style}}.print(seen);
    return std::string{out.text()};
}

bool shows_a_key(RecordView record) {
    bool found = false;
    walk(record, [&](const FieldStep& step) {
        found = found || (step.field.secret && !record.owner_of(step).is_zero(declared(step)));
        return true;
    });
    return found;
}

/// Hiding leaves no key, and changes nothing that is printed. Returns whether there was one.
bool check_hiding(const fuzz::Input& input) {
    fuzz::Input hidden = input;
    hide_keys(hidden);
    const Message before{0, 0, {}, {}, input, {}}, after{0, 0, {}, {}, hidden, {}};
    const Dissection seen{before}, keyless{after};
    // A table whose stride is wrong is zeroed whole.
    if (seen.layout() == nullptr || seen.mad()->is_table()) return false;
    for (const Style style : {Style::summary, Style::listing, Style::json})
        REQUIRE(printed(seen, style) == printed(keyless, style));
    bool had_key = false;
    for (std::size_t i = 0; i < seen.records().size(); ++i) {
        REQUIRE(!shows_a_key(keyless.record(i)));
        had_key = had_key || shows_a_key(seen.record(i));
        REQUIRE(diff(seen.record(0), seen.record(i)).empty() ==
                diff(seen.record(i), seen.record(0)).empty());
    }
    return had_key;
}

}  // namespace

TEST_CASE("keys are hidden, and nothing else, in mutants of records whose size varies") {
    fuzz::Random random{3};
    int with_keys = 0;
    for (const Registry::Entry& entry : registry.entries()) {
        CAPTURE(entry.record->name);
        const int seeds = entry.is_plain() ? 0 : entry.record == &info<opa::Aggregate> ? 150 : 3;
        for (int seed = 0; seed < seeds; ++seed) {
            fuzz::Input input = fuzz::generate(entry, random());
            for (int change = 0; change < 4; ++change, fuzz::mutate(input, random))
                with_keys += check_hiding(fuzz::Input{input}) ? 1 : 0;
        }
    }
    CHECK(with_keys > 20);
}
