#pragma once

#include <ibwire/capture/condition.hpp>
#include <ibwire/capture/detail/message_test.hpp>

namespace ibwire {

class MessageCondition::Compiled {
public:
    Compiled(detail::Logic logic, std::vector<detail::MessageTest> tests,
             const FieldOptions& options)
        : logic_{std::move(logic)}, tests_{std::move(tests)}, options_{options} {
        for (const Registry::Entry& entry : options.known->entries()) {
            const auto reads = [&](const auto& test) { return test.reads(*entry.record); };
            if (read_[entry.record].empty() && std::ranges::any_of(tests_, reads))
                read_.add(*entry.record, {1});
        }
    }

    bool reads_records(const Dissection& seen) const {
        return !seen.records().empty() && !read_[seen.layout()].empty();
    }

    bool holds(const Dissection& seen, const Pairing& pairing, const RecordView* record) const {
        const detail::Subject subject{seen, pairing, options_};
        return logic_.holds([&](u32 term) { return tests_[term].holds(subject, record); });
    }

private:
    detail::Logic logic_;
    std::vector<detail::MessageTest> tests_;
    detail::ByLayout<u8> read_;  // Not empty for a layout that some test reads.
    FieldOptions options_;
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
    return MessageCondition{
        std::make_shared<Compiled>(std::move(expression->logic), std::move(tests), options)};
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
    const RecordView record = seen.record(index);
    return compiled_->holds(seen, pairing, &record);
}

IBWIRE_INLINE bool MessageCondition::tells_records_apart(const Dissection& seen) const {
    return compiled_->reads_records(seen);
}

}  // namespace ibwire
