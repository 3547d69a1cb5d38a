#pragma once

#include <ibwire/fields/condition.hpp>
#include <ibwire/fields/detail/field_test.hpp>

namespace ibwire {

struct Condition::Compiled {
    detail::Expression expression;
    std::vector<detail::FieldTest> tests;
};

IBWIRE_INLINE Result<Condition> Condition::parse(const RecordInfo& layout, std::string_view text,
                                                 bool show_keys) {
    using namespace detail;
    Result<Expression> expression = ExpressionParser::parse(text);
    if (!expression) return expression.error();
    PathFinder finder;
    std::vector<FieldTest> tests;
    for (const Term& term : expression->terms) {
        const FoundPaths found{{&layout, finder.find(layout, term.name)}};
        if (found[0].second.empty()) {
            const Result<NamedField> near = find_field(layout, term.name, Fields::all);
            return near
                       ? Error::malformed(join(layout.name, " has no field ", in_quotes(term.name)))
                       : near.error();
        }
        Result<FieldTest> test = FieldTest::of(term, found, show_keys);
        if (!test) return test.error();
        tests.push_back(*std::move(test));
    }
    return Condition{
        std::make_shared<Compiled>(Compiled{*std::move(expression), std::move(tests)})};
}

IBWIRE_INLINE bool Condition::holds(RecordView record) const {
    const detail::Expression& expression = compiled_->expression;
    return expression.logic.holds([&](u32 term) {
        return detail::holds(compiled_->tests[term].judge(record, nullptr),
                             expression.terms[term].relation);
    });
}

IBWIRE_INLINE std::vector<std::string> Condition::names() const {
    std::vector<std::string> all;
    for (const detail::Term& term : compiled_->expression.terms) all.push_back(term.name);
    return all;
}

}  // namespace ibwire
