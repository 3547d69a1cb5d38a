// One comparison, with its value read for one type of field.
#pragma once

#include <ibwire/fields/detail/expression.hpp>
#include <ibwire/fields/values.hpp>

namespace ibwire::detail {

inline std::string_view as_text(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A decimal number that may have a fraction, in units of 10^-`places`. It must be exact in those.
inline std::optional<u64> parse_decimal(std::string_view text, std::size_t places) {
    const std::size_t point = std::min(text.find('.'), text.size());
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
    if (fraction.size() > places || point + fraction.size() == 0) return std::nullopt;
    std::string digits{text.substr(0, point)};
    return parse_digits<u64>(digits.append(fraction).append(places - fraction.size(), '0'), 10);
}

/// The number that `text` starts with, and what follows it.
inline std::pair<std::string_view, std::string_view> number_and_unit(std::string_view text) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
    return {text.substr(0, end), text.substr(end)};
}

/// `!=` is taken for `=`. Its user turns the outcome round, once it has seen every value.
class ValueTest {
public:
    /// Nothing passes.
    ValueTest() = default;

    /// Compares with a value that stands for all from `first` to `last`, as "07:01" does.
    static Result<ValueTest> with_span(Relation relation, u64 first, u64 last) {
        switch (relation) {
        case Relation::equal:
        case Relation::unequal: return between(first, last);
        case Relation::less: return first == 0 ? ValueTest{} : between(0, first - 1);
        case Relation::at_most: return between(0, last);
        case Relation::greater: return last == most ? ValueTest{} : between(last + 1, most);
        case Relation::at_least: return between(first, most);
        default: return Error::malformed("compare it with one of = != < <= > >=");
        }
    }

    /// Equal to any of `codes`.
    static ValueTest among(std::vector<u64> codes) {
        ValueTest made{Form::codes, 0, 0};
        made.codes_ = std::move(codes);
        return made;
    }

    static Result<ValueTest> of(const FieldInfo& field, Relation relation, std::string_view text) {
        if (relation == Relation::alone) return between(field.kind == Kind::boolean ? 1 : 0, most);
        if (field.kind == Kind::record || field.kind == Kind::overlay)
            return Error::malformed("it holds other fields, so name one of those");
        if (!field.is_number()) return of_bytes(field, relation, text);
        if (field.kind == Kind::enumeration) return of_code(field, relation, text);
        if (field.kind == Kind::flags && relation == Relation::contains)
            relation = Relation::has_all;
        return of_number(field, relation, text);
    }

    static Result<ValueTest> of(const FieldInfo& field, const Term& term) {
        // Else `name=a,b` would look for all of that as one name, and find nothing.
        if (term.is_list && field.kind == Kind::text)
            return Error::malformed(
                "there are no lists: join comparisons with `or`, or put a real comma in quotes");
        return of(field, term.relation, term.value);
    }

    /// Whether the field can hold the value. If not, it can still be compared with it.
    bool fits() const { return fits_; }

    bool passes(u64 number) const {
        if (form_ == Form::range) [[likely]]
            return number >= low_ && number <= high_;
        if (form_ == Form::all_bits) return (number & low_) == low_;
        if (form_ == Form::any_bits) return (number & low_) != 0;
        return std::find(codes_.begin(), codes_.end(), number) != codes_.end();
    }

    bool passes(std::string_view bytes) const {
        if (form_ == Form::in_text) return has_in_any_case(bytes, bytes_);
        if (form_ == Form::in_bytes) return bytes.find(bytes_) != std::string_view::npos;
        const int order = bytes.compare(bytes_);
        return passes(order < 0 ? before : order == 0 ? before + 1 : before + 2);
    }

    /// Of a field, or of one entry of an array.
    bool passes(RecordView record, const FieldInfo& field, std::size_t entry) const {
        if (field.is_derived()) return passes(record.number(field));
        if (field.is_number()) return passes(field.read(record.bytes(), entry));
        const std::string_view bytes = as_text(field.slice(record.bytes(), entry));
        return passes(field.kind == Kind::text ? bytes.substr(0, bytes.find('\0')) : bytes);
    }

private:
    enum class Form : u8 { range, all_bits, any_bits, codes, in_text, in_bytes };

    static constexpr u64 most = ~u64{0};
    static constexpr u64 before = 0;  // With the next two: how bytes sort beside `bytes_`.
    static constexpr std::size_t quantity_places = 6;

    ValueTest(Form form, u64 low, u64 high) : form_{form}, low_{low}, high_{high} {}

    static ValueTest between(u64 low, u64 high) { return {Form::range, low, high}; }

    static bool has_in_any_case(std::string_view text, std::string_view part) {
        const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
        const auto same = [&](char a, char b) { return lower(a) == lower(b); };
        return part.empty() ||
               std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
    }

    static Result<ValueTest> of_number(const FieldInfo& field, Relation relation,
                                       std::string_view text) {
        const Result<u64> number = parse_field_number(field, text);
        if (!number) return number.error();
        Result<ValueTest> made =
            relation == Relation::has_all   ? ValueTest{Form::all_bits, *number, 0}
            : relation == Relation::has_any ? ValueTest{Form::any_bits, *number, 0}
                                            : with_span(relation, *number, *number);
        if (made) made->fits_ = field.is_derived() || *number <= all_ones(field.value_width());
        return made;
    }

    static ValueTest of_names(Names names, auto wanted) {
        std::vector<u64> codes;
        for (const Name& name : names) {
            if (wanted(name.text)) codes.push_back(name.code);
        }
        return among(std::move(codes));
    }

    /// The 2048 of "2048 bytes".
    static std::optional<u64> quantity_in(std::string_view name) {
        return parse_decimal(number_and_unit(name).first, quantity_places);
    }

    static Result<ValueTest> of_code(const FieldInfo& field, Relation relation,
                                     std::string_view text) {
        if (relation == Relation::contains) {
            const ValueTest made = of_names(
                field.names, [&](std::string_view name) { return has_in_any_case(name, text); });
            if (!made.codes_.empty()) return made;
            return Error::malformed("none of its names has that in it");
        }
        const auto is_quantity = [](const Name& n) { return n.code == 0 || quantity_in(n.text); };
        const bool by_meaning = relation < Relation::contains && field.names.size() > 1 &&
                                std::ranges::all_of(field.names, is_quantity);
        if (by_meaning) return of_quantity(field, relation, text);
        // A derived field's codes are our own, so the 25 of `link_speed>=25` is meant as no code.
        if (field.is_derived() && parse_number(text))
            return Error::malformed(join("give a name, such as ", field.names.back().text));
        return of_number(field, relation, text);
    }

    /// Rates, MTUs and widths, whose codes are in no useful order.
    static Result<ValueTest> of_quantity(const FieldInfo& field, Relation relation,
                                         std::string_view text) {
        std::optional<u64> quantity = parse_decimal(text, quantity_places);
        const bool is_named = quantity && std::ranges::any_of(field.names, [&](const Name& name) {
                                  return quantity_in(name.text) == quantity;
                              });
        const bool orders = relation != Relation::equal && relation != Relation::unequal;
        if (!is_named && !orders) return of_number(field, relation, text);
        if (!is_named) {
            const Result<u64> code = parse_code(field.names, text);
            const std::string_view name = code ? find_name(field.names, *code) : "";
            if (quantity && quantity_in(name)) {
                return Error::malformed(join("that is the code of ", in_quotes(name), ", so write ",
                                             number_and_unit(name).first));
            }
            if (!quantity) quantity = quantity_in(name);
            if (!quantity) return code ? Error::malformed("it has no size") : code.error();
        }
        const ValueTest sizes = *with_span(relation, *quantity, *quantity);
        return of_names(field.names, [&](std::string_view name) {
            return quantity_in(name) && sizes.passes(*quantity_in(name));
        });
    }

    static Result<ValueTest> of_bytes(FieldInfo field, Relation relation, std::string_view text) {
        const bool is_text = field.kind == Kind::text;
        const bool searches = relation == Relation::contains && field.kind != Kind::gid;
        Result<ValueTest> made = searches
                                     ? ValueTest{is_text ? Form::in_text : Form::in_bytes, 0, 0}
                                     : with_span(relation, before + 1, before + 1);
        if (!made) return made;
        if (is_text) {
            made->bytes_ = text;
            made->fits_ = field.is_derived() || text.size() <= field.value_width() / 8;
            return made;
        }
        // A payload has no size of its own.
        const std::size_t digits = text.size() - (text.starts_with("0x") ? 2 : 0);
        made->bytes_.resize(searches || field.is_derived() ? (digits + 1) / 2
                                                           : field.value_width() / 8);
        const Result<> read =
            parse_field_bytes(field, text, std::as_writable_bytes(std::span{made->bytes_}));
        return read ? made : read.error();
    }

    Form form_ = Form::range;
    bool fits_ = true;
    u64 low_ = 1;
    u64 high_ = 0;
    std::vector<u64> codes_;
    std::string bytes_;
};

}  // namespace ibwire::detail
