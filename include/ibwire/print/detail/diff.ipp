#pragma once

#include <ibwire/fields/walk.hpp>
#include <ibwire/print/diff.hpp>

namespace ibwire {
namespace detail {

/// Is shown each step of a walk over `left`, and enters only what `right` has alike.
struct Differ {
    RecordView left;
    RecordView right;
    bool show_keys;
    std::vector<Difference> found{};

    bool operator()(const FieldStep& step) {
        const FieldInfo& field = step.field;
        if (field.is_filler() || field.is_derived()) return false;
        if (step.entry && *step.entry >= entries(right, *step.outer)) return false;
        if (field.is_array()) {
            const std::size_t ours = entries(left, step);
            const std::size_t theirs = entries(right, step);
            if (ours != theirs) add(step, join(ours, " entries"), join(theirs, " entries"));
            return ours != 0 && theirs != 0 && have_like_entries(step);
        }
        if (same(field)) return false;
        const RecordInfo* const ours = held(left, step);
        const RecordInfo* const theirs = held(right, step);
        if (ours != theirs) add(step, name_of(ours), name_of(theirs));
        else if (ours == nullptr) add(step, text(left, step), text(right, step));
        return ours == theirs;
    }

private:
    void add(const FieldStep& step, std::string ours, std::string theirs) {
        found.push_back({step.path(), std::move(ours), std::move(theirs)});
    }

    /// Those of a tail may differ in layout or size, and then do not lie in the same places.
    bool have_like_entries(const FieldStep& array) {
        const FieldInfo ours = left.owner_of(array).shaped(declared(array));
        const FieldInfo theirs = right.owner_of(array).shaped(declared(array));
        if (ours.record != theirs.record) add(array, name_of(ours.record), name_of(theirs.record));
        else if (ours.entry_width == theirs.entry_width) return true;
        else add(array, size_text(ours), size_text(theirs));
        return false;
    }

    static std::string size_text(const FieldInfo& array) {
        return join("entries of ", array.entry_width / 8U, " bytes");
    }

    static std::size_t entries(RecordView record, const FieldStep& array) {
        return record.owner_of(array).entries(declared(array));
    }

    static const RecordInfo* held(RecordView record, const FieldStep& step) {
        const auto inner = record.owner_of(step).inner(declared(step));
        return inner ? &inner->layout() : nullptr;
    }

    bool same(const FieldInfo& field) const {
        if (field.is_number()) return field.read(left.bytes()) == field.read(right.bytes());
        const ByteSpan ours = field.slice(left.bytes());
        const ByteSpan theirs = field.slice(right.bytes());
        if (field.kind != Kind::text) return std::equal(ours.begin(), ours.end(), theirs.begin());
        return TextView<std::byte>{ours} == std::string_view{TextView<std::byte>{theirs}};
    }

    static std::string name_of(const RecordInfo* layout) {
        return layout != nullptr ? std::string{layout->name} : "unknown bytes";
    }

    std::string text(RecordView record, const FieldStep& step) const {
        Output out;
        print_value(out, record, step, Style::summary, show_keys);
        return std::string{out.text()};
    }
};

}  // namespace detail

IBWIRE_INLINE std::vector<Difference> diff(RecordView left, RecordView right, bool show_keys) {
    if (&left.layout() != &right.layout()) {
        return {{"layout", std::string{left.layout().name}, std::string{right.layout().name}}};
    }
    detail::Differ differ{left, right, show_keys};
    walk(left, differ);
    return std::move(differ.found);
}

}  // namespace ibwire
