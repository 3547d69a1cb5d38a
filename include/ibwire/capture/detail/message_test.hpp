// One comparison, made ready for every message.
#pragma once

#include <ibwire/capture/detail/moments.hpp>
#include <ibwire/capture/detail/vocabulary.hpp>
#include <ibwire/fields/detail/field_test.hpp>
#include <ibwire/fields/mad_names.hpp>

namespace ibwire::detail {

/// Of one of a message's own facts.
class FactTest {
public:
    static Result<FactTest> of(const Term& term, const Fact& fact, const Registry& known) {
        FactTest test{fact};
        const Result<ValueTest> made = test.compile(term, known);
        if (!made) return unsuitable(term, made.error().message);
        if (!made->fits()) return unsuitable(term, too_wide(test.fact_->shape));
        test.comparison_ = *made;
        return test;
    }

    bool is_of_place() const { return fact_->sort == Sort::place; }

    Verdict judge(const Subject& subject) const {
        if (fact_->number == nullptr) return judge_bytes(subject);
        const Fact::Number number = fact_->number(subject);
        if (!number) return Verdict::absent;
        return verdict(comparison_.passes(on_any_day_ ? *number % ns_per_day : *number));
    }

private:
    using Sort = Fact::Sort;

    explicit FactTest(const Fact& fact) : fact_{&fact} {}

    static Verdict verdict(bool passes) { return passes ? Verdict::matches : Verdict::differs; }

    [[gnu::noinline]] Verdict judge_bytes(const Subject& subject) const {
        std::string room;
        const Fact::Bytes bytes = fact_->bytes(subject, room);
        return bytes ? verdict(comparison_.passes(*bytes)) : Verdict::absent;
    }

    Result<ValueTest> compile(const Term& term, const Registry& known) {
        const Relation relation = term.relation;
        const bool by_value = relation != Relation::alone && relation != Relation::contains;
        if (fact_->sort == Sort::time && relation != Relation::alone) {
            const Result<Moment> when = MomentParser::parse(term.value);
            if (!when) return when.error();
            on_any_day_ = !when->has_date;
            return ValueTest::with_span(relation, when->start_ns,
                                        when->start_ns + when->length_ns - 1);
        }
        if (fact_->sort == Sort::duration && relation != Relation::alone) {
            const Result<u64> ns = parse_duration(term.value);
            return ns ? ValueTest::with_span(relation, *ns, *ns) : ns.error();
        }
        if (fact_->sort == Sort::mgmt_class && by_value) {
            const bool equates = relation == Relation::equal || relation == Relation::unequal;
            if (equates && same_name(term.value, "smp")) {
                return ValueTest::among(
                    {static_cast<u8>(MgmtClass::subn), static_cast<u8>(MgmtClass::subn_directed)});
            }
            const Result<MgmtClass> named = parse_class(term.value);
            if (!named) return named.error();
            return ValueTest::of(fact_->shape, relation, to_hex(static_cast<u8>(*named)));
        }
        if (fact_->sort == Sort::attribute && by_value) {
            if (!parse_number(term.value)) return by_record_name(term, known);
            fact_ = Vocabulary::fact_named("attribute_id");
        }
        return ValueTest::of(fact_->shape, term);
    }

    Result<ValueTest> by_record_name(const Term& term, const Registry& known) const {
        const auto found = find_attributes(term.value, known);
        if (!found) return found.error();
        return ValueTest::of(fact_->shape, term.relation, found->front().name);
    }

    const Fact* fact_;
    ValueTest comparison_;
    bool on_any_day_ = false;
};

class MessageTest {
public:
    static Result<MessageTest> of(const Term& term, NameMeaning meaning,
                                  const FieldOptions& options) {
        MessageTest test;
        test.relation_ = term.relation;
        if (meaning.fact != nullptr) {
            Result<FactTest> fact = FactTest::of(term, *meaning.fact, *options.known);
            if (!fact) return fact.error();
            test.fact_ = *std::move(fact);
            return test;
        }
        test.in_header_ = !meaning.in_headers.empty();
        for (auto& each : meaning.in_headers) meaning.in_records.push_back(std::move(each));
        test.in_consumer_ = !meaning.in_consumers.empty();
        for (auto& each : meaning.in_consumers) meaning.in_records.push_back(std::move(each));
        Result<FieldTest> fields = FieldTest::of(term, meaning.in_records, options.show_keys);
        if (!fields) return fields.error();
        test.fields_ = *std::move(fields);
        return test;
    }

    bool reads_place() const { return fact_ && fact_->is_of_place(); }
    bool reads(const RecordInfo& layout) const { return fields_.applies_to(&layout); }

    /// `record` is one of the subject's, or null.
    bool holds(const Subject& subject, const RecordView* record) const {
        if (fact_) return detail::holds(fact_->judge(subject), relation_);
        Verdict verdict = Verdict::absent;
        if (record != nullptr) verdict = fields_.judge(*record, subject.seen.mask());
        if (const auto header = in_header_ ? class_header_of(subject.seen) : std::nullopt)
            verdict = std::max(verdict, fields_.judge(*header, nullptr));
        if (const auto consumer = in_consumer_ ? subject.consumer().record : std::nullopt)
            verdict = std::max(verdict, fields_.judge(*consumer, nullptr));
        return detail::holds(verdict, relation_);
    }

private:
    Relation relation_{};
    bool in_header_ = false, in_consumer_ = false;
    std::optional<FactTest> fact_;
    FieldTest fields_;
};

}  // namespace ibwire::detail
