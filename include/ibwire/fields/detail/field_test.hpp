// One comparison, made ready for every layout that has its field.
#pragma once

#include <ibwire/fields/detail/field_paths.hpp>
#include <ibwire/fields/detail/value_test.hpp>

namespace ibwire::detail {

/// What the values of a field say, from the least to the most.
enum class Verdict : u8 { absent, differs, matches };

/// A field with several values equals what any of them does, and differs from what none does.
constexpr bool holds(Verdict verdict, Relation relation) {
    return verdict == (relation == Relation::unequal ? Verdict::differs : Verdict::matches);
}

inline Error unsuitable(const Term& term, std::string_view why, bool is_secret = false) {
    return Error::malformed(join(is_secret ? "the value" : in_quotes(term.value), " does not suit ",
                                 term.name, ": ", why));
}

inline std::string too_wide(const FieldInfo& field) {
    if (!field.is_number()) return join("it holds at most ", field.value_width() / 8, " bytes");
    return join("the most that it holds is ", all_ones(field.value_width()));
}

class FieldTest {
public:
    /// Fields of one name differ in type from record to record. It is enough that the value suits
    /// one of them; the others then differ from it.
    static Result<FieldTest> of(const Term& term, const FoundPaths& found, bool show_keys) {
        FieldTest test;
        bool suits = false;
        std::optional<Error> refusal;
        for (const auto& [layout, paths] : found) {
            std::vector<Probe> probes;
            for (const FieldPath& path : paths) {
                const FieldInfo& leaf = path.leaf();
                if (!leaf.is_shown(show_keys)) continue;
                const Result<ValueTest> made = ValueTest::of(leaf, term);
                probes.push_back({path, made ? *made : ValueTest{}});
                suits = suits || (made && made->fits());
                if (suits) continue;
                const std::string why = made ? too_wide(leaf) : made.error().message;
                if (!refusal || why.ends_with('?')) refusal = unsuitable(term, why, leaf.secret);
            }
            test.probes_.add(*layout, std::move(probes));
        }
        if (suits) return test;
        return refusal.value_or(Error::malformed(
            join(term.name, " is a key, which is compared only with --show-keys")));
    }

    bool applies_to(const RecordInfo* layout) const { return !probes_[layout].empty(); }

    Verdict judge(RecordView record, const u64* mask) const {
        Verdict verdict = Verdict::absent;
        for (const Probe& probe : probes_[&record.layout()]) {
            const FieldInfo& leaf = probe.path.leaf();
            const auto passes = [&](RecordView owner) {
                const std::size_t count = leaf.is_array() ? owner.entries(leaf) : 1;
                for (std::size_t entry = 0; entry < count; ++entry) {
                    if (probe.comparison.passes(owner, leaf, entry)) return true;
                    verdict = Verdict::differs;
                }
                return false;
            };
            if (probe.path.any(record, mask, passes)) return Verdict::matches;
        }
        return verdict;
    }

private:
    struct Probe {
        FieldPath path;
        ValueTest comparison;
    };

    ByLayout<Probe> probes_;
};

}  // namespace ibwire::detail
