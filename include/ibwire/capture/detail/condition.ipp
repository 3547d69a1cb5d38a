#pragma once

#include <ibwire/capture/condition.hpp>
#include <ibwire/capture/detail/message_test.hpp>
#include <ibwire/capture/detail/places.hpp>

namespace ibwire {

class MessageCondition::Compiled {
public:
    Compiled(detail::Logic logic, std::vector<detail::MessageTest> tests,
             const FieldOptions& options, const detail::Vocabulary& vocabulary)
        : logic_{std::move(logic)}, tests_{std::move(tests)}, options_{options} {
        for (const RecordInfo* const layout : vocabulary.records()) {
            const auto reads = [&](const auto& test) { return test.reads(*layout); };
            if (std::ranges::any_of(tests_, reads)) read_.add(*layout, {1});
        }
    }

    bool reads_records(const Dissection& seen) const {
        return !seen.records().empty() && (!read_[seen.layout()].empty() || reads_places(seen));
    }

    bool reads_places(const Dissection& seen) const {
        return reads_place_ && detail::has_places(seen);
    }

    [[gnu::noinline]] bool holds_in_a_place(const Dissection& seen, const Pairing& pairing,
                                            std::size_t index) const {
        return detail::any_place(seen, index, [&](RecordView record, const ModifierParts& place) {
            return holds(seen, pairing, &record, &place);
        });
    }

    bool holds(const Dissection& seen, const Pairing& pairing, const RecordView* record,
               const ModifierParts* place = nullptr) const {
        const detail::Subject subject{seen, pairing, options_, place};
        return logic_.holds([&](u32 term) { return tests_[term].holds(subject, record); });
    }

private:
    detail::Logic logic_;
    std::vector<detail::MessageTest> tests_;
    detail::ByLayout<u8> read_;  // Not empty for a layout that some test reads.
    FieldOptions options_;
    bool reads_place_ = std::ranges::any_of(tests_, &detail::MessageTest::reads_place);
};

IBWIRE_INLINE Result<MessageCondition> MessageCondition::parse(std::string_view text,
                                                               const FieldOptions& options) {
    using namespace detail;
    Result<Expression> expression = ExpressionParser::parse(text);
    if (!expression) return expression.error();
    Vocabulary vocabulary{options};
    std::vector<MessageTest> tests;
    for (const Term& term : expression->terms) {
        Result<NameMeaning> meaning = vocabulary.find(term.name);
        if (!meaning) return meaning.error();
        Result<MessageTest> test = MessageTest::of(term, *std::move(meaning), options);
        if (!test) return test.error();
        tests.push_back(*std::move(test));
    }
    return MessageCondition{std::make_shared<Compiled>(std::move(expression->logic),
                                                       std::move(tests), options, vocabulary)};
}

IBWIRE_HOT_LOOP IBWIRE_INLINE bool MessageCondition::holds(const Dissection& seen,
                                                           const Pairing& pairing) const {
    if (!tells_records_apart(seen)) return compiled_->holds(seen, pairing, nullptr);
    for (std::size_t index = 0; index < seen.records().size(); ++index) {
        if (holds(seen, pairing, index)) return true;
    }
    return false;
}

IBWIRE_INLINE bool MessageCondition::holds(const Dissection& seen, const Pairing& pairing,
                                           std::size_t index) const {
    if (compiled_->reads_places(seen)) return compiled_->holds_in_a_place(seen, pairing, index);
    const RecordView record = seen.record(index);
    return compiled_->holds(seen, pairing, &record);
}

IBWIRE_INLINE bool MessageCondition::tells_records_apart(const Dissection& seen) const {
    return compiled_->reads_records(seen);
}

}  // namespace ibwire
